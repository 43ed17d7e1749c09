// Looks for an earlier call that changes a later one's answer, among the suite's own inputs.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/base/text.hpp"
#include "cobeq/decision/staging.hpp"
#include "write_up.hpp"

namespace cobeq::generate {
namespace {

constexpr size_t mostInputs = 40;
constexpr size_t mostSequences = 12;
constexpr uint64_t stepsForSequences = 30'000'000;

struct Sequel {
  suite::Fixture fixture;
  std::vector<std::string> changed;  ///< The keys of `expect` that the earlier call changes.
};

std::vector<std::string> changedKeys(const suite::Object& alone, const suite::Object& after) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : after) {
    const suite::Value* other = suite::find(alone, key);
    if (other == nullptr || !(*other == value)) keys.push_back(key);
  }
  return keys;
}

/// Nothing unless both calls are ordinary ones, whose answers rest on no working rule.
std::optional<suite::Fixture> answerTo(machine::Machine& model, const suite::Object& given) {
  std::vector<program::InstructionId> path;
  if (machine::loadGiven(model, given)) return std::nullopt;
  const machine::Outcome& outcome = model.run({.path = &path, .stepLimit = 1'000'000});
  if (outcome.ending != machine::Ending::Finished || outcome.restsOnRule ||
      std::ranges::any_of(outcome.notes, [](const machine::Note& note) {
        return note.hazard >= machine::Hazard::PastTable;
      }))
    return std::nullopt;
  machine::Answer answer = machine::answerOf(model);
  return suite::Fixture{.fires = idsOf(model.decision(), firesOf(model.decision(), path)),
                        .given = given,
                        .expect = std::move(answer.expect),
                        .unset = std::move(answer.unset)};
}

std::optional<Sequel> sequelOf(Runner& runner, const suite::Fixture& earlier,
                               const suite::Fixture& later) {
  suite::Object given = later.given;
  given.emplace_back("$before", suite::Value{suite::List{{earlier.given}}});
  auto fixture = answerTo(runner.machine(), given);
  if (!fixture || fixture->expect.empty() || fixture->fires.empty()) return std::nullopt;
  std::vector<std::string> changed = changedKeys(later.expect, fixture->expect);
  if (changed.empty() && fixture->fires == later.fires) return std::nullopt;
  fixture->rule = later.rule;
  fixture->why = fmt::format("calls as {} does, after a call as {} does", later.id, earlier.id);
  return Sequel{std::move(*fixture), std::move(changed)};
}

std::optional<Sequel> keptSequel(Runner& runner, const suite::Fixture& kept) {
  suite::Object alone = kept.given;
  if (std::erase_if(alone, [](const auto& member) { return member.first == "$before"; }) == 0)
    return std::nullopt;
  const auto single = answerTo(runner.machine(), alone);
  auto fixture = answerTo(runner.machine(), kept.given);
  if (!fixture || fixture->expect.empty() || fixture->fires.empty()) return std::nullopt;
  fixture->id = kept.id;
  fixture->rule = kept.rule;
  fixture->why = kept.why;
  fixture->isOwn = kept.isOwn;
  std::vector<std::string> changed =
      changedKeys(single ? single->expect : fixture->expect, fixture->expect);
  return Sequel{std::move(*fixture), std::move(changed)};
}

bool isSameOnTwin(const Context& context, const suite::Fixture& fixture) {
  if (context.twin == nullptr) return true;
  machine::Machine twin(*context.twin);
  const auto its = answerTo(twin, fixture.given);
  return its && its->expect == fixture.expect && its->fires == fixture.fires;
}

bool firesExcluded(const Context& context, const suite::Fixture& fixture) {
  return std::ranges::any_of(context.excluded, [&](decision::RuleId rule) {
    return std::ranges::count(fixture.fires, context.decision.rules[rule].id) > 0;
  });
}

std::vector<const suite::Fixture*> sampleOf(const std::vector<suite::Fixture>& fixtures,
                                            size_t most) {
  std::vector<const suite::Fixture*> plain;
  for (const suite::Fixture& fixture : fixtures) {
    if (!fixture.platform && fixture.restsOn.empty() &&
        suite::find(fixture.expect, "$abend") == nullptr &&
        suite::find(fixture.given, "$before") == nullptr)
      plain.push_back(&fixture);
  }
  std::vector<const suite::Fixture*> sample(std::min(most, plain.size()));
  for (size_t at = 0; at < sample.size(); ++at)
    sample[at] = plain[at * plain.size() / sample.size()];
  return sample;
}

