// The arithmetic, statistical and financial functions, which decimal arithmetic can answer.
#include <algorithm>
#include <vector>

#include "cobeq/base/mapped.hpp"
#include "intrinsics/family.hpp"

namespace cobeq::core::intrinsics {
namespace {

constexpr int quotientPlaces = 38;
constexpr int workingPlaces = 80;

/// As GnuCOBOL divides, which is finer than IBM's floating point.
Decimal divide(const Decimal& a, const Decimal& b, int places = quotientPlaces) {
  const int scale = std::max(a.scale - b.scale, 0) + places;
  return {a.cutTo(scale + b.scale).units / b.units, scale};
}

Decimal whole(const Integer& value) { return {value, 0}; }

Integer floorOf(const Decimal& number) {
  const Decimal cut = number.cutTo(0);
  return cut > number ? cut.units - 1 : cut.units;
}

Result absolute(Arguments arguments, const Context&) {
  return numberResult({arguments[0].number.units.abs(), arguments[0].number.scale});
}

Result sign(Arguments arguments, const Context&) {
  return integerResult(arguments[0].number.units.sign());
}

Result integer(Arguments arguments, const Context&) {
  return integerResult(floorOf(arguments[0].number));
}

Result integerPart(Arguments arguments, const Context&) {
  return integerResult(arguments[0].number.cutTo(0).units);
}

template <bool floored>
Result remainder(Arguments arguments, const Context&) {
  if (arguments[1].number.units.isZero()) return outside("is a divisor of zero");
  const int scale = std::max(arguments[0].number.scale, arguments[1].number.scale);
  const Integer a = arguments[0].number.cutTo(scale).units;
  const Integer b = arguments[1].number.cutTo(scale).units;
  return numberResult({floored ? floorModulo(a, b) : a % b, scale});
}

Result factorial(Arguments arguments, const Context& context) {
  const storage::Dialect& dialect = *context.dialect;
  const int limit = !dialect.isIbm() ? 33 : dialect.arith == storage::Arith::Extend ? 29 : 28;
  const int64_t last = integerOf(arguments[0]);
  if (last < 0 || last > limit) return outside("is not from 0 to " + std::to_string(limit));
  Integer product = 1;
  for (int factor = 2; factor <= last; ++factor) product *= factor;
  return integerResult(product);
}

bool isLess(const IntrinsicValue& a, const IntrinsicValue& b, const Context& context) {
  if (a.isNumber) return a.number < b.number;
  const auto rank = [&](const storage::Bytes& bytes, size_t at) -> uint8_t {
    if (a.national) return at < bytes.size() ? bytes[at] : at % 2 == 0 ? 0 : ' ';
    const uint8_t byte = at < bytes.size() ? bytes[at] : context.dialect->codePage.of(' ');
    return context.collation != nullptr ? (*context.collation)[byte] : byte;
  };
  for (size_t at = 0; at < std::max(a.bytes.size(), b.bytes.size()); ++at) {
    if (rank(a.bytes, at) != rank(b.bytes, at)) return rank(a.bytes, at) < rank(b.bytes, at);
  }
  return false;
}

/// The leftmost of the greatest or the least.
template <bool greatest>
size_t extremeAt(Arguments arguments, const Context& context) {
  const auto less = [&context](const auto& a, const auto& b) { return isLess(a, b, context); };
  return (greatest ? std::ranges::max_element(arguments, less)
                   : std::ranges::min_element(arguments, less)) -
         arguments.begin();
}

template <bool greatest>
Result extreme(Arguments arguments, const Context& context) {
  return {arguments[extremeAt<greatest>(arguments, context)]};
}

template <bool greatest>
Result ordinalOfExtreme(Arguments arguments, const Context& context) {
  return integerResult(extremeAt<greatest>(arguments, context) + 1);
}

Result range(Arguments arguments, const Context&) {
  const auto [least, greatest] = std::ranges::minmax(arguments, {}, &IntrinsicValue::number);
  return numberResult(greatest.number - least.number);
}

Result midrange(Arguments arguments, const Context&) {
  const auto [least, greatest] = std::ranges::minmax(arguments, {}, &IntrinsicValue::number);
  return numberResult((greatest.number + least.number) * Decimal{5, 1});
}

Result median(Arguments arguments, const Context&) {
  std::vector<Decimal> numbers = mapped(arguments, &IntrinsicValue::number);
  std::ranges::sort(numbers);
  const size_t count = numbers.size();
  return numberResult((numbers[(count - 1) / 2] + numbers[count / 2]) * Decimal{5, 1});
}

Decimal sumOf(Arguments arguments) {
  Decimal total;
  for (const IntrinsicValue& argument : arguments) total = total + argument.number;
  return total;
}

Result sum(Arguments arguments, const Context&) { return numberResult(sumOf(arguments)); }

Result mean(Arguments arguments, const Context&) {
  return numberResult(divide(sumOf(arguments), whole(arguments.size())));
}

Result variance(Arguments arguments, const Context&) {
  const Decimal count = whole(arguments.size());
  const Decimal average = divide(sumOf(arguments), count);
  Decimal squares;
  for (const IntrinsicValue& argument : arguments) {
    squares = squares + (argument.number - average) * (argument.number - average);
  }
  return numberResult(divide(squares, count));
}

Result standardDeviation(Arguments arguments, const Context& context) {
  const IntrinsicValue square = variance(arguments, context).value;
  return applyIntrinsic(*findIntrinsic("SQRT"), {&square, 1}, context);
}

Result annuity(Arguments arguments, const Context&) {
  const Decimal& rate = arguments[0].number;
  const int64_t periods = integerOf(arguments[1]);
  if (rate.units.sign() < 0) return outside("is a negative rate");
  if (periods <= 0) return outside("is not a positive number of periods");
  if (rate.units.isZero()) return numberResult(divide(whole(1), whole(periods)));
  Decimal discount = whole(1);
  Decimal square = divide(whole(1), rate + whole(1), workingPlaces);
  for (int64_t rest = periods; rest > 0; rest /= 2) {
    if (rest % 2 != 0) discount = (discount * square).cutTo(workingPlaces);
    square = (square * square).cutTo(workingPlaces);
  }
  return numberResult(divide(rate, whole(1) - discount).roundedTo(quotientPlaces - 2), true);
}

Result presentValue(Arguments arguments, const Context&) {
  const Decimal growth = arguments[0].number + whole(1);
  if (growth.units.sign() <= 0) return outside("is a rate that is not above -1");
  Decimal total;
  Decimal factor = whole(1);
  for (const IntrinsicValue& amount : arguments.subspan(1)) {
    factor = (factor * growth).trimmed();
    total = total + divide(amount.number, factor);
  }
  return numberResult(total);
}

}  // namespace

std::span<const Intrinsic> numberFunctions() {
  using Kind = ResultKind;
  static constexpr Intrinsic table[] = {
      {"ABS", Kind::LikeArguments, 1, 1, "N", absolute},
      {"ANNUITY", Kind::Float, 2, 2, "NI", annuity},
      {"FACTORIAL", Kind::Integer, 1, 1, "I", factorial},
      {"INTEGER", Kind::Integer, 1, 1, "N", integer},
      {"INTEGER-PART", Kind::Integer, 1, 1, "N", integerPart},
      {"MAX", Kind::LikeArguments, 1, many, "A", extreme<true>},
      {"MEAN", Kind::Float, 1, many, "N", mean},
      {"MEDIAN", Kind::Float, 1, many, "N", median},
      {"MIDRANGE", Kind::Float, 1, many, "N", midrange},
      {"MIN", Kind::LikeArguments, 1, many, "A", extreme<false>},
      {"MOD", Kind::Integer, 2, 2, "I", remainder<true>},
      {"ORD-MAX", Kind::Integer, 1, many, "A", ordinalOfExtreme<true>},
      {"ORD-MIN", Kind::Integer, 1, many, "A", ordinalOfExtreme<false>},
      {"PRESENT-VALUE", Kind::Float, 2, many, "N", presentValue},
      {"RANGE", Kind::LikeArguments, 1, many, "N", range},
      {"REM", Kind::LikeArguments, 2, 2, "N", remainder<false>},
      {"SIGN", Kind::Integer, 1, 1, "N", sign},
      {"STANDARD-DEVIATION", Kind::Float, 1, many, "N", standardDeviation},
      {"SUM", Kind::LikeArguments, 1, many, "N", sum},
      {"VARIANCE", Kind::Float, 1, many, "N", variance},
  };
  return table;
}

}  // namespace cobeq::core::intrinsics
