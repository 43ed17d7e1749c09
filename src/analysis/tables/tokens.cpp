#include "tables/tokens.hpp"

#include <algorithm>

namespace cobeq::analysis::sql {
namespace {

bool isOfName(char c) {
  return isLetter(c) || isDigit(c) || c == '_' || c == '#' || c == '@' || c == '$';
}

/// A quote inside is doubled. One that its line does not close is only a sign, as in a comment.
std::optional<std::string> takeQuoted(std::string_view& text) {
  std::string value;
  for (size_t at = 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == text[0] && (at + 1 == text.size() || text[++at] != text[0])) {
      text.remove_prefix(text[at] == text[0] ? at + 1 : at);
      return value;
    }
    value += text[at];
  }
  return std::nullopt;
}

Token takeToken(std::string_view& text) {
  const auto takeSo = [&](size_t size) {
    return std::string(std::exchange(text, text.substr(size)).substr(0, size));
  };
  const char first = text.front();
  if (first == '\'' || first == '"') {
    if (auto value = takeQuoted(text))
      return first == '"' ? Token{TokenKind::Word, upperCase(*value)}
                          : Token{TokenKind::Text, *std::move(value)};
  }
  if (text.starts_with("X'") || text.starts_with("x'")) {
    std::string_view rest = text.substr(1);
    if (auto digits = takeQuoted(rest)) {
      text = rest;
      return {TokenKind::Hex, *std::move(digits)};
    }
  }
  const size_t name = std::ranges::find_if_not(text, isOfName) - text.begin();
  if (allDigits(text.substr(0, name))) {
    size_t size = name;
    if (text.substr(size).starts_with('.'))
      size = std::min(text.find_first_not_of("0123456789", size + 1), text.size());
    if (name > 0 || size > 1) return {TokenKind::Number, takeSo(size)};
  }
  if (name > 0) return {TokenKind::Word, upperCase(takeSo(name))};
  if (text.starts_with("¬")) {
    text.remove_prefix(std::string_view("¬").size());
    return {TokenKind::Symbol, "!"};
  }
  return {TokenKind::Symbol, takeSo(isOneOf(text.substr(0, 2), "<= >= <> || !=") ? 2 : 1)};
}

}  // namespace

std::vector<Token> tokensOf(std::string_view text) {
  std::vector<Token> tokens;
  while (!text.empty()) {
    if (text.starts_with("--") || text.starts_with("//")) {
      text.remove_prefix(std::min(text.find('\n'), text.size()));
    } else if (static_cast<uint8_t>(text.front()) <= ' ') {
      text.remove_prefix(1);
    } else if (const size_t end = text.starts_with("/*") ? text.substr(0, 4096).find("*/", 2) : 0;
               end != 0 && end != std::string_view::npos &&
               text.substr(0, end).find("\n//") == std::string_view::npos) {
      // In JCL, the same two signs end the data, and nothing closes them.
      text.remove_prefix(end + 2);
    } else {
      tokens.push_back(takeToken(text));
    }
  }
  return tokens;
}

std::string spelling(const Token& token) {
  if (token.kind != TokenKind::Text && token.kind != TokenKind::Hex) return token.text;
  std::string text = token.text;
  replaceAll(text, "'", "''");
  return (token.kind == TokenKind::Hex ? "X'" : "'") + text + "'";
}

const Expr* mainColumnOf(const Expr& expr) {
  if (expr.op == Op::Column) return &expr;
  for (const Expr& operand : expr.operands) {
    if (const Expr* column = mainColumnOf(operand)) return column;
  }
  return nullptr;
}

std::vector<TableId> tablesBySlot(const Statement& statement) {
  std::vector<TableId> tables(statement.slots);
  inEachQuery(statement.query, [&](const Query& query) {
    for (const Source& source : query.from) tables[source.slot] = source.table;
  });
  return tables;
}

bool Tokens::take(std::string_view phrase) {
  size_t count = 0;
  for (size_t end = 0; end != std::string_view::npos; phrase.remove_prefix(end + 1)) {
    end = phrase.find(' ');
    if (word(count++) != phrase.substr(0, end)) return false;
  }
  at_ += count;
  return true;
}

std::string Tokens::name() {
  std::string last;
  do {
    // A job's template has a placeholder for the schema.
    if (word() == "<" && word(2) == ">") at_ += 3;
    if (peek().kind == TokenKind::Word) last = next().text;
  } while (take("."));
  return last;
}

void Tokens::skip() {
  int depth = 0;
  do {
    depth += word() == "(" ? 1 : word() == ")" ? -1 : 0;
    ++at_;
  } while (depth > 0 && !isAtEnd());
}

std::string Tokens::textSince(size_t first) const {
  std::string text;
  for (size_t at = first; at < std::min(at_, tokens_.size()); ++at) {
    const std::string own = spelling(tokens_[at]);
    if (at > first && !isOneOf(own, ", . )") && !text.ends_with('.') && !text.ends_with('('))
      text += ' ';
    text += own;
  }
  return text;
}

}  // namespace cobeq::analysis::sql
