#include "goals/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "goals/plan.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

constexpr size_t smallTable = 32;

const program::Predicate* predicateAt(const program::Program& program, InstructionId id) {
  const auto* branch = std::get_if<program::Branch>(&program.instructions[id].operation);
  return branch != nullptr ? &program.predicates[branch->predicate] : nullptr;
}

void addLeaves(const program::Program& program, program::ItemId id,
               std::vector<program::ItemId>& leaves) {
  const program::Item& item = program.items[id];
  if (item.children.empty() && !item.name.empty()) leaves.push_back(id);
  for (const program::ItemId child : item.children) {
    if (!program.items[child].redefines) addLeaves(program, child, leaves);
  }
}

ConstantTable tableOf(const program::Program& program, const std::vector<program::ItemId>& nest) {
  ConstantTable table{.item = nest.back(), .shifts = {0}};
  for (const program::ItemId id : nest) {
    const program::Item& item = program.items[id];
    table.dimensions.push_back({{}, item.size, item.rows()});
    std::vector<uint32_t> shifts;
    for (const uint32_t outer : table.shifts) {
      for (uint32_t row = 0; row < item.rows(); ++row) shifts.push_back(outer + row * item.size);
    }
    table.shifts = std::move(shifts);
  }
  return table;
}

void findFewValues(const program::Program& program, const ConstantTable& table,
                   TableColumn& column) {
  constexpr size_t few = 4;
  if (program.formats[program.items[column.item].format].isNumeric()) return;
  std::set<storage::ByteView> values;
  for (const uint32_t shift : table.shifts) {
    values.insert(cellOf(program, column, shift));
    if (values.size() > few) return;
  }
  if (values.size() > 1 && 2 * values.size() <= table.shifts.size())
    column.fewValues.assign(values.rbegin(), values.rend());
}

/// The search pursues the cells of so many rows. The others follow from those by their keys.
std::vector<size_t> pursuedRows(const Planning& planning, const ConstantTable& table) {
  constexpr size_t ofLarge = 12;
  const size_t rows = table.shifts.size();
  const size_t wanted = std::min<size_t>(rows <= smallTable ? rows : ofLarge, planning.tableRows);
  std::vector<size_t> some(wanted);
  for (size_t at = 1; at < wanted; ++at) some[at] = at * (rows - 1) / (wanted - 1);
  return some;
}

void planCells(Planning& planning, const ConstantTable& table, InstructionId site,
               program::PlaceId id) {
  const program::Program& program = planning.program;
  const program::Place& place = program.places[id];
  const program::Predicate* test = predicateAt(program, site);
  const bool looksUp = test != nullptr && test->test == program::Test::Equal &&
                       program.exprs[test->left].kind > program::ExprKind::Zero &&
                       program.exprs[test->right].kind > program::ExprKind::Zero;
  const Span read{place.region, program.items[place.item].offset, program.items[place.item].size};
  const program::Subscript& last = place.subscripts.back();
  const BoundaryId boundary = planning.addBoundary(site, BoundaryKind::Table, place.text);
  for (const size_t index : pursuedRows(planning, table)) {
    const uint32_t shift = table.shifts[index];
    // Literal subscripts are in the place's offset, and leave it only some of the rows.
    const int64_t moved = int64_t{shift} - (place.offset - read.offset);
    int64_t outer = 0;
    int64_t row = 0;
    for (const program::Subscript& subscript : place.subscripts) {
      outer += row * (&subscript == &place.subscripts.front() ? 0 : (&subscript)[-1].stride);
      row = std::clamp<int64_t>((moved - outer) / subscript.stride, 0, subscript.count - 1);
    }
    if (const int64_t rest = moved - outer - row * last.stride; rest < 0 || rest >= place.size)
      continue;
    const auto aim = [&]() -> Aim {
      if (looksUp) return AtTest{.want = Want::True, .row = row + 1};
      return AtRow{id, row + 1, outer};
    };
    const std::string number = std::to_string(index + 1);
    planning.addSide(boundary, {.purpose = looksUp ? Purpose::Boundary : Purpose::Extra,
                                .site = site,
                                .aim = aim(),
                                .fault = looksUp ? Fault::Invert : Fault::None,
                                .name = "row " + number,
                                .message = {Says::UsesRow, {number, place.text}}});
    for (const TableColumn& column : table.columns) {
      const program::Item& item = program.items[column.item];
      // Of a large table that is read a row at a time, the ends are enough to start from.
      const bool isEnd = index == 0 || index + 1 == table.shifts.size();
      if (column.item != place.item &&
          ((table.shifts.size() > smallTable && !isEnd) || item.name.starts_with("FILLER")))
        continue;
      for (const int by : {1, -1}) {
        auto cell = changedCell(program, column, shift, by);
        if (!cell || !read.contains({item.region, item.offset, item.size}) ||
            (by < 0 && (test == nullptr || !column.isOrdered)))
          continue;
        planning.add({.purpose = Purpose::Mutant,
                      .site = site,
                      .aim = aim(),
                      .fault = Fault::Edited,
                      .edit = std::make_shared<Edit>(Edit{.patches = {std::move(*cell)}}),
                      .name = "table entry",
                      .message = {Says::EntryOff, {number, item.name}}});
      }
    }
  }
}

/// Any other table is used at its first rows and its last, and there the instruction matters.
void planVariableColumn(Planning& planning, InstructionId site, program::PlaceId id) {
  const program::Place& place = planning.program.places[id];
  const bool isTest = predicateAt(planning.program, site) != nullptr;
  const int64_t last = place.subscripts.back().count;
  const BoundaryId boundary = planning.addBoundary(site, BoundaryKind::Table, place.text);
  for (const int64_t row : std::set<int64_t>{1, std::min<int64_t>(2, last), last}) {
    planning.addSide(boundary, {.purpose = Purpose::Extra,
                                .site = site,
                                .aim = AtRow{id, row},
                                .fault = isTest ? Fault::Invert : Fault::OffByOne,
                                .name = fmt::format("row {}", row),
                                .message = {Says::UsesRow, {std::to_string(row), place.text}}});
  }
}

