#include "variety/variety.hpp"

#include <algorithm>

namespace cobeq::search {

bool hasFiles(const Context& context) {
  return !context.tails.isDialogue() &&
         std::any_of(context.space.streams().begin(), context.space.streams().end(), isOfFile);
}

std::vector<const Slot*> fieldsOf(const Space& space, const Stream& stream) {
  std::vector<const Slot*> fields;
  for (uint32_t first = stream.first; first < stream.end; first += space.slotOf(first).count) {
    if (space.slotOf(first).kind != SlotKind::Choice) fields.push_back(&space.slotOf(first));
  }
  return fields;
}

std::vector<RecordTurn> turnsIn(const Runner& runner, StreamId file, size_t most) {
  const program::Program& program = runner.context().program;
  std::vector<Ask> asks = runner.asks();
  std::erase_if(asks, [&](const Ask& ask) { return ask.stream != file; });
  std::vector<RecordTurn> turns;
  for (size_t at = 0; at < asks.size(); ++at) {
    RecordTurn& turn = turns.emplace_back(RecordTurn{asks[at].row});
    const size_t end = at + 1 < asks.size() ? asks[at + 1].step : runner.path().size();
    for (size_t step = asks[at].step; at < most && step < end; ++step) {
      const auto* enter =
          std::get_if<program::Enter>(&program.instructions[runner.path()[step]].operation);
      if (enter != nullptr && !program.arms[enter->arm].statements.empty())
        turn.arms.insert(enter->arm);
    }
  }
  return turns;
}

void endJobsWell(Crew& crew, const JobEnding& ending, std::vector<Choice>& choices) {
  crew.forEach(choices.size(), [&](size_t at, Runner& runner) {
    Choice& choice = choices[at];
    auto input = choice.fixed ? std::nullopt : ending.of(runner, choice.input, choice.duties);
    if (!input) return;
    const Grade grade = runner.gradeOf(*input);
    if (!isUsable(grade) || classOf(grade) > classOf(choice.grade) ||
        (isConfirmable(choice.grade) && !isConfirmable(grade)))
      return;
    choice.input = std::move(*input);
    choice.grade = raisedTo(grade, classOf(choice.grade));
  });
}

bool canStartFrom(const Context& context, const Choice& choice) {
  return isOrdinary(choice.grade) && choice.keptOutputs.empty() && !choice.hasEarlierCalls() &&
         (!choice.fixed || context.space.supplies().isEmpty);
}

size_t roomFor(const std::vector<Choice>& choices, const char* key, size_t most) {
  const size_t kept = std::ranges::count_if(choices, [&](const Choice& choice) {
    return choice.kept != nullptr && std::ranges::count(choice.kept->goals, key) > 0;
  });
  return most - std::min(most, kept);
}

void adoptLeftovers(const Context& context, Crew& crew, std::span<Choice> added,
                    std::span<Choice> others) {
  constexpr size_t inRound = 8;
  constexpr size_t mostChoices = 200;
  constexpr uint32_t mostMisses = 12;
  const Store<GoalId, Goal>& goals = context.plan.goals;
  Wanted open(context.plan);
  for (const GoalId id : goals.ids()) {
    const Goal& goal = goals[id];
    open.set(id, goal.impossible.empty() && !goal.isAtRest && goal.purpose != Purpose::Extra &&
                     !std::holds_alternative<AtInput>(goal.aim));
  }
  for (const Choice& choice : others) {
    for (const Duty& duty : choice.duties) {
      if (duty.shows && isOrdinary(choice.grade)) open.set(duty.goal, false);
    }
  }
  Store<GoalId, uint32_t> misses(goals.size());
  for (size_t first = 0; first < std::min(added.size(), mostChoices); first += inRound) {
    std::vector<std::vector<Trial>> trials(std::min(inRound, added.size() - first));
    crew.forEach(trials.size(), [&](size_t at, Runner& runner) {
      runner.survey(added[first + at].input, open);
      for (const Reading& reading : runner.readings().all()) {
        if (reading.met && goals[reading.goal].fault != Fault::None)
          trials[at].push_back({reading.goal, reading.step});
      }
      runner.tryFaults(trials[at]);
    });
    for (size_t at = 0; at < trials.size(); ++at) {
      for (const Trial& trial : trials[at]) {
        if (!open.has(trial.goal) || (!trial.shows && ++misses[trial.goal] < mostMisses)) continue;
        open.set(trial.goal, false);
        if (!trial.shows) continue;
        added[first + at].duties.push_back({trial.goal, true});
        // A choice is not left without a duty.
        for (Choice& choice : others) {
          const auto isIt = [&](const Duty& duty) { return duty.goal == trial.goal; };
          if (choice.duties.size() > 1) std::erase_if(choice.duties, isIt);
        }
      }
    }
  }
}

}  // namespace cobeq::search
