// What a command returns, and where it speaks while it works.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/formats/value.hpp"

namespace cobeq::commands {

/// A command may also throw an InputError, which is printed and becomes `BadInput`.
enum class ExitStatus : uint8_t {
  Holds = 0,
  Differs = 1,  ///< A difference, or a gate not met.
  BadInput = 2,
};

struct Outcome {
  ExitStatus status = ExitStatus::Holds;
  formats::Object summary;  ///< Standard output with `--json`.
  std::string text;         ///< Standard output without it, with its line ends.
};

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

}  // namespace cobeq::commands
