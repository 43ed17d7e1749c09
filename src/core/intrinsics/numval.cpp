// NUMVAL and its kin, which read a number from text, and the functions that test such text.
#include <utility>

#include "intrinsics/family.hpp"

namespace cobeq::core::intrinsics {
namespace {

enum class Form : uint8_t { Plain, Currency, Exponent };

/// Reads left to right, and stops at the first character that cannot belong to a number.
class Scanner {
 public:
  Scanner(Form form, Arguments arguments, const Context& context)
      : form_(form),
        isIbm_(context.dialect->isIbm()),
        digitLimit_(!isIbm_                                            ? 38
                    : context.dialect->arith == storage::Arith::Extend ? 31
                                                                       : 18),
        point_(context.decimalComma ? ',' : '.'),
        text_(charactersOf(arguments[0], context)) {
    if (form != Form::Currency) return;
    const IntrinsicValue usual{.bytes = context.dialect->codePage.encode("$").value_or("")};
    currency_ = charactersOf(arguments.size() > 1 ? arguments[1] : usual, context);
    currency_.erase(currency_.find_last_not_of(' ') + 1);
    currency_.erase(0, currency_.find_first_not_of(' '));
  }

  /// The position of the first fault, from 1; 0 if there is none.
  size_t scan() {
    for (; at_ < text_.size(); ++at_) {
      if (!accept(text_[at_])) return at_ + 1;
    }
    return digits_ == 0 || needsDigit_ ? at_ + 1 : 0;
  }

  Decimal value() const {
    const Decimal value{negative_ ? -value_.units : value_.units, value_.scale};
    return value.scale < 0 ? value.cutTo(0) : value;
  }

 private:
  static bool isDigit(char32_t character) { return character >= '0' && character <= '9'; }
  char32_t current() const { return at_ < text_.size() ? text_[at_] : 0; }
  bool isLetter(char32_t upper) const {
    return current() == upper || (isIbm_ && current() == upper + ('a' - 'A'));
  }
  void skipSpaces() {
    while (current() == ' ') ++at_;
  }

  bool accept(char32_t character) {
    if (std::exchange(needsDigit_, false) && !isDigit(character)) return false;
    if (character == ' ') {
      closed_ = started_;
      return true;
    }
    if (isDigit(character)) {
      started_ = true;
      value_ = {value_.units * 10 + (character - '0'), value_.scale + (hasPoint_ ? 1 : 0)};
      return !closed_ && ++digits_ <= digitLimit_;
    }
    if (character == point_) {
      started_ = true;
      return !closed_ && !std::exchange(hasPoint_, true);
    }
    if (character == '.' || character == ',') {
      needsDigit_ = isIbm_;
      return form_ == Form::Currency && started_ && !closed_ && !hasPoint_;
    }
    if (character == '+' || character == '-') return acceptSign(character == '-');
    if (!started_) return acceptCurrency();
    if (form_ == Form::Exponent) return digits_ > 0 && isLetter('E') && acceptExponent();
    const char32_t second = isLetter('C') ? 'R' : isLetter('D') ? 'B' : 0;
    if (second == 0 || !acceptSign(true)) return false;
    ++at_;
    return isLetter(second);
  }

  /// GnuCOBOL takes a sign after the currency sign, and digits straight after a trailing sign.
  bool acceptSign(bool negative) {
    if (std::exchange(hasSign_, true) || (started_ && form_ == Form::Exponent)) return false;
    negative_ = negative;
    closed_ |= isIbm_ && started_;
    return !isIbm_ || (started_ ? digits_ > 0 : !hasCurrency_);
  }

  /// GnuCOBOL steps over only one character of a currency string.
  bool acceptCurrency() {
    if (currency_.empty() || text_.compare(at_, currency_.size(), currency_) != 0) return false;
    if (!isIbm_) return at_ + currency_.size() < text_.size();
    if (std::exchange(hasCurrency_, true)) return false;
    at_ += currency_.size() - 1;
    return true;
  }

  bool acceptExponent() {
    ++at_;
    skipSpaces();
    const bool negative = current() == '-';
    if (negative || current() == '+') ++at_;
    skipSpaces();
    if (!isDigit(current())) return false;
    int exponent = 0;
    for (int count = 0; count < 4 && isDigit(current()); ++count, ++at_) {
      exponent = exponent * 10 + static_cast<int>(current() - '0');
      if (exponent > exponentLimit) return false;
    }
    value_.scale += negative ? exponent : -exponent;
    skipSpaces();
    return at_ == text_.size();
  }

  static constexpr int exponentLimit = 78;

  Form form_;
  bool isIbm_;
  int digitLimit_;
  char32_t point_;
  std::u32string text_;
  std::u32string currency_;
  size_t at_ = 0;
  Decimal value_;
  int digits_ = 0;
  bool negative_ = false;
  bool hasSign_ = false;
  bool hasCurrency_ = false;
  bool hasPoint_ = false;
  bool needsDigit_ = false;  ///< IBM has a grouping separator only between digits.
  bool started_ = false;     ///< A digit or the point has been read.
  bool closed_ = false;      ///< No digit may follow.
};

template <Form form>
Result numval(Arguments arguments, const Context& context) {
  Scanner scanner(form, arguments, context);
  const size_t fault = scanner.scan();
  if (fault == 0) return numberResult(scanner.value());
  return outside("is text that stops being a number at position " + std::to_string(fault));
}

template <Form form>
Result testNumval(Arguments arguments, const Context& context) {
  return integerResult(Scanner(form, arguments, context).scan());
}

}  // namespace

std::span<const Intrinsic> numvalFunctions() {
  using Kind = ResultKind;
  static constexpr Intrinsic table[] = {
      {"NUMVAL", Kind::Float, 1, 1, "T", numval<Form::Plain>},
      {"NUMVAL-C", Kind::Float, 1, 2, "T", numval<Form::Currency>},
      {"NUMVAL-F", Kind::Float, 1, 1, "T", numval<Form::Exponent>},
      {"TEST-NUMVAL", Kind::Integer, 1, 1, "T", testNumval<Form::Plain>},
      {"TEST-NUMVAL-C", Kind::Integer, 1, 2, "T", testNumval<Form::Currency>},
      {"TEST-NUMVAL-F", Kind::Integer, 1, 1, "T", testNumval<Form::Exponent>},
  };
  return table;
}

}  // namespace cobeq::core::intrinsics
