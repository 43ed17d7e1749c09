// Names of their own for programs that share a PROGRAM-ID: `PAYROLL@v2-PAYROLL`.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "cobeq/project/load.hpp"

namespace cobeq::estate {

/// Gives each request the names of this kind that OUT already has for its source.
void keepEarlierNames(std::span<project::Request> requests, const std::filesystem::path& out);

/// Renames the decisions that would share a suite. `plainNames` has those of each request. One that
/// is configured keeps its name, and so does the one whose suite OUT already has under that name.
/// Shards agree on the names whichever of them has written its suites.
void nameApart(std::span<project::Request> requests,
               std::span<const std::vector<std::string>> plainNames,
               const std::filesystem::path& out);

}  // namespace cobeq::estate