/// Gives the fixture to the rules that only it fires.
void coverRules(suite::Fixture& fixture, suite::Inventory& inventory) {
  for (suite::InventoryRule& rule : inventory.rules) {
    if (rule.status == suite::RuleStatus::Covered ||
        std::ranges::count(fixture.fires, rule.id) == 0)
      continue;
    rule.status = suite::RuleStatus::Covered;
    rule.reason.clear();
    fixture.keptFor.push_back(rule.id);
    std::erase_if(inventory.findings, [&](const suite::Finding& finding) {
      return finding.kind == "unreachable" && finding.rule == rule.id;
    });
  }
}

void record(Sequel& sequel, suite::Suite& suite, suite::Inventory& inventory) {
  suite::Fixture& fixture = sequel.fixture;
  coverRules(fixture, inventory);
  const bool firesOwn = std::ranges::count(fixture.fires, fixture.rule) > 0;
  if (fixture.keptFor.empty()) fixture.keptFor = {firesOwn ? fixture.rule : fixture.fires.back()};
  fixture.rule = fixture.keptFor.front();
  for (int use = 1; fixture.id.empty(); ++use) {
    std::string id =
        fmt::format("{}-sequence{}", fixture.rule, use == 1 ? "" : fmt::format("-{}", use));
    if (std::ranges::count(suite.fixtures, id, &suite::Fixture::id) == 0)
      fixture.id = std::move(id);
  }
  for (suite::InventoryRule& rule : inventory.rules) {
    if (std::ranges::count(fixture.keptFor, rule.id) == 0) continue;
    // Its first fixture is this one, so the call alone does not fire it.
    rule.observed = rule.observed || (rule.fixtures.empty() && !sequel.changed.empty());
    rule.fixtures.push_back(fixture.id);
    if (rule.id != fixture.rule || sequel.changed.empty()) continue;
    sequel.changed.resize(std::min<size_t>(sequel.changed.size(), 4));
    inventory.findings.push_back({"state",
                                  fmt::format("an earlier call changes {}, as fixture {} shows",
                                              join(sequel.changed, ", "), fixture.id),
                                  rule.id, rule.file, rule.lines.empty() ? 0 : rule.lines.front(),
                                  fixture.given});
  }
  suite.fixtures.push_back(std::move(fixture));
}

}  // namespace

void writeSequences(Crew& crew, uint64_t meanSteps, const std::vector<suite::Fixture>& kept,
                    suite::Suite& suite, suite::Inventory& inventory) {
  const Context& context = crew.first().context();
  std::set<std::string> shown;
  size_t count = 0;
  const auto add = [&](Sequel& sequel) {
    ++count;
    shown.insert(sequel.changed.begin(), sequel.changed.end());
    record(sequel, suite, inventory);
  };
  for (const suite::Fixture& fixture : kept) {
    auto sequel = keptSequel(crew.first(), fixture);
    if (sequel && isSameOnTwin(context, sequel->fixture)) add(*sequel);
  }
  if (context.decision.interface.state.empty() || context.decision.first) return;
  size_t most = mostInputs;
  while (most > 4 &&
         most * most * (2 * meanSteps + 200 * context.space.slots().size()) > stepsForSequences)
    --most;
  const std::vector<const suite::Fixture*> sample = sampleOf(suite.fixtures, most);
  std::vector<std::optional<Sequel>> sequels(sample.size() * sample.size());
  crew.forEach(sequels.size(), [&](size_t at, Runner& runner) {
    sequels[at] = sequelOf(runner, *sample[at % sample.size()], *sample[at / sample.size()]);
  });
  for (std::optional<Sequel>& sequel : sequels) {
    if (!sequel || count >= mostSequences || firesExcluded(context, sequel->fixture)) continue;
    const bool showsMore = std::ranges::any_of(
        sequel->changed, [&](const std::string& key) { return !shown.contains(key); });
    const bool firesMore =
        std::ranges::any_of(inventory.rules, [&](const suite::InventoryRule& rule) {
          return rule.status != suite::RuleStatus::Covered &&
                 std::ranges::count(sequel->fixture.fires, rule.id) > 0;
        });
    if ((showsMore || firesMore) && isSameOnTwin(context, sequel->fixture)) add(*sequel);
  }
}

}  // namespace cobeq::generate
