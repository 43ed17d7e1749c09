#include "tables/store.hpp"

#include <algorithm>

#include "cobeq/front/storage/numbers.hpp"
#include "tables/births.hpp"

namespace cobeq::machine {
namespace {

Datum datumOfCell(Run& run, const analysis::Table& table, size_t at, const analysis::Buffer& cell) {
  if (cell.isNull) return nullDatum();
  Datum datum{.kind = table.columns[at].kind, .layout = cell.layout};
  const analysis::TableColumn& column = table.columns[at];
  if (table.record.isFile) {
    datum.extent = reserve(run, cell.bytes.size());
    std::ranges::copy(cell.bytes, run.memory.overwrite(datum.extent).begin());
  } else if (column.kind == sql::Kind::Number) {
    const storage::Format& format = run.program.formats[column.format];
    datum.units = storage::decodeNumber(format, run.program.dialect(), cell.bytes).units;
    datum.scale = format.scale;
    datum.integerBytes = integerBytesOf(column.type);
  } else {
    datum.literal = cell.bytes.data();
    datum.extent.size = cell.bytes.size();
    if (column.isVarying()) datum = trimmed(run, datum);
  }
  return datum;
}

analysis::Buffer bufferOfCell(const Run& run, const analysis::Table& table, size_t at,
                              const Datum& datum) {
  if (datum.isNull.isTrue()) return {.isNull = true};
  analysis::Buffer buffer{.layout = datum.layout};
  if (table.record.isFile) {
    buffer.bytes = run.memory.view(datum.extent);
    for (uint32_t byte = 0; !run.memory.isSet(datum.extent) && byte < datum.extent.size; ++byte)
      buffer.isSet.push_back(run.memory.isSet({datum.extent.address + byte, 1}));
    return buffer;
  }
  const storage::Format& format = run.program.formats[table.columns[at].format];
  if (datum.kind != sql::Kind::Number) buffer.bytes = bytesOf(run, datum);
  buffer.bytes.resize(format.size, static_cast<char>(run.codePage.of(' ')));
  if (datum.kind == sql::Kind::Number)
    storage::encodeNumber(format, run.program.dialect(), datum.units.value, buffer.bytes);
  if (!datum.isSet) buffer.isSet.assign(1, false);
  return buffer;
}

std::vector<analysis::Row> buffersOf(const Run& run, TableId id, const RowList& rows) {
  std::vector<analysis::Row> all;
  all.reserve(rows.size());
  for (const RowRef& row : rows) {
    analysis::Row& own = all.emplace_back();
    for (const Datum& cell : row->cells)
      own.push_back(bufferOfCell(run, tableOf(run, id), own.size(), cell));
  }
  return all;
}

void loadTable(Run& run, TableId id, TableState& state) {
  state.isLoaded = true;
  World* world = run.seam.world;
  const analysis::Staged* staged = run.seam.tables.staged.get();
  const std::vector<analysis::Row>* rows = world != nullptr ? world->extractOf(id) : nullptr;
  state.isPinned = rows != nullptr;
  state.takesRows = world != nullptr && !state.isPinned;
  if (world == nullptr && staged != nullptr && id.index < staged->tables.size())
    rows = &staged->tables[id];
  if (rows == nullptr) return;
  for (const analysis::Row& row : *rows) {
    StoredRow own{.id = static_cast<uint32_t>(state.given.size())};
    own.cells.reserve(row.size());
    for (const analysis::Buffer& cell : row)
      own.cells.push_back(datumOfCell(run, tableOf(run, id), own.cells.size(), cell));
    state.given.push_back(std::make_shared<StoredRow>(std::move(own)));
  }
  state.current = state.committed = state.given;
}

void putInOrder(const Run& run, TableId id, RowList& rows, const RowRef& row) {
  const auto comesBefore = [&](const RowRef& other) {
    if (!tableOf(run, id).record.isFile) return other->id < row->id;
    return run.memory.view(keyOf(run, id, *other)) < run.memory.view(keyOf(run, id, *row));
  };
  rows.insert(std::ranges::partition_point(rows, comesBefore), row);
}

RowList::iterator findRow(RowList& rows, uint32_t id) {
  return std::ranges::find(rows, id, &StoredRow::id);
}

bool isReadInOrder(const Run& run, TableId table) {
  return std::ranges::any_of(run.seam.tables.scans, [&](const RowScan& scan) {
    const sql::Query& query = scan.statement->query;
    return !query.order.empty() && std::ranges::count(query.from, table, &sql::Source::table) > 0;
  });
}

void endUnitOfWork(Run& run, bool keepsHeldCursors) {
  for (TableState& state : run.seam.tables.all) {
    state.held = nullptr;
    state.browse.reset();
  }
  for (auto& [id, cursor] : run.seam.tables.cursors) cursor.isOnRow = false;
  std::erase_if(run.seam.tables.cursors, [&](const auto& cursor) {
    return !keepsHeldCursors || !cursor.second.scan.statement->isHeld;
  });
}

}  // namespace

TableState& stateOf(Run& run, TableId table) {
  Tables& tables = run.seam.tables;
  if (tables.all.empty()) {
    tables.all = Store<TableId, TableState>(run.decision.ports->tables.size());
    tables.staged = run.seam.staged;
  }
  if (!tables.all[table].isLoaded) loadTable(run, table, tables.all[table]);
  return tables.all[table];
}

void checkRowsRead(Run& run) {
  constexpr uint64_t rowsOfStep = 20;
  if (++run.seam.tables.rowsRead > run.options.stepLimit * rowsOfStep + 1'000'000)
    throw SqlError{0, "its queries read too many rows"};
}

Extent keyOf(const Run& run, TableId file, const StoredRow& record) {
  const formats::TableRecord& its = tableOf(run, file).record;
  return {record.cells.front().extent.address + its.keyOffset, its.keyLength};
}

RowRef addGiven(Run& run, TableId table, StoredRow row) {
  TableState& state = stateOf(run, table);
  row.id = state.given.size();
  RowRef added = std::make_shared<StoredRow>(std::move(row));
  for (RowList* rows : {&state.given, &state.committed, &state.current})
    putInOrder(run, table, *rows, added);
  if (state.given.size() >= mostBornRows) state.takesRows = false;
  return added;
}

void insertRow(Run& run, TableId table, std::vector<Datum> cells) {
  TableState& state = stateOf(run, table);
  const uint32_t id = StoredRow::firstInserted + run.seam.tables.inserted++;
  const RowRef row = std::make_shared<StoredRow>(StoredRow{std::move(cells), id, false});
  putInOrder(run, table, state.current, row);
  if (state.takesRows) state.written.push_back(row);
}

void updateRow(Run& run, TableId table, const StoredRow& old, std::vector<Datum> cells) {
  TableState& state = stateOf(run, table);
  const RowRef row = std::make_shared<StoredRow>(StoredRow{std::move(cells), old.id, false});
  *findRow(state.current, old.id) = row;
  if (state.takesRows) state.written.push_back(row);
}

void eraseRow(Run& run, TableId table, const StoredRow& old) {
  RowList& rows = stateOf(run, table).current;
  rows.erase(findRow(rows, old.id));
}

RowRef reviseRow(Run& run, TableId table, const StoredRow& old, std::vector<Datum> cells) {
  TableState& state = stateOf(run, table);
  RowRef row = std::make_shared<StoredRow>(StoredRow{std::move(cells), old.id, old.isAsGiven});
  for (RowList* rows : {&state.given, &state.committed, &state.current, &state.written})
    std::ranges::replace_if(
        *rows, [&](const RowRef& one) { return one.get() == &old; }, row);
  return row;
}

RowRef currentRow(Run& run, TableId table, uint32_t id) {
  RowList& rows = stateOf(run, table).current;
  const auto found = findRow(rows, id);
  return found != rows.end() ? *found : nullptr;
}

void commit(Run& run) {
  for (const TableId id : run.seam.tables.all.ids()) {
    TableState& state = run.seam.tables.all[id];
    if (tableOf(run, id).record.isChanged) state.committed = state.current;
  }
  endUnitOfWork(run, true);
}

void rollBack(Run& run) {
  for (const TableId id : run.seam.tables.all.ids()) {
    TableState& state = run.seam.tables.all[id];
    if (tableOf(run, id).record.isChanged) state.current = state.committed;
  }
  run.seam.tables.identity.reset();
  endUnitOfWork(run, false);
}

void completeTables(Run& run) {
  // The caller of a subprogram commits, so its cursors stay open for another call.
  for (const TableId id : run.seam.tables.all.ids()) {
    TableState& state = run.seam.tables.all[id];
    if (tableOf(run, id).record.isChanged) state.committed = state.current;
  }
  if (run.isUnderCics) endUnitOfWork(run, false);
}

std::vector<RowChange> rowChangesOf(const Run& run) {
  std::vector<RowChange> changes;
  for (const TableId id : run.seam.tables.all.ids()) {
    const TableState& state = run.seam.tables.all[id];
    if (!tableOf(run, id).record.isChanged || state.committed == state.given) continue;
    std::vector<bool> isKept(state.given.size());
    for (size_t at = 0; at < state.committed.size(); ++at) {
      const StoredRow& row = *state.committed[at];
      if (row.isAsGiven) isKept[row.id] = true;
      if (!row.isAsGiven) changes.push_back({id, &row, at});
    }
    for (const RowRef& row : state.given) {
      if (!isKept[row->id]) changes.push_back({id, row.get()});
    }
  }
  return changes;
}

bool isValidRow(Run& run, TableId table, const StoredRow& row) {
  return run.seam.world->isValid(table,
                                 buffersOf(run, table, {std::make_shared<StoredRow>(row)}).front());
}

Store<TableId, std::vector<analysis::Row>> givenRowsOf(Run& run) {
  Store<TableId, std::vector<analysis::Row>> all;
  for (const TableId id : run.decision.ports->tables.ids()) {
    RowList rows = stateOf(run, id).given;
    if (stateOf(run, id).isPinned && !tableOf(run, id).record.isChanged)
      std::erase_if(rows, [&](const RowRef& row) { return !canHaveSeen(run, id, *row); });
    // Rows come into being in a query's order, which a service must not get without asking for it.
    if (!stateOf(run, id).isPinned && isReadInOrder(run, id)) std::ranges::reverse(rows);
    all.add(buffersOf(run, id, rows));
  }
  return all;
}

Store<TableId, std::vector<analysis::Row>> committedRowsOf(Run& run) {
  Store<TableId, std::vector<analysis::Row>> all;
  for (const TableId id : run.decision.ports->tables.ids())
    all.add(buffersOf(run, id,
                      tableOf(run, id).record.isChanged ? stateOf(run, id).committed : RowList()));
  return all;
}

}  // namespace cobeq::machine
