#include "database/own_sql.hpp"

#include <regex>

#include "cobeq/base/text.hpp"

namespace cobeq::target {
namespace {

const std::string& tablePattern() {
  static const std::string name = R"((?:[A-Za-z_][\w$#]*|"[^"\x00-\x1f.]+"))";
  static const std::string pattern = name + R"((?:\.)" + name + "){0,2}";
  return pattern;
}

[[noreturn]] void refuseSql(const formats::Placed& written, std::string message,
                            std::string advice) {
  throw InputError({formats::errorAt(written, std::move(message), std::move(advice))});
}

/// Of the `NAME` or `"ANY NAME"` that follows a colon; 0 if there is none.
size_t lengthOfName(std::string_view rest) {
  if (rest.starts_with('"')) return rest.find('"', 1) + 1;
  size_t length = 0;
  while (length < rest.size() &&
         (isLetter(rest[length]) || isDigit(rest[length]) ||
          std::string_view("_-$#@").find(rest[length]) != std::string::npos))
    ++length;
  while (length > 0 && rest[length - 1] == '-') --length;
  return length;
}

/// A semicolon is refused even in quotes, since databases disagree on where a string ends.
OwnSql statementIn(const formats::Placed& written) {
  std::string_view rest = written.text;
  if (rest.ends_with(';')) rest.remove_suffix(1);
  if (rest.find(';') != std::string::npos)
    refuseSql(written, "this SQL has a semicolon inside it", "write one statement in each string");
  OwnSql sql;
  const auto through = [&](std::string_view end, size_t from) {
    const size_t at = rest.find(end, from);
    return at == std::string::npos ? rest.size() : at + end.size();
  };
  while (!rest.empty()) {
    size_t length = rest.starts_with("::") ? 2 : 1;
    if (rest.starts_with("--") || rest.starts_with("/*")) {
      length = through(rest.starts_with("--") ? "\n" : "*/", 2);
      sql.pieces.back() += ' ';
    } else if (const size_t name =
                   length == 1 && rest[0] == ':' ? lengthOfName(rest.substr(1)) : 0) {
      std::erase(sql.names.emplace_back(rest.substr(1, name)), '"');
      length += name;
      sql.pieces.emplace_back();
    } else {
      if (rest[0] == '\'' || rest[0] == '"') length = through(rest.substr(0, 1), 1);
      sql.pieces.back() += rest.substr(0, length);
    }
    rest.remove_prefix(length);
  }
  return sql;
}

/// The library's matcher recurses for each character.
std::string startOf(const OwnSql& sql) {
  return std::string(trim(sql.pieces.front()).substr(0, 400)) + " ";
}

}  // namespace

bool isTableName(const std::string& text) {
  return text.size() <= 400 && std::regex_match(text, std::regex(tablePattern()));
}

OwnSql changeIn(const formats::Placed& written) {
  OwnSql sql = statementIn(written);
  const std::string start = startOf(sql);
  const std::regex form(
      R"(^(?:INSERT\s+INTO|UPDATE)\s+()" + tablePattern() + R"()\s*[\s(](?!\s*\.))",
      std::regex::icase);
  std::smatch match;
  if (!std::regex_search(start, match, form)) {
    refuseSql(written, "this SQL does not start with INSERT INTO or UPDATE and a table",
              "cobeq must know each table that it fills, so that it can check and empty it");
  }
  sql.table = match[1];
  return sql;
}

OwnSql queryIn(const formats::Placed& written) {
  OwnSql sql = statementIn(written);
  if (!std::regex_search(startOf(sql), std::regex(R"(^[\s(]*(SELECT|WITH)\b)", std::regex::icase)))
    refuseSql(written, "this SQL is no query", "start it with SELECT or WITH");
  if (!sql.names.empty())
    refuseSql(written, "a query takes no `:" + sql.names.front() + "`", "select all the rows");
  return sql;
}

}  // namespace cobeq::target
