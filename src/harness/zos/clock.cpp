#include "zos/clock.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <regex>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/target/compare.hpp"

namespace cobeq::harness::zos {
namespace {

/// Hundredths of a second since the calendar's day 0.
using Ticks = int64_t;
constexpr Ticks ticksInDay = 8'640'000;

/// From any text that has the 16 digits in order, or the first 8 or more.
std::optional<Ticks> ticksOf(std::string_view text) {
  std::string digits(text);
  std::erase_if(digits, std::not_fn(isDigit));
  digits.resize(16, '0');
  const auto part = [&](size_t at, size_t size) { return std::stoll(digits.substr(at, size)); };
  const std::optional<int64_t> day = dayNumberOfDate(part(0, 8));
  if (!day || part(8, 2) > 23 || part(10, 2) > 59 || part(12, 2) > 59) return std::nullopt;
  return *day * ticksInDay + (part(8, 2) * 60 + part(10, 2)) * 6000 + part(12, 4);
}

std::optional<ModelRun> runAt(const Bench& bench, const Case& one, Ticks time) {
  const int64_t date = dateOfDayNumber(std::clamp<int64_t>(time / ticksInDay, 1, lastDayNumber));
  const Ticks rest = time % ticksInDay;
  formats::Object given = one.given;
  formats::removeKey(given, "$clock");
  given.emplace_back(
      "$clock", formats::text(fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:02}", date / 10000,
                                          date / 100 % 100, date % 100, rest / 360000,
                                          rest / 6000 % 60, rest / 100 % 60, rest % 100)));
  return bench.subject.model(given);
}

void addDifferingKeys(std::set<std::string>& keys, const formats::Object& one,
                      const formats::Object& other) {
  for (const formats::Difference& difference : target::compareStrictly(one, other, {}, {})) {
    keys.insert(difference.key);
  }
}

}  // namespace

std::optional<Retiming> retime(const Bench& bench, const Case& one, std::string_view start,
                               std::string_view end) {
  const std::optional<Ticks> first = ticksOf(start);
  const std::optional<Ticks> last = ticksOf(end);
  const std::optional<ModelRun> own = bench.subject.model(one.given);
  if (!first || !last || !own) return std::nullopt;
  std::set<Ticks> times{*first, *last};
  for (Ticks step = 1; step < *last - *first; step = step * 3 + 1) times.insert(*first + step);
  Retiming retiming;
  for (const Ticks time : times) {
    std::optional<ModelRun> run = runAt(bench, one, time);
    if (!run || run->path != own->path) return Retiming();
    addDifferingKeys(retiming.moved, own->expect, run->expect);
    if (time == *times.begin()) retiming.expect = run->expect;
    addDifferingKeys(retiming.ticking, retiming.expect, run->expect);
  }
  // A value that a person has changed is not the model's, so the model cannot move it.
  std::set<std::string> edited;
  addDifferingKeys(edited, one.expect, own->expect);
  for (const std::string& key : edited) {
    retiming.moved.erase(key);
    retiming.ticking.erase(key);
  }
  retiming.keepsPath = true;
  return retiming;
}

ClockForecast forecast(const Bench& bench, const Case& one) {
  ClockForecast result;
  const std::optional<Ticks> time = ticksOf(memberAs<std::string>(one.given, "$clock"));
  const std::optional<ModelRun> own = time ? bench.subject.model(one.given) : std::nullopt;
  if (!time || !own) return result;
  // Each part of the time differs at the first. The others are years in which kits are run.
  const Ticks later = *time + 397 * ticksInDay + 366'101;
  for (const Ticks other : {later, ticksOf("2026031709410523").value_or(later),
                            ticksOf("2039112822175861").value_or(later)}) {
    const std::optional<ModelRun> run = runAt(bench, one, other);
    if (run && run->path == own->path) {
      addDifferingKeys(result.moved, own->expect, run->expect);
    } else if (other != later) {
      result.pathCanChange = true;
    }
  }
  return result;
}

std::string withoutIndexes(const std::string& key) {
  static const std::regex index(R"(\[[0-9]+\])");
  return std::regex_replace(key, index, "");
}

}  // namespace cobeq::harness::zos
