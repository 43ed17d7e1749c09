// A row for each fixture, those that failed first, and the links between them and the rules.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/target/symptoms.hpp"
#include "sections/differences.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using formats::Cause;
using formats::Fixture;
using formats::Status;

constexpr size_t mostValuesShown = 8;

/// Those that `leads` name come first, in the order of the leads, and the others are faint.
Text inputsInWords(const formats::Suite& suite, formats::Object given,
                   const std::vector<std::string>& leads) {
  auto rest = given.begin();
  for (const std::string& lead : leads) {
    const std::set<std::string> keys = keysNamedIn(lead, suite);
    rest = std::stable_partition(rest, given.end(),
                                 [&](const auto& one) { return keys.contains(one.first); });
  }
  const std::vector<std::string> all = assignments(given);
  const std::span matter(all.data(), static_cast<size_t>(rest - given.begin()));
  const std::span others = std::span(all).subspan(matter.size());
  const size_t room = mostValuesShown - std::min(matter.size(), mostValuesShown);
  return stacked(
      {fewOf(matter, 2 * mostValuesShown),
       faint(room != 0 || others.empty() ? fewOf(others, room)
                                         : "and " + counted(others.size(), "other input"))});
}

/// The texts that name the inputs of a failure, the surest first.
std::vector<std::string> leadsOf(const Fixture& fixture, const Failure& failure,
                                 const Cause* cause) {
  std::string ofCause;
  if (cause != nullptr) {
    for (const auto& [key, value] : cause->matters) ofCause += key + " ";
    ofCause += join(cause->when, " ");
  }
  std::string steps;
  for (const formats::Provenance& one : fixture.provenance)
    steps += target::differsIn(failure.result, one) ? join(one.steps, " ") + " " : "";
  return {ofCause, fixture.why, steps};
}

/// How far the legacy program vouches for the expected values.
Text confirmationOf(const Chapter& chapter, size_t index) {
  const Fixture& fixture = chapter.dossier.suite.fixtures[index];
  const std::optional<Status> mainframe = chapter.assessment.mainframe.statuses[index];
  const std::optional<Status> legacy = chapter.assessment.confirmation.statuses[index];
  if (mainframe == Status::Failed) return strong("The mainframe gave other values than expected.");
  if (expectsOtherThanLegacy(fixture)) return faint("A reviewer has changed what is expected.");
  if (mainframe == Status::Passed) return faint("A mainframe confirmed the expected values.");
  if (legacy == Status::Failed)
    return strong("The legacy program gave other values than expected.");
  const bool differsOffMainframe = fixture.platform && fixture.platform->dialect != "ibm";
  if (!fixture.restsOn.empty() || (differsOffMainframe && legacy != Status::Passed))
    return strong("Only a mainframe can confirm the expected values.");
  return faint(legacy == Status::Passed ? "The legacy program confirmed the expected values."
                                        : "The expected values are not confirmed.");
}

/// Its id, what it is for, and the way back to its rules.
Text purposeOf(const Chapter& chapter, const Fixture& fixture) {
  const auto kept = chapter.rulesOfFixture.find(fixture.id);
  const Text rules = kept == chapter.rulesOfFixture.end() ? chapter.rule(fixture.rule)
                                                          : chapter.ruleList(kept->second);
  const std::string kind = formats::classInWords(fixture);
  return stacked({strong(fixture.id) + (rules.spans.empty() ? Text() : faint(" for ") + rules),
                  faint(withoutAsides(namesInWords(chapter.glossary, fixture.why))),
                  faint(kind.empty() ? "" : "Class " + kind)});
}

Row rowOfFailure(const Chapter& chapter, const Failure& failure, const Cause* cause) {
  const formats::Suite& suite = chapter.dossier.suite;
  const Fixture& fixture = suite.fixtures[failure.fixture];
  return {{purposeOf(chapter, fixture),
           inputsInWords(suite, fixture.given, leadsOf(fixture, failure, cause)),
           stacked({faultsInWords(failure.result, 10), confirmationOf(chapter, failure.fixture)})},
          cause == nullptr ? "" : chapter.anchorOfFixture(failure.fixture)};
}

/// The largest amount comes first, and then the mildest class.
void sortFailures(const Chapter& chapter, std::vector<const Failure*>& failures) {
  std::map<const Failure*, Decimal> sizes;
  for (const Failure* failure : failures) sizes[failure] = largestIn(failure->result).size;
  std::ranges::stable_sort(failures, {}, [&](const Failure* one) {
    return chapter.dossier.suite.fixtures[one->fixture].fixtureClass;
  });
  std::ranges::stable_sort(failures,
                           [&](const Failure* a, const Failure* b) { return sizes[a] > sizes[b]; });
}

