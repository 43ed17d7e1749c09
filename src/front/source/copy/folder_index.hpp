// Finding files whatever their letter case, from listings that are made once.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "cobeq/front/source/lookups.hpp"

namespace cobeq::source {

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
