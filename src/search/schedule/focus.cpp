#include "schedule/focus.hpp"

#include <algorithm>
#include <map>

#include "emit/existing_fixtures.hpp"

namespace cobeq::search {
namespace {

enum class Service : uint8_t { None, Met, Shown };

Service serviceOf(bool isMet, bool shows) {
  return !isMet ? Service::None : shows ? Service::Shown : Service::Met;
}

/// The sides of a boundary that have one name count as one.
Store<GoalId, Service> servicesOf(const Plan& plan, const std::vector<Choice>& choices) {
  Store<GoalId, Service> services(plan.goals.size());
  for (const Choice& choice : choices) {
    for (const Duty& duty : choice.duties) services[duty.goal] = serviceOf(true, duty.shows);
  }
  for (const Boundary& boundary : plan.boundaries) {
    for (size_t at = 1; at < boundary.sides.size(); ++at) {
      const GoalId before = boundary.sides[at - 1];
      const GoalId id = boundary.sides[at];
      if (plan.goals[before].name == plan.goals[id].name)
        services[before] = services[id] = std::max(services[before], services[id]);
    }
  }
  return services;
}

/// Where the earlier search settled for the nearest value that it found, so does this one.
void keepTolerances(const Job& job, const EarlierAccount& earlier, Context& context, Crew& crew) {
  Store<GoalId, Goal>& goals = context.plan.goals;
  std::map<std::string_view, std::vector<GoalId>> owned;
  for (const GoalId id : goals.ids()) {
    if (const formats::BoundarySide* side = earlier.sideOf(goals[id]))
      owned[side->fixture].push_back(id);
  }
  std::vector<std::vector<Reading>> readings(job.kept.size());
  crew.forEach(job.kept.size(), [&](size_t at, Runner& runner) {
    const formats::Fixture& fixture = job.kept[at];
    if (!owned.contains(fixture.id) || !job.focus || !job.focus->steady.contains(fixture.id))
      return;
    const auto fixed = fixedOf(runner.machine(), fixture.given);
    if (!fixed) return;
    const Input input = context.space.inputOf(runner.machine());
    const Runner::Pin pin(runner, fixed.get());
    runner.survey(input, owned.at(fixture.id));
    readings[at] = runner.readings().all();
  });
  for (const std::vector<Reading>& its : readings) {
    for (const Reading& reading : its) {
      // Past 2^53, a count of steps is not exact.
      if (!reading.met && reading.steps > 1)
        goals[reading.goal].tolerance = reading.steps * (reading.steps > 1e14 ? 2 : 1);
    }
  }
}

/// A proof is of the program as it was, and so is always made again.
bool isWorthPursuing(const Focus& focus, const Context& context, const EarlierAccount& earlier,
                     const Goal& goal, Service now) {
  const std::string& id = context.decision.rules[goal.rule].id;
  if (std::holds_alternative<AtBreach>(goal.aim)) return true;
  if (now == Service::Shown) return false;
  if (focus.amended.contains(id)) return true;
  if (goal.purpose == Purpose::Rule) {
    const formats::InventoryRule* rule = earlier.ruleOf(goal);
    return rule == nullptr || rule->status == formats::RuleStatus::Unreachable ||
           now < serviceOf(rule->status == formats::RuleStatus::Covered, rule->observed);
  }
  if (!goal.boundary) return now == Service::None && focus.touched.contains(id);
  const formats::BoundarySide* side = earlier.sideOf(goal);
  if (side == nullptr) return goal.purpose == Purpose::Boundary;
  return side->status == formats::SideStatus::Unreachable ||
         now < serviceOf(side->status == formats::SideStatus::Exercised, side->shows);
}

}  // namespace

void focusSearch(const Job& job, Context& context, Crew& crew) {
  Store<GoalId, Goal>& goals = context.plan.goals;
  for (const analysis::RuleId id : context.decision.rules.ids()) {
    if (job.excluded.contains(context.decision.rules[id].id)) context.excluded.push_back(id);
  }
  for (Goal& goal : goals) {
    goal.isAtRest = std::ranges::binary_search(context.excluded, goal.rule) &&
                    !std::holds_alternative<AtBreach>(goal.aim);
  }
  if (!job.focus || job.earlier == nullptr) return;
  const EarlierAccount earlier(context, job.earlier);
  keepTolerances(job, earlier, context, crew);
  // A fixture's records and replies cannot be turned back into an input to search from.
  if (!context.space.supplies().isEmpty) return;

  machine::Machine& model = crew.first().machine();
  for (const formats::Finding& finding : job.earlier->findings) {
    if (finding.kind == formats::FindingKind::Hazard && finding.given &&
        fixedOf(model, *finding.given))
      context.seeds.push_back(context.space.inputOf(model));
  }
  std::vector<bool> wanted(goals.size());
  const std::vector<Choice> choices = keep(crew, nullptr, job, wanted);
  for (const Choice& choice : choices) context.seeds.push_back(choice.input);
  const Store<GoalId, Service> services = servicesOf(context.plan, choices);
  for (const GoalId id : goals.ids()) {
    Goal& goal = goals[id];
    if (!isWorthPursuing(*job.focus, context, earlier, goal, services[id])) goal.isAtRest = true;
  }
}

}  // namespace cobeq::search
