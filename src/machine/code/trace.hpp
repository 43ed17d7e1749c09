// Evaluates core code over exact integers with their terms, and tells the observer what it does.
#pragma once

#include "cobeq/core/code.hpp"

namespace cobeq::machine {

struct Run;

struct Traced {
  /// If not, the general operation must run the instruction: the run is irregular or in doubt, the
  /// observer changes a store, or the run ends at `halt`.
  bool isDone = false;
  bool isTaken = false;  ///< The way of a branch.
  const core::Halt* halt = nullptr;
};

/// Under the working rules' default readings. A Locate that leaves its record ends the run.
Traced trace(Run& run, const core::Code& code);
/// Whether `trace` may find that it is not done only after it has written.
bool declinesLate(const program::Program& program, const core::Code& code);

}  // namespace cobeq::machine