/// Calls `see` with each subscripted place that a statement of the source reads.
template <class See>
void forEachTableRead(const analysis::Decision& decision, const See& see) {
  const program::Program& program = *decision.program;
  for (const InstructionId id : program.instructions.ids()) {
    if (!isLive(decision, id)) continue;
    for (const program::PlaceId place : program::accessesOf(program, id).reads) {
      if (!program.places[place].subscripts.empty()) see(id, place);
    }
  }
}

}  // namespace

uint32_t ConstantTable::indexIn(size_t dimension, size_t row) const {
  for (size_t inner = dimensions.size(); --inner > dimension;) row /= dimensions[inner].count;
  return row % dimensions[dimension].count;
}

std::vector<ConstantTable> constantTablesOf(const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  const std::set<program::ItemId> constants(decision.interface.constants.begin(),
                                            decision.interface.constants.end());
  std::map<program::ItemId, ConstantTable> tables;
  forEachTableRead(decision, [&](InstructionId site, program::PlaceId id) {
    const program::Place& place = program.places[id];
    if (!constants.contains(place.item)) return;
    std::vector<program::ItemId> leaves;
    addLeaves(program, place.item, leaves);
    const program::Predicate* test = predicateAt(program, site);
    for (const program::ItemId leaf : leaves) {
      const std::vector<program::ItemId> nest = program::tablesOf(program, leaf);
      auto found = tables.find(nest.back());
      if (found == tables.end()) found = tables.emplace(nest.back(), tableOf(program, nest)).first;
      ConstantTable& table = found->second;
      if (table.readers.empty() || table.readers.back() != std::pair(site, id))
        table.readers.emplace_back(site, id);
      auto column = std::ranges::find(table.columns, leaf, &TableColumn::item);
      if (column == table.columns.end()) {
        column = table.columns.insert(column, {leaf});
        findFewValues(program, table, *column);
      }
      if (test != nullptr && test->test > program::Test::NotEqual && test->right &&
          test->origin != program::Origin::Internal)
        column->isOrdered = true;
    }
  });
  std::vector<ConstantTable> all;
  all.reserve(tables.size());
  for (auto& [item, table] : tables) all.push_back(std::move(table));
  return all;
}

storage::ByteView cellOf(const program::Program& program, const TableColumn& column,
                         uint32_t shift) {
  const program::Item& item = program.items[column.item];
  const storage::ByteView initial = program.regions[item.region].initial;
  return initial.substr(std::min<size_t>(item.offset + shift, initial.size()), item.size);
}

std::optional<analysis::Assignment> changedCell(const program::Program& program,
                                                const TableColumn& column, uint32_t shift, int by) {
  const program::Item& item = program.items[column.item];
  const storage::Format& format = program.formats[item.format];
  const storage::ByteView old = cellOf(program, column, shift);
  if (old.size() < item.size || old.empty()) return std::nullopt;
  storage::Bytes bytes(old);
  const storage::CodePage& codePage = program.dialect().codePage;
  if (format.isNumeric()) {
    const storage::DecodedNumber number = storage::decodeNumber(format, program.dialect(), bytes);
    const storage::UnitRange range = storage::pictureRange(format);
    if (!number.valid || number.units + by < range.low || number.units + by > range.high)
      return std::nullopt;
    storage::encodeNumber(format, program.dialect(), number.units + by, bytes);
  } else if (!column.fewValues.empty()) {
    bytes = column.fewValues[column.fewValues.front() == old ? 1 : 0];
  } else {
    const auto isDigit = [&](char byte) {
      return static_cast<unsigned>(static_cast<uint8_t>(byte) - codePage.of('0')) < 10;
    };
    const auto digit = std::find_if(bytes.rbegin(), bytes.rend(), isDigit);
    const auto letter = static_cast<char>(codePage.of('Q'));
    if (digit != bytes.rend()) {
      *digit = static_cast<char>(codePage.of('0') +
                                 (static_cast<uint8_t>(*digit) - codePage.of('0') + 10 + by) % 10);
    } else {
      bytes.front() = bytes.front() == letter ? static_cast<char>(codePage.of('Z')) : letter;
    }
  }
  return analysis::Assignment{item.region, item.offset + shift, std::move(bytes)};
}

void planTables(Planning& planning) {
  const program::Program& program = planning.program;
  planning.plan.tables = constantTablesOf(planning.decision);
  std::set<std::tuple<program::ItemId, program::ItemId, uint32_t, bool>> planned;
  const auto isFirst = [&](program::ItemId table, InstructionId site, program::PlaceId id) {
    const program::Predicate* test = predicateAt(program, site);
    const program::Place& place = program.places[id];
    return !place.sliceStart && (test == nullptr || test->origin != program::Origin::Internal) &&
           planned.emplace(table, place.item, table ? place.offset : 0, test != nullptr).second;
  };
  for (const ConstantTable& table : planning.plan.tables) {
    for (const auto& [site, place] : table.readers) {
      if (isFirst(table.item, site, place)) planCells(planning, table, site, place);
    }
  }
  forEachTableRead(planning.decision, [&](InstructionId site, program::PlaceId id) {
    if (!planning.isConstant(program.places[id].item) && isFirst({}, site, id))
      planVariableColumn(planning, site, id);
  });
}

}  // namespace cobeq::search
