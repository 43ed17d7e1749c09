// The file `requests`, which tells the driver about a decision and gives it a batch of inputs.
#pragma once

#include <string>

#include "gnucobol/exchange.hpp"

namespace cobeq::harness::gnucobol {

std::string driverInputOf(const Batch& batch);

}  // namespace cobeq::harness::gnucobol
