#include "postgres/translate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/analysis/sql.hpp"
#include "cobeq/base/text.hpp"
#include "postgres/cells.hpp"

namespace cobeq::harness::postgres {
namespace {

using analysis::sql::Token;
using analysis::sql::TokenKind;

/// Every other word is a name, and goes into quotes.
constexpr std::string_view sharedKeywords =
    "SELECT DISTINCT ALL AS FROM JOIN INNER LEFT OUTER CROSS ON WHERE GROUP HAVING ORDER BY ASC "
    "DESC AND OR NOT IS NULL IN LIKE BETWEEN EXISTS CASE WHEN THEN ELSE END INSERT INTO VALUES "
    "DEFAULT UPDATE SET DELETE";
/// Those that mean the same in PostgreSQL. db2.sql has the others.
constexpr std::string_view sharedFunctions = "COUNT MIN MAX NULLIF ABS MOD";
constexpr std::pair<std::string_view, std::string_view> functionSynonyms[] = {
    {"VALUE IFNULL NVL", "COALESCE"},
    {"COUNT_BIG", "COUNT"},
    {"UCASE", "UPPER"},
    {"LCASE", "LOWER"},
    {"STRIP", "TRIM"},
    {"INT", "INTEGER"},
    {"DEC NUMERIC", "DECIMAL"},
    {"TO_TIMESTAMP", "TIMESTAMP_FORMAT"}};
/// They are about locks and speed. `#` stands for a number.
constexpr std::string_view idlePhrases[] = {"FOR FETCH ONLY",
                                            "FOR READ ONLY",
                                            "WITH UR",
                                            "WITH CS",
                                            "WITH RS",
                                            "WITH RR",
                                            "SKIP LOCKED DATA",
                                            "USE AND KEEP UPDATE LOCKS",
                                            "USE AND KEEP SHARE LOCKS",
                                            "USE AND KEEP EXCLUSIVE LOCKS",
                                            "OPTIMIZE FOR # ROWS",
                                            "OPTIMIZE FOR # ROW",
                                            "QUERYNO #"};

class Translator {
 public:
  Translator(const program::Program& program, const program::Request& request)
      : program_(program), request_(request), tokens_(analysis::sql::tokensOf(request.text)) {}

  Translation run() {
    if (take("DECLARE")) {
      while (at_ < tokens_.size() && !take("FOR")) {
        result_.isHeld = result_.isHeld || word() == "HOLD";
        ++at_;
      }
    }
    isQuery_ = !isOneOf(word(), "INSERT UPDATE DELETE");
    isAssignment_ = isOneOf(word(), "SET VALUES");
    if (isAssignment_) {
      ++at_;
      put("SELECT");
    }
    while (at_ < tokens_.size()) step();
    return std::move(result_);
  }

 private:
  /// What one pair of parentheses holds.
  struct Level {
    std::string function;
    std::string clause;
    std::string closing = ")";
  };

  /// Empty for a literal, and outside the statement.
  std::string_view word(int ahead = 0) const {
    const size_t at = at_ + ahead;
    const bool isWord = at < tokens_.size() && (tokens_[at].kind == TokenKind::Word ||
                                                tokens_[at].kind == TokenKind::Symbol);
    return isWord ? tokens_[at].text : std::string_view();
  }

  bool take(std::string_view phrase) {
    int count = 0;
    for (const std::string& one : splitWords(phrase)) {
      const bool isNumber =
          at_ + count < tokens_.size() && tokens_[at_ + count].kind == TokenKind::Number;
      if (one == "#" ? !isNumber : word(count) != one) return false;
      ++count;
    }
    at_ += count;
    return true;
  }

  void put(std::string_view text, bool isOperand = false) {
    result_.text.append(text).push_back(' ');
    followsOperand_ = isOperand;
  }

  void step() {
    const Token& token = tokens_[at_];
    if (token.kind == TokenKind::Symbol) return symbol();
    if (token.kind != TokenKind::Word) return literal();
    if (!option() && !phrase()) name();
  }

  void literal() {
    const Token& token = tokens_[at_];
    // PostgreSQL gives a literal without a type that of its neighbours, such as DATE.
    const bool adapts = isOneOf(word(-1), "THEN ELSE") && token.text.size() == 10 &&
                        token.text[4] == '-' && token.text[7] == '-';
    ++at_;
    if (token.kind == TokenKind::Number) return put(token.text, true);
    const auto bytes = token.kind == TokenKind::Hex
                           ? fromHex(token.text)
                           : program_.dialect().codePage.encode(token.text);
    put(quotedText(bytes.value_or("")) + (adapts ? "" : "::bpchar"), true);
  }

