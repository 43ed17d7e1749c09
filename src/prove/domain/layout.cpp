#include "domain/layout.hpp"

#include <algorithm>
#include <bit>

#include "budget.hpp"
#include "cobeq/analysis/calling.hpp"
#include "graph/sharing.hpp"

namespace cobeq::prove {
namespace {

using program::RegionId;
using program::Section;

bool runsUnknownCode(const program::Instruction& instruction) {
  const auto* unsupported = std::get_if<program::Unsupported>(&instruction.operation);
  return unsupported != nullptr && !unsupported->missingCopybooks.empty() &&
         !unsupported->alternatives.empty();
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

program::UnitId outermostOf(const program::Program& program, program::UnitId unit) {
  while (unit && program.units[unit].container) unit = program.units[unit].container;
  return unit;
}

bool canBeCalledAgain(const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  const analysis::Calling calling = analysis::callingOf(decision);
  if (calling == analysis::Calling::Transaction || calling == analysis::Calling::JobStep)
    return false;
  for (const program::InstructionId id : program.instructions.ids()) {
    const auto isInCallee = [&](const program::Unit& unit) {
      return &unit != &program.mainUnit() && unit.instructions.contains(id);
    };
    if (decision.connected[id] &&
        std::holds_alternative<program::Return>(program.instructions[id].operation) &&
        std::ranges::none_of(program.units, isInCallee))
      return true;
  }
  return static_cast<bool>(decision.first);
}

struct Uses {
  Marks written;
  Marks shared;
  Marks inputs;
  Marks followed;  ///< Any choice is sound, as the other bytes are taken to hold anything.
};

/// State is worth following if a call can read it first, and if only this program can change it.
Marks worthFollowing(const analysis::Decision& decision, const Layout& layout) {
  const program::Program& program = *decision.program;
  Marks marks(program.regions.size());
  for (const program::InstructionId id : program.instructions.ids()) {
    if (decision.connected[id] &&
        std::holds_alternative<program::Unsupported>(program.instructions[id].operation))
      return marks;
  }
  if (layout.usesPointers) return marks;
  for (const analysis::ByteRange& range : decision.interface.state)
    marks[range.region].push_back({range.offset, range.offset + range.size});
  // The interface lists the state only of a subprogram, and only for its own entry point.
  const bool isListed = program.mainUnit().entries.size() == 1 &&
                        analysis::callingOf(decision) == analysis::Calling::Subprogram;
  for (const RegionId id : program.regions.ids()) {
    if (!isListed) marks[id] = {{0, program.regions[id].size}};
    if (!isWithin(program, program.regions[id].unit, program::UnitId(0))) marks[id].clear();
  }
  return marks;
}

std::vector<ValueRun> valuesOf(const analysis::Decision& decision, RegionId id, const Home& home,
                               const Uses& uses) {
  const program::Region& region = decision.program->regions[id];
  if (region.external || region.section == Section::File || !region.missingCopybook.empty()) {
    return {};
  }
  const auto size = static_cast<uint32_t>(std::min(region.isSet.size(), region.initial.size()));
  const std::vector<bool> isWritten = maskOf(uses.written[id], size);
  const std::vector<bool> isShared = maskOf(uses.shared[id], size);
  const std::vector<bool> isInput = maskOf(uses.inputs[id], size);
  const std::vector<bool> isFollowed = maskOf(uses.followed[id], size);
  const uint32_t address = home.extent.begin;
  std::vector<ValueRun> runs;
  for (uint32_t at = 0; at < size; ++at) {
    // A range of paragraphs starts with whatever the rest of the program has left.
    if (!region.isSet[at] || isInput[at] || (isWritten[at] && decision.first)) continue;
    const Start start = !isWritten[at]                    ? Start::Constant
                        : !home.outlivesCall              ? Start::Fresh
                        : isFollowed[at] && !isShared[at] ? Start::Followed
                                                          : Start::Unknown;
    if (runs.empty() || runs.back().extent.end != address + at || runs.back().start != start) {
      runs.push_back({{address + at, address + at}, start});
    }
    ++runs.back().extent.end;
  }
  return runs;
}

void settle(const analysis::Decision& decision, RegionId id, const Uses& uses, Layout& layout) {
  const program::Program& program = *decision.program;
  const program::Region& region = program.regions[id];
  Home& home = layout.homes[id];
  const bool isStatic = region.section != Section::Local && region.section != Section::Linkage &&
                        (region.external || !analysis::isInitial(program, region.unit));
  home.outlivesCall = layout.isCalledAgain && (isStatic || decision.first);
  home.values = valuesOf(decision, id, home, uses);
  for (const ValueRun& run : home.values) {
    if (run.start == Start::Followed) layout.followed.push_back(run.extent);
  }
  const std::vector<Extent>& shared = uses.shared[id];
  if (!shared.empty()) {
    const uint32_t first = std::ranges::min(shared, {}, &Extent::begin).begin;
    layout.shared.push_back({home.extent.begin + std::min(first, region.size), home.extent.end});
  }
  const program::UnitId owner = outermostOf(program, region.unit);
  if (isStatic && owner && owner != outermostOf(program, program::UnitId(0)))
    layout.ofCallees.emplace_back(owner, home.extent);
}

}  // namespace

Layout layOut(const analysis::Decision& decision) {
  constexpr uint32_t largestSpace = 1U << 29;
  const program::Program& program = *decision.program;
  Layout layout{.homes = Store<RegionId, Home>(program.regions.size())};
  layout.isCalledAgain = canBeCalledAgain(decision);
  layout.hasUnknownCode = std::ranges::any_of(program.instructions, runsUnknownCode);
  layout.usesPointers = layout.hasUnknownCode || letsAddressOut(program);
  for (const analysis::RegionImage& image : decision.blank) {
    layout.homes[image.region].isVisible = true;
  }
  Uses uses{writtenBytes(decision), sharedBytes(program), Marks(program.regions.size()),
            worthFollowing(decision, layout)};
  for (const analysis::Field& field : decision.interface.inputs) {
    uses.inputs[field.region].push_back({field.offset, field.offset + field.size});
  }
  uint32_t address = 0;
  for (const RegionId id : program.regions.ids()) {
    if (program.regions[id].size > largestSpace - address) throw GaveUp{};
    layout.homes[id].extent = {address, address + program.regions[id].size};
    settle(decision, id, uses, layout);
    address += program.regions[id].size;
  }
  layout.size = std::bit_ceil(std::max(address, 2U));
  for (const program::Instruction& instruction : program.instructions) {
    if (const auto* bind = std::get_if<program::Bind>(&instruction.operation)) {
      layout.homes[bind->region].isRebound = true;
    }
  }
  return layout;
}

}  // namespace cobeq::prove
