#include "cobeq/solver/query.hpp"

#include <algorithm>
#include <random>

#include "cobeq/base/mixed.hpp"
#include "steering.hpp"
#include "z3_bridge.hpp"

namespace cobeq::solver {
namespace {

/// A query cut down to what its goals depend on.
class Problem {
 public:
  Problem(Valuation& values, const Query& query)
      : values_(values), query_(query), bounds_(values.terms()), steering_(values, bounds_, query) {
    values.reset();
    values.count(40 + query.kept.size() + query.preferred.size() / 4);
    Groups groups;
    for (const TermId goal : query.goals) groups |= values.terms()[goal].groups;
    required_ = query.goals;
    const std::vector<TermId> kept = related(values.terms(), query.kept, groups);
    required_.insert(required_.end(), kept.begin(), kept.end());
    for (const TermId truth : required_) bounds_.require(truth);
  }

  const std::vector<TermId>& required() const { return required_; }
  bool isContradictory() const { return bounds_.isContradictory(); }
  bool holds() { return !values_.firstFalse(required_); }
  Solution solution() const { return {Verdict::Sat, values_.changes()}; }

  /// Few repairs are tried before many, so that the answer changes as little as it can.
  bool nudge(int steps) {
    const int goals = static_cast<int>(query_.goals.size());
    for (const int repairs : {0, 1, 4}) {
      steering_.allow(steps);
      if (repair(goals + repairs)) return true;
    }
    steering_.allow(4 * steps);
    return steering_.bisect(values_.firstFalse(required_), [&] { return repair(2); });
  }

  bool nudgeOnce(int steps) {
    steering_.allow(steps);
    return repair(static_cast<int>(query_.goals.size()));
  }

  /// Wins back the preferred truths that the answer broke, where that breaks nothing else.
  void restorePreferred() {
    std::vector<TermId> broken;
    for (const TermId truth : query_.preferred) {
      (values_[truth].isZero() ? broken : required_).push_back(truth);
    }
    broken.resize(std::min<size_t>(broken.size(), 4));
    for (const TermId truth : broken) {
      required_.push_back(truth);
      steering_.allow(100);
      if (!repair(2)) required_.pop_back();
    }
  }

  /// Z3's values are arbitrary: each goes back to where it was, or to a plain value on the way.
  void simplify(const std::vector<Change>& changes) {
    const Terms& terms = values_.terms();
    for (int pass = 0; pass < 2; ++pass) {
      for (const Change& change : changes) {
        const TermId variable = terms.termOf(change.variable);
        const Integer& original = terms[variable].value;
        if (values_[variable] != original && !tryValue(variable, original) && pass == 1) {
          makePlain(variable, original);
        }
      }
    }
  }

 private:
  bool repair(int moves) {
    const TermId broken = values_.firstFalse(required_);
    if (!broken) return true;
    return moves > 0 && steering_.decide(broken, true, [&] { return repair(moves - 1); });
  }

  bool tryValue(TermId variable, const Integer& value) {
    values_.set(variable, value);
    if (holds()) return true;
    values_.undo();
    return false;
  }

  void makePlain(TermId id, const Integer& original) {
    const Variable& variable = values_.terms().variableOf(id);
    if (variable.sort == Sort::Character) {
      std::ranges::any_of(variable.alphabet, [&](uint8_t byte) { return tryValue(id, byte); });
      return;
    }
    const bool isDate = variable.sort == Sort::Date;
    for (Integer refused = original; (values_[id] - refused).abs() > 1;) {
      const auto [low, high] = std::minmax(refused, values_[id]);
      const Range between{low + 1, high - 1};
      const Integer middle = (low + high) / 2;
      const auto next = isDate ? nearestDate(between, middle) : middle;
      if (!next) break;
      if (!tryValue(id, *next)) refused = *next;
    }
    const Integer edge = values_[id];
    for (int zeros = edge.digitCount() - 1; zeros > 0 && !isDate; --zeros) {
      const Integer& unit = Integer::powerOfTen(zeros);
      const Integer round =
          edge > original ? -floorDivide(-edge, unit) * unit : floorDivide(edge, unit) * unit;
      if (round >= variable.low && round <= variable.high && tryValue(id, round)) break;
    }
  }

