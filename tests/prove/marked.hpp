// Finds what a case has marked in its COBOL.
#pragma once

#include <algorithm>

#include "analysis/support.hpp"
#include "cobeq/prove/prove.hpp"

namespace cobeq::prove {

inline program::InstructionId statementWith(const program::Program& program,
                                            const std::string& text) {
  const auto found = std::ranges::find_if(program.statements, [&](const program::Statement& it) {
    return it.text.find(text) != std::string::npos;
  });
  return found == program.statements.end() ? program::InstructionId() : found->start;
}

inline program::ArmId markedArm(const program::Program& program) {
  return program.statements[program.instructions[statementWith(program, "'HERE'")].statement].arm;
}

}  // namespace cobeq::prove
