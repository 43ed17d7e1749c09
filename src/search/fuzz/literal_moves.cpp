#include "fuzz/literal_moves.hpp"

#include <algorithm>
#include <set>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::search {
namespace {

std::string identityOf(const Literal& literal) {
  if (literal.day) return std::to_string(dateOfDayNumber(*literal.day));
  return literal.number && !literal.text.starts_with("00") ? literal.number->trimmed().toString()
                                                           : literal.text;
}

std::set<std::string> literalsOf(const program::Program& program) {
  std::set<std::string> all;
  for (const program::Expr& expr : program.exprs) {
    if (expr.kind == program::ExprKind::Number) all.insert(expr.number.trimmed().toString());
    if (expr.kind == program::ExprKind::Text)
      all.emplace(trim(program.dialect().codePage.decode(expr.bytes)));
  }
  return all;
}

std::optional<int64_t> unitsOf(const Decimal& number, int scale) {
  const Decimal cut = number.cutTo(scale);
  return cut == number && cut.units.abs() < largestUnits ? std::optional(cut.units.toInt64())
                                                         : std::nullopt;
}

bool isYear(int64_t number) { return number >= 1900 && number <= 2200; }

}  // namespace

LiteralMoves::LiteralMoves(std::vector<Literal> literals, const CaseRunner& runner,
                           Changer& changer)
    : literals_(std::move(literals)), runner_(runner), changer_(changer), dice_(changer.dice()) {
  std::map<std::string, Places> places;
  for (uint32_t at = 0; at < literals_.size(); ++at)
    places[identityOf(literals_[at])].push_back(at);
  const std::set<std::string> own = literalsOf(runner.program());
  for (auto& [identity, all] : places) {
    if (!fitsAnyCell(literals_[all.front()])) continue;
    std::vector<Places>& list = own.contains(identity) ? common_ : novel_;
    list.push_back(std::move(all));
    std::swap(list.back(), list[dice_.below(list.size())]);
  }
}

bool LiteralMoves::fitsAnyCell(const Literal& literal) const {
  const std::vector<Seed>& seeds = runner_.seeds();
  // A number may be compared with what is computed.
  for (size_t at = 0; at < seeds.size() && !literal.number; at += 1 + seeds.size() / 8) {
    const Case& input = seeds[at].input;
    if (std::ranges::any_of(input.cells(),
                            [&](const Cell& cell) { return fitOf(literal, input, cell) > 0; }))
      return true;
  }
  return literal.number.has_value();
}

/// 0 if it does not fit, and more the likelier the cell is to be compared with it.
int LiteralMoves::fitOf(const Literal& literal, const Case& input, const Cell& cell) const {
  const Meaning& meaning = cell.meaning();
  if (cell.isFrozen || cell.slot().name.starts_with("EIB")) return 0;
  const int64_t whole = literal.number ? unitsOf(*literal.number, 0).value_or(0) : 0;
  if (cell.kind == CellKind::Date) {
    if (!literal.day) return isYear(whole) ? 6 : whole >= 1 && whole <= 31 ? 1 : 0;
    const int64_t plain = dayNumberOfDate(plainDate(cell.slot())).value_or(1);
    return std::abs(*literal.day - plain) < 25 * int64_t{365} ? 12 : 3;
  }
  if (cell.kind == CellKind::Number) {
    const auto units =
        literal.number ? unitsOf(*literal.number, cell.slot().format.scale) : std::nullopt;
    const solver::Variable& variable = runner_.space().variable(cell.slot().first);
    if (!units) return 0;
    if (variable.low > *units || variable.high < *units)
      return cell.slot().format.scale == 2 && literal.number->scale == 0 &&
                     variable.high >= whole && whole > 0
                 ? 1
                 : 0;
    if (*units < meaning.low || *units > meaning.high) return cell.calendar.empty() ? 2 : 0;
    return *units >= meaning.high / 2000 && meaning.role != Role::Code ? 12 : 4;
  }
  const std::string& text = literal.text;
  if (text.empty() || text.size() > cell.size || !cell.calendar.empty()) return 0;
  const std::string now = input.text(cell);
  const bool isLike = now.empty() || allDigits(now) == allDigits(text);
  if (text.size() == cell.size || text.size() == now.size()) return isLike ? 12 : 3;
  return text.find('_') == std::string::npos && text.find('{') == std::string::npos ? 1 : 0;
}

const Cell* LiteralMoves::anyCellFor(const Literal& literal, const Case& input,
                                     std::span<const Cell*> taken) {
  const Cell* chosen = nullptr;
  size_t total = 0;
  for (const Cell& cell : input.cells()) {
    const size_t fit = std::ranges::count(taken, &cell) > 0 ? 0 : fitOf(literal, input, cell);
    if (fit > 0 && dice_.below(total += fit) < fit) chosen = &cell;
  }
  return chosen;
}

/// A shorter word may be the whole value, or its start, its end or any part of it.
bool LiteralMoves::putText(const std::string& text, Case& input, const Cell& cell) {
  std::string now = input.text(cell);
  if (now.size() <= text.size() || dice_.chance(25)) return input.setText(cell, text);
  const size_t last = now.size() - text.size();
  const size_t at = dice_.chance(35) ? 0 : dice_.chance(50) ? last : dice_.below(last + 1);
  return input.setText(cell, now.replace(at, text.size(), text));
}

