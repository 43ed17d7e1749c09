// Names, expressions and conditions as written. Nothing in them is resolved.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/front/source/token.hpp"

namespace cobeq::syntax {

using source::TokenRange;

/// Of a data item, file, index, paragraph or anything else: `word OF qualifier OF qualifier`.
struct Name {
  std::string word;
  std::vector<std::string> qualifiers;  ///< Innermost first.
  TokenRange tokens;
};

enum class ExprKind : uint8_t {
  /// `text` and `qualifiers` name it, and `operands` are its subscripts. It may also turn out to
  /// be a special register, index, condition name, level-78 constant or symbolic character.
  /// `T(I +1)` has two subscripts, I and +1, though a table of one dimension means their sum.
  Reference,
  Number,       ///< `text`: `-12.50`, `+1.5E-3`.
  Text,         ///< `text` is the value in UTF-8. That of Z'..' ends with a zero byte.
  Hex,          ///< `text` is the bytes themselves.
  National,     ///< `text` is the value in UTF-8.
  NationalHex,  ///< `text` is the bytes themselves, which are UTF-16.
  Zero,         ///< With or without ALL, as the five below.
  Space,
  HighValue,
  LowValue,
  Quote,
  Null,
  All,       ///< ALL and one operand: a quoted literal, or a Reference to a symbolic character.
  EveryRow,  ///< The subscript ALL.
  /// `text` is its name and `operands` its arguments. LEADING or TRAILING among them is dropped
  /// and makes the name `TRIM-LEADING` or `TRIM-TRAILING`.
  Function,
  LengthOf,  ///< One operand, as the two below.
  AddressOf,
  Negate,
  Add,  ///< Two operands, as the four below. Parentheses and a unary plus leave no node.
  Subtract,
  Multiply,
  Divide,
  Power,
  CicsResponse,  ///< DFHRESP(`text`). See cicsNumber.
  CicsValue,     ///< DFHVALUE(`text`).
};

struct Expr {
  ExprKind kind = ExprKind::Reference;
  std::string text;
  std::vector<std::string> qualifiers;
  std::vector<Expr> operands;
  std::vector<Expr> slice;  ///< Of a Reference or Function: nothing, or start [, length].
  TokenRange tokens;        ///< With any parentheses around it.
};

enum class Relation : uint8_t { Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual };

enum class ConditionKind : uint8_t {
  /// `subject` `relation` `object`; an abbreviated one has no subject. A NOT inside the operator
  /// is folded in: `NOT <` is GreaterOrEqual. `A = (1 OR 2)` arrives as `(A = 1 OR 2)`.
  Compare,
  /// Only `object`: a condition name, a switch, or a relation without subject and operator.
  Operand,
  /// `subject` IS [NOT] `word`: NUMERIC, ALPHABETIC, ALPHABETIC-LOWER, ALPHABETIC-UPPER, DBCS,
  /// KANJI, OMITTED, or a class name. It has no subject in `A NUMERIC OR ALPHABETIC`.
  Class,
  Sign,  ///< `subject` IS [NOT] `word`: POSITIVE, NEGATIVE or ZERO.
  Not,   ///< One part.
  And,   ///< Two or more parts, as Or.
  Or,
};

struct Condition {
  ConditionKind kind = ConditionKind::Operand;
  std::optional<Expr> subject;
  Relation relation = Relation::Equal;
  std::optional<Expr> object;
  std::string word;
  bool negated = false;  ///< Of a Class or Sign.
  std::vector<Condition> parts;
  TokenRange tokens;
};

/// The number that the CICS translator puts for a CicsResponse or CicsValue, if we know it.
std::optional<int> cicsNumber(const Expr& expr);

}  // namespace cobeq::syntax
