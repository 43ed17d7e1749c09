// Pointers that leave the program: with a request, or in a record of its caller's.
#pragma once

#include "cobeq/front/program/request.hpp"
#include "run.hpp"

namespace cobeq::machine {

/// Of a parameter that follows a pointer: whether the pointer leads to its value. It stops a run
/// whose pointer leads to storage that the request has no parameter for.
bool isPointedAt(Run& run, const program::Request& request, const program::Parameter& parameter);

/// Stops a run that gives its caller a pointer whose meaning the outputs do not show.
void checkReturnedPointers(Run& run);

}  // namespace cobeq::machine
