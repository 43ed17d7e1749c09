// Terms and queries against machine integers, the standard calendar and brute force.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <set>
#include <string>

#include "cobeq/solver/plain_values.hpp"
#include "cobeq/solver/query.hpp"
#include "cobeq/solver/tracked.hpp"
#include "support.hpp"

namespace cobeq::solver {
namespace {

constexpr uint32_t ampleLimit = 2'000'000;

int64_t calendarDay(int64_t date) {
  namespace chrono = std::chrono;
  if (date < 16010101 || date > 99991231) return 0;
  const auto day = chrono::year(static_cast<int>(date / 10000)) /
                   static_cast<int>(date / 100 % 100) / static_cast<int>(date % 100);
  if (!day.ok()) return 0;
  return (chrono::sys_days(day) - chrono::sys_days(chrono::year(1600) / 12 / 31)).count();
}

int64_t scrambled(int64_t number) { return number * number % 17 - 5; }

Tracked scrambled(const Tracked& number) {
  return opaque(scrambled(number.value.toInt64()), {&number, 1}, 1,
                [](std::span<const Integer> all) { return Integer(scrambled(all[0].toInt64())); });
}

Tracked variableOf(Terms& terms, int64_t low, int64_t high, int64_t value,
                   Sort sort = Sort::Number) {
  const auto group = static_cast<uint32_t>(terms.variables().size());
  return {terms, terms.variable({sort, low, high, group}, value)};
}

/// Random operations on three variables, each kept both as written and as the term that it gave.
class Formula {
 public:
  struct Node {
    Operator op = Operator::Constant;
    size_t a = 0;
    size_t b = 0;
    size_t c = 0;
    Tracked tracked;
  };

  /// No variable is further than `reach` from zero.
  Formula(uint64_t seed, int64_t reach, int operations) : dice(seed) {
    for (int count = 0; count < 3; ++count) {
      const int64_t low = dice.oneIn(2) ? 0 : dice.between(-reach, reach - 1);
      const int64_t high = dice.between(low + 1, reach);
      start.push_back(dice.between(low, high));
      numbers_.push_back(
          add({.op = Operator::Variable, .tracked = variableOf(terms, low, high, start.back())}));
    }
    truths_.push_back(make(Operator::Less, 0, 1));
    for (int count = 0; count < operations; ++count) grow();
  }

  /// Of each node, in machine integers.
  Values valuesAt(const Values& variables) const {
    Values all = variables;
    all.resize(nodes.size());
    for (size_t at = variables.size(); at < nodes.size(); ++at) {
      const Node& node = nodes[at];
      all[at] = node.op == Operator::Constant
                    ? node.tracked.value.toInt64()
                    : plainly(node.op, all[node.a], all[node.b], all[node.c]);
    }
    return all;
  }

  Values anyValues() {
    Values values;
    for (const Variable& variable : terms.variables()) {
      const std::array ends{variable.low.toInt64(), variable.high.toInt64()};
      values.push_back(dice.oneIn(3) ? dice.among(ends) : dice.between(ends[0], ends[1]));
    }
    return values;
  }

  bool holdsAt(const Values& variables, const std::vector<size_t>& truths) const {
    const Values all = valuesAt(variables);
    return std::ranges::all_of(truths, [&](size_t truth) { return all[truth] == 1; });
  }

  bool holdsAnywhere(const std::vector<size_t>& truths, Values chosen = {}) const {
    if (chosen.size() == start.size()) return holdsAt(chosen, truths);
    const Variable& variable = terms.variables()[VariableId(chosen.size())];
    for (chosen.push_back(variable.low.toInt64()); chosen.back() <= variable.high;
         ++chosen.back()) {
      if (holdsAnywhere(truths, chosen)) return true;
    }
    return false;
  }

  /// A new comparison that has that outcome at the start.
  size_t comparison(bool outcome) {
    const size_t left = number();
    const size_t right = dice.oneIn(3) ? number() : constant(valuesAt(anyValues())[left]);
    const size_t test = dice.oneIn(5)
                            ? dice.among(truths_)
                            : make(dice.oneIn(2) ? Operator::Equal : Operator::Less, left, right);
    return nodes[test].tracked.isTrue() == outcome ? test : make(Operator::Not, test);
  }

  TermId termOf(size_t node) { return nodes[node].tracked.termIn(terms); }

