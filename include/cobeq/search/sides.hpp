// Which sides of a suite's boundaries other inputs than its fixtures reach.
#pragma once

#include <functional>
#include <vector>

#include "cobeq/search/generate.hpp"

namespace cobeq::search {

/// Runs an input, and returns the sides that it reaches and no earlier input of this watch has.
using SideWatch = std::function<std::vector<const formats::BoundarySide*>(const formats::Object&)>;

/// Makes a watch for each thread, of the exercised sides of `job.earlier`. A side of a threshold is
/// reached only by the value next to it. The job's decision and inventory outlive the watches.
std::function<SideWatch()> sideWatchesOf(const Job& job);

}  // namespace cobeq::search
