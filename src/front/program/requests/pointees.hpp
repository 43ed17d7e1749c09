// A request that sends a pointer also sends what the pointer leads to.
#pragma once

#include "context.hpp"

namespace cobeq::program {

/// Adds those parameters to each request, once all units are lowered.
void sendPointees(Context& context);

}  // namespace cobeq::program
