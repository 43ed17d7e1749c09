// How a program is started, as far as its source tells, and so whether its storage outlives a run.
#pragma once

#include "cobeq/analysis/decision.hpp"

namespace cobeq::analysis {

enum class Calling : uint8_t {
  Transaction,  ///< CICS gives each run storage of its own.
  JobStep,      ///< It runs once.
  Subprogram,   ///< It, or the range of its paragraphs, can be run again in the same storage.
  Unclear,      ///< It looks like a job step, but could be a subprogram.
};

Calling callingOf(const Decision& decision);

/// The unit is `outer`, or is nested in it.
bool isWithin(const program::Program& program, program::UnitId unit, program::UnitId outer);
/// It is INITIAL, or is nested in a program that is.
bool isInitial(const program::Program& program, program::UnitId unit);

}  // namespace cobeq::analysis
