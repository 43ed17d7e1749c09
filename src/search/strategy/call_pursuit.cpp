#include "strategy/call_pursuit.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "cobeq/base/mixed.hpp"
#include "strategy/moves.hpp"

namespace cobeq::search {
namespace {

/// Best first. A sequence changes by one more call, by a longer or shorter streak, or by solving
/// for the input of one of its last two calls.
class CallPursuit {
 public:
  CallPursuit(Runner& runner, const Repertoire& repertoire, GoalId goal, Merit rival, uint64_t work)
      : runner_(runner),
        context_(runner.context()),
        repertoire_(repertoire),
        id_(goal),
        goal_(context_.plan.goals[goal]),
        route_(context_.decision, context_.influence, goal_.site),
        endOfWork_(runner.work() + work),
        caught_{.merit = rival} {}

  CallCatch run(const Pool& pool, size_t firstPrelude) {
    const auto preludes = std::span(repertoire_.preludes).subspan(firstPrelude);
    const bool isMutant = goal_.purpose == Purpose::Mutant;
    const auto ran = [&](const Prelude& it) {
      return std::ranges::binary_search(it.ran, goal_.site);
    };
    for (const Prelude& prelude : preludes) {
      if (ran(prelude) || !isMutant) add(prelude.calls);
    }
    const std::vector<std::shared_ptr<const Input>> lasts = lastCallsIn(pool);
    for (const Prelude& prelude : preludes) {
      for (const auto& last : lasts) add(followedBy(prelude.calls, last));
      // What a fault has left in the state may show in a call of another kind.
      if (!isMutant || !ran(prelude)) continue;
      add(followedBy(prelude.calls, prelude.calls.back().input));
      for (const auto& probe : repertoire_.probes) add(followedBy(prelude.calls, probe));
    }
    isMutant ? insertWitnesses(pool) : climb();
    return std::move(caught_);
  }

 private:
  struct Attempt {
    Calls calls;  ///< The last has a streak of its own.
    Fitness fitness;
    bool isSpent = false;
  };

  bool isOver() const { return caught_.merit.isFinal() || runner_.work() >= endOfWork_; }

  /// The single calls that came nearest.
  std::vector<std::shared_ptr<const Input>> lastCallsIn(const Pool& pool) const {
    program::InstructionId site = goal_.site;
    while (pool.visitors[site].isEmpty() && context_.decision.dominator[site])
      site = context_.decision.dominator[site];
    std::set<SampleId> taken;
    std::vector<std::shared_ptr<const Input>> inputs;
    for (const Shortlist* list :
         {&pool.progress[id_].meeting, &pool.progress[id_].nearest, &pool.visitors[site]}) {
      std::vector<SampleId> samples = list->samples();
      samples.resize(std::min<size_t>(samples.size(), 3));
      for (const SampleId id : samples) {
        if (pool.samples[id].grade != Grade::Excluded && taken.insert(id).second)
          inputs.push_back(std::make_shared<Input>(pool.samples[id].input));
      }
    }
    return inputs;
  }

  /// A call at the mutant's own threshold may tip a total that stands at its limit.
  void insertWitnesses(const Pool& pool) {
    for (const GoalId side : context_.plan.aimedAt[goal_.site]) {
      if (!pool.progress[side].merit.isUsable()) continue;
      const auto input = std::make_shared<Input>(pool.samples[pool.progress[side].witness].input);
      for (const Prelude& prelude : repertoire_.preludes) {
        Calls calls = regrouped(prelude.calls, 1);
        calls.insert(calls.end() - 1, {input});
        add(calls);
      }
    }
  }

  void noteSteps(const Calls& calls) {
    for (const Chance& chance : trace_.chances.front()) {
      const double steps = chance.match.steps;
      if (steps == 0 || (caught_.fewestSteps > 0 && caught_.fewestSteps <= steps)) continue;
      caught_.fewestSteps = steps;
      caught_.nearest = calls;
    }
  }

