// Terms against machine integers.
#include <gtest/gtest.h>

#include <array>
#include <set>

#include "cobeq/solver/query.hpp"
#include "formula.hpp"

namespace cobeq::solver {
namespace {

TEST(Terms, EqualPlainArithmeticAndStayInTheirIntervalsUnderOtherValues) {
  std::set<Operator> operators;
  for (uint64_t seed = 0; seed < 3000; ++seed) {
    RandomFormula formula(seed, seed % 2 == 0 ? 12 : 2000, 25);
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

}  // namespace
}  // namespace cobeq::solver
