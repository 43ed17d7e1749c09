// Powers, logarithms and trigonometry. MPFR rounds them correctly, so no machine changes a digit.
#include <mpfr.h>

#include <array>
#include <cstdlib>
#include <vector>

#include "intrinsics/family.hpp"

namespace cobeq::core {
namespace intrinsics {
namespace {

constexpr int resultDigits = 31;
constexpr mpfr_prec_t resultBits = 128;
/// A result this short came out exactly: chance gives so many zeros once in a million.
constexpr int exactDigits = 25;
constexpr int magnitudeLimit = 300;

class Real {
 public:
  explicit Real(mpfr_prec_t bits = resultBits) {
    // MPFR keeps its constants for each thread.
    thread_local const struct Cache {
      ~Cache() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
    } cache;
    mpfr_init2(value_, bits);
  }
  /// With bits to spare, since an angle near a multiple of pi loses all its leading digits.
  explicit Real(const Decimal& number)
      : Real(resultBits + 4 * (number.units.digitCount() + std::abs(number.scale))) {
    mpfr_set_str(value_, number.toString().c_str(), 10, MPFR_RNDN);
  }
  ~Real() { mpfr_clear(value_); }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;

  mpfr_ptr get() { return value_; }

  /// Nothing if it is no number or beyond 1e300; zero below 1e-300.
  std::optional<Decimal> rounded() const {
    if (mpfr_number_p(value_) == 0) return std::nullopt;
    std::array<char, resultDigits + 2> digits{};
    mpfr_exp_t point = 0;
    mpfr_get_str(digits.data(), &point, 10, resultDigits, value_, MPFR_RNDN);
    if (point > magnitudeLimit) return std::nullopt;
    if (point <= -magnitudeLimit) return Decimal{};
    const Decimal result{Decimal::parse(digits.data()).value_or(Decimal{}).units,
                         resultDigits - static_cast<int>(point)};
    return result.scale < 0 ? result.cutTo(0) : result.trimmed();
  }

 private:
  mpfr_t value_;
};

using RealFunction = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

bool isInRange(const Decimal& number) {
  return number.units.isZero() || (number.scale < 2000 && std::abs(number.units.digitCount() -
                                                                   number.scale) < magnitudeLimit);
}

template <RealFunction function>
Result realResult(Arguments arguments, const Context&) {
  if (!isInRange(arguments[0].number)) return outside("is beyond the range of floating point");
  Real result;
  function(result.get(), Real(arguments[0].number).get(), MPFR_RNDN);
  const std::optional<Decimal> value = result.rounded();
  if (!value) return outside("makes the result too large");
  return numberResult(*value, value->units.digitCount() > exactDigits);
}

Result squareRootOf(Arguments arguments, const Context& context) {
  if (arguments[0].number.units.sign() < 0) return outside("is negative");
  Result result = realResult<mpfr_sqrt>(arguments, context);
  result.value.inexact = result.value.number * result.value.number != arguments[0].number;
  return result;
}

template <RealFunction function>
Result logarithmOf(Arguments arguments, const Context& context) {
  if (arguments[0].number.units.sign() <= 0) return outside("is not above zero");
  return realResult<function>(arguments, context);
}

/// GnuCOBOL's series can land just beside an exact result, unless the exponent is whole.
Result powerOfTenOf(Arguments arguments, const Context& context) {
  const Decimal& x = arguments[0].number;
  Result result = realResult<mpfr_exp10>(arguments, context);
  result.value.inexact = x.cutTo(0) != x || result.value.number.units.isZero();
  return result;
}

template <RealFunction function>
Result arcOf(Arguments arguments, const Context& context) {
  const Decimal& x = arguments[0].number;
  if (x * x > Decimal{1}) return outside("is not from -1 to 1");
  return realResult<function>(arguments, context);
}

Result constantResult(std::string_view digits) {
  return numberResult(Decimal::parse(digits).value_or(Decimal{}));
}

Result pi(Arguments, const Context&) {
  return constantResult("3.1415926535897932384626433832795029");
}

Result e(Arguments, const Context&) {
  return constantResult("2.7182818284590452353602874713526625");
}

std::optional<Decimal> computePower(const Decimal& base, const Decimal& exponent) {
  if (!isInRange(base) || !isInRange(exponent)) return std::nullopt;
  if (base.units.isZero() && exponent.units.isZero()) return std::nullopt;
  Real power;
  mpfr_pow(power.get(), Real(base).get(), Real(exponent).get(), MPFR_RNDN);
  return power.rounded();
}

}  // namespace

std::span<const Intrinsic> realFunctions() {
  constexpr ResultKind real = ResultKind::Float;
  static constexpr Intrinsic table[] = {
      {"ACOS", real, 1, 1, "N", arcOf<mpfr_acos>},
      {"ASIN", real, 1, 1, "N", arcOf<mpfr_asin>},
      {"ATAN", real, 1, 1, "N", realResult<mpfr_atan>},
      {"COS", real, 1, 1, "N", realResult<mpfr_cos>},
      {"E", real, 0, 0, "", e},
      {"EXP", real, 1, 1, "N", realResult<mpfr_exp>},
      {"EXP10", real, 1, 1, "N", powerOfTenOf},
      {"LOG", real, 1, 1, "N", logarithmOf<mpfr_log>},
      {"LOG10", real, 1, 1, "N", logarithmOf<mpfr_log10>},
      {"PI", real, 0, 0, "", pi},
      {"SIN", real, 1, 1, "N", realResult<mpfr_sin>},
      {"SQRT", real, 1, 1, "N", squareRootOf},
      {"TAN", real, 1, 1, "N", realResult<mpfr_tan>},
  };
  return table;
}

}  // namespace intrinsics

/// The search runs inputs that differ in a few fields, so most powers were computed a moment ago.
std::optional<Decimal> realPower(const Decimal& base, const Decimal& exponent) {
  struct Recent {
    Decimal base, exponent;
    std::optional<Decimal> power;  ///< Zero to the power of zero has none, as an empty slot says.
  };
  constexpr int slotBits = 12;  // With 6, the inpatient pricer of 1993 takes a quarter longer.
  thread_local std::vector<Recent> recents(1 << slotBits);
  const uint64_t key = (base.units.hash() * 31 + exponent.units.hash()) * 0x9E3779B97F4A7C15U;
  Recent& recent = recents[key >> (64 - slotBits)];
  if (recent.base.units != base.units || recent.base.scale != base.scale ||
      recent.exponent.units != exponent.units || recent.exponent.scale != exponent.scale) {
    recent = {base, exponent, intrinsics::computePower(base, exponent)};
  }
  return recent.power;
}

}  // namespace cobeq::core