  Dice dice;
  Terms terms;
  Values start;
  std::vector<Node> nodes;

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
      case Operator::Concatenate:
        return a * c + b;
      case Operator::Choose:
        return a == 1 ? b : c;
      case Operator::DayNumber:
        return calendarDay(a);
      case Operator::Opaque:
        return scrambled(a);
      case Operator::Equal:
        return a == b ? 1 : 0;
      case Operator::Less:
        return a < b ? 1 : 0;
      case Operator::And:
        return a * b;
      default:
        return 1 - a;
    }
  }

  static Tracked tracked(Operator op, const Tracked& a, const Tracked& b, const Tracked& c) {
    switch (op) {
      case Operator::Add:
        return a + b;
      case Operator::Subtract:
        return a - b;
      case Operator::Multiply:
        return a * b;
      case Operator::Divide:
        return areConcrete(a, b) && !b.isTrue() ? b : a / b;
      case Operator::Remainder:
        return areConcrete(a, b) && !b.isTrue() ? b : a % b;
      case Operator::Concatenate:
        return concatenate(a, b, c.value);
      case Operator::Choose:
        return choose(a, b, c);
      case Operator::DayNumber:
        return dayNumber(a);
      case Operator::Opaque:
        return scrambled(a);
      case Operator::Equal:
        return equal(a, b);
      case Operator::Less:
        return less(a, b);
      case Operator::And:
        return both(a, b);
      default:
        return negation(a);
    }
  }

  size_t add(Node node) {
    nodes.push_back(std::move(node));
    return nodes.size() - 1;
  }
  size_t constant(int64_t value) { return add({.tracked = value}); }
  size_t make(Operator op, size_t a, size_t b = 0, size_t c = 0) {
    return add({op, a, b, c, tracked(op, nodes[a].tracked, nodes[b].tracked, nodes[c].tracked)});
  }

  /// Simplifications look for an operation on another's result, by constants with common factors.
  size_t number() { return dice.oneIn(2) ? numbers_.back() : dice.among(numbers_); }
  size_t operand() {
    constexpr std::array constants{-10, -3, -1, 0, 1, 2, 3, 4, 5, 6, 10, 10, 20, 100};
    return dice.oneIn(3) ? number() : constant(dice.among(constants));
  }

  void grow() {
    const auto op = static_cast<Operator>(
        dice.between(static_cast<int>(Operator::Add), static_cast<int>(Operator::Not)));
    size_t a = number();
    size_t b = operand();
    size_t c = operand();
    if (dice.oneIn(5)) std::swap(a, b);
    if (op == Operator::DayNumber) a = make(Operator::Add, a, constant(20240228));
    if (op == Operator::Choose || op >= Operator::And) a = dice.among(truths_);
    if (op == Operator::And) b = dice.among(truths_);
    if (op == Operator::Concatenate) {
      c = constant(10);
      if (!dice.oneIn(4)) b = make(Operator::Remainder, number(), c);
    }
    const size_t made = make(op, a, b, c);
    // Only small results are used again, so that machine integers do not overflow.
    const Term term = terms[termOf(made)];
    const bool isSmall = op == Operator::Opaque || std::max(-term.low, term.high) < 100'000'000;
    if (op >= Operator::Equal) {
      truths_.push_back(made);
    } else if (isSmall && nodes[made].tracked.isSymbolic()) {
      numbers_.push_back(made);
    }
  }

  std::vector<size_t> numbers_;
  std::vector<size_t> truths_;
};

/// A query about a formula, and its truths as nodes.
struct Question {
  Query query;
  std::vector<size_t> required;
  std::vector<TermId> truths;
};

Question questionOf(Formula& formula) {
  Question question{{.variant = static_cast<uint32_t>(formula.dice.below(4))}};
  const auto require = [&](std::vector<TermId>& list, bool now, int64_t count) {
    for (; count > 0; --count) {
      question.required.push_back(formula.comparison(now));
      question.truths.push_back(formula.termOf(question.required.back()));
      list.push_back(question.truths.back());
    }
  };
  require(question.query.goals, false, formula.dice.oneIn(4) ? 2 : 1);
  require(question.query.kept, true, formula.dice.between(0, 3));
  question.query.preferred.push_back(formula.termOf(formula.comparison(true)));
  return question;
}

