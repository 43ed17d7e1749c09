// A cause while it is being looked for.
#pragma once

#include <list>

#include "causes/conditions.hpp"
#include "causes/counterfactuals.hpp"

namespace cobeq::search {

/// One value that makes a failing input pass.
struct Cure {
  Cell cell;
  storage::Bytes bytes;

  /// Returns whether the input has changed.
  bool applyTo(Case& input) const;
};

struct Suspect {
  const Observation* witness = nullptr;
  std::vector<Cell> essential;  ///< Those of the witness that could not be made plain.
  std::vector<Cure> cures;
  Symptoms symptoms;
  Observations failures;  ///< Those that experiments have tied to it, the witness first.
  Observations passes;    ///< Those of its experiments.
  Conjunction condition;
  std::optional<Rounding> rounding;  ///< In place of a condition.
  /// It gives all of `failures`. Then the condition holds only where it changes the answer, so that
  /// no atom is needed for what hides the mistake.
  std::optional<Turn> turn;
  /// Failures that have led to it, whether or not they meet its condition.
  std::set<const Observation*> origins;

  bool holds(Experiments& experiments, const Observation& one) const;
  /// By its turn or rounding, if it has one.
  bool canShowIn(Experiments& experiments, const Observation& one) const;
  /// Whether its turn or rounding gives the target's answer. Nothing if it has neither.
  std::optional<bool> gives(Experiments& experiments, const Observation& failure) const;
  void addSymptoms(const Symptoms& more);

  mutable std::unordered_map<uint64_t, bool> showings;  ///< By the input's hash.
};

using Suspects = std::list<Suspect>;

/// Moves a failure toward `plain`, a passing input, while it still has one of `symptoms`, and meets
/// the condition of no further suspect.
Suspect shrink(Experiments& experiments, const Suspects& known, const Observation& failure,
               const Symptoms& symptoms, const Observation* plain);

}  // namespace cobeq::search
