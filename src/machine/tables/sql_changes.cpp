// INSERT, UPDATE and DELETE, with defaults, unique keys and foreign keys.
#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "tables/answers.hpp"

namespace cobeq::machine {
namespace {

using sql::Verb;

Datum fallbackOf(Run& run, const analysis::Table& table, uint32_t at) {
  const std::string& fallback = table.record.columns[at].fallback;
  const sql::Kind kind = table.columns[at].kind;
  if (fallback == "NULL" || kind == sql::Kind::Unknown) return nullDatum();
  if (fallback == "DEFAULT")
    return isMoment(kind)            ? currentMoment(run, kind)
           : kind == sql::Kind::Text ? textDatum(run, "")
                                     : numberDatum(0);
  if (const std::optional<Decimal> number = Decimal::parse(fallback))
    return numberDatum(number->units, number->scale);
  if (fallback.starts_with('\'')) return textDatum(run, sql::tokensOf(fallback).front().text);
  return {.isSet = false};
}

std::vector<Datum> cellsAt(std::span<const Datum> cells, std::span<const uint32_t> columns) {
  return mapped(columns, [&](uint32_t at) { return cells[at]; });
}

class Changer {
 public:
  Changer(Run& run, const TableRequest& asked, const RowScan& scan)
      : run_(run),
        asked_(asked),
        scan_(scan),
        statement_(asked.statement),
        table_(tableOf(run, asked.statement.table)),
        evaluator_(run, scan) {
    evaluator_.turned = turnedSideOf(run);
    evaluator_.takesOrder = false;
  }

  size_t change(uint32_t& warnings) {
    const RowList targets = statement_.cursor ? RowList{positionedRow()} : RowList();
    if (!statement_.cursor) {
      bearTargets();
      bearCompanion(run_, scan_, aimOf(asked_, statement_));
    }
    const std::vector<ResultRow> results =
        statement_.cursor ? std::vector{evaluator_.resultOf(statement_.query, targets)}
                          : evaluator_.resultsOf(statement_.query);
    warnings = evaluator_.warnings;
    std::vector<std::vector<Datum>> rows;
    for (const ResultRow& result : results) {
      if (statement_.verb == Verb::Delete) break;
      rows.push_back(cellsOf(result));
      bearRelatives(rows.back());
    }
    // A statement that fails changes nothing, and the rows that have come into being stay.
    TableView before;
    for (const TableId id : run_.seam.tables.all.ids()) {
      if (tableOf(run_, id).record.isChanged) before[id] = stateOf(run_, id).current;
    }
    try {
      apply(results, rows);
    } catch (const SqlError&) {
      for (auto& [id, own] : before) stateOf(run_, id).current = std::move(own);
      throw;
    }
    return results.size();
  }

 private:
  RowRef positionedRow() {
    constexpr int notOpen = -507;
    constexpr int notOnRow = -508;
    const auto found = run_.seam.tables.cursors.find(statement_.cursor.value_or(0));
    if (found == run_.seam.tables.cursors.end()) throw SqlError{notOpen};
    const Cursor& cursor = found->second;
    const std::vector<sql::Source>& sources = cursor.scan.statement->query.from;
    if (sources.size() != 1 || sources.front().table != statement_.table ||
        cursor.scan.statement->query.isGrouped)
      throw SqlError{0, "WHERE CURRENT OF a cursor that is read-only is not modelled"};
    RowRef row = cursor.isOnRow ? currentRow(run_, statement_.table,
                                             cursor.results[cursor.next - 1].rows.front()->id)
                                : nullptr;
    if (!row) throw SqlError{notOnRow};
    return row;
  }

