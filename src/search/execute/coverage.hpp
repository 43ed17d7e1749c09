// Which instructions one run has visited, when, and which ways its tests went.
#pragma once

#include <span>
#include <vector>

#include "cobeq/front/program/program.hpp"

namespace cobeq::search {

/// Bits for what a run did at one instruction.
enum Feature : uint8_t {
  ranOnce = 1,  ///< For a test: it was false.
  wasTrue = 2,
  ranTwice = 4,
  ranThrice = 8,
};

struct Visit {
  program::InstructionId at;
  uint8_t features = 0;
};

class Coverage {
 public:
  static constexpr uint32_t never = UINT32_MAX;

  explicit Coverage(const program::Program& program);

  /// Forgets the last path.
  void read(std::span<const program::InstructionId> path);

  /// Each instruction once.
  const std::vector<Visit>& visits() const { return visits_; }
  uint64_t hash() const { return hash_; }
  uint32_t countAt(program::InstructionId at) const { return marks_[at].count; }
  uint32_t firstStepAt(program::InstructionId at) const { return marks_[at].first; }
  /// The next step that runs the same instruction.
  uint32_t stepAfter(uint32_t step) const { return again_[step]; }

 private:
  struct Mark {
    uint32_t first = never;
    uint32_t count = 0;
    program::InstructionId whenTrue;
    uint8_t features = 0;
  };

  Store<program::InstructionId, Mark> marks_;
  std::vector<Visit> visits_;
  std::vector<uint32_t> again_;
  uint64_t hash_ = 0;
};

}  // namespace cobeq::search
