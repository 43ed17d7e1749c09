// The generated parser, fed one piece at a time, and the trees of what all pieces have in common.
#pragma once

#include <Cobol.h>

#include "cobeq/base/mapped.hpp"
#include "parsing.hpp"

namespace cobeq::syntax {

using Cobol = cobeq_grammar::Cobol;

class PieceStream;

class Engine {
 public:
  explicit Engine(Parsing& parsing);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Frees the contexts of the piece before. An entry is parsed without its IS and ARE.
  Cobol& start(TokenRange piece, bool isEntry = false);

 private:
  std::unique_ptr<PieceStream> stream_;
  Cobol parser_;
};

/// Turns the parser's contexts into plain values. A null context gives an empty optional.
class Builder {
 public:
  explicit Builder(Parsing& parsing) : parsing_(parsing) {}

  static Terminal terminal(const antlr4::Token* token) {
    return token == nullptr ? Terminal::None : static_cast<Terminal>(token->getType());
  }
  static TokenRange range(const antlr4::ParserRuleContext* context) {
    return {static_cast<uint32_t>(context->start->getTokenIndex()),
            static_cast<uint32_t>(context->stop->getTokenIndex() + 1)};
  }
  [[noreturn]] static void reject(const antlr4::Token* token, std::string expected = {}) {
    throw Mismatch{static_cast<uint32_t>(token->getTokenIndex()), std::move(expected)};
  }
  /// Rejects whatever follows the context.
  [[noreturn]] static void rejectAfter(const antlr4::ParserRuleContext* context,
                                       std::string expected) {
    throw Mismatch{range(context).end, std::move(expected)};
  }
  /// Empty for a null token.
  std::string text(const antlr4::Token* token) const {
    return token == nullptr ? std::string() : parsing_.tokens[token->getTokenIndex()].text;
  }

  Name build(Cobol::NameContext* context);
  Name build(Cobol::ProcedureNameContext* context);
  ProcedureRange build(Cobol::ProcedureRangeContext* context);
  Expr build(Cobol::ConstantContext* context);
  Expr build(Cobol::IdentifierContext* context);
  Expr build(Cobol::OperandContext* context);
  Expr build(Cobol::ValueContext* context);
  Expr build(Cobol::SumContext* context);
  Condition build(Cobol::ConditionContext* context);
  Relation relation(Cobol::RelationContext* context, bool negated) const;

  template <class Context>
  auto optional(Context* context) -> std::optional<decltype(build(context))> {
    if (context == nullptr) return std::nullopt;
    return build(context);
  }
  template <class Context>
  auto list(const std::vector<Context*>& contexts) {
    return mapped(contexts, [this](Context* context) { return build(context); });
  }

 protected:
  Parsing& parsing_;

 private:
  Name name(const std::vector<antlr4::Token*>& words, TokenRange tokens) const;
  Expr build(Cobol::ProductContext* context);
  Expr build(Cobol::PowerContext* context);
  Expr build(Cobol::SignedTermContext* context);
  Expr repeated(const antlr4::Token* all, Expr operand);
  template <class Context>
  Expr chain(Context* context);
  void addDetails(Expr& expr, const std::vector<Cobol::ArgumentContext*>& arguments,
                  Cobol::SliceContext* slice);
  void deepen(uint32_t token);

  Condition build(Cobol::ConjunctionContext* context);
  Condition build(Cobol::SimpleConditionContext* context);
  Condition build(Cobol::ConditionGroupContext* context);
  Condition test(Cobol::SimpleConditionContext* context, bool negated);
  template <class Context>
  Condition joined(Context* context, ConditionKind kind);

  uint32_t depth_ = 0;  ///< Of the expression that was built last.
};

}  // namespace cobeq::syntax
