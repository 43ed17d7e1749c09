// The ways in which the new system differs, and the fresh inputs that it was compared on.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "sections/differences.hpp"
#include "sections/overview.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using formats::Cause;

using Twins = std::vector<const Cause*>;

Text conditionOfCause(const Chapter& chapter, const Cause& cause) {
  if (!cause.when.empty()) return conditionLines(cause.when);
  if (cause.rules.empty()) return faint("Not looked for. These failures look alike.");
  return faint("Not looked for. One example: ") + chapter.ruleInWords(cause.rules.front());
}

std::string nounOf(const Cause& cause) {
  return cause.id.starts_with('F') ? "fresh input" : "fixture";
}

Text exampleOf(const Cause& cause) {
  std::vector<Text> lines{
      faint("The plainest example: " +
            fewOf(assignments(cause.matters.empty() ? cause.given : cause.matters), 8)),
      faultsInWords({.cause = cause.fault, .differences = cause.differences}, 4)};
  if (!cause.hint.empty()) lines.emplace_back(asSentence(cause.hint));
  if (!cause.restsOn.empty())
    lines.push_back(faint("The expected value rests on this: " + join(cause.restsOn, "; ") + "."));
  if (!cause.check.empty()) lines.push_back(faint(asSentence(cause.check)));
  return stacked(lines);
}

/// Null if none of them has a difference in an amount.
const Cause* withLargestAmount(const Twins& causes) {
  const auto sizeOf = [](const Cause* one) {
    return Decimal::parse(one->largest).value_or(Decimal());
  };
  const auto found = std::ranges::max_element(causes, {}, sizeOf);
  return found == causes.end() || (*found)->largest.empty() ? nullptr : *found;
}

/// Where the cause makes its largest difference. Nothing if the two values were not kept, as for
/// most fresh inputs. A larger difference of one of its fixtures is the work of several causes.
std::optional<formats::Difference> largestDifferenceOf(const Chapter& chapter, const Cause& cause) {
  std::vector<Amount> amounts{largestIn({.differences = cause.differences})};
  for (const Failure* failure : failuresOfCause(chapter, cause))
    amounts.push_back(largestIn(failure->result));
  for (const Amount& amount : amounts) {
    if (Decimal::parse(cause.largest) == amount.size) return amount.difference;
  }
  return std::nullopt;
}

Text sizeOfCause(const Chapter& chapter, const Twins& twins, bool isBrief) {
  const Cause& first = *twins.front();
  std::vector<Text> lines;
  std::optional<formats::Difference> shown;
  if (const Cause* worst = withLargestAmount(twins)) {
    shown = largestDifferenceOf(chapter, *worst);
    lines.push_back("Up to " + strong(withCommas(worst->largest)) + " in " +
                    (shown ? differenceInWords(*shown) : worst->largestOutput));
  }
  if (!isBrief) {
    lines.push_back(exampleOf(first));
  } else if (!shown) {
    lines.push_back(faint(first.differences.empty() ? "" : "For example, ") +
                    faultsInWords({.cause = first.fault, .differences = first.differences}, 1));
  }
  if (!first.restsOn.empty() && chapter.dossier.suite.origin.dialect.name == "ibm")
    lines.push_back(faint("The expected value depends on how the mainframe computes."));
  return stacked(lines);
}

/// What differs, and how often.
Text subjectOfCause(const Chapter& chapter, const Twins& twins, bool isBrief) {
  const Cause& cause = *twins.front();
  std::vector<std::string> ids;
  std::vector<std::string> names;
  std::vector<std::string> counts;
  for (const Cause* one : twins) {
    for (const std::string& id : one->rules) {
      const RuleVerdict* rule = chapter.verdictOf(id);
      if (std::ranges::count(ids, id) != 0) continue;
      ids.push_back(id);
      if (rule != nullptr && !rule->name.empty()) names.push_back("“" + rule->name + "”");
    }
    if (one->count != 0) counts.push_back(counted(one->count, nounOf(*one)));
  }
  if (cause.fixtureClass != formats::FixtureClass::Ordinary)
    counts.push_back(fmt::format("class {}", nameOf(cause.fixtureClass)));
  Cause withoutAmount{
      .outputs = cause.outputs, .differences = cause.differences, .fault = cause.fault};
  const std::string title = std::ranges::count(cause.outputs, "$error") > 0
                                ? "the new system answers with an error"
                                : headlineOf(withoutAmount);
  const Text label = faint("Cause " + join(mapped(twins, &Cause::id), ", "));
  return stacked({strong(asSentence(title)), names.empty() ? "" : "In " + fewOf(names, 3) + ".",
                  (isBrief ? linked(label, chapter.anchorOfCause(cause.id)) : label) +
                      faint(counts.empty() ? "" : ": " + join(counts, ", ")),
                  isBrief || ids.empty() ? Text() : faint("in ") + chapter.ruleList(ids, 12)});
}

/// `run` and `fuzz` have each found it.
bool areTwins(const Cause& a, const Cause& b) {
  return a.isTested && b.isTested && nounOf(a) != nounOf(b) && a.when == b.when &&
         (a.outputs == b.outputs ||
          std::ranges::find_first_of(a.outputs, b.outputs) != a.outputs.end());
}

/// Each by itself, or followed by its twin.
std::vector<Twins> withTwins(const std::vector<Cause>& causes) {
  std::vector<Twins> all;
  for (const Cause& cause : causes) {
    const auto twin = std::ranges::find_if(
        all, [&](const auto& one) { return one.size() == 1 && areTwins(*one.front(), cause); });
    (twin == all.end() ? all.emplace_back() : *twin).push_back(&cause);
  }
  return all;
}

