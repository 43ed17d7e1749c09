#include "fixture_views.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "cobeq/target/compare.hpp"

namespace cobeq::review {
namespace {

using formats::listOf;
using formats::Members;
using formats::Object;
using report::Assessment;
using report::Glossary;

bool hasFailedAnywhere(const Assessment& assessment, size_t fixture) {
  return std::ranges::any_of(
      std::array{&assessment.run, &assessment.confirmation, &assessment.mainframe},
      [&](const report::Check* one) { return one->statuses[fixture] == formats::Status::Failed; });
}

Object resultOfFixture(const report::Check& check, size_t fixture) {
  const std::optional<formats::Status> status = check.statuses[fixture];
  std::vector<std::string> faults;
  for (const report::Failure& failure : check.failures) {
    if (failure.fixture != fixture) continue;
    if (!failure.result.cause.empty()) faults.push_back(failure.result.cause);
    for (const auto& one : failure.result.differences) faults.push_back(target::describe(one));
  }
  return Members()
      .add("status", status ? nameOf(*status) : "no result")
      .add("faults", faults)
      .take();
}

/// The places in the suite of the rule's fixtures, by the table for whose rows they exist, if any.
using FixturesByTable = std::map<std::string_view, std::vector<size_t>>;

FixturesByTable fixturesOfRule(const Assessment& assessment, size_t rule) {
  const std::vector<formats::Fixture>& all = assessment.dossier.suite.fixtures;
  FixturesByTable groups;
  const report::RuleVerdict& result = assessment.rules[rule];
  // A failure that a cause in the rule explains may be of a fixture that is kept for another.
  std::set<std::string_view> ids(result.fixtures.begin(), result.fixtures.end());
  for (const formats::Cause& cause : assessment.causes) {
    if (std::ranges::count(result.causes, cause.id) > 0)
      ids.insert(cause.fixtures.begin(), cause.fixtures.end());
  }
  for (size_t at = 0; at < all.size(); ++at) {
    if (ids.contains(all[at].id)) groups[all[at].table].push_back(at);
  }
  return groups;
}

formats::Value viewOfFixtures(const Assessment& assessment, const Glossary& glossary,
                              const std::string& rule, std::vector<size_t> places) {
  const std::vector<formats::Fixture>& all = assessment.dossier.suite.fixtures;
  const auto fires = [&](size_t at) {
    return all[at].rule == rule || std::ranges::count(all[at].fires, rule) > 0;
  };
  // Failures come first, then those that show the rule itself, and the mildest first.
  std::ranges::stable_sort(places, {}, [&](size_t at) {
    return std::tuple(!hasFailedAnywhere(assessment, at), !fires(at), all[at].fixtureClass);
  });
  return listOf(places, [&](size_t at) {
    return membersOfFixture(glossary, all[at])
        .add("fires", rule.empty() || fires(at))
        .add("rule", all[at].rule)
        .add("failed", hasFailedAnywhere(assessment, at))
        .add("needsMainframe", !all[at].restsOn.empty())
        .add("run", resultOfFixture(assessment.run, at))
        .add("confirm", resultOfFixture(assessment.confirmation, at))
        .add("mainframe", resultOfFixture(assessment.mainframe, at))
        .take();
  });
}

/// Each table's fixtures as their counts and a few of them, those that failed anywhere first.
formats::List viewOfTableRows(const Assessment& assessment, const Glossary& glossary,
                              const std::string& rule, const FixturesByTable& groups) {
  constexpr size_t mostShown = 10;
  const auto hasFailed = [&](size_t at) { return hasFailedAnywhere(assessment, at); };
  formats::List tables;
  for (const auto& [table, all] : groups) {
    if (table.empty()) continue;
    std::vector<size_t> places = all;
    formats::Tally tally;
    for (const size_t at : places) {
      if (const auto status = assessment.run.statuses[at]) tally.add(*status);
    }
    Members members;
    members.add("table", table)
        .add("count", places.size())
        .add("passed", tally.passed)
        .add("failed", tally.failed);
    std::stable_partition(places.begin(), places.end(), hasFailed);
    places.resize(std::min(places.size(), mostShown));
    tables.push_back(
        {members.add("fixtures", viewOfFixtures(assessment, glossary, rule, places)).take()});
  }
  return tables;
}

formats::List retiredOfRule(const formats::Suite& suite, const Glossary& glossary,
                            const std::string& rule) {
  formats::List fixtures;
  const auto isOfRule = [&](const formats::RetiredFixture& one) {
    return one.decidedRule == rule || one.fixture.rule == rule;
  };
  for (const auto* list : {&suite.superseded, &suite.excluded}) {
    std::map<std::string_view, size_t> ofTables;
    for (const formats::RetiredFixture& one : *list)
      ofTables[one.fixture.table] += isOfRule(one) ? 1 : 0;
    for (const formats::RetiredFixture& one : *list) {
      if (!isOfRule(one)) continue;
      // The first fixture of a table stands for the others.
      const std::string& table = one.fixture.table;
      const size_t alike = table.empty() ? 1 : std::exchange(ofTables[table], 0);
      if (alike == 0) continue;
      const std::string others =
          alike == 1 ? "" : fmt::format("; likewise {} more for rows of {}", alike - 1, table);
      const std::string fate = list == &suite.excluded ? "Excluded"
                               : one.successor.empty() ? "Superseded"
                                                       : "Superseded by " + one.successor;
      fixtures.push_back(
          {membersOfFixture(glossary, one.fixture)
               .add("fate", fmt::format("{}; {}, {}{}", fate, one.reviewer, one.date, others))
               .add("reason", one.reason)
               .take()});
    }
  }
  return fixtures;
}

}  // namespace

Members membersOfFixture(const Glossary& glossary, const formats::Fixture& fixture) {
  Members members;
  members.add("id", fixture.id)
      .add("why", report::withoutAsides(namesInWords(glossary, fixture.why)))
      .add("class", formats::classInWords(fixture))
      .add("given", fixture.given)
      .add("expect", fixture.expect);
  if (fixture.legacy && report::expectsOtherThanLegacy(fixture)) {
    members.add("legacy", fixture.legacy->expect);
  }
  return members;
}

void addFixturesOfRule(const Assessment& assessment, const Glossary& glossary, size_t rule,
                       Members& members) {
  const std::string& id = assessment.dossier.inventory.rules[rule].id;
  FixturesByTable fixtures = fixturesOfRule(assessment, rule);
  members.add("fixtures", viewOfFixtures(assessment, glossary, id, fixtures[""]))
      .add("tables", formats::Value{viewOfTableRows(assessment, glossary, id, fixtures)})
      .add("retired", formats::Value{retiredOfRule(assessment.dossier.suite, glossary, id)});
}

Object viewOfFailures(const Assessment& assessment) {
  constexpr size_t mostOfCause = 20;
  const formats::Suite& suite = assessment.dossier.suite;
  const Glossary glossary = report::glossaryOf(suite, assessment.dossier.inventory);
  std::map<std::string, size_t> failed;
  for (size_t at = 0; at < suite.fixtures.size(); ++at) {
    if (hasFailedAnywhere(assessment, at)) failed[suite.fixtures[at].id] = at;
  }
  const auto viewOfCause = [&](const formats::Cause& cause) {
    std::vector<size_t> places;
    for (const std::string& id : cause.fixtures) {
      if (const auto found = failed.extract(id)) places.push_back(found.mapped());
    }
    places.resize(std::min(places.size(), mostOfCause));
    const auto inWords = [&](const std::string& text) { return namesInWords(glossary, text); };
    return Members()
        .add("id", cause.id)
        .add("count", cause.count)
        .add("outputs", cause.outputs)
        .add("when", listOf(cause.when, inWords))
        .add("largest", cause.largest)
        .add("rules", cause.rules)
        .add("given", cause.given)
        .add("matters", listOf(cause.matters, [](const auto& one) { return one.first; }))
        .add("faults",
             listOf(cause.differences, [](const auto& one) { return target::describe(one); }))
        .add("fixtures", viewOfFixtures(assessment, glossary, "", places))
        .take();
  };
  Members members;
  members.add("causes", listOf(assessment.causes, viewOfCause));
  formats::Cause others{.count = failed.size()};
  for (const auto& [id, at] : failed) others.fixtures.push_back(id);
  return members.add("others", viewOfCause(others)).take();
}

}  // namespace cobeq::review
