// SQL's operators and scalar functions, and LIKE.
#include <algorithm>

#include "cobeq/base/text.hpp"
#include "ops/operations.hpp"
#include "tables/values.hpp"

namespace cobeq::machine {
namespace {

constexpr int arithmeticError = -802;

Datum checked(Run& run, Datum number, int code = arithmeticError) {
  constexpr int mostDigits = 31;
  const Integer most = number.integerBytes == 0   ? Integer::powerOfTen(mostDigits) - 1
                       : number.integerBytes == 2 ? INT16_MAX
                       : number.integerBytes == 4 ? INT32_MAX
                                                  : INT64_MAX;
  if (!run.decide(Assumption::Fits, within(number.units, -most - 1, most))) throw SqlError{code};
  return number;
}

/// The scale of a decimal quotient follows from the declared precisions, and from an option.
Datum quotientOf(Run& run, const Datum& a, const Datum& b) {
  constexpr int moreDecimals = 12;
  const int scale = a.scale + moreDecimals;
  const Tracked dividend = unitsAtScale(a, scale + b.scale);
  Datum quotient = numberDatum(dividend / b.units, scale);
  if (!(unitsAtScale(a, a.scale + b.scale).value % b.units.value).isZero())
    run.restOn(Hazard::UnverifiedRule);
  return quotient;
}

int wholeOf(Run& run, const Datum& datum) {
  return static_cast<int>(std::clamp<int64_t>(
      run.pin(unitsAtScale(convertedTo(run, datum, sql::Kind::Number), 0)), INT32_MIN, INT32_MAX));
}

Datum inCase(Run& run, const Datum& text, bool isUpper) {
  const std::string own = stringOf(run, text);
  const std::string changed = isUpper ? upperCase(own) : lowerCase(own);
  if (std::ranges::any_of(own, [](char c) { return static_cast<uint8_t>(c) > 127; }))
    run.restOn(Hazard::UnverifiedRule);
  return changed == own ? text : textDatum(run, changed);
}

Datum joinedText(Run& run, const Datum& a, const Datum& b) {
  Datum whole{.kind = sql::Kind::Text,
              .extent = keep(run, textOf(a), a.extent.size + b.extent.size)};
  copyText(run, textOf(b), {whole.extent.address + a.extent.size, b.extent.size});
  return whole;
}

Datum substring(Run& run, const Datum& text, std::span<const Datum> arguments) {
  const int start = wholeOf(run, arguments[1]) - 1;
  const int64_t size =
      arguments.size() > 2 ? wholeOf(run, arguments[2]) : int64_t{text.extent.size} - start;
  // Within a VARCHAR's greatest length, Db2 pads.
  if (start < 0 || size < 0 || start + size > text.extent.size)
    throw SqlError{0, "SUBSTR that reaches past its text is not modelled"};
  return partOf(text, start, size);
}

Datum spelledMoment(Run& run, const Datum& moment, std::string_view style) {
  const std::string iso = stringOf(run, moment);
  if (style.empty() || style == "ISO" || (style == "JIS" && moment.kind == sql::Kind::Date))
    return convertedTo(run, moment, sql::Kind::Text);
  if (moment.kind != sql::Kind::Date)
    throw SqlError{0, "CHAR of a time in that format is not modelled"};
  const std::string month = iso.substr(5, 2);
  const std::string day = iso.substr(8, 2);
  return textDatum(
      run, (style == "USA" ? month + "/" + day + "/" : day + "." + month + ".") + iso.substr(0, 4));
}

std::optional<Datum> textFunction(Run& run, const sql::Expr& call,
                                  std::span<const Datum> arguments) {
  const std::string& name = call.name;
  if (!isOneOf(name, "UPPER LOWER TRIM LTRIM RTRIM SUBSTR CONCAT LENGTH CHAR")) return std::nullopt;
  if (name == "CHAR" && isMoment(arguments[0].kind))
    return spelledMoment(run, arguments[0], call.operands.size() > 1 ? call.operands[1].name : "");
  if (arguments[0].kind != sql::Kind::Text)
    throw SqlError{0, name + " of anything but a text is not modelled"};
  const Datum& text = arguments[0];
  if (name == "UPPER" || name == "LOWER") return inCase(run, text, name == "UPPER");
  if (name == "SUBSTR") return substring(run, text, arguments);
  if (name == "CONCAT")
    return joinedText(run, text, convertedTo(run, arguments[1], sql::Kind::Text));
  if (name == "LENGTH") return numberDatum(text.extent.size, 0, 4);
  if (name == "CHAR") return text;
  const Datum kept = name == "LTRIM" ? text : trimmed(run, text);
  const size_t blanks =
      bytesOf(run, kept).find_first_not_of(static_cast<char>(run.codePage.of(' ')));
  const uint32_t start = name == "RTRIM" ? 0 : std::min<size_t>(blanks, kept.extent.size);
  return partOf(kept, start, kept.extent.size - start);
}

/// A date or a timestamp, whichever a text spells.
Datum datedMoment(Run& run, const Datum& datum) {
  if (datum.kind == sql::Kind::Date || datum.kind == sql::Kind::Timestamp) return datum;
  const bool isLong = datum.kind == sql::Kind::Text && trimmed(run, datum).extent.size > 10;
  return convertedTo(run, datum, isLong ? sql::Kind::Timestamp : sql::Kind::Date);
}

std::optional<Datum> momentFunction(Run& run, const sql::Expr& call,
                                    std::span<const Datum> arguments) {
  constexpr int daysBefore1601 = 584'388;
  const std::string& name = call.name;
  const Datum& first = arguments[0];
  const auto as = [](Datum part, sql::Kind kind) {
    part.kind = kind;
    return part;
  };
  if (name == "TIMESTAMP_FORMAT") return formattedTimestamp(run, first, arguments[1]);
  if (name == "DATE") return as(partOf(datedMoment(run, first), 0, 10), sql::Kind::Date);
  if (name == "TIME" && first.kind == sql::Kind::Timestamp)
    return as(partOf(first, 11, 8), sql::Kind::Time);
  if (name == "TIMESTAMP" && arguments.size() == 2) {
    return textDatum(run,
                     stringOf(run, convertedTo(run, first, sql::Kind::Date)) + "-" +
                         stringOf(run, convertedTo(run, arguments[1], sql::Kind::Time)) + ".000000",
                     sql::Kind::Timestamp);
  }
  if (isMoment(call.kind)) return convertedTo(run, first, call.kind);
  if (name == "DAYS")
    return numberDatum(dayOfMoment(run, datedMoment(run, first)) + daysBefore1601, 0, 4);
  if (!isOneOf(name, "YEAR MONTH DAY")) return std::nullopt;
  const Datum digits = partOf(datedMoment(run, first),
                              name == "YEAR"    ? 0
                              : name == "MONTH" ? 5
                                                : 8,
                              name == "YEAR" ? 4 : 2);
  return numberDatum(convertedTo(run, as(digits, sql::Kind::Text), sql::Kind::Number).units, 0, 4);
}

Datum numberFunction(Run& run, const sql::Expr& call, std::span<const Datum> arguments) {
  constexpr int conversionError = -413;
  const std::string& name = call.name;
  const Datum number = convertedTo(run, arguments[0], sql::Kind::Number);
  if (name == "ABS")
    return checked(run, numberDatum(absolute(number.units), number.scale, number.integerBytes));
  if (name == "ROUND")
    return checked(run, rounded(number, std::max(wholeOf(run, arguments[1]), -31)));
  if (name == "DECIMAL") {
    const int scale = arguments.size() > 2 ? std::clamp(wholeOf(run, arguments[2]), 0, 31) : 0;
    Datum cut = numberDatum(unitsAtScale(number, scale), scale);
    const Integer most = Integer::powerOfTen(std::clamp(wholeOf(run, arguments[1]), 1, 31)) - 1;
    if (!run.decide(Assumption::Fits, within(cut.units, -most, most)))
      throw SqlError{conversionError};
    return cut;
  }
  if (isOneOf(name, "SMALLINT INTEGER BIGINT")) {
    const uint8_t bytes = name == "SMALLINT" ? 2 : name == "INTEGER" ? 4 : 8;
    Datum whole = checked(run, numberDatum(unitsAtScale(number, 0), 0, bytes), conversionError);
    whole.integerBytes = std::max<uint8_t>(bytes, 4);
    return whole;
  }
  return calculated(run, name == "MOD" ? '%' : name.front(), number,
                    convertedTo(run, arguments[1], sql::Kind::Number));
}

}  // namespace

Datum calculated(Run& run, char operation, const Datum& a, const Datum& b) {
  const uint8_t bytes =
      a.integerBytes == 0 || b.integerBytes == 0 ? 0 : std::max(a.integerBytes, b.integerBytes);
  if (operation == '*')
    return checked(run, numberDatum(a.units * b.units, a.scale + b.scale, bytes));
  const int scale = std::max(a.scale, b.scale);
  const Tracked left = unitsAtScale(a, scale);
  const Tracked right = unitsAtScale(b, scale);
  if (operation == '+' || operation == '-')
    return checked(run, numberDatum(operation == '+' ? left + right : left - right, scale, bytes));
  if (run.decide(Assumption::Safe, equal(b.units, 0))) throw SqlError{arithmeticError};
  if (operation == '%') return numberDatum(left % right, scale, bytes);
  return bytes != 0 ? checked(run, numberDatum(left / right, 0, bytes)) : quotientOf(run, a, b);
}

Datum applyFunction(Run& run, const sql::Expr& call, std::span<const Datum> arguments) {
  for (const Datum& argument : arguments) {
    if (argument.kind == sql::Kind::Unknown)
      throw SqlError{0, "SQL that looks at a value which Db2 generates is not modelled"};
    if (!argument.isSet) run.restOn(Hazard::UnsetStorage);
  }
  if (auto text = textFunction(run, call, arguments)) return *std::move(text);
  if (auto moment = momentFunction(run, call, arguments)) return *std::move(moment);
  return numberFunction(run, call, arguments);
}

bool isLike(ByteView text, ByteView pattern, ByteView escape, const storage::CodePage& codePage) {
  constexpr int wrongEscape = -130;
  const auto any = static_cast<char>(codePage.of('%'));
  const auto one = static_cast<char>(codePage.of('_'));
  // For each count of the text's bytes: whether the pattern so far matches those.
  std::vector<bool> matches(text.size() + 1);
  matches[0] = true;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const bool isEscaped = !escape.empty() && pattern[at] == escape.front();
    if (isEscaped && (++at == pattern.size() ||
                      (pattern[at] != any && pattern[at] != one && pattern[at] != escape.front())))
      throw SqlError{wrongEscape};
    if (!isEscaped && pattern[at] == any) {
      std::fill(std::find(matches.begin(), matches.end(), true), matches.end(), true);
      continue;
    }
    for (size_t count = text.size(); count > 0; --count)
      matches[count] = matches[count - 1] &&
                       (text[count - 1] == pattern[at] || (!isEscaped && pattern[at] == one));
    matches[0] = false;
  }
  return matches.back();
}

}  // namespace cobeq::machine
