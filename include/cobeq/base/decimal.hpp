// Exact decimal numbers: an integer count of units, and the place of the point.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "cobeq/base/integer.hpp"

namespace cobeq {

/// The value is units / 10^scale. A negative scale stands for P positions on the right.
struct Decimal {
  Integer units;
  int scale = 0;

  /// Reads `-12`, `+.50`, `12.` or `1.2e1`, keeping the decimals as written. Nothing for other
  /// text, or for more than 400 digits or places.
  static std::optional<Decimal> parse(std::string_view text);
  /// With exactly max(scale, 0) decimals, `.` as the point and no sign on zero.
  std::string toString() const;
  /// At another scale; low digits are cut toward zero.
  Decimal cutTo(int newScale) const;
  /// At another scale; a half rounds away from zero.
  Decimal roundedTo(int newScale) const;
  /// The same value without trailing zeros among its decimals.
  Decimal trimmed() const;
};

Decimal operator+(const Decimal& a, const Decimal& b);
Decimal operator-(const Decimal& a, const Decimal& b);
Decimal operator*(const Decimal& a, const Decimal& b);
/// By value: 12 equals 12.00.
bool operator==(const Decimal& a, const Decimal& b);
std::strong_ordering operator<=>(const Decimal& a, const Decimal& b);

}  // namespace cobeq
