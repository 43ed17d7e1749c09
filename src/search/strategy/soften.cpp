#include "strategy/soften.hpp"

#include <algorithm>

namespace cobeq::search {
namespace {

/// Of the survey: the changed slots that are invalid, that may fail a request, or that a hazard has
/// read.
std::vector<SlotAt> suspectsOf(const Runner& runner) {
  constexpr size_t mostNotes = 8;
  const Context& context = runner.context();
  const Survey& survey = runner.lastSurvey();
  std::vector<Span> sources;
  for (const machine::Note& note :
       std::span(survey.outcome.notes).first(std::min(survey.outcome.notes.size(), mostNotes))) {
    // The instruction may serve many fields, and have lost only with one.
    uint32_t step = runner.coverage().firstStepAt(note.at);
    for (int passes = 0; step != Coverage::never && passes < 8; ++passes) {
      std::ranges::copy(context.dataFlow.sourcesOf(runner.path(), step),
                        std::back_inserter(sources));
      step = runner.coverage().stepAfter(step);
    }
  }
  std::vector<SlotAt> suspects = context.space.differences(survey.input);
  std::vector<int64_t> values;
  std::erase_if(suspects, [&](SlotAt at) {
    const Slot& slot = *at.slot;
    if (slot.kind == SlotKind::Choice) return survey.outcome.failures == 0 || !slot.stream;
    context.space.read(survey.input, at, values);
    return flawOf(context.program.dialect().codePage, slot, values) <= Flaw::Unlikely &&
           std::ranges::none_of(sources, [&](const Span& one) { return one.overlaps(slot.home); });
  });
  return suspects;
}

}  // namespace

std::optional<Input> softened(Runner& runner, Input input) {
  constexpr size_t mostRuns = 12;
  const auto harshnessOf = [&](const Input& one) {
    const Survey& survey = runner.survey(one, std::span<const GoalId>());
    return std::pair(classOf(survey.grade), survey.outcome.failures + survey.outcome.notes.size() +
                                                runner.flaws().invalid);
  };
  const auto first = harshnessOf(input);
  const size_t visits = runner.coverage().visits().size();
  const std::vector<SlotAt> suspects = suspectsOf(runner);
  auto harshness = first;
  // All of them, and then each alone.
  for (size_t turn = 0; turn <= std::min(suspects.size(), mostRuns) && !suspects.empty() &&
                        harshness.first != FixtureClass::Ordinary;
       ++turn) {
    Input plainer = input;
    for (const SlotAt at :
         turn == 0 ? std::span(suspects) : std::span(suspects).subspan(turn - 1, 1))
      plainer.replace(at.key(), at.slot->count);
    const auto its = harshnessOf(plainer);
    if (its >= harshness || !isUsable(runner.lastSurvey().grade) ||
        16 * runner.coverage().visits().size() < 15 * visits)
      continue;
    input = std::move(plainer);
    harshness = its;
  }
  return harshness.first < first.first ? std::optional(std::move(input)) : std::nullopt;
}

}  // namespace cobeq::search