/// `cause` is null for those of the legacy program. Of the fixtures for the rows of a table, only
/// the first few are in full.
void addFailures(Document& document, const Chapter& chapter, std::vector<const Failure*> failures,
                 const Cause* cause) {
  constexpr size_t mostOfTable = 3;
  constexpr size_t mostOfTableNamed = 20;
  const std::vector<Fixture>& fixtures = chapter.dossier.suite.fixtures;
  sortFailures(chapter, failures);
  Table table{"failures",
              {"Fixture", "Inputs, those that matter first", "Difference"},
              {},
              cause == nullptr ? 30U : 3U};
  table.widths = {26, 32, 42};
  if (cause != nullptr) {
    table.caption = linked(strong("Cause " + cause->id), chapter.anchorOfCause(cause->id)) +
                    (cause->when.empty() ? "" : ", when " + join(cause->when, " and "));
  }
  std::map<std::string_view, std::vector<std::string>> ofTables;
  for (const Failure* failure : failures) {
    const Fixture& fixture = fixtures[failure->fixture];
    if (!fixture.table.empty()) ofTables[fixture.table].push_back(fixture.id);
    if (fixture.table.empty() || ofTables[fixture.table].size() <= mostOfTable)
      table.rows.push_back(rowOfFailure(chapter, *failure, cause));
  }
  document.emplace_back(std::move(table));
  for (const auto& [name, ids] : ofTables) {
    const size_t all = std::ranges::count(fixtures, name, &Fixture::table);
    const std::span others = std::span(ids).subspan(std::min(ids.size(), mostOfTable));
    document.emplace_back(
        Prose{strong(fmt::format("{} of {}", ids.size(), counted(all, "fixture"))) +
              " for the rows of the table " + code(name) + " failed so." +
              faint(others.empty() ? "" : " Also " + fewOf(others, mostOfTableNamed) + ".")});
  }
}

Row rowOfFixture(const Chapter& chapter, size_t index) {
  const Fixture& fixture = chapter.dossier.suite.fixtures[index];
  const bool hasPassed = chapter.assessment.run.statuses[index] == Status::Passed;
  return {{purposeOf(chapter, fixture),
           inputsInWords(chapter.dossier.suite, fixture.given, {fixture.why}),
           stacked({fewOf(assignments(fixture.expect), mostValuesShown),
                    faint(hasPassed ? "The new system passed." : "The new system has no result."),
                    confirmationOf(chapter, index)})},
          chapter.anchorOfFixture(index)};
}

}  // namespace

Text fixturesOfRule(const Chapter& chapter, const RuleVerdict& result) {
  std::vector<Text> failed;
  std::vector<Text> others;
  size_t ofTables = 0;
  for (const std::string& id : result.fixtures) {
    const auto index = chapter.indexOfFixture.find(id);
    if (index == chapter.indexOfFixture.end()) continue;
    if (!chapter.dossier.suite.fixtures[index->second].table.empty()) {
      ++ofTables;
      continue;
    }
    (chapter.failureOfFixture.contains(id) ? failed : others)
        .push_back(linked(faint(id), chapter.anchorOfFixture(index->second)));
  }
  const auto line = [](const char* lead, const std::vector<Text>& links) {
    return links.empty() ? Text() : faint(lead) + joined(links, ", ");
  };
  // Their rows are not printed either.
  Text rest = line(failed.empty() ? "fixtures: " : "others: ", others);
  for (Span& span : rest.spans) span.style = Style::OnScreen;
  return stacked({faint(ofTables == 0 ? "" : counted(ofTables, "fixture") + " for rows of tables"),
                  line("failed: ", failed), rest});
}

void addDifferences(Document& document, const Chapter& chapter) {
  const Assessment& assessment = chapter.assessment;
  if (!assessment.run.failures.empty()) {
    document.emplace_back(Heading{3, "Where the new system differs"});
    document.emplace_back(
        Prose{"The largest amounts come first. A fixture stands under one cause, and may show "
              "others too.",
              "note"});
  }
  for (const Cause& cause : assessment.causes) {
    const std::vector<const Failure*> failures = failuresOfCause(chapter, cause);
    if (failures.empty()) continue;
    document.emplace_back(Heading{
        4, fmt::format("Cause {}: {}", cause.id, counted(failures.size(), "failed fixture")),
        anchorOfFailures(chapter, cause)});
    addFailures(document, chapter, failures, &cause);
  }
  for (const auto& [who, check] : {std::pair("legacy program", &assessment.confirmation),
                                   std::pair("mainframe", &assessment.mainframe)}) {
    if (check->failures.empty()) continue;
    document.emplace_back(Heading{3, fmt::format("Where the {} differs", who)});
    addFailures(document, chapter, mapped(check->failures, [](const Failure& one) { return &one; }),
                nullptr);
  }
}

void addFixtures(Document& document, const Chapter& chapter) {
  Table table{"fixtures", {"Fixture", "Inputs", "Expected"}, {}, 0};
  const std::vector<Fixture>& fixtures = chapter.dossier.suite.fixtures;
  for (size_t at = 0; at < fixtures.size(); ++at) {
    if (fixtures[at].table.empty() && !chapter.failureOfFixture.contains(fixtures[at].id))
      table.rows.push_back(rowOfFixture(chapter, at));
  }
  if (table.rows.empty()) return;
  document.emplace_back(Heading{3, "The fixtures"});
  document.emplace_back(
      Prose{"All but those that the new system failed, and those for rows of tables.", "note"});
  document.emplace_back(std::move(table));
}

}  // namespace cobeq::report
