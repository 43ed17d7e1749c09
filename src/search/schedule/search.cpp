#include "schedule/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/mixed.hpp"
#include "cobeq/base/parallel.hpp"
#include "goals/disproof.hpp"
#include "schedule/leftovers.hpp"
#include "schedule/meant_losses.hpp"
#include "schedule/priors.hpp"
#include "schedule/tasks.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

using prove::Depth;

class Search {
 public:
  Search(Context& context, Crew& crew)
      : context_(context),
        goals_(context.plan.goals),
        crew_(crew),
        pool_(context.plan),
        agenda_(context, pool_),
        scheduler_(makeScheduler()),
        budget_(context, pool_),
        tasks_(crew.first(), pool_, agenda_, budget_) {}

  /// Nothing if it has found a loss that the program means, by which all grades are out of date.
  std::optional<Pool> run() {
    for (Goal& goal : goals_) {
      const bool isBasic =
          goal.purpose <= Purpose::Boundary || std::holds_alternative<AtBreach>(goal.aim);
      if (context_.isFirstLook && !isBasic) goal.isAtRest = true;
    }
    prove([&](GoalId id) { return !goals_[id].edit || goals_[id].purpose <= Purpose::Boundary; },
          Depth::Quick);
    seed();
    searchIn(Phase::Owed);
    if (!context_.isFirstLook)
      prove([&](GoalId id) { return goals_[id].edit && isReached(id); }, Depth::Quick);
    if (addMeantLosses(context_, crew_.first(), pool_)) return std::nullopt;
    searchIn(context_.isFirstLook ? Phase::FirstLook : Phase::Easy);
    if (addMeantLosses(context_, crew_.first(), pool_)) return std::nullopt;
    if (!context_.isFirstLook) searchFully();
    withdrawProofs(context_, crew_.first(), pool_);
    return std::move(pool_);
  }

 private:
  void searchFully() {
    prove([&](GoalId id) { return agenda_.needOf(id) == Need::Rule; }, Depth::Brief);
    widenTolerances(false);
    searchIn(Phase::Full);
    widenTolerances(true);
    searchIn(Phase::Full);
    crew_.report(context_.decision.name + ": proofs");
    proveLeftovers(context_, crew_, pool_, agenda_);
    refreshWanted();
  }

  bool isReached(GoalId id) const { return !pool_.visitors[goals_[id].site].isEmpty(); }

  void prove(const std::function<bool(GoalId)>& filter, Depth depth) {
    proveImpossible(context_, crew_, openGoals(context_, pool_, filter), depth, &pool_);
    proved_ = std::ranges::count_if(goals_, [](const Goal& goal) {
      return goal.purpose == Purpose::Rule && !goal.impossible.empty();
    });
    refreshWanted();
  }

