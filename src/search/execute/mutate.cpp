// Runs each mutant against a stored suite's fixtures.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/search/generate.hpp"
#include "emit/write_up.hpp"

namespace cobeq::search {
namespace {

struct Baseline {
  std::shared_ptr<const Fixed> fixed;
  std::vector<program::InstructionId> visited;
  uint64_t digest = 0;
  uint64_t steps = 0;

  const formats::Object* expect = nullptr;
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
  baseline.digest = model.digest();
  baseline.expect = &fixture.expect;
  baseline.steps = outcome.steps;
  std::ranges::copy(baseline.fixed->ranEarlier, std::back_inserter(baseline.visited));
  std::ranges::sort(baseline.visited);
  baseline.visited.erase(std::unique(baseline.visited.begin(), baseline.visited.end()),
                         baseline.visited.end());
  baseline.visited.shrink_to_fit();
  return baseline;
}

bool catches(Runner& runner, const Baseline& baseline, const Edit& edit) {
  machine::Machine& model = runner.machine();
  loadFixed(model, *baseline.fixed);
  const Runner::Pin pin(runner, baseline.fixed.get());
  const machine::Outcome& outcome =
      runner.runEdited(edit, {.stepLimit = faultyStepLimit(baseline.steps)});
  if (outcome.ending == machine::Ending::Unsupported || model.digest() == baseline.digest)
    return false;
  const NormalisedDifference& normalised = runner.context().normalised;
  return !normalised.blurs() || !outcome.hasAnswer() ||
         normalised.fails(*baseline.expect, machine::answerOf(model).expect);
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
  std::vector<Mutant> mutants(ids.size());
  crew.forEach(ids.size(), [&](size_t at, Runner& runner) {
    const Goal& goal = goals[ids[at]];
    const std::string& rule = job.decision.rules[goal.rule].id;
    mutants[at] = {goal.rule, goal.name, say(goal.message),
                   lineOf(context.program, locationOf(context.program, goal.site))};
    // The fixtures that are kept for its rule are the likeliest.
    for (const bool own : {true, false}) {
      for (size_t index = 0; index < baselines.size() && mutants[at].evidence.empty(); ++index) {
        if (!std::ranges::binary_search(baselines[index].visited, goal.site)) continue;
        if ((std::ranges::count(suite.fixtures[index].keptFor, rule) > 0) != own ||
            !catches(runner, baselines[index], *goal.edit))
          continue;
        mutants[at].status = MutantStatus::Caught;
        mutants[at].evidence = suite.fixtures[index].id;
      }
    }
    crew.report(fmt::format("{}: mutant {} of {}", job.decision.name, at + 1, ids.size()));
  });

  std::vector<GoalId> hard;
  for (const analysis::RuleId rule : job.decision.rules.ids()) {
    const auto reaches = [&](const Baseline& baseline) {
      return std::ranges::binary_search(baseline.visited, goals[GoalId(rule.index)].site);
    };
    if (std::ranges::none_of(baselines, reaches)) hard.emplace_back(rule.index);
  }
  proveImpossible(context, crew, hard, true);
  hard.clear();
  for (size_t at = 0; at < ids.size(); ++at) {
    if (mutants[at].status == MutantStatus::Missed) hard.push_back(ids[at]);
  }
  proveImpossible(context, crew, hard, true);
  for (size_t at = 0; at < ids.size(); ++at) {
    if (mutants[at].status == MutantStatus::Caught || goals[ids[at]].impossible.empty()) continue;
    mutants[at].status = MutantStatus::Equivalent;
    mutants[at].evidence = goals[ids[at]].impossible;
  }
  return mutants;
}

}  // namespace cobeq::search
