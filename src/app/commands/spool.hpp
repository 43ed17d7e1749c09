// Texts that are made in any order and needed later, of which only the first few stay in memory.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "cobeq/base/files.hpp"

namespace cobeq::commands {

/// Failures are InputErrors.
class Spool {
 public:
  /// From any thread.
  void put(size_t number, std::string text);
  /// When all are put.
  std::string get(size_t number) const;

 private:
  std::mutex mutex_;
  std::map<size_t, std::string> held_;
  size_t heldBytes_ = 0;
  std::optional<ScratchFolder> folder_;
};

}  // namespace cobeq::commands
