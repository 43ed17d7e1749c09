// What of a fixture's answer the driver cannot see, which is known before it runs.
#pragma once

#include <string>
#include <vector>

#include "zos/cases.hpp"

namespace cobeq::harness::zos {

struct BlindSpot {
  std::string key;   ///< `$display`, `$written.REPORT`.
  std::string text;  ///< What is not compared, and why.
  /// It holds results that nothing else shows, so the fixture cannot pass without it.
  bool isEssential = false;
};

std::vector<BlindSpot> blindSpotsOf(const Bench& bench, const Case& one);

}  // namespace cobeq::harness::zos
