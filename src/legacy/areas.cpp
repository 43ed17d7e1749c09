#include "areas.hpp"

#include <algorithm>
#include <map>

#include "cobeq/program/reference.hpp"
#include "cobeq/source/sources.hpp"
#include "cobeq/syntax/tree.hpp"

namespace cobeq::legacy {
namespace {

using program::Item;
using program::ItemId;
using program::Program;
using program::Region;
using program::RegionId;
using program::Section;

constexpr uint32_t margin = 256;
constexpr size_t parameterLimit = 192;  ///< Of libcob's cob_call.

template <class Test>
bool anyItem(const Program& program, ItemId root, const Test& test) {
  const Item& item = program.items[root];
  return test(item) || std::ranges::any_of(item.children, [&](ItemId child) {
           return anyItem(program, child, test);
         });
}

bool isLaidOut(const Program& program, const Region& region) {
  return region.missingCopybook.empty() && std::ranges::none_of(region.records, [&](ItemId record) {
           return anyItem(program, record,
                          [](const Item& item) { return !item.unmodelled.empty(); });
         });
}

/// The item itself if COBOL can name it, else the first in it that it can. A record without a
/// name is given one.
ItemId nameable(const Program& program, ItemId id) {
  const Item& item = program.items[id];
  if (item.name.empty() ? !item.parent
                        : std::holds_alternative<program::Reference>(
                              findReference(program, referenceText(program, id)))) {
    return id;
  }
  for (const ItemId child : item.children) {
    if (const ItemId found = nameable(program, child)) return found;
  }
  return {};
}

void locate(const Program& program, const Region& region, Area& area) {
  std::vector<ItemId> records = region.records;
  std::ranges::stable_sort(records, std::greater(),
                           [&](ItemId record) { return program.items[record].size; });
  for (const ItemId record : records) {
    if (program.items[record].unit != program::UnitId(0)) continue;
    area.item = nameable(program, record);
    if (!area.item) continue;
    area.checksSize = area.checksSize && tablesOf(program, area.item).empty() &&
                      !anyItem(program, area.item, [](const Item& item) {
                        return item.occurs && item.occurs->dependingOn;
                      });
    return;
  }
}

/// Those in the source's USING, without the ones that the CICS translator would put before them.
std::span<const RegionId> writtenParameters(const program::Unit& unit,
                                            const program::Entry& entry) {
  const std::span<const RegionId> all = entry.parameters;
  if (&entry != &unit.entries.front()) return all;
  return all.last(std::min(all.size(), unit.file->programs[unit.indexInFile].parameters.size()));
}

/// Where the last field of the interface ends, for each region that has one.
std::map<RegionId, uint32_t> fieldEnds(const decision::Interface& interface) {
  std::map<RegionId, uint32_t> ends;
  for (const auto* fields : {&interface.inputs, &interface.outputs}) {
    for (const decision::Field& field : *fields) {
      ends[field.region] = std::max(ends[field.region], field.offset + field.size);
    }
  }
  return ends;
}

/// Nothing for a region that the compiled program cannot show.
std::optional<Area> areaOf(const Program& program, RegionId id, uint32_t fieldEnd) {
  const Region& region = program.regions[id];
  if (region.section == Section::Hidden || region.records.empty()) return std::nullopt;
  if (region.section == Section::Register && fieldEnd == 0) return std::nullopt;
  const bool laidOut = isLaidOut(program, region);
  Area area{.region = id, .size = laidOut ? region.size : fieldEnd, .checksSize = laidOut};
  if (area.size == 0) return std::nullopt;
  if (region.section == Section::Linkage) {
    area.kind = AreaKind::Bound;
    area.size = region.size + margin;
    area.item = region.records.front();
  } else if (region.external && region.section != Section::File && laidOut) {
    area.kind = AreaKind::External;
  } else {
    area.kind = AreaKind::Owned;
    locate(program, region, area);
    if (!area.item) return std::nullopt;
  }
  return area;
}

[[noreturn]] void refuse(const Program& program, std::string message, std::string advice) {
  throw InputError(
      {program.sources->error(program.mainUnit().location, std::move(message), std::move(advice))});
}

}  // namespace

void Areas::add(const Area& area) {
  numbers.emplace(area.region, all.size());
  all.push_back(area);
}

std::optional<uint32_t> Areas::find(RegionId region) const {
  const auto number = numbers.find(region);
  if (number == numbers.end()) return std::nullopt;
  return number->second;
}

std::optional<uint32_t> Areas::holding(const decision::Assignment& assignment) const {
  const std::optional<uint32_t> area = find(assignment.region);
  return area && assignment.offset + assignment.bytes.size() <= all[*area].size ? area
                                                                                : std::nullopt;
}

Areas areasOf(const decision::Decision& decision) {
  const Program& program = *decision.program;
  const program::Unit& unit = program.mainUnit();
  if (unit.file->programs[unit.indexInFile].container) {
    refuse(program, unit.name + " is nested in another program, so no driver can call it",
           "generate and confirm a suite for the program that contains it");
  }
  Areas areas{.entry = &unit.entries[decision.entry],
              .loadsItself = static_cast<bool>(decision.first)};
  const std::vector<RegionId>& visible = decision.interface.visible;
  for (const RegionId region : writtenParameters(unit, *areas.entry)) {
    if (!areas.find(region)) {
      areas.add({.region = region,
                 .size = program.regions[region].size + margin,
                 .isVisible = std::ranges::count(visible, region) > 0});
    }
    areas.parameters.push_back(areas.find(region).value_or(0));
  }
  if (areas.parameters.size() > parameterLimit) {
    refuse(program, unit.name + " has more parameters than GnuCOBOL can pass",
           "confirm its paragraphs, with --paragraph");
  }
  std::map<RegionId, uint32_t> ends = fieldEnds(decision.interface);
  for (const RegionId region : visible) {
    if (areas.find(region)) continue;
    const std::optional<Area> area = areaOf(program, region, ends[region]);
    if (!area) continue;
    areas.add(*area);
    areas.loadsItself = areas.loadsItself || area->kind != AreaKind::External;
  }
  return areas;
}

}  // namespace cobeq::legacy