  void bearTargets() {
    const sql::Query& query = statement_.query;
    if (query.from.empty() || !asked_.wishesSuccess()) return;
    constexpr int mostRows = 20;
    const auto isEquality = [](const sql::Expr& test) { return test.sides == 2; };
    const auto isOfSeveral = [](const program::Status& one) {
      return one.kind == program::StatusKind::Success && one.detail > 1;
    };
    // Without a key it is not known whether several rows can meet equalities.
    const int usual = query.where.empty() || !std::ranges::all_of(query.where, isEquality) ? 2 : 1;
    const int wished = asked_.wish->status->detail;
    size_t present = 0;
    tryUnobserved(run_,
                  [&] { return (present = Evaluator(run_, scan_).matchesOf(query).size()) > 0; });
    const int count = wished > 1    ? std::min(wished, mostRows)
                      : present > 0 ? 0
                      : std::ranges::any_of(asked_.port.statuses, isOfSeveral) ? 1
                                                                               : usual;
    for (auto row = static_cast<uint32_t>(present); std::cmp_less(row, count); ++row) {
      if (bearMatch(run_, scan_,
                    {{}, row, row == 0 ? nearnessOf(asked_, statement_) : std::nullopt})
              .empty())
        break;
    }
  }

  std::vector<Datum> cellsOf(const ResultRow& result) {
    const bool isNew = statement_.verb == Verb::Insert;
    std::vector<Datum> cells =
        isNew ? std::vector<Datum>(table_.columns.size()) : result.rows.front()->cells;
    for (uint32_t column = 0; column < cells.size(); ++column) {
      const size_t at = std::ranges::find(statement_.columns, column) - statement_.columns.begin();
      const sql::Expr* value =
          at < statement_.columns.size() ? &statement_.query.items[at].value : nullptr;
      if (table_.columns[column].kind == sql::Kind::Unknown) {
        cells[column] = nullDatum();
      } else if (value != nullptr && value->op != sql::Op::Default) {
        cells[column] =
            assigned(run_, result.values[at], table_, column, value->op == sql::Op::Host);
      } else if (value != nullptr || isNew) {
        cells[column] = assigned(run_, fallbackOf(run_, table_, column), table_, column, false);
        const std::string& fallback = table_.record.columns[column].fallback;
        if (isNew && !identity_ &&
            (fallback == "IDENTITY" || (fallback.empty() && value != nullptr &&
                                        table_.columns[column].kind == sql::Kind::Number)))
          identity_ = column;
      }
    }
    return cells;
  }

  /// The parents that the row needs, and the duplicate that the World wishes for.
  void bearRelatives(const std::vector<Datum>& cells) {
    for (const analysis::ParentLink& reference : table_.references) {
      stateOf(run_, reference.parent);
      if (asked_.wish != nullptr && !asked_.wishes("-530"))
        bearRow(run_, scan_, reference.parent, reference.parentColumns,
                cellsAt(cells, reference.columns));
    }
    for (const std::vector<uint32_t>& key : table_.keys) {
      if (asked_.wishes("-803")) bearRow(run_, scan_, statement_.table, key, cellsAt(cells, key));
    }
  }

  void checkKeys(const StoredRow& row) {
    constexpr int duplicate = -803;
    constexpr int noParent = -530;
    for (const RowRef& other : stateOf(run_, statement_.table).current) {
      checkRowsRead(run_);
      for (const std::vector<uint32_t>& key : table_.keys) {
        if (other->id != row.id && haveOneKey(run_, row.cells, key, other->cells, key))
          throw SqlError{duplicate};
      }
    }
    for (const analysis::ParentLink& reference : table_.references) {
      const auto isOpen = [&](uint32_t at) {
        return row.cells[at].kind == sql::Kind::Unknown || row.cells[at].isNull.isTrue();
      };
      TableState& parents = stateOf(run_, reference.parent);
      const auto isParent = [&](const RowRef& one) {
        return haveOneKey(run_, row.cells, reference.columns, one->cells, reference.parentColumns);
      };
      if (std::ranges::any_of(reference.columns, isOpen) ||
          std::ranges::any_of(parents.current, isParent))
        continue;
      parents.takesRows = false;
      throw SqlError{noParent};
    }
  }

