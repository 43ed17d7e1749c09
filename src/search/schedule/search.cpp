#include "schedule/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/mixed.hpp"
#include "cobeq/base/parallel.hpp"
#include "goals/disproof.hpp"
#include "schedule/agenda.hpp"
#include "schedule/scheduler.hpp"
#include "strategy/cheap_moves.hpp"
#include "strategy/pursuit.hpp"
#include "strategy/repair_flag.hpp"
#include "strategy/solve_together.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

/// An arm with this yield is always run.
constexpr double owed = 1e6;

/// For each need: the first and later tries of each strategy.
constexpr std::array<std::array<double, 2 * strategies>, needs> priors{{
    {0, 0, 0, 0, 9 * owed, 60, 3 * owed, 10, 50, 30, owed, 40},
    {9 * owed, 0, 0, 0, 5 * owed, 40, 0, 0, 40, 20, 50, 20},
    {8 * owed, 0, 0, 0, 8 * owed, 12, 0, 0, 8, 4, 12, 6},
    {0, 0, 0, 0, 2 * owed, 6, 0, 0, 4, 2, 4, 2},
    {0, 0, 12, 4, 20, 4, 0, 0, 6, 3, 6, 3},
    {0, 0, 12, 4, 20, 4, 0, 0, 8, 4, 8, 4},
    {20, 0, 3, 0, 16, 2, 0, 0, 2, 1.2, 2, 1.2},
    {0, 0, 0, 0, 6, 1.2, 0, 0, 1.2, 0, 1.2, 0},
}};

/// What it is worth to meet a goal, and again to show its fault.
double worthOf(const Goal& goal, const Merit& merit) {
  if (!merit.isUsable()) return 0;
  const double polish = merit.isFinal() ? (merit.grade == Grade::Clean ? 0.2 : 0.1) : 0;
  const double shown = merit.shows ? 1 + polish : 0;
  if (goal.purpose == Purpose::Rule || std::holds_alternative<AtBreach>(goal.aim))
    return 20 + 2 * shown;
  if (goal.purpose == Purpose::Boundary)
    return std::holds_alternative<AtTest>(goal.aim) ? 3 + 2 * shown : 0.5 + 1.5 * shown;
  return goal.purpose == Purpose::Mutant ? 2 * shown : shown;
}

class Search {
 public:
  Search(Context& context, Crew& crew)
      : context_(context),
        goals_(context.plan.goals),
        crew_(crew),
        pool_(context.plan),
        agenda_(context, pool_),
        scheduler_(priorsOfArms(), 1) {}

  Pool run() {
    for (Goal& goal : goals_) {
      const bool isBasic =
          goal.purpose <= Purpose::Boundary || std::holds_alternative<AtBreach>(goal.aim);
      if (context_.isFirstLook && !isBasic) goal.isAtRest = true;
    }
    prove([&](GoalId id) { return !goals_[id].edit || goals_[id].purpose <= Purpose::Boundary; },
          false);
    seed();
    searchWhileAbove(owed / 2);
    if (context_.isFirstLook) {
      searchWhileAbove(25);
    } else {
      searchFully();
    }
    withdrawProofs(context_, crew_.first(), pool_);
    return std::move(pool_);
  }

 private:
  using Task = std::function<void(Scout&)>;

  static std::vector<double> priorsOfArms() {
    std::vector<double> all;
    for (const auto& row : priors) all.insert(all.end(), row.begin(), row.end());
    return all;
  }

  void searchFully() {
    prove([&](GoalId id) { return goals_[id].edit && isReached(id); }, false);
    searchWhileAbove(15);
    prove([&](GoalId id) { return agenda_.needOf(id) == Need::Rule; }, true);
    widenTolerances(false);
    searchWhileAbove(1);
    widenTolerances(true);
    searchWhileAbove(1);
    crew_.report(context_.decision.name + ": proofs");
    prove([&](GoalId id) { return isWorthProving(id); }, true);
  }

  bool isReached(GoalId id) const { return !pool_.visitors[goals_[id].site].isEmpty(); }

