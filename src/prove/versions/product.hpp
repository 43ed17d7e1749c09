// Runs the two versions side by side on the same inputs, for any number of calls.
#pragma once

#include "cobeq/prove/versions.hpp"

namespace cobeq::prove::versions {

/// A proof that fails one way can succeed another.
struct Manner {
  uint32_t patience = 16;  ///< See Walker.
  /// The solver is not asked about storage that no call reads before writing it.
  bool skipsDeadState = true;
};

struct Attempt {
  VersionsProof proof;
  bool hasLoops = false;  ///< More patience may help.
  bool hasState = false;  ///< Dead state may matter.
};

Attempt runSideBySide(const analysis::Decision& older, const analysis::Decision& newer,
                      const VersionsQuestion& question, Manner manner);

}  // namespace cobeq::prove::versions
