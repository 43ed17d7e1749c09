#include "cobeq/base/integer.hpp"

#include <boost/multiprecision/cpp_int.hpp>
#include <cassert>
#include <vector>

namespace cobeq {

using Wide = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                           boost::multiprecision::et_off>;

struct Integer::Big {
  Wide value;

  static Wide of(const Integer& integer) {
    return integer.big_ ? integer.big_->value : Wide(integer.word_);
  }
  static Integer narrow(Wide value) {
    static const Wide limit(wordLimit);
    Integer result;
    if (boost::multiprecision::abs(value) < limit) {
      result.word_ = value.convert_to<Word>();
    } else {
      result.word_ = value.sign();
      result.big_ = std::make_shared<const Big>(Big{std::move(value)});
    }
    return result;
  }
};

namespace {

int bitLength(Integer::Word word) {
  const Integer::Word magnitude = word < 0 ? -word : word;
  const auto high = static_cast<uint64_t>(magnitude >> 64);
  return high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<uint64_t>(magnitude));
}

}  // namespace

Integer Integer::fromWide(Word word) { return Big::narrow(Wide(word)); }

Integer Integer::slow(char operation, const Integer& a, const Integer& b) {
  assert((operation != '/' && operation != '%') || !b.isZero());
  if (areWords(a, b)) {
    if (operation == '/') return fromSum(a.word_ / b.word_);
    if (operation == '%') return fromSum(a.word_ % b.word_);
    if (operation == '*' && bitLength(a.word_) + bitLength(b.word_) <= 126) {
      return fromSum(a.word_ * b.word_);
    }
  }
  const Wide left = Big::of(a);
  const Wide right = Big::of(b);
  switch (operation) {
    case '+':
      return Big::narrow(left + right);
    case '-':
      return Big::narrow(left - right);
    case '*':
      return Big::narrow(left * right);
    case '/':
      return Big::narrow(left / right);
    default:
      return Big::narrow(left % right);
  }
}

int Integer::compareSlow(const Integer& a, const Integer& b) {
  if (!a.big_) return -b.sign();
  if (!b.big_) return a.sign();
  return a.big_->value.compare(b.big_->value);
}

const Integer& Integer::cachedPowerOfTen(int exponent) {
  static const std::vector<Integer> powers = [] {
    std::vector<Integer> all{1};
    while (all.size() <= maxPowerOfTen) all.push_back(all.back() * 10);
    return all;
  }();
  return powers.at(exponent);
}

std::optional<Integer> Integer::parse(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  Integer value;
  for (const char digit : text) {
    if (digit < '0' || digit > '9') return std::nullopt;
    value = value * 10 + (digit - '0');
  }
  return negative ? -value : value;
}

double Integer::toDouble() const {
  if (fitsInt64()) return static_cast<double>(toInt64());
  return big_ ? big_->value.convert_to<double>() : static_cast<double>(word_);
}

std::string Integer::toString() const {
  return fitsInt64() ? std::to_string(toInt64()) : Big::of(*this).str();
}

int Integer::digitCount() const {
  const Integer magnitude = abs();
  const auto bits = big_ ? static_cast<int64_t>(msb(Big::of(magnitude))) : bitLength(word_);
  if (bits > 3 * maxPowerOfTen) return static_cast<int>(magnitude.toString().size());
  int count = static_cast<int>(bits * 3 / 10);
  while (magnitude >= powerOfTen(count)) ++count;
  return count;
}

size_t Integer::hash() const {
  if (big_) return hash_value(big_->value);
  return static_cast<size_t>(word_) * 0x9E3779B97F4A7C15U + static_cast<size_t>(word_ >> 64);
}

Integer Integer::power(unsigned exponent) const {
  return Big::narrow(boost::multiprecision::pow(Big::of(*this), exponent));
}

Integer floorDivide(const Integer& a, const Integer& b) {
  Integer quotient = a / b;
  if (a.sign() * b.sign() < 0 && quotient * b != a) return quotient - 1;
  return quotient;
}

Integer floorModulo(const Integer& a, const Integer& b) {
  Integer remainder = a % b;
  if (remainder.sign() * b.sign() < 0) return remainder + b;
  return remainder;
}

}  // namespace cobeq
