// Rows that come into being when a statement asks for them, as if they had always been there.
#pragma once

#include <deque>
#include <functional>

#include "tables/evaluator.hpp"

namespace cobeq::machine {

/// What the World would have a query give: for each item, a value or nothing.
using Wishes = std::vector<std::optional<Datum>>;

/// The atom that a new row is to show. Of a test: the side, where it lies as near to the edge as
/// can be.
struct Nearness {
  uint32_t atom = 0;
  sql::Side side = sql::Side::Equal;
};

/// What a new match has in common with one that is there, and what not.
struct Likeness {
  std::vector<std::pair<const sql::Expr*, Datum>> cells;  ///< By their columns.
  RowList shared;  ///< For each source, the row that it takes again, or null.
};

/// One attempt to add rows. The run is Unobserved meanwhile, and an SqlError ends the attempt.
class Birth {
 public:
  /// `serial` tells the rows of one execution apart.
  Birth(Run& run, const RowScan& scan, uint32_t serial);

  /// Drafts a row for each source, and fits them to the conditions. The sources whose slots are in
  /// `reused` take rows that are there.
  bool draft(const sql::Query& query, const Wishes& wishes, uint32_t reused = 0);
  /// Drafts a row that has these cells.
  void draft(TableId table, std::span<const uint32_t> columns, std::span<const Datum> cells);
  /// Moves the drafted match behind `last` in the query's order.
  bool follow(const sql::Query& query, const ResultRow& last);
  /// A bit for the slot of each draft that cannot have been there: the run would have seen it, or
  /// its key is taken. The scan itself counts only if it `isPast`.
  uint32_t refusedSlots(bool isPast);
  bool isValid();
  /// The drafts as they are now among the given rows.
  TableView admit();

  /// The rows of the last query that was drafted.
  const RowList& match() const { return match_; }
  Evaluator& evaluator() { return evaluator_; }

  /// Changes cells so that the run's earlier scans miss the drafts, while they stay a match.
  void evade();

  std::optional<Nearness> nearness;
  Likeness likeness;

 private:
  struct Draft {
    TableId table;
    uint32_t slot = 0;
    std::shared_ptr<StoredRow> row;
    std::vector<bool> isFixed;
  };

  /// Null unless `nearness` is for an atom of that kind.
  const sql::Atom* aimedAs(sql::AtomKind kind) const;
  RowRef rowOfSource(const sql::Query& query, size_t at, const Wishes& wishes, uint32_t reused);
  Draft& addDraft(TableId table, uint32_t slot);
  bool set(Draft& draft, uint32_t column, const Datum& value, bool fixes);
  /// Null unless the expression has a column of a draft that is not fixed.
  Draft* draftOf(const sql::Expr* column);
  void addParents(size_t draft);
  bool isKeyTaken(const Draft& draft);
  bool wasSeenBy(const RowScan& scan, const Draft& draft);

  // fitting.cpp
  void draftInner(const sql::Expr& subquery, const Wishes& wishes);
  void fitChoices(const sql::Expr& value);
  void fitSubqueries(const sql::Expr& value);
  bool fitCut(const sql::Query& query, const sql::Atom& cut);
  bool isMatch();
  bool evade(const RowScan& scan, Draft& draft);
  bool fitAll(std::span<const sql::Expr> conditions);
  bool fit(const sql::Expr& condition, bool wanted);
  bool fitAny(const sql::Expr& condition, bool wanted);
  void fitAtom(const sql::Expr& atom, bool wanted);
  void fitComparison(const sql::Expr& atom, bool wanted);
  bool tryValues(const sql::Expr& atom, bool wanted, size_t operand);
  bool holds(const sql::Expr& condition, bool wanted);
  bool hasNearAtom(const sql::Expr& condition) const;

  Run& run_;
  const RowScan& scan_;
  uint32_t serial_;
  Evaluator evaluator_;
  std::deque<Draft> drafts_;
  RowList match_;
  std::vector<sql::Expr>
      conditions_;  ///< Those that `match_` meets, if its query has an outer join.
  bool isNear_ = false;
};

/// Calls `attempt` with the run Unobserved. False if that meets an SqlError.
template <class Attempt>
bool tryUnobserved(Run& run, const Attempt& attempt) {
  const Unobserved unobserved(run);
  try {
    return attempt();
  } catch (const SqlError&) {
    return false;
  }
}

struct WantedMatch {
  Wishes wishes;
  uint32_t serial = 0;
  std::optional<Nearness> nearness;
  /// The last word on a match that can be there.
  std::function<bool(Birth&)> accepts;
  Likeness likeness;
};

/// Adds rows so that the scan's query has one more match. Empty if that cannot be done.
TableView bearMatch(Run& run, const RowScan& scan, const WantedMatch& wanted);
/// Adds a row that has these cells, if it can have been there.
void bearRow(Run& run, const RowScan& scan, TableId table, std::span<const uint32_t> columns,
             std::span<const Datum> cells);

/// Some query or command of the run can have looked at the row.
bool canHaveSeen(Run& run, TableId table, const StoredRow& row);
/// Null counts as a value, as it does in a unique index of Db2.
bool haveOneKey(Run& run, std::span<const Datum> a, std::span<const uint32_t> columnsOfA,
                std::span<const Datum> b, std::span<const uint32_t> columnsOfB);

// companions.cpp
/// The atom is shown by a second match beside a first, and not by the first alone.
bool takesCompanion(const sql::Statement& statement, const Nearness& aim);
/// Adds that second match. `wanted` has the atom. Empty if it cannot be done.
TableView bearCompanion(Run& run, const RowScan& scan, const RowList& first, WantedMatch wanted);
/// Likewise beside the query's first result, if `aim` takes a companion.
void bearCompanion(Run& run, const RowScan& scan, const std::optional<Nearness>& aim);

// neighbours.cpp
/// After a run with a World: adds rows that just miss each atom of its queries, and records beside
/// the keys that it has asked for. None of them would have changed the run.
void addNeighbours(Run& run);

}  // namespace cobeq::machine
