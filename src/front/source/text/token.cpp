#include "cobeq/front/source/token.hpp"

#include <vector>

#include "text/characters.hpp"

namespace cobeq::source {
namespace {

std::string quoted(TokenKind kind, std::string_view value, char quote) {
  std::string text = kind == TokenKind::Hex           ? "X"
                     : kind == TokenKind::National    ? "N"
                     : kind == TokenKind::NationalHex ? "NX"
                     : kind == TokenKind::Terminated  ? "Z"
                                                      : "";
  text += quote;
  for (const char c : value) text.append(c == quote ? 2 : 1, c);
  return text + quote;
}

char quoteOf(const Token& token) { return token.embedded && token.doubleQuoted ? '"' : '\''; }

void appendNormal(std::string& text, const Token& token) {
  if (token.isQuoted()) {
    text += quoted(token.kind, token.text, quoteOf(token));
  } else if (token.kind == TokenKind::Picture && token.decimalComma) {
    for (const char c : token.text) text += c == ',' ? '.' : c == '.' ? ',' : c;
  } else {
    if (token.kind == TokenKind::Missing) text += "COPY ";
    text += token.text;
  }
}

/// Whether a parenthesis after `before` holds its subscripts, arguments or reference modifier.
bool opensList(const Token& before, const Token& parenthesis) {
  if (parenthesis.separated) return false;
  if (before.isSymbol(")")) return true;
  return before.kind == TokenKind::Word &&
         !isOneOf(before.text,
                  "IF AND OR NOT IS UNTIL WHEN EVALUATE ALSO THAN TO EQUAL EQUALS GREATER LESS "
                  "THRU THROUGH BY FROM VALUES IN WHERE EXISTS AS");
}

bool separatesOperands(const Token& before, const Token& token) {
  if (before.kind == TokenKind::Symbol && before.text != ")") return false;
  if (token.kind == TokenKind::Symbol) return token.separated;
  const auto joins = [](const Token& word, std::string_view words) {
    return word.kind == TokenKind::Word && isOneOf(word.text, words);
  };
  return !joins(before, "OF IN FUNCTION AND OR NOT") && !joins(token, "OF IN AND OR");
}

std::string_view gapBetween(const Token& before, const Token& token, bool inList) {
  if (token.kind == TokenKind::Period || token.isSymbol(")") || before.isSymbol("(") ||
      before.isSymbol(":") || token.isSymbol(",") || token.isSymbol(".") || before.isSymbol(".")) {
    return "";
  }
  if (token.isSymbol(":"))
    return token.embedded && (token.spaced || before.kind == TokenKind::Symbol) &&
                   !before.isSymbol(")")
               ? " "
               : "";
  if (token.isSymbol("(") && opensList(before, token)) return "";
  return inList && !token.embedded && separatesOperands(before, token) ? ", " : " ";
}

/// A compiler's line is short, so a long literal goes in pieces.
std::string inPieces(const Token& literal) {
  constexpr size_t pieceSize = 60;
  std::string text;
  for (std::string_view rest = literal.text; !rest.empty();) {
    const size_t size = offsetAfter(rest, pieceSize);
    const bool last = size == rest.size();
    const TokenKind kind =
        literal.kind == TokenKind::Terminated && !last ? TokenKind::Text : literal.kind;
    text += quoted(kind, rest.substr(0, size), '\'') + (last ? "" : " &\n    ");
    rest.remove_prefix(size);
  }
  return text;
}

}  // namespace

std::string spelling(const Token& token) {
  if (token.isQuoted()) return quoted(token.kind, token.text, quoteOf(token));
  if (token.kind == TokenKind::Missing) {
    std::string name = token.text;
    std::ranges::replace(name, '\r', ' ');
    return "*> COPY " + name + " was not found";
  }
  std::string text = token.text;
  if (token.kind == TokenKind::Number && token.decimalComma) std::ranges::replace(text, '.', ',');
  return text;
}

std::string normalText(std::span<const Token> tokens) {
  std::string text;
  std::vector<bool> lists;  // For each open parenthesis.
  const Token* before = nullptr;
  for (const Token& token : tokens) {
    if (before != nullptr) text += gapBetween(*before, token, !lists.empty() && lists.back());
    if (token.isSymbol("(")) lists.push_back(before != nullptr && opensList(*before, token));
    if (token.isSymbol(")") && !lists.empty()) lists.pop_back();
    appendNormal(text, token);
    before = &token;
  }
  return text;
}

std::string freeFormatText(std::span<const Token> tokens) {
  constexpr size_t longestLine = 200;
  constexpr size_t deepestIndent = 48;
  std::string text;
  size_t lineStart = 0;
  const Token* before = nullptr;
  for (const Token& token : tokens) {
    const bool isLong = token.isQuoted() && !token.embedded && token.text.size() > longestLine;
    const std::string word = isLong ? inPieces(token) : spelling(token);
    if (before != nullptr && token.separated) text += ',';
    if (before == nullptr || token.startsLine || before->kind == TokenKind::Missing ||
        text.size() - lineStart + word.size() > longestLine) {
      if (before != nullptr) text += '\n';
      lineStart = text.size();
      text.append(std::clamp<size_t>(token.location.column, 1, deepestIndent) - 1, ' ');
    } else if (token.spaced || (!token.embedded && !gapBetween(*before, token, false).empty())) {
      text += ' ';
    }
    text += word;
    before = &token;
  }
  return text + '\n';
}

}  // namespace cobeq::source
