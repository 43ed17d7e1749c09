// The lowering of one instruction, whose parts the files of this folder define.
#pragma once

#include <map>
#include <optional>

#include "cobeq/core/cases.hpp"
#include "cobeq/core/places.hpp"
#include "lower/builder.hpp"

namespace cobeq::core {

/// A number of the code. A function's result has only the places that its value needs, so it and
/// all that is made of it may have fewer than these.
struct Quantity : Fixed {
  bool mayLackDecimals = false;
  bool mayLackPlaces = false;  ///< On either side of the point.
  std::optional<Fixed> shown;  ///< A last quotient with the further places that an Offer shows.
  StepId load;                 ///< If it is an item's value.
};

struct TextValue {
  StepId step;  ///< None for a literal, which becomes a step where it is used.
  Tracked size;
  Literal literal;
};

/// An expression, lowered as far as can be without knowing what it is wanted for.
struct Value : Form {
  std::optional<TextValue> text;  ///< An item's own bytes, a literal's, or a function's.
  Quantity number;                ///< Of a number that is no item.
};

class Lowering final : public Placing {
 public:
  Lowering(const program::Program& program, const program::Unit& unit)
      : program(program), unit(unit), dialect(unit.dialect), isIbm(dialect.isIbm()) {}

  // operands.cpp
  Tracked guard(Loss loss, const Tracked& truth) override;
  Tracked integerOf(program::ExprId expr) override;
  Tracked pin(const Tracked& value) override;
  void indexed(program::PlaceId place, const Tracked& row, const Tracked& shift) override;
  void failRangeCheck(const Tracked& truth) override;
  void require(const Tracked& truth);
  /// `abend` is a batch job's code. Without one the run is undefined.
  void halt(const Tracked& truth, std::string_view abend = {});
  void doubt(const Tracked& truth);
  /// The statement comes to the place only where `when` holds.
  Value locate(program::PlaceId id, const Tracked& when = 1, bool isMeasured = false);
  Value fetch(program::ExprId id);
  Quantity numberOf(const Value& value, bool keepsSign = false);
  /// A number is its digits without sign or point.
  TextValue textOf(const Value& value, bool withZerosOfP = true);
  StepId stepOf(const TextValue& text);
  Tracked isMinusZero(const Quantity& number);

  // expressions.cpp
  /// The run ends at a zero divisor.
  Quantity calculate(program::ExprId id, const Precision& precision);
  /// Its value with another dmax. `isOdd` becomes true where that meets a hazard.
  Quantity recalculate(program::ExprId id, int dmax, Tracked& isOdd);
  /// `outer` is the precision of the statement that the call stands in.
  Value call(const program::Expr& expr, const Precision& outer = {});

  // statements.cpp
  void lower(const program::Move& operation);
  void lower(const program::Fill& operation);
  void lower(const program::Compute& operation);

  // conditions.cpp
  Tracked test(const program::Predicate& predicate);

  const program::Program& program;
  const program::Unit& unit;
  const storage::Dialect& dialect;
  const bool isIbm;
  Builder builder;
  /// The operands of expressions, which another reading does not read again.
  std::map<program::ExprId, Quantity> operands;
  bool hasOpenArgument = false;  ///< The places of a function's argument depend on dmax.
  int argumentDepth = 0;
  std::optional<Reading> reading;  ///< The code is of this one alone, and has no Doubt.
  bool restsOnDmax = false;
  std::vector<Tracked> pinned;  ///< What the place at hand depends on, in order.
};

inline void refuseIf(bool isInexpressible) {
  if (isInexpressible) throw Inexpressible{};
}

/// How many decimals of an expression's last quotient are looked at.
struct Wanted {
  int needed = allPlaces;    ///< By the stores.
  int deciding = allPlaces;  ///< What IBM's limit on digits is measured with.
  int shown = allPlaces;
};

/// Lowers the operators of one statement or side.
class Calculation : Guarding {
 public:
  enum class Mode : uint8_t {
    Plain,
    Guarded,  ///< A zero divisor sets `failed` in either dialect.
    Again,    ///< Another reading: it adds nothing but arithmetic, and any hazard sets `failed`.
  };
  Calculation(Lowering& lowering, const Precision& precision, Mode mode);

  Quantity evaluate(program::ExprId id, const Wanted& wanted = {});
  Quantity apply(program::ExprKind kind, const Quantity& a, const Quantity& b,
                 const Wanted& wanted = {});

  Tracked failed;

 private:
  Tracked guard(Loss loss, const Tracked& truth) override;
  Quantity operand(program::ExprId id);
  Quantity divide(const Quantity& a, const Quantity& b, const Wanted& wanted);
  Quantity power(const program::Expr& expr, const Quantity& base, const Quantity& exponent);
  Quantity carry(Quantity result);

  Lowering& lowering_;
  Precision precision_;
  Mode mode_;
  Intermediates intermediates_;
};

}  // namespace cobeq::core
