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
  return std::ranges::any_of(runner.run(input).notes, isInvalid) || runner.flaws().invalid > 0;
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

std::vector<GoalId> goalsMetBy(Runner& runner, const Choice& choice, const Wanted& wanted) {
  const Runner::Pin pin(runner, choice.fixed.get());
  runner.survey(choice.input, wanted);
  return runner.readings().met();
}

}  // namespace

void withdrawProofs(Context& context, Runner& runner, const Pool& pool) {
  for (const GoalId id : context.plan.goals.ids()) {
    const Goal& goal = context.plan.goals[id];
    const Shortlist& meeting = pool.meeting(id, goal);
    if (!isProved(goal) || meeting.isEmpty()) continue;
    const Input& input = pool.samples[meeting.best()].input;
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
  const Wanted watched(context.plan, wanted);
  std::vector<std::vector<GoalId>> met(std::ranges::count(wanted, true) > 0 ? choices.size() : 0);
  crew.forEach(met.size(), [&](size_t at, Runner& runner) {
    met[at] = goalsMetBy(runner, choices[at], watched);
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
      if (!wanted[id.index] || choice.grade > Grade::Worst) continue;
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
