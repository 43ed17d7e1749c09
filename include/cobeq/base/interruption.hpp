// Ctrl-C as a request to stop, for work that has something to save.
#pragma once

namespace cobeq {

/// While one lives, the first SIGINT or SIGTERM is only noted. A second ends the process.
class Interruption {
 public:
  Interruption();
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  static bool hasCome();
};

}  // namespace cobeq