/// The failure with the largest amount in the classes up to `harshest`; null if no amount differs.
const Failure* largestFailureOf(const Chapter& chapter, formats::FixtureClass harshest) {
  Decimal largest;
  const Failure* worst = nullptr;
  const std::vector<formats::Fixture>& fixtures = chapter.dossier.suite.fixtures;
  for (const Failure& failure : chapter.assessment.run.failures) {
    const Decimal size = largestIn(failure.result).size;
    if (fixtures[failure.fixture].fixtureClass > harshest || size <= largest) continue;
    largest = size;
    worst = &failure;
  }
  return worst;
}

/// The cause that it counts for, if any.
const Cause* causeOfFailure(const Chapter& chapter, const Failure* failure) {
  for (const Cause& cause : chapter.assessment.causes) {
    if (std::ranges::count(failuresOfCause(chapter, cause), failure) > 0) return &cause;
  }
  return nullptr;
}

/// A summary keeps only its first rows, and the first page needs this one.
void keepEverydayCause(const Chapter& chapter, std::vector<Row>& rows) {
  const Cause* cause =
      causeOfFailure(chapter, largestFailureOf(chapter, formats::FixtureClass::Ordinary));
  if (cause == nullptr || rows.size() <= mostBeforeAppendix) return;
  const auto last = rows.begin() + mostBeforeAppendix - 1;
  const auto row =
      std::ranges::find(last, rows.end(), chapter.anchorOfCause(cause->id), &Row::anchor);
  if (row != rows.end()) std::rotate(last, row, row + 1);
}

}  // namespace

bool Largest::isBelow(const Largest& other) const {
  return Decimal::parse(amount).value_or(Decimal()) <
         Decimal::parse(other.amount).value_or(Decimal());
}

Largest largestOfFixtures(const Chapter& chapter, formats::FixtureClass harshest) {
  const Failure* worst = largestFailureOf(chapter, harshest);
  if (worst == nullptr) return {};
  const Amount largest = largestIn(worst->result);
  Text account = " in " + differenceInWords(largest.difference);
  if (const Cause* cause = causeOfFailure(chapter, worst)) {
    account += ", under " + linked("cause " + cause->id, chapter.anchorOfCause(cause->id));
    // Else the amount would seem to contradict the cause's row.
    if (Decimal::parse(cause->largest).value_or(Decimal()) < largest.size)
      account += ", in a fixture that may show other causes too";
  }
  return {largest.size.toString(), std::move(account)};
}

Largest largestOf(const Chapter& chapter) {
  Largest largest = largestOfFixtures(chapter, formats::fixtureClasses.back());
  const Cause* cause =
      withLargestAmount(mapped(chapter.assessment.causes, [](const Cause& one) { return &one; }));
  if (cause == nullptr || !largest.isBelow({cause->largest})) return largest;
  const std::optional<formats::Difference> shown = largestDifferenceOf(chapter, *cause);
  return {cause->largest, " in " + (shown ? differenceInWords(*shown) : cause->largestOutput) +
                              ", by " +
                              linked("cause " + cause->id, chapter.anchorOfCause(cause->id)) +
                              (cause->when.empty() ? "" : ", when " + join(cause->when, " and "))};
}

std::string Chapter::anchorOfCause(std::string_view id) const {
  // Twins share a row.
  for (const Twins& twins : withTwins(assessment.causes)) {
    if (twins.back()->id == id) id = twins.front()->id;
  }
  return fmt::format("{}-cause-{}", anchor, id);
}

Table causeTable() {
  return {.columns = {"What differs", "When", "By how much"}, .widths = {30, 35, 35}};
}

Table causesOf(const Chapter& chapter, bool isBrief) {
  Table table = causeTable();
  if (!isBrief) table.widths = {24, 28, 48};
  for (const Twins& twins : withTwins(chapter.assessment.causes)) {
    const Cause& cause = *twins.front();
    std::vector<Text> size{sizeOfCause(chapter, twins, isBrief)};
    for (const Cause* one : twins) {
      if (isBrief || failuresOfCause(chapter, *one).empty()) continue;
      size.push_back(linked("Its failed fixtures", anchorOfFailures(chapter, *one)));
    }
    table.rows.push_back(
        {{subjectOfCause(chapter, twins, isBrief), conditionOfCause(chapter, cause), stacked(size)},
         chapter.anchorOfCause(cause.id)});
  }
  if (isBrief) keepEverydayCause(chapter, table.rows);
  return table;
}

void addCauses(Document& document, const Chapter& chapter) {
  if (chapter.assessment.causes.empty()) return;
  document.emplace_back(Heading{3, "Why the new system differs"});
  document.emplace_back(Prose{
      "Each cause is one way in which it differs, with the plainest input that shows it. The worst "
      "comes first: ordinary cases before extreme ones, and roundings last. A condition says where "
      "the difference was seen, and is not proved.",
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
  return fmt::format("{} ({}) compared with {}", compared,
                     join(std::vector(classes.begin(), classes.end()), ", "),
                     areNamed ? "build " : "") +
         fewAsCode(builds) + (areNamed ? "" : ", of no named build") +
         (fuzzed == shares.size()
              ? ""
              : fmt::format(", for {} of {} decisions", fuzzed, shares.size())) +
         (different == 0 ? "; none differed" : fmt::format("; {} differed", different));
}

}  // namespace cobeq::report