Values changed(const Terms& terms, const Solution& solution) {
  Values values;
  for (const VariableId id : terms.variables().ids())
    values.push_back(terms[terms.termOf(id)].value.toInt64());
  for (const Change& change : solution.changes) {
    EXPECT_GE(change.value, terms.variables()[change.variable].low);
    EXPECT_LE(change.value, terms.variables()[change.variable].high);
    values[change.variable.index] = change.value.toInt64();
  }
  return values;
}

TEST(Terms, EqualPlainArithmeticAndStayInTheirIntervalsUnderOtherValues) {
  std::set<Operator> operators;
  for (uint64_t seed = 0; seed < 3000; ++seed) {
    Formula formula(seed, seed % 2 == 0 ? 12 : 2000, 25);
    for (int round = 0; round < 6; ++round) {
      const Values values = round == 0 ? formula.start : formula.anyValues();
      const Values expected = formula.valuesAt(values);
      Evaluation evaluation(formula.terms, values);
      for (size_t at = 0; at < expected.size(); ++at) {
        const TermId id = formula.termOf(at);
        const Term& term = formula.terms[id];
        operators.insert(term.op);
        ASSERT_EQ(evaluation[id].toInt64(), expected[at]) << "seed " << seed << ", node " << at;
        ASSERT_TRUE(term.low <= expected[at] && expected[at] <= term.high) << "seed " << seed;
        ASSERT_TRUE(round > 0 || term.value == expected[at]) << "seed " << seed;
      }
    }
  }
  EXPECT_EQ(operators.size(), static_cast<size_t>(Operator::Not) + 1);
}

TEST(Terms, DerivedOperationsEqualPlainArithmetic) {
  Terms terms;
  const Tracked x = variableOf(terms, -4, 4, 1);
  const Tracked y = variableOf(terms, -4, 4, -2);
  const std::array made{absolute(x),       -x,
                        lessOrEqual(x, y), within(x, -1, 2),
                        within(y, 3, 3),   either(less(x, 0), equal(x, y))};
  for (int a = -4; a <= 4; ++a) {
    for (int b = -4; b <= 4; ++b) {
      const std::array<Integer, 6> expected{std::abs(a),       -a,     a <= b,
                                            a >= -1 && a <= 2, b == 3, a < 0 || a == b};
      Evaluation evaluation(terms, {a, b});
      for (size_t at = 0; at < made.size(); ++at)
        EXPECT_TRUE(evaluation[made[at].term] == expected[at]) << at << ": " << a << ", " << b;
    }
  }
}

TEST(Terms, OneThatIsCutOffProvesNothing) {
  Terms terms;
  const Tracked x = variableOf(terms, 0, 9, 0);
  Tracked sum = x;
  for (int count = 0; count <= Terms::depthLimit; ++count) sum = sum + x;
  ASSERT_TRUE(terms.isApproximate());
  const std::array truths{less(100, sum).termIn(terms)};
  EXPECT_EQ(check(terms, truths, ampleLimit), Verdict::Unknown);
}

struct Tally {
  int satisfiable = 0;
  int sat = 0;
  int unsat = 0;
};

/// Each Sat is held to plain arithmetic, and each Unsat to brute force.
Tally askAll(Solution (Solver::*ask)(const Query&), uint64_t count, int64_t reach) {
  Tally tally;
  for (uint64_t seed = 0; seed < count; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Formula formula(seed, reach, 10);
    Solver solver(formula.terms);
    for (int round = 0; round < 3; ++round) {
      const Question question = questionOf(formula);
      const Solution solution = (solver.*ask)(question.query);
      const bool possible = reach < 10 && formula.holdsAnywhere(question.required);
      tally.satisfiable += possible ? 1 : 0;
      if (solution.verdict == Verdict::Sat) {
        ++tally.sat;
        EXPECT_TRUE(formula.holdsAt(changed(formula.terms, solution), question.required));
      } else if (solution.verdict == Verdict::Unsat) {
        ++tally.unsat;
        EXPECT_FALSE(possible);
      }
    }
  }
  return tally;
}

TEST(Queries, SatSatisfiesAndUnsatAgreesWithBruteForce) {
  for (const auto& [ask, count] :
       {std::pair(&Solver::nudge, 600), {&Solver::shake, 300}, {&Solver::solve, 120}}) {
    const Tally tally = askAll(ask, count, 7);
    EXPECT_GT(2 * tally.sat, tally.satisfiable);
    EXPECT_GT(tally.unsat, 10);
    EXPECT_GT(askAll(ask, count / 2, 5000).sat, 10);
  }
}

