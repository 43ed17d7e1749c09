// The whole state of a run, and the ways in which an operation reports to it or ends it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "assumptions.hpp"
#include "cobeq/machine/machine.hpp"
#include "code/routines.hpp"
#include "seam_state.hpp"

namespace cobeq::machine {

/// Where a region is. A LINKAGE item may lie anywhere inside its caller's record, or nowhere.
struct Binding {
  uint32_t address = 0;
  uint32_t end = 0;  ///< Of the record that holds it; 0 if it has no storage.
};

struct PerformFrame {
  program::InstructionId perform;  ///< None for the range that is the decision.
  program::ParagraphId last;
  /// Control left it in a way that the language forbids, so where it returns to is not known.
  bool spoiled = false;
};

struct Activation {
  program::UnitId unit;
  program::InstructionId call;
  uint32_t entry = 0;
  size_t performs = 0;     ///< The caller's frames, which the callee does not see.
  uint32_t temporary = 0;  ///< The end of the arguments that were passed by content.
};

/// Thrown once the outcome says why the run ends early.
struct Halt {};

/// All that a run changes, but for the bytes of storage. Lists that only grow are there by size.
struct Snapshot {
  Memory::Checkpoint memory;
  Store<program::RegionId, Binding> bindings;
  program::InstructionId next;
  Outcome outcome;
  std::vector<PerformFrame> performs;
  std::vector<Activation> activations;
  Store<program::FileId, FileState> files;
  Tables tables;
  TrafficMark traffic;
  std::vector<Extent> arrived;
  std::optional<Tracked> commareaLength;
  Tracked raised;
  std::vector<Decimal> spoiledLiterals;
};

/// What the observer has heard of this instruction.
struct Told {
  uint32_t indexes = 0;
  uint32_t oldIndexes = 0;   ///< So many were told before the instruction was begun again.
  std::optional<int> error;  ///< What it has answered to a store.
  bool repeatsStore = false;

  /// The instruction is begun again.
  void repeat() {
    oldIndexes = std::max(oldIndexes, std::exchange(indexes, 0));
    repeatsStore = error.has_value();
  }
};

struct Run {
  Run(Machine& machine, const analysis::Decision& decision, const program::Program& program);

  Machine& machine;
  const analysis::Decision& decision;
  const program::Program& program;
  const storage::CodePage& codePage;
  const bool isIbm;
  const bool isUnderCics;

  Memory memory;
  Store<program::RegionId, Binding> homes;
  Store<program::RegionId, Binding> bindings;
  Extent clock;
  Extent temporaries;
  uint32_t temporaryTop = 0;

  RunOptions options;
  Outcome outcome;
  program::InstructionId next;  ///< None once it has ended.
  std::vector<PerformFrame> performs;
  std::vector<Activation> activations;
  Seam seam;
  Arriving arriving;
  Outcome earlier;  ///< The hazards of the calls before this one.
  std::optional<Tracked> commareaLength;
  Tracked raised;        ///< SIZE ERROR, OVERFLOW or their kin, of the last operation.
  bool doubted = false;  ///< This instruction has used a working rule.
  std::vector<Decimal> spoiledLiterals;  ///< Those that GnuCOBOL has changed as exponents.
  /// For each CheckOrder: its table's bytes when they were last found in order.
  std::map<program::InstructionId, storage::Bytes> orderedTables;
  Snapshot snapshot;
  Routines routines;
  bool takesRoutines = false;  ///< It is known which instructions are the decision's own.
  Told told;
  uint64_t noted = 0;           ///< Counts each hazard each time that it is met.
  std::vector<Extent> outputs;  ///< The interface's, with neighbours joined.

  const program::Unit& unit() const { return program.units[activations.back().unit]; }
  const storage::Dialect& dialect() const { return unit().dialect; }
  bool isModern() const { return options.modernAt == outcome.at; }

  uint32_t addressOf(program::RegionId region, uint32_t offset) const {
    if (region == spareRegion) return memory.size() + offset;
    return (region == clockRegion ? clock.address : homes[region].address) + offset;
  }

  /// Whether the statement has AT END, ON SIZE ERROR or their kin, and not only a NOT form.
  bool hasRaisedArm();

  void note(Hazard hazard);
  /// Notes a working rule. Returns whether to take its other reading.
  bool doubt(Hazard hazard);
  /// Notes a working rule that has no one other reading.
  void restOn(Hazard hazard);
  /// `code` is that of a batch job. CICS has its own for each.
  [[noreturn]] void abend(Hazard hazard, std::string code);
  /// One that is asked for, or follows from a reply, and so is no hazard.
  [[noreturn]] void abendInOrder(std::string code);
  [[noreturn]] void undefined(Hazard hazard, std::string detail = {});
  [[noreturn]] void unsupported(std::string reason);

  /// The truth's value, which the terms that follow take for granted.
  bool decide(Assumption kind, const Tracked& truth) {
    if (truth.isSymbolic()) assume(kind, truth);
    return truth.isTrue();
  }
  /// The value of a number that the model needs to be concrete.
  int64_t pin(const Tracked& number) {
    if (number.isSymbolic()) assume(Assumption::Pinned, equal(number, number.value));
    return number.value.toInt64();
  }
  /// Storage that lasts until the instruction ends.
  Extent temporary(size_t size);

 private:
  void assume(Assumption kind, const Tracked& truth) const;

  Store<program::StatementId, bool> hasRaisedArm_;  ///< Empty until it is needed.
};

/// Puts the run before its first instruction.
void enter(Run& run);
/// Runs one instruction by its general operation, and returns the next.
program::InstructionId step(Run& run, const program::Operation& operation);
/// Runs instructions until the run has made so many steps. Returns false if it has ended by then.
bool goesOn(Run& run, uint64_t steps);
/// Gives a program its first storage: all of it, and that of those in it, or its LOCAL-STORAGE.
void restoreStorage(Run& run, program::UnitId unit, bool everything);

}  // namespace cobeq::machine