  /// What no run has reached stands or falls with its rule. That a mutant is harmless matters only
  /// to say why a rule or side does not show.
  bool isWorthProving(GoalId id) const {
    const Goal& goal = goals_[id];
    const Progress& progress = pool_.progress[id];
    if (progress.witness || hasFailedProof_.contains(id)) return false;
    if (goal.purpose == Purpose::Rule) return !isReached(id);
    return isReached(id) && !goal.edit && goal.purpose == Purpose::Boundary &&
           progress.meeting.isEmpty();
  }

  void prove(const std::function<bool(GoalId)>& filter, bool hard) {
    std::vector<GoalId> due;
    for (const GoalId id : goals_.ids()) {
      if (isOpen(goals_[id], pool_.progress[id].merit) && filter(id)) due.push_back(id);
    }
    proveImpossible(context_, crew_, due, hard, &pool_);
    if (hard) hasFailedProof_.insert(due.begin(), due.end());
    refreshWanted();
  }

  /// A side that is proved only for valid data is watched, in case some run has it.
  void refreshWanted(GoalId id) {
    const Goal& goal = goals_[id];
    const Merit& merit = pool_.progress[id].merit;
    const bool canBeCleaner =
        merit.isFinal() && merit.grade > Grade::Clean && !context_.isFirstLook &&
        goal.impossible.empty() &&
        (goal.purpose == Purpose::Rule ||
         (goal.purpose == Purpose::Boundary && std::holds_alternative<AtTest>(goal.aim))) &&
        pool_.covered[context_.decision.start].tiers.back() != 0;
    const bool isDone = context_.isFirstLook && merit.isUsable() && pool_.progress[id].misses > 8;
    pool_.wanted.set(id, (isOpen(goal, merit) && !isDone) || canBeCleaner ||
                             (goal.boundary && goal.needsValidData));
  }
  void refreshWanted() {
    for (const GoalId id : goals_.ids()) refreshWanted(id);
  }

  void seed() {
    std::vector<Input> inputs = context_.seeds;
    std::ranges::move(context_.space.firstInputs(), std::back_inserter(inputs));
    // The plainest goes alone, so that it has the first claim on each goal.
    for (size_t first = 0, size = 1; first < inputs.size(); first += size, size = 1 + first / 8) {
      std::vector<Task> tasks;
      for (size_t at = first; at < std::min(first + size, inputs.size()); ++at)
        tasks.emplace_back([&, at](Scout& scout) {
          scout.visit(inputs[at], {.keeps = at <= context_.seeds.size()});
        });
      runRound(tasks);
    }
  }

  /// An arm's yield fades over this much work. It grows with the length of a run.
  uint64_t window() const {
    const uint64_t steps = std::clamp<uint64_t>(pool_.meanSteps(), 500, 8000);
    return static_cast<uint64_t>(500) * steps * context_.effort;
  }

  void searchWhileAbove(double floor) {
    withdrawProofs(context_, crew_.first(), pool_);
    refreshWanted();
    uint64_t nextRefresh = 0;
    for (bool isFresh = false;;) {
      if (crew_.work() >= nextRefresh) {
        nextRefresh = crew_.work() + 16 * agenda_.refresh();
        isFresh = true;
      }
      const auto arm = scheduler_.next(floor, [&](size_t at) { return agenda_.hasWork(at); });
      if (!arm && isFresh) return;
      if (arm) runArm(Arm::at(*arm));
      if (!arm) nextRefresh = 0;
      isFresh = false;
    }
  }

