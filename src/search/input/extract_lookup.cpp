// The SQL that can be answered from an extract: comparisons joined by AND, ORDER BY, FETCH FIRST.
#include <algorithm>
#include <array>
#include <regex>

#include "cobeq/base/text.hpp"
#include "input/extracts.hpp"

namespace cobeq::search {
namespace {

using program::Test;

struct SqlOperand {
  std::string column;
  std::optional<uint32_t> parameter;
  std::optional<std::string> literal;
  bool isNumber = false;
};

class LookupReader {
 public:
  LookupReader(const program::Program& program, program::RequestId id,
               std::vector<formats::Object> rows)
      : codePage_(program.dialect().codePage),
        request_(requestOf(program, id)),
        lookup_{.request = id, .rows = std::move(rows)} {
    const std::regex word(R"('([^']|'')*'|[<>=]+|[,()*]|[^\s,()<>=*']+)");
    words_.assign(std::sregex_token_iterator(request_.text.begin(), request_.text.end(), word), {});
  }

  std::optional<Lookup> read() {
    at_ = std::ranges::find(words_, "SELECT") - words_.begin() + 1;
    for (; at_ < words_.size() && words_[at_] != "FROM"; ++at_) {
      if (words_[at_] == "(" || words_[at_] == "DISTINCT" || words_[at_] == "AS")
        return std::nullopt;
    }
    at_ += 2;
    const std::array ends{"",  "WHERE", "ORDER", "FETCH", "FOR",  "WITH",
                          ",", "JOIN",  "INNER", "LEFT",  "GROUP"};
    if (std::ranges::count(ends, next()) == 0) at_ += next() == "AS" ? 2 : 1;
    for (bool more = take("WHERE"); more; more = take("AND")) {
      if (!comparison()) return std::nullopt;
    }
    if (take("ORDER") && !(take("BY") && ordering())) return std::nullopt;
    if (take("FETCH") && take("FIRST")) {
      const auto count = Integer::parse(next());
      lookup_.most = count ? count->toInt64() : 1;
      at_ += count ? 3 : 2;
    }
    const bool isDone =
        at_ >= words_.size() || next() == "FOR" || next() == "WITH" || next() == "OPTIMIZE";
    return isDone ? std::optional(std::move(lookup_)) : std::nullopt;
  }

 private:
  std::string next() const { return at_ < words_.size() ? words_[at_] : ""; }
  bool take(std::string_view word) { return next() == word && ++at_ > 0; }

  std::optional<SqlOperand> operand() {
    const std::string word = next();
    ++at_;
    if (word == "?") {
      while (sent_ < request_.parameters.size() && !request_.parameters[sent_].value) ++sent_;
      return sent_ < request_.parameters.size() ? std::optional(SqlOperand{.parameter = sent_++})
                                                : std::nullopt;
    }
    if (word.starts_with('\''))
      return SqlOperand{
          .literal = std::regex_replace(word.substr(1, word.size() - 2), std::regex("''"), "'")};
    if (Decimal::parse(word)) return SqlOperand{.literal = word, .isNumber = true};
    const std::string column = word.substr(word.rfind('.') + 1);
    const bool isKnown =
        lookup_.rows.empty() || formats::find(lookup_.rows.front(), column) != nullptr;
    return isKnown ? std::optional(SqlOperand{column}) : std::nullopt;
  }

  std::strong_ordering order(const std::string& a, const std::string& b, bool asNumbers) const {
    const auto x = Decimal::parse(trim(a));
    const auto y = Decimal::parse(trim(b));
    if (asNumbers && x && y)
      return *x < *y   ? std::strong_ordering::less
             : *y < *x ? std::strong_ordering::greater
                       : std::strong_ordering::equal;
    const size_t size = std::max(a.size(), b.size());
    return codePage_.encode(a + std::string(size - a.size(), ' ')).value_or(a) <=>
           codePage_.encode(b + std::string(size - b.size(), ' ')).value_or(b);
  }

  bool add(const SqlOperand& left, Test test, const std::optional<SqlOperand>& right) {
    if (!right || left.column.empty() == right->column.empty()) return false;
    if (left.column.empty()) {
      constexpr std::array mirrored{Test::Equal,          Test::NotEqual, Test::Greater,
                                    Test::GreaterOrEqual, Test::Less,     Test::LessOrEqual};
      return add(*right, mirrored[static_cast<size_t>(test)], left);
    }
    if (right->parameter) lookup_.criteria.push_back({left.column, test, *right->parameter});
    std::erase_if(lookup_.rows, [&](const formats::Object& row) {
      const auto cell = cellOf(row, left.column);
      return !cell ||
             (right->literal && !holds(test, order(*cell, *right->literal, right->isNumber)));
    });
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

  bool ordering() {
    std::vector<std::pair<std::string, bool>> keys;
    do {
      const auto key = operand();
      if (!key || key->column.empty()) return false;
      keys.emplace_back(key->column, !take("ASC") && take("DESC"));
    } while (take(","));
    for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
      const bool areNumbers = std::ranges::all_of(lookup_.rows, [&](const formats::Object& row) {
        return Decimal::parse(trim(cellOf(row, key->first).value_or("0"))).has_value();
      });
      // Db2 puts nulls above all values.
      std::ranges::stable_sort(lookup_.rows,
                               [&](const formats::Object& a, const formats::Object& b) {
                                 const auto x = cellOf(key->second ? b : a, key->first);
                                 const auto y = cellOf(key->second ? a : b, key->first);
                                 return x && (!y || std::is_lt(order(*x, *y, areNumbers)));
                               });
    }
    return true;
  }

  const storage::CodePage& codePage_;
  const program::Request& request_;
  Lookup lookup_;
  std::vector<std::string> words_;
  size_t at_ = 0;
  uint32_t sent_ = 0;
};

}  // namespace

std::optional<std::string> cellOf(const formats::Object& row, const std::string& column) {
  const formats::Value* value = formats::find(row, column);
  if (value == nullptr) return std::nullopt;
  if (const auto* number = value->as<formats::Number>()) return number->text;
  const auto* text = value->as<std::string>();
  return text != nullptr ? std::optional(*text) : std::nullopt;
}

bool holds(Test test, std::strong_ordering order) {
  const std::array outcomes{std::is_eq(order),   std::is_neq(order), std::is_lt(order),
                            std::is_lteq(order), std::is_gt(order),  std::is_gteq(order)};
  return outcomes[static_cast<size_t>(test)];
}

std::optional<Lookup> lookupOf(const program::Program& program, program::RequestId request,
                               std::vector<formats::Object> rows) {
  return LookupReader(program, request, std::move(rows)).read();
}

}  // namespace cobeq::search
