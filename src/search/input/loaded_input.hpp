// A `given` as bytes, which a machine can be loaded with again and again.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "cobeq/analysis/staging.hpp"
#include "cobeq/machine/machine.hpp"

namespace cobeq::search {

struct Fixed {
  std::vector<analysis::Assignment> start;  ///< With the clock.
  std::shared_ptr<const analysis::Staged> staged;

  /// The calls of `$before`. The other members are set only if there are some.
  std::vector<Fixed> earlier;
  std::vector<program::InstructionId> ranEarlier;  ///< Sorted.
  uint64_t earlierSteps = 0;
  formats::Object given;  ///< As it is written, once it is.
};

/// Null if the machine refuses `given`. Else it is left loaded.
std::shared_ptr<const Fixed> fixedOf(machine::Machine& machine, const formats::Object& given);
/// The inputs and the clock of a machine that is loaded and has not run.
std::vector<analysis::Assignment> startOf(const machine::Machine& machine);
/// The last of the calls, after the others, which ran `path`.
Fixed joined(std::vector<Fixed> calls, const std::vector<program::InstructionId>& path);

bool canCallAgain(const machine::Outcome& outcome);
/// Puts `patches` into fresh storage, and makes the earlier calls with `options`. Returns false,
/// with that call's outcome in the machine, if no call can follow one of them.
bool loadFixed(machine::Machine& machine, const Fixed& fixed,
               const machine::RunOptions& options = {},
               std::span<const analysis::Assignment> patches = {});

}  // namespace cobeq::search
