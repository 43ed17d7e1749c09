// A place among SQL's tokens, for the readers of statements and of definitions.
#pragma once

#include <utility>

#include "cobeq/analysis/sql.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::analysis::sql {

/// Why a statement cannot be modelled as state. It never leaves the room.
struct Obstacle {
  std::string reason;
};

class Tokens {
 public:
  explicit Tokens(std::string_view text) : tokens_(tokensOf(text)) {}

  bool isAtEnd() const { return at_ >= tokens_.size(); }
  size_t position() const { return at_; }
  void moveTo(size_t position) { at_ = position; }
  const Token& peek(size_t ahead = 0) const {
    static const Token none{TokenKind::Symbol};
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : none;
  }
  /// Empty for a literal.
  std::string_view word(size_t ahead = 0) const {
    const Token& token = peek(ahead);
    return token.kind == TokenKind::Word || token.kind == TokenKind::Symbol ? token.text
                                                                            : std::string_view();
  }
  const Token& next() {
    const Token& token = peek();
    ++at_;
    return token;
  }
  /// Moves past the words of `phrase`, if they all come next.
  bool take(std::string_view phrase);
  /// The last part of a qualified name; empty if none comes next.
  std::string name();
  /// Moves past a token, or past all that a parenthesis opens.
  void skip();
  /// From `first` up to here.
  std::string textSince(size_t first) const;

 private:
  std::vector<Token> tokens_;
  size_t at_ = 0;
};

}  // namespace cobeq::analysis::sql
