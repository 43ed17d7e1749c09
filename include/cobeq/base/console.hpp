// Where long work speaks before it has a result.
#pragma once

#include <functional>
#include <string_view>

#include "cobeq/base/diagnostic.hpp"

namespace cobeq {

/// Standard error, and standard output for what cannot wait. Each may be called from any thread.
struct Console {
  std::function<void(const Diagnostic&)> diagnose = [](const Diagnostic&) {};
  /// One short line that replaces the last, shown only on a terminal.
  std::function<void(std::string_view)> progress = [](std::string_view) {};
  /// Text for standard error, as it is.
  std::function<void(std::string_view)> log = [](std::string_view) {};
  /// Text for standard output, flushed at once. False once nobody reads it any more.
  std::function<bool(std::string_view)> print = [](std::string_view) { return true; };

  void diagnoseAll(const Diagnostics& diagnostics) const {
    for (const Diagnostic& diagnostic : diagnostics) diagnose(diagnostic);
  }
};

}  // namespace cobeq
