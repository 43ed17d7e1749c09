// The rules of fixed-point numbers: aligning, rounding, intermediate results, and fitting an item.
// They build values and never look at one, so they serve a run and the lowering alike.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "cobeq/core/code.hpp"
#include "cobeq/core/precision.hpp"
#include "cobeq/front/storage/editing.hpp"
#include "cobeq/solver/tracked.hpp"

namespace cobeq::core {

using solver::Tracked;

/// The value is units / 10^scale.
struct Fixed {
  Tracked units;
  int scale = 0;
  int integerPlaces = 0;  ///< What the compiler allows it, whatever its value.

  Decimal value() const { return {units.value, scale}; }
};

/// Whoever applies a rule, and hears of its hazards.
class Guarding {
 public:
  virtual ~Guarding() = default;
  /// The truth that the rule is to go on with. A run makes it concrete.
  virtual Tracked guard(Loss loss, const Tracked& truth) = 0;
};

inline bool isNever(const Tracked& truth) { return !truth.isSymbolic() && !truth.isTrue(); }
/// `test` is a relation.
Tracked holds(program::Test test, const Tracked& left, const Tracked& right);

Fixed fixedOf(const program::Expr& literal);
Fixed fixedOf(const storage::Format& format, Tracked units);
Tracked cutTo(const Fixed& value, int scale);
Tracked roundTo(const Fixed& value, int scale);

/// Of Add, Subtract or Multiply.
Fixed exactResult(program::ExprKind kind, const Fixed& a, const Fixed& b);
/// Zero for a divisor that is zero.
Fixed quotientOf(const Fixed& a, const Fixed& b, int scale);
/// What is left of the dividend by a quotient that is cut to that scale.
Fixed remainderOf(const Fixed& dividend, const Fixed& divisor, int quotientScale);
/// `check` sees each square, which may grow without bound.
Fixed integerPower(const Fixed& base, int64_t count,
                   const std::function<void(const Fixed&)>& check);

/// All the places of a result are looked at.
inline constexpr int allPlaces = INT32_MAX;
/// Beyond those that a store needs: one decides it, and more tell a tie and show the arithmetic.
inline constexpr int decidingPlaces = 1;
inline constexpr int shownPlaces = 8;

/// Which operands of a power the compiler knows.
struct KnownOperands {
  bool base = false;
  bool exponent = false;
};

/// How many places the results within one expression keep.
class Intermediates {
 public:
  /// With `isLimited`, by IBM's rules for fixed point.
  Intermediates(const storage::Dialect& dialect, int dmax, bool isLimited, Guarding& guarding);

  bool isLimited() const { return isLimited_; }
  /// No more than `places` decimals of the quotient are looked at.
  int scaleOfQuotient(const Fixed& a, const Fixed& b, int places) const;
  /// Whether it has more places than are carried.
  bool isTooLong(const Fixed& result) const;
  /// With the decimals that are carried, and all its high digits.
  Fixed shortened(Fixed result) const;
  Fixed carried(Fixed result) const;
  /// Under `isLimited`. `power` is `integerPower` of the base.
  Fixed carriedPower(const Fixed& base, Fixed power, int64_t count, KnownOperands known) const;

 private:
  bool isIbm_;
  int most_;  ///< IBM carries 30 digits, or 31 under ARITH(EXTEND).
  int dmax_;
  bool isLimited_;
  Guarding& guarding_;
};

/// The code of a zero divisor's abend under `ibm`, in a batch job.
std::string_view zeroDivisorAbend(const Precision& precision);
/// What CICS calls a batch job's abend.
std::string abendUnderCics(std::string_view code);

/// The result of the functions that have a term which a solver can reason about: ABS, INTEGER,
/// INTEGER-PART, INTEGER-OF-DATE, MOD, REM, MAX, MIN and SUM. The arguments are in its domain.
std::optional<Fixed> exactFunction(std::string_view name, std::span<const Fixed> arguments);
/// What IBM allows a function's result in the expression around it. `own` is what its value has.
int integerPlacesOf(std::string_view name, std::span<const Fixed> arguments, int own);
/// Without the digits above the first `digits`.
Tracked withoutLostDigits(const Tracked& units, int digits, Guarding& guarding);

struct Storing {
  uint32_t receiver = 0;
  bool rounded = false;
  bool guarded = false;  ///< A size error leaves the item as it was.
  bool isMove = false;
};

/// The places that a value is cut or rounded to on its way into the item.
storage::Places placesOf(const storage::Format& format, const storage::Dialect& dialect,
                         const Storing& how);

struct Fitted {
  Tracked units;
  Tracked tooMany;    ///< The item cannot hold all the digits.
  Tracked sizeError;  ///< Under `guarded`, `units` then mean nothing.
  Tracked overflows;  ///< The guard under which high digits are dropped.
};

/// Drops the sign and the high digits that the item cannot hold.
Fitted fit(Tracked units, const storage::Format& format, const storage::Dialect& dialect,
           const Storing& how, Guarding& guarding);
/// What is left of units that are too many for a binary item's bytes.
Tracked keepLowBytes(const storage::Format& format, const Tracked& units);
/// Whether the item can be left with a minus sign on a zero.
inline bool hasMinusZero(const storage::Format& format) {
  return format.isSigned && !format.isBinary();
}
/// The working rule for a negative number that leaves no digit. By IBM's manual, a zero is edited
/// as positive.
inline bool keepsMinusZero(const storage::Format& format, const storage::Dialect& dialect) {
  return !dialect.isIbm() || format.category != storage::Category::NumericEdited;
}

}  // namespace cobeq::core
