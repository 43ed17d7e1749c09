#include "strategy/cheap_moves.hpp"

#include <algorithm>
#include <cmath>

#include "strategy/random_mutation.hpp"
#include "strategy/starts.hpp"

namespace cobeq::search {
namespace {

/// Lower is better: whether the run lacks the site, the aim or an infection, then its distance.
using Score = std::pair<int, double>;

Score scoreOf(const Probe& probe) {
  if (!probe.reading) return {4, 0};
  if (!probe.reading->met) return {3, probe.reading->distance};
  if (probe.grade > Grade::Worst) return {2, 0};
  return {probe.isLive || probe.shows ? 0 : 1, probe.shows ? static_cast<double>(probe.grade) - 99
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

class CheapSearch {
 public:
  CheapSearch(Scout& scout, GoalId goal, uint32_t variant, uint64_t work)
      : scout_(scout),
        context_(scout.runner().context()),
        goal_(goal),
        guide_(guideOf(context_, scout.pool(), goal)),
        starts_(startsOf(context_, scout.pool(), guide_, 2, variant)),
        mutator_(scout, context_.plan.goals[goal].site, starts_),
        end_(scout.runner().work() + work),
        rank_(scout.meritOf(goal).rank()) {}

  void run(uint32_t variant) {
    constexpr uint32_t mostIdle = 24;
    const std::vector<SampleId> relatives = relativesOf(scout_, goal_, 8);
    mutator_.addDonors(relatives);
    if (!starts_.empty() && !scout_.pool().meeting(goal_, context_.plan.goals[goal_]).isEmpty()) {
      // What carries on a value from the site may also carry its fault.
      const auto most = std::min<std::ptrdiff_t>(std::ssize(relatives), 3);
      starts_.insert(starts_.begin() + 1, relatives.begin(), relatives.begin() + most);
    }
    std::optional<Probe> furthest;
    bool hasAdvanced = false;
    for (size_t turn = 0; !starts_.empty() && !isOver(); ++turn) {
      const Sample& start =
          scout_.pool().samples[starts_[turn % 2 == 0 ? 0 : (variant + turn) / 2 % starts_.size()]];
      const bool resumes = turn % 2 == 0 && hasAdvanced;
      best_ = scout_.visit(resumes ? furthest->input : start.input,
                           {.goal = guide_, .findsSlots = true});
      if (!furthest || scoreOf(best_) < scoreOf(*furthest)) furthest = best_;
      if (best_.isMet()) {
        mutator_.focusOnSite();
        // The search solves for a loop's first pass, where a wrong subscript does no harm.
        if (auto input = mutator_.inSecondRow(best_.input)) take(std::move(*input));
      }
      if (!best_.isMet() && turn < 3) focus(start, variant + turn);
      for (uint32_t idle = 0; idle < mostIdle && !isOver(); ++idle) {
        const Score score = scoreOf(best_);
        if (score.first >= 3 && idle == 8 && !scout_.asks().empty() &&
            !context_.tails.isDialogue() && context_.plan.goals[goal_].purpose == Purpose::Rule) {
          // No gap leads to a test of a remainder, such as the one that starts a new page.
          take(dialOfRows().inputAt(scout_.below(2) == 0 ? 24 : 70), true);
        } else if (score.first == 3 && scout_.below(turn % 4 < 2 ? 2 : 6) == 0) {
          followGap();
        } else {
          take(mutator_.mutated(best_.input));
        }
        if (scoreOf(best_) < score) idle = 0;
      }
      if (scoreOf(best_) >= scoreOf(*furthest)) continue;
      furthest = best_;
      hasAdvanced = true;
    }
    if (!hasAdvanced || furthest->isMet()) return;
    scout_.visit(furthest->input, {.keeps = true});
    scout_.markBestFor(guide_);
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

  /// The inputs that the tests on the way to the goal hang on are the ones to change.
  void focus(const Sample& start, uint32_t variant) {
    Runner& runner = scout_.runner();
    const Route route(context_.decision, context_.influence, context_.plan.goals[guide_].site);
    SymbolicRun run(context_.space);
    Moves moves(runner, run, guide_, route, 0);
    moves.start(best_.input, best_.reading ? Stage::Aim : Stage::Site, variant, start.steps);
    runner.charge(route.work());
    mutator_.focusOn(moves);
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
