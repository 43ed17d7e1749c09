// Slips in an amendment that COBOL would accept, and turn into another rule than was meant.
#pragma once

#include <string>

#include "cobeq/front/program/program.hpp"

namespace cobeq::program {

/// Throws an InputError at `option` if the instruction of `amended` mixes an amount with text, or
/// has a value that does not fit its field. What `original` does in the same words is let be.
void checkAmendedValues(const Program& amended, const Instruction& instruction,
                        const Program& original, const std::string& option);

}  // namespace cobeq::program
