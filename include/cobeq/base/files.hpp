// Reading whole files, writing them atomically, and scratch folders. Failures are InputErrors.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace cobeq {

/// Refuses a file of more than `limit` bytes without reading it.
std::string readFile(const std::filesystem::path& path, uint64_t limit = uint64_t{1} << 30);

/// Creates the folders, writes beside `path` and renames, so that `path` is never torn.
void writeFile(const std::filesystem::path& path, std::string_view content);
/// Removes the hidden drafts that a killed `writeFile` left of these files. Nobody may be writing
/// them.
void removeDrafts(std::span<const std::filesystem::path> files);

/// A new folder under the system's temporary one, removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace cobeq
