// A Program as text, for `cobeq dump`.
#pragma once

#include <string>

#include "cobeq/front/program/program.hpp"

namespace cobeq::program {

/// Each record of each unit, an item a line, with its offset and size.
std::string layoutText(const Program& program);

/// Each instruction on a line, under its paragraph and statement.
std::string instructionsText(const Program& program);

}  // namespace cobeq::program