  Valuation& values_;
  const Query& query_;
  Bounds bounds_;
  Steering steering_;
  std::vector<TermId> required_;
};

}  // namespace

uint64_t sliceOf(const Terms& terms, const Query& query) {
  uint64_t hash = 0;
  Groups groups;
  for (const TermId goal : query.goals) {
    hash = mixed(hash, terms[goal].shape);
    groups |= terms[goal].groups;
  }
  for (const TermId truth : query.kept) {
    if ((terms[truth].groups & groups).any()) hash = mixed(hash, terms[truth].shape);
  }
  return hash;
}

Solver::Solver(const Terms& terms) : valuation_(std::make_unique<Valuation>(terms)) {}
Solver::~Solver() = default;

uint64_t Solver::work() const { return valuation_->work(); }

Solution Solver::nudge(const Query& query) {
  Problem problem(*valuation_, query);
  if (problem.isContradictory()) return {Verdict::Unsat, {}};
  if (!problem.nudge(static_cast<int>(200 * query.effort))) return {};
  problem.restorePreferred();
  return problem.solution();
}

Solution Solver::shake(const Query& query) {
  Valuation& values = *valuation_;
  const Terms& terms = values.terms();
  Problem problem(values, query);
  if (problem.isContradictory()) return {Verdict::Unsat, {}};
  std::vector<TermId> variables = values.variablesOf(query.goals);
  std::erase_if(variables, [&](TermId id) { return terms.variableOf(id).sort == Sort::Character; });
  if (variables.empty()) return {};
  std::minstd_rand random(query.variant + 1);
  const uint32_t attempts = 60 * query.effort * query.effort;
  for (uint32_t attempt = 0; attempt < attempts; ++attempt) {
    values.undoTo(0);
    // Starts close, and widens to the whole of a value's magnitude.
    for (uint32_t moved = 0; moved < std::min<size_t>(1 + attempt % 3, variables.size()); ++moved) {
      const TermId id = variables[random() % variables.size()];
      const Term& term = terms[id];
      const Integer reach =
          2 + attempt + term.value.abs() * attempt / attempts * (attempt % 4 == 3 ? 16 : 1);
      const Integer offset = reach * (static_cast<int>(random() % 20001) - 10000) / 10000;
      Integer value = term.value + offset;
      if (terms.variableOf(id).sort == Sort::Date) {
        const Integer days = static_cast<int>(random() % 61) - 30;
        value = nearestDate({term.low, term.high}, term.value + days).value_or(term.value);
      }
      values.set(id, std::clamp(value, term.low, term.high));
    }
    if (problem.nudgeOnce(40)) return problem.solution();
  }
  return {};
}

Solution Solver::solve(const Query& query) {
  Valuation& values = *valuation_;
  Problem problem(values, query);
  if (problem.isContradictory()) return {Verdict::Unsat, {}};
  const uint32_t resourceLimit = 30000 * query.effort;
  Solution answer = askZ3(values.terms(), {problem.required(), Products::Held, query.validDates,
                                           query.variant, resourceLimit});
  values.count(answer.verdict == Verdict::Unknown ? 60000 + resourceLimit : 80000);
  if (answer.verdict != Verdict::Sat) return answer;
  std::vector<Change> changes;
  for (const Change& change : answer.changes) {
    const TermId variable = values.terms().termOf(change.variable);
    if (change.value == values.terms()[variable].value) continue;
    values.set(variable, change.value);
    changes.push_back(change);
  }
  if (!problem.holds()) return {};
  problem.simplify(changes);
  const Solution solution = problem.solution();
  const auto isOdd = [&](const Change& change) {
    return isOddCharacter(values.terms().variables()[change.variable], change.value);
  };
  return query.oddCharacters || std::ranges::none_of(solution.changes, isOdd) ? solution
                                                                              : Solution();
}

Verdict check(const Terms& terms, std::span<const TermId> truths, uint32_t resourceLimit,
              bool nonlinear) {
  if (terms.isApproximate()) return Verdict::Unknown;
  const Products products = nonlinear ? Products::Exact : Products::Arbitrary;
  return askZ3(terms, {truths, products, false, 0, resourceLimit}).verdict;
}

}  // namespace cobeq::solver
