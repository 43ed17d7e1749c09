// What instructions read and write: places in storage, expressions and atomic predicates.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cobeq/base/decimal.hpp"
#include "cobeq/front/program/ids.hpp"
#include "cobeq/front/source/location.hpp"
#include "cobeq/front/storage/dialect.hpp"

namespace cobeq::program {

/// Adds (value - 1) * stride to an offset.
struct Subscript {
  ExprId value;
  uint32_t stride = 0;
  uint32_t count = 0;  ///< The table's largest number of rows.
};

/// An OCCURS DEPENDING table, which is (maximum - count) * stride bytes shorter than laid out.
struct Shrink {
  ExprId count;
  uint32_t stride = 0;
  uint32_t maximum = 0;
};

/// A reference to storage. Literal subscripts and reference modifiers are folded into `offset`
/// and `size`, so most places are fixed.
struct Place {
  ItemId item;
  RegionId region;
  uint32_t offset = 0;
  uint32_t size = 0;
  FormatId format;  ///< Alphanumeric or National if the item is reference-modified.
  std::vector<Subscript> subscripts;
  std::vector<Shrink> movedBy;      ///< Tables before it, which lower its offset.
  std::vector<Shrink> shortenedBy;  ///< Tables in it, which lower its size.
  ExprId sliceStart;                ///< In characters, from 1.
  ExprId sliceLength;               ///< None: to the end.
  std::string text;                 ///< As written, normalised: `RATE(I, 2)(1:3)`.

  bool isFixed() const {
    return subscripts.empty() && movedBy.empty() && shortenedBy.empty() && !sliceStart;
  }
};

enum class ExprKind : uint8_t {
  Number,   ///< `number` and `digits`; `bytes` has its digits as text, without sign or point.
  Text,     ///< `bytes`.
  Repeat,   ///< `bytes`, as often as the other side needs: SPACE, HIGH-VALUE, QUOTE, ALL "AB".
  Zero,     ///< ZERO or ALL ZERO: 0 beside a number, else the character repeated, as in `bytes`.
  Read,     ///< `place`.
  Length,   ///< The size in bytes of a `place` that is not fixed. Others become Numbers.
  Address,  ///< ADDRESS OF `place`, or NULL if there is none.
  Negate,   ///< `left`.
  Add,      ///< `left` and `right`, as the four below.
  Subtract,
  Multiply,
  Divide,
  Power,
  Function,  ///< `function` of `arguments`. A table with ALL subscripts is spelled out.
  Slice,     ///< Reference modification of a function: `arguments` are it, start [, length].
};

/// Each use in a statement is an Expr of its own, so that a mutant can change one use.
struct Expr {
  ExprKind kind = ExprKind::Number;
  ExprId left;
  ExprId right;
  PlaceId place;
  Decimal number;
  int digits = 0;         ///< Of a Number: as written, leading zeros included.
  bool floating = false;  ///< A Number written with an exponent.
  bool national = false;  ///< `bytes` are UTF-16.
  storage::Bytes bytes;
  /// In upper case. TRIM's keywords make it `TRIM-LEADING` or `TRIM-TRAILING`.
  std::string function;
  std::vector<ExprId> arguments;
  std::string text;  ///< Of a literal: as written, with `'` for quotes and `.` for the point.
  source::Location location;
};

enum class Test : uint8_t {
  Equal,  ///< `left` against `right`, as the five below. A sign condition is against Zero.
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Numeric,  ///< `left`.
  InClass,  ///< Every byte of `left` is in `members`: ALPHABETIC, or a CLASS of SPECIAL-NAMES.
  Raised,   ///< The last operation met its SIZE ERROR, OVERFLOW, EXCEPTION, AT END or INVALID KEY.
};

enum class Origin : uint8_t {
  Written,        ///< A relation, sign or class condition in the source, or a WHEN's object.
  ConditionName,  ///< One value of an 88-level, or one end of one of its ranges.
  Phrase,         ///< The test of ON SIZE ERROR and its kin.
  Internal,       ///< Made by lowering: PERFORM TIMES, a SEARCH's end, ALTER. It has no boundary.
};

/// One atomic test. Each belongs to exactly one Branch.
struct Predicate {
  Test test = Test::Equal;
  ExprId left;
  ExprId right;
  storage::Bytes members;
  Origin origin = Origin::Written;
  std::string conditionName;  ///< The 88-level that it comes from.
  bool inLoop = false;        ///< Part of a PERFORM's UNTIL, or of a SEARCH's WHEN.
  /// The sides are an EVALUATE's subject and object, whose precision IBM sets for each alone.
  bool separatePrecision = false;
  InstructionId branch;
  std::string text;           ///< Whole, abbreviations spelled out: `WS-HOLDER-AGE > 64`.
  source::Location location;  ///< Of the test, not of the 88-level.
};

}  // namespace cobeq::program
