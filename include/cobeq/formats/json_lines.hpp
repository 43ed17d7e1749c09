// A small file with one JSON value on each line.
#pragma once

#include <filesystem>
#include <utility>
#include <vector>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/formats/value.hpp"

namespace cobeq::formats {

/// Skips empty lines. Throws an InputError with the line that is no JSON, or past 64 MiB.
std::vector<std::pair<Value, Position>> readJsonLines(const std::filesystem::path& path);

}  // namespace cobeq::formats
