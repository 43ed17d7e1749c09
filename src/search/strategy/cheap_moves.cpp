#include "strategy/cheap_moves.hpp"

#include <algorithm>
#include <cmath>

#include "strategy/random_mutation.hpp"

namespace cobeq::search {
namespace {

/// Lower is better: whether the run lacks the site, the aim or an infection, then its distance.
using Score = std::pair<int, double>;

Score scoreOf(const Probe& probe) {
  if (!probe.reading) return {4, 0};
  if (!probe.reading->met) return {3, probe.reading->distance};
  if (probe.grade > Grade::Unconfirmable) return {2, 0};
  return {probe.isLive || probe.shows ? 0 : 1, probe.shows ? static_cast<double>(probe.grade) - 9
                                               : probe.infects ? 0
                                                               : 1};
}

/// Their digits are the same, whatever their scales.
bool looksAlike(double a, double b) {
  if (a == 0 || b == 0) return a == b;
  while (std::fmod(a, 10) == 0) a /= 10;
  while (std::fmod(b, 10) == 0) b /= 10;
  return a == b;
}

/// A rule that no run has reached is approached through the test that leads to it.
GoalId guideOf(const Context& context, const Pool& pool, GoalId id) {
  const Goal& goal = context.plan.goals[id];
  if (!pool.visitors[goal.site].isEmpty()) return id;
  for (const program::InstructionId source : stepsInto(context.influence, goal.site)) {
    for (const GoalId test : pool.wanted.during(source)) {
      const Progress& progress = pool.progress[test];
      if (progress.meeting.isEmpty() && !progress.nearest.isEmpty()) return test;
    }
  }
  return id;
}

/// With the inputs that carry on what the statements at the site write.
std::vector<SampleId> donorsOf(Scout& scout, GoalId id, std::vector<SampleId> donors) {
  constexpr uint32_t reach = 6;
  constexpr size_t mostCarriers = 8;
  const Context& context = scout.runner().context();
  const Pool& pool = scout.pool();
  const Goal& goal = context.plan.goals[id];
  if (pool.meeting(id, goal).isEmpty()) return donors;
  std::set<program::InstructionId> readers;
  for (uint32_t at = goal.site.index;
       at < std::min<size_t>(goal.site.index + reach, pool.visitors.size()) && readers.empty();
       ++at)
    context.dataFlow.addReadersOf(program::InstructionId(at), readers);
  scout.runner().charge(4 * readers.size());
  std::vector<SampleId> carriers;
  for (const program::InstructionId reader : readers) {
    if (!pool.witnessesAt[reader].empty()) {
      carriers.push_back(pool.witnessesAt[reader].front());
    } else if (!pool.visitors[reader].isEmpty()) {
      carriers.push_back(pool.visitors[reader].best());
    }
  }
  for (size_t count = 0; count < mostCarriers && !carriers.empty(); ++count)
    donors.push_back(carriers[scout.below(carriers.size())]);
  return donors;
}

class CheapSearch {
 public:
  CheapSearch(Scout& scout, GoalId goal, uint32_t variant, uint64_t work)
      : scout_(scout),
        context_(scout.runner().context()),
        goal_(goal),
        guide_(guideOf(context_, scout.pool(), goal)),
        starts_(startsOf(context_, scout.pool(), guide_, 2, variant)),
        mutator_(scout, context_.plan.goals[goal].site, donorsOf(scout, goal, starts_)),
        end_(scout.runner().work() + work),
        rank_(scout.meritOf(goal).rank()) {}

  void run(uint32_t variant) {
    constexpr uint32_t mostIdle = 24;
    for (size_t turn = variant; !starts_.empty() && !isOver(); ++turn) {
      const Sample& start =
          scout_.pool().samples[starts_[turn % 2 == 0 ? 0 : turn / 2 % starts_.size()]];
      best_ = scout_.visit(start.input, {.goal = guide_, .findsSlots = true});
      for (uint32_t idle = 0; idle < mostIdle && !isOver(); ++idle) {
        const Score score = scoreOf(best_);
        if (score.first == 3 && scout_.below(4) == 0) {
          followGap();
        } else {
          take(mutator_.mutated(best_.input));
        }
        if (scoreOf(best_) < score) idle = 0;
      }
    }
  }

 private:
  /// One number of an input, or how many times one of its rows is repeated.
  struct Dial {
    std::function<Input(int64_t)> inputAt;
    int64_t now = 0;
    int64_t low = 0;
    int64_t high = 0;
  };

  bool isOver() const {
    return scout_.runner().work() >= end_ ||
           (!scout_.isOpen(goal_) && scout_.meritOf(goal_).rank() < rank_);
  }

