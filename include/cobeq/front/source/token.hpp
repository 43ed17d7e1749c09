// The words, literals and separators of a program after COPY and REPLACE, and their text.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "cobeq/front/source/location.hpp"

namespace cobeq::source {

enum class TokenKind : uint8_t {
  Word,         ///< In upper case.
  Number,       ///< With its sign and exponent if written, and with `.` as its point.
  Text,         ///< A literal's value in UTF-8, without its quotes.
  Hex,          ///< The digits of X'..', in upper case.
  National,     ///< The value of N'..' or G'..', in UTF-8.
  NationalHex,  ///< The digits of NX'..'.
  Terminated,   ///< The value of Z'..', without the zero byte.
  Picture,      ///< A PICTURE's character-string, in upper case and otherwise as written.
  Period,       ///< The separator; in an EXEC block, a dot is a Symbol.
  /// One of `( ) : + - * / ** = < > <= >= <> &`. In an EXEC block, also any other punctuation,
  /// commas included. Elsewhere commas and semicolons are dropped.
  Symbol,
  Missing,  ///< Stands where a copybook was not found; `text` is its name.
};

struct Token {
  std::string text;
  Location location;
  TokenKind kind = TokenKind::Word;
  bool spaced = true;         ///< A space, line end or dropped separator comes before it.
  bool separated = false;     ///< A dropped comma or semicolon comes before it.
  bool startsLine = false;    ///< It is the first on its line.
  bool inAreaA = false;       ///< It is the first on its line, and left of column 12.
  bool embedded = false;      ///< It is between EXEC and END-EXEC.
  bool decimalComma = false;  ///< A Number or Picture under DECIMAL-POINT IS COMMA.
  bool doubleQuoted = false;  ///< A literal between `"`, which in SQL is a name.

  bool isWord(std::string_view word) const { return kind == TokenKind::Word && text == word; }
  bool isSymbol(std::string_view sign) const { return kind == TokenKind::Symbol && text == sign; }
  bool isQuoted() const { return kind >= TokenKind::Text && kind <= TokenKind::Terminated; }
};

/// Tokens `begin` to `end - 1`.
struct TokenRange {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool empty() const { return begin == end; }
  bool operator==(const TokenRange&) const = default;
};

/// The token as a compiler must be given it: quoted, and with the program's own decimal point.
/// A Missing token is spelled as a floating comment, so it must end its line.
std::string spelling(const Token& token);

/// One line that is the same for every form of the source: upper-case words, `'` as the quote,
/// `.` as the point, single spaces, and no separators but those between subscripts and arguments:
/// `MOVE RATE(I, 2)(1:3) TO X`.
std::string normalText(std::span<const Token> tokens);

/// Free-format COBOL that means what the tokens do. It keeps their lines and indentation, breaks
/// a line that grows past 200 columns, and ends with a line end.
std::string freeFormatText(std::span<const Token> tokens);

}  // namespace cobeq::source
