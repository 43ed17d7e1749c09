// The intrinsic functions that depend only on their arguments, on concrete values.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "cobeq/base/decimal.hpp"
#include "cobeq/front/storage/dialect.hpp"

namespace cobeq::core {

/// An argument that is a numeric item has both its number and its bytes.
struct IntrinsicValue {
  bool isNumber = false;
  Decimal number;
  storage::Bytes bytes;
  bool national = false;  ///< `bytes` is UTF-16, big-endian.
  bool inexact = false;   ///< The compiled program holds the number in floating point, or cuts it.
};

/// The type that Enterprise COBOL gives a result. `Number` is fixed point. `LikeArguments` is text
/// if the arguments are, else floating point if one of them is, else fixed point.
enum class ResultKind : uint8_t { Integer, Number, Float, Text, LikeArguments };

struct IntrinsicContext {
  const storage::Dialect* dialect = nullptr;
  /// The rank of each byte in the program's collating sequence; null for the native order.
  const std::array<uint8_t, 256>* collation = nullptr;
  bool decimalComma = false;
  int currentYear = 0;
};

struct IntrinsicResult {
  IntrinsicValue value;
  /// If not empty, how an argument is outside the function's domain; `value` is then zero.
  std::string outsideDomain;
};

struct Intrinsic {
  static constexpr uint8_t anyNumber = 255;

  std::string_view name;
  ResultKind result = ResultKind::Number;
  uint8_t minArguments = 0;
  uint8_t maxArguments = 0;  ///< `anyNumber` if there is no limit.
  /// A letter for each argument, the last of which repeats: `N` number, `I` integer, `T` the bytes
  /// of any item, `A` numbers or text alike.
  std::string_view arguments;
  IntrinsicResult (*apply)(std::span<const IntrinsicValue>, const IntrinsicContext&) = nullptr;
  bool readsYear = false;  ///< The result depends on `IntrinsicContext::currentYear`.
};

/// Null for an unknown name, and for the functions that need the machine: LENGTH, BYTE-LENGTH,
/// CURRENT-DATE, RANDOM, WHEN-COMPILED and their kin. TRIM's phrases are the names `TRIM-LEADING`
/// and `TRIM-TRAILING`.
const Intrinsic* findIntrinsic(std::string_view upperName);

/// Arguments of the wrong number or class are outside the domain.
IntrinsicResult applyIntrinsic(const Intrinsic& intrinsic,
                               std::span<const IntrinsicValue> arguments,
                               const IntrinsicContext& context);

/// What UPPER-CASE or LOWER-CASE makes of each byte.
std::array<uint8_t, 256> tableOf(const Intrinsic& intrinsic, const storage::Dialect& dialect);

/// `base` to the power `exponent`, to 31 significant digits and the same on every machine; a result
/// that has fewer digits is exact. Nothing if there is no real result, or it is beyond 1e300.
std::optional<Decimal> realPower(const Decimal& base, const Decimal& exponent);

}  // namespace cobeq::core
