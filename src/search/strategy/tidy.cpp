#include "strategy/tidy.hpp"

#include <algorithm>

#include "cobeq/base/mapped.hpp"

namespace cobeq::search {
namespace {

class Tidying {
 public:
  Tidying(Runner& runner, Input input, std::span<const Duty> duties, int runs)
      : runner_(runner), space_(runner.context().space), duties_(duties), runs_(runs) {
    const Survey& survey = runner.survey(std::move(input), mapped(duties, &Duty::goal));
    input_ = survey.input;
    grade_ = survey.grade;
    stepLimit_ = faultyStepLimit(survey.outcome.steps);
    asks_ = runner.asks();
    for (const Reading& reading : runner.readings().all())
      lastStep_ = std::max(lastStep_, reading.step);
  }

  Input run() {
    if (runner_.context().tails.isDialogue()) leaveEarly();
    dropRows();
    std::vector<SlotAt> changed = space_.differences(input_);
    // The count of a dialogue's replies is what ends a run that goes round in circles.
    for (const Stream& stream : space_.streams()) {
      if (stream.kind == StreamKind::Replies && !changed.empty())
        std::erase(changed, SlotAt{&space_.slotOf(stream.count.variable)});
    }
    restore(changed);
    return std::move(input_);
  }

 private:
  bool takes(Input input) {
    if (runs_-- <= 0 || !runner_.serves(input, duties_, stepLimit_, grade_)) return false;
    grade_ = runner_.lastSurvey().grade;
    input_ = std::move(input);
    return true;
  }

  /// At the first of the next few prompts that still lets the duties show.
  void leaveEarly() {
    constexpr size_t mostTries = 3;
    const Tails& tails = runner_.context().tails;
    const std::vector<Ask> asks = asks_;
    const auto first = static_cast<size_t>(
        std::ranges::count_if(asks, [&](const Ask& ask) { return ask.step <= lastStep_; }));
    runs_ += static_cast<int>(mostTries + 2 * std::min<size_t>(asks.size(), 8));
    for (size_t next = first; next + 1 < asks.size() && next < first + mostTries; ++next) {
      const uint32_t step = std::max(lastStep_, next > first ? asks[next - 1].step : 0);
      Input input = input_;
      cutAfter(space_.streams(), asks, step, input);
      tails.keepUntil(space_.streams(), asks, step, input);
      input = runner_
                  .survey(std::move(input), std::span<const GoalId>(),
                          {.settles = true, .stepLimit = stepLimit_})
                  .input;
      std::vector<Ask> fewer = runner_.asks();
      if (fewer.size() >= asks.size() || !takes(std::move(input))) continue;
      asks_ = std::move(fewer);
      return;
    }
  }

  /// A dialogue should go in, do one thing and leave, and a file have no more records than it
  /// needs.
  void dropRows() {
    const Tails& tails = runner_.context().tails;
    const int kept = runs_ / 2;
    for (size_t at = asks_.size(); at-- > 0 && runs_ > kept;) {
      const Ask& ask = asks_[at];
      const Stream& stream = space_.streams()[ask.stream];
      const uint32_t count =
          stream.kind == StreamKind::Replies ? input_.rowsSetIn(stream) : input_.countOf(stream);
      const bool isSpare =
          stream.kind == StreamKind::Replies
              ? (stream.isTerminal || tails.isEndless(ask.stream)) &&
                    ask.row + 1 < std::max(count, input_.countOf(stream))
              : stream.kind != StreamKind::Offers && count > stream.plainCount && ask.row < count;
      // Of many rows, ever more go at once.
      for (uint32_t rows = 1, end = ask.row + 1; isSpare && rows <= end; end -= rows, rows *= 2) {
        Input input = input_;
        for (uint32_t row = end; row-- > end - rows;) input.eraseRow(stream, row);
        if (!takes(std::move(input)) || count < 8) break;
      }
    }
  }

  /// Puts back the plain values of as many of the slots as it can.
  void restore(std::span<const SlotAt> slots) {
    if (slots.empty() || runs_ <= 0) return;
    Input input = input_;
    for (const SlotAt at : slots) input.replace(at.key(), at.slot->count);
    if (takes(std::move(input)) || slots.size() == 1) return;
    restore(slots.first(slots.size() / 2));
    restore(slots.subspan(slots.size() / 2));
  }

  Runner& runner_;
  const Space& space_;
  std::span<const Duty> duties_;
  int runs_;
  Input input_;
  Grade grade_ = Grade::Clean;
  uint64_t stepLimit_ = 0;
  uint32_t lastStep_ = 0;  ///< At which a duty is first met.
  std::vector<Ask> asks_;
};

}  // namespace

Input tidied(Runner& runner, Input input, std::span<const Duty> duties, int runs) {
  if (input.settings().empty() || runs == 0) return input;
  return Tidying(runner, std::move(input), duties, runs).run();
}

}  // namespace cobeq::search
