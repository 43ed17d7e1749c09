#include "database/odbc.hpp"

#include <fmt/core.h>
#include <sql.h>
#include <sqlext.h>

#include <array>
#include <bit>

#include "cobeq/base/text.hpp"
#include "cobeq/target/database.hpp"

namespace cobeq::target {
namespace {

/// ODBC takes its input as bytes that it promises not to change.
SQLCHAR* sqlText(const std::string& text) {
  return reinterpret_cast<SQLCHAR*>(const_cast<char*>(text.c_str()));
}

SQLPOINTER sqlNumber(uintptr_t number) { return std::bit_cast<SQLPOINTER>(number); }

template <size_t Size>
std::string textIn(const std::array<SQLCHAR, Size>& buffer) {
  return reinterpret_cast<const char*>(buffer.data());
}

void check(SQLRETURN result, SQLSMALLINT kind, SQLHANDLE handle) {
  if (SQL_SUCCEEDED(result) || result == SQL_NO_DATA) return;
  std::array<SQLCHAR, SQL_SQLSTATE_SIZE + 1> state{};
  std::array<SQLCHAR, 2048> message{};
  SQLGetDiagRec(kind, handle, 1, state.data(), nullptr, message.data(), message.size(), nullptr);
  throw SqlError{textIn(state), textIn(message)};
}

std::shared_ptr<void> newHandle(SQLSMALLINT kind, SQLHANDLE parent) {
  SQLHANDLE handle = nullptr;
  if (!SQL_SUCCEEDED(SQLAllocHandle(kind, parent, &handle)))
    throw SqlError{"HY001", "the ODBC driver gives no handle"};
  return {handle, [kind](SQLHANDLE own) {
            if (kind == SQL_HANDLE_DBC) {
              SQLEndTran(kind, own, SQL_ROLLBACK);
              SQLDisconnect(own);
            }
            SQLFreeHandle(kind, own);
          }};
}

std::pair<std::string, SqlType> columnOf(SQLHSTMT statement, SQLUSMALLINT column) {
  std::array<SQLCHAR, 512> name{};
  std::array<SQLCHAR, 128> typeName{};
  SQLSMALLINT type = 0;
  check(SQLDescribeCol(statement, column, name.data(), name.size(), nullptr, &type, nullptr,
                       nullptr, nullptr),
        SQL_HANDLE_STMT, statement);
  SQLColAttribute(statement, column, SQL_DESC_TYPE_NAME, typeName.data(), typeName.size(), nullptr,
                  nullptr);
  const bool isNumber =
      (type >= SQL_NUMERIC && type <= SQL_DOUBLE) || type == SQL_BIGINT || type == SQL_TINYINT;
  // PostgreSQL's driver passes a boolean off as text.
  return {textIn(name), type == SQL_BIT || textIn(typeName) == "bool" ? SqlType::Truth
                        : isNumber                                    ? SqlType::Number
                        : type == SQL_CHAR || type == SQL_WCHAR       ? SqlType::PaddedText
                                                                      : SqlType::Text};
}

std::optional<std::string> cellOf(SQLHSTMT statement, SQLUSMALLINT column) {
  std::string text;
  for (SQLRETURN result = SQL_SUCCESS_WITH_INFO; result == SQL_SUCCESS_WITH_INFO;) {
    std::array<SQLCHAR, 1024> piece{};
    SQLLEN left = 0;
    result = SQLGetData(statement, column, SQL_C_CHAR, piece.data(), piece.size(), &left);
    check(result, SQL_HANDLE_STMT, statement);
    if (left == SQL_NULL_DATA) return std::nullopt;
    text += textIn(piece);
  }
  // A driver that does not speak UTF-8 must not put other bytes into the evidence.
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return text;
  return convertEncoding(text, "UTF-8", "UTF-8") ? text : convertEncoding(text, "LATIN1", "UTF-8");
}

SqlRows rowsOf(SQLHSTMT statement, size_t mostRows) {
  SqlRows result;
  SQLSMALLINT count = 0;
  check(SQLNumResultCols(statement, &count), SQL_HANDLE_STMT, statement);
  for (int column = 1; column <= count; ++column)
    result.columns.push_back(columnOf(statement, column));
  SQLLEN changed = 0;
  SQLRowCount(statement, &changed);
  result.changed = changed;
  while (count > 0 && result.rows.size() < mostRows) {
    const SQLRETURN fetched = SQLFetch(statement);
    check(fetched, SQL_HANDLE_STMT, statement);
    if (fetched == SQL_NO_DATA) break;
    auto& row = result.rows.emplace_back();
    for (int column = 1; column <= count; ++column) row.push_back(cellOf(statement, column));
  }
  SQLFreeStmt(statement, SQL_CLOSE);
  return result;
}

uintptr_t secondsIn(TimeLimit limit) {
  return std::chrono::ceil<std::chrono::seconds>(limit).count();
}

std::shared_ptr<void> newEnvironment() {
  std::shared_ptr<void> environment = newHandle(SQL_HANDLE_ENV, nullptr);
  SQLSetEnvAttr(environment.get(), SQL_ATTR_ODBC_VERSION, sqlNumber(SQL_OV_ODBC3), 0);
  return environment;
}

}  // namespace

std::vector<std::string> odbcDrivers() {
  const std::shared_ptr<void> environment = newEnvironment();
  std::vector<std::string> names;
  std::array<SQLCHAR, 256> name{};
  while (
      SQL_SUCCEEDED(SQLDrivers(environment.get(), names.empty() ? SQL_FETCH_FIRST : SQL_FETCH_NEXT,
                               name.data(), name.size(), nullptr, nullptr, 0, nullptr)))
    names.push_back(textIn(name));
  return names;
}

Connection::Connection(const std::string& connectionString, TimeLimit limit)
    : limit_(limit),
      environment_(newEnvironment()),
      connection_(newHandle(SQL_HANDLE_DBC, environment_.get())) {
  SQLHDBC own = connection_.get();
  SQLSetConnectAttr(own, SQL_ATTR_LOGIN_TIMEOUT, sqlNumber(secondsIn(limit)), 0);
  check(SQLDriverConnect(own, nullptr, sqlText(connectionString), SQL_NTS, nullptr, 0, nullptr,
                         SQL_DRIVER_NOPROMPT),
        SQL_HANDLE_DBC, own);
  check(SQLSetConnectAttr(own, SQL_ATTR_AUTOCOMMIT, sqlNumber(SQL_AUTOCOMMIT_OFF), 0),
        SQL_HANDLE_DBC, own);
}

Connection::Handle Connection::newStatement() const {
  Handle statement = newHandle(SQL_HANDLE_STMT, connection_.get());
  SQLSetStmtAttr(statement.get(), SQL_ATTR_QUERY_TIMEOUT, sqlNumber(secondsIn(limit_)), 0);
  return statement;
}

SqlRows Connection::execute(const std::string& sql, std::span<const SqlValue> values,
                            size_t mostRows) {
  constexpr SQLULEN mostDigits = 38;
  // A prepared statement keeps the types of its first values.
  std::string key = sql;
  for (const SqlValue& value : values) key += value.isNumber ? '9' : 'X';
  if (!statements_.contains(key)) {
    const Handle fresh = newStatement();
    check(SQLPrepare(fresh.get(), sqlText(sql), SQL_NTS), SQL_HANDLE_STMT, fresh.get());
    statements_[key] = fresh;
  }
  SQLHSTMT statement = statements_[key].get();
  std::vector<SQLLEN> lengths(values.size());
  std::vector<std::string> texts(values.size());
  for (size_t at = 0; at < values.size(); ++at) {
    const auto& [given, isNumber] = values[at];
    const std::string& text = texts[at] = given.value_or("");
    lengths[at] = given ? std::ssize(text) : SQL_NULL_DATA;
    const size_t point = text.find('.');
    const size_t scale = isNumber && point != std::string::npos ? text.size() - point - 1 : 0;
    check(SQLBindParameter(
              statement, at + 1, SQL_PARAM_INPUT, SQL_C_CHAR, isNumber ? SQL_NUMERIC : SQL_VARCHAR,
              isNumber ? mostDigits : std::max<size_t>(text.size(), 1),
              static_cast<SQLSMALLINT>(scale), sqlText(text), std::ssize(text), &lengths[at]),
          SQL_HANDLE_STMT, statement);
  }
  check(SQLExecute(statement), SQL_HANDLE_STMT, statement);
  return rowsOf(statement, mostRows);
}

void Connection::commit() {
  check(SQLEndTran(SQL_HANDLE_DBC, connection_.get(), SQL_COMMIT), SQL_HANDLE_DBC,
        connection_.get());
}

void Connection::rollBack() {
  check(SQLEndTran(SQL_HANDLE_DBC, connection_.get(), SQL_ROLLBACK), SQL_HANDLE_DBC,
        connection_.get());
}

std::string Connection::information(uint16_t kind) const {
  std::array<SQLCHAR, 128> text{};
  SQLGetInfo(connection_.get(), kind, text.data(), text.size(), nullptr);
  return textIn(text);
}

bool Connection::isPostgres() const { return information(SQL_DBMS_NAME) == "PostgreSQL"; }

std::string Connection::quoted(std::string name) const {
  std::string quote(trim(information(SQL_IDENTIFIER_QUOTE_CHAR)));
  if (quote.empty()) quote = "\"";
  replaceAll(name, quote, quote + quote);
  return fmt::format("{0}{1}{0}", quote, name);
}

std::string Connection::storedNameOf(const std::string& table) const {
  if (table.ends_with('"')) {
    const size_t start = table.rfind('"', table.size() - 2) + 1;
    return table.substr(start, table.size() - start - 1);
  }
  SQLUSMALLINT letters = 0;
  SQLGetInfo(connection_.get(), SQL_IDENTIFIER_CASE, &letters, sizeof letters, nullptr);
  const std::string name = table.substr(table.rfind('.') + 1);
  return letters == SQL_IC_UPPER   ? upperCase(name)
         : letters == SQL_IC_LOWER ? lowerCase(name)
                                   : name;
}

std::vector<std::string> Connection::parentsOf(const std::string& table) {
  constexpr size_t parentColumn = 2;
  const std::string name = storedNameOf(table);
  const size_t point = table.rfind('.');
  const std::string schema = point == std::string::npos ? "" : storedNameOf(table.substr(0, point));
  const Handle statement = newStatement();
  std::vector<std::string> parents;
  if (!SQL_SUCCEEDED(SQLForeignKeys(statement.get(), nullptr, 0, nullptr, 0, nullptr, 0, nullptr, 0,
                                    schema.empty() ? nullptr : sqlText(schema),
                                    schema.empty() ? 0 : SQL_NTS, sqlText(name), SQL_NTS)))
    return parents;
  for (const auto& row : rowsOf(statement.get(), SIZE_MAX).rows)
    parents.push_back(row.at(parentColumn).value_or(""));
  return parents;
}

}  // namespace cobeq::target
