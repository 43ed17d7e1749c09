#include "schedule/call_search.hpp"

#include <algorithm>
#include <set>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/mixed.hpp"
#include "strategy/call_pursuit.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

constexpr size_t mostSteps = 32;
constexpr size_t mostProbes = 12;
constexpr uint32_t recordsOfPrelude = 70;
constexpr size_t goalsOfRound = 8;
constexpr int mostRounds = 8;
/// Of a round. It allows one goal some thirty tries at 2,000 calls of a small program.
constexpr uint64_t workOfRound = 24'000'000;

uint64_t stateHashOf(const machine::Machine& machine) {
  uint64_t hash = 0;
  for (const analysis::ByteRange& range : machine.decision().interface.state) {
    const storage::ByteView bytes =
        machine.bytesOf({.region = range.region, .offset = range.offset, .size = range.size});
    hash = mixed(hash, std::hash<storage::ByteView>()(bytes));
  }
  return hash;
}

/// With another value in the slot for each count, as the keys of a table that fills up have.
Input counted(const Space& space, const Slot& slot, Input input, uint64_t count) {
  if (slot.kind == SlotKind::Number) {
    const int64_t high = space.variable(slot.first).high.toInt64();
    space.set(input, {0, slot.first}, 1 + static_cast<int64_t>(count) % std::max<int64_t>(high, 1));
    return input;
  }
  const std::string_view alphabet = space.variable(slot.first).alphabet;
  const size_t radix = std::min<size_t>(alphabet.size(), 36);
  for (uint32_t at = slot.count; at-- > 0 && count > 0; count /= radix)
    space.set(input, {0, slot.first + at}, static_cast<uint8_t>(alphabet[count % radix]));
  return input;
}

class CallSearch {
 public:
  CallSearch(Context& context, Crew& crew, const Pool& pool)
      : context_(context),
        goals_(context.plan.goals),
        crew_(crew),
        pool_(pool),
        work_(context.isFirstLook ? workOfRound / 12 : workOfRound * context.effort),
        merits_(goals_.size()),
        nearest_(goals_.size()),
        isReached_(context.program.instructions.size()) {
    for (const InstructionId id : isReached_.ids()) isReached_[id] = !pool.visitors[id].isEmpty();
  }

  std::vector<Choice> run() {
    std::vector<GoalId> loose;
    for (const GoalId id : goals_.ids()) {
      Goal& goal = goals_[id];
      merits_[id] = pool_.progress[id].merit;
      nearest_[id].fewestSteps = goal.tolerance > 1 ? goal.tolerance : 0;
      if (!isSought(goal) || goal.tolerance == 1 || !std::holds_alternative<AtTest>(goal.aim))
        continue;
      loose.push_back(id);
      goal.tolerance = 1;
      merits_[id] = merits_[id].shows ? Merit{false, Grade::Clean} : Merit();
    }
    const Store<GoalId, Nearest> ofSingleCalls = nearest_;
    if (!openGoals(false).empty() || !openGoals(true).empty()) searchInRounds();
    for (const GoalId id : loose) {
      if (!isServed(id)) goals_[id].tolerance = ofSingleCalls[id].fewestSteps;
    }
    context_.reachedInCalls = isReached_;
    std::erase_if(choices_, [](const Choice& choice) { return choice.duties.empty(); });
    return std::move(choices_);
  }

 private:
  struct Nearest {
    Calls calls;
    double fewestSteps = 0;
  };

  bool isServed(GoalId id) const {
    return std::ranges::any_of(choices_, [&](const Choice& choice) {
      return std::ranges::count(choice.duties, id, &Duty::goal) > 0;
    });
  }

  /// A run from fixed bytes is not watched for replies, nor for the values of its records.
  static bool isSought(const Goal& goal) {
    if (!goal.impossible.empty() || goal.isAtRest) return false;
    if (const auto* breach = std::get_if<AtBreach>(&goal.aim)) return !breach->isPair;
    return goal.purpose != Purpose::Extra && !std::holds_alternative<AtReply>(goal.aim) &&
           !std::holds_alternative<AtInput>(goal.aim);
  }

