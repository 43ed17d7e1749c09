#include "cases/values.hpp"

#include <algorithm>
#include <array>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "values/moments.hpp"

namespace cobeq::search {
namespace {

constexpr int64_t daysOfYear = 365;

int64_t dayOf(int64_t year, int64_t monthAndDay) {
  return dayNumberOfDate(year * 10000 + monthAndDay)
      .value_or(dayNumberOfDate(year * 10000 + 228).value_or(1));
}

/// With only its first few digits.
int64_t roundedOff(int64_t value, int digits) {
  const int64_t unit =
      Integer::powerOfTen(std::max(Integer(value).digitCount() - digits, 0)).toInt64();
  return value / unit * unit;
}

}  // namespace

int64_t Dice::ofAnySize(int64_t most) {
  const int bits = std::bit_width(static_cast<uint64_t>(std::max<int64_t>(most, 1)));
  const int64_t least = int64_t{1} << below(bits);
  return between(least, std::min(most, 2 * least - 1));
}

ValueDrawer::ValueDrawer(const CaseRunner& runner, Dice& dice) : runner_(runner), dice_(dice) {
  for (const Seed& seed : runner.seeds()) {
    if (seed.run.kind != FixtureClass::Ordinary || !seed.run.isDeep) continue;
    for (const Cell& cell : seed.input.cells()) {
      Known& known = known_[cell.kin()];
      known.values.emplace_back(seed.input.bytes(cell));
      const std::optional<int64_t> number = seed.input.number(cell);
      if (!number || seed.run.isUnlikely) continue;
      known.low = std::min(known.low, *number);
      known.high = std::max(known.high, *number);
    }
  }
  for (auto& [kin, known] : known_) {
    std::ranges::sort(known.values);
    known.values.erase(std::unique(known.values.begin(), known.values.end()), known.values.end());
  }
}

bool ValueDrawer::change(Case& input, const Cell& cell, FixtureClass kind) {
  if (cell.isFrozen) return false;
  const Known& known = known_[cell.kin()];
  const Meaning& meaning = cell.meaning();
  // The system fills the EIB, with only certain values.
  const bool isClosed = cell.slot().name.starts_with("EIB");
  const bool isOfFew = meaning.role == Role::Code || meaning.role == Role::Flag;
  if (isClosed || (!known.values.empty() && dice_.chance(isOfFew ? 55 : 15)))
    return !known.values.empty() && input.setBytes(cell, dice_.anyOf(known.values));
  if (kind == FixtureClass::Invalid && dice_.chance(30)) return spoil(input, cell);
  if (cell.calendar.find('h') != std::string::npos &&
      (cell.kind != CellKind::Date || dice_.chance(40)))
    return input.setText(cell, withOtherTime(input, cell));
  if (cell.kind == CellKind::Date) return input.setNumber(cell, day(input, cell, known));
  if (cell.kind == CellKind::Text) return input.setText(cell, text(input, cell));
  const bool isExtreme = kind == FixtureClass::Extreme && dice_.chance(50);
  const int64_t units =
      isExtreme || dice_.chance(4) ? unusualNumber(cell, isExtreme) : number(input, cell, known);
  const solver::Variable& variable = runner_.space().variable(cell.slot().first);
  return variable.low <= units && variable.high >= units && input.setNumber(cell, units);
}

bool ValueDrawer::shiftDates(Case& input, int64_t days, const Cell* kept) {
  const Case before = input;
  bool hasChanged = false;
  for (const Cell& cell : input.cells()) {
    const std::optional<int64_t> number = before.number(cell);
    if (&cell == kept || !number) continue;
    if (cell.kind == CellKind::Date) hasChanged |= input.setNumber(cell, *number + days);
    if (cell.calendar == "YYYY") hasChanged |= input.setNumber(cell, *number + days / daysOfYear);
  }
  return hasChanged;
}

std::optional<int64_t> ValueDrawer::numberOfOtherCell(const Case& input, const Cell& cell) {
  for (int tries = 0; tries < 6; ++tries) {
    const Cell& other = dice_.anyOf(input.cells());
    if (&other != &cell && other.kind == cell.kind &&
        other.slot().format.scale == cell.slot().format.scale)
      return input.number(other);
  }
  return std::nullopt;
}

int64_t ValueDrawer::number(const Case& input, const Cell& cell, const Known& known) {
  const Meaning& meaning = cell.meaning();
  const int64_t now = input.number(cell).value_or(meaning.low);
  const size_t way = dice_.below(100);
  if (!meaning.codes.empty() && (meaning.role == Role::Code ? way < 75 : way < 6))
    return dice_.anyOf(meaning.codes).front();
  if (meaning.role == Role::Identifier)
    return dice_.between(now / 2, std::min(meaning.high, now * 8));
  if (way < 14 || meaning.role == Role::Code) return now + dice_.between(-3, 3);
  if (way < 24 && !meaning.hint.thresholds.empty()) {
    const auto threshold =
        std::next(meaning.hint.thresholds.begin(), dice_.below(meaning.hint.thresholds.size()));
    return std::clamp(threshold->cutTo(cell.slot().format.scale).units.toInt64(), -largestUnits,
                      largestUnits) +
           dice_.between(-1, 1);
  }
  if (way < 28) return numberOfOtherCell(input, cell).value_or(meaning.low);
  if (cell.calendar == "YYYY") return now + dice_.between(-15, 15);
  if (way < 31) return std::max<int64_t>(meaning.low, 0);
  if (way < 45) return dice_.between(now - std::abs(now) / 2, now + std::abs(now));
  int64_t units = dice_.between(meaning.low, meaning.high);
  if (way < 65 && known.low < known.high) units = dice_.between(known.low, known.high);
  if (way >= 80)
    units = dice_.between(meaning.low,
                          meaning.low + (meaning.high - meaning.low) / dice_.ofAnySize(64));
  return dice_.chance(20) ? roundedOff(units, static_cast<int>(dice_.between(1, 3))) : units;
}

/// Anything that its PICTURE holds.
int64_t ValueDrawer::unusualNumber(const Cell& cell, bool isExtreme) {
  const solver::Variable& variable = runner_.space().variable(cell.slot().first);
  const int64_t most = variable.high.toInt64();
  const int64_t size = !isExtreme || dice_.chance(40) ? dice_.ofAnySize(most)
                       : dice_.chance(25)             ? most
                                                      : dice_.between(0, most);
  return variable.low < 0 && dice_.chance(25) ? -size : size;
}

int64_t ValueDrawer::day(const Case& input, const Cell& cell, const Known& known) {
  const int64_t plain = dayNumberOfDate(plainDate(cell.slot())).value_or(1);
  const int64_t now = input.number(cell).value_or(plain);
  const int64_t date = dateOfDayNumber(now);
  const int64_t year = date / 10000;
  const size_t way = dice_.below(100);
  if (way < 25) return now + (dice_.chance(50) ? 1 : -1) * dice_.ofAnySize(8 * daysOfYear);
  if (way < 35) {
    // The first or the last of a month.
    return dayOf(year, dice_.between(1, 12) * 100 + 1) - dice_.between(0, 1);
  }
  if (way < 42) {
    constexpr std::array<int64_t, 6> special{101, 228, 229, 301, 1225, 1231};
    const int64_t day = dice_.anyOf(special);
    return dayOf(day == 229 ? year / 4 * 4 : year, day);
  }
  if (const auto other = way < 60 ? numberOfOtherCell(input, cell) : std::nullopt) {
    // Near another date, or near its anniversary.
    if (way < 52 && !cell.meaning().isOfBirth())
      return *other + dice_.between(-3, 3) * dice_.ofAnySize(40);
    return dayOf(year, dateOfDayNumber(*other) % 10000) + dice_.between(-1, 1);
  }
  const int64_t reach = (cell.meaning().isOfBirth() ? 45 : 12) * daysOfYear;
  if (way < 72 && known.low < known.high) return dice_.between(known.low, known.high);
  return dice_.between(plain - reach,
                       plain + (cell.meaning().isOfBirth() ? 30 * daysOfYear : reach));
}

std::string ValueDrawer::withOtherTime(const Case& input, const Cell& cell) {
  std::string text = input.text(cell);
  const int64_t second = dice_.chance(80)
                             ? dice_.between(0, 86399)
                             : (dice_.between(0, 23) * 3600 + dice_.between(86399, 86400)) % 86400;
  std::string moment = momentText(cell.calendar, 20200615, second);
  if (text.size() < moment.size()) return moment;
  for (size_t at = 0; at < moment.size(); ++at) {
    if (isLetter(cell.calendar[at]) && cell.calendar[at] >= 'a') text[at] = moment[at];
  }
  return text;
}

std::string ValueDrawer::text(const Case& input, const Cell& cell) {
  const Meaning& meaning = cell.meaning();
  std::string text = input.text(cell);
  const size_t way = dice_.below(100);
  if (!meaning.codes.empty() && way < 60) {
    const std::vector<int64_t>& code = dice_.anyOf(meaning.codes);
    return runner_.program().dialect().codePage.decode(storage::Bytes(code.begin(), code.end()));
  }
  if (meaning.role == Role::Flag && way < 80) return text == "Y" ? "N" : "Y";
  if (meaning.role == Role::Moment) {
    return momentText(cell.calendar, daysAfter(20200615, dice_.between(-4000, 4000)), 36000);
  }
  if (way >= 97) return way == 99 ? lowerCase(text) : "";
  const bool hasWords = meaning.role == Role::Words || text.find(' ') != std::string::npos;
  if (hasWords && !meaning.words.empty() && way < 70) {
    text = std::string(dice_.anyOf(meaning.words)).substr(0, cell.size);
    return way < 20 && cell.size > 8 ? text.substr(0, 1 + dice_.below(text.size())) : text;
  }
  if (text.empty() || std::ranges::any_of(text, [](char one) { return one < ' '; }))
    text.assign(std::min<size_t>(cell.size, 8), dice_.chance(50) ? 'A' : '1');
  // Each character stays of its kind, so that a number that the program takes apart stays one.
  const size_t first = dice_.below(text.size());
  for (size_t at = first; at < (dice_.chance(50) ? first + 1 : text.size()); ++at) {
    char& one = text[at];
    if (isDigit(one)) one = static_cast<char>('0' + dice_.below(10));
    if (isLetter(one)) one = static_cast<char>((one >= 'a' ? 'a' : 'A') + dice_.below(26));
  }
  return text;
}

/// Makes it no value of its type.
bool ValueDrawer::spoil(Case& input, const Cell& cell) {
  const storage::CodePage& codePage = runner_.program().dialect().codePage;
  storage::Bytes bytes(input.bytes(cell));
  if (cell.kind == CellKind::Date && dice_.chance(60)) {
    std::string text = input.text(cell);
    const size_t at = cell.calendar.find(dice_.chance(50) ? "MM" : "DD");
    return at != std::string::npos && at + 2 <= text.size() &&
           input.setText(cell, text.replace(at, 2, dice_.chance(50) ? "00" : "32"));
  }
  if (dice_.chance(50)) {
    std::ranges::fill(bytes, cell.kind == CellKind::Text ? 0 : codePage.of(' '));
  } else {
    bytes[dice_.below(bytes.size())] = static_cast<char>(codePage.of('X'));
  }
  return input.setBytes(cell, bytes);
}

}  // namespace cobeq::search
