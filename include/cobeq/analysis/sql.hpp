// A request for stored data as a tree, with its names resolved to a decision's tables.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/base/decimal.hpp"
#include "cobeq/base/id.hpp"
#include "cobeq/front/storage/format.hpp"

namespace cobeq::analysis {
using TableId = Id<struct TableTag>;
}

namespace cobeq::analysis::sql {

enum class TokenKind : uint8_t { Word, Number, Text, Hex, Symbol };

struct Token {
  TokenKind kind = TokenKind::Word;
  std::string text;  ///< A word is in upper case, and a literal has no quotes.
};

/// Of a request's `text`, or of a file of definitions. Comments are dropped.
std::vector<Token> tokensOf(std::string_view text);
std::string spelling(const Token& token);

enum class Kind : uint8_t { Unknown, Number, Text, Date, Time, Timestamp };

inline bool isMoment(Kind kind) { return kind >= Kind::Date; }

enum class Op : uint8_t {
  Null,
  Default,
  Number,
  Text,
  Host,       ///< The request's parameter `index`.
  Column,     ///< Column `index` of the row in `slot`.
  Current,    ///< The clock, as `kind`.
  Function,   ///< An operator too: `+`, `-`, `*`, `/`, `CONCAT`.
  Aggregate,  ///< COUNT(*) has no operand.
  Duration,   ///< So many DAYS, MONTHS or the like, by its `name`.
  Case,       ///< Pairs of a condition and a result, then what ELSE has.
  Subquery,
  // The atoms of a condition.
  Compare,
  IsNull,
  Like,
  In,  ///< Of a query.
  Exists,
  // Its connectives.
  And,
  Or,
  Not,
};

/// How a comparison's left operand stands to its right. Any other atom is true at `Equal`, and
/// false at `Below`.
enum class Side : uint8_t { Below, Equal, Above };
inline constexpr uint32_t sideCount = 3;

struct Query;

struct Expr {
  Op op = Op::Null;
  std::string name;  ///< Of a column or function; the value of a text.
  std::vector<Expr> operands;
  std::vector<Query> query;  ///< One or none.
  std::string qualifier;
  Decimal number;
  storage::Bytes bytes;  ///< Of a text, in the dialect's code page.
  Kind kind = Kind::Unknown;
  uint32_t index = 0;
  uint32_t slot = 0;
  uint32_t slots = 0;  ///< A bit for each slot that it reads, those of its subqueries included.
  uint8_t sides = 0;   ///< Of a comparison: a bit for each Side on which it holds.
  bool isDistinct = false;
  std::optional<uint32_t> atom;  ///< Of a test, among its statement's `atoms`.

