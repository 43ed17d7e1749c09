// COBOL's words for the parts of a Program.
#pragma once

#include <string>

#include "cobeq/front/program/expression.hpp"

namespace cobeq::program {

/// `=`, `NOT =`, `<`, `<=`, `>` or `>=`.
std::string relationText(Test relation);

}  // namespace cobeq::program