  /// Returns the gap, if the run has one. A change that is no worse is kept, so the walk goes on.
  std::optional<double> take(Input input, bool isPatient = false) {
    Probe probe = scout_.visit(std::move(input), {.goal = guide_, .isPatient = isPatient});
    const std::optional<double> gap =
        probe.reading && !probe.isMet() ? std::optional(probe.reading->gap) : std::nullopt;
    const Score score = scoreOf(probe);
    const bool grows = probe.input.settings().size() > best_.input.settings().size() + 8;
    if (score < scoreOf(best_) || (score == scoreOf(best_) && !grows && scout_.below(2) == 0))
      best_ = std::move(probe);
    return gap;
  }

  Dial dialOfRows() {
    const Ask ask = scout_.asks()[scout_.below(scout_.asks().size())];
    const Stream& stream = context_.space.streams()[ask.stream];
    // Only a rule or a threshold is worth a long fixture.
    const Goal& goal = context_.plan.goals[guide_];
    const bool isOwed =
        goal.purpose <= Purpose::Boundary && !std::holds_alternative<AtStore>(goal.aim);
    const std::span<const Setting> own = best_.input.rowOf(stream, ask.row);
    std::vector<Setting> row = scout_.below(3) == 0
                                   ? context_.space.wholeRow(best_.input, ask.stream, ask.row)
                                   : std::vector(own.begin(), own.end());
    const auto inputAt = [this, &stream, ask, row = std::move(row),
                          start = best_.input](int64_t times) {
      Input input = start;
      input.insertRows(stream, ask.row + 1, times, row);
      // Each further record may look up a key of its own.
      for (const Stream& other : context_.space.streams()) {
        if (other.kind == StreamKind::Offers && times > 4 && &other != &stream)
          input.set(other.count, std::min<int64_t>(input.countOf(other) + times, other.mostRows));
      }
      scout_.runner().charge(input.settings().size());
      return input;
    };
    return Dial{inputAt, 0, 0, isOwed ? stream.mostRows : 30};
  }

  std::optional<Dial> anyDial() {
    if (!scout_.asks().empty() && scout_.below(3) == 0) return dialOfRows();
    const Space& space = context_.space;
    std::optional<SlotAt> chosen;
    for (int tries = 0; tries < 24; ++tries) {
      const std::optional<SlotAt> at = mutator_.anySlot(best_.input);
      if (!at || at->slot->kind != SlotKind::Number) continue;
      chosen = at;
      const auto value = static_cast<double>(space.valueOf(best_.input, at->key()));
      const auto isCopy = [&](double operand) { return looksAlike(operand, value); };
      if (best_.reading && std::ranges::any_of(best_.reading->operands, isCopy)) break;
    }
    if (!chosen) return std::nullopt;
    const Key key = chosen->key();
    const auto inputAt = [&space, key, start = best_.input](int64_t value) {
      Input input = start;
      space.set(input, key, value);
      return input;
    };
    const solver::Variable& variable = space.variable(key.variable);
    return Dial{inputAt, space.valueOf(best_.input, key), variable.low.toInt64(),
                variable.high.toInt64()};
  }

  /// The secant method, which halves the interval once two tries lie on either side.
  void followGap() {
    constexpr int mostRuns = 24;
    const std::optional<Dial> dial = anyDial();
    if (!dial || !best_.reading) return;
    struct Point {
      int64_t at = 0;
      double gap = 0;
    };
    Point near{dial->now, best_.reading->gap};
    std::optional<Point> across;
    const int64_t step = 1 + std::abs(dial->now) / 8;
    int64_t next = dial->now + (dial->now + step <= dial->high ? step : -step);
    for (int runs = 0; runs < mostRuns && !isOver() && next != near.at && next >= dial->low;
         ++runs) {
      const std::optional<double> gap = take(dial->inputAt(next), runs > 0 && dial->now == 0);
      if (!gap || (*gap == near.gap && !across)) return;
      const Point last = std::exchange(near, {next, *gap});
      if ((last.gap < 0) != (near.gap < 0)) across = last;
      const Point other = across.value_or(last);
      const double share = across && runs % 2 == 1 ? 0.5 : near.gap / (near.gap - other.gap);
      const double aim =
          std::round(static_cast<double>(near.at) +
                     share * (static_cast<double>(other.at) - static_cast<double>(near.at)));
      if (across && std::abs(other.at - near.at) <= 1) return;
      if (dial->now == 0 && aim > static_cast<double>(dial->high)) return;
      next = static_cast<int64_t>(
          std::clamp(aim, static_cast<double>(dial->low), static_cast<double>(dial->high)));
      next = std::clamp(next, dial->low, dial->high);
      if (next == near.at)
        next = std::clamp(next + ((share > 0) == (other.at > near.at) ? 1 : -1), dial->low,
                          dial->high);
    }
  }

  Scout& scout_;
  const Context& context_;
  GoalId goal_;
  GoalId guide_;
  std::vector<SampleId> starts_;
  RandomMutator mutator_;
  uint64_t end_;
  int rank_;
  Probe best_;
};

}  // namespace

void tryCheapMoves(Scout& scout, GoalId goal, uint32_t variant, uint64_t work) {
  CheapSearch(scout, goal, variant, work).run(variant);
}

}  // namespace cobeq::search
