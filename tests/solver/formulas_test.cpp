// Formulas and the refuter against plain arithmetic, on random expressions over small variables.
#include <gtest/gtest.h>

#include <random>

#include "cobeq/solver/refuter.hpp"

namespace cobeq::solver {
namespace {

/// Each expression has its value for every assignment of the variables, by machine integers.
class Expressions {
 public:
  static constexpr int64_t low = -5;
  static constexpr size_t values = 14;
  static constexpr size_t assignments = values * values * values;

  struct Entry {
    FormulaId id;
    std::vector<int64_t> table;
  };

  explicit Expressions(uint64_t seed) : random_(seed) {
    for (size_t stride = 1; stride < assignments; stride *= values) {
      Entry& variable =
          all.emplace_back(Entry{formulas.variable({low, low + int64_t{values} - 1})});
      for (size_t at = 0; at < assignments; ++at)
        variable.table.push_back(low + static_cast<int64_t>(at / stride % values));
    }
    while (all.size() < 22) addAny();
  }

  Formulas formulas{1'000'000};
  std::vector<Entry> all;

  const Entry& any() { return all[random_() % all.size()]; }

  Sample sampleAt(size_t assignment) const {
    Sample sample(formulas, 0);
    for (size_t at = 0; at < 3; ++at) sample.set(all[at].id, all[at].table[assignment]);
    return sample;
  }

 private:
  static int64_t plainly(Operator op, int64_t a, int64_t b, int64_t c) {
    switch (op) {
      case Operator::Add:
        return a + b;
      case Operator::Subtract:
        return a - b;
      case Operator::Multiply:
        return a * b;
      case Operator::Divide:
        return b == 0 ? 0 : a / b;
      case Operator::Remainder:
        return b == 0 ? 0 : a % b;
      case Operator::Choose:
        return a != 0 ? b : c;
      case Operator::Equal:
        return a == b ? 1 : 0;
      case Operator::Less:
        return a < b ? 1 : 0;
      case Operator::And:
        return a != 0 && b != 0 ? 1 : 0;
      default:
        return a == 0 ? 1 : 0;
    }
  }

  Entry operand() {
    constexpr std::array<int64_t, 10> constants{0, 1, -1, 2, 3, -4, 5, 6, 10, 12};
    if (random_() % 3 != 0) return any();
    const int64_t value = constants.at(random_() % constants.size());
    return {formulas.constant(value), std::vector(assignments, value)};
  }

  void addAny() {
    using enum Operator;
    constexpr std::array operators{Add,    Add,    Subtract,  Multiply, Multiply,
                                   Divide, Divide, Remainder, Choose,   Choose,
                                   Equal,  Less,   Less,      And,      Not};
    const Operator op = operators.at(random_() % operators.size());
    const Entry a = any();
    const Entry b = operand();
    const Entry c = operand();
    Entry made{
        formulas.make(op, a.id, op == Not ? FormulaId() : b.id, op == Choose ? c.id : FormulaId())};
    for (size_t at = 0; at < assignments; ++at) {
      made.table.push_back(plainly(op, a.table[at], b.table[at], c.table[at]));
      if (std::abs(made.table.back()) > 1'000'000) return;
    }
    all.push_back(std::move(made));
  }

  std::mt19937_64 random_;
};

TEST(Formulas, EqualPlainArithmeticAndStayInTheirRanges) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    Expressions made(seed);
    const FormulaId truth = made.formulas.negation(made.any().id);
    Context context(made.formulas, 8);
    context.assume(truth);
    for (size_t at = seed % 41; at < Expressions::assignments; at += 41) {
      Sample sample = made.sampleAt(at);
      for (const auto& [id, table] : made.all) {
        ASSERT_EQ(sample.valueOf(id).toInt64(), table[at]) << "seed " << seed;
        ASSERT_TRUE(made.formulas[id].range.contains(table[at])) << "seed " << seed;
        ASSERT_TRUE(!sample.holds(truth) || context.rangeOf(id).contains(table[at]))
            << "seed " << seed;
      }
    }
  }
}

TEST(Formulas, AreOneForOnePolynomialOrOneRounding) {
  Formulas f(1000);
  const FormulaId x = f.variable({0, 9999});
  const FormulaId y = f.variable({0, 9999});
  const auto plus = [&](FormulaId a, FormulaId b) { return f.make(Operator::Add, a, b); };
  const auto times = [&](FormulaId a, FormulaId b) { return f.make(Operator::Multiply, a, b); };
  const auto rounded = [&](FormulaId a) {
    return f.make(Operator::Divide, plus(a, f.constant(5)), 10);
  };
  EXPECT_EQ(times(x, plus(y, f.constant(3))), plus(times(f.constant(3), x), times(y, x)));
  EXPECT_EQ(rounded(plus(x, times(y, f.constant(10)))), plus(y, rounded(x)));
  EXPECT_NE(rounded(plus(x, y)), plus(rounded(y), rounded(x)));
}

TEST(Refuter, AgreesWithTryingEachAssignment) {
  std::array<int, 3> verdicts{};
  for (uint64_t seed = 0; seed < 120; ++seed) {
    Expressions made(seed);
    Refuter refuter(made.formulas, 10'000'000);
    for (int question = 0; question < 4; ++question) {
      const Expressions::Entry a = made.any();
      const Expressions::Entry b = made.any();
      const Expressions::Entry c = made.any();
      bool isPossible = false;
      for (size_t at = 0; at < Expressions::assignments; ++at)
        isPossible = isPossible || (a.table[at] == 0 && b.table[at] < c.table[at]);
      const std::array premises{made.formulas.negation(a.id)};
      const Finding finding =
          refuter.check({{made.formulas.less(b.id, c.id)}, premises, {{b.id, c.id}}, 200'000});
      ASSERT_NE(finding.verdict, isPossible ? Verdict::Unsat : Verdict::Sat) << "seed " << seed;
      ++verdicts.at(static_cast<size_t>(finding.verdict));
    }
  }
  EXPECT_GT(verdicts[static_cast<size_t>(Verdict::Unsat)], 100);
  EXPECT_LT(verdicts[static_cast<size_t>(Verdict::Unknown)], 25);
}

}  // namespace
}  // namespace cobeq::solver
