#include "cobeq/base/decimal.hpp"

#include <algorithm>

namespace cobeq {
namespace {

constexpr int placeLimit = 400;

Integer tenTo(int exponent) {
  return exponent <= Integer::maxPowerOfTen ? Integer::powerOfTen(exponent)
                                            : Integer(10).power(exponent);
}

}  // namespace

std::optional<Decimal> Decimal::parse(std::string_view text) {
  if (text.size() > placeLimit) return std::nullopt;
  int scale = 0;
  if (const size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    const auto exponent = Integer::parse(text.substr(mark + 1));
    if (!exponent || exponent->abs() > placeLimit) return std::nullopt;
    scale = -static_cast<int>(exponent->toInt64());
    text = text.substr(0, mark);
  }
  std::string digits(text);
  if (const size_t point = digits.find('.'); point != std::string::npos) {
    if (digits.find_first_of("+-", point) != std::string::npos) return std::nullopt;
    scale += static_cast<int>(digits.size() - point - 1);
    digits.erase(point, 1);
  }
  const auto units = Integer::parse(digits);
  if (!units) return std::nullopt;
  return Decimal{*units, scale};
}

std::string Decimal::toString() const {
  if (scale <= 0) return cutTo(0).units.toString();
  std::string digits = units.abs().toString();
  const auto places = static_cast<size_t>(scale);
  if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
  digits.insert(digits.size() - places, ".");
  return units.sign() < 0 ? "-" + digits : digits;
}

Decimal Decimal::cutTo(int newScale) const {
  if (newScale >= scale) return {units * tenTo(newScale - scale), newScale};
  return {units / tenTo(scale - newScale), newScale};
}

Decimal Decimal::roundedTo(int newScale) const {
  if (newScale >= scale) return cutTo(newScale);
  return {(cutTo(newScale + 1).units + 5 * units.sign()) / 10, newScale};
}

Decimal Decimal::trimmed() const {
  Decimal result = *this;
  while (result.scale > 0 && (result.units % 10).isZero()) result = result.cutTo(result.scale - 1);
  return result;
}

Decimal operator+(const Decimal& a, const Decimal& b) {
  const int scale = std::max(a.scale, b.scale);
  return {a.cutTo(scale).units + b.cutTo(scale).units, scale};
}

Decimal operator-(const Decimal& a, const Decimal& b) { return a + Decimal{-b.units, b.scale}; }

Decimal operator*(const Decimal& a, const Decimal& b) {
  return {a.units * b.units, a.scale + b.scale};
}

bool operator==(const Decimal& a, const Decimal& b) { return (a - b).units.isZero(); }

std::strong_ordering operator<=>(const Decimal& a, const Decimal& b) {
  return (a - b).units.sign() <=> 0;
}

}  // namespace cobeq
