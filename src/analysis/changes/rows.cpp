#include "changes/rows.hpp"

#include <algorithm>

#include "changes/outline.hpp"
#include "cobeq/analysis/describe.hpp"
#include "cobeq/front/program/reference.hpp"

namespace cobeq::analysis::outlining {
namespace {

using namespace program;

constexpr size_t mostSpelledRows = 50'000;

/// The elementary items of one row, without those of inner tables and of second views.
void addColumns(const Program& program, ItemId id, std::vector<ItemId>& columns) {
  const Item& item = program.items[id];
  if (item.children.empty()) columns.push_back(id);
  for (const ItemId child : item.children) {
    if (!program.items[child].occurs && !program.items[child].redefines)
      addColumns(program, child, columns);
  }
}

/// How far each row lies from the first; nothing if there are too many.
std::vector<uint32_t> shiftsOfRows(const Program& program, ItemId table) {
  std::vector<uint32_t> shifts{0};
  for (const ItemId id : tablesOf(program, table)) {
    const Item& level = program.items[id];
    if (shifts.size() * level.rows() > mostSpelledRows) return {};
    for (const uint32_t start : std::exchange(shifts, {})) {
      for (uint32_t row = 0; row < level.rows(); ++row) shifts.push_back(start + row * level.size);
    }
  }
  return shifts;
}

/// The entries with a VALUE whose bytes the table views, in the order of storage.
std::vector<ItemId> sourcesOfTable(const Program& program, std::span<const ItemId> valued,
                                   ItemId table) {
  const ByteRange span = spanOf(program, table);
  std::vector<ItemId> sources;
  for (const ItemId id : valued) {
    if (shareBytes(span, spanOf(program, id))) sources.push_back(id);
  }
  std::ranges::stable_sort(sources, {}, [&](ItemId id) { return program.items[id].offset; });
  return sources;
}

SpelledTable spellTable(const Program& program, ItemId id, const std::vector<ItemId>& sources,
                        std::vector<bool>& isShown) {
  const Item& table = program.items[id];
  const Region& region = program.regions[table.region];
  std::vector<ItemId> columns;
  addColumns(program, id, columns);
  const std::vector<uint32_t> shifts = shiftsOfRows(program, id);
  if (columns.empty() || shifts.empty() || !table.unmodelled.empty() ||
      table.offset + shifts.back() + table.size > region.initial.size())
    return {};
  SpelledTable spelled{id};
  for (const uint32_t shift : shifts) {
    SpelledRow row{.bytes = {table.region, table.offset + shift, table.size}};
    for (const ItemId column : columns) {
      const Item& item = program.items[column];
      const std::string value = firstValueOf(program, column, shift);
      if (item.name.empty() && value == "SPACES" && columns.size() > 1) continue;
      row.text += (row.text.empty() ? "" : ", ") + item.nameOrFiller() + " " + value;
    }
    if (row.text.empty()) row.text = "SPACES";
    auto source = std::ranges::partition_point(sources, [&](ItemId one) {
      return program.items[one].offset + program.items[one].size <= row.bytes.offset;
    });
    for (; source != sources.end() && shareBytes(row.bytes, spanOf(program, *source)); ++source)
      row.sources.push_back(*source);
    spelled.rows.push_back(std::move(row));
  }
  // A buffer that starts blank has no rows worth the name.
  if (sources.size() == 1 && std::ranges::all_of(spelled.rows, [&](const SpelledRow& row) {
        return row.text == spelled.rows.front().text;
      }))
    return {};
  isShown.resize(region.initial.size());
  for (const uint32_t shift : shifts) {
    for (const ItemId column : columns)
      std::fill_n(isShown.begin() + program.items[column].offset + shift,
                  program.items[column].size, true);
  }
  return spelled;
}

}  // namespace

SpelledTables spellTables(const Program& program) {
  Store<RegionId, std::vector<ItemId>> valued(program.regions.size());
  for (const ItemId id : program.items.ids()) {
    const Item& item = program.items[id];
    if (item.hasValue && item.region && tablesOf(program, id).empty())
      valued[item.region].push_back(id);
  }
  SpelledTables all{.isSpelled = Store<ItemId, bool>(program.items.size())};
  Store<RegionId, std::vector<bool>> isShown(program.regions.size());
  for (const ItemId id : program.items.ids()) {
    const Item& item = program.items[id];
    if (!item.occurs || !item.region) continue;
    const std::vector<ItemId> sources = sourcesOfTable(program, valued[item.region], id);
    if (sources.empty()) continue;
    SpelledTable table = spellTable(program, id, sources, isShown[item.region]);
    if (table.item) all.tables.push_back(std::move(table));
  }
  for (const RegionId region : program.regions.ids()) {
    const std::vector<bool>& shown = isShown[region];
    for (const ItemId id : valued[region]) {
      const Item& item = program.items[id];
      all.isSpelled[id] = item.name.empty() && item.level > 1 && item.children.empty() &&
                          item.offset + item.size <= shown.size() &&
                          std::all_of(shown.begin() + item.offset,
                                      shown.begin() + item.offset + item.size, std::identity());
    }
  }
  return all;
}

std::string_view keyOfRow(std::string_view text) {
  bool isQuoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\'') isQuoted = !isQuoted;
    if (text[at] == ',' && !isQuoted) return text.substr(0, at);
  }
  return {};
}

}  // namespace cobeq::analysis::outlining
