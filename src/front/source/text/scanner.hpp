// From lines to text words, the units that COPY and REPLACE match.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "text/lines.hpp"

namespace cobeq::source {

/// A text word is a Token of these kinds: a literal; a Period; a Symbol, for `( ) : ==` and a
/// separator comma or semicolon; or a Word, for any other run of characters, such as `A+1.5`.
class Scanner {
 public:
  Scanner(Reading& reading, Location start, Format format);

  /// Null past the end of the file.
  const Token* peek(size_t ahead = 0);
  /// Only after `peek` has found one.
  Token take();
  bool takeWord(std::string_view word);
  /// Of the line that was read last. A copybook starts in it.
  Format format() const { return format_; }

 private:
  /// Where a physical line's text starts in a line that is joined with its continuations.
  struct Piece {
    size_t offset = 0;
    Location location;
  };

  bool readLine();
  bool belongsToCommentEntry(const Line& line);
  void joinContinuations();
  void scanLine();
  size_t scanLiteral(size_t at, std::string_view prefix, Token& token);
  size_t wordEnd(size_t at) const;
  bool separatorAt(size_t at) const;
  Location locationAt(size_t offset);
  bool startsCommentEntry(const Token& word) const;
  void follow(const Token& token);

  Reading& reading_;
  LineReader lines_;
  Format format_;
  std::deque<Token> words_;

  std::string text_;
  std::vector<Piece> pieces_;
  size_t piece_ = 0;

  std::string lastWord_;
  bool afterPeriod_ = false;
  bool inExec_ = false;
  bool inSql_ = false;
  bool inSqlComment_ = false;
  bool inCommentEntry_ = false;
  bool commentEntryInAreaA_ = false;
};

}  // namespace cobeq::source