  std::vector<GoalId> openGoals(bool mutants) const {
    std::vector<GoalId> open;
    for (const GoalId id : goals_.ids()) {
      const Goal& goal = goals_[id];
      const bool isAllItCanBe = !goal.hidden.empty() && merits_[id].isUsable();
      if (isSought(goal) && (goal.purpose == Purpose::Mutant) == mutants &&
          !merits_[id].isFinal() && !isAllItCanBe)
        open.push_back(id);
    }
    return open;
  }

  /// What one round reaches, the next starts from.
  void searchInRounds() {
    gather();
    if (!dependsOnState()) work_ /= 16;
    const uint64_t end = crew_.work() + 3 * work_;
    std::vector<Prelude>& preludes = repertoire_.preludes;
    size_t first = 0;
    for (int round = 0; round < mostRounds && first < preludes.size() && crew_.work() < end;
         ++round) {
      crew_.report(context_.decision.name + ": sequences of calls");
      repeat(first);
      std::ranges::stable_sort(preludes.begin() + first, preludes.end(), {},
                               [](const Prelude& it) { return callCountOf(it.calls); });
      pursueAll(openGoals(false), std::exchange(first, preludes.size()));
    }
    settleForNearest();
    pursueAll(openGoals(true), 0);
  }

  /// Where no sequence gives the exact value, the nearest will do.
  void settleForNearest() {
    for (const GoalId id : openGoals(false)) {
      Goal& goal = goals_[id];
      if (nearest_[id].calls.empty() || isServed(id) || nearest_[id].fewestSteps <= goal.tolerance)
        continue;
      const double tolerance = std::exchange(goal.tolerance, nearest_[id].fewestSteps);
      const Repertoire only{.preludes = {{nearest_[id].calls}}};
      CallCatch caught = pursueInCalls(crew_.first(), pool_, only, 0, id, merits_[id], 1);
      take(id, caught);
      if (!isServed(id)) {
        goal.tolerance = tolerance;
      } else {
        goal.loosen();
      }
    }
  }

  /// From the witnesses of the goals, which have each path and the extremes of each input.
  void gather() {
    Runner& runner = crew_.first();
    std::set<SampleId> witnesses{SampleId(0)};
    for (const Progress& progress : pool_.progress) {
      if (progress.witness) witnesses.insert(progress.witness);
    }
    runner.machine().reset();
    std::set<uint64_t> states{stateHashOf(runner.machine())};
    std::set<uint64_t> paths;
    for (const SampleId id : witnesses) {
      const Sample& sample = pool_.samples[id];
      if (!isConfirmable(sample.grade)) continue;
      const auto input = std::make_shared<Input>(sample.input);
      const bool isNewPath = paths.insert(sample.pathHash).second;
      if (isNewPath) repertoire_.probes.push_back(input);
      if (!canCallAgain(runner.run(*input))) continue;
      // That a file was left open does not show in storage.
      if (states.insert(stateHashOf(runner.machine())).second ||
          (isNewPath && !context_.program.files.empty()))
        repertoire_.steps.push_back(input);
    }
    repertoire_.steps = spreadOver(repertoire_.steps, mostSteps);
    repertoire_.probes = spreadOver(repertoire_.probes, mostProbes);
    for (const auto& step : repertoire_.steps) addPrelude({{step}});
    // The first call's input has the records of the files, for all the calls.
    for (const auto& step : spreadOver(repertoire_.steps, mostProbes)) {
      Input input = *step;
      for (const Stream& stream : context_.space.streams()) {
        if (stream.kind == StreamKind::Records)
          input.set(stream.count, std::min(stream.mostRows, recordsOfPrelude));
      }
      if (input != *step) addPrelude({{std::make_shared<Input>(std::move(input))}});
    }
  }

