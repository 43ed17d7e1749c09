#include <fmt/core.h>

#include <algorithm>

#include "cobeq/analysis/interface.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "codec/records.hpp"

namespace cobeq::analysis {
namespace {

using storage::Bytes;
using storage::ByteView;
using storage::Category;
using storage::Dialect;
using storage::Format;
using Encoded = std::variant<Bytes, FieldError>;

/// A JSON reader that holds numbers in a double keeps this many digits.
constexpr int safeDigits = 15;
constexpr int floatDigits = 20;
constexpr ByteView nationalSpace("\0 ", 2);

FieldError refusal(const Field& field, const formats::Value& value, const std::string& why) {
  constexpr size_t longest = 60;
  std::string text = formats::toJsonLine(value);
  if (text.size() > longest) {
    size_t end = longest;
    while ((static_cast<uint8_t>(text[end]) & 0xC0) == 0x80) --end;
    text.replace(end, std::string::npos, "...");
  }
  return {fmt::format("{}: {} {}", field.key, text, why)};
}

Encoded encodeHex(const Field& field, const formats::Value& value) {
  const std::string* text = hexDigitsOf(value);
  std::optional<std::string> bytes = text != nullptr ? fromHex(*text) : std::nullopt;
  if (bytes && bytes->size() == field.size) return *std::move(bytes);
  return refusal(field, value,
                 fmt::format(R"(is not {{"hex": "..."}} with {} digits)", 2 * field.size));
}

storage::UnitRange rangeOf(const Field& field, const Format& format) {
  return field.fillsBytes ? storage::servedRange(format) : storage::storedRange(format);
}

Encoded encodeNumber(const Dialect& dialect, const Format& format, const Field& field,
                     const formats::Value& value) {
  const auto* number = value.as<formats::Number>();
  const std::string* text = number != nullptr ? &number->text : value.as<std::string>();
  const std::optional<Decimal> exact = text != nullptr ? Decimal::parse(*text) : std::nullopt;
  if (!exact) return refusal(field, value, "is not a number");
  Bytes bytes(field.size, '\0');
  if (format.category == Category::Float) {
    if (storage::encodeFloat(format, dialect, *exact, bytes)) return bytes;
    return refusal(field, value, "is too large for a floating-point item");
  }
  const Decimal stored = exact->scale == format.scale ? *exact : exact->cutTo(format.scale);
  if (exact->scale > format.scale && stored != *exact) {
    return refusal(field, value,
                   fmt::format("is not a multiple of {}, the smallest step of PIC {}",
                               Decimal{1, format.scale}.toString(), format.picture));
  }
  const storage::UnitRange range = rangeOf(field, format);
  if (stored.units < range.low || stored.units > range.high) {
    return refusal(field, value,
                   fmt::format("is outside the field's range, {} to {}",
                               Decimal{range.low, format.scale}.toString(),
                               Decimal{range.high, format.scale}.toString()));
  }
  storage::encodeNumber(format, dialect, stored.units, bytes);
  return bytes;
}

Encoded encodeText(const Dialect& dialect, const Format& format, const Field& field,
                   const formats::Value& value) {
  const auto* text = value.as<std::string>();
  if (text == nullptr) return refusal(field, value, "is not a string, and the field holds text");
  const bool isNational = format.category == Category::National;
  const std::string_view trimmed = trimTrailingSpaces(*text);
  std::optional<Bytes> bytes =
      isNational ? convertEncoding(trimmed, "UTF-8", "UTF-16BE") : dialect.codePage.encode(trimmed);
  if (!bytes) {
    return refusal(field, value,
                   "has a character that is not in " +
                       (isNational ? "UTF-16" : "code page " + dialect.codePage.name));
  }
  if (bytes->size() > field.size) {
    return refusal(
        field, value,
        fmt::format("is longer than the field, which holds {}", field.size / (isNational ? 2 : 1)));
  }
  while (isNational && bytes->size() < field.size) bytes->append(nationalSpace);
  bytes->resize(field.size, static_cast<char>(dialect.codePage.of(' ')));
  return *std::move(bytes);
}

formats::Value decodeNumber(const Dialect& dialect, const Format& format, const Field& field,
                            ByteView bytes) {
  const storage::DecodedNumber number = storage::decodeNumber(format, dialect, bytes);
  const storage::UnitRange range = rangeOf(field, format);
  if (!number.valid || number.units < range.low || number.units > range.high) {
    return formats::hex(bytes);
  }
  std::string text = Decimal{number.units, format.scale}.toString();
  const int digits = std::max(format.digits, number.units.digitCount()) - format.scale;
  if (format.scale > 0 || digits > safeDigits) return formats::text(std::move(text));
  return {formats::Number{std::move(text)}};
}

/// The shortest decimal that gives the same bytes again.
formats::Value decodeFloat(const Dialect& dialect, const Format& format, ByteView bytes) {
  const std::optional<Decimal> exact = storage::decodeFloat(format, dialect, bytes);
  if (!exact) return formats::hex(bytes);
  Bytes again(bytes.size(), '\0');
  for (int digits = 1; digits <= floatDigits; ++digits) {
    const Decimal near = exact->roundedTo(exact->scale - exact->units.digitCount() + digits);
    if (storage::encodeFloat(format, dialect, near, again) && again == bytes) {
      return formats::text(near.trimmed().toString());
    }
  }
  return formats::text(exact->trimmed().toString());
}

formats::Value decodeNational(ByteView bytes) {
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const char32_t unit =
        static_cast<uint8_t>(bytes[at]) << 8 | static_cast<uint8_t>(bytes[at + 1]);
    if (isControl(unit) || unit == 0xFFFF) return formats::hex(bytes);
  }
  const std::optional<std::string> text = convertEncoding(bytes, "UTF-16BE", "UTF-8");
  return text ? formats::text(std::string(trimTrailingSpaces(*text))) : formats::hex(bytes);
}

formats::Value decodeText(const Dialect& dialect, ByteView bytes) {
  // HIGH-VALUE is a letter in Latin-1, but no program means it as one.
  const bool isText = std::ranges::none_of(bytes, [&](uint8_t byte) {
    return byte == 0xFF || isControl(dialect.codePage.toUnicode[byte]);
  });
  if (!isText) return formats::hex(bytes);
  const size_t end = bytes.find_last_not_of(static_cast<char>(dialect.codePage.of(' '))) + 1;
  return formats::text(dialect.codePage.decode(bytes.substr(0, end)));
}

}  // namespace

Encoded encode(const program::Program& program, const Field& field, const formats::Value& value) {
  const Format& format = program.formats[field.format];
  if (value.as<formats::Object>() != nullptr) return encodeHex(field, value);
  if (format.category == Category::Pointer) return refusal(field, value, "is given for a pointer");
  if (format.isNumeric() || format.category == Category::Float) {
    return encodeNumber(program.dialect(), format, field, value);
  }
  return encodeText(program.dialect(), format, field, value);
}

formats::Value decode(const program::Program& program, const Field& field, ByteView bytes) {
  const Format& format = program.formats[field.format];
  switch (format.category) {
    case Category::Numeric:
      return decodeNumber(program.dialect(), format, field, bytes);
    case Category::Float:
      return decodeFloat(program.dialect(), format, bytes);
    case Category::National:
      return decodeNational(bytes);
    case Category::Pointer:
      return formats::hex(bytes);
    default:
      return decodeText(program.dialect(), bytes);
  }
}

}  // namespace cobeq::analysis
