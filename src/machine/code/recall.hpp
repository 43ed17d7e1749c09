// What a slow instruction has lately made of the bytes that it uses. Runs of a search differ in a
// few fields, so most of its arithmetic and scanning was done a moment ago.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "cobeq/front/program/program.hpp"

namespace cobeq::machine {

struct Run;

/// A fixed place.
struct Site {
  program::RegionId region;
  uint32_t offset = 0;
  uint32_t size = 0;
  const storage::Format* format = nullptr;
};

/// A place with at most one subscript, which is a fixed item.
struct Spot : Site {
  Site row;
  uint32_t stride = 0;
  uint32_t rows = 0;
};

class Recall {
 public:
  /// Null unless the instruction is slow, and depends on a few spots alone.
  static std::shared_ptr<Recall> of(const program::Program& program, program::InstructionId id);

  /// Runs the instruction and sets `next`, unless it declines. `perform` returns the next too.
  bool take(Run& run, program::InstructionId& next,
            const std::function<program::InstructionId()>& perform);
  /// Its operands rarely repeat.
  bool isFutile() const { return misses_ > 200 + hits_; }

 private:
  static constexpr size_t mostSpots = 12;
  static constexpr size_t mostBytes = 400;

  struct Known {
    std::string before;  ///< The address, bytes and flags of each spot.
    std::string after;   ///< The bytes of those that are written.
    program::InstructionId next;
    bool raised = false;
  };

  std::vector<Spot> spots_;  ///< Those that are written come first.
  size_t written_ = 0;
  std::array<Known, 4> known_;
  uint64_t hits_ = 0;
  uint64_t misses_ = 0;
};

}  // namespace cobeq::machine
