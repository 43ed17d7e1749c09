// Reading files that are too large to hold. Failures are InputErrors.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace cobeq::replay {

/// `standard input` for `-`.
std::string shownPath(const std::filesystem::path& path);

class ByteStream {
 public:
  /// `goesOn`, if there is one, is asked while no byte comes. False ends the stream.
  ByteStream(const std::filesystem::path& path, std::function<bool()> goesOn);
  ~ByteStream();
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;

  /// The next, without its end: LF, CRLF or CR.
  std::optional<std::string> lineOrBlank();
  /// The next that is not blank.
  std::optional<std::string> line();
  /// Fewer only at the end.
  std::string take(size_t count);

  uint32_t lineNumber() const { return lineNumber_; }
  uint64_t offset() const { return dropped_ + start_; }
  /// Then what it has of a last record is no record.
  bool wasStopped() const { return wasStopped_; }

 private:
  bool fill();

  std::string name_;
  std::function<bool()> goesOn_;
  int file_ = 0;
  std::string buffer_;
  size_t start_ = 0;
  uint64_t dropped_ = 0;
  uint32_t lineNumber_ = 0;
  char lastEnd_ = 0;
  bool hasEnded_ = false;
  bool wasStopped_ = false;
};

}  // namespace cobeq::replay
