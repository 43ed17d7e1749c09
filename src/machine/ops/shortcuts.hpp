// The commonest instructions with their operands looked up once, for runs that nobody watches. Each
// gives just what the general operation would, or declines before it has done anything.
#pragma once

#include <span>
#include <vector>

#include "ops/recall.hpp"

namespace cobeq::machine {

struct Run;

struct Shortcut {
  enum class Kind : uint8_t {
    Unknown,  ///< It has not run yet.
    None,
    Go,
    CompareTexts,
    CompareNumbers,
    CopyText,
    Put,    ///< The same bytes each time.
    Learn,  ///< It is a Put, once a run has shown its bytes.
    Add,    ///< A literal, to an item of its scale.
    Recalled,
  };
  struct Piece {
    Spot to;
    uint32_t offset = 0;
    storage::Bytes bytes;
  };

  Kind kind = Kind::Unknown;
  uint8_t orders = 0;  ///< Of a test: a bit each for less, equal and greater, if it then holds.
  program::InstructionId next;
  program::InstructionId whenFalse;
  Spot left;
  Spot right;
  int64_t number = 0;   ///< A literal on the right, at the scale of the item on the left.
  storage::Bytes text;  ///< Likewise, at its size.
  std::vector<Piece> pieces;
  std::shared_ptr<Recall> recall;
};

class Shortcuts {
 public:
  explicit Shortcuts(const program::Program& program) : all_(program.instructions.size()) {}

  /// Runs the instruction and sets `next`, unless it declines.
  bool take(Run& run, program::InstructionId& next) {
    Shortcut& shortcut = all_[next];
    if (shortcut.kind == Shortcut::Kind::None) return false;
    if (shortcut.kind != Shortcut::Kind::Go) return takeOther(run, shortcut, next);
    next = shortcut.next;
    return true;
  }
  /// These take none until the next call.
  void suspend(std::span<const program::InstructionId> edited);

 private:
  bool takeOther(Run& run, Shortcut& shortcut, program::InstructionId& next);

  Store<program::InstructionId, Shortcut> all_;
  std::vector<std::pair<program::InstructionId, Shortcut::Kind>> suspended_;
};

}  // namespace cobeq::machine
