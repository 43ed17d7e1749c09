#include "tables/births.hpp"

#include <algorithm>

#include "cobeq/base/mapped.hpp"

namespace cobeq::machine {
namespace {

/// The slot of a draft that belongs to no source.
constexpr uint32_t noSlot = 31;
/// Each birth is held to each earlier scan.
constexpr size_t mostScans = 1000;

Datum plainDatum(Run& run, TableId id, uint32_t at, uint32_t serial) {
  const analysis::Table& table = tableOf(run, id);
  const analysis::TableColumn& column = table.columns[at];
  if (column.kind == sql::Kind::Unknown) return nullDatum();
  const Held held = run.seam.world->plainCell(run.machine, id, at, serial);
  Datum plain = datumOfHost(run, extentOf(run, held), column.format);
  if (column.isVarying()) plain = trimmed(run, plain);
  if (isMoment(column.kind) && analysis::momentOf(column.kind, stringOf(run, plain)).index() != 0)
    throw SqlError{};
  return assigned(run, plain, table, at, false);
}

/// By itself, the row meets what a source of its table asks.
bool passesSource(Run& run, const RowScan& scan, TableId table, const StoredRow& row) {
  bool passes = false;
  Evaluator evaluator(run, scan);
  sql::inEachQuery(scan.statement->query, [&](const sql::Query& query) {
    for (const sql::Source& source : query.from) {
      if (passes || source.table != table) continue;
      evaluator.slots[source.slot] = &row;
      passes = evaluator.meetsAll(source.local).isTrue();
    }
  });
  return passes;
}

}  // namespace

bool haveOneKey(Run& run, std::span<const Datum> a, std::span<const uint32_t> columnsOfA,
                std::span<const Datum> b, std::span<const uint32_t> columnsOfB) {
  Tracked isSame = 1;
  for (size_t at = 0; at < columnsOfA.size(); ++at) {
    const Datum& x = a[columnsOfA[at]];
    const Datum& y = b[columnsOfB[at]];
    if (x.isNull.isTrue() != y.isNull.isTrue()) return false;
    if (x.isNull.isTrue()) continue;
    if (x.kind == sql::Kind::Unknown || y.kind == sql::Kind::Unknown) return false;
    isSame = both(isSame, compared(run, x, y).isEqual);
  }
  return run.decide(Assumption::Chosen, isSame);
}

bool canHaveSeen(Run& run, TableId table, const StoredRow& row) {
  if (tableOf(run, table).record.isFile) {
    const ByteView key = run.memory.view(keyOf(run, table, row));
    return std::ranges::any_of(stateOf(run, table).seen, [&](const KeyRange& range) {
      return key >= range.low && key <= range.high;
    });
  }
  const auto isParent = [&](const analysis::Table& child) {
    return child.record.isChanged &&
           std::ranges::count(child.references, table, &analysis::ParentLink::parent) > 0;
  };
  return std::ranges::any_of(run.decision.ports->tables, isParent) || !tryUnobserved(run, [&] {
           return std::ranges::none_of(run.seam.tables.scans, [&](const RowScan& scan) {
             return passesSource(run, scan, table, row);
           });
         });
}

Birth::Birth(Run& run, const RowScan& scan, uint32_t serial)
    : run_(run), scan_(scan), serial_(serial), evaluator_(run, scan) {}

Birth::Draft& Birth::addDraft(TableId table, uint32_t slot) {
  const size_t columns = tableOf(run_, table).columns.size();
  RowList& added = evaluator_.added[table];
  const auto serial = static_cast<uint32_t>(stateOf(run_, table).given.size() + added.size());
  Draft& draft = drafts_.emplace_back(
      Draft{table, slot, std::make_shared<StoredRow>(), std::vector<bool>(columns)});
  for (uint32_t at = 0; at < columns; ++at)
    draft.row->cells.push_back(plainDatum(run_, table, at, serial));
  added.push_back(draft.row);
  return draft;
}

bool Birth::set(Draft& draft, uint32_t column, const Datum& value, bool fixes) {
  const analysis::Table& table = tableOf(run_, draft.table);
  if (draft.isFixed[column] || (value.kind == sql::Kind::Unknown && !value.isNull.isTrue()))
    return false;
  try {
    Datum cell = assigned(run_, value, table, column, false);
    if (cell.kind == sql::Kind::Text && table.columns[column].isVarying())
      cell = trimmed(run_, cell);
    // `given` has all of a row, whatever the program had not set.
    if (!std::exchange(cell.isSet, true) && cell.kind != sql::Kind::Number &&
        cell.literal == nullptr) {
      cell.extent = keep(run_, cell.extent);
      run_.memory.mark(cell.extent, true);
    }
    draft.row->cells[column] = std::move(cell);
  } catch (const SqlError&) {
    return false;
  }
  draft.isFixed[column] = fixes;
  return true;
}

Birth::Draft* Birth::draftOf(const sql::Expr* column) {
  if (column == nullptr) return nullptr;
  const auto found = std::ranges::find_if(drafts_, [&](const Draft& one) {
    return one.slot == column->slot && one.row.get() == evaluator_.slots[one.slot];
  });
  return found != drafts_.end() && !found->isFixed[column->index] ? &*found : nullptr;
}

const sql::Atom* Birth::aimedAs(sql::AtomKind kind) const {
  const sql::Atom* atom = nearness ? &scan_.statement->atoms[nearness->atom] : nullptr;
  return atom != nullptr && atom->kind == kind ? atom : nullptr;
}

/// Null for a source that has no table, or that an outer join is to lack. Throws if none can be
/// had.
RowRef Birth::rowOfSource(const sql::Query& query, size_t at, const Wishes& wishes,
                          uint32_t reused) {
  const sql::Source& source = query.from[at];
  if (!source.table) return nullptr;
  if (const sql::Atom* lone = aimedAs(sql::AtomKind::NoPartner);
      lone != nullptr && lone->slot == source.slot) {
    isNear_ = true;
    return nullptr;
  }
  if (&query == &scan_.statement->query && at < likeness.shared.size() && likeness.shared[at])
    return likeness.shared[at];
  const TableState& state = stateOf(run_, source.table);
  const bool reuses = (reused >> source.slot & 1) != 0 || !state.takesRows;
  for (const RowRef& one : reuses ? state.current : RowList()) {
    evaluator_.slots[source.slot] = one.get();
    if (evaluator_.meetsAll(source.local).isTrue()) return one;
  }
  for (size_t item = 0; source.isOuter && item < wishes.size(); ++item) {
    const sql::Expr* column = mainColumnOf(query.items[item].value);
    if (column != nullptr && column->slot == source.slot && wishes[item] &&
        wishes[item]->isNull.isTrue())
      return nullptr;
  }
  if (!state.takesRows) throw SqlError{};
  Draft& own = addDraft(source.table, source.slot);
  for (const sql::AtomKind kind : {sql::AtomKind::TestedNull, sql::AtomKind::UsedNull}) {
    if (const sql::Atom* null = aimedAs(kind); null != nullptr && null->slot == source.slot)
      isNear_ = set(own, null->index, nullDatum(), true);
  }
  for (const auto& [column, value] : likeness.cells) {
    if (column->slot == source.slot) set(own, column->index, value, true);
  }
  return own.row;
}

bool Birth::draft(const sql::Query& query, const Wishes& wishes, uint32_t reused) {
  RowList match;
  for (size_t at = 0; at < query.from.size(); ++at)
    match.push_back(rowOfSource(query, at, wishes, reused));
  evaluator_.bind(query, match);
  for (size_t at = 0; at < wishes.size(); ++at) {
    const sql::Expr* column = mainColumnOf(query.items[at].value);
    Draft* own = draftOf(column);
    if (own == nullptr || !wishes[at] || set(*own, column->index, *wishes[at], false) ||
        wishes[at]->kind != sql::Kind::Text)
      continue;
    const int room = tableOf(run_, own->table).columns[column->index].type.length;
    if (room > 0)
      set(*own, column->index,
          partOf(*wishes[at], 0, std::min<uint32_t>(room, wishes[at]->extent.size)), false);
  }
  std::vector<sql::Expr> conditions;
  for (size_t at = 0; at < query.from.size(); ++at) {
    if (match[at]) std::ranges::copy(query.from[at].on, std::back_inserter(conditions));
  }
  if (!conditions.empty()) std::ranges::copy(query.where, std::back_inserter(conditions));
  sql::inEachClause(query, [&](const sql::Expr& clause) { fitChoices(clause); });
  bool fits = fitAll(conditions.empty() ? query.where : conditions);
  for (const sql::Item& item : query.items) fitSubqueries(item.value);
  match_ = std::move(match);
  if (&query != &scan_.statement->query) return fits;
  conditions_ = std::move(conditions);
  if (const sql::Atom* cut = aimedAs(sql::AtomKind::Cut)) fits = fits && fitCut(query, *cut);
  return fits && !drafts_.empty() && (!nearness || isNear_);
}

void Birth::draft(TableId table, std::span<const uint32_t> columns, std::span<const Datum> cells) {
  Draft& own = addDraft(table, noSlot);
  for (size_t at = 0; at < columns.size(); ++at) {
    if (!set(own, columns[at], cells[at], true)) throw SqlError{};
  }
}

bool Birth::follow(const sql::Query& query, const ResultRow& last) {
  const auto standing = [&] {
    return evaluator_.orderOf(query, last, evaluator_.resultOf(query, match_));
  };
  for (size_t at = 0; at < query.order.size() && !query.isGrouped && standing() > 0; ++at) {
    const sql::Expr* column = mainColumnOf(query.order[at].value);
    const std::optional<Datum> next =
        stepped(run_, last.order[at], query.order[at].descends ? -1 : 1);
    if (Draft* own = draftOf(column); own != nullptr && next) set(*own, column->index, *next, true);
  }
  evaluator_.bind(query, match_);
  return query.isGrouped || (evaluator_.meetsAll(query.where).isTrue() && standing() <= 0);
}

void Birth::addParents(size_t index) {
  for (const analysis::ParentLink& reference : tableOf(run_, drafts_[index].table).references) {
    const std::vector<Datum>& cells = drafts_[index].row->cells;
    const std::vector<Datum> key =
        mapped(reference.columns, [&](uint32_t at) { return cells[at]; });
    const auto isParent = [&](const RowRef& row) {
      return haveOneKey(run_, cells, reference.columns, row->cells, reference.parentColumns);
    };
    if (std::ranges::any_of(key, [](const Datum& one) { return one.isNull.isTrue(); }) ||
        std::ranges::any_of(stateOf(run_, reference.parent).given, isParent) ||
        std::ranges::any_of(evaluator_.added[reference.parent], isParent))
      continue;
    if (drafts_.size() > noSlot) throw SqlError{};
    draft(reference.parent, reference.parentColumns, key);
  }
}

bool Birth::isKeyTaken(const Draft& draft) {
  const TableState& state = stateOf(run_, draft.table);
  const auto hasKey = [&](const RowRef& other) {
    return other != draft.row &&
           std::ranges::any_of(tableOf(run_, draft.table).keys, [&](const auto& key) {
             return haveOneKey(run_, draft.row->cells, key, other->cells, key);
           });
  };
  return std::ranges::any_of(state.given, hasKey) || std::ranges::any_of(state.written, hasKey) ||
         std::ranges::any_of(evaluator_.added[draft.table], hasKey);
}

bool Birth::wasSeenBy(const RowScan& scan, const Draft& draft) {
  if (!passesSource(run_, scan, draft.table, *draft.row)) return false;
  if (scan.statement->slots == 1) return true;
  // The tables may have changed since, so the search runs each fixture again from its own rows.
  Evaluator without(run_, scan);
  Evaluator with(run_, scan);
  with.added = evaluator_.added;
  const sql::Query& query = scan.statement->query;
  const auto hasSubquery = [](const sql::Item& item) {
    return item.value.slots != 0 && mainColumnOf(item.value) == nullptr;
  };
  return std::ranges::any_of(query.items, hasSubquery) ||
         with.matchesOf(query) != without.matchesOf(query);
}

void Birth::evade() {
  const std::vector<RowScan>& scans = run_.seam.tables.scans;
  for (size_t at = 0; at < scans.size() && scans.size() <= mostScans; ++at) {
    for (Draft& draft : drafts_) {
      if (scans[at].hosts != scan_.hosts && wasSeenBy(scans[at], draft) && !evade(scans[at], draft))
        return;
    }
  }
}

uint32_t Birth::refusedSlots(bool isPast) {
  const std::vector<RowScan>& scans = run_.seam.tables.scans;
  for (size_t at = 0; at < drafts_.size(); ++at) addParents(at);
  uint32_t refused = 0;
  for (const Draft& draft : drafts_) {
    const auto hasSeen = [&](const RowScan& scan) {
      return (isPast || scan.hosts != scan_.hosts) && wasSeenBy(scan, draft);
    };
    if (!stateOf(run_, draft.table).takesRows || scans.size() > mostScans || isKeyTaken(draft) ||
        std::ranges::any_of(scans, hasSeen))
      refused |= 1U << draft.slot;
  }
  return refused;
}

bool Birth::isValid() {
  return std::ranges::all_of(
      drafts_, [&](const Draft& one) { return isValidRow(run_, one.table, *one.row); });
}

TableView Birth::admit() {
  TableView born;
  for (const Draft& draft : drafts_)
    born[draft.table].push_back(addGiven(run_, draft.table, *draft.row));
  return born;
}

TableView bearMatch(Run& run, const RowScan& scan, const WantedMatch& wanted) {
  const sql::Query& query = scan.statement->query;
  TableView born;
  uint32_t reused = 0;
  // First as wished, then with partners that are there, and then with plain values.
  const int attempts = wanted.likeness.shared.empty() ? 3 : 2;
  for (int attempt = 0; attempt < attempts && born.empty(); ++attempt) {
    if (attempt == 1 && (reused == 0 || query.from.size() < 2)) continue;
    tryUnobserved(run, [&] {
      Birth birth(run, scan, wanted.serial);
      if (attempt < 2) birth.nearness = wanted.nearness;
      birth.likeness = wanted.likeness;
      if (!birth.draft(query, attempt < 2 ? wanted.wishes : Wishes(), attempt == 1 ? reused : 0))
        return false;
      birth.evade();
      if (wanted.accepts && !wanted.accepts(birth)) return false;
      reused = birth.refusedSlots(false);
      if (reused == 0) born = birth.admit();
      return true;
    });
  }
  return born;
}

void bearRow(Run& run, const RowScan& scan, TableId table, std::span<const uint32_t> columns,
             std::span<const Datum> cells) {
  if (!stateOf(run, table).takesRows) return;
  tryUnobserved(run, [&] {
    Birth birth(run, scan, 0);
    birth.draft(table, columns, cells);
    return birth.refusedSlots(false) == 0 && !birth.admit().empty();
  });
}

}  // namespace cobeq::machine
