// Finding files whatever their letter case, from listings that are made once.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

namespace cobeq::source {

/// For each folder, the names that were asked for in it, found or not. A file that turns up under
/// one of them can change a program as much as an edit does.
using Lookups = std::map<std::filesystem::path, std::set<std::string>>;

class FolderIndex {
 public:
  /// The regular file at `relative` under `folder`. At each step an exact name wins.
  std::optional<std::filesystem::path> find(const std::filesystem::path& folder,
                                            const std::filesystem::path& relative);
  /// All that `find` was asked.
  Lookups lookups();

 private:
  using Listing = std::multimap<std::string, std::string>;  ///< From names in upper case.
  const Listing& listing(const std::filesystem::path& folder);

  std::mutex mutex_;
  std::map<std::string, Listing> listings_;
  Lookups lookups_;
};

}  // namespace cobeq::source
