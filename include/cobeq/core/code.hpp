// The core IR: what one instruction computes, with its dialect's rules applied. Scales, rounding,
// IBM's precision and the choice among MOVE's and a relation's cases are all settled here, so an
// evaluator knows only integers, bytes and places.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cobeq/front/program/program.hpp"
#include "cobeq/solver/term.hpp"

namespace cobeq::core {

/// A step yields an integer, a text, or nothing. A truth is 0 or 1. Operands are earlier steps.
using StepId = Id<struct CodeStepTag>;

// Integers.

struct Constant {
  Integer value;
};

/// As `solver::apply` defines it, so a zero divisor gives 0.
struct Arithmetic {
  solver::Operator op = solver::Operator::Add;
  StepId a;
  StepId b;
  StepId c;
};

/// The units of the Numeric item at a Locate. The run is irregular unless the item is NUMERIC, with
/// nothing in a spare half-byte.
struct Load {
  StepId from;
  const storage::Format* format = nullptr;
  /// GnuCOBOL then punches a plus into the last or first digit of a signed zoned item, if that
  /// has no sign.
  bool punches = false;
};

/// Whether the item of a Load holds a zero with a minus sign.
struct IsMinusZero {
  StepId load;
};

/// The number that a text of a fixed size spells. The run is irregular unless it is all digits.
struct Digits {
  StepId text;
};

/// The NUMERIC test. Without a format, it asks for digits alone.
struct IsNumeric {
  StepId text;
  const storage::Format* format = nullptr;
};

struct InClass {
  StepId text;
  storage::ByteView members;
};

/// A relation between two integers of one scale, or between two texts in the order of their bytes.
/// The shorter text is padded with spaces.
struct Relate {
  program::Test test = program::Test::Equal;
  StepId left;
  StepId right;
  bool isText = false;
  int scale = 0;
};

/// SIZE ERROR, OVERFLOW or their kin, as the last Raise left it.
struct Raised {};

enum class Loss : uint8_t {
  Sign,
  HighDigits,
  IntermediateDigits,
  ZeroDivisor,
  PastTable,
  MinusZero
};

/// Yields `truth`, which says that a hazard with a defined result is met.
struct Guard {
  Loss loss = Loss::Sign;
  StepId truth;
};

/// Yields `units`: `exact`, cut or rounded for a receiver, with all its high digits.
struct Offer {
  uint32_t receiver = 0;
  const storage::Format* format = nullptr;
  StepId exact;
  int scale = 0;  ///< Of `exact`.
  StepId units;
  StepId when;  ///< If false, no ordinary store follows.
};

// Texts.

/// A subscript, count or start, which adds index * bytes to an offset.
struct Stride {
  StepId index;
  int64_t low = 0;  ///< Where it stays in its table or item.
  int64_t high = 0;
  uint32_t bytes = 0;
};

/// Bytes of the place's region, which are read when a later step uses them. The run is undefined if
/// they leave the record, or if `size` is negative.
struct Locate {
  program::PlaceId place;
  StepId offset;
  StepId size;
  StepId when;  ///< If false, the statement does not come to the place, and goes on.
  bool isMeasured =
      false;         ///< Only for LENGTH OF, which may name more of a COMMAREA than there is.
  int64_t base = 0;  ///< `offset` is this plus what the strides add.
  std::vector<Stride> strides;
};

struct Literal {
  storage::Bytes bytes;
  bool repeats = false;  ///< As often as the other side needs, and at least once.
};

/// The last `digits` digits of an integer that is not negative.
struct Spell {
  StepId magnitude;
  int digits = 0;
};

/// A text with each byte replaced by its entry in a table.
struct Translate {
  StepId text;
  std::array<uint8_t, 256> table{};
};

// Actions. One with a `when` is left out where that is false.

/// Puts `units`, which the item can hold, at a Locate, with the preferred sign.
struct Put {
  StepId to;
  const storage::Format* format = nullptr;
  StepId units;
  StepId minusZero;  ///< None: never.
  StepId when;
};

/// Puts what `storage::editNumber` makes of units / 10^scale and `negative`.
struct Edit {
  StepId to;
  const storage::Format* format = nullptr;
  StepId units;
  int scale = 0;
  StepId negative;
  StepId when;
  StepId held;  ///< The units that the item then shows. None if they are not of its own scale.
};

/// Cuts a text or pads it with spaces, on the right unless `justified`. The run is irregular if the
/// bytes that are taken start before those that they go to, and reach into them.
struct Copy {
  StepId from;
  StepId to;
  bool justified = false;
};

/// Copies the bytes that the operation's mask selects, as far as the Locate reaches.
struct Fill {
  StepId to;
  const program::Fill* operation = nullptr;
};

struct Raise {
  StepId truth;
};

/// The run is irregular unless `truth`.
struct Require {
  StepId truth;
};

/// Ends the run where `truth` holds: in that abend, or without one as undefined.
struct Halt {
  StepId truth;
  std::string abend;
};

using Step = std::variant<Constant, Arithmetic, Load, IsMinusZero, Digits, IsNumeric, InClass,
                          Relate, Raised, Guard, Offer, Locate, Literal, Spell, Translate, Put,
                          Edit, Copy, Fill, Raise, Require, Halt>;

/// What only the machine heeds. None changes a byte or an ending.
struct Hook {
  enum class Kind : uint8_t {
    Pin,    ///< A place, or whether anything is stored, depends on the value.
    Index,  ///< The value is the last subscript of `place`, which the others move by `shift`.
    Doubt,  ///< Where the value is true, another reading of a working rule may give another result.
  };
  Kind kind = Kind::Pin;
  StepId before;  ///< It comes just before this step, or after the last.
  StepId value;
  program::PlaceId place;
  StepId shift;
};

/// The steps run in order. They give exactly the bytes, truth and ending of the instruction, unless
/// the run is *irregular*: then the data is invalid or meets a fault of the compiler, and the code
/// says nothing. It points into its program.
struct Code {
  Store<StepId, Step> steps;
  StepId result;  ///< A Branch's truth, a Locate, or an expression's integer.
  std::vector<Hook> hooks;
};

/// Of a Move, Fill, Compute or Branch in that unit. Nothing if it has floating point, national
/// text, a pointer, a collating sequence, or a function or power that no step can express.
std::optional<Code> lower(const program::Program& program, const program::Unit& unit,
                          const program::Operation& operation);
/// Likewise, with one Code for each reading of IBM's manuals on dmax. A run that meets another open
/// question is irregular, but for bad digits that a MOVE copies. Empty if any reading has no Code.
std::vector<Code> lowerEachReading(const program::Program& program, const program::Unit& unit,
                                   const program::Operation& operation);
/// Code that only finds the place.
std::optional<Code> lower(const program::Program& program, const program::Unit& unit,
                          program::PlaceId place);

}  // namespace cobeq::core
