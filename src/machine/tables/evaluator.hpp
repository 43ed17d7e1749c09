// Evaluates the expressions and queries of one execution of a statement.
#pragma once

#include "tables/values.hpp"

namespace cobeq::machine {

/// Both are false where a null leaves it unknown.
struct Truth {
  Tracked isTrue;
  Tracked isFalse;
};

/// An atom, and the side on which it goes the other way.
using TurnedSide = std::optional<std::pair<uint32_t, uint8_t>>;

/// While it lives, the run tells no observer of anything, and keeps no hazard.
class Unobserved {
 public:
  explicit Unobserved(Run& run);
  ~Unobserved();
  Unobserved(const Unobserved&) = delete;
  Unobserved& operator=(const Unobserved&) = delete;

 private:
  Run& run_;
  Observer* observer_;
  size_t notes_;
  bool restsOnRule_;
  bool leavesOrderOpen_;
};

/// Its functions throw an SqlError.
class Evaluator {
 public:
  Evaluator(Run& run, const RowScan& scan)
      : run_(run), statement_(*scan.statement), hosts_(*scan.hosts), slots(scan.statement->slots) {}

  // sql_expressions.cpp
  Datum valueOf(const sql::Expr& expr);
  Truth truthOf(const sql::Expr& expr);
  Tracked meetsAll(std::span<const sql::Expr> conditions);

  // sql_queries.cpp
  /// The rows that meet the query's conditions: one of each source, for each way that they do.
  std::vector<RowList> matchesOf(const sql::Query& query);
  std::vector<ResultRow> resultsOf(const sql::Query& query);
  /// Of a match that stands alone, or of the first of a group.
  ResultRow resultOf(const sql::Query& query, const RowList& match);
  /// -1, 0 or 1, as ORDER BY has them.
  int orderOf(const sql::Query& query, const ResultRow& a, const ResultRow& b);
  void bind(const sql::Query& query, const RowList& match);

 private:
  /// Null unless the atom that is turned is of this kind.
  const sql::Atom* turnedAs(sql::AtomKind kind) const;
  bool turns(sql::AtomKind kind, uint32_t slot, uint32_t index = 0) const;
  Datum cellOf(const sql::Expr& column);
  Truth testOf(const sql::Expr& expr);
  Datum choiceOf(const sql::Expr& expr);
  Datum functionOf(const sql::Expr& expr);
  Truth atomOf(const sql::Expr& expr);
  Truth comparisonOf(const sql::Expr& expr);
  Truth membershipOf(const sql::Expr& expr);
  bool isNull(const Datum& datum) { return run_.decide(Assumption::Chosen, datum.isNull); }

  Datum aggregateOf(const sql::Expr& expr);
  void join(const sql::Query& query, RowList& match, std::vector<RowList>& matches);
  std::vector<ResultRow> groupsOf(const sql::Query& query, const std::vector<RowList>& matches);
  bool areSame(std::span<const Datum> a, std::span<const Datum> b);
  void putInOrder(const sql::Query& query, std::vector<ResultRow>& results);

  Run& run_;
  const sql::Statement& statement_;
  const std::vector<Datum>& hosts_;
  bool isChoosingRows_ = false;
  bool isAveraging_ = false;  ///< There, the usual mistake is to count a null as zero.
  struct Group {
    const sql::Query* query = nullptr;
    std::span<const RowList> matches;
  };
  Group group_;

 public:
  std::vector<const StoredRow*> slots;  ///< Null for a row that an outer join lacks.
  TurnedSide turned;
  const TableView* view = nullptr;  ///< In place of the tables as they are.
  TableView added;                  ///< RowList that are taken to be there too.
  uint32_t warnings = 0;            ///< As in a Status.
  bool takesOrder = true;           ///< The order of the query's results can matter.
};

}  // namespace cobeq::machine
