#include "schedule/meant_losses.hpp"

#include <algorithm>

namespace cobeq::search {
namespace {

using machine::Hazard;

class LossTrial {
 public:
  LossTrial(Runner& runner, const machine::Note& loss)
      : runner_(runner), space_(runner.context().space), loss_(loss) {}

  bool isMeant(const Pool& pool, SampleId first) {
    std::optional<Input> loser;
    std::vector<SampleId> samples = pool.visitors[loss_.at].samples();
    samples.push_back(first);
    for (const SampleId id : samples) {
      Input input = pool.samples[id].input;
      Seen seen = see(input);
      // Text that is not digits is often likely, and is still no number.
      if (seen == Seen::Kept && (isLikely() || loss_.hazard == Hazard::InvalidDigits)) return false;
      if (!isLikely()) seen = see(input = withoutUnlikelyValues(space_, std::move(input)));
      if (seen == Seen::Kept && isLikely()) return false;
      if (seen == Seen::Lost && isLikely() && !loser) loser = std::move(input);
    }
    return loser && !canBeAvoided(*loser);
  }

 private:
  enum class Seen : uint8_t { Nothing, Kept, Lost };

  Seen see(const Input& input) {
    const Survey& survey = runner_.survey(input, std::span<const GoalId>());
    if (!survey.outcome.hasAnswer() || runner_.coverage().countAt(loss_.at) == 0)
      return Seen::Nothing;
    return std::ranges::count(survey.outcome.notes, loss_) > 0 ? Seen::Lost : Seen::Kept;
  }

  bool isLikely() const {
    return !runner_.flaws().isUnlikely && runner_.lastSurvey().outcome.failures == 0;
  }

  /// A year and an account's number are as long as they are, but an amount can be any.
  bool canBeAvoided(const Input& start) {
    constexpr size_t mostSlots = 24;
    see(start);
    const std::vector<Span> sources = runner_.context().dataFlow.sourcesOf(
        runner_.path(), runner_.coverage().firstStepAt(loss_.at));
    Input least = start;
    size_t tried = 0;
    for (const SlotAt at : runner_.slotsUsed()) {
      const Slot& slot = *at.slot;
      const auto overlaps = [&](const Span& span) { return span.overlaps(slot.home); };
      if (slot.kind == SlotKind::Choice || std::ranges::none_of(sources, overlaps)) continue;
      const Role role = slot.meaning->role;
      if (slot.kind == SlotKind::Text && role != Role::Identifier && role != Role::Moment &&
          (loss_.hazard == Hazard::InvalidDigits || space_.usage().holdsDigits(slot.home) ||
           std::ranges::any_of(space_.usage().amounts, overlaps)))
        return true;
      if (slot.kind == SlotKind::Date) space_.set(least, at.key(), space_.plainOf({&slot})[0]);
      if (slot.kind != SlotKind::Number || role == Role::Identifier || role == Role::Moment)
        continue;
      space_.set(least, at.key(), 1);
      for (const int64_t value : {int64_t{1}, slot.meaning->high}) {
        Input input = start;
        space_.set(input, at.key(), value);
        if (++tried <= 2 * mostSlots && see(input) == Seen::Kept) return true;
      }
    }
    // A loss that needs an amount of some size is an overflow, even if its rule needs that size
    // too.
    return see(least) != Seen::Lost;
  }

  Runner& runner_;
  const Space& space_;
  machine::Note loss_;
};

}  // namespace

bool addMeantLosses(Context& context, Runner& runner, const Pool& pool) {
  const size_t known = context.meantLosses.size();
  for (const auto& [what, met] : pool.hazards) {
    const Shortlist& visitors = pool.visitors[what.first];
    if (canBeMeant(what.second) && !context.meantLosses.contains(what) && !visitors.isEmpty() &&
        pool.samples[visitors.best()].grade != Grade::Clean &&
        LossTrial(runner, {what.second, what.first}).isMeant(pool, met.sample))
      context.meantLosses.insert(what);
  }
  return context.meantLosses.size() > known;
}

}  // namespace cobeq::search
