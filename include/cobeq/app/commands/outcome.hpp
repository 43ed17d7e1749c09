// What a command returns.
#pragma once

#include <cstdint>
#include <string>

#include "cobeq/base/console.hpp"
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
  bool isPrinted = false;   ///< The command has written its standard output itself.
};

}  // namespace cobeq::commands
