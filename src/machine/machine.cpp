#include "cobeq/machine/machine.hpp"

#include <algorithm>

#include "cobeq/storage/numbers.hpp"
#include "operand.hpp"

namespace cobeq::machine {
namespace {

uint32_t addressOf(const Run& run, program::RegionId region, uint32_t offset) {
  return (region == clockRegion ? run.clock.address : run.homes[region].address) + offset;
}

Extent extentOf(const Run& run, const decision::Field& field) {
  return {addressOf(run, field.region, field.offset), field.size};
}

}  // namespace

Machine::Machine(const decision::Decision& decision, const program::Program& program)
    : run_(std::make_unique<Run>(decision, program)) {
  reset();
}

Machine::~Machine() = default;

void Machine::reset(solver::Terms* terms) {
  Run& run = *run_;
  run.memory.reset(terms);
  run.bindings = run.homes;
  run.isOpen = Store<program::FileId, bool>(run.program.files.size());
  run.lineIsOpen = false;
  run.raised = 0;
  run.spoiledLiterals.clear();
}

void Machine::put(program::RegionId region, uint32_t offset, storage::ByteView bytes) {
  const Extent extent{addressOf(*run_, region, offset), static_cast<uint32_t>(bytes.size())};
  std::ranges::copy(bytes, run_->memory.overwrite(extent).begin());
}

void Machine::putNumber(program::RegionId region, uint32_t offset, const storage::Format& format,
                        const Tracked& units, const Tracked& valid) {
  Run& run = *run_;
  const Extent extent{addressOf(run, region, offset), format.size};
  const storage::ByteSpan out = run.memory.overwrite(extent);
  if (valid.isTrue()) {
    storage::encodeNumber(format, run.program.dialect(), units.value, out);
  } else {
    std::ranges::fill(out, static_cast<char>(run.codePage.of(' ')));
  }
  if (!areConcrete(units, valid)) run.memory.shadow(extent.address, {&format, units, valid});
}

void Machine::putByte(program::RegionId region, uint32_t offset, const Tracked& byte) {
  run_->memory.setByte(addressOf(*run_, region, offset), byte);
}

const Outcome& Machine::run(const RunOptions& options) {
  run_->options = options;
  try {
    execute(*run_);
  } catch (const Halt&) {
    // The outcome says why.
  }
  run_->options = {};
  return run_->outcome;
}

const decision::Decision& Machine::decision() const { return run_->decision; }
const Outcome& Machine::outcome() const { return run_->outcome; }

storage::ByteView Machine::bytesOf(const decision::Field& field) const {
  return run_->memory.view(extentOf(*run_, field));
}

bool Machine::isSet(const decision::Field& field) const {
  return run_->memory.isSet(extentOf(*run_, field));
}

std::vector<Tracked> Machine::valuesOf(const decision::Field& field) {
  const Extent extent = extentOf(*run_, field);
  const storage::Format& format = run_->program.formats[field.format];
  if (format.isNumeric() || format.category == storage::Category::NumericEdited) {
    if (const Cell* cell = run_->memory.cellAt(extent)) return {cell->units};
  }
  if (format.isNumeric()) {
    return {storage::decodeNumber(format, run_->program.dialect(), bytesOf(field)).units};
  }
  std::vector<Tracked> runs;
  for (uint32_t at = 0; at < extent.size; at += Memory::packLimit) {
    runs.push_back(run_->memory.packedAt(
        {extent.address + at, std::min(Memory::packLimit, extent.size - at)}));
  }
  return runs;
}

Integer Machine::returnCode() const {
  const program::Program& program = run_->program;
  const program::Place& place = program.places[program.mainUnit().returnCode];
  const Extent extent{addressOf(*run_, place.region, place.offset), place.size};
  return storage::decodeNumber(program.formats[place.format], program.dialect(),
                               run_->memory.view(extent))
      .units;
}

uint64_t Machine::digest() const {
  const Run& run = *run_;
  const auto hashOf = std::hash<std::string_view>();
  uint64_t digest = static_cast<uint64_t>(run.outcome.ending);
  const auto mix = [&](uint64_t part) {
    digest = ((digest ^ part) * 0x9E3779B97F4A7C15U) ^ (digest >> 29);
  };
  if (run.outcome.ending != Ending::Finished) return digest;
  // Outputs are read as the decision's own program lays them out, whatever a mutant has changed.
  const program::Program& program = *run.decision.program;
  for (const decision::Field& field : run.decision.interface.outputs) {
    const storage::Format& format = program.formats[field.format];
    const storage::ByteView bytes = bytesOf(field);
    if (!isSet(field)) {
      mix(1);
    } else if (format.isNumeric() && format.isSigned) {
      const storage::DecodedNumber number = storage::decodeNumber(format, program.dialect(), bytes);
      mix(number.valid ? number.units.hash() : hashOf(bytes));
    } else {
      mix(hashOf(bytes));
    }
  }
  const char space = static_cast<char>(run.codePage.of(' '));
  for (const Request& request : run.outcome.requests) {
    mix(hashOf(
            storage::ByteView(request.bytes).substr(0, request.bytes.find_last_not_of(space) + 1)) +
        request.file.index);
  }
  if (run.decision.interface.setsReturnCode) mix(returnCode().hash());
  return digest;
}

}  // namespace cobeq::machine
