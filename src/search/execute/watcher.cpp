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

void Readings::clear() {
  for (const Reading& reading : all_) places_[reading.goal] = none;
  all_.clear();
}

std::vector<GoalId> Readings::met() const {
  std::vector<GoalId> goals;
  for (const Reading& reading : all_) {
    if (reading.met) goals.push_back(reading.goal);
  }
  std::ranges::sort(goals);
  return goals;
}

void Readings::addMet(GoalId goal, uint32_t step) {
  places_[goal] = all_.size();
  all_.push_back({goal, true, step});
}

void Readings::add(GoalId goal, const Match& match, uint32_t step) {
  if (places_[goal] == none) {
    places_[goal] = all_.size();
    all_.push_back({.goal = goal, .distance = INFINITY});
  }
  Reading& reading = all_[places_[goal]];
  if (match.truth.isTrue() && !std::exchange(reading.met, true)) reading.step = step;
  if (match.distance < reading.distance) {
    reading.distance = match.distance;
    reading.gap = match.gap;
    reading.operands = match.operands;
  }
  if (match.steps > 0 && (reading.steps == 0 || match.steps < reading.steps))
    reading.steps = match.steps;
}

Watcher::Watcher(const Context& context, machine::Machine& machine, const Watch& watch)
    : context_(context), machine_(machine), outcome_(machine.outcome()), watch_(watch) {
  if (watch.trace == nullptr) return;
  for (const GoalId id : watch.trace->goals)
    isTraced_.set(context.plan.goals[id].site.index % isTraced_.size());
}

template <class Matcher>
void Watcher::offer(InstructionId at, const Matcher& matcher) {
  const Store<GoalId, Goal>& goals = context_.plan.goals;
  work_ += 2;
  if (watch_.wanted != nullptr) {
    for (const GoalId id : watch_.wanted->during(at)) {
      const Reading* known = watch_.readings->of(id);
      if (known != nullptr && known->met) continue;
      work_ += 3;
      if (const std::optional<Match> match = matcher(goals[id]))
        watch_.readings->add(id, *match, step());
    }
  }
  if (watch_.faulty != nullptr && at == watch_.faulty->site) {
    const std::optional<Match> match = matcher(*watch_.faulty);
    if (match && match->truth.isTrue()) faultAt_ = step();
  }
  if (!isTraced_[at.index % isTraced_.size()]) return;
  Trace& trace = *watch_.trace;
  for (size_t index = 0; index < trace.goals.size(); ++index) {
    const Goal& goal = goals[trace.goals[index]];
    std::optional<Match> match = at == goal.site ? matcher(goal) : std::nullopt;
    if (!match) continue;
    work_ += 4;
    std::vector<Chance>& chances = trace.chances[index];
    if (chances.size() < mostChances || (match->truth.isTrue() && firstHit(chances) == nullptr))
      chances.push_back({static_cast<uint32_t>(trace.events.size()), std::move(*match)});
  }
}

bool Watcher::isFaulty(Fault fault) const {
  return watch_.faulty != nullptr && watch_.faulty->fault == fault && faultAt_ == step();
}

bool Watcher::inverts(InstructionId at, bool outcome) {
  const Goal* goal = watch_.faulty;
  if (goal == nullptr) return false;
  const auto* count = std::get_if<AtCount>(&goal->aim);
  if (count != nullptr && at == goal->site && ++visits_ + 1 == count->times) faultAt_ = step();
  if (goal->fault != Fault::OtherArm) return isFaulty(Fault::Invert);
  const auto* branch = std::get_if<program::Branch>(&context_.program.instructions[at].operation);
  return branch != nullptr && (outcome ? branch->whenTrue : branch->whenFalse) == goal->site;
}

bool Watcher::tested(const machine::Tested& test) {
  const InstructionId at = outcome_.at;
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
  const bool outcome = holds != inverts(at, holds);
  if (watch_.trace == nullptr) return outcome;
  Event event{.at = at, .step = step(), .outcome = outcome, .row = row};
  if (test.truth.isSymbolic()) event.truth = holds ? test.truth.term : negation(test.truth).term;
  const bool hasGap =
      test.compared == machine::Compared::Numbers || test.compared == machine::Compared::Digits;
  const Integer difference = test.left.value - test.right.value;
  if (hasGap && test.truth.isSymbolic()) event.value = (test.left - test.right).term;
  event.hash = hasGap ? difference.hash() : static_cast<uint64_t>(holds);
  event.gap = hasGap ? std::abs(difference.toDouble()) : 1;
  watch_.trace->events.push_back(event);
  return event.outcome;
}

