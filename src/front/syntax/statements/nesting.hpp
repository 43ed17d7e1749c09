// Puts the pieces of a sentence together. ELSE, WHEN, a phrase and a scope terminator each go to
// the nearest open statement that can take them, and end the statements inside it.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "parsing.hpp"

namespace cobeq::syntax {

class Nesting {
 public:
  explicit Nesting(Parsing& parsing) : parsing_(parsing) {}

  /// `statement` has its verb, action and head.
  void addStatement(Statement statement);
  void addElse(TokenRange piece);
  /// Without a choice, it is WHEN OTHER.
  void addWhen(std::optional<Choice> choice, TokenRange piece);
  void addPhrase(PhraseKind kind, bool negated, TokenRange piece);
  void addTerminator(uint32_t token);
  /// Ends all that is open before token `end`.
  std::vector<Statement> finish(uint32_t end);

 private:
  struct Open {
    Statement statement;
    /// The one that takes the next statement. It lies in `statement`, so an Open never moves.
    Block* block = nullptr;
  };

  template <class Takes>
  Open* unwindTo(uint32_t token, Takes takes);
  void closeInnermost(uint32_t end);
  void check(const Statement& statement);
  static void begin(Open& open, Block& block, TokenRange header);
  void addChoice(Open& open, Evaluate& evaluate, Choice choice);

  Parsing& parsing_;
  std::deque<Open> open_;
  std::vector<Statement> statements_;
};

}  // namespace cobeq::syntax
