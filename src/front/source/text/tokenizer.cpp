// From text words to tokens, once COPY and REPLACE are done.
#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "copy/replace.hpp"
#include "text/characters.hpp"

namespace cobeq::source {
namespace {

size_t digitsEnd(std::string_view text, size_t at) {
  while (at < text.size() && isDigit(text[at])) ++at;
  return at;
}

/// The size of the numeric literal that `text` starts with, or 0.
size_t numberSize(std::string_view text, char point) {
  const size_t start = text[0] == '+' || text[0] == '-' ? 1 : 0;
  const size_t whole = digitsEnd(text, start);
  if (whole + 1 < text.size() && text[whole] == point && isDigit(text[whole + 1])) {
    const size_t end = digitsEnd(text, whole + 1);
    if (end + 1 >= text.size() || text[end] != 'E') return end;
    const size_t exponent = end + (text[end + 1] == '+' || text[end + 1] == '-' ? 2 : 1);
    return digitsEnd(text, exponent) > exponent ? digitsEnd(text, exponent) : end;
  }
  const bool startsWord = whole < text.size() && isWordCharacter(text[whole]);
  return whole == start || startsWord ? 0 : whole;
}

class Tokenizer {
 public:
  Tokenizer(Reading& reading, std::span<Token> words)
      : reading_(reading), words_(words), tokens_(reading.result.tokens) {}

  void run() {
    tokens_.reserve(words_.size());
    while (at_ < words_.size()) {
      Token word = std::move(words_[at_++]);
      if (startsPicture(word)) {
        takePicture(std::move(word));
      } else if (word.kind == TokenKind::Word) {
        while (at_ < words_.size() && words_[at_].kind == TokenKind::Word && !words_[at_].spaced) {
          word.text += words_[at_++].text;
        }
        split(std::move(word));
      } else if (word.isQuoted()) {
        takeLiteral(std::move(word));
      } else {
        putPunctuation(std::move(word));
      }
    }
    if (inExec_) {
      reading_.error(execStart_, "this EXEC has no END-EXEC", "end the block with END-EXEC");
    }
  }

 private:
  bool lastIs(std::string_view word, size_t back = 1) const {
    return tokens_.size() >= back && tokens_[tokens_.size() - back].isWord(word);
  }

  bool startsPicture(const Token& word) const {
    const size_t back = lastIs("IS") ? 2 : 1;
    if (inExec_ || !(lastIs("PIC", back) || lastIs("PICTURE", back))) return false;
    return word.kind == TokenKind::Word && word.text != "IS" && word.text != "SYMBOL";
  }

  void takePicture(Token picture) {
    picture.kind = TokenKind::Picture;
    picture.decimalComma = decimalComma_;
    bool open = false;
    for (; at_ < words_.size(); ++at_) {
      const Token& next = words_[at_];
      const bool isPart = next.kind == TokenKind::Word || next.isSymbol("(") || next.isSymbol(")");
      if (!isPart || next.startsLine || (next.spaced && !open && !next.isSymbol("("))) break;
      if (next.kind == TokenKind::Symbol) open = next.text == "(";
      picture.text += next.text;
    }
    if (open) {
      reading_.error(picture.location, "the picture's parenthesis is not closed",
                     "close it; in fixed format text ends at column 72, so tabs may need a smaller "
                     "--tab-width");
    }
    put(std::move(picture));
  }

  /// Joins literals that `&`, or a hyphen after the closing quote, makes one.
  void takeLiteral(Token literal) {
    while (!inExec_ && at_ + 1 < words_.size() && words_[at_ + 1].kind == literal.kind &&
           (words_[at_].isWord("&") ||
            (words_[at_].isWord("-") && !words_[at_].spaced && words_[at_ + 1].startsLine))) {
      literal.text += words_[at_ + 1].text;
      at_ += 2;
    }
    if (literal.text.empty() && !inExec_ && literal.kind != TokenKind::Terminated) {
      reading_.warn(literal.location, "the literal is empty; a space is assumed", "write SPACE");
      literal.text = " ";
      if (literal.kind != TokenKind::National) literal.kind = TokenKind::Text;
    }
    put(std::move(literal));
  }

  void putPunctuation(Token token) {
    if (isSeparator(token) && !inExec_) {
      separated_ = true;
      return;
    }
    if (token.kind == TokenKind::Period && inExec_) token.kind = TokenKind::Symbol;
    if (token.kind == TokenKind::Missing) {
      reading_.result.missing.push_back(
          {token.text, token.location, static_cast<uint32_t>(tokens_.size())});
    }
    put(std::move(token));
  }