  bool holdsOn(Side side) const { return (sides >> static_cast<int>(side) & 1) != 0; }
};

/// A table in FROM. Each of a statement has a slot of its own for the row at hand.
struct Source {
  std::string name;
  std::string alias;
  TableId table;  ///< None for SYSDUMMY1, which has one row.
  uint32_t slot = 0;
  bool isOuter = false;
  std::vector<Expr> on;
  /// What a row must meet by itself to take part.
  std::vector<Expr> local;
};

struct Item {
  Expr value;
  std::string alias;
  bool descends = false;
};

struct Query {
  std::vector<Item> items;  ///< `*` is a Column of that name, until the names are resolved.
  std::vector<Source> from;
  std::vector<Expr> where;  ///< They are joined by AND, with the conditions of inner joins.
  std::vector<Expr> groupBy;
  std::vector<Expr> having;
  std::vector<Item> order;
  size_t most = SIZE_MAX;
  bool isDistinct = false;
  bool isGrouped = false;  ///< It has GROUP BY, HAVING or an aggregate.
};

enum class Verb : uint8_t {
  Select,  ///< SET and VALUES INTO too.
  Open,
  Fetch,
  Close,
  Insert,
  Update,
  Delete,
  // Of a CICS file.
  Read,
  Write,
  Rewrite,
  Erase,
  Unlock,
  StartBrowse,
  ResetBrowse,
  ReadNext,
  ReadPrevious,
  EndBrowse,
  // These get their replies from `given`.
  Identity,  ///< It asks for IDENTITY_VAL_LOCAL().
  Commit,
  Rollback,
};

/// What an atom is, and what a statement does in its place if the atom is turned.
enum class AtomKind : uint8_t {
  Test,        ///< Of a WHERE, ON, HAVING or WHEN. It goes the other way on one side.
  TestedNull,  ///< A null in column `index`. The tests that read it go the other way.
  UsedNull,    ///< A null in column `index`. A value takes its place.
  NoPartner,   ///< A LEFT JOIN finds no row. It is an inner join.
  Cut,         ///< Item `index` has more decimals than `scale`. It is rounded.
  Wildcard,    ///< A `%` in the pattern of the test `index` stands for some letters. It stands for
               ///< none.
  Anchor,      ///< That pattern lies within a longer text. It matches anywhere.
  LastLetter,  ///< A text differs in that pattern's last letter. Any letter matches.
  Distinct,    ///< Two rows have one value. Both count.
  Several,     ///< An aggregate has several rows. Only one counts.
  GroupKey,    ///< Two groups differ only in key `index`. They are one.
  OrderKey,    ///< Key `index` puts two rows in order. It is left out, or reversed if the last.
  Limit,       ///< FETCH FIRST leaves a row out. It is given.
};

/// A part of a statement that only certain rows show.
struct Atom {
  std::string text;
  uint8_t sides = 0;  ///< 0 unless it is a comparison.
  AtomKind kind = AtomKind::Test;
  uint32_t slot = 0;  ///< Of its column or source, or else of its query's first source.
  uint32_t index = 0;
  int scale = 0;
  uint8_t sidesTaken = 0;   ///< A bit for each side that is shown by a row which the query takes,
  uint8_t sidesMissed = 0;  ///< and for each that is shown by a row which it does not.
  uint8_t sidesMet = 0;  ///< Those on which a row can meet the conditions of the atom's own query.

  /// Those that are no tests have one.
  uint32_t countOfSides() const { return kind != AtomKind::Test ? 1 : sides != 0 ? sideCount : 2; }
  bool isOfPattern() const { return kind >= AtomKind::Wildcard && kind <= AtomKind::LastLetter; }
  /// It takes a second row beside one that the query has.
  bool needsPair() const { return kind >= AtomKind::Distinct; }
};

struct Statement {
  Verb verb = Verb::Select;
  /// Of an UPDATE or DELETE: the rows that it changes. Of an INSERT: its values, as `items`.
  Query query;
  std::string target;
  TableId table;  ///< The one that it changes, or the file.
  std::vector<std::string> columnNames;
  std::vector<uint32_t> columns;  ///< Those that get the query's items.
  std::string cursorName;
  std::optional<uint32_t> cursor;  ///< The index of the OPEN's port.
  bool isHeld = false;             ///< The cursor outlasts a commit.
  uint32_t slots = 0;
  std::vector<Atom> atoms;

  bool changesRows() const {
    return (verb >= Verb::Insert && verb <= Verb::Delete) ||
           (verb >= Verb::Write && verb <= Verb::Erase);
  }
};

/// Visits the expressions that are the query's own, but for the `local` ones.
template <class Q, class Visitor>
void inEachClause(Q& query, const Visitor& visit) {
  for (auto& item : query.items) visit(item.value);
  for (auto& source : query.from) {
    for (auto& one : source.on) visit(one);
  }
  for (auto* list : {&query.where, &query.groupBy, &query.having}) {
    for (auto& one : *list) visit(one);
  }
  for (auto& item : query.order) visit(item.value);
}

/// Visits the expression and all in it, those of its subqueries too, the innermost first.
template <class E, class Visitor>
void inEachExpr(E& expr, const Visitor& visit) {
  for (auto& operand : expr.operands) inEachExpr(operand, visit);
  for (auto& query : expr.query) inEachClause(query, [&](E& one) { inEachExpr(one, visit); });
  visit(expr);
}

/// Visits the query and its subqueries.
template <class Q, class Visitor>
void inEachQuery(Q& query, const Visitor& visit) {
  visit(query);
  inEachClause(query, [&](auto& clause) {
    inEachExpr(clause, [&](auto& one) {
      for (auto& inner : one.query) visit(inner);
    });
  });
}

std::vector<TableId> tablesBySlot(const Statement& statement);
/// The first column of an expression outside its subqueries; null if it has none.
const Expr* mainColumnOf(const Expr& expr);

}  // namespace cobeq::analysis::sql
