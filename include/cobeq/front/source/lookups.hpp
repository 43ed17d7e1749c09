// Where copybooks and called programs were looked for. A file that turns up in one of these places
// can change a program as much as an edit does.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "cobeq/front/source/options.hpp"

namespace cobeq::source {

/// For each folder, the names that were asked for in it, found or not.
using Lookups = std::map<std::filesystem::path, std::set<std::string>>;

Lookups lookupsOf(FolderIndex& index);
/// The file that a reader would find under that name, whatever its letter case.
std::optional<std::filesystem::path> lookUp(FolderIndex& index, const std::filesystem::path& folder,
                                            const std::string& name);

}  // namespace cobeq::source
