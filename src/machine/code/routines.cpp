#include "code/routines.hpp"

#include "code/trace.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine {

/// It reads the decision's own program, which no edit changes.
void Routines::prepare(const Run& run, Routine& routine, program::InstructionId id) {
  const program::Program& program = *run.decision.program;
  const program::Operation& operation = program.instructions[id].operation;
  const auto* jump = std::get_if<program::Jump>(&operation);
  const auto* branch = std::get_if<program::Branch>(&operation);
  routine.next = jump != nullptr     ? jump->target
                 : branch != nullptr ? branch->whenFalse
                                     : program::InstructionId(id.index + 1);
  if (branch != nullptr) routine.whenTrue = branch->whenTrue;
  routine.kind = Kind::Go;
  if (std::holds_alternative<program::Enter>(operation) ||
      (jump != nullptr && !jump->guessesCaller))
    return;

  slow_[id] = std::make_shared<Slow>();
  Slow& slow = *slow_[id];
  slow.code = core::lower(program, program.units[run.activations.back().unit], operation);
  slow.recall = Recall::of(program, id);
  routine.kind = slow.code || slow.recall ? Kind::Slow : Kind::General;
  if (!slow.code) return;
  slow.isTraceable = !declinesLate(program, *slow.code);
  if (std::optional<Words> words = compileWords(run, store_, *slow.code, false)) {
    routine.words = *words;
    routine.kind = Kind::Words;
  }
}

bool Routines::takeSlowly(Run& run, Routine& routine, program::InstructionId& next,
                          bool isWatched) {
  if (routine.kind == Kind::Unknown) {
    prepare(run, routine, next);
    return take(run, next, isWatched);
  }
  Slow& slow = *slow_[next];
  if (isWatched && slow.code && !std::exchange(slow.triedWatching, true))
    slow.watched = compileWords(run, store_, *slow.code, true);
  if (isWatched && slow.watched) {
    if (evaluateWords(run, store_, *slow.watched)) {
      next = store_.registers[slow.watched->result] != 0 ? routine.whenTrue : routine.next;
      return true;
    }
    run.told.repeat();
  }
  const auto performInFull = [&] {
    if (slow.isTraceable && slow.code && !run.options.otherReadings) {
      const Traced traced = trace(run, *slow.code);
      if (traced.isDone) return traced.isTaken ? routine.whenTrue : routine.next;
      run.told.repeat();
    }
    return step(run, run.program.instructions[next].operation);
  };
  if (slow.recall && slow.recall->isFutile()) slow.recall.reset();
  if (isWatched || !slow.recall || !slow.recall->take(run, next, performInFull))
    next = performInFull();
  return true;
}

void Routines::suspend(std::span<const program::InstructionId> edited) {
  for (const auto& [id, kind] : suspended_) all_[id].kind = kind;
  suspended_.clear();
  for (const program::InstructionId id : edited)
    suspended_.emplace_back(id, std::exchange(all_[id].kind, Kind::General));
}

}  // namespace cobeq::machine
