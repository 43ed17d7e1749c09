// The standard streams, shared by threads, with a progress line that never mixes with other text.
#pragma once

#include <chrono>
#include <mutex>
#include <string_view>

#include "cobeq/app/commands/outcome.hpp"

namespace cobeq::cli {

class Terminal {
 public:
  Terminal();
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  Console console();

  bool print(std::string_view text);
  void log(std::string_view text);
  /// The errno of the first write to standard output that failed, or 0.
  int outputError() const { return outputError_; }

 private:
  void progress(std::string_view line);
  void clearProgress();

  std::mutex mutex_;
  bool showsProgress_;
  bool hasProgressLine_ = false;
  std::chrono::steady_clock::time_point lastProgress_;
  int outputError_ = 0;
};

}  // namespace cobeq::cli