  std::string typeOfHost(const program::Parameter& parameter) const {
    const storage::Format& format = program_.formatOf(program_.exprs[parameter.value].place);
    if (!format.isNumeric()) return "bpchar";
    return !format.isBinary() || format.scale != 0 ? "numeric"
           : format.size > 4                       ? "bigint"
                                                   : "integer";
  }

  void host() {
    const bool isBare = word(-1) == "VALUES" && !isQuery_;
    std::vector<std::string> fields;
    for (uint32_t left = request_.hostWidths.at(hosts_++); left > 0; --left, ++sent_)
      fields.push_back(fmt::format("${}::{}", sent_ + 1, typeOfHost(request_.parameters[sent_])));
    ++at_;
    put(isBare ? "(" + join(fields, ", ") + ")" : join(fields, ", "), true);
  }

  bool isReceiver(int ahead) const {
    return word(ahead) == "?" && hosts_ < request_.hostWidths.size() &&
           request_.hostWidths[hosts_] == 0;
  }

  void skipReceivers() {
    for (; isReceiver(0) || (word() == "," && isReceiver(1)); ++at_) hosts_ += word() == "?";
  }

  /// Whether the parenthesis here holds the whole list of a SET or a VALUES INTO.
  bool opensList() const {
    if (!isAssignment_ || levels_.size() > 1 || !isOneOf(word(-1), "VALUES =")) return false;
    for (int depth = 0, ahead = 0; at_ + ahead < tokens_.size(); ++ahead) {
      depth += word(ahead) == "(" ? 1 : word(ahead) == ")" ? -1 : 0;
      if (depth == 0) break;
      if (depth == 1 && word(ahead) == ",") return word(1) != "SELECT";
    }
    return false;
  }

  void symbol() {
    if (isReceiver(0) || (word() == "(" && isReceiver(1))) {
      const bool isList = take("(");
      skipReceivers();
      take(isList ? ") =" : "=");
      return;
    }
    if (word() == "?") return host();
    if (word() == "(") {
      const bool isList = opensList();
      levels_.push_back({.closing = isList ? "" : ")"});
      ++at_;
      return put(isList ? "" : "(");
    }
    std::string sign = tokens_[at_++].text;
    if (sign == ")" && levels_.size() > 1) {
      put(levels_.back().closing, true);
      return levels_.pop_back();
    }
    if (isOneOf(sign, "< > ! ^") && isOneOf(word(), "= < >")) sign += tokens_[at_++].text;
    if (sign.size() == 2 && (sign[0] == '!' || sign[0] == '^'))
      sign = sign[1] == '=' ? "<>" : sign[1] == '<' ? ">=" : "<=";
    if (followsOperand_ && isOneOf(sign, "+ - * /")) result_.computes = true;
    put(sign == "," && levels_.back().function == "COALESCE" ? ") #| (" : sign);
  }

  bool option() {
    if (take("FOR UPDATE")) {
      for (bool more = take("OF"); more; more = take(",") || take(".")) ++at_;
      return true;
    }
    if (take("FETCH FIRST")) {
      const size_t most = take("#") ? parseInteger<size_t>(tokens_[at_ - 1].text).value_or(0) : 1;
      if (!take("ROW ONLY")) take("ROWS ONLY");
      if (isQuery_ && levels_.size() == 1) {
        result_.most = most;
      } else {
        put(fmt::format("LIMIT {}", most));
        result_.limitsSubquery = true;
      }
      return true;
    }
    return std::ranges::any_of(idlePhrases, [&](std::string_view one) { return take(one); });
  }

  /// `CAST(X AS DECIMAL(9, 2))` becomes `DECIMAL(X, 9, 2)`.
  void rewriteCast() {
    int ahead = 1;
    for (int depth = 0; at_ + ahead < tokens_.size() && (depth != 1 || word(ahead) != "AS");
         ++ahead)
      depth += word(ahead) == "(" ? 1 : word(ahead) == ")" ? -1 : 0;
    if (word(ahead + 1).empty()) return;
    tokens_[at_] = tokens_[at_ + ahead + 1];
    const auto as = tokens_.begin() + static_cast<ptrdiff_t>(at_) + ahead;
    if (word(ahead + 2) == "(") {
      as[2].text = ",";
      const auto end = std::ranges::find(as, tokens_.end(), ")", &Token::text);
      if (end != tokens_.end()) tokens_.erase(end);
    }
    tokens_.erase(as, as + 2);
  }

