// The ARITH option that a program's own data shows it to have been compiled with.
#pragma once

#include "cobeq/front/program/program.hpp"

namespace cobeq::program {

/// Under `ibm`, a PICTURE of more than 18 digits compiles only with ARITH(EXTEND). Gives that
/// option to all programs of a source program that has one, unless its CBL or PROCESS lines name
/// ARITH.
void implyExtendedArithmetic(Program& program);

}  // namespace cobeq::program
