#include "cobeq/core/numbers.hpp"

#include <algorithm>

#include "cobeq/base/text.hpp"

namespace cobeq::core {
namespace {

/// The further decimals that GnuCOBOL gives a quotient, and that stand in for floating point.
constexpr int furtherQuotientPlaces = 38;
/// Of a result that no rule limits.
constexpr int mostPlaces = 150;

Fixed withinMostPlaces(Fixed number) {
  if (number.scale <= mostPlaces) return number;
  return {cutTo(number, mostPlaces), mostPlaces, 0};
}

Tracked remainderOrZero(const Tracked& a, const Tracked& b) { return isNever(b) ? b : a % b; }

Tracked exceeds(const Tracked& units, const Integer& low, const Integer& high) {
  return negation(within(units, low, high));
}

}  // namespace

Tracked holds(program::Test test, const Tracked& left, const Tracked& right) {
  switch (test) {
    case program::Test::Equal:
      return equal(left, right);
    case program::Test::NotEqual:
      return negation(equal(left, right));
    case program::Test::Less:
      return less(left, right);
    case program::Test::LessOrEqual:
      return lessOrEqual(left, right);
    case program::Test::Greater:
      return less(right, left);
    default:
      return lessOrEqual(right, left);
  }
}

Fixed fixedOf(const program::Expr& literal) {
  if (literal.kind == program::ExprKind::Zero) return {0, 0, 1};
  return {literal.number.units, literal.number.scale,
          std::max(literal.digits - literal.number.scale, 0)};
}

Fixed fixedOf(const storage::Format& format, Tracked units) {
  return {std::move(units), format.scale, std::max(format.digits - format.scale, 0)};
}

Tracked cutTo(const Fixed& value, int scale) {
  if (scale == value.scale) return value.units;
  // Only a float has so many places.
  if (value.scale - scale > Integer::maxPowerOfTen) return value.value().cutTo(scale).units;
  return scale > value.scale ? value.units * Integer::powerOfTen(scale - value.scale)
                             : value.units / Integer::powerOfTen(value.scale - scale);
}

Tracked roundTo(const Fixed& value, int scale) {
  if (scale >= value.scale) return cutTo(value, scale);
  const Integer half = 5 * Integer::powerOfTen(value.scale - scale - 1);
  return (value.units + choose(less(value.units, 0), -half, half)) /
         Integer::powerOfTen(value.scale - scale);
}

Fixed exactResult(program::ExprKind kind, const Fixed& a, const Fixed& b) {
  if (kind == program::ExprKind::Multiply)
    return {a.units * b.units, a.scale + b.scale, a.integerPlaces + b.integerPlaces};
  const int scale = std::max(a.scale, b.scale);
  const Tracked left = cutTo(a, scale);
  const Tracked right = cutTo(b, scale);
  return {kind == program::ExprKind::Subtract ? left - right : left + right, scale,
          std::max(a.integerPlaces, b.integerPlaces) + 1};
}

Fixed quotientOf(const Fixed& a, const Fixed& b, int scale) {
  const int integerPlaces = a.integerPlaces + std::max(b.scale, 0);
  if (isNever(b.units)) return {0, scale, integerPlaces};
  const int shift = scale + b.scale - a.scale;
  return {shift >= 0 ? a.units * Integer::powerOfTen(shift) / b.units
                     : a.units / (b.units * Integer::powerOfTen(-shift)),
          scale, integerPlaces};
}

Fixed remainderOf(const Fixed& dividend, const Fixed& divisor, int quotientScale) {
  const Fixed step{divisor.units, divisor.scale + quotientScale};
  const int scale = std::max(dividend.scale, step.scale);
  const Tracked modulus = cutTo(step, scale);
  return {remainderOrZero(cutTo(dividend, scale), modulus), scale};
}

Fixed integerPower(const Fixed& base, int64_t count,
                   const std::function<void(const Fixed&)>& check) {
  if (count == 0) return {1, 0, 1};
  if (count == 1) return base;
  const auto times = [](const Fixed& a, const Fixed& b) {
    return withinMostPlaces(exactResult(program::ExprKind::Multiply, a, b));
  };
  const Fixed half = integerPower(base, count / 2, check);
  const Fixed square = times(half, half);
  check(square);
  return count % 2 == 0 ? square : times(square, base);
}

Intermediates::Intermediates(const storage::Dialect& dialect, int dmax, bool isLimited,
                             Guarding& guarding)
    : isIbm_(dialect.isIbm()),
      most_(dialect.arith == storage::Arith::Extend ? 31 : 30),
      dmax_(dmax),
      isLimited_(isLimited),
      guarding_(guarding) {}

int Intermediates::scaleOfQuotient(const Fixed& a, const Fixed& b, int places) const {
  const int natural = isIbm_ ? std::max(a.scale, 0) - std::max(b.scale, 0) : a.scale - b.scale;
  // A last quotient is stored the same with any further places, and they show what is dropped.
  if (isLimited_) return places == allPlaces ? std::max(natural, dmax_) : places;
  return std::min(std::max(natural, 0) + furtherQuotientPlaces, places);
}

bool Intermediates::isTooLong(const Fixed& result) const {
  return isLimited_ ? result.integerPlaces + std::max(result.scale, 0) > most_
                    : result.scale > mostPlaces;
}

Fixed Intermediates::shortened(Fixed result) const {
  if (!isTooLong(result)) return result;
  if (!isLimited_) return withinMostPlaces(std::move(result));
  const int decimals = std::max(result.scale, 0);
  const int kept = decimals <= dmax_ ? decimals : std::max(most_ - result.integerPlaces, dmax_);
  return {cutTo(result, kept), kept, most_ - kept};
}

Fixed Intermediates::carried(Fixed result) const {
  if (!isTooLong(result)) return result;
  result = shortened(std::move(result));
  if (isLimited_) result.units = withoutLostDigits(result.units, most_, guarding_);
  return result;
}

/// A constant exponent keeps all the places, if there are few enough. Any other power is worked out
/// far more precisely than it is carried, and so is cut once.
Fixed Intermediates::carriedPower(const Fixed& base, Fixed power, int64_t count,
                                  KnownOperands known) const {
  const int baseDigits = base.integerPlaces + std::max(base.scale, 0);
  const int64_t decimals = std::max(base.scale, 0) * count;
  const int64_t integers = known.base || count == 0 ? power.value().cutTo(0).units.digitCount()
                                                    : base.integerPlaces * count;
  const bool fillsAll = integers + decimals == most_ &&
                        ((most_ == 30 && baseDigits % 2 == 1) || (count == 1 && decimals == 0));
  if (known.exponent && (integers + decimals < most_ || fillsAll)) {
    power.integerPlaces = static_cast<int>(integers);
    return power;
  }
  return carried({cutTo(power, dmax_), dmax_, most_ + 1});
}

Tracked withoutLostDigits(const Tracked& units, int digits, Guarding& guarding) {
  const Integer& limit = Integer::powerOfTen(digits);
  const Tracked loses =
      guarding.guard(Loss::IntermediateDigits, exceeds(units, 1 - limit, limit - 1));
  return isNever(loses) ? units : choose(loses, units % limit, units);
}

std::string_view zeroDivisorAbend(const Precision& precision) {
  return precision.floating ? "S0CF" : precision.isBinary ? "S0C9" : "S0CB";
}

std::string abendUnderCics(std::string_view code) {
  return std::string(code.starts_with('S') ? "ASRA" : code.substr(1));
}

std::optional<Fixed> exactFunction(std::string_view name, std::span<const Fixed> arguments) {
  if (arguments.empty()) return std::nullopt;
  int scale = 0;
  for (const Fixed& argument : arguments) scale = std::max(scale, argument.scale);
  const Tracked first = cutTo(arguments.front(), scale);
  const Tracked last = cutTo(arguments.back(), scale);
  if (name == "INTEGER-OF-DATE") return Fixed{dayNumber(cutTo(arguments.front(), 0)), 0};
  if (name == "ABS") return Fixed{absolute(first), scale};
  if (name == "INTEGER-PART") return Fixed{cutTo(arguments.front(), 0), 0};
  if (name == "INTEGER") {
    const Tracked whole = cutTo(arguments.front(), 0);
    return Fixed{choose(less(first % Integer::powerOfTen(scale), 0), whole - 1, whole), 0};
  }
  if (name == "MOD" || name == "REM") {
    const Tracked rest = remainderOrZero(first, last);
    if (name == "REM") return Fixed{rest, scale};
    const Tracked hasOtherSign = choose(less(last, 0), less(0, rest), less(rest, 0));
    return Fixed{choose(hasOtherSign, rest + last, rest), scale};
  }
  if (name != "MAX" && name != "MIN" && name != "SUM") return std::nullopt;
  Tracked result = first;
  for (const Fixed& argument : arguments.subspan(1)) {
    const Tracked next = cutTo(argument, scale);
    result = name == "SUM"   ? result + next
             : name == "MAX" ? choose(less(result, next), next, result)
                             : choose(less(next, result), next, result);
  }
  return Fixed{result, scale};
}

int integerPlacesOf(std::string_view name, std::span<const Fixed> arguments, int own) {
  if (isOneOf(name, "DATE-OF-INTEGER DATE-TO-YYYYMMDD")) return 8;
  if (isOneOf(name, "DAY-OF-INTEGER DAY-TO-YYYYDDD INTEGER-OF-DATE INTEGER-OF-DAY")) return 7;
  if (isOneOf(name, "ORD-MAX ORD-MIN")) return 9;
  if (name == "ORD") return 3;
  if (name == "YEAR-TO-YYYY") return 4;
  if (name == "MOD")
    return std::max(std::min(arguments[0].integerPlaces, arguments[1].integerPlaces), 1);
  int places = std::max(own, 1);
  for (const Fixed& argument : arguments)
    places = std::max(places, argument.integerPlaces + (name == "INTEGER" ? 1 : 0));
  return places;
}

storage::Places placesOf(const storage::Format& format, const storage::Dialect& dialect,
                         const Storing& how) {
  return format.category == storage::Category::NumericEdited && !how.isMove
             ? storage::placesForArithmetic(format, dialect)
             : storage::Places{format.digits, format.scale};
}

Tracked keepLowBytes(const storage::Format& format, const Tracked& units) {
  const storage::UnitRange range = storage::servedRange(format);
  const Integer count = range.high - range.low + 1;
  return ((units - range.low) % count + count) % count + range.low;
}

Fitted fit(Tracked units, const storage::Format& format, const storage::Dialect& dialect,
           const Storing& how, Guarding& guarding) {
  if (!format.isSigned) {
    const Tracked losesSign = guarding.guard(Loss::Sign, less(units, 0));
    if (!isNever(losesSign)) units = choose(losesSign, -units, units);
  }
  const Integer largest = Integer::powerOfTen(placesOf(format, dialect, how).digits) - 1;
  const Tracked pastPicture = exceeds(units, -largest, largest);
  Fitted fitted{.tooMany = pastPicture};
  if (format.fillsBytes) {
    const storage::UnitRange range = storage::storedRange(format);
    // GnuCOBOL measures the magnitude, so the least value is a size error.
    fitted.tooMany =
        exceeds(units, how.guarded && format.isSigned ? -range.high : range.low, range.high);
  }
  fitted.sizeError =
      dialect.isIbm() && format.usage != storage::Usage::Index ? pastPicture : fitted.tooMany;
  if (!how.guarded) fitted.overflows = guarding.guard(Loss::HighDigits, fitted.tooMany);
  if (!isNever(fitted.overflows)) {
    units = choose(fitted.overflows,
                   format.fillsBytes ? keepLowBytes(format, units) : units % (largest + 1), units);
  }
  fitted.units = std::move(units);
  return fitted;
}

}  // namespace cobeq::core
