#include "gnucobol/areas.hpp"

#include <algorithm>
#include <utility>

#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/source/sources.hpp"

namespace cobeq::harness::gnucobol {
namespace {

using program::Item;
using program::ItemId;
using program::Program;
using program::Region;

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

/// A nested program can name the GLOBAL records of those around it.
bool isInScope(const Program& program, program::UnitId owner) {
  program::UnitId unit(0);
  while (unit && unit != owner) unit = program.units[unit].container;
  return static_cast<bool>(unit);
}

bool narrowToReachable(const Program& program, Area& area, uint32_t fieldEnd) {
  const Region& region = program.regions[area.region];
  const bool laidOut = isLaidOut(program, region);
  if (area.kind == AreaKind::Bound) return (laidOut ? region.size : fieldEnd) != 0;
  if (!laidOut) area.size = fieldEnd;
  area.item = {};
  if (region.external && laidOut) {
    area.kind = AreaKind::External;
    return true;
  }
  std::vector<ItemId> records = region.records;
  std::ranges::stable_sort(records, std::greater(),
                           [&](ItemId record) { return program.items[record].size; });
  for (const ItemId record : records) {
    if (!isInScope(program, program.items[record].unit)) continue;
    // A record without a name is given one.
    area.item = program.items[record].name.empty() ? record : firstNamed(program, record);
    if (!area.item) continue;
    area.checksSize =
        laidOut && tablesOf(program, area.item).empty() && !hasVaryingTable(program, area.item);
    return true;
  }
  return false;
}

bool isNested(const program::Unit& unit) { return treeOf(unit).container.has_value(); }

}  // namespace

bool hasVaryingTable(const Program& program, ItemId id) {
  return anyItem(program, id,
                 [](const Item& item) { return item.occurs && item.occurs->dependingOn; });
}

Areas reachableAreas(const analysis::Decision& decision) {
  const Program& program = *decision.program;
  const program::Unit& unit = program.mainUnit();
  Areas areas = areasOf(decision, {.narrow = [&](Area& area, uint32_t fieldEnd) {
                          return narrowToReachable(program, area, fieldEnd);
                        }});
  if (isNested(unit)) {
    for (const uint32_t number : std::exchange(areas.parameters, {})) {
      Area& area = areas.all[number];
      area.kind = AreaKind::Bound;
      area.item = program.regions[area.region].records.front();
    }
  }
  if (areas.parameters.size() > parameterLimit) {
    throw InputError({program.sources->error(
        unit.location, unit.name + " has more parameters than GnuCOBOL can pass",
        "confirm its paragraphs, with --paragraph")});
  }
  return areas;
}

std::string calledName(const analysis::Decision& decision) {
  const program::Unit& unit = decision.program->mainUnit();
  const syntax::Program* outermost = &treeOf(unit);
  while (outermost->container) outermost = &unit.file->programs[outermost->container.value_or(0)];
  return isNested(unit) ? outermost->name : unit.entries[decision.entry].name;
}

bool loadsItself(const analysis::Decision& decision, const Areas& areas) {
  return decision.first || isNested(decision.program->mainUnit()) ||
         std::ranges::any_of(areas.all, [](const Area& area) {
           return area.kind == AreaKind::Bound || area.kind == AreaKind::Owned;
         });
}

}  // namespace cobeq::harness::gnucobol
