// Records which statement put each byte where it is, to say how an output came about.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/formats/suite.hpp"
#include "cobeq/machine/machine.hpp"

namespace cobeq::machine {

using StepId = Id<struct StepTag>;

struct Derivation {
  /// Those that the value comes from, in the order run; the last one stored it.
  std::vector<program::StatementId> statements;
  std::vector<StepId> steps;  ///< One for each.
  bool isComputed = false;    ///< One of them is arithmetic.
};

/// A place that one instruction has used.
struct Touch {
  program::PlaceId place;
  uint32_t address = 0;
  uint32_t offset = 0;  ///< In the place's region.
  storage::Bytes before;
  storage::Bytes after;
};
/// Is told of each instruction that has run to its end, tests included.
using StepListener = std::function<void(program::InstructionId, std::vector<Touch>&)>;

/// Serves one run, as its `RunOptions::journal`.
class Journal {
 public:
  explicit Journal(const Machine& machine) : run_(*machine.run_) {}
  /// It keeps no derivation, and only passes on what each instruction uses.
  Journal(const Machine& machine, StepListener listener)
      : run_(*machine.run_), listener_(std::move(listener)) {}

  /// Empty if the run did not write the field, which may be one of `Machine::effectFields`.
  /// It has the last few steps; if it `isWhole`, many, but not those that only drive a loop.
  Derivation derivationOf(const analysis::Field& field, bool isWhole = false) const;

  /// With their values.
  std::vector<formats::ProvenanceStep> show(std::span<const StepId> steps) const;

  void touch(program::PlaceId place, uint32_t address, uint32_t size);
  /// Bytes have been copied out of the program, and keep the statements that made them.
  void carry(uint32_t to, uint32_t from, uint32_t size);
  void computed(const Decimal& exact) { exact_ = exact; }
  void finish(program::InstructionId instruction);

 private:
  struct Use {
    program::PlaceId place;
    uint32_t address = 0;
    storage::Bytes bytes;
    StepId source;
  };
  struct Step {
    program::InstructionId at;
    std::vector<Use> operands;
    Use result;
    std::optional<Decimal> exact;
  };
  StepId writerOf(uint32_t address, uint32_t size) const;
  bool onlyDrivesLoop(StepId step, std::span<const StepId> found) const;
  std::string show(const Use& use) const;
  formats::ProvenanceStep show(const Step& step) const;

  const Run& run_;
  StepListener listener_;
  std::vector<Touch> heard_;
  std::vector<Use> touched_;
  std::optional<Decimal> exact_;
  Store<StepId, Step> steps_;
  std::vector<StepId> writers_;
};

}  // namespace cobeq::machine
