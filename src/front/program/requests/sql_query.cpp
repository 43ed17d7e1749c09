// The SQL that can be answered from an extract: comparisons joined by AND, ORDER BY, FETCH FIRST.
#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "cobeq/base/text.hpp"
#include "requests/sql_text.hpp"

namespace cobeq::program {

class SqlText::QueryReader {
 public:
  QueryReader(const SqlText& sql, size_t parameters) : sql_(sql), parameters_(parameters) {}

  std::optional<SqlQuery> read() {
    while (!isAtEnd() && !take("SELECT")) ++at_;
    for (; !isAtEnd() && !take("FROM"); ++at_) {
      if (isOneOf(next(), "( DISTINCT AS")) return std::nullopt;
    }
    if (name().empty()) return std::nullopt;
    if (take("AS") || !isOneOf(next(), "WHERE ORDER FETCH FOR WITH JOIN INNER LEFT GROUP")) name();
    for (bool more = take("WHERE"); more; more = take("AND")) {
      if (!comparison()) return std::nullopt;
    }
    for (bool more = take("ORDER") && take("BY"); more; more = take(",")) {
      const std::string column = name();
      if (column.empty()) return std::nullopt;
      query_.order.emplace_back(column, !take("ASC") && take("DESC"));
    }
    if (take("FETCH") && take("FIRST")) {
      query_.most = 1;
      const std::string& count = next();
      at_ +=
          std::from_chars(count.data(), count.data() + count.size(), query_.most).ec == std::errc()
              ? 3
              : 2;
    }
    if (!isAtEnd() && !isOneOf(next(), "FOR WITH OPTIMIZE")) return std::nullopt;
    return std::move(query_);
  }

 private:
  bool isAtEnd() const { return at_ >= sql_.words_.size(); }
  const std::string& next() const { return sql_.word(at_); }
  bool take(std::string_view word) { return next() == word && ++at_ > 0; }
  std::string name() { return sql_.nameAt(std::exchange(at_, sql_.nameEnd(at_))); }

  /// It has a column, a parameter or a literal.
  std::optional<SqlComparison> operand() {
    if (isAtEnd()) return std::nullopt;
    if (std::string column = name(); !column.empty()) return SqlComparison{std::move(column)};
    const source::Token& token = sql_.words_[at_++].token;
    const bool isNumber = token.kind == source::TokenKind::Number;
    if (isNumber || token.kind == source::TokenKind::Text)
      return SqlComparison{.literal = token.text, .isNumber = isNumber};
    size_t marks = 0;
    for (size_t at = 0; at + 1 < at_; ++at) marks += sql_.word(at) == "?" ? 1 : 0;
    if (token.text != "?" || marks - sql_.outputs_ >= parameters_) return std::nullopt;
    return SqlComparison{.parameter = marks - sql_.outputs_};
  }

  bool add(const SqlComparison& left, Test test, const std::optional<SqlComparison>& right) {
    if (!right || left.column.empty() == right->column.empty()) return false;
    constexpr std::array mirrored{Test::Equal,          Test::NotEqual, Test::Greater,
                                  Test::GreaterOrEqual, Test::Less,     Test::LessOrEqual};
    if (left.column.empty()) return add(*right, mirrored[static_cast<size_t>(test)], left);
    query_.comparisons.push_back(
        {left.column, test, right->parameter, right->literal, right->isNumber});
    return true;
  }

  bool comparison() {
    const auto left = operand();
    if (!left) return false;
    if (take("BETWEEN"))
      return add(*left, Test::GreaterOrEqual, operand()) && take("AND") &&
             add(*left, Test::LessOrEqual, operand());
    constexpr std::array symbols{"=", "<>", "<", "<=", ">", ">="};
    const auto* symbol = std::ranges::find(symbols, next());
    ++at_;
    return symbol != symbols.end() &&
           add(*left, static_cast<Test>(symbol - symbols.begin()), operand());
  }

  const SqlText& sql_;
  size_t parameters_;
  SqlQuery query_;
  size_t at_ = 0;
};

std::optional<SqlQuery> SqlText::query(size_t parameters) const {
  return QueryReader(*this, parameters).read();
}

}  // namespace cobeq::program