  /// A fixture is what its `given` says, so the judge is a run from that.
  void credit(const Calls& calls, const Fixed& found, bool shows) {
    const bool counts = shows || goal_.purpose <= Purpose::Boundary;
    if (!counts || Merit{shows, Grade::Clean}.rank() >= caught_.merit.rank()) return;
    const Input& input = *calls.back().input;
    const auto fixed = fixedOf(runner_.machine(), runner_.givenOf(found));
    if (!fixed) return;
    const Runner::Pin pin(runner_, fixed.get());
    const Merit merit{shows, runner_.gradeOf(input)};
    if (!merit.isUsable() || merit.rank() >= caught_.merit.rank() ||
        !runner_.meets(input, id_, shows))
      return;
    caught_ = {calls, {input, merit.grade, {{id_, shows}}, fixed}, merit};
  }

  Fitness evaluate(const Calls& calls) {
    const std::optional<Fixed> fixed = runner_.fix(calls);
    if (!fixed) return {Stage::Site, 1e30};
    bool shows = false;
    {
      const Runner::Pin pin(runner_, &*fixed);
      runner_.trace(*calls.back().input, id_, trace_);
      noteSteps(calls);
      if (trace_.firstHit() == nullptr) return shortfallOf(trace_, route_);
      shows = runner_.meets(*calls.back().input, id_, true);
    }
    credit(calls, *fixed, shows);
    return {shows ? Stage::Cleanliness : Stage::Showing};
  }

  /// Nothing if it is not run.
  std::optional<Fitness> add(const Calls& written) {
    const uint64_t length = callCountOf(written);
    if (length < 2 || length > mostCallsOf(context_) || isOver()) return std::nullopt;
    Calls calls = regrouped(written, 1);
    uint64_t key = 0;
    for (const Streak& streak : calls) key = mixed(key + streak.times, streak.input->hash());
    const auto [known, isNew] = tried_.try_emplace(key);
    if (isNew) {
      known->second = evaluate(calls);
      attempts_.push_back({std::move(calls), known->second});
    }
    return known->second;
  }

  void climb() {
    constexpr int mostIdleTurns = 3;
    std::optional<Fitness> best;
    for (int idle = 0; idle < mostIdleTurns && !attempts_.empty() && !isOver();) {
      const auto next = std::ranges::min_element(attempts_, {}, [](const Attempt& it) {
        return std::tuple(it.isSpent, it.fitness, callCountOf(it.calls));
      });
      if (std::exchange(next->isSpent, true)) return;
      const Attempt attempt = *next;
      idle = !best || attempt.fitness < *best ? 0 : idle + 1;
      best = std::min(attempt.fitness, best.value_or(attempt.fitness));
      expand(attempt);
    }
  }

  void expand(const Attempt& attempt) {
    constexpr size_t mostStreaks = 4;
    const size_t last = attempt.calls.size() - 1;
    const size_t known = attempts_.size();
    const auto hasImproved = [&] {
      return std::any_of(attempts_.begin() + known, attempts_.end(),
                         [&](const Attempt& it) { return it.fitness < attempt.fitness; });
    };
    solve(attempt.calls, attempt.fitness.stage);
    for (size_t at = last - std::min(last, mostStreaks); at < last; ++at) {
      for (const int way : {1, -1}) stretch(attempt, at, way);
    }
    // The call that takes a total past its limit can be cut down to reach it exactly.
    Calls longer = attempt.calls;
    ++longer[last - 1].times;
    if (const auto fitness = add(longer)) solve(longer, fitness->stage);
    if (!hasImproved() && attempt.fitness.stage == Stage::Aim) nudge(regrouped(attempt.calls, 2));
    if (hasImproved()) return;
    for (const auto& step : repertoire_.steps) {
      Calls calls = attempt.calls;
      calls.insert(calls.end() - 1, {step});
      add(calls);
    }
  }

