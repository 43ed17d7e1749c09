// Asking for inputs that make terms true, starting from the inputs of the run that made them.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "cobeq/solver/term.hpp"

namespace cobeq::solver {

/// Unsat is a proof about the terms that were given. Unknown is never one.
enum class Verdict : uint8_t { Sat, Unsat, Unknown };

struct Query {
  std::vector<TermId> goals;
  std::vector<TermId> kept;       ///< True now, and must stay true.
  std::vector<TermId> preferred;  ///< True now, and kept true where that is easy.
  bool validDates = true;         ///< A Date that changes stays a date of the calendar.
  bool oddCharacters = true;      ///< A Character may leave its alphabet if it has to.
  bool unlikelyValues = true;     ///< A Number or Date may move out of its likely range.
  uint32_t variant = 0;           ///< Another one leads to other choices.
  uint32_t effort = 1;            ///< Multiplies the limits, which count steps and never time.
};

struct Change {
  VariableId variable;
  Integer value;
};

struct Solution {
  Verdict verdict = Verdict::Unknown;
  std::vector<Change> changes;  ///< Few, and to values as plain as the query allows.
};

/// Equal for queries, of any runs, that ask the same under the same conditions on its variables.
uint64_t sliceOf(const Terms& terms, const Query& query);

class Valuation;

/// Answers queries over one run's terms, which may grow between queries.
class Solver {
 public:
  explicit Solver(const Terms& terms);
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  /// Works the goals backward through the terms, an operand at a time. Takes microseconds.
  Solution nudge(const Query& query);
  /// Nudges from many nearby starts, to hit an exact product or quotient of several inputs.
  Solution shake(const Query& query);
  /// Asks Z3, with all but one factor of each product held. `preferred` is not looked at.
  Solution solve(const Query& query);
  /// Done so far, in units of roughly a twentieth of a microsecond, the same on every machine.
  uint64_t work() const;

 private:
  std::unique_ptr<Valuation> valuation_;
};

/// Whether some values of the variables make all of `truths` true, with nothing held and each
/// Opaque arbitrary. Products of variables are arbitrary too, within their intervals, unless
/// `nonlinear`. `resourceLimit` is Z3's `rlimit`.
Verdict check(const Terms& terms, std::span<const TermId> truths, uint32_t resourceLimit,
              bool nonlinear = false);

}  // namespace cobeq::solver
