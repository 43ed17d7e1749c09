#include "run.hpp"

#include <algorithm>

#include "cobeq/core/numbers.hpp"

namespace cobeq::machine {

Run::Run(Machine& machine, const analysis::Decision& decision, const program::Program& program)
    : machine(machine),
      decision(decision),
      program(program),
      codePage(program.dialect().codePage),
      isIbm(program.dialect().isIbm()),
      isUnderCics(program.isUnderCics()),
      memory(program.dialect()),
      homes(program.regions.size()),
      arriving(decision),
      routines(program),
      takesRoutines(&program == decision.program.get()) {
  constexpr uint32_t temporarySpace = 1 << 18;
  // The clock goes first, so that no region is at the address that stands for none.
  const storage::Bytes noon = codePage.encode("2000010112000000").value_or("");
  clock = {memory.allocate(noon, std::vector<bool>(clockSize, true)), clockSize};
  Store<program::RegionId, const analysis::RegionImage*> images(program.regions.size());
  for (const analysis::RegionImage& image : decision.blank) images[image.region] = &image;
  for (const program::RegionId id : program.regions.ids()) {
    const program::Region& region = program.regions[id];
    const analysis::RegionImage* image = images[id];
    if (image == nullptr && region.section == program::Section::Linkage) continue;
    homes[id].address = image != nullptr ? memory.allocate(image->bytes, image->isSet)
                                         : memory.allocate(region.initial, region.isSet);
    homes[id].end = memory.size();
  }
  temporaries = {memory.allocate(storage::Bytes(temporarySpace, '\0'), {}), temporarySpace};
  bindings = homes;
  for (const analysis::Field& field : decision.interface.outputs) {
    const uint32_t address = addressOf(field.region, field.offset);
    if (outputs.empty() || outputs.back().address + outputs.back().size != address)
      outputs.push_back({address, 0});
    outputs.back().size += field.size;
  }
}

bool Run::hasRaisedArm() {
  if (hasRaisedArm_.empty()) {
    hasRaisedArm_ = Store<program::StatementId, bool>(program.statements.size());
    for (const program::Arm& arm : program.arms) {
      if (arm.kind == program::ArmKind::Raised && arm.written) hasRaisedArm_[arm.statement] = true;
    }
  }
  const program::StatementId statement = program.instructions[outcome.at].statement;
  return statement && hasRaisedArm_[statement];
}

void Run::note(Hazard hazard) {
  const bool isInvalid = hazard == Hazard::InvalidDigits || hazard == Hazard::TextAsNumber ||
                         hazard == Hazard::DataException;
  if (isInvalid && !dialect().invalidDataOptions.empty()) {
    unsupported("what " + dialect().invalidDataOptions.front() +
                " does with an invalid number is not modelled");
  }
  ++noted;
  const Note met{hazard, outcome.at};
  if (std::ranges::find(outcome.notes, met) == outcome.notes.end()) outcome.notes.push_back(met);
}

bool Run::doubt(Hazard hazard) {
  note(hazard);
  doubted = true;
  return options.otherReadings;
}

void Run::restOn(Hazard hazard) {
  note(hazard);
  outcome.restsOnRule = true;
}

void Run::abend(Hazard hazard, std::string code) {
  note(hazard);
  if (isUnderCics) code = core::abendUnderCics(code);
  if (std::ranges::any_of(seam.traffic.handling, &Handling::takesAbends)) {
    unsupported("HANDLE ABEND of the abend " + code + " is not modelled");
  }
  outcome.ending = Ending::Abend;
  outcome.reason = std::move(code);
  throw Halt{};
}

void Run::abendInOrder(std::string code) {
  const bool callerTakesIt = std::ranges::any_of(seam.traffic.handling, [&](const Handling& one) {
    return one.takesAbends && one.depth < activations.size();
  });
  if (callerTakesIt) unsupported("HANDLE ABEND of an abend in a called program is not modelled");
  outcome.ending = Ending::Abend;
  outcome.reason = std::move(code);
  outcome.abendIsOrderly = true;
  throw Halt{};
}

void Run::undefined(Hazard hazard, std::string detail) {
  outcome.notes.push_back({hazard, outcome.at});
  outcome.ending = Ending::Undefined;
  outcome.reason = std::move(detail);
  throw Halt{};
}

void Run::unsupported(std::string reason) {
  outcome.ending = Ending::Unsupported;
  outcome.reason = std::move(reason);
  throw Halt{};
}

void Run::assume(Assumption kind, const Tracked& truth) const {
  if (options.observer == nullptr) return;
  options.observer->assumed(outcome.at, kind, truth.isTrue() ? truth : negation(truth));
}

Extent Run::temporary(size_t size) {
  if (size > temporaries.address + temporaries.size - temporaryTop) {
    unsupported("function results and BY CONTENT arguments need more than 256 KB");
  }
  const Extent extent{temporaryTop, static_cast<uint32_t>(size)};
  temporaryTop += extent.size;
  return extent;
}

}  // namespace cobeq::machine
