// The tables and CICS files that are a decision's state.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "cobeq/analysis/sql.hpp"
#include "cobeq/formats/tables.hpp"
#include "cobeq/front/program/request.hpp"

namespace cobeq::analysis {

using ShapeId = Id<struct ShapeTag>;

struct TableColumn {
  program::Column type;
  sql::Kind kind = sql::Kind::Text;
  /// Of its values in a row: a packed number, or text. A moment is spelled as Db2's ISO format has
  /// it, and a VARCHAR has no trailing spaces that count.
  program::FormatId format;
  ShapeId shape;

  bool isVarying() const { return type.name == "VARCHAR"; }
};

/// A foreign key between two tables of the decision.
struct ParentLink {
  std::vector<uint32_t> columns;
  TableId parent;
  std::vector<uint32_t> parentColumns;
  std::string onDelete;
};

/// A file has one column, which is its record.
struct Table {
  formats::TableRecord record;
  std::vector<TableColumn> columns;  ///< In the order of the record's.
  std::vector<std::vector<uint32_t>> keys;
  std::vector<ParentLink> references;
};

using Definitions = std::shared_ptr<const std::vector<formats::TableRecord>>;

/// The tables and files that DDL, IDCAMS and CSD statements define, in any text that holds them.
/// A CREATE TABLE takes the place of what the texts before it say of the table's columns.
std::vector<formats::TableRecord> definitionsIn(std::span<const std::string> texts);

/// A moment's shape in Db2's ISO format, with `0` for each digit.
std::string_view shapeOfMoment(sql::Kind kind);
/// In that shape, from any string that Db2 takes for it, and from ISO 8601. If there is none, the
/// SQLCODE: -180 for the wrong form, and -181 for a day or time that does not exist.
std::variant<std::string, int> momentOf(sql::Kind kind, std::string_view text);

}  // namespace cobeq::analysis
