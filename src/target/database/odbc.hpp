// A connection through ODBC, on which every value travels as a bound parameter.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/base/process.hpp"

namespace cobeq::target {

/// What the driver has refused. Its message may quote the connection string.
struct SqlError {
  std::string state;  ///< SQLSTATE.
  std::string message;

  /// A value does not fit its column, or breaks a constraint.
  bool isOfData() const { return state.starts_with("22") || state.starts_with("23"); }
};

enum class SqlType : uint8_t { Text, PaddedText, Number, Truth };

struct SqlValue {
  std::optional<std::string> text;  ///< UTF-8; nothing for null.
  bool isNumber = false;
};

struct SqlRows {
  std::vector<std::pair<std::string, SqlType>> columns;
  std::vector<std::vector<std::optional<std::string>>> rows;
  int64_t changed = 0;
};

/// Nothing is committed unasked. Each function throws an SqlError.
class Connection {
 public:
  Connection(const std::string& connectionString, TimeLimit limit);

  /// Each text is prepared once. No more than `mostRows` are fetched.
  SqlRows execute(const std::string& sql, std::span<const SqlValue> values = {},
                  size_t mostRows = SIZE_MAX);
  void commit();
  void rollBack();

  bool isPostgres() const;
  std::string quoted(std::string name) const;
  /// The tables that its foreign keys refer to; none if the driver cannot tell.
  std::vector<std::string> parentsOf(const std::string& table);
  /// A table's name as the catalogue has it: without its schema, and unquoted or in the usual case.
  std::string storedNameOf(const std::string& table) const;

 private:
  using Handle = std::shared_ptr<void>;

  Handle newStatement() const;
  std::string information(uint16_t kind) const;

  TimeLimit limit_;
  Handle environment_;
  Handle connection_;
  std::map<std::string, Handle> statements_;
};

}  // namespace cobeq::target
