#include "keeping.hpp"

#include <algorithm>

namespace cobeq::generate {
namespace {

struct Candidate {
  Choice choice;
  std::vector<program::InstructionId> visited;  ///< Sorted, as `met` is.
  std::vector<GoalId> met;
};

std::optional<Candidate> candidateOf(Runner& runner, const suite::Fixture& fixture) {
  const Context& context = runner.context();
  if (suite::find(fixture.given, "$before") != nullptr) return std::nullopt;
  const auto fixed = fixedOf(runner.machine(), fixture.given);
  if (!fixed) return std::nullopt;
  Candidate candidate{
      {.input = context.space.inputOf(runner.machine()), .fixed = fixed, .kept = &fixture}};
  const Runner::Pin pin(runner, fixed.get());
  Survey survey =
      runner.survey(candidate.choice.input, std::vector<bool>(context.plan.goals.size(), true));
  // The user's own inputs may break an assumption on purpose.
  if (survey.grade > (fixture.isOwn ? Grade::Excluded : Grade::Unconfirmable)) return std::nullopt;
  candidate.choice.grade = survey.grade;
  candidate.visited = std::move(survey.visited);
  for (const Reading& reading : survey.readings) {
    if (reading.met) candidate.met.push_back(reading.goal);
  }
  std::ranges::sort(candidate.visited);
  std::ranges::sort(candidate.met);
  return candidate;
}

/// Those that meet the goal: the cleanest first, and among them those that were kept for its rule.
std::vector<size_t> candidatesFor(const Context& context, const std::vector<Candidate>& all,
                                  GoalId id) {
  constexpr size_t most = 400;
  const Goal& goal = context.plan.goals[id];
  std::vector<size_t> found;
  for (size_t at = 0; at < all.size(); ++at) {
    if (all[at].choice.grade <= Grade::Unconfirmable &&
        (std::holds_alternative<AtSite>(goal.aim)
             ? std::ranges::binary_search(all[at].visited, goal.site)
             : std::ranges::binary_search(all[at].met, id)))
      found.push_back(at);
  }
  const std::string& rule = context.decision.rules[goal.rule].id;
  std::ranges::stable_sort(found, {}, [&](size_t at) {
    const suite::Fixture& fixture = *all[at].choice.kept;
    return std::tuple(std::max(all[at].choice.grade, Grade::Doubtful),
                      fixture.why.find(goal.text) == std::string::npos,
                      std::ranges::count(fixture.keptFor, rule) == 0);
  });
  found.resize(std::min(found.size(), most));
  return found;
}

std::optional<std::pair<size_t, Duty>> serverOf(Runner& runner, const std::vector<Candidate>& all,
                                                GoalId id, const Merit& rival) {
  const Goal& goal = runner.context().plan.goals[id];
  std::vector<size_t> found = candidatesFor(runner.context(), all, id);
  std::erase_if(found, [&](size_t at) {
    return all[at].choice.grade > std::max(rival.grade, Grade::Doubtful);
  });
  for (const size_t at : found) {
    const Runner::Pin pin(runner, all[at].choice.fixed.get());
    if (runner.meets(all[at].choice.input, id, true)) return std::pair(at, Duty{id, true});
  }
  if (found.empty() || rival.shows || goal.purpose > Purpose::Boundary) return std::nullopt;
  return std::pair(found.front(), Duty{id, false});
}

}  // namespace

std::vector<Choice> keep(Crew& crew, const Pool& pool, const std::vector<suite::Fixture>& fixtures,
                         bool settles, std::vector<bool>& wanted) {
  const Store<GoalId, Goal>& goals = crew.first().context().plan.goals;
  std::vector<std::optional<Candidate>> taken(fixtures.size());
  crew.forEach(taken.size(),
               [&](size_t at, Runner& runner) { taken[at] = candidateOf(runner, fixtures[at]); });
  std::vector<Candidate> all;
  for (std::optional<Candidate>& candidate : taken) {
    if (candidate) all.push_back(std::move(*candidate));
  }
  std::vector<std::optional<std::pair<size_t, Duty>>> servers(all.empty() ? 0 : goals.size());
  crew.forEach(servers.size(), [&](size_t at, Runner& runner) {
    const GoalId id(at);
    if (goals[id].impossible.empty())
      servers[at] =
          serverOf(runner, all, id, wanted[at] && !settles ? pool.progress[id].merit : Merit());
  });
  for (const auto& server : servers) {
    if (!server) continue;
    all[server->first].choice.duties.push_back(server->second);
    wanted[server->second.goal.index] = false;
  }
  std::vector<Choice> choices;
  choices.reserve(all.size());
  for (Candidate& candidate : all) choices.push_back(std::move(candidate.choice));
  return choices;
}

}  // namespace cobeq::generate
