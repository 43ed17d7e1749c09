// What is known of a table or a CICS file: from its definitions, and as a suite records it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cobeq::formats {

struct ColumnRecord {
  std::string name;
  std::string type;  ///< `CHAR(8)`, `DECIMAL(9,2)`, `DATE`.
  bool isNullable = false;
  /// What a new row has if it is given nothing: `NULL`, `IDENTITY`, `DEFAULT` for that of its type,
  /// or a literal. Empty if that is not known.
  std::string fallback;
  bool isInferred = false;  ///< Its type comes from the program's host variables.
  bool isGuessed = false;   ///< Only a join names it, so it may belong to another table of that.

  bool operator==(const ColumnRecord&) const = default;
};

struct ForeignKey {
  std::vector<std::string> columns;
  std::string parent;
  std::vector<std::string> parentColumns;  ///< Empty for the parent's first key.
  std::string onDelete = "RESTRICT";       ///< Or `CASCADE`, or `SET NULL`.

  bool operator==(const ForeignKey&) const = default;
};

struct TableRecord {
  std::string name;
  bool isFile = false;
  std::vector<ColumnRecord> columns;
  std::vector<std::vector<std::string>> keys;  ///< The unique ones, the primary key first.
  std::vector<ForeignKey> foreignKeys;
  uint32_t keyOffset = 0;
  uint32_t keyLength = 0;        ///< Of a file; 0 if it is not known.
  bool isKeyGuessed = false;     ///< Neither a definition nor the program says where that is.
  bool keepsRolledBack = false;  ///< A file that is defined as not recoverable.
  bool isChanged = false;        ///< The decision can change it.
  /// Why its definition keeps it from being state, such as a trigger.
  std::string obstacle;

  bool operator==(const TableRecord&) const = default;
};

/// Data access that is not modelled as state, and so stays a request with a reply.
struct ScriptedRequest {
  std::string call;
  std::string reason;

  bool operator==(const ScriptedRequest&) const = default;
};

}  // namespace cobeq::formats
