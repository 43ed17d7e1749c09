#include "gnucobol/areas.hpp"

#include <algorithm>
#include <map>

#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/source/sources.hpp"
#include "cobeq/front/syntax/tree.hpp"

namespace cobeq::harness::gnucobol {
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

/// A nested program can name the GLOBAL records of those around it.
bool isInScope(const Program& program, program::UnitId owner) {
  program::UnitId unit(0);
  while (unit && unit != owner) unit = program.units[unit].container;
  return static_cast<bool>(unit);
}

void locate(const Program& program, const Region& region, Area& area) {
  std::vector<ItemId> records = region.records;
  std::ranges::stable_sort(records, std::greater(),
                           [&](ItemId record) { return program.items[record].size; });
  for (const ItemId record : records) {
    if (!isInScope(program, program.items[record].unit)) continue;
    area.item = nameable(program, record);
    if (!area.item) continue;
    area.checksSize = area.checksSize && tablesOf(program, area.item).empty() &&
                      !hasVaryingTable(program, area.item);
    return;
  }
}

/// Where the last field of the interface ends, for each region that has one.
std::map<RegionId, uint32_t> fieldEnds(const analysis::Interface& interface) {
  std::map<RegionId, uint32_t> ends;
  for (const auto* fields : {&interface.inputs, &interface.outputs}) {
    for (const analysis::Field& field : *fields) {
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
  } else if (region.external && laidOut) {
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

bool hasVaryingTable(const Program& program, ItemId id) {
  return anyItem(program, id,
                 [](const Item& item) { return item.occurs && item.occurs->dependingOn; });
}

void Areas::add(const Area& area) {
  numbers.emplace(area.region, all.size());
  all.push_back(area);
}

std::optional<uint32_t> Areas::find(RegionId region) const {
  const auto number = numbers.find(region);
  if (number == numbers.end()) return std::nullopt;
  return number->second;
}

std::optional<uint32_t> Areas::holding(const analysis::Assignment& assignment) const {
  const std::optional<uint32_t> area = find(assignment.region);
  return area && assignment.offset + assignment.bytes.size() <= all[*area].size ? area
                                                                                : std::nullopt;
}

Areas areasOf(const analysis::Decision& decision) {
  const Program& program = *decision.program;
  const program::Unit& unit = program.mainUnit();
  const syntax::Program* outermost = &unit.file->programs[unit.indexInFile];
  const bool isNested = outermost->container.has_value();
  while (outermost->container) outermost = &unit.file->programs[outermost->container.value_or(0)];
  const program::Entry& entry = unit.entries[decision.entry];
  Areas areas{.calledName = isNested ? outermost->name : entry.name,
              .loadsItself = decision.first || isNested};
  const std::vector<RegionId>& visible = decision.interface.visible;
  for (const RegionId region : entry.parameters) {
    if (!areas.find(region)) {
      areas.add({.region = region,
                 .kind = isNested ? AreaKind::Bound : AreaKind::Parameter,
                 .size = program.regions[region].size + margin,
                 .item = isNested ? program.regions[region].records.front() : ItemId(),
                 .isVisible = std::ranges::count(visible, region) > 0});
    }
    if (!isNested) areas.parameters.push_back(areas.find(region).value_or(0));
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

}  // namespace cobeq::harness::gnucobol
