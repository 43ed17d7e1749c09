// Each instruction's core code, lowered when it first runs, and the choice of what evaluates it:
// machine words if they can, else the trace, else the general operation.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "code/recall.hpp"
#include "code/words.hpp"

namespace cobeq::machine {

struct Run;

class Routines {
 public:
  explicit Routines(const program::Program& program)
      : all_(program.instructions.size()), slow_(program.instructions.size()) {}

  /// Runs the instruction and sets `next`, unless it leaves that to the general operation.
  bool take(Run& run, program::InstructionId& next, bool isWatched) {
    Routine& routine = all_[next];
    if (routine.kind == Kind::Words && !isWatched && evaluateWords(run, store_, routine.words)) {
      next = store_.registers[routine.words.result] != 0 ? routine.whenTrue : routine.next;
      return true;
    }
    if (routine.kind == Kind::General) return false;
    if (routine.kind != Kind::Go) return takeSlowly(run, routine, next, isWatched);
    next = routine.next;
    return true;
  }
  /// Until the next call, these are not the instructions that were lowered.
  void suspend(std::span<const program::InstructionId> edited);

 private:
  enum class Kind : uint8_t {
    Unknown,  ///< It has not run yet.
    General,
    Go,
    Words,  ///< A run that nobody watches tries `words` first.
    Slow,
  };
  struct Slow {
    std::optional<core::Code> code;
    bool isTraceable = false;
    bool triedWatching = false;
    std::optional<Words> watched;
    std::shared_ptr<Recall> recall;
  };
  struct Routine {
    Kind kind = Kind::Unknown;
    program::InstructionId next;
    program::InstructionId whenTrue;  ///< Of a Branch.
    Words words;
  };

  void prepare(const Run& run, Routine& routine, program::InstructionId id);
  bool takeSlowly(Run& run, Routine& routine, program::InstructionId& next, bool isWatched);

  Store<program::InstructionId, Routine> all_;
  Store<program::InstructionId, std::shared_ptr<Slow>> slow_;
  WordStore store_;
  std::vector<std::pair<program::InstructionId, Kind>> suspended_;
};

}  // namespace cobeq::machine
