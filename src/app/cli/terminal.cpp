#include "terminal.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace cobeq::cli {
namespace {

constexpr std::chrono::milliseconds progressInterval{200};
constexpr size_t progressWidth = 79;

bool write(std::FILE* stream, std::string_view text) {
  return (text.empty() || std::fwrite(text.data(), text.size(), 1, stream) == 1) &&
         std::fflush(stream) == 0;
}

}  // namespace

Terminal::Terminal()
    : showsProgress_(::isatty(STDERR_FILENO) != 0),
      lastProgress_(std::chrono::steady_clock::now()) {}

Terminal::~Terminal() { clearProgress(); }

Console Terminal::console() {
  return {.diagnose = [this](const Diagnostic& diagnostic) { log(render(diagnostic)); },
          .progress = [this](std::string_view line) { progress(line); },
          .log = [this](std::string_view text) { log(text); },
          .print = [this](std::string_view text) { return print(text); }};
}

bool Terminal::print(std::string_view text) {
  const std::lock_guard lock(mutex_);
  clearProgress();
  if (outputError_ == 0 && !write(stdout, text)) outputError_ = errno;
  return outputError_ == 0;
}

void Terminal::log(std::string_view text) {
  const std::lock_guard lock(mutex_);
  clearProgress();
  write(stderr, text);
}

void Terminal::progress(std::string_view line) {
  if (!showsProgress_) return;
  const std::lock_guard lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (now - lastProgress_ < progressInterval) return;
  lastProgress_ = now;
  clearProgress();
  hasProgressLine_ = write(stderr, line.substr(0, progressWidth));
}

void Terminal::clearProgress() {
  if (std::exchange(hasProgressLine_, false)) write(stderr, "\r\033[K");
}

}  // namespace cobeq::cli
