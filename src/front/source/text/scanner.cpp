#include "text/scanner.hpp"

#include <charconv>

#include "cobeq/base/text.hpp"
#include "text/characters.hpp"

namespace cobeq::source {
namespace {

constexpr size_t largestColumn = (size_t{1} << 18) - 1;

bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\r'; }

bool startsInAreaA(const Line& line) {
  return line.format != Format::Free &&
         line.location.column + line.text.find_first_not_of(' ') < areaBColumn;
}

/// Follows quotes from `from` to the end of `text`, and cuts off a floating comment. `quote` is
/// that of the literal which is open, or 0.
void followQuotes(std::string& text, size_t from, char& quote) {
  for (size_t at = from; at < text.size(); ++at) {
    if (quote != 0) {
      if (text[at] == quote) quote = 0;
    } else if (isQuote(text[at])) {
      quote = text[at];
    } else if (text.compare(at, 2, "*>") == 0) {
      text.resize(at);
    }
  }
}

std::optional<TokenKind> literalKind(std::string_view prefix) {
  if (prefix.empty()) return TokenKind::Text;
  if (prefix == "X") return TokenKind::Hex;
  if (prefix == "N" || prefix == "G") return TokenKind::National;
  if (prefix == "NX") return TokenKind::NationalHex;
  if (prefix == "Z") return TokenKind::Terminated;
  if (prefix == "H") return TokenKind::Number;  // GnuCOBOL's hexadecimal number.
  return std::nullopt;
}

}  // namespace

Scanner::Scanner(Reading& reading, Location start, Format format)
    : reading_(reading), lines_(reading, start, format), format_(format) {}

const Token* Scanner::peek(size_t ahead) {
  while (words_.size() <= ahead) {
    if (!readLine()) return nullptr;
  }
  return &words_[ahead];
}

Token Scanner::take() {
  Token token = std::move(words_.front());
  words_.pop_front();
  return token;
}

bool Scanner::takeWord(std::string_view word) {
  const Token* next = peek();
  if (next == nullptr || !next->isWord(word)) return false;
  words_.pop_front();
  return true;
}

/// The compiler ends a comment entry at any text in area A. We end it only at a header there, so
/// that remarks which stray into area A stay remarks.
bool Scanner::belongsToCommentEntry(const Line& line) {
  if (!inCommentEntry_) return false;
  if (commentEntryInAreaA_ && !startsInAreaA(line)) return true;
  std::string_view text = line.text;
  const std::string first = source::takeWord(text);
  const std::string second = source::takeWord(text);
  inCommentEntry_ = !(isOneOf(first,
                              "PROGRAM-ID COPY REPLACE SOURCE-COMPUTER OBJECT-COMPUTER "
                              "SPECIAL-NAMES FILE-CONTROL") ||
                      (isOneOf(second, "DIVISION SECTION") &&
                       isOneOf(first,
                               "ID IDENTIFICATION ENVIRONMENT CONFIGURATION INPUT-OUTPUT DATA "
                               "FILE WORKING-STORAGE LINKAGE PROCEDURE")) ||
                      (first == "END" && second == "PROGRAM"));
  return inCommentEntry_;
}

bool Scanner::readLine() {
  std::optional<Line> line = lines_.next();
  while (line && belongsToCommentEntry(*line)) line = lines_.next();
  if (!line) return false;
  format_ = line->format;
  text_ = std::move(line->text);
  pieces_.assign(1, {0, line->location});
  piece_ = 0;
  joinContinuations();
  scanLine();
  return true;
}

void Scanner::joinContinuations() {
  char quote = 0;
  while (lines_.continuationFollows()) {
    const std::optional<Line> line = lines_.next();
    if (!line) return;
    const Piece last = pieces_.back();
    followQuotes(text_, last.offset, quote);
    const size_t column =
        last.location.column + characterCount(std::string_view(text_).substr(last.offset));
    size_t start = std::min(line->text.find_first_not_of(' '), line->text.size());
    const char first = line->text[start];
    if (quote != 0) {
      if (format_ == Format::Fixed && column <= lastColumn) {
        text_.append(lastColumn + 1 - column, ' ');
      }
      if (first == quote) {
        ++start;
      } else {
        Location location = line->location;
        location.column += start;
        reading_.error(location, "the continuation of a literal does not start with its quote",
                       "repeat the opening quote before the rest of the literal");
      }
    } else {
      text_.erase(text_.find_last_not_of(' ') + 1);
      // A quote in the last column is the first of a pair if the next line starts with two.
      if (isQuote(first) && text_.ends_with(first)) {
        if (line->text[start + 1] == first) {
          ++start;
        } else {
          text_.push_back(' ');
        }
      }
    }
    pieces_.push_back({text_.size(), line->location});
    pieces_.back().location.column += start;
    text_.append(line->text, start);
  }
}

/// Offsets only grow, so the piece moves along with them.
Location Scanner::locationAt(size_t offset) {
  while (piece_ + 1 < pieces_.size() && pieces_[piece_ + 1].offset <= offset) ++piece_;
  Location location = pieces_[piece_].location;
  location.column = std::min(location.column + offset - pieces_[piece_].offset, largestColumn);
  return location;
}

bool Scanner::separatorAt(size_t at) const {
  const char c = text_[at];
  if (c == ';') return true;
  if (c != '.' && c != ',') return false;
  return at + 1 == text_.size() || isBlank(text_[at + 1]) || text_.compare(at + 1, 2, "==") == 0 ||
         text_.compare(at + 1, 2, "*>") == 0;
}

size_t Scanner::wordEnd(size_t at) const {
  for (++at; at < text_.size(); ++at) {
    const char c = text_[at];
    if (isLetter(c) || isDigit(c)) continue;
    const char next = text_[at + 1];
    if (isBlank(c) || isQuote(c) || c == '(' || c == ')' || c == ':' || separatorAt(at) ||
        (c == '=' && next == '=') || (c == '*' && next == '>') ||
        (inSql_ && c == '/' && next == '*')) {
      break;
    }
  }
  return at;
}

size_t Scanner::scanLiteral(size_t at, std::string_view prefix, Token& token) {
  const char quote = text_[at];
  token.kind = literalKind(prefix).value_or(TokenKind::Text);
  token.doubleQuoted = quote == '"';
  std::string value;
  for (++at;; ++at) {
    if (at == text_.size()) {
      reading_.error(token.location, "the literal has no closing quote",
                     format_ == Format::Fixed
                         ? "close it by column 72, or continue it with a hyphen in column 7"
                         : "close it on the same line");
      break;
    }
    if (text_[at] == quote && text_[++at] != quote) break;
    value.push_back(text_[at]);
  }
  if (token.kind == TokenKind::Hex || token.kind == TokenKind::NationalHex) {
    value = upperCase(value);
    if (!fromHex(value) || (token.kind == TokenKind::NationalHex && value.size() % 4 != 0)) {
      reading_.error(token.location, "the hexadecimal literal does not spell whole characters",
                     "use the digits 0-9 and A-F, two for each byte and four for NX");
    }
  } else if (token.kind == TokenKind::Number) {
    uint64_t number = 0;
    const auto [end, error] =
        std::from_chars(value.data(), value.data() + value.size(), number, 16);
    if (error != std::errc() || end != value.data() + value.size()) {
      reading_.error(token.location, "the H literal is not a number of up to 16 hexadecimal digits",
                     "for a string of bytes, write X in place of H");
    }
    value = std::to_string(number);
  } else if (!isAscii(value) && !convertEncoding(value, "UTF-8", "UTF-8")) {
    reading_.error(token.location, "the literal is not UTF-8",
                   "name the file's encoding with --encoding, such as --encoding ISO-8859-1");
  }
  token.text = std::move(value);
  return at;
}

bool Scanner::startsCommentEntry(const Token& word) const {
  return reading_.inIdentification && word.kind == TokenKind::Word &&
         (word.startsLine || afterPeriod_) && lastWord_ != "PROGRAM-ID" &&
         isOneOf(std::string_view(word.text).substr(0, word.text.find('.')),
                 "AUTHOR INSTALLATION DATE-WRITTEN DATE-COMPILED DATE-MODIFIED SECURITY REMARKS");
}

/// Notes the words that change how later lines are read.
void Scanner::follow(const Token& token) {
  afterPeriod_ = token.kind == TokenKind::Period;
  if (token.isQuoted()) lastWord_.clear();
  if (token.kind != TokenKind::Word) return;
  const std::string_view word = token.text;
  const std::string_view last = lastWord_;
  if (inExec_) {
    if (word.ends_with("END-EXEC")) inExec_ = inSql_ = false;
  } else if (last == "EXEC") {
    inExec_ = true;
    inSql_ = word.starts_with("SQL");
  } else if (word == "PROGRAM-ID" || word.starts_with("PROGRAM-ID.")) {
    if (reading_.programsSeen++ == reading_.programsEnded) reading_.debuggingMode = false;
    reading_.betweenPrograms = false;
    reading_.inIdentification = true;
  } else if (word == "DIVISION") {
    reading_.betweenPrograms = false;
    reading_.inIdentification = last == "ID" || last == "IDENTIFICATION";
  } else if (word == "SECTION") {
    reading_.inIdentification = false;
  } else if (word == "PROGRAM" && last == "END") {
    ++reading_.programsEnded;
    reading_.betweenPrograms = true;
  } else if (word == "MODE" && last == "DEBUGGING") {
    reading_.debuggingMode = true;
  }
  lastWord_ = word;
}

void Scanner::scanLine() {
  bool first = true;
  for (size_t at = 0; at < text_.size();) {
    const std::string_view rest = std::string_view(text_).substr(at);
    if (isBlank(rest[0])) {
      ++at;
      continue;
    }
    if (inSqlComment_ || (inSql_ && rest.starts_with("/*"))) {
      const size_t end = rest.find("*/");
      inSqlComment_ = end == std::string_view::npos;
      at += inSqlComment_ ? rest.size() : end + 2;
      continue;
    }
    if (rest.starts_with("*>") || (inSql_ && rest.starts_with("--"))) return;
    Token token{.location = locationAt(at),
                .spaced = first || isBlank(text_[at - 1]),
                .startsLine = first,
                .embedded = inExec_};
    token.inAreaA = first && token.location.column < areaBColumn && format_ != Format::Free;
    first = false;
    if (isQuote(rest[0])) {
      at = scanLiteral(at, {}, token);
    } else if (rest[0] == '(' || rest[0] == ')' || rest[0] == ':' || separatorAt(at) ||
               rest.starts_with("==")) {
      token.kind = rest[0] == '.' ? TokenKind::Period : TokenKind::Symbol;
      token.text = rest.substr(0, rest[0] == '=' ? 2 : 1);
      at += token.text.size();
    } else {
      token.text = upperCase(rest.substr(0, wordEnd(at) - at));
      // In `A=X'00'` the last letter belongs to the literal.
      const bool quoteFollows = isQuote(text_[at + token.text.size()]);
      const size_t split = quoteFollows ? token.text.find_last_of("=<>,&") + 1 : 0;
      if (split != 0) token.text.resize(split);
      at += token.text.size();
      if (quoteFollows && literalKind(token.text)) at = scanLiteral(at, token.text, token);
    }
    if (startsCommentEntry(token)) {
      inCommentEntry_ = true;
      commentEntryInAreaA_ = token.inAreaA;
      return;
    }
    follow(token);
    reading_.spend(token);
    words_.push_back(std::move(token));
  }
}

}  // namespace cobeq::source