  /// Whether some call tests or stores other values after another call than alone.
  bool dependsOnState() {
    Runner& runner = crew_.first();
    const uint64_t end = runner.work() + work_ / 8;
    Trace trace;
    const auto hashOfRun = [&](const Input& input) {
      runner.trace(input, GoalId(0), trace);
      uint64_t hash = 0;
      for (const Event& event : trace.events) hash = mixed(hash + event.at.index, event.hash);
      return hash;
    };
    const auto alone =
        mapped(repertoire_.probes, [&](const auto& probe) { return hashOfRun(*probe); });
    for (const auto& step : repertoire_.steps) {
      for (size_t at = 0; at < alone.size() && runner.work() < end; ++at) {
        const std::optional<Fixed> fixed = runner.fix({{step}, {repertoire_.probes[at]}});
        const Runner::Pin pin(runner, fixed ? &*fixed : nullptr);
        if (hashOfRun(*repertoire_.probes[at]) != alone[at]) return true;
      }
    }
    return false;
  }

  void addPrelude(const Calls& calls) {
    std::set<InstructionId> ran;
    crew_.first().watchCalls(calls, [&](const std::vector<InstructionId>& path) {
      ran.insert(path.begin(), path.end());
      return true;
    });
    for (const InstructionId id : ran) isReached_[id] = true;
    repertoire_.preludes.push_back({calls, {ran.begin(), ran.end()}});
  }

  /// The prelude with its last call made again and again: as it is, and with a new value in one
  /// input. A short one is also repeated as a whole.
  std::vector<Calls> repetitionsOf(const Calls& prelude) const {
    constexpr size_t mostCounted = 8;
    constexpr uint64_t longestCount = 300;
    const uint64_t most = mostCallsOf(context_);
    std::vector<Calls> all{prelude};
    all.back().back().times += most - std::min(most, callCountOf(prelude));
    if (prelude.size() > 1 && callCountOf(prelude) <= 3) {
      Calls& whole = all.emplace_back();
      for (uint64_t turns = most / callCountOf(prelude); turns > 0; --turns)
        whole.insert(whole.end(), prelude.begin(), prelude.end());
    }
    for (const Slot& slot : context_.space.interfaceSlots()) {
      const bool counts = slot.kind == SlotKind::Number || slot.kind == SlotKind::Text;
      if (callCountOf(prelude) > 1 || all.size() > mostCounted || !counts ||
          !context_.program.assumptions.empty())
        continue;
      Calls& calls = all.emplace_back();
      for (uint64_t count = 1; count <= std::min(most, longestCount); ++count) {
        calls.push_back({std::make_shared<Input>(
            counted(context_.space, slot, *prelude.front().input, count))});
      }
    }
    return all;
  }

  /// A counter can be tested by its remainder, to which no distance leads. So calls are repeated
  /// until the state is one that they have had, and what runs something new is a prelude.
  void repeat(size_t first) {
    using Novelty = std::pair<InstructionId, Calls>;
    std::vector<std::vector<Novelty>> novelties(repertoire_.preludes.size() - first);
    const auto isLeft = [&](GoalId id) { return !isReached_[goals_[id].site]; };
    if (std::ranges::none_of(openGoals(false), isLeft)) return;
    crew_.forEach(novelties.size(), [&](size_t at, Runner& runner) {
      const uint64_t end = runner.work() + work_ / 2 / novelties.size();
      const Calls& prelude = repertoire_.preludes[first + at].calls;
      std::set<InstructionId> seen;
      for (const Calls& calls : repetitionsOf(prelude)) {
        std::set<uint64_t> states;
        uint64_t count = 0;
        runner.watchCalls(calls, [&](const std::vector<InstructionId>& path) {
          ++count;
          for (const InstructionId id : path) {
            if (!isReached_[id] && seen.insert(id).second)
              novelties[at].emplace_back(id, firstOf(calls, count));
          }
          return runner.work() < end && (count < callCountOf(prelude) ||
                                         states.insert(stateHashOf(runner.machine())).second);
        });
      }
    });
    std::vector<Novelty> all;
    for (std::vector<Novelty>& some : novelties) std::ranges::move(some, std::back_inserter(all));
    std::ranges::stable_sort(all, {}, [](const Novelty& it) { return callCountOf(it.second); });
    for (const auto& [id, calls] : all) {
      if (!isReached_[id]) addPrelude(calls);
    }
  }