int Watcher::stored(const machine::Stored& store) {
  offer(store.at, [&](const Goal& goal) -> std::optional<Match> {
    const auto* aim = std::get_if<AtStore>(&goal.aim);
    if (aim == nullptr || aim->receiver != store.receiver) return std::nullopt;
    return matchStore(goal, *aim, store);
  });
  int error = 0;
  if (isFaulty(Fault::OffByOne)) {
    const auto* aim = std::get_if<AtStore>(&watch_.faulty->aim);
    const bool inward = aim != nullptr && (aim->edge == Edge::FirstOver || aim->edge == Edge::Tie);
    error = (store.scaled->value < 0) != inward ? -1 : 1;
    // An unsigned item can come no nearer to a rewrite that keeps the sign.
    if (aim != nullptr && aim->edge == Edge::Negative)
      error = static_cast<int>(std::min<int64_t>(store.scaled->value.abs().toInt64(), INT32_MAX));
    // What does not fit is made to, however far over it is.
    if (aim != nullptr && aim->edge == Edge::FirstOver) {
      const Integer excess =
          store.scaled->value.abs() + 1 - Integer::powerOfTen(store.format->digits);
      error *= static_cast<int>(std::min<int64_t>(excess.toInt64(), INT32_MAX));
    }
  }
  if (watch_.trace == nullptr) return error;
  const Tracked value = *store.scaled + error;
  watch_.trace->events.push_back(
      {.at = store.at,
       .step = step(),
       .kind = EventKind::Store,
       .value = value.term,
       .hash = Decimal{value.value, store.format->scale}.trimmed().units.hash()});
  return error;
}

void Watcher::indexed(InstructionId at, program::PlaceId place, const Tracked& row, int64_t shift) {
  rowAt_ = step();
  row_ = row.value.toInt64();
  offer(at, [&](const Goal& goal) -> std::optional<Match> {
    const auto* aim = std::get_if<AtRow>(&goal.aim);
    if (aim == nullptr || aim->place != place) return std::nullopt;
    const double gap = (row.value - aim->row).toDouble();
    if (aim->shift.value_or(shift) != shift) return Match{.distance = 1 + std::abs(gap)};
    return Match{.truth = equal(row, aim->row), .distance = std::abs(gap), .gap = gap};
  });
}

void Watcher::assumed(InstructionId at, machine::Assumption kind, const Tracked& truth) {
  if (watch_.trace == nullptr) return;
  Trace& trace = *watch_.trace;
  const bool canBeAim = kind == machine::Assumption::Safe && isTraced_[at.index % isTraced_.size()];
  for (size_t index = 0; canBeAim && index < trace.goals.size(); ++index) {
    const Goal& goal = context_.plan.goals[trace.goals[index]];
    if (at != goal.site || !std::holds_alternative<AtHazard>(goal.aim)) continue;
    trace.chances[index].push_back(
        {static_cast<uint32_t>(trace.events.size()), {.truth = negation(truth), .distance = 1}});
  }
  trace.events.push_back({.at = at,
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

std::optional<Match> Watcher::matchRun(const Goal& goal, const Coverage& coverage,
                                       const Values& valuesOf) {
  if (std::holds_alternative<AtSite>(goal.aim)) return Match{.truth = 1};
  if (const auto* aim = std::get_if<AtInput>(&goal.aim)) {
    Match any{.distance = 2};
    for (const Tracked& value : valuesOf(aim->variable)) {
      any = {.truth = either(any.truth, matchInput(*aim, value).truth), .distance = 1};
      work_ += 10;
    }
    return any;
  }
  if (const auto* aim = std::get_if<AtCount>(&goal.aim)) {
    const double gap = static_cast<double>(coverage.countAt(goal.site)) - aim->times;
    return Match{.truth = gap == 0, .distance = std::abs(gap), .gap = gap};
  }
  if (!std::holds_alternative<AtHazard>(goal.aim)) return std::nullopt;
  const auto isIt = [&](const machine::Note& note) {
    return note.at == goal.site && isSought(note.hazard);
  };
  return Match{.truth = std::ranges::any_of(outcome_.notes, isIt), .distance = 1};
}

void Watcher::finish(const Coverage& coverage, const Values& valuesOf) {
  const Store<GoalId, Goal>& goals = context_.plan.goals;
  for (size_t at = 0; watch_.wanted != nullptr && at < coverage.visits().size(); ++at) {
    const InstructionId site = coverage.visits()[at].at;
    for (const GoalId id : watch_.wanted->after(site)) {
      ++work_;
      if (std::holds_alternative<AtSite>(goals[id].aim)) {
        watch_.readings->addMet(id, coverage.firstStepAt(site));
      } else if (const auto match = matchRun(goals[id], coverage, valuesOf)) {
        watch_.readings->add(id, *match, coverage.firstStepAt(site));
      }
    }
  }
  for (size_t index = 0; watch_.trace != nullptr && index < watch_.trace->goals.size(); ++index) {
    Trace& trace = *watch_.trace;
    const Goal& goal = goals[trace.goals[index]];
    auto match =
        coverage.countAt(goal.site) > 0 ? matchRun(goal, coverage, valuesOf) : std::nullopt;
    if (!match) continue;
    // A count can change at any of the loop's tests, and so stands after them all.
    const uint32_t step = std::holds_alternative<AtCount>(goal.aim)
                              ? trace.path.size()
                              : coverage.firstStepAt(goal.site);
    const auto before = std::ranges::lower_bound(trace.events, step, {}, &Event::step);
    trace.chances[index].push_back(
        {static_cast<uint32_t>(before - trace.events.begin()), std::move(*match)});
  }
}

}  // namespace cobeq::search
