// What a killed process leaves of a file that it was writing.
#pragma once

#include <filesystem>
#include <span>

namespace cobeq {

/// Removes the hidden drafts that `writeFile` began of these files. Nobody may be writing them.
void removeDrafts(std::span<const std::filesystem::path> files);

}  // namespace cobeq