  /// Goals with one start share a task.
  std::vector<Task> sharedTasks(Arm arm) {
    constexpr size_t goalsOfTask = 32;
    std::map<SampleId, std::vector<GoalId>> byStart;
    uint32_t variant = 0;
    const bool isOwed =
        priors[static_cast<size_t>(arm.need)][2 * static_cast<size_t>(arm.strategy)] >= owed &&
        !arm.isRetry;
    for (const GoalId id : agenda_.take(arm, isOwed ? 192 : 16)) {
      variant = agenda_.triesOf(id, arm.strategy) - 1;
      if (arm.strategy == Strategy::Splice) {
        byStart[pool_.meeting(id, goals_[id]).best()].push_back(id);
        continue;
      }
      if (arm.strategy == Strategy::Follow) {
        byStart[agenda_.leadOf(id)].push_back(id);
        continue;
      }
      const std::vector<SampleId> starts = startsOf(context_, pool_, id, variant / 2, 0);
      if (variant < starts.size()) byStart[starts[variant]].push_back(id);
    }
    std::vector<Task> tasks;
    for (const auto& [start, all] : byStart) {
      for (size_t first = 0; first < all.size(); first += goalsOfTask) {
        std::vector<GoalId> goals(all.begin() + first,
                                  all.begin() + std::min(first + goalsOfTask, all.size()));
        tasks.emplace_back([=, this, start = start, goals = std::move(goals)](Scout& scout) {
          const Sample& sample = pool_.samples[start];
          arm.strategy == Strategy::Splice ? spliceTails(scout, sample, goals)
                                           : solveTogether(scout, sample, goals, variant);
        });
      }
    }
    return tasks;
  }

  /// Many goals wait for one flag, which is repaired once for each try.
  std::vector<Task> repairs(Arm arm) {
    std::vector<Task> tasks;
    for (const GoalId id : agenda_.take(arm, 1)) {
      const std::vector<SampleId> starts = startsOf(context_, pool_, id, 0, 0);
      if (starts.empty()) continue;
      const InstructionId setter = flagSetterOf(crew_.first(), pool_.samples[starts.front()], id);
      if (!setter || !repaired_.emplace(setter, arm.isRetry).second) continue;
      tasks.emplace_back([this, setter, start = starts.front()](Scout& scout) {
        repairFlag(scout, pool_.samples[start], setter);
      });
    }
    return tasks;
  }

  /// Each further try at a goal gets more work, and slower solvers.
  std::vector<Task> singleTasks(Arm arm) {
    constexpr size_t tasksOfRound = 4;
    std::vector<Task> tasks;
    for (const GoalId id : agenda_.take(arm, tasksOfRound)) {
      const uint32_t tries = agenda_.triesOf(id, arm.strategy) - 1;
      const uint64_t work = window() / context_.effort /
                                static_cast<uint64_t>(arm.strategy == Strategy::Cheap ? 16 : 12)
                            << std::min(tries, 3U);
      tasks.emplace_back([=](Scout& scout) {
        arm.strategy == Strategy::Cheap
            ? tryCheapMoves(scout, id, tries, work)
            : pursue(
                  scout, id,
                  {std::min(tries + (arm.need == Need::Rule ? 0 : (uint32_t)1), 3U), work, tries});
      });
    }
    return tasks;
  }

  void runArm(Arm arm) {
    const uint64_t before = crew_.work();
    const size_t reached = reached_;
    const double gain = runRound(arm.strategy <= Strategy::Solve    ? sharedTasks(arm)
                                 : arm.strategy == Strategy::Repair ? repairs(arm)
                                                                    : singleTasks(arm));
    const uint64_t work = crew_.work() - before + 200;
    scheduler_.setWindow(window());
    if (scheduler_.yieldOf(arm.index()) < owed) scheduler_.record(arm.index(), gain, work);
    scheduler_.revive(static_cast<double>(reached_ - reached) / 40);
    crew_.report(fmt::format("{}: {} of {} rules", context_.decision.name, reached_,
                             context_.decision.rules.size()));
  }

  /// Returns its gain.
  double runRound(const std::vector<Task>& tasks) {
    std::vector<Haul> hauls(tasks.size());
    crew_.forEach(tasks.size(), [&](size_t at, Runner& runner) {
      Scout scout(runner, pool_, mixed(rounds_, at));
      tasks[at](scout);
      hauls[at] = scout.take();
    });
    ++rounds_;
    double gain = 0;
    for (const Haul& haul : hauls) {
      for (const StreamId stream : haul.endless) context_.tails.markEndless(stream);
      for (const auto& [id, cost] : haul.misses) pool_.progress[id].misses += cost;
      for (const auto& [id, slice] : haul.refuted) pool_.progress[id].refuted.push_back(slice);
      for (const Find& find : haul.finds) gain += add(find);
      if (!context_.isFirstLook) continue;
      for (const auto& [id, cost] : haul.misses) refreshWanted(id);
    }
    return gain;
  }

