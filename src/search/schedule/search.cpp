#include "schedule/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/parallel.hpp"
#include "goals/disproof.hpp"
#include "strategy/lengthen_files.hpp"
#include "strategy/pass_validation.hpp"
#include "strategy/pursuit.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

struct Level {
  uint32_t tries = 0;  ///< For a boundary; a rule gets more.
  uint64_t work = 0;   ///< Times the scale, and shared among the open goals.
};
constexpr std::array<Level, 4> levels{{{6, 0}, {150, 10'000}, {1000, 15'000}, {6000, 20'000}}};
/// The work grows with the length of a run, between these.
constexpr uint64_t leastScale = 3000;
constexpr uint64_t mostMeanSteps = 8000;
/// A few hopeless goals do not get the work of many.
constexpr uint64_t leastWeights = 120;
/// Goals that run against one state of the pool. It does not depend on the number of threads.
constexpr size_t roundSize = 48;
/// A first look gets work for each rule, as if there were from 25 to 300.
constexpr uint64_t firstWorkForRule = 200'000;

/// Of the goals that stay open, rules, thresholds and mutants can often be met, and the others
/// usually not.
uint32_t weightOf(const Goal& goal, const Progress& progress) {
  const bool isMet = progress.merit.isUsable();
  if (goal.purpose == Purpose::Rule || std::holds_alternative<AtBreach>(goal.aim))
    return isMet ? 3 : 16;
  if (goal.purpose == Purpose::Boundary && !std::holds_alternative<AtStore>(goal.aim))
    return isMet ? 4 : 16;
  // A field of another width mostly survives because no value comes near its limit.
  const bool isOfWidth = goal.message.kind == Says::Wider || goal.message.kind == Says::Narrower;
  return goal.purpose == Purpose::Mutant && !isOfWidth ? 8 : 1;
}

/// A value that is hard to bring to some place usually cannot be there.
uint32_t lastLevelOf(const Goal& goal) {
  if (goal.purpose != Purpose::Extra || goal.edit || std::holds_alternative<AtBreach>(goal.aim))
    return levels.size() - 1;
  return std::holds_alternative<AtValue>(goal.aim) ? 1 : 2;
}

class Search {
 public:
  Search(Context& context, Crew& crew)
      : context_(context),
        goals_(context.plan.goals),
        crew_(crew),
        pool_(context.program.instructions.size(), goals_.size()),
        attempts_(goals_.size()),
        wanted_(goals_.size()) {}

  Pool run() {
    for (Goal& goal : goals_) {
      const bool isBasic =
          goal.purpose <= Purpose::Boundary || std::holds_alternative<AtBreach>(goal.aim);
      if (context_.isFirstLook && !isBasic) goal.isAtRest = true;
    }
    proveImpossible(context_, crew_, openGoals([](GoalId) { return true; }), false);
    refreshWanted();
    for (const Input& seed : context_.seeds) pool_.add(crew_.first().survey(seed, wanted_));
    for (const auto& inputs : {context_.space.plainInputs(), context_.space.unusualInputs()}) {
      for (Input input : inputs) {
        crew_.first().settle(input);
        pool_.add(crew_.first().survey(input, wanted_));
      }
    }
    context_.isFirstLook ? lookOnce() : searchFully();
    withdrawProofs(context_, crew_.first(), pool_);
    return std::move(pool_);
  }

 private:
  struct Attempts {
    uint32_t count = 0;
    uint32_t quick = 0;  ///< At level 0.
  };

  void searchFully() {
    // Most mutants fall to the witnesses of rules and boundaries, so those have a start.
    sweep();
    passingValidation(crew_, pool_, wanted_);
    refreshWanted();
    sweep();
    pursueAll(openGoals([&](GoalId id) { return isDue(id); }), 1);
    sweep();
    grow(crew_, pool_, wanted_);
    mutantsAreDue_ = true;
    pursueAll(openGoals([&](GoalId id) {
                return isReached(id) && !goals_[id].boundary && goals_[id].edit;
              }),
              0, true);
    sweep();
    crew_.report(context_.decision.name + ": proofs");
    proveImpossible(context_, crew_, openGoals([&](GoalId id) { return isWorthProving(id); }), true,
                    &pool_);
    widenTolerances(false);
    for (uint32_t level = 1; level < levels.size(); ++level) {
      const std::vector<GoalId> due =
          openGoals([&](GoalId id) { return isDue(id) && level <= lastLevelOf(goals_[id]); });
      pursueAll(due, level);
      isStalled_ = level > 1 && std::ranges::all_of(due, [&](GoalId id) { return isOpen(id); });
      sweep();
    }
    const std::vector<GoalId> widened = widenTolerances(true);
    sweep();
    pursueAll(openGoals([&](GoalId id) { return std::ranges::binary_search(widened, id); }), 1);
  }

  /// Goes for the rules that no run has reached, the cheapest way first. What runs have met on the
  /// way is taken as it is.
  void lookOnce() {
    mutantsAreDue_ = true;
    withdrawProofs(context_, crew_.first(), pool_);
    const auto pursuesNext = [&](uint32_t level) {
      const std::vector<GoalId> due = openGoals([&](GoalId id) {
        return goals_[id].purpose == Purpose::Rule && !isReached(id) && isNearlyReached(id) &&
               attempts_[id].count <= level;
      });
      pursueAll(due, level);
      return !due.empty();
    };
    while (!isSpent() && (pursuesNext(0) || pursuesNext(1) || wave() || pursuesNext(2))) continue;
    const auto isUnclaimed = [&](GoalId id) {
      const Progress& progress = pool_.progress[id];
      return !progress.merit.isUsable() &&
             (goals_[id].purpose == Purpose::Rule ? isReached(id) : !progress.meeting.isEmpty());
    };
    pursueAll(openGoals(isUnclaimed), 0, true);
  }

  bool isSpent() const {
    const size_t rules = std::clamp<size_t>(context_.decision.rules.size(), 25, 300);
    return context_.isFirstLook && crew_.work() >= rules * firstWorkForRule;
  }

  /// A run has been in the arm that the site is in, or that calls it.
  bool isNearlyReached(GoalId id) const {
    InstructionId site = context_.decision.dominator[goals_[id].site];
    while (site && pool_.visitors[site].isEmpty()) {
      if (std::holds_alternative<program::Enter>(context_.program.instructions[site].operation))
        return false;
      site = context_.decision.dominator[site];
    }
    return true;
  }

  bool isOpen(GoalId id) const {
    const Goal& goal = goals_[id];
    const Progress& progress = pool_.progress[id];
    if (std::holds_alternative<AtHazard>(goal.aim) && !progress.meeting.isEmpty() &&
        attempts_[id].count > 1)
      return false;
    const bool isAllItCanBe = !goal.hidden.empty() && progress.merit.grade <= Grade::Doubtful;
    return goal.impossible.empty() && !goal.isAtRest && !progress.merit.isFinal() && !isAllItCanBe;
  }
  bool isReached(GoalId id) const { return !pool_.visitors[goals_[id].site].isEmpty(); }
  /// What no run has reached stands or falls with its rule.
  bool isWorthProving(GoalId id) const {
    const Progress& progress = pool_.progress[id];
    const Goal& goal = goals_[id];
    return !progress.witness && (goal.purpose == Purpose::Rule || isReached(id)) &&
           (goal.edit ? goal.purpose != Purpose::Extra : progress.meeting.isEmpty());
  }
  bool isDue(GoalId id) const {
    const Purpose purpose = goals_[id].purpose;
    return purpose == Purpose::Rule ||
           (isReached(id) && (mutantsAreDue_ || purpose == Purpose::Boundary));
  }
  std::vector<GoalId> openGoals(const std::function<bool(GoalId)>& filter) const {
    std::vector<GoalId> open;
    for (const GoalId id : goals_.ids()) {
      if (isOpen(id) && filter(id)) open.push_back(id);
    }
    return open;
  }

  void refreshWanted() {
    for (const GoalId id : goals_.ids())
      wanted_[id.index] = isOpen(id) || (goals_[id].boundary && goals_[id].needsValidData);
  }

  /// Quick pursuits spread through the program in waves, as far as they can.
  void sweep() {
    withdrawProofs(context_, crew_.first(), pool_);
    while (wave()) continue;
  }

  /// Tests come first. Returns whether any goal was left for it.
  bool wave() {
    const auto isFresh = [&](GoalId id) {
      return isDue(id) && isReached(id) && attempts_[id].quick == 0;
    };
    const auto isTest = [&](GoalId id) {
      return goals_[id].purpose == Purpose::Boundary &&
             std::holds_alternative<AtTest>(goals_[id].aim);
    };
    std::vector<GoalId> due = openGoals([&](GoalId id) { return isTest(id) && isFresh(id); });
    if (due.empty()) due = openGoals(isFresh);
    pursueAll(due, 0);
    return !due.empty();
  }

  /// A value that no input has given after a real try is taken not to occur: the nearest will do.
  /// Thresholds wait for the last try, since only the exact value catches one that is a step off.
  std::vector<GoalId> widenTolerances(bool thresholdsToo) {
    std::vector<GoalId> widened;
    for (const GoalId id : goals_.ids()) {
      Goal& goal = goals_[id];
      const Progress& progress = pool_.progress[id];
      const auto* test = std::get_if<AtTest>(&goal.aim);
      const bool isThreshold = test != nullptr && test->want != Want::Beside;
      if (!isOpen(id) || progress.fewestSteps == 0 || (isThreshold && !thresholdsToo)) continue;
      // Any other value will do for one that is met, but does not show.
      const double tolerance = progress.witness && !isThreshold ? 1e30 : progress.fewestSteps;
      if (tolerance <= goal.tolerance) continue;
      goal.tolerance = tolerance;
      goal.loosen();
      attempts_[id].quick = 0;
      widened.push_back(id);
    }
    return widened;
  }
  /// With `looksOnly`, the inputs of the pool are tried as they are.
  void pursueAll(const std::vector<GoalId>& due, uint32_t level, bool looksOnly = false) {
    const uint64_t scale =
        std::max(leastScale, 3 * std::min(pool_.meanSteps(), mostMeanSteps)) * context_.effort;
    uint64_t weights = 0;
    for (const GoalId id : due) weights += weightOf(goals_[id], pool_.progress[id]);
    weights = std::max(weights, leastWeights * scale / leastScale / context_.effort);
    // Neighbours in the plan learn from each other, so a round takes goals that are far apart.
    const size_t size = context_.isFirstLook ? roundSize / 6 : roundSize;
    const size_t rounds = (due.size() + size - 1) / size;
    for (size_t round = 0; round < rounds && (looksOnly || !isSpent()); ++round) {
      std::vector<std::pair<GoalId, Allowance>> tasks;
      for (size_t at = round; at < due.size(); at += rounds) {
        const GoalId id = due[at];
        const uint32_t weight = weightOf(goals_[id], pool_.progress[id]);
        Allowance allowance{level, std::max(levels[level].tries * std::min(weight, 8U) / 2, 3U),
                            150'000, attempts_[id].count};
        if (level > 0) {
          allowance.tries *= context_.effort;
          allowance.work = levels[level].work * scale * weight / weights / (isStalled_ ? 4 : 1);
        }
        if (context_.isFirstLook) allowance.work = std::min(allowance.work, 2 * firstWorkForRule);
        if (looksOnly) allowance.tries = 0;
        tasks.emplace_back(id, allowance);
        ++attempts_[id].count;
        attempts_[id].quick += level == 0 && !looksOnly ? 1 : 0;
      }
      runRound(tasks);
      crew_.report(fmt::format("{}: pass {}, {} of {} goals", context_.decision.name, level + 1,
                               (round + 1) * due.size() / rounds, due.size()));
    }
  }

  void runRound(const std::vector<std::pair<GoalId, Allowance>>& tasks) {
    struct Result {
      Catch caught;
      std::vector<Survey> surveys;
    };
    std::vector<Result> results(tasks.size());
    crew_.forEach(tasks.size(), [&](size_t at, Runner& runner) {
      Result& result = results[at];
      result.caught = pursue(runner, pool_, tasks[at].first, tasks[at].second);
      if (result.caught.witness) result.caught.others.push_back(*result.caught.witness);
      for (const Input& input : result.caught.others) {
        const bool isKnown =
            pool_.find(input) || std::ranges::count(result.surveys, input, &Survey::input) > 0;
        if (!isKnown) result.surveys.push_back(runner.survey(input, wanted_));
      }
    });
    for (size_t at = 0; at < tasks.size(); ++at) {
      const GoalId id = tasks[at].first;
      for (Survey& survey : results[at].surveys) pool_.add(std::move(survey));
      const Catch& caught = results[at].caught;
      if (caught.witness)
        pool_.credit(id, goals_[id].site, pool_.find(*caught.witness), caught.merit);
      wanted_[id.index] = isOpen(id);
    }
  }

  Context& context_;
  Store<GoalId, Goal>& goals_;
  Crew& crew_;
  Pool pool_;
  Store<GoalId, Attempts> attempts_;
  std::vector<bool> wanted_;
  bool mutantsAreDue_ = false;
  bool isStalled_ = false;  ///< A whole level has won nothing, so the next is not worth much.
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
