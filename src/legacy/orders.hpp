// The file `requests`, which tells the driver about a decision and gives it a batch of inputs.
#pragma once

#include <string>

#include "exchange.hpp"

namespace cobeq::legacy {

std::string ordersOf(const Batch& batch);

}  // namespace cobeq::legacy
