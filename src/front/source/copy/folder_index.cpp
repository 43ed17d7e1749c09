#include "cobeq/front/source/folder_index.hpp"

#include "cobeq/base/text.hpp"

namespace cobeq::source {
namespace fs = std::filesystem;

Lookups FolderIndex::lookups() {
  const std::lock_guard lock(mutex_);
  return lookups_;
}

const FolderIndex::Listing& FolderIndex::listing(const fs::path& folder) {
  const std::lock_guard lock(mutex_);
  const auto [found, isNew] = listings_.try_emplace(folder.string());
  if (!isNew) return found->second;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    found->second.emplace(upperCase(name), name);
  }
  return found->second;
}

std::optional<fs::path> FolderIndex::find(const fs::path& folder, const fs::path& relative) {
  {
    const std::lock_guard lock(mutex_);
    lookups_[folder].insert(relative.string());
  }
  fs::path path = folder;
  for (const fs::path& step : relative) {
    const std::string& wanted = step.native();
    if (wanted == "." || wanted == ".." || wanted == "/") {
      path /= step;
      continue;
    }
    const auto [first, last] = listing(path).equal_range(upperCase(wanted));
    if (first == last) return std::nullopt;
    std::string best = first->second;
    for (auto other = first; other != last && best != wanted; ++other) {
      if (other->second == wanted || other->second < best) best = other->second;
    }
    path /= best;
  }
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return std::nullopt;
  return path;
}

}  // namespace cobeq::source
