// Integers of any size, which stay in machine words while they fit.
#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace cobeq {

class Integer {
 public:
  __extension__ using Word = __int128;

  Integer() = default;
  template <std::integral T>
  Integer(T value) : word_(value) {}
  /// Digits with an optional sign; nothing for any other text.
  static std::optional<Integer> parse(std::string_view text);
  static const Integer& powerOfTen(int exponent) { return cachedPowerOfTen(exponent); }
  static constexpr int maxPowerOfTen = 1024;

  bool isZero() const { return !big_ && word_ == 0; }
  int sign() const { return static_cast<int>(word_ > 0) - static_cast<int>(word_ < 0); }
  bool fitsInt64() const { return !big_ && word_ == static_cast<int64_t>(word_); }
  /// The nearest value that fits.
  int64_t toInt64() const {
    if (fitsInt64()) return static_cast<int64_t>(word_);
    return word_ < 0 ? INT64_MIN : INT64_MAX;
  }
  /// An approximation, for distances and floating-point items; never for money.
  double toDouble() const;
  std::string toString() const;
  /// The number of decimal digits of the magnitude; 0 for zero.
  int digitCount() const;
  size_t hash() const;

  Integer abs() const { return word_ < 0 ? -*this : *this; }
  Integer power(unsigned exponent) const;
  Integer operator-() const { return Integer() - *this; }

  friend Integer operator+(const Integer& a, const Integer& b) {
    return areWords(a, b) ? fromSum(a.word_ + b.word_) : slow('+', a, b);
  }
  friend Integer operator-(const Integer& a, const Integer& b) {
    return areWords(a, b) ? fromSum(a.word_ - b.word_) : slow('-', a, b);
  }
  friend Integer operator*(const Integer& a, const Integer& b) {
    return a.fitsInt64() && b.fitsInt64() ? fromSum(a.word_ * b.word_) : slow('*', a, b);
  }
  /// Cuts toward zero, as COBOL does. The divisor is not zero.
  friend Integer operator/(const Integer& a, const Integer& b) {
    return areShort(a, b) ? Integer(a.toInt64() / b.toInt64()) : slow('/', a, b);
  }
  /// Has the sign of the dividend.
  friend Integer operator%(const Integer& a, const Integer& b) {
    return areShort(a, b) ? Integer(a.toInt64() % b.toInt64()) : slow('%', a, b);
  }
  Integer& operator+=(const Integer& other) { return *this = *this + other; }
  Integer& operator-=(const Integer& other) { return *this = *this - other; }
  Integer& operator*=(const Integer& other) { return *this = *this * other; }

  friend bool operator==(const Integer& a, const Integer& b) {
    return areWords(a, b) ? a.word_ == b.word_ : compareSlow(a, b) == 0;
  }
  friend std::strong_ordering operator<=>(const Integer& a, const Integer& b) {
    return areWords(a, b) ? a.word_ <=> b.word_ : compareSlow(a, b) <=> 0;
  }

 private:
  struct Big;
  /// Words stay below this, so that the sum of two cannot overflow.
  static constexpr Word wordLimit = Word(1) << 126;

  static bool areWords(const Integer& a, const Integer& b) { return !a.big_ && !b.big_; }
  static bool areShort(const Integer& a, const Integer& b) {
    return a.fitsInt64() && b.fitsInt64() && a.word_ != INT64_MIN;
  }
  static Integer fromSum(Word word) {
    if (word >= wordLimit || word <= -wordLimit) return fromWide(word);
    Integer result;
    result.word_ = word;
    return result;
  }
  static Integer fromWide(Word word);
  static Integer slow(char operation, const Integer& a, const Integer& b);
  static int compareSlow(const Integer& a, const Integer& b);
  static const Integer& cachedPowerOfTen(int exponent);

  Word word_ = 0;  ///< The value, or only its sign when `big_` holds it.
  std::shared_ptr<const Big> big_;
};

/// The quotient rounded toward minus infinity.
Integer floorDivide(const Integer& a, const Integer& b);
/// The remainder of `floorDivide`, which has the sign of the divisor.
Integer floorModulo(const Integer& a, const Integer& b);

}  // namespace cobeq
