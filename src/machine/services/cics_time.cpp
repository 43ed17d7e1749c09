// ASKTIME and FORMATTIME, from the clock.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/text.hpp"
#include "ops/operations.hpp"
#include "services/requests.hpp"

namespace cobeq::machine {
namespace {

constexpr int64_t millisecondsADay = 86'400'000;
/// The day number of 1 January 1900, from which CICS counts.
constexpr int64_t firstCicsDay = 109'208;

/// Sixteen digits, as the clock's are.
class Moment {
 public:
  Moment(Run& run, Extent digits) : run_(run), address_(digits.address) {}

  Extent part(uint32_t start, uint32_t size) const { return {address_ + start, size}; }
  Tracked number(uint32_t start, uint32_t size) const {
    return run_.memory.digitsAt(part(start, size));
  }
  Tracked day() const { return dayNumber(number(0, 8)); }
  Tracked dayOfYear() const { return day() - dayNumber(number(0, 4) * 10000 + 101) + 1; }
  Tracked absoluteTime() const {
    const Tracked seconds = (number(8, 2) * 60 + number(10, 2)) * 60 + number(12, 2);
    return (day() - firstCicsDay) * millisecondsADay + seconds * 1000 + number(14, 2) * 10;
  }

 private:
  Run& run_;
  uint32_t address_;
};

/// CICS takes ABSTIME for eight packed bytes, whatever its PICTURE.
constexpr uint32_t absoluteTimeSize = 8;

/// What a shorter item gets of the clock's time. The rest goes into the slack behind its record.
Text startOfTime(Run& run, const program::Place& place) {
  if (run.program.regions[place.region].size != place.size)
    run.unsupported("an ABSTIME of under 8 bytes inside a record is not modelled");
  const Tracked start = Moment(run, run.clock).absoluteTime() /
                        Integer::powerOfTen(15 - 2 * static_cast<int>(place.size));
  return temporaryText(run,
                       fromHex(fmt::format("{:0{}}", run.pin(start), 2 * place.size)).value_or(""));
}

Tracked absoluteTimeIn(Run& run, program::ExprId operand) {
  const program::PlaceId place = run.program.exprs[operand].place;
  if (!place || run.program.places[place].size >= absoluteTimeSize) return integerOf(run, operand);
  const Text held{nullptr, resolve(run, place).extent};
  if (!run.decision.interface.readsClock ||
      !run.decide(Assumption::Chosen,
                  matchesAt(run, held, 0, startOfTime(run, run.program.places[place]))))
    run.unsupported("an ABSTIME of under 8 bytes that ASKTIME has not set is not modelled");
  return Moment(run, run.clock).absoluteTime();
}

/// The clock itself if that is the time, so that its terms are kept.
Moment momentAt(Run& run, const Tracked& absolute) {
  const Moment clock(run, run.clock);
  if (run.decision.interface.readsClock && clock.absoluteTime().value == absolute.value)
    return clock;
  const Integer limit = Integer(lastDayNumber + 1 - firstCicsDay) * millisecondsADay - 1;
  if (!run.decide(Assumption::Safe, within(absolute, 0, limit))) {
    run.undefined(Hazard::OutsideDomain, "ABSTIME is no time");
  }
  const int64_t time = run.pin(absolute);
  const int64_t seconds = time % millisecondsADay / 1000;
  const std::string digits = fmt::format(
      "{:08}{:02}{:02}{:02}{:02}", dateOfDayNumber(time / millisecondsADay + firstCicsDay),
      seconds / 3600, seconds / 60 % 60, seconds % 60, time % 1000 / 10);
  return {run, temporaryText(run, run.codePage.encode(digits).value_or("")).extent};
}

Text separatorOf(Run& run, const program::Request& request, std::string_view option, char usual) {
  if (const program::Parameter* given = parameterOf(request, option)) {
    return examined(run, given->value).part(0, 1);
  }
  const size_t size = hasOption(request, option) ? 1 : 0;
  return temporaryText(run, storage::Bytes(size, static_cast<char>(run.codePage.of(usual))));
}

/// The parts that a form such as `YYYYMMDD` names; none if it is no such form.
std::vector<Text> partsOf(Run& run, const Moment& moment, std::string_view form) {
  const auto text = [&](uint32_t start, uint32_t size) {
    return Text{nullptr, moment.part(start, size)};
  };
  if (form == "TIME") return {text(8, 2), text(10, 2), text(12, 2)};
  std::vector<Text> parts;
  while (!form.empty()) {
    const std::string_view letters = form.substr(0, form.find_first_not_of(form.front()));
    if (letters == "DDD") {
      parts.push_back(textOf(run, operandOf(Number{moment.dayOfYear(), 0, 3})));
    } else if (letters == "YYYY" || letters == "YY") {
      parts.push_back(text(4 - letters.size(), letters.size()));
    } else if (letters == "MM" || letters == "DD") {
      parts.push_back(text(letters == "MM" ? 4 : 6, 2));
    } else {
      return {};
    }
    form.remove_prefix(letters.size());
  }
  return parts;
}

/// CICS's field has room for separators, and ends in spaces if there are none.
void putParts(Run& run, const std::vector<Text>& parts, const Text& separator, Extent to) {
  uint32_t width = parts.size() - 1;
  for (const Text& part : parts) width += part.size();
  const Extent field = run.temporary(width);
  uint32_t at = 0;
  for (const Text& part : parts) {
    if (at != 0) {
      copyText(run, separator, {field.address + at, separator.size()});
      at += separator.size();
    }
    copyText(run, part, {field.address + at, width - at});
    at += part.size();
  }
  if (to.size < width) run.restOn(Hazard::OtherLayout);
  run.memory.copy(to.address, field.address, std::min(width, to.size));
}

std::optional<Tracked> countOf(const Moment& moment, const Tracked& absolute,
                               std::string_view key) {
  if (key == "YEAR") return moment.number(0, 4);
  if (key == "MONTHOFYEAR") return moment.number(4, 2);
  if (key == "DAYOFMONTH") return moment.number(6, 2);
  if (key == "DAYOFWEEK") return moment.day() % 7;
  if (key == "DAYCOUNT") return moment.day() - firstCicsDay + 1;
  if (key == "MILLISECONDS") return absolute % 1000;
  return std::nullopt;
}

void formatTime(Run& run, const program::Request& request) {
  const program::Parameter* given = parameterOf(request, "ABSTIME");
  if (given == nullptr) run.unsupported("FORMATTIME without ABSTIME is not modelled");
  const Tracked absolute = absoluteTimeIn(run, given->value);
  const Moment moment = momentAt(run, absolute);
  for (const program::Parameter& parameter : request.parameters) {
    if (parameter.content != program::Content::FormattedTime) continue;
    if (const std::optional<Tracked> count = countOf(moment, absolute, parameter.key)) {
      putReturned(run, parameter.place, *count);
      continue;
    }
    const std::vector<Text> parts = partsOf(run, moment, parameter.key);
    if (parts.empty()) run.unsupported("FORMATTIME with " + parameter.key + " is not modelled");
    const Text separator = parameter.key == "TIME" ? separatorOf(run, request, "TIMESEP", ':')
                                                   : separatorOf(run, request, "DATESEP", '/');
    putParts(run, parts, separator, resolve(run, parameter.place).extent);
  }
}

void askTime(Run& run, const program::Request& request) {
  const Moment now(run, run.clock);
  for (const program::Parameter& parameter : request.parameters) {
    if (parameter.content != program::Content::AbsoluteTime) continue;
    const program::Place& place = run.program.places[parameter.place];
    if (parameter.key == "ABSTIME" && place.size < absoluteTimeSize) {
      copyText(run, startOfTime(run, place), resolve(run, parameter.place).extent);
      continue;
    }
    putInteger(run, parameter.place,
               parameter.key == "EIBTIME"   ? now.number(8, 6)
               : parameter.key == "EIBDATE" ? (now.number(0, 4) - 1900) * 1000 + now.dayOfYear()
                                            : now.absoluteTime());
  }
}

}  // namespace

void tellTime(Run& run, const program::Effect& effect) {
  const program::Request& request = program::requestOf(run.program, effect.request);
  if (effect.command == "ASKTIME") askTime(run, request);
  if (effect.command == "FORMATTIME") formatTime(run, request);
}

}  // namespace cobeq::machine
