#include "tables/values.hpp"

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "files/records.hpp"

namespace cobeq::machine {
namespace {

char spaceIn(const Run& run) { return static_cast<char>(run.codePage.of(' ')); }

int orderOfPadded(ByteView a, ByteView b, char space) {
  const size_t common = std::min(a.size(), b.size());
  if (const int order = a.substr(0, common).compare(b.substr(0, common)); order != 0) return order;
  const ByteView rest = (a.size() > common ? a : b).substr(common);
  const size_t other = rest.find_first_not_of(space);
  if (other == ByteView::npos) return 0;
  return (static_cast<uint8_t>(rest[other]) < static_cast<uint8_t>(space)) == (a.size() > common)
             ? -1
             : 1;
}

/// Counts in the digits and letters at the end, each among its own kind.
bool stepText(std::string& text, int direction) {
  for (size_t at = text.find_last_not_of(' ') + 1; at-- > 0;) {
    char& own = text[at];
    if (!isDigit(own) && !isLetter(own)) continue;
    const char first = isDigit(own) ? '0' : own < 'a' ? 'A' : 'a';
    const char last = static_cast<char>(first + (isDigit(own) ? 9 : 25));
    const bool carries = own == (direction > 0 ? last : first);
    own = carries ? (direction > 0 ? first : last) : static_cast<char>(own + direction);
    if (!carries) return true;
  }
  return false;
}

[[noreturn]] void refuseValue(const analysis::Table& table, uint32_t column, int code) {
  const formats::ColumnRecord& record = table.record.columns[column];
  throw SqlError{record.isInferred ? 0 : code, "a value does not fit " + record.type + ", which " +
                                                   table.record.name + "." + record.name +
                                                   " is taken for without a definition"};
}

}  // namespace

Datum textDatum(Run& run, std::string_view text, sql::Kind kind) {
  const storage::Bytes bytes = run.codePage.encode(text).value_or("");
  Datum datum{.kind = kind, .extent = reserve(run, bytes.size())};
  std::ranges::copy(bytes, run.memory.overwrite(datum.extent).begin());
  return datum;
}

Datum partOf(const Datum& text, uint32_t start, uint32_t size) {
  const Text part = textOf(text).part(start, size);
  Datum datum = text;
  datum.literal = part.literal;
  datum.extent = part.extent;
  return datum;
}

Datum trimmed(const Run& run, const Datum& text) {
  return partOf(text, 0, bytesOf(run, text).find_last_not_of(spaceIn(run)) + 1);
}

uint8_t integerBytesOf(const program::Column& type) {
  return type.name == "DECIMAL" ? 0 : type.name == "BIGINT" ? 8 : 4;
}

Datum datumOfHost(Run& run, Extent extent, program::FormatId id) {
  constexpr int invalidDecimal = -310;
  const storage::Format& format = run.program.formats[id];
  Datum datum{
      .kind = sql::Kind::Text, .extent = extent, .isSet = run.memory.isSet(extent), .format = id};
  if (!format.isNumeric()) return datum;
  const std::optional<Tracked> units =
      extent.size == format.size ? unitsAt(run, {extent, &format}) : std::nullopt;
  if (!units && datum.isSet) throw SqlError{invalidDecimal};
  if (!units) run.restOn(Hazard::UnsetStorage);
  datum.kind = sql::Kind::Number;
  datum.units = units.value_or(0);
  datum.scale = format.scale;
  if (format.isBinary() && format.scale == 0) datum.integerBytes = std::max(format.size, 4U);
  return datum;
}

Datum convertedTo(Run& run, const Datum& datum, sql::Kind kind) {
  constexpr int noNumber = -420;
  if (datum.kind == kind || kind == sql::Kind::Unknown) return datum;
  Datum result = datum;
  result.kind = kind;
  if (datum.kind == sql::Kind::Number ||
      (kind == sql::Kind::Number && datum.kind != sql::Kind::Text) ||
      (isMoment(kind) && isMoment(datum.kind)))
    throw SqlError{0, "SQL that converts a value to a type of another family is not modelled"};
  if (kind == sql::Kind::Text) return result;
  if (!datum.isSet) run.restOn(Hazard::UnsetStorage);
  const std::string text = stringOf(run, datum);
  if (kind == sql::Kind::Number) {
    const std::optional<Decimal> number = Decimal::parse(trim(text));
    if (!number) throw SqlError{noNumber};
    const bool hasTerms = datum.literal == nullptr && allDigits(text) && text.size() <= 18;
    return numberDatum(hasTerms ? run.memory.digitsAt(datum.extent) : number->units, number->scale);
  }
  const auto moment = analysis::momentOf(kind, text);
  if (const int* code = std::get_if<int>(&moment)) throw SqlError{*code};
  const std::string& own = std::get<std::string>(moment);
  if (kind == sql::Kind::Timestamp && text.size() > 10 && text[10] == 'T') throw SqlError{-180};
  return text.starts_with(own) ? partOf(result, 0, own.size()) : textDatum(run, own, kind);
}

Tracked unitsAtScale(const Datum& number, int scale) {
  if (scale == number.scale) return number.units;
  return scale > number.scale ? number.units * Integer::powerOfTen(scale - number.scale)
                              : number.units / Integer::powerOfTen(number.scale - scale);
}

Datum rounded(const Datum& datum, int scale) {
  if (datum.kind != sql::Kind::Number || datum.scale <= scale) return datum;
  const Integer unit = Integer::powerOfTen(datum.scale - scale);
  const Tracked half = choose(less(datum.units, 0), -(unit / 2), unit / 2);
  Datum result = datum;
  result.units = (datum.units + half) / unit * unit;
  return result;
}

Datum assigned(Run& run, const Datum& datum, const analysis::Table& table, uint32_t at,
               bool isOfHost) {
  constexpr int nullRefused = -407;
  constexpr int hostTooLarge = -302;
  constexpr int textTooLong = -404;
  constexpr int numberTooLarge = -406;
  const analysis::TableColumn& column = table.columns[at];
  if (datum.isNull.isTrue() && !table.record.columns[at].isNullable)
    refuseValue(table, at, nullRefused);
  if (datum.isNull.isTrue() || datum.kind == sql::Kind::Unknown) return datum;
  Datum value = convertedTo(run, datum, column.kind);
  if (column.kind == sql::Kind::Number) {
    value.units = unitsAtScale(value, column.type.scale);
    value.scale = column.type.scale;
    value.integerBytes = integerBytesOf(column.type);
    const Integer most = value.integerBytes == 0 ? Integer::powerOfTen(column.type.length) - 1
                         : column.type.name == "SMALLINT" ? INT16_MAX
                         : value.integerBytes == 4        ? INT32_MAX
                                                          : INT64_MAX;
    if (!run.decide(Assumption::Fits,
                    within(value.units, -most - (value.integerBytes > 0 ? 1 : 0), most)))
      refuseValue(table, at, isOfHost ? hostTooLarge : numberTooLarge);
  } else if (column.kind == sql::Kind::Text) {
    const auto size = static_cast<uint32_t>(column.type.length);
    if (trimmed(run, value).extent.size > size)
      refuseValue(table, at, isOfHost ? hostTooLarge : textTooLong);
    value = partOf(value, 0, std::min(size, value.extent.size));
    if (!column.isVarying() && value.extent.size < size) {
      value.extent = keep(run, textOf(value), size);
      value.literal = nullptr;
    }
  }
  return value;
}

Standing compared(Run& run, const Datum& a, const Datum& b) {
  if (a.kind == sql::Kind::Unknown || b.kind == sql::Kind::Unknown)
    throw SqlError{0, "SQL that looks at a value which Db2 generates is not modelled"};
  if (a.kind != b.kind) {
    return a.kind == sql::Kind::Text ? compared(run, convertedTo(run, a, b.kind), b)
                                     : compared(run, a, convertedTo(run, b, a.kind));
  }
  if (a.kind == sql::Kind::Number) {
    const int scale = std::max(a.scale, b.scale);
    const Tracked left = unitsAtScale(a, scale);
    const Tracked right = unitsAtScale(b, scale);
    return {less(left, right), equal(left, right)};
  }
  if (!isSymbolic(run, textOf(a)) && !isSymbolic(run, textOf(b))) {
    const int order = orderOfPadded(bytesOf(run, a), bytesOf(run, b), spaceIn(run));
    return {order < 0, order == 0};
  }
  const uint32_t size = std::max(a.extent.size, b.extent.size);
  const auto whole = [&](const Datum& one) {
    return one.literal == nullptr && one.extent.size == size ? one.extent
                                                             : keep(run, textOf(one), size);
  };
  const Extent left = whole(a);
  const Extent right = whole(b);
  return {isLowerKey(run, left, right), isSameKey(run, left, right)};
}

int orderOf(Run& run, const Datum& a, const Datum& b) {
  if (a.isNull.isTrue() || b.isNull.isTrue())
    return int{a.isNull.isTrue()} - int{b.isNull.isTrue()};
  if (a.kind == b.kind && a.kind > sql::Kind::Number)
    return std::clamp(orderOfPadded(bytesOf(run, a), bytesOf(run, b), spaceIn(run)), -1, 1);
  const Standing standing = compared(run, a, b);
  return standing.isBelow.isTrue() ? -1 : standing.isEqual.isTrue() ? 0 : 1;
}

std::optional<Datum> stepped(Run& run, const Datum& datum, int steps) {
  if (datum.isNull.isTrue() || datum.kind == sql::Kind::Unknown) return std::nullopt;
  if (steps == 0) return datum;
  if (datum.kind == sql::Kind::Number)
    return numberDatum(datum.units + steps, datum.scale, datum.integerBytes);
  bool isAdjusted = false;
  if (datum.kind == sql::Kind::Date || datum.kind == sql::Kind::Timestamp)
    return movedMoment(run, datum, "DAYS", steps, isAdjusted);
  std::string text = stringOf(run, datum);
  // A text that spells a date stays one.
  if (datum.kind == sql::Kind::Text &&
      analysis::momentOf(sql::Kind::Date, text.substr(0, 10)) ==
          decltype(analysis::momentOf(sql::Kind::Date, ""))(text.substr(0, 10)))
    return movedMoment(run, datum, "DAYS", steps, isAdjusted);
  for (int step = 0; step < std::abs(steps); ++step) {
    if (steps > 0 && !text.empty() && trim(text).empty()) {
      text.front() = 'A';
    } else if (!stepText(text, steps > 0 ? 1 : -1)) {
      return std::nullopt;
    }
  }
  if (datum.kind == sql::Kind::Time && analysis::momentOf(datum.kind, text).index() != 0)
    return std::nullopt;
  return textDatum(run, text, datum.kind);
}

}  // namespace cobeq::machine
