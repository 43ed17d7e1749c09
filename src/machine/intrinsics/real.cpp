// Powers, logarithms and trigonometry. They are series in IEEE quadruple precision that use only
// its four exactly rounded operations, so no maths library can change a digit.
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "intrinsics/family.hpp"

namespace cobeq::machine {
namespace intrinsics {
namespace {

#ifdef __SIZEOF_FLOAT128__
using Quad = __float128;
#else
using Quad = long double;
static_assert(std::numeric_limits<Quad>::digits == 113);
#endif

constexpr int resultDigits = 31;
/// A result this short came out exactly: chance gives so many zeros once in a million.
constexpr int exactDigits = 25;
constexpr int chunkDigits = 18;
constexpr int64_t chunk = 1'000'000'000'000'000'000;
constexpr int magnitudeLimit = 300;
constexpr int logarithmLimit = 690;

constexpr Quad tenTo(int exponent) {
  Quad power = 1;
  for (Quad square = 10; exponent > 0; exponent /= 2) {
    if (exponent % 2 != 0) power *= square;
    if (exponent > 1) square *= square;
  }
  return power;
}

constexpr Quad shifted(Quad value, int places) {
  return places < 0 ? value / tenTo(-places) : value * tenTo(places);
}

/// The number whose first 36 digits are given, with one of them before the point.
constexpr Quad constant(int64_t high, int64_t low) {
  return (Quad(high) + Quad(low) / chunk) / tenTo(chunkDigits - 1);
}

constexpr Quad logOfTwo = constant(69314718055994530, 941723212145817657);
constexpr Quad logOfTen = constant(230258509299404568, 401799145468436421);
constexpr Quad halfPi = constant(157079632679489661, 923132169163975144);

template <size_t count, typename Term>
constexpr std::array<Quad, count> coefficients(Term term) {
  std::array<Quad, count> table{};
  for (size_t index = 0; index < count; ++index) table[index] = term(static_cast<int>(index));
  return table;
}

constexpr Quad inverseFactorial(int last) {
  Quad product = 1;
  for (int factor = 2; factor <= last; ++factor) product *= factor;
  return 1 / product;
}

constexpr auto oddInverses = coefficients<23>([](int k) { return Quad(1) / (2 * k + 1); });
constexpr auto exponentialTerms = coefficients<25>(inverseFactorial);
constexpr auto sineTerms = coefficients<16>([](int k) { return inverseFactorial(2 * k + 1); });
constexpr auto cosineTerms = coefficients<16>([](int k) { return inverseFactorial(2 * k); });

Quad polynomial(std::span<const Quad> terms, Quad x) {
  Quad sum = 0;
  for (size_t index = terms.size(); index-- > 0;) sum = sum * x + terms[index];
  return sum;
}

Quad toQuad(const Integer& integer) {
  if (integer.fitsInt64()) return integer.toInt64();
  return toQuad(integer / chunk) * chunk + (integer % chunk).toInt64();
}

Quad toQuad(const Decimal& number) { return shifted(toQuad(number.units), -number.scale); }

Decimal toDecimal(Quad value) {
  if (value == 0) return {};
  const Quad magnitude = value < 0 ? -value : value;
  int scale = resultDigits - std::ilogb(static_cast<double>(magnitude)) * 30103 / 100000;
  Quad units = shifted(magnitude, scale);
  constexpr Quad limit = tenTo(resultDigits);
  for (; units >= limit; --scale) units /= 10;
  units += 0.5;
  const auto high = static_cast<int64_t>(units / chunk);
  const Integer rounded = Integer(high) * chunk + static_cast<int64_t>(units - Quad(high) * chunk);
  const Decimal result{value < 0 ? -rounded : rounded, scale};
  return scale < 0 ? result.cutTo(0) : result.trimmed();
}

bool isInRange(const Decimal& number) {
  return number.units.isZero() || (number.scale < 2000 && std::abs(number.units.digitCount() -
                                                                   number.scale) < magnitudeLimit);
}

Quad logarithm(Quad value) {
  const int exponent = std::ilogb(static_cast<double>(value) * 1.4142135623730951);
  const Quad fraction = value * std::ldexp(1.0, -exponent);
  const Quad ratio = (fraction - 1) / (fraction + 1);
  return exponent * logOfTwo + 2 * ratio * polynomial(oddInverses, ratio * ratio);
}

/// Nothing beyond about 1e300; zero below about 1e-300.
std::optional<Decimal> exponential(Quad value) {
  if (value > logarithmLimit) return std::nullopt;
  if (value < -logarithmLimit) return Decimal{};
  const auto exponent = static_cast<int>(std::lround(static_cast<double>(value / logOfTwo)));
  return toDecimal(polynomial(exponentialTerms, value - exponent * logOfTwo) *
                   std::ldexp(1.0, exponent));
}

Quad squareRoot(Quad value) {
  Quad root = std::sqrt(static_cast<double>(value));
  for (int step = 0; step < 2 && root != 0; ++step) root = (root + value / root) / 2;
  return root;
}

/// The angle whose tangent is rise / run, with the run not negative.
Quad angle(Quad rise, Quad run) {
  Quad tangent = rise / (run + squareRoot(rise * rise + run * run));
  for (int halving = 0; halving < 3; ++halving) tangent /= 1 + squareRoot(1 + tangent * tangent);
  return 16 * tangent * polynomial(oddInverses, -tangent * tangent);
}

Decimal parsed(std::string_view text) { return Decimal::parse(text).value_or(Decimal{}); }

/// Of the angle plus some quarter turns. Whole quarters are taken off in decimal, to keep digits.
Quad sine(const Decimal& radians, int quarterTurns) {
  static const Decimal quarter =
      parsed("1.570796326794896619231321691639751442098584699687552910487472296153908203143104499");
  const Integer units = radians.cutTo(quarter.scale).units;
  const Integer turns = floorDivide(units + quarter.units / 2, quarter.units);
  const Quad rest = toQuad(radians - Decimal{turns * quarter.units, quarter.scale});
  const int64_t quadrant = floorModulo(turns + quarterTurns, 4).toInt64();
  const Quad value = quadrant % 2 == 0 ? rest * polynomial(sineTerms, -rest * rest)
                                       : polynomial(cosineTerms, -rest * rest);
  return quadrant < 2 ? value : -value;
}

Result realResult(const std::optional<Decimal>& value) {
  if (!value) return outside("makes the result too large");
  const bool isShort = value->units.digitCount() <= exactDigits;
  return numberResult(*value, !isShort);
}

/// Guards a function of one number against magnitudes that no COBOL item has.
template <Result (*function)(const Decimal&)>
Result ofReal(Arguments arguments, const Context&) {
  if (!isInRange(arguments[0].number)) return outside("is beyond the range of floating point");
  return function(arguments[0].number);
}

Result squareRootOf(const Decimal& x) {
  if (x.units.sign() < 0) return outside("is negative");
  const Decimal root = toDecimal(squareRoot(toQuad(x)));
  return numberResult(root, root * root != x);
}

/// GnuCOBOL's series can land just beside a result that is exact, so these are never called so.
Result approximate(const std::optional<Decimal>& value) {
  Result result = realResult(value);
  result.value.inexact = true;
  return result;
}

template <bool common>
Result logarithmOf(const Decimal& x) {
  if (x.units.sign() <= 0) return outside("is not above zero");
  return realResult(toDecimal(logarithm(toQuad(x)) / (common ? logOfTen : 1)));
}

Result exponentialOf(const Decimal& x) { return realResult(exponential(toQuad(x))); }

Result powerOfTenOf(const Decimal& x) {
  const Decimal whole = x.cutTo(0);
  if (whole == x && whole.units.abs() < magnitudeLimit) {
    const auto exponent = static_cast<int>(whole.units.toInt64());
    return numberResult(Decimal{1, -exponent}.cutTo(std::max(0, -exponent)));
  }
  return approximate(exponential(toQuad(x) * logOfTen));
}

Result sineOf(const Decimal& x) { return realResult(toDecimal(sine(x, 0))); }
Result cosineOf(const Decimal& x) { return realResult(toDecimal(sine(x, 1))); }
Result tangentOf(const Decimal& x) { return realResult(toDecimal(sine(x, 0) / sine(x, 1))); }
Result arcTangentOf(const Decimal& x) { return realResult(toDecimal(angle(toQuad(x), 1))); }

template <bool ofCosine>
Result arcOf(const Decimal& x) {
  const Decimal rest = Decimal{1, 0} - x * x;
  if (rest.units.sign() < 0) return outside("is not from -1 to 1");
  const Quad side = squareRoot(toQuad(rest));
  if (!ofCosine) return realResult(toDecimal(angle(toQuad(x), side)));
  return realResult(
      toDecimal(x.units.sign() > 0 ? angle(side, toQuad(x)) : halfPi - angle(toQuad(x), side)));
}

Result pi(Arguments, const Context&) {
  return numberResult(parsed("3.1415926535897932384626433832795029"));
}

Result e(Arguments, const Context&) {
  return numberResult(parsed("2.7182818284590452353602874713526625"));
}

}  // namespace

std::span<const Intrinsic> realFunctions() {
  constexpr ResultKind real = ResultKind::Float;
  static constexpr Intrinsic table[] = {
      {"ACOS", real, 1, 1, "N", ofReal<arcOf<true>>},
      {"ASIN", real, 1, 1, "N", ofReal<arcOf<false>>},
      {"ATAN", real, 1, 1, "N", ofReal<arcTangentOf>},
      {"COS", real, 1, 1, "N", ofReal<cosineOf>},
      {"E", real, 0, 0, "", e},
      {"EXP", real, 1, 1, "N", ofReal<exponentialOf>},
      {"EXP10", real, 1, 1, "N", ofReal<powerOfTenOf>},
      {"LOG", real, 1, 1, "N", ofReal<logarithmOf<false>>},
      {"LOG10", real, 1, 1, "N", ofReal<logarithmOf<true>>},
      {"PI", real, 0, 0, "", pi},
      {"SIN", real, 1, 1, "N", ofReal<sineOf>},
      {"SQRT", real, 1, 1, "N", ofReal<squareRootOf>},
      {"TAN", real, 1, 1, "N", ofReal<tangentOf>},
  };
  return table;
}

}  // namespace intrinsics

namespace {

std::optional<Decimal> seriesPower(const Decimal& base, const Decimal& exponent) {
  using namespace intrinsics;
  if (!isInRange(base) || !isInRange(exponent)) return std::nullopt;
  if (base.units.isZero()) {
    return exponent.units.sign() > 0 ? std::optional(Decimal{}) : std::nullopt;
  }
  const bool negative = base.units.sign() < 0;
  if (negative && exponent.cutTo(0) != exponent) return std::nullopt;
  const Quad magnitude = toQuad(Decimal{base.units.abs(), base.scale});
  auto power = exponential(logarithm(magnitude) * toQuad(exponent));
  if (power && negative && !(exponent.cutTo(0).units % 2).isZero()) power->units = -power->units;
  return power;
}

}  // namespace

/// The search runs inputs that differ in a few fields, so most powers were computed a moment ago.
std::optional<Decimal> realPower(const Decimal& base, const Decimal& exponent) {
  struct Recent {
    Decimal base, exponent;
    std::optional<Decimal> power;  ///< Zero to the power of zero has none, as an empty slot says.
  };
  constexpr int slotBits = 6;
  thread_local std::array<Recent, 1 << slotBits> recents;
  const uint64_t key = (base.units.hash() * 31 + exponent.units.hash()) * 0x9E3779B97F4A7C15U;
  Recent& recent = recents[key >> (64 - slotBits)];
  if (recent.base.units != base.units || recent.base.scale != base.scale ||
      recent.exponent.units != exponent.units || recent.exponent.scale != exponent.scale) {
    recent = {base, exponent, seriesPower(base, exponent)};
  }
  return recent.power;
}

}  // namespace cobeq::machine
