// The values that a person would write for an input about which nothing else is asked.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/calendar.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/solver/plain_values.hpp"
#include "input/slot.hpp"

namespace cobeq::search {
namespace {

bool hasPart(const std::string& name, std::initializer_list<const char*> parts) {
  return std::ranges::any_of(
      parts, [&](const char* part) { return name.find(part) != std::string::npos; });
}

bool hasWord(const std::string& name, std::initializer_list<const char*> words) {
  return std::ranges::any_of(words, [&](const char* word) {
    return hasPart("-" + name + "-", {fmt::format("-{}-", word).c_str()});
  });
}

bool isOfBirth(const Slot& slot) { return hasPart(slot.name, {"DOB", "BIRTH"}); }

/// What a name says of a whole number, if it has one of a few words.
std::optional<int64_t> typicalOfName(const std::string& name, int digits, uint32_t ordinal) {
  if (digits == 4 && (hasWord(name, {"YEAR"}) || hasPart(name + "-", {"YYYY-", "CCYY-"})))
    return 2015 + ordinal % 5;
  if (digits >= 2 && hasWord(name, {"AGE"})) return 40 + ordinal % 9;
  if (digits == 2 && hasWord(name, {"MM", "MONTH"})) return 3 + ordinal % 8;
  return std::nullopt;
}

/// A round value between the middle two thresholds, or a little under the only one.
std::optional<int64_t> typicalOfThresholds(const std::set<Decimal>& thresholds,
                                           const storage::Format& format) {
  const auto upper = std::next(thresholds.begin(), thresholds.size() / 2);
  const Integer high =
      std::min(upper->cutTo(format.scale).units, storage::pictureRange(format).high);
  const Integer low =
      upper == thresholds.begin() ? high / 8 : std::prev(upper)->cutTo(format.scale).units;
  const Integer top = std::min(high - 2, low * 8);
  if (low + 2 > top) return std::nullopt;
  return solver::roundest({low + 2, top}, (low + top) / 2).toInt64();
}

/// A count is a few, a rate is near one, and an amount is some hundreds; no two are alike.
int64_t plainUnits(const storage::Format& format, uint32_t ordinal) {
  const int whole = format.digits - format.scale;
  const int64_t few = 2 + ordinal % 7;
  Decimal value{few + int64_t{10} * (ordinal / 7 % 3), 0};
  if (format.scale > 0 && whole <= 0) value = {few * 5, 2 - whole};
  if (format.scale > 0 && whole > 0 && whole <= 2) value = {100 + 5 * few + ordinal / 7 % 5, 2};
  if (format.scale > 0 && whole > 2)
    value = {(few * 10 + ordinal / 7 % 10) * (whole > 4 ? 10 : 1), 0};
  if (format.scale <= 0 && whole == 1) value = {few, 0};
  const Integer units = format.scale < 0 ? Integer(few) : value.cutTo(format.scale).units;
  return std::min(units.toInt64(), largestUnits);
}

bool isReturnCode(const std::string& name) {
  return hasWord(name, {"RC", "RETURN-CODE", "RET-CODE", "RETCODE", "STATUS", "RESP"});
}

/// A screen has a date as three fields of text, whose short names run their words together.
std::optional<std::string> partOfDate(const Slot& slot, uint32_t ordinal) {
  if (slot.span.size == 4 && hasPart(slot.name, {"YEAR", "YYYY", "CCYY"}))
    return std::to_string((isOfBirth(slot) ? 1980 : 2015) + ordinal % 5);
  if (slot.span.size == 2 && hasPart(slot.name, {"MON", "MM", "DAY", "DD"}))
    return fmt::format("{:02}", 3 + ordinal % 8);
  return std::nullopt;
}

/// The first value that an 88-level declares for a field of a record.
const program::Expr* declaredValue(const program::Program& program, const Slot& slot) {
  if (!slot.row || !slot.field->item) return nullptr;
  const std::vector<program::ConditionName>& names = program.items[slot.field->item].conditionNames;
  if (names.empty() || names.front().values.empty()) return nullptr;
  return &program.exprs[names.front().values.front().low];
}

}  // namespace

storage::Format digitsFormat(int digits) {
  return {.category = storage::Category::Numeric,
          .size = static_cast<uint32_t>(digits),
          .digits = digits,
          .picture = fmt::format("9({})", digits)};
}

int64_t plainNumber(const program::Program& program, const Usage& usage, const Slot& slot,
                    uint32_t ordinal) {
  const int64_t largest =
      std::min<Integer>(storage::pictureRange(slot.format).high, largestUnits).toInt64();
  if (const auto rows = usage.rows.find(slot.home); rows != usage.rows.end())
    return std::min<int64_t>({2, rows->second, largest});
  if (slot.row && isReturnCode(slot.name)) return 0;
  const program::Expr* declared = declaredValue(program, slot);
  if (declared != nullptr && declared->kind == program::ExprKind::Number)
    return std::min(declared->number.cutTo(slot.format.scale).units.toInt64(), largest);
  std::optional<int64_t> typical;
  if (slot.field->item) {
    const program::Item& item = program.items[slot.field->item];
    if (slot.format.scale == 0) typical = typicalOfName(item.name, slot.format.digits, ordinal);
    const auto thresholds = usage.thresholds.find({item.region, item.offset, item.size});
    if (!typical && thresholds != usage.thresholds.end())
      typical = typicalOfThresholds(thresholds->second, slot.format);
  }
  int64_t value = std::min(typical.value_or(plainUnits(slot.format, ordinal)), largestUnits);
  if (!slot.row) return value;
  // What an account holds or may draw is enough for several of its transactions.
  if (slot.format.scale > 0 && value < largest / 50 &&
      hasWord(slot.name, {"BAL", "BALANCE", "LIMIT"}))
    value *= 20;
  const int64_t step = slot.format.scale > 0 ? std::max<int64_t>(1, value / 200 * 10) : 1;
  return std::min(value + step * *slot.row, largest);
}

int64_t plainDate(const Slot& slot, uint32_t ordinal) {
  const bool isBirth = isOfBirth(slot);
  // What a file holds has happened shortly before the clock's day.
  if (slot.row && !isBirth)
    return dateOfDayNumber(dayNumberOfDate(20200612).value_or(1) - ordinal % 9 - *slot.row);
  return dateOfDayNumber(dayNumberOfDate(isBirth ? 19800305 : 20200615).value_or(1) +
                         int64_t{3} * (ordinal % 60) + slot.row.value_or(0));
}

/// Letters, but digits or an amount where the program reads a number.
storage::Bytes plainText(const program::Program& program, const Usage& usage, const Slot& slot,
                         uint32_t ordinal) {
  const storage::CodePage& codePage = program.dialect().codePage;
  const auto isIn = [](const auto& spans, const Span& span) {
    return std::ranges::any_of(spans, [&](const Span& other) { return other.overlaps(span); });
  };
  std::string text(slot.span.size, ' ');
  if (slot.row && slot.name.starts_with("FILLER")) return codePage.encode(text).value_or("");
  const program::Expr* declared = declaredValue(program, slot);
  if (declared != nullptr && declared->kind == program::ExprKind::Text) {
    storage::Bytes bytes = declared->bytes;
    bytes.resize(text.size(), static_cast<char>(codePage.of(' ')));
    return bytes;
  }
  if (const auto part = partOfDate(slot, ordinal)) return codePage.encode(*part).value_or("");
  const uint32_t row = slot.row.value_or(0);
  // One work field often serves the checks of all kinds of text, and so marks names as numbers.
  const bool isName = slot.row && slot.span.size >= 20 && hasPart(slot.name, {"NAM", "CITY"});
  if (!isName && isIn(usage.amounts, slot.home)) {
    const std::string amount = fmt::format("{}25{}50", 1 + (ordinal + row) % 9,
                                           program.mainUnit().decimalComma ? ',' : '.');
    const size_t size =
        text.size() < amount.size() ? std::min<size_t>(text.size(), 3) : amount.size();
    return codePage.encode(text.replace(0, size, amount, 0, size)).value_or("");
  }
  if (slot.row && text.size() == 10 && hasWord(slot.name, {"DATE", "DT", "DOB"})) {
    const int64_t date = plainDate(slot, ordinal);
    return codePage
        .encode(fmt::format("{}-{:02}-{:02}", date / 10000, date / 100 % 100, date % 100))
        .value_or("");
  }
  const bool isNumbered = slot.row && hasWord(slot.name, {"ID", "NO", "NUM", "NUMBER", "KEY"});
  const uint32_t size = std::min(slot.span.size, slot.row && !isNumbered ? 10U : 40U);
  std::vector<Span> digits;
  for (const std::set<Span>* spans : {&usage.testedNumeric, &usage.digits}) {
    std::ranges::copy_if(*spans, std::back_inserter(digits),
                         [&](const Span& span) { return span.overlaps(slot.home); });
  }
  for (uint32_t at = 0; at < (slot.row ? std::min(slot.span.size, 40U) : size); ++at) {
    const Span byte{slot.home.region, slot.home.offset + at, 1};
    const bool isDigit = isNumbered || (!isName && isIn(digits, byte));
    // The last three characters count the rows, and the middle one keeps many fields apart.
    const uint32_t radix = isDigit ? 9 : 26;
    uint32_t symbol = ordinal + at;
    if (slot.row && at + 1 == size && size > 2) symbol = row;
    if (slot.row && at + 2 == size) symbol = ordinal / 9 + ordinal / 26 + at + row / radix;
    if (slot.row && at + 3 == size) symbol += row / radix / radix;
    if (isDigit || at < size)
      text[at] = static_cast<char>(isDigit ? '1' + symbol % 9 : 'A' + symbol % 26);
  }
  return codePage.encode(text).value_or("");
}

}  // namespace cobeq::search
