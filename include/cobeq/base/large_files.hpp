// Files that are written or hashed piece by piece, and never held whole. Failures are InputErrors.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace cobeq {

/// A hidden file beside `path`, which `commit` renames to it. Without that, it is removed.
class DraftFile {
 public:
  /// Creates the folders.
  explicit DraftFile(std::filesystem::path path);
  ~DraftFile();
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;

  void append(std::string_view content);
  /// Waits for the disk first, unless a loss of power may tear the file.
  void commit(bool mayBeTorn = false);

 private:
  void write(std::string_view content);
  [[noreturn]] void fail(const std::error_code& error) const;

  std::filesystem::path path_;
  std::filesystem::path draft_;
  int file_ = -1;
  std::string buffer_;
};

/// As `sha256` gives it for the file's content.
std::string sha256OfFile(const std::filesystem::path& path);

}  // namespace cobeq