  /// `next` is what takes the parent's place, if it is only updated.
  void followReferences(TableId parent, const StoredRow& old, const std::vector<Datum>* next) {
    constexpr int hasChildren = -532;
    constexpr int keyHasChildren = -531;
    for (const TableId id : run_.decision.ports->tables.ids()) {
      for (const analysis::ParentLink& reference : tableOf(run_, id).references) {
        const std::vector<uint32_t>& key = reference.parentColumns;
        if (reference.parent != parent ||
            (next != nullptr && haveOneKey(run_, old.cells, key, *next, key)))
          continue;
        stateOf(run_, id).takesRows = false;
        for (const RowRef& child : RowList(stateOf(run_, id).current)) {
          if (!haveOneKey(run_, child->cells, reference.columns, old.cells, key)) continue;
          if (next != nullptr || reference.onDelete == "RESTRICT")
            throw SqlError{next != nullptr ? keyHasChildren : hasChildren};
          if (reference.onDelete == "CASCADE") {
            erase(id, *child);
            continue;
          }
          std::vector<Datum> cells = child->cells;
          for (const uint32_t at : reference.columns) {
            if (tableOf(run_, id).record.columns[at].isNullable) cells[at] = nullDatum();
          }
          updateRow(run_, id, *child, std::move(cells));
        }
      }
    }
  }

  void erase(TableId table, const StoredRow& row) {
    if (!currentRow(run_, table, row.id)) return;
    eraseRow(run_, table, row);
    followReferences(table, row, nullptr);
  }

  void apply(const std::vector<ResultRow>& results, std::vector<std::vector<Datum>>& rows) {
    const TableId id = statement_.table;
    RowList changed;
    for (size_t at = 0; at < results.size(); ++at) {
      if (statement_.verb == Verb::Delete) {
        erase(id, *results[at].rows.front());
      } else if (statement_.verb == Verb::Insert) {
        insertRow(run_, id, std::move(rows[at]));
        changed.push_back(stateOf(run_, id).current.back());
      } else {
        const StoredRow& old = *results[at].rows.front();
        followReferences(id, old, &rows[at]);
        updateRow(run_, id, old, std::move(rows[at]));
        changed.push_back(currentRow(run_, id, old.id));
      }
    }
    // Db2 checks the keys when the whole statement is done.
    for (const RowRef& row : changed) {
      if (!table_.keys.empty() || !table_.references.empty()) checkKeys(*row);
    }
    if (identity_ && changed.size() == 1)
      run_.seam.tables.identity = {id, changed.front()->id, *identity_};
  }

  Run& run_;
  const TableRequest& asked_;
  const RowScan& scan_;
  const sql::Statement& statement_;
  const analysis::Table& table_;
  Evaluator evaluator_;
  std::optional<uint32_t> identity_;
};

}  // namespace

size_t changeRows(Run& run, const TableRequest& asked, const RowScan& scan, uint32_t& warnings) {
  for (const TableId id : run.decision.ports->tables.ids()) {
    if (tableOf(run, id).record.isChanged) stateOf(run, id);
  }
  return Changer(run, asked, scan).change(warnings);
}

void giveIdentity(Run& run, const Datum& value) {
  const std::optional<GeneratedCell> cell = std::exchange(run.seam.tables.identity, {});
  const RowRef row = cell ? currentRow(run, cell->table, cell->row) : nullptr;
  if (!cell || !row) return;
  std::vector<Datum> cells = row->cells;
  try {
    cells[cell->column] = assigned(run, value, tableOf(run, cell->table), cell->column, false);
  } catch (const SqlError&) {
    run.unsupported("the reply gives an identity that does not fit its column");
  }
  const std::span<const uint32_t> key(&cell->column, 1);
  for (const RowRef& other : stateOf(run, cell->table).current) {
    if (haveOneKey(run, cells, key, other->cells, key))
      run.unsupported("the reply gives an identity that another row has");
  }
  reviseRow(run, cell->table, *row, std::move(cells));
}

}  // namespace cobeq::machine
