// Where control can go from a statement that is not modelled. These err toward too much, since a
// rule that control cannot reach counts as proved unreachable.
#pragma once

#include <vector>

#include "cobeq/program/program.hpp"

namespace cobeq::decision {

struct NamedProcedures {
  program::InstructionId instruction;
  std::vector<program::Perform> ranges;
};

/// The procedures that each Unsupported instruction's statement names.
std::vector<NamedProcedures> namedProceduresOf(const program::Program& program);

/// The instruction stands for code that was not found, which may perform any paragraph.
bool runsUnknownCode(const program::Program& program, program::InstructionId instruction);

}  // namespace cobeq::decision
