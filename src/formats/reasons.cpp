#include "cobeq/formats/reasons.hpp"

#include <algorithm>
#include <array>

namespace cobeq::formats {
namespace {

struct ReasonWording {
  std::string_view name;  ///< As a file has the kind.
  std::string_view words;
};

/// In the order of ReasonKind.
constexpr auto reasonWordings = std::to_array<ReasonWording>({
    {"", ""},
    {"proved", ""},
    {"replaced", "an amendment has replaced the statements that hold it, or that lead to it"},
    {"no input", "no input was found for this, and no proof that there is none: {}"},
    {"no input for test",
     "no input was found for which {} is {} at {}, and no proof that there is none"},
    {"breaks assumption", "the only inputs found break the assumption {}"},
    {"fires excluded", "the only inputs found fire {}, which is out of scope"},
    {"no output", "the runs that reach it set no output"},
    {"no result", "the runs that reach it have no known result"},
    {"behind stop", "it lies behind a statement at which runs stop"},
    {"stops before", "runs stop before it"},
    {"other entry", "only another ENTRY leads to it; a decision with that `entry` can test it"},
    {"missing code", "only a copybook that is missing can lead to it"},
    {"late return", "only the return of a PERFORM that overlaps another can lead to it"},
    {"no way on", "no run was found that goes on to it from {}"},
    {"too many calls", "it appears to take about {} calls, and a fixture has at most {}"},
    {"excluded", "entry {} takes it out of scope"},
    {"lapsed proof",
     "an earlier cobeq ruled it out for a first call only, and a later call may reach it; "
     "generate the suite again"},
    {"fired by fixture",
     "a fixture fires it, though the inventory rules that out; generate the suite again"},
    {"fired by replay",
     "records of a replay fire it, though the suite has no fixture for it; add one of them to the "
     "suite"},
    {"fired by fresh input",
     "an input of `cobeq fuzz` fires it, though the suite has no fixture for it"},
    {"only near", "the nearest value found is up to {} steps from the threshold"},
    {"not shown", "no input was found for which a mistake here changes an output"},
    {"cannot show", "a mistake here changes no output: {}"},
    {"same key", "row {} has the same key"},
    {"no lookup", "no input was found that looks it up and shows it"},
    {"past row limit", "`table_rows` allows {} rows of one table"},
    {"not together", "no ordinary input was found that fires both"},
    {"hidden together", "in the fixtures that fire both, a mistake in {} changes no output"},
    {"excluded class",
     "only fixtures of the class {} show it, and entry {} takes them out of scope"},
});
static_assert(reasonWordings.size() == static_cast<size_t>(ReasonKind::ExcludedClass) + 1);

}  // namespace

Reason because(ReasonKind kind, std::vector<std::string> arguments, Stop stop,
               uint32_t callsTried) {
  std::string text = filledIn(reasonWordings.at(static_cast<size_t>(kind)).words, arguments);
  if (!stop.what.empty())
    text +=
        (kind == ReasonKind::NoInputForTest ? "; some runs stop early: " : ": ") + wordsOf(stop);
  if (callsTried != 0)
    text += "; sequences of up to " + std::to_string(callsTried) + " calls were tried too";
  return {kind, std::move(arguments), std::move(stop), callsTried, std::move(text)};
}

Reason proved(std::string proof) { return {.kind = ReasonKind::Proved, .text = std::move(proof)}; }

std::string gistOf(const Reason& reason) {
  const auto& [kind, arguments, stop, callsTried, text] = reason;
  if (kind == ReasonKind::None || kind == ReasonKind::Proved) return text;
  if (kind == ReasonKind::NoInput || kind == ReasonKind::NoInputForTest)
    return "no input was found, and no proof that there is none";
  if (kind == ReasonKind::NoWayOn && !arguments.empty())
    return because(kind, {arguments[0].substr(0, arguments[0].find(':'))}).text;
  return because(kind, arguments, {}, stop.what.empty() ? callsTried : 0).text;
}

std::string wordsOf(const Stop& stop) {
  return stop.place.empty() ? stop.what : stop.what + " (" + stop.place + ")";
}

std::string provisoOf(bool needsValidData) { return needsValidData ? " (for valid data)" : ""; }

std::span<const std::string_view> reasonKindNames() {
  static constexpr auto names = [] {
    std::array<std::string_view, reasonWordings.size()> all;
    std::ranges::transform(reasonWordings, all.begin(), &ReasonWording::name);
    return all;
  }();
  return names;
}

std::string filledIn(std::string_view words, std::span<const std::string> arguments) {
  std::string text;
  for (const std::string& argument : arguments) {
    const size_t hole = words.find("{}");
    if (hole == std::string_view::npos) break;
    text.append(words.substr(0, hole)).append(argument);
    words.remove_prefix(hole + 2);
  }
  return text.append(words);
}

}  // namespace cobeq::formats
