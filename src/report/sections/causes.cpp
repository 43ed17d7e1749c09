// The ways in which the new system differs, and the fresh inputs that it was compared on.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "sections/overview.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using formats::Cause;

Text conditionOfCause(const Cause& cause) {
  if (!cause.when.empty()) return conditionLines(cause.when);
  return faint("not looked for; these failures differ in the same outputs");
}

std::string nounOf(const Cause& cause) {
  return cause.id.starts_with('F') ? "fresh input" : "fixture";
}

Text exampleOf(const Cause& cause) {
  const std::vector<std::string> faults =
      faultsOf({.cause = cause.fault, .differences = cause.differences});
  std::vector<Text> lines{
      faint(fewOf(assignments(cause.matters.empty() ? cause.given : cause.matters), 8))};
  lines.insert(lines.end(), faults.begin(),
               faults.begin() + std::min<ptrdiff_t>(std::ssize(faults), 4));
  if (!cause.hint.empty()) lines.emplace_back(asSentence(cause.hint));
  if (!cause.restsOn.empty())
    lines.push_back(faint("The expected value rests on this: " + join(cause.restsOn, "; ") + "."));
  if (!cause.check.empty()) lines.push_back(faint(asSentence(cause.check)));
  return stacked(lines);
}

/// `run` and `fuzz` have each found it.
bool areTwins(const Cause& a, const Cause& b) {
  return a.isTested && b.isTested && nounOf(a) != nounOf(b) && a.when == b.when &&
         (a.outputs == b.outputs ||
          std::ranges::find_first_of(a.outputs, b.outputs) != a.outputs.end());
}

/// Each by itself, or followed by its twin.
std::vector<std::vector<const Cause*>> withTwins(const std::vector<Cause>& causes) {
  std::vector<std::vector<const Cause*>> all;
  for (const Cause& cause : causes) {
    const auto twin = std::ranges::find_if(
        all, [&](const auto& one) { return one.size() == 1 && areTwins(*one.front(), cause); });
    (twin == all.end() ? all.emplace_back() : *twin).push_back(&cause);
  }
  return all;
}

}  // namespace

Table causeTable() { return {"causes", {"Cause", "When", "What differs"}}; }

Table causesOf(const Chapter& chapter, bool isBrief) {
  Table table = causeTable();
  for (const std::vector<const Cause*>& twins : withTwins(chapter.assessment.causes)) {
    const Cause& cause = *twins.front();
    std::vector<std::string> ids;
    std::vector<std::string> counts;
    for (const Cause* one : twins) {
      std::ranges::copy_if(one->rules, std::back_inserter(ids),
                           [&](const std::string& id) { return std::ranges::count(ids, id) == 0; });
      if (one->count != 0) counts.push_back(counted(one->count, nounOf(*one)));
    }
    const Text rules =
        ids.empty() ? Text() : faint("in ") + chapter.ruleList(ids, isBrief ? 3 : 12);
    const Text kind = faint(cause.fixtureClass == formats::FixtureClass::Ordinary
                                ? ""
                                : fmt::format("class {}", nameOf(cause.fixtureClass)));
    table.rows.push_back(
        {{stacked({strong(join(mapped(twins, [](const Cause* one) { return one->id; }), ", ")),
                   faint(join(counts, ", ")), rules, kind}),
          conditionOfCause(cause),
          stacked({strong(asSentence(headlineOf(cause))), isBrief ? Text() : exampleOf(cause)})}});
  }
  return table;
}

void addCauses(Document& document, const Chapter& chapter) {
  if (chapter.assessment.causes.empty()) return;
  document.emplace_back(Heading{3, "Why the new system differs"});
  document.emplace_back(Prose{
      "Each cause is one way in which it differs, with the plainest input that shows it. The worst "
      "comes first. A condition says where the difference was seen, and is not proved.",
      "note"});
  document.emplace_back(causesOf(chapter, false));
}

FreshInputs freshInputsOf(const Dossier& dossier) {
  if (!dossier.fuzzRun) return {};
  const formats::FuzzRun& run = *dossier.fuzzRun;
  if (run.isStale || run.isUnfinished) return {.isOutdated = true};
  return {run.runs,           run.different, run.build.empty() ? shortened(run.target) : run.build,
          !run.build.empty(), false,         formats::namesOfClasses(run.classes)};
}

Text freshInputsInWords(std::span<const Share> shares) {
  uint64_t compared = 0;
  uint64_t different = 0;
  size_t fuzzed = 0;
  bool isOutdated = false;
  std::set<std::string> classes;
  std::vector<std::string> builds;
  bool areNamed = true;
  for (const Share& share : shares) {
    const FreshInputs& own = share.summary.freshInputs;
    isOutdated = isOutdated || own.isOutdated;
    if (own.compared == 0) continue;
    ++fuzzed;
    compared += own.compared;
    different += own.different;
    areNamed = areNamed && own.isBuildNamed;
    classes.insert(own.classes.begin(), own.classes.end());
    if (std::ranges::count(builds, own.build) == 0) builds.push_back(own.build);
  }
  if (compared == 0) {
    return std::string("none were compared") +
           (isOutdated ? " in a whole run that still counts" : "") +
           ", so what only the new system does is not tested";
  }
  builds.resize(std::min(builds.size(), mostOnFirstPage));
  return fmt::format("{} ({}) compared with {}", compared,
                     join(std::vector(classes.begin(), classes.end()), ", "),
                     areNamed ? "build " : "") +
         codeList(builds) + (areNamed ? "" : ", of no named build") +
         (fuzzed == shares.size()
              ? ""
              : fmt::format(", for {} of {} decisions", fuzzed, shares.size())) +
         (different == 0 ? "; none differed" : fmt::format("; {} differed", different));
}

}  // namespace cobeq::report
