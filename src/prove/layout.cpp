#include "layout.hpp"

#include <algorithm>
#include <bit>

#include "budget.hpp"

namespace cobeq::prove {
namespace {

using program::PlaceId;
using program::RegionId;
using program::Section;

/// Offsets in each region, in any order.
using Marks = Store<RegionId, std::vector<Extent>>;

class Writes {
 public:
  explicit Writes(const program::Program& program)
      : marks(program.regions.size()), program_(program) {}

  Marks marks;

  void addRegion(RegionId region) { marks[region].push_back({0, program_.regions[region].size}); }

  void add(PlaceId id) {
    const program::Place& place = program_.places[id];
    if (!place.isFixed()) return addRegion(place.region);
    marks[place.region].push_back({place.offset, place.offset + place.size});
  }

  void add(program::InstructionId id) {
    const program::Accesses accesses = program::accessesOf(program_, id);
    for (const PlaceId place : accesses.writes) add(place);
    for (const PlaceId place : accesses.mayWrite) add(place);
    const program::Operation& operation = program_.instructions[id].operation;
    if (const auto* call = std::get_if<program::Call>(&operation)) {
      for (const program::Argument& argument : call->arguments) add(argument);
    } else if (const auto* unsupported = std::get_if<program::Unsupported>(&operation)) {
      for (const PlaceId place : unsupported->touches) addRegion(program_.places[place].region);
    }
  }

 private:
  /// A callee's record can be longer than its argument.
  void add(const program::Argument& argument) {
    if (argument.passing != program::Passing::Reference) return;
    const program::Expr& expr = program_.exprs[argument.value];
    if (expr.kind != program::ExprKind::Read) return;
    const program::Place& place = program_.places[expr.place];
    marks[place.region].push_back(
        {place.isFixed() ? place.offset : 0, program_.regions[place.region].size});
  }

