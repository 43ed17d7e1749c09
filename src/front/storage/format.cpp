#include "cobeq/front/storage/format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "picture.hpp"

namespace cobeq::storage {
namespace {

constexpr int binaryDigitLimit = 18;

using Fault = std::optional<std::string>;

/// The usages that take no PICTURE.
std::optional<Format> formatOfUsage(Usage usage, const Dialect& dialect) {
  Format format{.usage = usage, .size = 4, .isSigned = true, .littleEndian = !dialect.isIbm()};
  switch (usage) {
    case Usage::ShortFloat:
    case Usage::LongFloat:
      format.category = Category::Float;
      format.size = usage == Usage::LongFloat ? 8 : 4;
      return format;
    case Usage::Index:
      format.category = Category::Numeric;
      format.digits = 9;
      format.fillsBytes = true;
      return format;
    case Usage::Pointer:
      format.category = Category::Pointer;
      format.size = dialect.isIbm() ? 4 : 8;
      format.isSigned = false;
      return format;
    default:
      return std::nullopt;
  }
}

Fault layOutNumber(const Clauses& clauses, const Dialect& dialect, Format& format) {
  format.usage = clauses.usage;
  if (clauses.usage == Usage::Packed) {
    format.size = format.digits / 2 + 1;
  } else if (format.isBinary()) {
    if (format.digits > binaryDigitLimit) {
      return fmt::format("has more than the {} digits that a binary item holds", binaryDigitLimit);
    }
    const bool native = clauses.usage == Usage::NativeBinary;
    format.size = format.digits <= 4 ? 2 : format.digits <= 9 ? 4 : 8;
    format.isRegister = clauses.isRegister;
    format.fillsBytes = native || dialect.trunc == Trunc::Bin;
    format.littleEndian = native && !dialect.isIbm();
    if (format.littleEndian && format.digits <= 2) format.size = 1;
  } else if (format.isSigned) {
    format.sign = clauses.sign;
    if (format.sign == SignPosition::LeadingSeparate ||
        format.sign == SignPosition::TrailingSeparate) {
      ++format.size;
    }
  }
  return std::nullopt;
}

Fault layOutEdited(const Clauses& clauses, const Dialect& dialect, Format& format) {
  format.blankWhenZero = clauses.blankWhenZero;
  format.decimalComma = clauses.decimalComma;
  // GnuCOBOL makes room for the V of a numeric PICTURE that is BLANK WHEN ZERO.
  if (!dialect.isIbm() && format.scale > 0 &&
      format.symbols.find_first_not_of("9VP") == std::string::npos) {
    ++format.size;
  }
  if (format.symbols.find('$') == std::string::npos) return std::nullopt;
  // GnuCOBOL prints the PICTURE SYMBOL, not the currency string that it stands for.
  const bool printsSymbol =
      !dialect.isIbm() && format.picture.find(clauses.currencySymbol) != std::string::npos;
  format.currency = printsSymbol ? std::string(1, clauses.currencySymbol) : clauses.currency;
  const auto currency = dialect.codePage.encode(format.currency);
  if (!currency || currency->empty()) {
    return fmt::format("has a currency sign that code page {} lacks", dialect.codePage.name);
  }
  format.size += currency->size() - 1;
  return std::nullopt;
}

Fault layOut(const Clauses& clauses, const Dialect& dialect, Format& format) {
  const bool isNumber = format.isNumeric() || format.category == Category::NumericEdited;
  if (clauses.blankWhenZero && !isNumber) return "is not numeric, so it cannot be BLANK WHEN ZERO";
  if (clauses.justified && (isNumber || !format.symbols.empty())) {
    return "is numeric or edited, so it cannot be JUSTIFIED";
  }
  format.justified = clauses.justified;
  if (clauses.usage == Usage::National && format.category != Category::National) {
    return "with USAGE NATIONAL is not modelled";
  }
  if (format.isNumeric()) return layOutNumber(clauses, dialect, format);
  if (clauses.usage != Usage::Display && clauses.usage != Usage::National) {
    return "is not that of a plain number, so its USAGE cannot be binary or packed";
  }
  if (format.category == Category::National) format.usage = Usage::National;
  return isNumber ? layOutEdited(clauses, dialect, format) : std::nullopt;
}

}  // namespace

std::variant<Format, FormatError> makeFormat(const Clauses& clauses, const Dialect& dialect) {
  if (auto format = formatOfUsage(clauses.usage, dialect)) {
    if (clauses.picture.empty()) return std::move(*format);
    return FormatError{"a COMP-1, COMP-2, INDEX or POINTER item cannot have a PICTURE"};
  }
  if (clauses.picture.empty()) return FormatError{"an elementary item needs a PICTURE"};
  auto result = parsePicture(clauses);
  if (auto* format = std::get_if<Format>(&result)) {
    if (const Fault fault = layOut(clauses, dialect, *format)) {
      return FormatError{fmt::format("PICTURE {} {}", format->picture, *fault)};
    }
  }
  return result;
}

Format textFormat(uint32_t size) { return {.category = Category::Alphanumeric, .size = size}; }

Format groupFormat(uint32_t size) { return {.category = Category::Group, .size = size}; }

uint32_t alignmentOf(const Format& format, const Dialect& dialect) {
  if (format.isBinary()) return dialect.isIbm() ? std::min(format.size, 4U) : format.size;
  const bool aligned = format.category == Category::Float || format.category == Category::Pointer;
  return aligned ? format.size : 1;
}

bool comparesAsBytes(const Format& format, const Format* other, const Dialect& dialect) {
  if (other != nullptr && other->category == Category::Group) return true;
  return !dialect.zwb && format.isNumeric() && format.usage == Usage::Display &&
         format.scale == 0 && format.sign <= SignPosition::Leading &&
         (other == nullptr || other->category != Category::National);
}

UnitRange pictureRange(const Format& format) {
  const Integer high = Integer::powerOfTen(format.digits) - 1;
  return {format.isSigned ? -high : 0, high};
}

UnitRange storedRange(const Format& format) {
  return format.fillsBytes ? servedRange(format) : pictureRange(format);
}

UnitRange servedRange(const Format& format) {
  if (!format.isBinary()) return pictureRange(format);
  const Integer half = uint64_t{1} << (8 * format.size - 1);
  return format.isSigned ? UnitRange{-half, half - 1} : UnitRange{0, half + half - 1};
}

}  // namespace cobeq::storage
