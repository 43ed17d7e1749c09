// Asks Z3 whether a point can be reached, giving it only what the conditions on the way depend on.
#pragma once

#include <span>

#include "interpret/findings.hpp"

namespace cobeq::prove {

/// That control comes by this visit, with `truth` true if there is one.
struct Claim {
  Visit visit;
  NodeId truth;
  PathId also = Paths::root;  ///< Control comes by this path too.
};

struct Refutation {
  /// How many conditions of each claim's path are needed, from the last one back.
  uint32_t conditions = 0;
};

struct Question {
  std::span<const Claim> claims;
  uint32_t effort = 1;
  /// Worth a few more queries, where the proof is to be put in words.
  bool wantsFewestConditions = false;
  bool isBrief = false;  ///< One small linear query is all that it is worth.
};

/// Shows that none of the claims can hold.
std::optional<Refutation> refute(const Model& model, const storage::CodePage& codePage,
                                 const Question& question);

}  // namespace cobeq::prove
