#include "execute/watcher.hpp"

#include <algorithm>
#include <cmath>

namespace cobeq::search {
namespace {

using machine::Hazard;
using machine::Tracked;
using program::InstructionId;

constexpr size_t mostChances = 2000;

bool isSought(Hazard hazard) {
  return hazard == Hazard::ZeroDivisor || hazard == Hazard::PastTable ||
         hazard == Hazard::OutsideRecord || hazard == Hazard::OutsideDomain;
}

}  // namespace

Watcher::Watcher(const Context& context, machine::Machine& machine, Trace& trace, GoalId goal,
                 bool deviates)
    : context_(context),
      machine_(machine),
      trace_(trace),
      goal_(&context.plan.goals[goal]),
      deviates_(deviates) {}

Watcher::Watcher(const Context& context, machine::Machine& machine, Trace& trace,
                 const std::vector<bool>& wanted, Listener listener)
    : context_(context),
      machine_(machine),
      trace_(trace),
      wanted_(&wanted),
      listener_(std::move(listener)) {}

template <class Matcher>
void Watcher::offer(InstructionId at, const Matcher& matcher) {
  if (goal_ == nullptr) {
    for (const GoalId id : context_.plan.aimedAt[at]) {
      if (!(*wanted_)[id.index]) continue;
      if (std::optional<Match> match = matcher(context_.plan.goals[id]))
        listener_(id, std::move(*match));
    }
    return;
  }
  std::optional<Match> match = at == goal_->site ? matcher(*goal_) : std::nullopt;
  if (!match) return;
  const bool met = match->truth.isTrue();
  if (trace_.chances.size() < mostChances || (met && metAt_ == UINT32_MAX)) {
    trace_.chances.push_back({static_cast<uint32_t>(trace_.events.size()), std::move(*match)});
  }
  if (met) metAt_ = step();
}

bool Watcher::isFaulty(Fault fault) const {
  return deviates_ && goal_->fault == fault && metAt_ == step();
}

bool Watcher::leadsToSite(InstructionId at, bool outcome) const {
  const auto* branch = std::get_if<program::Branch>(&context_.program.instructions[at].operation);
  return branch != nullptr && (outcome ? branch->whenTrue : branch->whenFalse) == goal_->site;
}

bool Watcher::tested(const machine::Tested& test) {
  const InstructionId at = trace_.path.back();
  const int64_t row = rowAt_ == step() ? row_ : 0;
  offer(at, [&](const Goal& goal) -> std::optional<Match> {
    if (const auto* value = std::get_if<AtValue>(&goal.aim))
      return matchValue(*value, machine_.valuesOf(value->subject).front());
    const auto* aim = std::get_if<AtTest>(&goal.aim);
    if (aim == nullptr) return std::nullopt;
    if (aim->row == 0) return matchTest(goal, *aim, test);
    if (aim->row != row)
      return Match{.distance = 1 + std::abs(static_cast<double>(aim->row - row))};
    return Match{.truth = test.truth, .distance = 1};
  });
  const bool holds = test.truth.isTrue();
  if (goal_ == nullptr) return holds;
  const auto* count = std::get_if<AtCount>(&goal_->aim);
  if (count != nullptr && at == goal_->site && ++visits_ + 1 == count->times) metAt_ = step();
  const bool inverts = isFaulty(Fault::Invert) ||
                       (deviates_ && goal_->fault == Fault::OtherArm && leadsToSite(at, holds));
  Event event{.at = at, .step = step(), .outcome = holds != inverts, .row = row};
  if (test.truth.isSymbolic()) event.truth = holds ? test.truth.term : negation(test.truth).term;
  const bool hasGap =
      test.compared == machine::Compared::Numbers || test.compared == machine::Compared::Digits;
  const Integer difference = test.left.value - test.right.value;
  if (hasGap && test.truth.isSymbolic()) event.value = (test.left - test.right).term;
  event.hash = hasGap ? difference.hash() : static_cast<uint64_t>(holds);
  event.gap = hasGap ? std::abs(difference.toDouble()) : 1;
  trace_.events.push_back(event);
  return event.outcome;
}

int Watcher::stored(const machine::Stored& store) {
  offer(store.at, [&](const Goal& goal) -> std::optional<Match> {
    const auto* aim = std::get_if<AtStore>(&goal.aim);
    if (aim == nullptr || aim->receiver != store.receiver) return std::nullopt;
    return matchStore(goal, *aim, store);
  });
  if (goal_ == nullptr) return 0;
  int error = 0;
  if (isFaulty(Fault::OffByOne)) {
    const auto* aim = std::get_if<AtStore>(&goal_->aim);
    const bool inward = aim != nullptr && (aim->edge == Edge::FirstOver || aim->edge == Edge::Tie);
    error = (store.scaled->value < 0) != inward ? -1 : 1;
    // What does not fit is made to, however far over it is.
    if (aim != nullptr && aim->edge == Edge::FirstOver) {
      const Integer excess =
          store.scaled->value.abs() + 1 - Integer::powerOfTen(store.format->digits);
      error *= static_cast<int>(std::min<int64_t>(excess.toInt64(), INT32_MAX));
    }
  }
  const Tracked value = *store.scaled + error;
  trace_.events.push_back(
      {.at = store.at,
       .step = step(),
       .kind = EventKind::Store,
       .value = value.term,
       .hash = Decimal{value.value, store.format->scale}.trimmed().units.hash()});
  return error;
}

void Watcher::indexed(InstructionId at, program::PlaceId place, const Tracked& row) {
  rowAt_ = step();
  row_ = row.value.toInt64();
  offer(at, [&](const Goal& goal) -> std::optional<Match> {
    const auto* aim = std::get_if<AtRow>(&goal.aim);
    if (aim == nullptr || aim->place != place) return std::nullopt;
    return Match{.truth = equal(row, aim->row),
                 .distance = (row.value - aim->row).abs().toDouble()};
  });
}

void Watcher::assumed(InstructionId at, machine::Assumption kind, const Tracked& truth) {
  if (goal_ == nullptr) return;
  if (kind == machine::Assumption::Safe && at == goal_->site &&
      std::holds_alternative<AtHazard>(goal_->aim)) {
    trace_.chances.push_back(
        {static_cast<uint32_t>(trace_.events.size()), {.truth = negation(truth), .distance = 1}});
  }
  trace_.events.push_back({.at = at,
                           .step = step(),
                           .kind = EventKind::Assumed,
                           .assumption = kind,
                           .truth = truth.term});
}

void Watcher::replied(InstructionId at, uint32_t occurrence, const Tracked& status) {
  offer(at, [&](const Goal& goal) -> std::optional<Match> {
    const auto* aim = std::get_if<AtReply>(&goal.aim);
    if (aim == nullptr) return std::nullopt;
    if (aim->earlier.value_or(occurrence) != occurrence) return Match{.distance = 2};
    return Match{.truth = equal(status, aim->status), .distance = 1};
  });
}

void Watcher::finish(const std::function<std::vector<Tracked>(uint32_t)>& valuesOf) {
  const auto matcher = [&](const Goal& goal) -> std::optional<Match> {
    if (std::holds_alternative<AtSite>(goal.aim)) return Match{.truth = 1};
    if (const auto* aim = std::get_if<AtInput>(&goal.aim)) {
      Match any{.distance = 2};
      for (const Tracked& value : valuesOf(aim->variable)) {
        any = {.truth = either(any.truth, matchInput(*aim, value).truth), .distance = 1};
      }
      return any;
    }
    if (const auto* aim = std::get_if<AtCount>(&goal.aim)) {
      const double gap =
          std::abs(static_cast<double>(std::ranges::count(trace_.path, goal.site)) - aim->times);
      return Match{.truth = gap == 0, .distance = gap};
    }
    if (!std::holds_alternative<AtHazard>(goal.aim)) return std::nullopt;
    const auto isIt = [&](const machine::Note& note) {
      return note.at == goal.site && isSought(note.hazard);
    };
    return Match{.truth = std::ranges::any_of(trace_.outcome.notes, isIt), .distance = 1};
  };
  if (goal_ == nullptr) {
    std::vector<bool> seen(context_.program.instructions.size());
    for (const InstructionId id : trace_.path) {
      if (!seen[id.index]) offer(id, matcher);
      seen[id.index] = true;
    }
    return;
  }
  const auto visit = std::ranges::find(trace_.path, goal_->site);
  if (visit == trace_.path.end()) return;
  if (auto match = matcher(*goal_)) {
    // A count can change at any of the loop's tests, and so stands after them all.
    const uint32_t step = std::holds_alternative<AtCount>(goal_->aim) ? trace_.path.size()
                                                                      : visit - trace_.path.begin();
    const auto before = std::ranges::lower_bound(trace_.events, step, {}, &Event::step);
    trace_.chances.push_back(
        {static_cast<uint32_t>(before - trace_.events.begin()), std::move(*match)});
  }
}

}  // namespace cobeq::search
