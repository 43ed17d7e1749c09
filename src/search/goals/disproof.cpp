#include "goals/disproof.hpp"

#include <algorithm>

#include "cobeq/analysis/calling.hpp"

namespace cobeq::search {
namespace {

bool isProved(const Goal& goal) {
  return !goal.impossible.empty() && (goal.purpose == Purpose::Rule || goal.boundary);
}

bool usesInvalidData(Runner& runner, const Input& input) {
  using machine::Hazard;
  const auto isInvalid = [](const machine::Note& note) {
    return note.hazard == Hazard::InvalidDigits || note.hazard == Hazard::TextAsNumber ||
           note.hazard == Hazard::UnsetStorage || note.hazard == Hazard::DataException;
  };
  return std::ranges::any_of(runner.run(input).notes, isInvalid) || runner.isOdd(input);
}

/// The goals in a rule's arm have its proof, and lose it too.
void withdraw(Context& context, GoalId id, bool isExcused) {
  const prove::Proof proof = context.plan.goals[id].proof();
  if (proof.reason.empty()) return;
  if (context.plan.goals[id].purpose == Purpose::Rule && !isExcused && !context.refuted)
    context.refuted.emplace(context.plan.goals[id].rule, proof.reason);
  for (Goal& goal : context.plan.goals) {
    if (goal.impossible == proof.reason) goal.setProof({});
  }
}

/// Of the `wanted` goals.
std::vector<GoalId> goalsMetBy(Runner& runner, const Choice& choice,
                               const std::vector<bool>& wanted) {
  const Runner::Pin pin(runner, choice.fixed.get());
  Survey survey = runner.survey(choice.input, wanted);
  std::ranges::sort(survey.visited);
  std::vector<GoalId> met;
  for (const Reading& reading : survey.readings) {
    if (reading.met && wanted[reading.goal.index]) met.push_back(reading.goal);
  }
  const Store<GoalId, Goal>& goals = runner.context().plan.goals;
  for (const GoalId id : goals.ids()) {
    if (wanted[id.index] && std::holds_alternative<AtSite>(goals[id].aim) &&
        std::ranges::binary_search(survey.visited, goals[id].site))
      met.push_back(id);
  }
  return met;
}

}  // namespace

void withdrawProofs(Context& context, Runner& runner, const Pool& pool) {
  for (const GoalId id : context.plan.goals.ids()) {
    const Goal& goal = context.plan.goals[id];
    const Shortlist& meeting = std::holds_alternative<AtSite>(goal.aim) ? pool.visitors[goal.site]
                                                                        : pool.progress[id].meeting;
    if (!isProved(goal) || meeting.isEmpty()) continue;
    const Input& input = pool.samples[meeting.samples().front()].input;
    withdraw(context, id, goal.needsValidData && usesInvalidData(runner, input));
  }
}

void settleProofs(Context& context, Crew& crew, std::vector<Choice>& choices,
                  formats::Inventory& inventory) {
  Store<GoalId, Goal>& goals = context.plan.goals;
  std::vector<bool> wanted;
  for (const Goal& goal : goals) wanted.push_back(isProved(goal) || goal.purpose == Purpose::Rule);
  for (const Choice& choice : choices) {
    for (const Duty& duty : choice.duties) wanted[duty.goal.index] = isProved(goals[duty.goal]);
  }
  std::vector<std::vector<GoalId>> met(std::ranges::count(wanted, true) > 0 ? choices.size() : 0);
  crew.forEach(met.size(), [&](size_t at, Runner& runner) {
    met[at] = goalsMetBy(runner, choices[at], wanted);
  });
  Runner& runner = crew.first();
  // The user's own input can call again what is proved to be run once.
  const bool runsOnce = analysis::callingOf(context.decision) == analysis::Calling::JobStep;
  for (size_t at = 0; at < met.size(); ++at) {
    Choice& choice = choices[at];
    const Runner::Pin pin(runner, choice.fixed.get());
    for (const GoalId id : met[at]) {
      withdraw(context, id,
               (runsOnce && choice.hasEarlierCalls()) ||
                   (goals[id].needsValidData && usesInvalidData(runner, choice.input)));
      if (!wanted[id.index] || choice.grade > Grade::Unconfirmable) continue;
      choice.duties.push_back({id, runner.meets(choice.input, id, true)});
      wanted[id.index] = false;
    }
  }
  if (!context.refuted) return;
  const formats::InventoryRule& rule = inventory.rules[context.refuted->first.index];
  inventory.findings.push_back({formats::FindingKind::InternalError,
                                say(Says::ProofRefuted, {rule.id, context.refuted->second}),
                                rule.id, rule.file, rule.lines.empty() ? 0 : rule.lines.front()});
  for (Goal& goal : goals) {
    goal.setProof({});
    goal.hidden.clear();
  }
}

}  // namespace cobeq::search
