// Runs each mutant against a stored suite's fixtures.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/search/generate.hpp"
#include "emit/write_up.hpp"

namespace cobeq::search {
namespace {

struct Baseline {
  std::shared_ptr<const Fixed> fixed;
  std::vector<program::InstructionId> visited;  ///< Sorted.
};

Baseline baselineOf(Runner& runner, const formats::Fixture& fixture) {
  machine::Machine& model = runner.machine();
  const auto refuse = [&](const std::string& problem) {
    return InputError({}, fmt::format("fixture {}: {}", fixture.id, problem),
                      "generate the suite again");
  };
  if (const auto problem = machine::loadGiven(model, fixture.given)) throw refuse(*problem);
  Baseline baseline{fixedOf(model, fixture.given)};
  const machine::Outcome& outcome = model.run({.path = &baseline.visited});
  if (!outcome.hasAnswer() ||
      !std::ranges::is_permutation(machine::answerOf(model).expect, fixture.expect)) {
    throw refuse("the model does not give its `expect`");
  }
  std::ranges::copy(baseline.fixed->ranEarlier, std::back_inserter(baseline.visited));
  std::ranges::sort(baseline.visited);
  baseline.visited.erase(std::unique(baseline.visited.begin(), baseline.visited.end()),
                         baseline.visited.end());
  baseline.visited.shrink_to_fit();
  return baseline;
}

/// Those of the mutants that the fixture catches.
std::vector<GoalId> caughtBy(Runner& runner, const Baseline& baseline,
                             const std::vector<GoalId>& mutants) {
  std::vector<Trial> trials;
  for (const GoalId id : mutants) {
    if (std::ranges::binary_search(baseline.visited, runner.context().plan.goals[id].site))
      trials.push_back({.goal = id, .isThorough = true});
  }
  if (trials.empty()) return {};
  const Runner::Pin pin(runner, baseline.fixed.get());
  runner.survey({}, std::span<const GoalId>(), {.isUnlimited = true});
  runner.tryFaults(trials);
  std::erase_if(trials, std::not_fn(&Trial::shows));
  return mapped(trials, &Trial::goal);
}

}  // namespace

std::vector<Mutant> mutate(const Job& job, const formats::Suite& suite) {
  Context context(job.decision, nullptr, job.configuration);
  context.normalised = NormalisedDifference(suite);
  Crew crew(context, job.threads, job.progress);
  const Store<GoalId, Goal>& goals = context.plan.goals;
  std::vector<Baseline> baselines(suite.fixtures.size());
  crew.forEach(baselines.size(), [&](size_t at, Runner& runner) {
    baselines[at] = baselineOf(runner, suite.fixtures[at]);
  });

  std::vector<GoalId> ids;
  for (const GoalId id : goals.ids()) {
    if (goals[id].purpose == Purpose::Mutant) ids.push_back(id);
  }
  Store<GoalId, const formats::Fixture*> catchers(goals.size());
  std::map<std::string_view, std::vector<GoalId>> ofRules;
  for (const GoalId id : ids) ofRules[job.decision.rules[goals[id].rule].id].push_back(id);
  // The fixtures that are kept for a mutant's rule are the likeliest to catch it.
  constexpr size_t fixturesOfRound = 16;
  for (const bool own : {true, false}) {
    std::vector<GoalId> left = ids;
    for (size_t first = 0; first < baselines.size(); first += fixturesOfRound) {
      std::erase_if(left, [&](GoalId id) { return catchers[id] != nullptr; });
      std::vector<std::vector<GoalId>> caught(std::min(fixturesOfRound, baselines.size() - first));
      crew.forEach(caught.size(), [&](size_t at, Runner& runner) {
        std::vector<GoalId> its;
        for (const std::string& rule : suite.fixtures[first + at].keptFor) {
          const auto found = ofRules.find(rule);
          if (found == ofRules.end()) continue;
          std::ranges::copy_if(found->second, std::back_inserter(its),
                               [&](GoalId id) { return catchers[id] == nullptr; });
        }
        caught[at] = caughtBy(runner, baselines[first + at], own ? its : left);
      });
      for (size_t at = caught.size(); at-- > 0;) {
        for (const GoalId id : caught[at]) catchers[id] = &suite.fixtures[first + at];
      }
      crew.report(
          fmt::format("{}: {} of {} mutants left", job.decision.name, left.size(), ids.size()));
    }
  }
  std::vector<Mutant> mutants = mapped(ids, [&](GoalId id) {
    const Goal& goal = goals[id];
    const formats::Fixture* catcher = catchers[id];
    return Mutant{goal.rule,
                  goal.name,
                  say(goal.message),
                  lineOf(context.program, locationOf(context.program, goal.site)),
                  catcher != nullptr ? MutantStatus::Caught : MutantStatus::Missed,
                  catcher != nullptr ? catcher->id : ""};
  });

  std::vector<GoalId> hard;
  for (const analysis::RuleId rule : job.decision.rules.ids()) {
    const auto reaches = [&](const Baseline& baseline) {
      return std::ranges::binary_search(baseline.visited, goals[GoalId(rule.index)].site);
    };
    if (std::ranges::none_of(baselines, reaches)) hard.emplace_back(rule.index);
  }
  proveImpossible(context, crew, hard, prove::Depth::Thorough);
  hard.clear();
  for (size_t at = 0; at < ids.size(); ++at) {
    if (mutants[at].status == MutantStatus::Missed) hard.push_back(ids[at]);
  }
  proveImpossible(context, crew, hard, prove::Depth::Thorough);
  for (size_t at = 0; at < ids.size(); ++at) {
    if (mutants[at].status == MutantStatus::Caught || goals[ids[at]].impossible.empty()) continue;
    mutants[at].status = MutantStatus::Equivalent;
    mutants[at].evidence = goals[ids[at]].impossible;
  }
  return mutants;
}

}  // namespace cobeq::search
