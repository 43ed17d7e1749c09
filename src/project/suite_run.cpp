#include "cobeq/project/suite_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/fixture_classes.hpp"

namespace cobeq::project {
namespace {

std::vector<std::string> idsInLists(std::span<const std::string> lists) {
  std::vector<std::string> ids;
  for (const std::string_view list : lists) {
    for (const std::string& id : split(list, ",")) ids.emplace_back(trim(id));
  }
  return ids;
}

/// Those that decide its verdict: the ones that are kept for it and for its boundaries.
std::set<std::string_view> idsKeptForRule(const SuiteRun& run, const std::string& rule) {
  const auto isIt = [wanted = upperCase(rule)](const std::string& id) {
    return !id.empty() && upperCase(id) == wanted;
  };
  std::set<std::string_view> ids;
  for (const formats::Fixture& fixture : run.whole.suite.fixtures) {
    if (isIt(fixture.rule) || std::ranges::any_of(fixture.keptFor, isIt)) ids.insert(fixture.id);
  }
  if (!run.inventory) return ids;
  for (const formats::InventoryRule& one : run.inventory->rules) {
    if (isIt(one.id)) ids.insert(one.fixtures.begin(), one.fixtures.end());
  }
  for (const formats::Boundary& boundary : run.inventory->boundaries) {
    if (!isIt(boundary.rule)) continue;
    for (const formats::BoundarySide& side : boundary.sides) ids.insert(side.fixture);
  }
  return ids;
}

[[noreturn]] void refuseRuleChoice(const std::string& id, std::span<const SuiteRun> runs) {
  for (const SuiteRun& run : runs) {
    if (!run.inventory) continue;
    const auto& rules = run.inventory->rules;
    const auto rule = std::ranges::find(rules, upperCase(id), &formats::InventoryRule::id);
    if (rule == rules.end()) continue;
    throw InputError({run.whole.path.string()},
                     fmt::format("rule {} has no fixture{}{}", id,
                                 rule->reason.text.empty() ? "" : ": ", rule->reason.text),
                     "leave it out");
  }
  throw InputError({}, fmt::format("no suite here has a rule `{}`", id),
                   "name a rule by its id, as in --rule R4");
}

[[noreturn]] void refuseFixtureChoice(const std::string& id, std::span<const SuiteRun> runs) {
  std::vector<std::string> known;
  for (const SuiteRun& run : runs) {
    for (const formats::Fixture& fixture : run.whole.suite.fixtures) known.push_back(fixture.id);
  }
  const auto near = nearestName(id, known);
  throw InputError(
      {}, fmt::format("no suite here has a fixture `{}`", id),
      near ? fmt::format("did you mean `{}`?", *near) : "name one by its `id` in `fixtures`");
}

/// For each suite, the ids of its fixtures that are chosen.
using ChosenIds = std::vector<std::set<std::string_view>>;

ChosenIds chooseByIds(const FixtureChoice& choice, std::span<const SuiteRun> runs) {
  ChosenIds chosen(runs.size());
  for (size_t at = 0; choice.rules.empty() && choice.fixtures.empty() && at < runs.size(); ++at) {
    for (const formats::Fixture& fixture : runs[at].whole.suite.fixtures)
      chosen[at].insert(fixture.id);
  }
  const auto choose = [&](const auto& idsIn) {
    bool isFound = false;
    for (size_t at = 0; at < runs.size(); ++at) {
      const std::set<std::string_view> ids = idsIn(runs[at]);
      for (const formats::Fixture& fixture : runs[at].whole.suite.fixtures) {
        if (!ids.contains(fixture.id)) continue;
        chosen[at].insert(fixture.id);
        isFound = true;
      }
    }
    return isFound;
  };
  for (const std::string& id : idsInLists(choice.rules)) {
    if (!choose([&](const SuiteRun& run) { return idsKeptForRule(run, id); }))
      refuseRuleChoice(id, runs);
  }
  for (const std::string& list : choice.fixtures) {
    const auto chooseId = [&](std::string_view id) {
      return choose([&](const SuiteRun&) { return std::set{id}; });
    };
    // The id of a user's own fixture may have a comma.
    if (chooseId(list)) continue;
    for (const std::string& id : idsInLists({&list, 1})) {
      if (!chooseId(id)) refuseFixtureChoice(id, runs);
    }
  }
  return chosen;
}

void keepClasses(const FixtureChoice& choice, std::span<const SuiteRun> runs, ChosenIds& chosen) {
  const std::vector<formats::FixtureClass> classes = formats::classesNamed(choice.classes);
  std::set<formats::FixtureClass> others;
  for (size_t at = 0; at < runs.size(); ++at) {
    const auto& [path, suite] = runs[at].whole;
    requireClasses(suite, path);
    for (const formats::Fixture& fixture : suite.fixtures) {
      // The edit may have been to its class, and must fail the run all the same.
      if (std::ranges::count(classes, fixture.fixtureClass) > 0 || isEditedByHand(fixture))
        continue;
      if (chosen[at].erase(fixture.id) > 0) others.insert(fixture.fixtureClass);
    }
  }
  if (!std::ranges::all_of(chosen, [](const auto& ids) { return ids.empty(); })) return;
  const std::vector present(others.begin(), others.end());
  throw InputError({}, fmt::format("{} selects no fixture", describeChoice(choice)),
                   present.empty()
                       ? "the inventory says why `cobeq generate` reached no rule"
                       : "there are fixtures of: " + join(formats::namesOfClasses(present), ", "));
}

}  // namespace

void chooseFixtures(const FixtureChoice& choice, std::span<SuiteRun> runs) {
  if (choice.rules.empty() && choice.fixtures.empty() && choice.classes.empty()) return;
  ChosenIds chosen = chooseByIds(choice, runs);
  if (!choice.classes.empty()) keepClasses(choice, runs, chosen);
  for (size_t at = 0; at < runs.size(); ++at) {
    if (chosen[at].size() == runs[at].whole.suite.fixtures.size()) continue;
    std::erase_if(
        runs[at].part.emplace(runs[at].whole.suite).fixtures,
        [&](const formats::Fixture& fixture) { return !chosen[at].contains(fixture.id); });
  }
}

std::string describeChoice(const FixtureChoice& choice) {
  std::vector<std::string> words;
  if (!choice.rules.empty()) words.push_back("--rule " + join(choice.rules, ","));
  if (!choice.fixtures.empty()) words.push_back("--fixture " + join(choice.fixtures, ","));
  if (!choice.classes.empty()) words.push_back("--class " + join(choice.classes, ","));
  return join(words, " ");
}

}  // namespace cobeq::project