bool LiteralMoves::put(uint32_t place, Case& input, const Cell& cell) {
  const Literal& literal = literals_[place];
  if (cell.kind == CellKind::Text) return putText(literal.text, input, cell);
  const int scale = cell.slot().format.scale;
  const auto valueOf = [&](const Literal& one) {
    return cell.kind == CellKind::Date ? one.day
           : one.number                ? unitsOf(*one.number, scale)
                                       : std::nullopt;
  };
  std::optional<int64_t> value = valueOf(literal);
  const std::optional<int64_t> now = input.number(cell);
  const int64_t whole = literal.number ? unitsOf(*literal.number, 0).value_or(0) : 0;
  if (cell.kind == CellKind::Date && !value) {
    // It is a year, a month or a day.
    const int64_t date = dateOfDayNumber(now.value_or(1));
    value = dayNumberOfDate(isYear(whole) ? whole * 10000 + date % 10000
                            : whole <= 12 && dice_.chance(60)
                                ? date / 10000 * 10000 + whole * 100 + date % 100
                                : date / 100 * 100 + whole);
    return value && input.setNumber(cell, *value);
  }
  if (!value) return false;
  // The new system may count in cents or in percent.
  if (cell.kind == CellKind::Number && scale > 0 &&
      dice_.chance(fitOf(literal, input, cell) > 2 ? 8 : 50))
    *value /= 100;
  const size_t way = dice_.below(100);
  if (way < 25) {
    *value += dice_.chance(50) ? 1 : -1;
  } else if (way < 50) {
    // Between it and the next of its kind, which may be the other end of a band; else just past it.
    std::optional<int64_t> other;
    for (size_t at = place + 1; !other && at < std::min<size_t>(place + 6, literals_.size()); ++at)
      other = valueOf(literals_[at]);
    const int64_t reach = cell.kind == CellKind::Date ? 60 : std::abs(*value) / 10 + 2;
    *value = other && way < 40 ? dice_.between(std::min(*value, *other), std::max(*value, *other))
                               : dice_.between(*value - reach, *value + reach);
  }
  if (cell.kind == CellKind::Date && now && !cell.meaning().isOfBirth() && dice_.chance(70))
    changer_.drawer().shiftDates(input, *value - *now, &cell);
  return input.setNumber(cell, *value);
}

/// Brings something that the COBOL computes to the number.
bool LiteralMoves::approach(const Decimal& number, Case& input, const CaseRun& run) {
  std::optional<std::pair<Gauge, int64_t>> chosen;
  size_t seen = 0;
  for (const Gauge& gauge : run.gauges) {
    const std::optional<int64_t> units = unitsOf(number, gauge.scale);
    if (gauge.kind == Gauge::Kind::Store && units && *units > 2 && gauge.left / 8 < *units &&
        *units / 8 < gauge.left && dice_.below(++seen) == 0)
      chosen = {gauge, *units + dice_.between(0, 3) / 2 * (dice_.chance(70) ? 1 : -1)};
  }
  if (!chosen) return false;
  const auto measure = [at = chosen->first.at](const Case&, const CaseRun& its) {
    const auto found = std::ranges::find(its.gauges, at, &Gauge::at);
    return found == its.gauges.end() ? std::nullopt : std::optional(found->left);
  };
  return changer_.approach(input, measure, chosen->second);
}

bool LiteralMoves::apply(Case& input, const CaseRun& run) {
  const bool isNovel = common_.empty() || (!novel_.empty() && dice_.chance(80));
  const uint32_t first =
      dice_.anyOf(isNovel ? novel_[turn_++ % novel_.size()] : dice_.anyOf(common_));
  const Literal& literal = literals_[first];
  std::vector<const Cell*> taken;
  bool hasChanged = false;
  const auto putAnywhere = [&](uint32_t place) {
    const Cell* cell = anyCellFor(literals_[place], input, taken);
    if (cell == nullptr) return;
    hasChanged |= put(place, input, *cell);
    taken.push_back(cell);
  };
  const bool isComputed = literal.number && dice_.chance(8);
  if (!isComputed) putAnywhere(first);
  // Those of one condition stand near each other.
  constexpr uint32_t reach = 5;
  const uint32_t lines = dice_.chance(70) ? 0 : 2;
  const size_t share = dice_.chance(30) ? 0 : 60;
  for (uint32_t at = first - std::min(first, reach); at <= first + reach && at < literals_.size();
       ++at) {
    const Literal& other = literals_[at];
    const bool isNear = other.line + lines >= literal.line && other.line <= literal.line + lines;
    const bool isRival = other.number.has_value() == literal.number.has_value() &&
                         other.day.has_value() == literal.day.has_value();
    if (at != first && isNear && dice_.chance(isRival || other.number ? share / 2 : share))
      putAnywhere(at);
  }
  if (isComputed && literal.number) hasChanged |= approach(*literal.number, input, run);
  return hasChanged;
}

}  // namespace cobeq::search