  void pursueAll(const std::vector<GoalId>& due, size_t firstPrelude) {
    const auto weightOf = [&](GoalId id) -> uint64_t {
      return goals_[id].purpose == Purpose::Rule && !merits_[id].isUsable() ? 4 : 1;
    };
    uint64_t weights = 0;
    for (const GoalId id : due) weights += weightOf(id);
    // The rules go first. The search stops once a share of its work has won nothing.
    std::vector<GoalId> order = due;
    std::ranges::stable_sort(order, {},
                             [&](GoalId id) { return weightOf(id) > 1 ? 0 : mixed(id.index, 0); });
    std::map<GoalId, CallCatch, std::greater<>> caught;
    uint64_t end = UINT64_MAX;
    for (size_t first = 0; first < order.size() && crew_.work() < end; first += goalsOfRound) {
      std::vector<CallCatch> round(std::min(goalsOfRound, order.size() - first));
      const uint64_t before = crew_.work();
      crew_.forEach(round.size(), [&](size_t at, Runner& runner) {
        const GoalId id = order[first + at];
        round[at] = pursueInCalls(runner, pool_, repertoire_, firstPrelude, id, merits_[id],
                                  work_ * weightOf(id) / weights);
      });
      if (end == UINT64_MAX && weightOf(order[first + round.size() - 1]) == 1)
        end = before + work_ / 6;
      for (size_t at = 0; at < round.size(); ++at) {
        if (!round[at].calls.empty() && end != UINT64_MAX) end = crew_.work() + work_ / 6;
        caught[order[first + at]] = std::move(round[at]);
      }
    }
    // The sequences of the sides, which come later among the goals, serve their rules too.
    for (auto& [id, its] : caught) take(id, its);
  }

  void take(GoalId id, CallCatch& caught) {
    uint64_t& needed = goals_[id].callsNeeded.emplace(goals_[id].callsNeeded.value_or(0));
    if (needed == 0) needed = caught.callsNeeded;
    const double fewest = nearest_[id].fewestSteps;
    if (caught.fewestSteps > 0 && (fewest == 0 || caught.fewestSteps < fewest))
      nearest_[id] = {caught.nearest, caught.fewestSteps};
    if (caught.calls.empty()) return;
    merits_[id] = caught.merit;
    const Duty duty = caught.choice.duties.front();
    for (Choice& choice : choices_)
      std::erase_if(choice.duties, [&](const Duty& old) { return old.goal == id; });
    Runner& runner = crew_.first();
    for (Choice& choice : choices_) {
      const Runner::Pin pin(runner, choice.fixed.get());
      if (choice.grade <= caught.merit.grade && runner.meets(choice.input, id, duty.shows))
        return choice.duties.push_back(duty);
    }
    choices_.push_back(std::move(caught.choice));
    addPrelude(caught.calls);
  }

  Context& context_;
  Store<GoalId, Goal>& goals_;
  Crew& crew_;
  const Pool& pool_;
  uint64_t work_;
  Store<GoalId, Merit> merits_;
  Store<GoalId, Nearest> nearest_;
  Store<InstructionId, bool> isReached_;
  Repertoire repertoire_;
  std::vector<Choice> choices_;
};

}  // namespace

std::vector<Choice> searchCalls(Context& context, Crew& crew, const Pool& pool) {
  if (context.decision.interface.state.empty()) return {};
  return CallSearch(context, crew, pool).run();
}

}  // namespace cobeq::search
