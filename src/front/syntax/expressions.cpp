// Builds names, expressions and conditions.
#include <fmt/core.h>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/syntax/parse.hpp"
#include "engine.hpp"
#include "pieces.hpp"

namespace cobeq::syntax {
namespace {

using source::TokenKind;

ExprKind figurativeKind(std::string_view word) {
  using enum ExprKind;
  return valueFor(
      word[0], {{'Z', Zero}, {'S', Space}, {'H', HighValue}, {'L', LowValue}, {'Q', Quote}}, Null);
}

ExprKind operatorKind(Terminal sign) {
  using enum ExprKind;
  using T = Terminal;
  return valueFor(
      sign, {{T::Plus, Add}, {T::Minus, Subtract}, {T::Times, Multiply}, {T::Over, Divide}}, Power);
}

Expr around(ExprKind kind, Expr operand, uint32_t begin) {
  Expr expr{.kind = kind, .tokens = {begin, operand.tokens.end}};
  expr.operands.push_back(std::move(operand));
  return expr;
}

Condition negationOf(Condition condition, TokenRange tokens) {
  Condition negation{.kind = ConditionKind::Not, .tokens = tokens};
  negation.parts.push_back(std::move(condition));
  return negation;
}

/// Where a subject or operator that stands before a parenthesis belongs.
Condition& firstTestOf(Condition& condition) {
  return condition.parts.empty() ? condition : firstTestOf(condition.parts[0]);
}

}  // namespace

Name Builder::name(const std::vector<antlr4::Token*>& words, TokenRange tokens) const {
  Name name{text(words[0]), {}, tokens};
  for (size_t at = 1; at < words.size(); ++at) name.qualifiers.push_back(text(words[at]));
  return name;
}

Name Builder::build(Cobol::NameContext* context) { return name(context->words, range(context)); }

Name Builder::build(Cobol::ProcedureNameContext* context) {
  return name(context->words, range(context));
}

ProcedureRange Builder::build(Cobol::ProcedureRangeContext* context) {
  return {build(context->first), optional(context->last)};
}

void Builder::deepen(uint32_t token) {
  if (++depth_ <= limits::expressionDepth) return;
  parsing_.refuse(token,
                  fmt::format("the expression is over {} operations deep", limits::expressionDepth),
                  "compute it in several statements");
}

Expr Builder::build(Cobol::ConstantContext* context) {
  const source::Token& token = parsing_.tokens[context->token->getTokenIndex()];
  Expr expr{.kind = ExprKind::Text, .text = token.text, .tokens = range(context)};
  depth_ = 1;
  switch (token.kind) {
    case TokenKind::Number:
      expr.kind = ExprKind::Number;
      break;
    case TokenKind::National:
      expr.kind = ExprKind::National;
      break;
    case TokenKind::Terminated:
      expr.text.push_back('\0');
      break;
    case TokenKind::Hex:
    case TokenKind::NationalHex:
      expr.kind = token.kind == TokenKind::Hex ? ExprKind::Hex : ExprKind::NationalHex;
      expr.text = fromHex(token.text).value_or("");
      break;
    case TokenKind::Word:
      return {.kind = figurativeKind(token.text), .tokens = expr.tokens};
    default:
      break;
  }
  return expr;
}

void Builder::addDetails(Expr& expr, const std::vector<Cobol::ArgumentContext*>& arguments,
                         Cobol::SliceContext* slice) {
  uint32_t deepest = 0;
  const auto add = [&](std::vector<Expr>& to, Cobol::SumContext* sum) {
    if (sum == nullptr) return;
    to.push_back(build(sum));
    deepest = std::max(deepest, depth_);
  };
  for (Cobol::ArgumentContext* argument : arguments) {
    add(expr.operands, argument->expression);
    if (argument->keyword == nullptr) continue;
    if (terminal(argument->keyword) == Terminal::EveryRow) {
      expr.operands.push_back({.kind = ExprKind::EveryRow, .tokens = range(argument)});
    } else if (expr.text == "TRIM") {
      expr.text += "-" + text(argument->keyword);
    } else {
      reject(argument->keyword);
    }
  }
  if (slice != nullptr) {
    add(expr.slice, slice->from);
    add(expr.slice, slice->count);
  }
  depth_ = deepest;
  deepen(expr.tokens.begin);
}

Expr Builder::build(Cobol::IdentifierContext* context) {
  Name named = build(context->named);
  Expr expr{.text = std::move(named.word),
            .qualifiers = std::move(named.qualifiers),
            .tokens = range(context)};
  if (parsing_.intrinsicFunctions.contains(expr.text)) expr.kind = ExprKind::Function;
  addDetails(expr, context->subscripts, context->modifier);
  return expr;
}

Expr Builder::build(Cobol::OperandContext* context) {
  if (context->literal != nullptr) return build(context->literal);
  if (context->special != nullptr) {
    const bool isLength = terminal(context->special) == Terminal::LENGTH;
    return around(isLength ? ExprKind::LengthOf : ExprKind::AddressOf, build(context->item),
                  range(context).begin);
  }
  if (context->item != nullptr) return build(context->item);
  Expr expr{.kind = ExprKind::Function, .text = text(context->function), .tokens = range(context)};
  if (context->macro != nullptr) {
    expr.kind = text(context->macro) == "DFHRESP" ? ExprKind::CicsResponse : ExprKind::CicsValue;
  }
  addDetails(expr, context->arguments, context->modifier);
  return expr;
}

Expr Builder::repeated(const antlr4::Token* all, Expr operand) {
  if (all == nullptr) return operand;
  const auto begin = static_cast<uint32_t>(all->getTokenIndex());
  if (operand.kind >= ExprKind::Zero && operand.kind <= ExprKind::Null) {
    operand.tokens.begin = begin;
    return operand;
  }
  if (operand.kind == ExprKind::Number) operand.kind = ExprKind::Text;  // GnuCOBOL's ALL 9.
  return around(ExprKind::All, std::move(operand), begin);
}

Expr Builder::build(Cobol::ValueContext* context) {
  return repeated(context->all, build(context->plain));
}

Expr Builder::build(Cobol::SignedTermContext* context) {
  Expr expr = context->inner != nullptr ? build(context->inner)
                                        : repeated(context->all, build(context->plain));
  const auto minuses = std::ranges::count_if(
      context->signs, [&](const antlr4::Token* sign) { return text(sign) == "-"; });
  expr.tokens = range(context);
  if (minuses % 2 == 0) return expr;
  expr.tokens.begin += context->signs.size();
  deepen(expr.tokens.begin);
  return around(ExprKind::Negate, std::move(expr), range(context).begin);
}

template <class Context>
Expr Builder::chain(Context* context) {
  Expr left = build(context->terms[0]);
  for (size_t at = 1; at < context->terms.size(); ++at) {
    const uint32_t leftDepth = depth_;
    Expr right = build(context->terms[at]);
    depth_ = std::max(depth_, leftDepth);
    deepen(right.tokens.begin);
    Expr both{.kind = operatorKind(terminal(context->operators[at - 1])),
              .tokens = {left.tokens.begin, right.tokens.end}};
    both.operands.reserve(2);
    both.operands.push_back(std::move(left));
    both.operands.push_back(std::move(right));
    left = std::move(both);
  }
  return left;
}

Expr Builder::build(Cobol::PowerContext* context) { return chain(context); }
Expr Builder::build(Cobol::ProductContext* context) { return chain(context); }
Expr Builder::build(Cobol::SumContext* context) { return chain(context); }

Relation Builder::relation(Cobol::RelationContext* context, bool negated) const {
  Terminal sign = terminal(context->sign);
  if (context->orEqual != nullptr) {
    sign = sign == Terminal::Less ? Terminal::AtMost : Terminal::AtLeast;
  }
  switch (sign) {
    case Terminal::Equal:
      return negated ? Relation::NotEqual : Relation::Equal;
    case Terminal::Unequal:
      return negated ? Relation::Equal : Relation::NotEqual;
    case Terminal::Less:
      return negated ? Relation::GreaterOrEqual : Relation::Less;
    case Terminal::AtMost:
      return negated ? Relation::Greater : Relation::LessOrEqual;
    case Terminal::Greater:
      return negated ? Relation::LessOrEqual : Relation::Greater;
    default:
      return negated ? Relation::Less : Relation::GreaterOrEqual;
  }
}

template <class Context>
Condition Builder::joined(Context* context, ConditionKind kind) {
  if (context->parts.size() == 1) return build(context->parts[0]);
  Condition condition{.kind = kind, .tokens = range(context)};
  for (auto* part : context->parts) condition.parts.push_back(build(part));
  return condition;
}

Condition Builder::build(Cobol::ConditionContext* context) {
  return joined(context, ConditionKind::Or);
}

Condition Builder::build(Cobol::ConjunctionContext* context) {
  return joined(context, ConditionKind::And);
}

Condition Builder::build(Cobol::ConditionGroupContext* context) {
  Condition condition = build(context->inner);
  condition.tokens = range(context);
  return condition;
}

/// A simple condition, apart from the NOTs before it. `negated` is the NOT of its operator.
Condition Builder::test(Cobol::SimpleConditionContext* context, bool negated) {
  std::optional<Expr> subject = optional(context->subject);
  Cobol::PredicateContext* predicate = context->test;
  if (context->group != nullptr) {
    Condition group = build(context->group);
    if (!subject) return group;
    Condition& first = firstTestOf(group);
    if (first.subject || first.kind == ConditionKind::Operand) reject(context->group->start);
    first.subject = std::move(subject);
    return negated ? negationOf(std::move(group), range(context)) : std::move(group);
  }
  if (const antlr4::Token* word = predicate != nullptr ? predicate->word : context->word) {
    const std::string name = terminal(word) == Terminal::ZERO ? "ZERO" : text(word);
    const bool isSign = name == "ZERO" || name == "POSITIVE" || name == "NEGATIVE";
    return {.kind = isSign ? ConditionKind::Sign : ConditionKind::Class,
            .subject = std::move(subject),
            .word = name,
            .negated = negated};
  }
  if (predicate == nullptr) return {.kind = ConditionKind::Operand, .object = std::move(subject)};
  Condition condition = predicate->group != nullptr ? build(predicate->group)
                                                    : Condition{.object = build(predicate->object)};
  Condition& first = firstTestOf(condition);
  if (first.kind != ConditionKind::Operand) reject(predicate->group->start);
  first.kind = ConditionKind::Compare;
  first.subject = std::move(subject);
  first.relation = relation(predicate->comparison, negated);
  return condition;
}

Condition Builder::build(Cobol::SimpleConditionContext* context) {
  size_t nots = context->nots.size();
  // In `A > B AND NOT < C`, the NOT is part of the operator.
  const bool notIsOperator = nots > 0 && context->subject == nullptr && context->test != nullptr &&
                             context->negation == nullptr;
  if (notIsOperator) --nots;
  Condition condition = test(context, notIsOperator || context->negation != nullptr);
  condition.tokens = range(context);
  if (nots % 2 == 0) return condition;
  condition.tokens.begin += nots;
  return negationOf(std::move(condition), range(context));
}

Expr expressionIn(Parsing& parsing, TokenRange piece) {
  return Builder(parsing).build(parsing.engine->start(piece).wholeExpression()->whole);
}

Condition conditionIn(Parsing& parsing, TokenRange piece) {
  return Builder(parsing).build(parsing.engine->start(piece).wholeCondition()->whole);
}

}  // namespace cobeq::syntax
