// The expressions of an instruction, as `accessesOf` gives its places.
#pragma once

#include "cobeq/front/program/program.hpp"

namespace cobeq::program {

/// All that it evaluates, with their parts and the subscripts of its places.
std::vector<ExprId> exprsOf(const Program& program, InstructionId instruction);

}  // namespace cobeq::program
