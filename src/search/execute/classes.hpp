// The class of a run, and what gives it that.
#pragma once

#include <set>

#include "execute/grade.hpp"
#include "values/flaws.hpp"

namespace cobeq::search {

/// The losses that the program makes on plain inputs, and so means to make.
using MeantLosses = std::set<std::pair<program::InstructionId, machine::Hazard>>;

bool canBeMeant(machine::Hazard hazard);
/// Those that the fixtures were found to make when they were generated.
MeantLosses meantLossesOf(machine::Machine& model, std::span<const formats::Fixture> kept);

/// An ordinary run has a reason only for a loss.
struct Classed {
  FixtureClass kind = FixtureClass::Ordinary;
  bool isMixed = false;
  const machine::Note* note = nullptr;  ///< Unless a failure or a flaw is the reason.
};

Classed classOf(const MeantLosses& meant, const machine::Outcome& outcome, const Flaws& flaws);
std::string reasonOf(const program::Program& program, const MeantLosses& meant,
                     const machine::Outcome& outcome, const Flaws& flaws);

}  // namespace cobeq::search