  double add(const Find& find) {
    double gain = 0;
    const Survey& survey = find.survey;
    const auto isNew = [&](const Visit& visit) { return pool_.visitors[visit.at].isEmpty(); };
    if (std::ranges::any_of(find.visits, isNew)) gain += 5;
    const SampleId sample = pool_.add(context_, find);
    if (survey.grade <= Grade::Unconfirmable) {
      context_.tails.learn(context_.space.streams(), survey.input, find.asks, survey.outcome.steps,
                           survey.outcome.ending == machine::Ending::Abend);
    }
    InstructionId led;
    for (const Claim& claim : find.claims) {
      const Goal& goal = goals_[claim.goal];
      const Merit old = pool_.progress[claim.goal].merit;
      if (!pool_.credit(claim, goal.site, sample)) continue;
      gain += worthOf(goal, claim.merit) - worthOf(goal, old);
      if (goal.purpose == Purpose::Rule && !old.isUsable()) ++reached_;
      refreshWanted(claim.goal);
      if (claim.merit.shows && !old.shows && std::exchange(led, goal.site) != goal.site)
        agenda_.lead(goal.site, sample);
    }
    return gain;
  }

  /// A value that no input has given after a real try is taken not to occur: the nearest will do.
  /// Thresholds wait for the last try, since only the exact value catches one that is a step off.
  void widenTolerances(bool thresholdsToo) {
    std::vector<Task> tasks;
    for (const GoalId id : goals_.ids()) {
      Goal& goal = goals_[id];
      const Progress& progress = pool_.progress[id];
      const double fewest = progress.approach.fewestSteps;
      const auto* test = std::get_if<AtTest>(&goal.aim);
      const bool isThreshold = test != nullptr && test->want != Want::Beside;
      if (!isOpen(goal, progress.merit) || fewest == 0 || (isThreshold && !thresholdsToo)) continue;
      // Any other value will do for one that is met, but does not show.
      const double tolerance =
          progress.witness && !isThreshold ? 1e30 : fewest * (fewest > 1e14 ? 2 : 1);
      if (tolerance <= goal.tolerance) continue;
      goal.tolerance = tolerance;
      goal.loosen();
      agenda_.reopen(id);
      pool_.progress[id].misses = 0;
      tasks.emplace_back([this, id](Scout& scout) {
        scout.visit(pool_.samples[pool_.progress[id].closest].input, {.goal = id, .keeps = true});
      });
    }
    runRound(tasks);
    scheduler_.revive(static_cast<double>(tasks.size()) / 200);
  }

  Context& context_;
  Store<GoalId, Goal>& goals_;
  Crew& crew_;
  Pool pool_;
  Agenda agenda_;
  Scheduler scheduler_;
  uint64_t rounds_ = 0;
  size_t reached_ = 0;  ///< Rules.
  std::set<std::pair<InstructionId, bool>> repaired_;
  std::set<GoalId> hasFailedProof_;
};

}  // namespace

Crew::Crew(const Context& context, size_t threads, std::function<void(std::string_view)> progress)
    : progress_(std::move(progress)) {
  while (runners_.size() < threads) runners_.push_back(std::make_unique<Runner>(context));
}

void Crew::forEach(size_t count, const std::function<void(size_t, Runner&)>& work) {
  parallelFor(count, runners_.size(),
              [&](size_t index, size_t worker) { work(index, *runners_[worker]); });
}

uint64_t Crew::work() const {
  uint64_t work = 0;
  for (const auto& runner : runners_) work += runner->work();
  return work;
}

Pool search(Context& context, Crew& crew) { return Search(context, crew).run(); }

}  // namespace cobeq::search
