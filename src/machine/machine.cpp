#include "cobeq/machine/machine.hpp"

#include <algorithm>

#include "cobeq/analysis/calling.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "code/eight_bytes.hpp"
#include "seam.hpp"

namespace cobeq::machine {
namespace {

Extent extentOfField(const Run& run, const analysis::Field& field) {
  return {run.addressOf(field.region, field.offset), field.size};
}

}  // namespace

Machine::Machine(const analysis::Decision& decision, const program::Program& program)
    : run_(std::make_unique<Run>(*this, decision, program)) {
  reset();
}

Machine::~Machine() = default;

void Machine::reset(solver::Terms* terms, LazyTerms lazyTerms) {
  Run& run = *run_;
  run.memory.reset(terms, std::move(lazyTerms));
  run.bindings = run.homes;
  run.seam.world = nullptr;
  run.seam.staged.reset();
  run.seam.job = nullptr;
  run.seam.files.clear();
  if (!run.seam.tables.all.empty() || !run.seam.tables.cursors.empty()) run.seam.tables = {};
  run.seam.traffic.clear();
  run.earlier = {};
  run.commareaLength.reset();
  run.raised = 0;
  run.spoiledLiterals.clear();
}

void Machine::setEdited(std::span<const program::InstructionId> instructions) {
  run_->takesRoutines = true;
  run_->routines.suspend(instructions);
}

void Machine::callAgain() {
  Run& run = *run_;
  const program::Program& program = run.program;
  // CICS gives each link to a program, and to those that it calls, storage of their own.
  const bool isTransaction = analysis::callingOf(run.decision) == analysis::Calling::Transaction;
  for (const program::UnitId unit : program.units.ids()) {
    if (run.decision.first || (unit.index != 0 && !isTransaction)) continue;
    restoreStorage(run, unit, isTransaction || program.units[unit].initial);
  }
  for (const program::RegionId id : program.regions.ids()) {
    const Binding& home = run.homes[id];
    if (program.regions[id].section != program::Section::Linkage || home.end == 0) continue;
    run.memory.restore({home.address, home.end - home.address});
    run.bindings[id] = home;
  }
  run.earlier = run.outcome;
  run.commareaLength.reset();
  run.seam.traffic.clear();
}

std::optional<uint32_t> Machine::brokenAssumption(const analysis::Staged& staged) {
  Run& run = *run_;
  const analysis::Ports& ports = *run.decision.ports;
  for (const program::FileId file : staged.files.ids()) {
    for (const analysis::Buffer& record : staged.files[file]) {
      const analysis::Shape& shape = ports.shapes[ports.files[file].input];
      run.arriving.tryRecord(run, shape.layouts[record.layout.value_or(0)], record.bytes);
    }
  }
  for (const analysis::TableId table : staged.tables.ids()) {
    if (!ports.tables[table].record.isFile) continue;
    const analysis::Shape& shape = ports.shapes[ports.tables[table].columns.front().shape];
    for (const analysis::Row& row : staged.tables[table])
      run.arriving.tryRecord(run, shape.layouts[row.front().layout.value_or(0)], row.front().bytes);
  }
  return run.outcome.brokenAssumption;
}

void Machine::connect(World& world) { run_->seam.world = &world; }

void Machine::stage(std::shared_ptr<const analysis::Staged> staged) {
  run_->seam.world = nullptr;
  run_->seam.staged = std::move(staged);
}

uint32_t Machine::hold(storage::ByteView bytes) {
  // The bytes may be spare ones, which move as spare storage grows.
  const storage::Bytes copy(bytes);
  const uint32_t offset = heldOf(*run_, run_->memory.grow(copy.size())).offset;
  put(spareRegion, offset, copy);
  return offset;
}

void Machine::copyHeld(uint32_t to, uint32_t from, uint32_t size) {
  run_->memory.copy(run_->addressOf(spareRegion, to), run_->addressOf(spareRegion, from), size);
}

bool Machine::choose(const Tracked& truth) { return run_->decide(Assumption::Chosen, truth); }

void Machine::abandon(std::string why) { run_->undefined(Hazard::Endless, std::move(why)); }

void Machine::put(program::RegionId region, uint32_t offset, storage::ByteView bytes) {
  const Extent extent{run_->addressOf(region, offset), static_cast<uint32_t>(bytes.size())};
  copyFewBytes(run_->memory.overwrite(extent).data(), bytes.data(), bytes.size());
}

void Machine::putNumber(program::RegionId region, uint32_t offset, const storage::Format& format,
                        const Tracked& units, const Tracked& valid) {
  Run& run = *run_;
  const Extent extent{run.addressOf(region, offset), format.size};
  const storage::ByteSpan out = run.memory.overwrite(extent);
  if (valid.isTrue()) {
    storage::encodeNumber(format, run.program.dialect(), units.value, out);
  } else {
    std::ranges::fill(out, static_cast<char>(run.codePage.of(' ')));
  }
  if (!areConcrete(units, valid)) run.memory.shadow(extent.address, {&format, units, valid});
}

void Machine::putByte(program::RegionId region, uint32_t offset, const Tracked& byte) {
  run_->memory.setByte(run_->addressOf(region, offset), byte);
}

void Machine::putLazily(program::RegionId region, uint32_t offset, storage::ByteView bytes,
                        uint32_t first) {
  put(region, offset, bytes);
  run_->memory.shadowLazily({run_->addressOf(region, offset), static_cast<uint32_t>(bytes.size())},
                            first);
}

const Outcome& Machine::run(const RunOptions& options) {
  start(options);
  return finish(options);
}

void Machine::start(const RunOptions& options) {
  run_->options = options;
  try {
    enter(*run_);
  } catch (const Halt&) {
    return;  // The outcome says why.
  }
}

bool Machine::runTo(uint64_t steps) {
  run_->memory.dropCheckpoints();
  return goesOn(*run_, steps);
}

const Outcome& Machine::finish(const RunOptions& options) {
  run_->options = options;
  goesOn(*run_, UINT64_MAX);
  run_->options = {};
  return run_->outcome;
}

const analysis::Decision& Machine::decision() const { return run_->decision; }
const Outcome& Machine::outcome() const { return run_->outcome; }

storage::ByteView Machine::bytesOf(const analysis::Field& field) const {
  return run_->memory.view(extentOfField(*run_, field));
}

bool Machine::isSet(const analysis::Field& field) const {
  return run_->memory.isSet(extentOfField(*run_, field));
}

Integer Machine::returnCode() const {
  const program::Program& program = run_->program;
  const program::Place& place = program.places[program.mainUnit().returnCode];
  const Extent extent{run_->addressOf(place.region, place.offset), place.size};
  return storage::decodeNumber(program.formats[place.format], program.dialect(),
                               run_->memory.view(extent))
      .units;
}

const std::vector<Arrival>& Machine::arrivals() const { return run_->seam.traffic.arrivals; }

}  // namespace cobeq::machine