TEST(Queries, CheckAgreesWithBruteForce) {
  int proofs = 0;
  for (uint64_t seed = 0; seed < 150; ++seed) {
    Formula formula(seed, 7, 10);
    const Question question = questionOf(formula);
    const bool possible = formula.holdsAnywhere(question.required);
    const bool isTransparent =
        std::ranges::count(formula.nodes, Operator::Opaque, &Formula::Node::op) == 0;
    for (const bool nonlinear : {false, true}) {
      const Verdict verdict = check(formula.terms, question.truths, 100'000, nonlinear);
      proofs += verdict == Verdict::Unsat ? 1 : 0;
      EXPECT_FALSE(verdict == Verdict::Unsat && possible) << "seed " << seed;
      EXPECT_FALSE(verdict == Verdict::Sat && !possible && nonlinear && isTransparent) << seed;
    }
  }
  EXPECT_GT(proofs, 50);
}

/// That Z3 finds `result` possible, and no other value, where `given` holds.
void expectOnly(Terms& terms, const Tracked& given, const Tracked& term, int64_t result) {
  for (const bool same : {true, false}) {
    const Tracked outcome = same ? equal(term, result) : negation(equal(term, result));
    const std::array truths{given.termIn(terms), outcome.termIn(terms)};
    EXPECT_EQ(check(terms, truths, ampleLimit, true), same ? Verdict::Sat : Verdict::Unsat);
  }
}

TEST(Z3, DividesTowardZero) {
  Terms terms;
  const Tracked x = variableOf(terms, -20, 20, 1);
  const Tracked natural = variableOf(terms, 0, 20, 1);
  const Tracked y = variableOf(terms, -20, 20, 1);
  for (const int64_t a : {-7, -6, 7}) {
    for (const int64_t b : {-3, 0, 3}) {
      SCOPED_TRACE(std::to_string(a) + " by " + std::to_string(b));
      const Tracked given = both(both(equal(x, a), equal(natural, std::abs(a))), equal(y, b));
      for (const Tracked& divisor : {y, Tracked(b)}) {
        expectOnly(terms, given, x / divisor, b == 0 ? 0 : a / b);
        expectOnly(terms, given, x % divisor, b == 0 ? 0 : a % b);
        if (a > 0) expectOnly(terms, given, natural / divisor, b == 0 ? 0 : a / b);
      }
    }
  }
}

TEST(Z3, CountsDaysAsTheCalendarDoes) {
  Terms terms;
  const Tracked date = variableOf(terms, -99999999, 99999999, 20240101);
  for (const int64_t value :
       {16010101, 16001231, 16010301, 19000228, 19000229, 20000229, 20230229, 20240229, 20240301,
        20240431, 20240831, 20241231, 20241301, 20240100, 21000301, 99991231, 0, -20240101}) {
    SCOPED_TRACE(value);
    EXPECT_EQ(apply(Operator::DayNumber, value, {}, {}).toInt64(), calendarDay(value));
    expectOnly(terms, equal(date, value), dayNumber(date), calendarDay(value));
  }
}

TEST(Z3, ConcatenatesWhetherOrNotTheLastPartIsBelowItsRadix) {
  Terms terms;
  const Tracked high = variableOf(terms, 0, 9, 1);
  const Tracked digit = variableOf(terms, 0, 9, 1);
  const Tracked any = variableOf(terms, -30, 30, 1);
  const Tracked given = both(both(equal(high, 4), equal(digit, 7)), equal(any, -23));
  expectOnly(terms, given, concatenate(high, digit, 10), 47);
  expectOnly(terms, given, concatenate(high, any, 10), 17);
  expectOnly(terms, given, concatenate(any, digit, 10), -223);
  expectOnly(terms, given, equal(concatenate(high, digit, 10), concatenate(digit, high, 10)), 0);
  expectOnly(terms, given, equal(concatenate(high, any, 10), concatenate(1, digit, 10)), 1);
}

TEST(Z3, FailingWithAFactorHeldIsNoProof) {
  Terms terms;
  const Tracked x = variableOf(terms, 2, 20, 2);
  const Tracked y = variableOf(terms, 2, 20, 4);
  // 7 * 11, 7 * 7, 20 / 2 and 9 * 9 % 17 - 5 are such values, but need a held operand to change.
  for (const Tracked& goal :
       {equal(x * y, 77), equal(x * x, 49), equal(x / y, 10), equal(scrambled(x), 8)}) {
    for (const uint32_t variant : {0, 1}) {
      EXPECT_EQ(Solver(terms).solve({.goals = {goal.term}, .variant = variant}).verdict,
                Verdict::Unknown);
    }
  }
  const TermId odd = equal(x * 2 + y * 4, 31).term;
  EXPECT_EQ(Solver(terms).solve({.goals = {odd}}).verdict, Verdict::Unsat);
}

TEST(Queries, ADateStaysADate) {
  Terms terms;
  const Tracked date = variableOf(terms, 0, 99999999, 20230115, Sort::Date);
  Solver solver(terms);
  for (const auto ask : {&Solver::nudge, &Solver::solve}) {
    const auto answer = [&](const Tracked& goal, bool validDates) {
      const Solution solution =
          (solver.*ask)({.goals = {goal.term}, .validDates = validDates, .effort = 20});
      return solution.verdict == Verdict::Sat ? changed(terms, solution).front() : -1;
    };
    EXPECT_EQ(answer(within(date, 20230229, 20230301), true), 20230301);
    EXPECT_EQ(answer(equal(dayNumber(date), calendarDay(20230115) + 60), true), 20230316);
    EXPECT_EQ(answer(equal(date, 20230229), true), -1);
    EXPECT_EQ(answer(equal(date, 20230229), false), 20230229);
  }
}

int trailingZeros(int64_t number) {
  return number != 0 && number % 10 == 0 ? 1 + trailingZeros(number / 10) : 0;
}

TEST(PlainValues, NoNumberOfTheRangeIsRounderOrAsRoundAndNearer) {
  Dice dice(1);
  for (int round = 0; round < 2000; ++round) {
    const int64_t width = dice.between(0, dice.oneIn(2) ? 12 : 400);
    const int64_t low = dice.oneIn(2) ? dice.between(0, 1200) : -width - dice.between(0, 1200);
    const int64_t high = low + width;
    const int64_t near = dice.between(low - 50, high + 50);
    const auto cost = [&](int64_t value) {
      return std::tuple(value == 0, -trailingZeros(value), std::abs(value - near));
    };
    auto best = cost(low);
    for (int64_t value = low; value <= high; ++value) best = std::min(best, cost(value));
    const int64_t found = roundest({low, high}, near).toInt64();
    ASSERT_TRUE(low <= found && found <= high && cost(found) == best)
        << found << " for " << low << " to " << high << " near " << near;
  }
  EXPECT_EQ(roundest({-28, 55}, 1).toInt64(), 10);
}

TEST(PlainValues, ADateIsFoundWheneverTheRangeHasOne) {
  Dice dice(2);
  constexpr std::array edges{16010101, 19000228, 20000228, 20230430, 20231231, 99991231};
  for (int round = 0; round < 1000; ++round) {
    const int64_t low = dice.among(edges) + dice.between(-80, 80);
    const int64_t high = low + dice.between(-1, 120);
    const int64_t near = dice.between(low - 20, high + 20);
    // Between two dates, the later is taken.
    int64_t expected = 0;
    for (int64_t date = low; date <= high && expected < near; ++date) {
      if (calendarDay(date) != 0) expected = date;
    }
    ASSERT_EQ(nearestDate({low, high}, near).value_or(0).toInt64(), expected)
        << low << " to " << high << " near " << near;
  }
}

TEST(PlainValues, AllLieInTheRange) {
  Dice dice(3);
  for (int round = 0; round < 1000; ++round) {
    const int64_t low = dice.between(-100000, 100000);
    const Range range{low, low + dice.between(0, dice.oneIn(2) ? 5 : 100000)};
    const auto values = plainValues({}, range, dice.between(-200000, 200000), true);
    ASSERT_FALSE(values.empty());
    for (const Integer& value : values) ASSERT_TRUE(range.contains(value)) << value.toString();
  }
  const Variable letter{.sort = Sort::Character, .high = 255, .alphabet = "ABC012"};
  EXPECT_TRUE(plainValues(letter, {'B', 255}, 'A', true).front() == 'B');
  EXPECT_TRUE(plainValues(letter, {0, '@'}, 'A', true).front() == '0');
  EXPECT_TRUE(plainValues({}, {4321, 99999}, 10, true).front() == 5000);
}

}  // namespace
}  // namespace cobeq::solver
