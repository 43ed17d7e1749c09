// What a decision does, statement by statement in the order of a run, and under which conditions.
#pragma once

#include <string>
#include <vector>

#include "cobeq/analysis/decision.hpp"

namespace cobeq::analysis {

// A *part* is a range that is performed from many places. Its steps are listed once.

using WayId = Id<struct WayTag>;

/// The arms that a run has taken, last first. Unlike a rule's guards they are sufficient: a run
/// that takes them comes to the step, unless one of them is missing.
struct Way {
  program::ArmId arm;  ///< None where further conditions are left out, and at the start of a part.
  program::ParagraphId part;  ///< The way starts wherever this part is carried out.
  WayId before;
  bool endsLoop = false;  ///< A loop has run to its end, and was not left early.
  bool isInLoop = false;  ///< The arm is chosen on each pass of a loop.
  WayId skip;             ///< An earlier one, by which any other is found in few steps.
  uint32_t length = 1;
  uint32_t stepsBefore = 0;  ///< How many steps lie before the arm.
};

/// One way to a statement that sets one item, or that reaches the outside.
struct Step {
  program::InstructionId instruction;
  program::PlaceId receiver;  ///< None for a request, a WRITE, a DISPLAY, or the PERFORM of a part.
  WayId way;
  bool repeats = false;
  program::StatementId loop;    ///< The innermost PERFORM that repeats it, if one does.
  bool isForLaterCall = false;  ///< Nothing reads the value before the program returns.
};

struct Steps {
  Store<WayId, Way> ways;
  /// Without those that only a technical rule leads to, and those whose value nothing can read.
  std::vector<Step> all;
  bool isComplete = true;  ///< Else the program is too large or tangled, and some are left out.

  /// The way as it was at that length.
  WayId startOf(WayId way, uint32_t length) const;
  /// `way` goes on from `start`, or is it.
  bool leadsTo(WayId start, WayId way) const;
  /// No run takes both ways, outside a loop.
  bool excludeEachOther(const program::Program& program, WayId a, WayId b) const;
};

Steps stepsOf(const Decision& decision);

/// The comments that stand just above a line of code, one text for each run of lines. Rulers and
/// code that is commented out are left out.
std::vector<std::string> commentsAbove(const program::Program& program, source::Location location);

}  // namespace cobeq::analysis