  /// Those of Db2 that PostgreSQL says in another way.
  bool phrase() {
    if (word() == "CAST" && word(1) == "(") rewriteCast();
    if (word() == "INTO" && isReceiver(1)) {
      ++at_;
      skipReceivers();
    } else if (take("WHERE CURRENT OF")) {
      while (at_ < tokens_.size()) result_.cursor += tokens_[at_++].text;
      put(fmt::format("WHERE ctid = (SELECT currtid2({}, ${}::tid))",
                      quotedText(quotedName(result_.table)), sent_ + 1));
    } else if (word() == "CURRENT" && isOneOf(word(1), "DATE TIME TIMESTAMP")) {
      put(fmt::format("\"CURRENT_{}\"()", word(1)), true);
      at_ += 2;
    } else if (isOneOf(word(), "CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP")) {
      put(quotedName(tokens_[at_++].text) + "()", true);
    } else if (followsOperand_ && isOneOf(word(), "DAY DAYS MONTH MONTHS YEAR YEARS")) {
      put(fmt::format("^ interval '1 {}'", tokens_[at_++].text), true);
    } else if (followsOperand_ && isOneOf(word(), "CONCAT ESCAPE")) {
      result_.computes = result_.computes || word() == "ESCAPE";
      put(tokens_[at_++].text == "CONCAT" ? "||" : "##");
    } else if (levels_.back().function == "CHAR" && word(-1) == ",") {
      put(quotedText(tokens_[at_++].text), true);
    } else {
      return false;
    }
    return true;
  }

  void keyword() {
    const std::string& own = tokens_[at_++].text;
    const bool isOutermost = levels_.size() == 1;
    if (isOutermost && own == "FROM" && result_.listEnd == 0) result_.listEnd = result_.text.size();
    if (isOutermost && own == "ORDER") result_.isOrdered = true;
    if (!isOutermost && own == "SELECT" && !isOneOf(word(-3), "IN EXISTS"))
      result_.hasScalarQuery = true;
    if (isOneOf(own, "SELECT FROM WHERE GROUP HAVING ORDER SET")) levels_.back().clause = own;
    put(own, isOneOf(own, "END NULL"));
  }

  void call() {
    std::string function = tokens_[at_].text;
    for (const auto& [synonyms, usual] : functionSynonyms) {
      if (isOneOf(function, synonyms)) function = usual;
    }
    at_ += 2;
    // PostgreSQL's own COALESCE takes no date beside a text.
    if (function == "COALESCE") {
      levels_.push_back({.function = function, .closing = "))"});
      return put("((");
    }
    if (!isOneOf(function, "COUNT MIN MAX")) result_.computes = true;
    put((isOneOf(function, sharedFunctions) ? function : quotedName(function)) + "(");
    levels_.push_back({function});
  }

  void name() {
    if (isOneOf(word(), sharedKeywords) && word(-1) != ".") return keyword();
    const std::string& clause = levels_.back().clause;
    const bool isTable =
        isOneOf(word(-1), "FROM JOIN INTO UPDATE") || (clause == "FROM" && word(-1) == ",");
    if (!isTable && word(1) == "(") return call();
    // The tables have no schema, and PostgreSQL takes no qualifier for a column that is set.
    const bool isAlone = isTable || (clause == "SET" && isOneOf(word(-1), "SET ,"));
    while (word(1) == "." && (isAlone || word(3) == ".")) at_ += 2;
    if (at_ >= tokens_.size()) return;
    if (isTable && !isQuery_ && result_.table.empty()) result_.table = word();
    put(quotedName(tokens_[at_++].text), !isTable);
  }

  const program::Program& program_;
  const program::Request& request_;
  std::vector<Token> tokens_;
  size_t at_ = 0;
  size_t hosts_ = 0;
  size_t sent_ = 0;
  std::vector<Level> levels_{1};
  bool isQuery_ = false;
  bool isAssignment_ = false;
  bool followsOperand_ = false;
  Translation result_;
};

}  // namespace

Translation translate(const program::Program& program, const program::Request& request) {
  return Translator(program, request).run();
}

}  // namespace cobeq::harness::postgres