  /// Whether a sign or point here would touch the operand before it, as in `A+1` and `T(I)-1`.
  bool touchesOperand(const Token& token) const {
    if (token.spaced || separated_ || tokens_.empty()) return false;
    return tokens_.back().kind != TokenKind::Symbol || tokens_.back().text == ")";
  }

  void split(Token word) {
    if (isLetter(word.text[0]) && wordSize(word.text) == word.text.size()) {
      putWord(std::move(word));
      return;
    }
    const std::string text = std::move(word.text);
    word.text.clear();
    for (std::string_view rest = text; !rest.empty();) {
      const size_t size = takePart(rest, word);
      rest.remove_prefix(size);
      word.location.column += size;
      word.spaced = word.startsLine = word.inAreaA = false;
    }
  }

  /// Puts the token that `text` starts with, and gives its size.
  size_t takePart(std::string_view text, Token token) {
    const char point = decimalComma_ ? ',' : '.';
    size_t size = isDigit(text[0]) || !touchesOperand(token) ? numberSize(text, point) : 0;
    if (size != 0) {
      token.kind = TokenKind::Number;
      token.text = text.substr(0, size);
      token.decimalComma = decimalComma_;
      std::ranges::replace(token.text, ',', '.');
      put(std::move(token));
      return size;
    }
    if (isWordCharacter(text[0]) && text[0] != '-') {
      size = wordSize(text);
      token.text = text.substr(0, size);
      putWord(std::move(token));
      return size;
    }
    size = text.size() > 1 && isOneOf(text.substr(0, 2), "** <= >= <> || !=") ? 2 : 1;
    token.kind = text[0] == '.' ? TokenKind::Period : TokenKind::Symbol;
    token.text = text.substr(0, size);
    if (!inExec_) checkSymbol(token, text);
    putPunctuation(std::move(token));
    return size;
  }

  void checkSymbol(const Token& token, std::string_view text) {
    if (token.kind == TokenKind::Period) {
      if (decimalComma_ && text.size() > 1 && isDigit(text[1])) {
        reading_.error(token.location, "a number has a period, but the decimal point is a comma",
                       "write the number with a comma");
      } else if (text.size() > 1 && !lastIs("PROGRAM-ID")) {
        reading_.warn(token.location, "no space follows the period; one is assumed", "add one");
      }
    } else if (!isOneOf(token.text, "+ - * / ** = < > <= >= <> & ,")) {
      const bool printable = token.text[0] > ' ' && token.text[0] < 0x7F;
      reading_.error(token.location,
                     fmt::format("the character {} has no meaning in COBOL",
                                 printable ? token.text : "X'" + toHex(token.text) + "'"),
                     "remove it, or put it in a literal or a comment");
    }
  }

  void checkLetters(const Token& word) {
    if (!convertEncoding(word.text, "UTF-8", "UTF-8")) {
      reading_.error(word.location, "the word is not UTF-8",
                     "name the file's encoding with --encoding, such as --encoding ISO-8859-1");
      return;
    }
    for (const std::string_view mark : {"\u00A0", "\u2018", "\u2019", "\u201C", "\u201D"}) {
      if (word.text.find(mark) == std::string::npos) continue;
      reading_.error(word.location, "the text has a no-break space or a typographic quote",
                     "retype it with a plain space or quote");
      return;
    }
  }

  void putWord(Token token) {
    if (!inExec_ && !isAscii(token.text)) checkLetters(token);
    const std::string_view word = token.text;
    if (inExec_) {
      inExec_ = word != "END-EXEC";
    } else if (lastIs("EXEC")) {
      inExec_ = true;
      execStart_ = tokens_.back().location;
    } else if (word == "COMMA" && lastIs("DECIMAL-POINT", lastIs("IS") ? 2 : 1)) {
      decimalComma_ = true;
    } else if (word == "PROGRAM-ID") {
      if (openPrograms_++ == 0) decimalComma_ = false;
    } else if (word == "PROGRAM" && lastIs("END") && openPrograms_ > 0) {
      --openPrograms_;
    }
    put(std::move(token));
  }

  void put(Token token) {
    if (tokens_.size() >= limits::tokens) reading_.refuseSize(token.location);
    token.embedded = inExec_;
    token.separated = separated_;
    token.spaced = token.spaced || separated_;
    separated_ = false;
    tokens_.push_back(std::move(token));
  }

  Reading& reading_;
  std::span<Token> words_;
  std::vector<Token>& tokens_;
  size_t at_ = 0;
  bool separated_ = false;
  bool decimalComma_ = false;
  bool inExec_ = false;
  Location execStart_;
  uint32_t openPrograms_ = 0;
};

}  // namespace

void tokenize(Reading& reading, std::span<Token> words) { Tokenizer(reading, words).run(); }

}  // namespace cobeq::source