  /// If one call more, or less, brings the goal nearer, goes on at that pace until it is there.
  void stretch(const Attempt& attempt, size_t streak, int way) {
    const auto gapOf = [](const Fitness& it) {
      return it.stage == Stage::Site ? it.second : it.first;
    };
    const auto changedBy = [&](double count) {
      Calls calls = attempt.calls;
      const double times = static_cast<double>(calls[streak].times) + way * count;
      calls[streak].times = static_cast<uint64_t>(std::clamp(times, 0.0, 1e18));
      return calls;
    };
    const Fitness& from = attempt.fitness;
    const std::optional<Fitness> next = add(changedBy(1));
    if (!next || next->stage != from.stage || gapOf(*next) >= gapOf(from) ||
        (from.stage == Stage::Site && next->first != from.first))
      return;
    const double count = std::floor(gapOf(from) / (gapOf(from) - gapOf(*next)));
    const uint64_t needed = callCountOf(changedBy(count));
    if (needed > mostCallsOf(context_) &&
        (caught_.callsNeeded == 0 || needed < caught_.callsNeeded))
      caught_.callsNeeded = needed;
    for (const int more : {0, 1}) add(changedBy(count + more));
  }

  /// The nearest value that inputs can give may be no whole step from the threshold.
  void nudge(const Calls& calls) {
    for (const size_t varied : {calls.size() - 1, calls.size() - 2}) {
      for (const Slot& slot : context_.space.interfaceSlots()) {
        const solver::Variable& variable = context_.space.variable(slot.first);
        for (const int way : {1, -1}) {
          const int64_t value = context_.space.valueOf(*calls[varied].input, {0, slot.first}) + way;
          if (slot.kind != SlotKind::Number || value < variable.low || value > variable.high)
            continue;
          Input input = *calls[varied].input;
          context_.space.set(input, {0, slot.first}, value);
          replace(calls, varied, std::move(input));
        }
      }
    }
  }

  void replace(Calls calls, size_t streak, Input input) {
    if (isOver() || runner_.brokenAssumption(input)) return;
    calls[streak].input = std::make_shared<Input>(std::move(input));
    add(calls);
  }

  void solve(const Calls& written, Stage stage) {
    constexpr size_t mostMoves = 4;
    const Calls calls = regrouped(written, 2);
    for (const size_t varied : {calls.size() - 1, calls.size() - 2}) {
      if (stage < Stage::Aim || isOver()) return;
      SymbolicRun run(context_.space);
      Moves moves(runner_, run, id_, route_, 1);
      {
        const Runner::Among among(runner_, calls, varied);
        moves.start(*calls[varied].input, stage, 0);
      }
      for (size_t at = 0; at < std::min(moves.list().size(), mostMoves) && !isOver(); ++at) {
        std::optional<Input> input = moves.solve(moves.list()[at]);
        if (!input) continue;
        runner_.settle(*input);
        replace(calls, varied, std::move(*input));
      }
    }
  }

  Runner& runner_;
  const Context& context_;
  const Repertoire& repertoire_;
  GoalId id_;
  const Goal& goal_;
  Route route_;
  uint64_t endOfWork_;
  CallCatch caught_;
  Trace trace_;
  std::vector<Attempt> attempts_;
  std::map<uint64_t, Fitness> tried_;
};

}  // namespace

uint64_t mostCallsOf(const Context& context) {
  constexpr uint64_t mostCalls = 2000;
  constexpr uint64_t mostValues = 100'000;
  const uint64_t inputs = std::max<size_t>(context.decision.interface.inputs.size(), 1);
  return std::clamp<uint64_t>(mostValues / inputs, 20, mostCalls) * context.effort;
}

CallCatch pursueInCalls(Runner& runner, const Pool& pool, const Repertoire& repertoire,
                        size_t firstPrelude, GoalId goal, Merit rival, uint64_t work) {
  return CallPursuit(runner, repertoire, goal, rival, work).run(pool, firstPrelude);
}

}  // namespace cobeq::search