  const program::Program& program_;
};

bool runsUnknownCode(const program::Instruction& instruction) {
  const auto* unsupported = std::get_if<program::Unsupported>(&instruction.operation);
  return unsupported != nullptr && !unsupported->missingCopybook.empty() &&
         !unsupported->alternatives.empty();
}

/// A statement that is not modelled may write more than it is seen to name: a name from a missing
/// copybook can be a condition name of any item, or redefine it.
bool mayWriteAnything(const decision::Decision& decision, program::InstructionId id) {
  const auto* unsupported =
      std::get_if<program::Unsupported>(&decision.program->instructions[id].operation);
  return unsupported != nullptr &&
         (decision.connected[id] || !unsupported->missingCopybook.empty());
}

Marks writtenBytes(const decision::Decision& decision) {
  const program::Program& program = *decision.program;
  bool everything = false;
  Writes writes(program);
  for (const program::InstructionId id : program.instructions.ids()) {
    writes.add(id);
    everything = everything || mayWriteAnything(decision, id);
  }
  for (const program::Expr& expr : program.exprs) {
    if (expr.kind == program::ExprKind::Address && expr.place) {
      writes.addRegion(program.places[expr.place].region);
    }
  }
  for (const RegionId id : program.regions.ids()) {
    const Section section = program.regions[id].section;
    if (everything || (section != Section::Working && section != Section::Local)) {
      writes.addRegion(id);
    }
  }
  return std::move(writes.marks);
}

std::vector<bool> maskOf(std::vector<Extent> extents, uint32_t size) {
  std::vector<bool> mask(size);
  std::ranges::sort(extents, {}, &Extent::begin);
  uint32_t at = 0;
  for (const Extent& extent : extents) {
    for (at = std::max(at, extent.begin); at < std::min(extent.end, size); ++at) mask[at] = true;
  }
  return mask;
}

std::vector<ValueRun> valuesOf(const decision::Decision& decision, RegionId id, uint32_t address,
                               const std::vector<Extent>& writes,
                               const std::vector<Extent>& inputs) {
  const program::Program& program = *decision.program;
  const program::Region& region = program.regions[id];
  if (region.external || region.section == Section::File || !region.missingCopybook.empty()) {
    return {};
  }
  const auto size = static_cast<uint32_t>(std::min(region.isSet.size(), region.initial.size()));
  const std::vector<bool> isWritten = maskOf(writes, size);
  const std::vector<bool> isInput = maskOf(inputs, size);
  const bool isFresh =
      region.section == Section::Local || (region.unit && program.units[region.unit].initial);
  std::vector<ValueRun> runs;
  for (uint32_t at = 0; at < size; ++at) {
    // A range of paragraphs starts with whatever the rest of the program has left.
    if (!region.isSet[at] || isInput[at] || (isWritten[at] && decision.first)) continue;
    const Start start = !isWritten[at] ? Start::Constant : isFresh ? Start::Fresh : Start::Kept;
    if (runs.empty() || runs.back().extent.end != address + at || runs.back().start != start) {
      runs.push_back({{address + at, address + at}, start});
    }
    ++runs.back().extent.end;
  }
  return runs;
}

/// An address that is only kept, in a record that nothing reads there or passes on, stays at home.
bool letsAddressOut(const decision::Decision& decision) {
  const program::Program& program = *decision.program;
  Store<program::ExprId, bool> isKept(program.exprs.size());
  std::vector<const program::Place*> keepers;
  for (const program::Instruction& instruction : program.instructions) {
    const auto* move = std::get_if<program::Move>(&instruction.operation);
    if (move == nullptr || program.exprs[move->from].kind != program::ExprKind::Address) continue;
    isKept[move->from] = true;
    if (!program.exprs[move->from].place) continue;
    for (const PlaceId id : move->to) keepers.push_back(&program.places[id]);
  }
  const auto isLoose = [&](program::ExprId id) {
    const program::Expr& expr = program.exprs[id];
    return expr.kind == program::ExprKind::Address && expr.place && !isKept[id];
  };
  const auto isSeen = [&](const program::Place* keeper) {
    const program::Region& region = program.regions[keeper->region];
    if (!keeper->isFixed() || region.external || region.section != Section::Working) return true;
    for (const program::InstructionId id : program.instructions.ids()) {
      const program::Operation& operation = program.instructions[id].operation;
      const bool passesOn = std::holds_alternative<program::Call>(operation) ||
                            std::holds_alternative<program::Effect>(operation);
      for (const PlaceId read : program::accessesOf(program, id).reads) {
        const program::Place& place = program.places[read];
        const bool overlaps = place.offset < keeper->offset + keeper->size &&
                              keeper->offset < place.offset + place.size;
        if (place.region == keeper->region && (passesOn || overlaps || !place.isFixed()))
          return true;
      }
    }
    return false;
  };
  for (const program::ExprId id : program.exprs.ids()) {
    if (isLoose(id)) return true;
  }
  constexpr size_t mostKeepers = 16;
  return keepers.size() > mostKeepers || std::ranges::any_of(keepers, isSeen);
}

}  // namespace

Layout layOut(const decision::Decision& decision) {
  constexpr uint32_t largestSpace = 1U << 29;
  const program::Program& program = *decision.program;
  Layout layout{.homes = Store<RegionId, Home>(program.regions.size())};
  for (const decision::RegionImage& image : decision.blank) {
    layout.homes[image.region].isVisible = true;
  }
  Marks inputs(program.regions.size());
  for (const decision::Field& field : decision.interface.inputs) {
    inputs[field.region].push_back({field.offset, field.offset + field.size});
  }
  layout.hasUnknownCode = std::ranges::any_of(program.instructions, runsUnknownCode);
  const Marks writes = writtenBytes(decision);
  uint32_t address = 0;
  for (const RegionId id : program.regions.ids()) {
    Home& home = layout.homes[id];
    if (program.regions[id].size > largestSpace - address) throw GaveUp{};
    home.extent = {address, address + program.regions[id].size};
    home.values = valuesOf(decision, id, address, writes[id], inputs[id]);
    if (program.regions[id].external) layout.externals.push_back(home.extent);
    address = home.extent.end;
  }
  layout.size = std::bit_ceil(std::max(address, 2U));
  for (const program::Instruction& instruction : program.instructions) {
    if (const auto* bind = std::get_if<program::Bind>(&instruction.operation)) {
      layout.homes[bind->region].isRebound = true;
    }
  }
  layout.usesPointers = letsAddressOut(decision);
  return layout;
}

}  // namespace cobeq::prove
