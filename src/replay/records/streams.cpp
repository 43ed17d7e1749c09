#include "records/streams.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::replay {
namespace {

constexpr size_t longestRecordedLine = size_t{64} << 20;

[[noreturn]] void failToRead(const std::string& name) {
  throw InputError({name}, "cannot read the file: " + std::generic_category().message(errno),
                   "check the path and its permissions");
}

}  // namespace

std::string shownPath(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : path.string();
}

ByteStream::ByteStream(const std::filesystem::path& path, std::function<bool()> goesOn)
    : name_(shownPath(path)),
      goesOn_(std::move(goesOn)),
      file_(path == "-" ? STDIN_FILENO : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (file_ < 0) failToRead(name_);
}

ByteStream::~ByteStream() {
  if (file_ != STDIN_FILENO) ::close(file_);
}

bool ByteStream::fill() {
  constexpr int pauseInMilliseconds = 200;
  if (hasEnded_) return false;
  buffer_.erase(0, start_);
  dropped_ += std::exchange(start_, 0);
  for (pollfd stream{file_, POLLIN, 0}; goesOn_ && ::poll(&stream, 1, pauseInMilliseconds) <= 0;) {
    hasEnded_ = wasStopped_ = !goesOn_();
    if (hasEnded_) return false;
  }
  std::array<char, size_t{1} << 16> block;
  ssize_t count = -1;
  while ((count = ::read(file_, block.data(), block.size())) < 0) {
    if (errno != EINTR) failToRead(name_);
  }
  buffer_.append(block.data(), count);
  hasEnded_ = count == 0;
  return !hasEnded_;
}

std::optional<std::string> ByteStream::line() {
  std::optional<std::string> text = lineOrBlank();
  while (text && trim(*text).empty()) text = lineOrBlank();
  return text;
}

std::optional<std::string> ByteStream::lineOrBlank() {
  for (size_t searched = 0;;) {
    const std::string_view rest = std::string_view(buffer_).substr(start_);
    const size_t size = std::find_if(rest.begin() + searched, rest.end(),
                                     [](char c) { return c == '\n' || c == '\r'; }) -
                        rest.begin();
    if (size > longestRecordedLine) {
      throw InputError({name_, lineNumber_ + 1},
                       fmt::format("this line has more than {} MiB", longestRecordedLine >> 20),
                       "write one record on each line");
    }
    if (size == rest.size() && !hasEnded_) {
      searched = size;
      fill();
      continue;
    }
    if (rest.empty() || (size == rest.size() && wasStopped_)) return std::nullopt;
    std::string_view text = rest.substr(0, size);
    if (offset() == 0 && text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (text.empty() && size == rest.size()) return std::nullopt;
    const char end = size < rest.size() ? rest[size] : '\0';
    const bool endsCrLf = size == 0 && end == '\n' && lastEnd_ == '\r';
    if (!endsCrLf) ++lineNumber_;
    lastEnd_ = end;
    start_ += std::min(size + 1, rest.size());
    searched = 0;
    if (!endsCrLf && text != "\x1A") return std::string(text);
  }
}

std::string ByteStream::take(size_t count) {
  while (buffer_.size() - start_ < count && fill()) {
  }
  std::string bytes = buffer_.substr(start_, count);
  start_ += bytes.size();
  return bytes;
}

}  // namespace cobeq::replay
