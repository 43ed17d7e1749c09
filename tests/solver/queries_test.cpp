// Queries and Z3 against brute force and the standard calendar.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <string>

#include "cobeq/solver/query.hpp"
#include "formula.hpp"

namespace cobeq::solver {
namespace {

/// A query about a formula, and its truths as nodes.
struct Question {
  Query query;
  std::vector<size_t> required;
  std::vector<TermId> truths;
};

Question questionOf(RandomFormula& formula) {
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
    RandomFormula formula(seed, reach, 10);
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
    RandomFormula formula(seed, 7, 10);
    const Question question = questionOf(formula);
    const bool possible = formula.holdsAnywhere(question.required);
    const bool isTransparent =
        std::ranges::count(formula.nodes, Operator::Opaque, &RandomFormula::Node::op) == 0;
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

}  // namespace
}  // namespace cobeq::solver