  /// A side that is proved only for valid data is watched, in case some run has it.
  void refreshWanted(GoalId id) {
    const Goal& goal = goals_[id];
    const Merit& merit = pool_.progress[id].merit;
    const bool isPlainlyNamed =
        goal.purpose == Purpose::Rule ||
        (goal.purpose == Purpose::Boundary && std::holds_alternative<AtTest>(goal.aim));
    const bool canBeCleaner =
        merit.isUsable() && !context_.isFirstLook && goal.impossible.empty() && !goal.isAtRest &&
        (classOf(merit.grade) > mildestFor(context_, pool_, id) ||
         (merit.isFinal() && isPlainlyNamed && (isOrdinary(merit.grade) || isMixed(merit.grade)) &&
          merit.grade > Grade::Clean && pool_.covered[context_.decision.start].tiers.back() != 0));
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

  void searchIn(Phase phase) {
    withdrawProofs(context_, crew_.first(), pool_);
    refreshWanted();
    uint64_t nextRefresh = 0;
    for (bool isFresh = false;;) {
      if (crew_.work() >= nextRefresh) {
        nextRefresh = crew_.work() + 16 * agenda_.refresh();
        isFresh = true;
      }
      budget_.update(crew_.work() - firstWork_, reached_ + proved_);
      const auto arm = scheduler_.next([&](size_t at) {
        return agenda_.hasWork(at) ? budget_.floorOf(Arm::at(at), phase) : INFINITY;
      });
      if (!arm && isFresh) return;
      if (arm) runArm(Arm::at(*arm));
      if (!arm) nextRefresh = 0;
      isFresh = false;
    }
  }

  void runArm(Arm arm) {
    const uint64_t before = crew_.work();
    pool_.thrift = budget_.thrift();
    const size_t reached = reached_;
    const double gain = runRound(tasks_.of(arm));
    const uint64_t work = crew_.work() - before + 200;
    if (!isOwed(arm)) scheduler_.record(arm.index(), gain, budget_.scaled(work));
    scheduler_.forget(static_cast<double>(reached_ - reached) / 40);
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
    if (survey.grade <= Grade::Worst) {
      context_.tails.learn(context_.space.streams(), survey.input, find.asks, survey.outcome.steps,
                           survey.outcome.ending == machine::Ending::Abend);
    }
    InstructionId led;
    std::vector<analysis::RuleId> carriers;
    bool isExtended = false;
    for (const Claim& claim : find.claims) {
      const Goal& goal = goals_[claim.goal];
      const Merit old = pool_.progress[claim.goal].merit;
      if (!pool_.credit(claim, goal.site, sample)) continue;
      gain += std::max(worthOf(goal, claim.merit) - worthOf(goal, old), 0.0);
      if (goal.purpose == Purpose::Rule && !old.isUsable()) {
        ++reached_;
        agenda_.retrySiblings(goal.rule);
        if (!std::exchange(isExtended, true)) agenda_.extendFrom(claim.goal);
      }
      refreshWanted(claim.goal);
      if (claim.merit.shows && !old.shows && std::exchange(led, goal.site) != goal.site)
        agenda_.leadAround(goal.site, sample);
      if (claim.merit.shows && !old.shows && goal.purpose == Purpose::Rule &&
          goal.fault != Fault::None)
        carriers.push_back(goal.rule);
    }
    if (!carriers.empty()) carry(carriers, find, sample);
    return gain;
  }

  /// The sample is the first to show the faults of these rules, so it may carry their goals' too.
  void carry(std::span<const analysis::RuleId> rules, const Find& find, SampleId sample) {
    std::vector<InstructionId> visited = mapped(find.visits, &Visit::at);
    std::ranges::sort(visited);
    for (const analysis::RuleId rule : rules) {
      for (const GoalId id : agenda_.goalsAround(rule)) {
        if (!pool_.wanted.has(id) || !std::ranges::binary_search(visited, goals_[id].site))
          continue;
        if (!pool_.progress[id].carrier) pool_.progress[id].carrier = sample;
        agenda_.lead(id, sample);
      }
    }
  }

  /// A value that no input has given after a real try is taken not to occur: the nearest will do.
  /// Thresholds wait for the last try, since only the exact value catches one that is a step off.
  void widenTolerances(bool thresholdsToo) {
    if (budget_.isSpent()) return;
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
    scheduler_.forget(static_cast<double>(tasks.size()) / 200);
  }

  Context& context_;
  Store<GoalId, Goal>& goals_;
  Crew& crew_;
  Pool pool_;
  Agenda agenda_;
  Scheduler scheduler_;
  Budget budget_;
  Tasks tasks_;
  uint64_t firstWork_ = crew_.work();
  uint64_t rounds_ = 0;
  size_t reached_ = 0;  ///< Rules.
  size_t proved_ = 0;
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

Pool search(Context& context, Crew& crew) {
  while (true) {
    if (std::optional<Pool> pool = Search(context, crew).run()) return std::move(*pool);
  }
}

}  // namespace cobeq::search
