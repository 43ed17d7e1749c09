// One run of cobc.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/base/process.hpp"

namespace cobeq::harness::gnucobol {

/// cobc hands file names to a shell, so `arguments` hold only names of our own, within `folder`.
ProcessResult runCobc(const std::filesystem::path& folder, std::vector<std::string> arguments);

}  // namespace cobeq::harness::gnucobol
