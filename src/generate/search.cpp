#include "search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "cobeq/base/parallel.hpp"
#include "pursuit.hpp"

namespace cobeq::generate {
namespace {

using program::InstructionId;

struct Level {
  uint32_t tries = 0;  ///< For a boundary; a rule gets more.
  uint64_t work = 0;   ///< For each instruction of the decision, shared among the open goals.
};
constexpr std::array<Level, 4> levels{{{6, 0}, {150, 10'000}, {1000, 15'000}, {6000, 20'000}}};
/// A small decision gets the work of one of this many instructions.
constexpr uint64_t leastInstructions = 3000;
/// Goals that run against one state of the pool. It does not depend on the number of threads.
constexpr size_t roundSize = 48;

uint32_t weightOf(const Goal& goal, const Progress& progress) {
  if (goal.purpose == Purpose::Rule) return progress.merit.isUsable() ? 4 : 16;
  return goal.purpose == Purpose::Extra ? 1 : 2;
}

class Search {
 public:
  Search(Context& context, Crew& crew)
      : context_(context),
        goals_(context.plan.goals),
        crew_(crew),
        pool_(context.program.instructions.size(), goals_.size()),
        attempts_(goals_.size()),
        wanted_(goals_.size()) {
    const auto connected =
        std::count(context.decision.connected.begin(), context.decision.connected.end(), true);
    size_ = std::max<uint64_t>(connected, leastInstructions) * context.effort;
  }

  Pool run() {
    proveImpossible(context_, crew_);
    refreshWanted();
    for (const Input& input : context_.space.plainInputs())
      pool_.add(crew_.first().survey(input, wanted_));
    sweep();
    for (uint32_t level = 1; level < levels.size(); ++level) {
      if (level == 2)
        proveImpossible(context_, crew_, openGoals([&](GoalId id) {
                          const Progress& progress = pool_.progress[id];
                          return !progress.witness &&
                                 (progress.meeting.isEmpty() || goals_[id].edit);
                        }));
      widenTolerances(level);
      const size_t visited = pool_.visitedCount;
      pursueAll(openGoals([&](GoalId id) {
                  return isReached(id) || goals_[id].purpose == Purpose::Rule;
                }),
                level);
      if (pool_.visitedCount > visited) sweep();
    }
    widenTolerances(levels.size());
    sweep();
    return std::move(pool_);
  }

 private:
  struct Attempts {
    uint32_t count = 0;
    uint32_t quick = 0;    ///< At level 0.
    uint32_t version = 0;  ///< Of the pool's lists for it, at the last attempt.
  };

  bool isOpen(GoalId id) const {
    const Goal& goal = goals_[id];
    const Progress& progress = pool_.progress[id];
    if (std::holds_alternative<AtHazard>(goal.aim) && !progress.meeting.isEmpty() &&
        attempts_[id].count > 1)
      return false;
    return goal.impossible.empty() && !progress.merit.isFinal();
  }
  bool isReached(GoalId id) const { return !pool_.visitors[goals_[id].site].isEmpty(); }
  uint32_t versionOf(GoalId id) const {
    return pool_.visitors[goals_[id].site].version() + pool_.progress[id].meeting.version();
  }

  std::vector<GoalId> openGoals(const std::function<bool(GoalId)>& filter) const {
    std::vector<GoalId> open;
    for (const GoalId id : goals_.ids()) {
      if (isOpen(id) && filter(id)) open.push_back(id);
    }
    return open;
  }

  void refreshWanted() {
    for (const GoalId id : goals_.ids()) wanted_[id.index] = isOpen(id);
  }

  /// Quick pursuits spread through the program in waves, tests first, as far as they can.
  void sweep() {
    const auto isDue = [&](GoalId id) {
      const Attempts& attempts = attempts_[id];
      return isReached(id) &&
             (attempts.quick == 0 || (attempts.quick < 2 && attempts.version != versionOf(id)));
    };
    const auto isTest = [&](GoalId id) {
      return goals_[id].purpose == Purpose::Boundary &&
             std::holds_alternative<AtTest>(goals_[id].aim);
    };
    for (std::vector<GoalId> due{GoalId()}; !due.empty();) {
      due =
          openGoals([&](GoalId id) { return isTest(id) && isDue(id) && attempts_[id].quick == 0; });
      if (due.empty())
        due = openGoals(
            [&](GoalId id) { return goals_[id].purpose <= Purpose::Boundary && isDue(id); });
      if (due.empty())
        due = openGoals([&](GoalId id) { return isDue(id) && attempts_[id].quick == 0; });
      pursueAll(due, 0);
    }
  }

  /// A value that no input has given after a real try is taken not to occur: the nearest will do.
  void widenTolerances(uint32_t level) {
    for (const GoalId id : goals_.ids()) {
      Goal& goal = goals_[id];
      const Progress& progress = pool_.progress[id];
      const auto* test = std::get_if<AtTest>(&goal.aim);
      const bool isThreshold = test != nullptr && test->want != Want::Beside;
      if (!isOpen(id) || progress.fewestSteps == 0 || level < (isThreshold ? 3 : 1)) continue;
      // A side that is met but does not show keeps its witness until the end.
      const bool isStuck = progress.witness && (!isThreshold || level > 3);
      const double tolerance = isStuck && !isThreshold ? 1e30 : progress.fewestSteps;
      if (tolerance <= goal.tolerance || (progress.witness && !isStuck)) continue;
      goal.tolerance = tolerance;
      attempts_[id].quick = 0;
    }
  }

  void pursueAll(const std::vector<GoalId>& due, uint32_t level) {
    const auto t0 = std::chrono::steady_clock::now();
    uint64_t weights = 0;
    for (const GoalId id : due) weights += weightOf(goals_[id], pool_.progress[id]);
    // Neighbours in the plan learn from each other, so a round takes goals that are far apart.
    const size_t rounds = (due.size() + roundSize - 1) / roundSize;
    for (size_t round = 0; round < rounds; ++round) {
      std::vector<std::pair<GoalId, Allowance>> tasks;
      for (size_t at = round; at < due.size(); at += rounds) {
        const GoalId id = due[at];
        const uint32_t weight = weightOf(goals_[id], pool_.progress[id]);
        const uint64_t work = level == 0 ? 400'000 : levels[level].work * size_ * weight / weights;
        tasks.push_back({id,
                         {level,
                          std::max(levels[level].tries * std::min(weight, 8U) / 2, 3U) *
                              (level == 0 ? 1 : context_.effort),
                          work, attempts_[id].count}});
        attempts_[id] = {attempts_[id].count + 1, attempts_[id].quick + (level == 0 ? 1 : 0),
                         versionOf(id)};
      }
      runRound(tasks);
      crew_.report(fmt::format("{}: pass {}, {} of {} goals", context_.decision.name, level + 1,
                               (round + 1) * due.size() / rounds, due.size()));
    }
    if (getenv("COBEQ_DEBUG") && !due.empty()) {
      std::array<int, 4> open{};
      std::array<int, 4> all{};
      for (const GoalId id : goals_.ids()) {
        open[(int)goals_[id].purpose] += isOpen(id);
        all[(int)goals_[id].purpose]++;
      }
      fmt::print(stderr,
                 "level {} due {} samples {} visited {} open {}/{} {}/{} {}/{} {}/{} {:.2f}s\n",
                 level, due.size(), pool_.samples.size(), pool_.visitedCount, open[0], all[0],
                 open[1], all[1], open[2], all[2], open[3], all[3],
                 std::chrono::duration<double>(std::chrono::steady_clock::now() - t0).count());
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
  uint64_t size_ = 0;
};

std::optional<prove::Proof> proveGoal(const Context& context, const Goal& goal, bool hard) {
  const prove::Prover& prover = context.prover;
  const program::Instruction& instruction = context.program.instructions[goal.site];
  if (goal.purpose == Purpose::Rule) {
    const program::ArmId arm = context.decision.rules[goal.rule].arm;
    if (!arm) return std::nullopt;
    return hard ? prover.thoroughly(arm, context.effort) : prover.quickly(arm);
  }
  const auto* branch = std::get_if<program::Branch>(&instruction.operation);
  std::optional<prove::Proof> proof;
  for (const prove::Side side : goal.needs) {
    proof = hard ? prover.thoroughly(branch->predicate, side, context.effort)
                 : prover.quickly(branch->predicate, side);
    if (!proof) break;
  }
  if (proof || !goal.edit || goal.boundary) return proof;
  return prover.equivalent(goal.site, *goal.edit, hard ? context.effort : 0);
}

}  // namespace

Crew::Crew(const Context& context, size_t threads, std::function<void(std::string_view)> progress)
    : progress_(std::move(progress)) {
  while (runners_.size() < threads) runners_.push_back(std::make_unique<Runner>(context));
}

void Crew::forEach(size_t count, const std::function<void(size_t, Runner&)>& work) {
  parallelFor(count, runners_.size(),
              [&](size_t index, size_t worker) { work(index, *runners_[worker]); });
}

void proveImpossible(Context& context, Crew& crew, const std::vector<GoalId>& hard) {
  Store<GoalId, Goal>& goals = context.plan.goals;
  const program::Program& program = context.program;
  crew.forEach(hard.empty() ? goals.size() : hard.size(), [&](size_t at, Runner&) {
    Goal& goal = goals[hard.empty() ? GoalId(at) : hard[at]];
    if (!goal.impossible.empty()) return;
    if (const auto proof = proveGoal(context, goal, !hard.empty())) goal.impossible = proof->reason;
  });
  // What is proved of an arm holds for all in it, and what is proved of a side for all that need
  // it.
  Store<program::ArmId, const std::string*> deadArms(program.arms.size());
  std::map<std::pair<InstructionId, std::vector<prove::Side>>, const std::string*> deadSides;
  for (const Goal& goal : goals) {
    if (goal.impossible.empty()) continue;
    const program::ArmId arm = context.decision.rules[goal.rule].arm;
    if (goal.purpose == Purpose::Rule && arm) deadArms[arm] = &goal.impossible;
    if (!goal.needs.empty()) deadSides.emplace(std::pair(goal.site, goal.needs), &goal.impossible);
  }
  for (Goal& goal : goals) {
    if (!goal.impossible.empty() || goal.purpose == Purpose::Rule) continue;
    if (const auto side = deadSides.find({goal.site, goal.needs}); side != deadSides.end())
      goal.impossible = *side->second;
    const program::StatementId statement = program.instructions[goal.site].statement;
    const program::ArmId arm = statement ? program.statements[statement].arm : program::ArmId();
    if (!arm || program.arms[arm].kind == program::ArmKind::Calculation) continue;
    if (deadArms[arm] != nullptr) {
      goal.impossible = *deadArms[arm];
    } else if (const auto proof = context.prover.quickly(arm)) {
      goal.impossible = proof->reason;
    }
  }
}

Pool search(Context& context, Crew& crew) { return Search(context, crew).run(); }

}  // namespace cobeq::generate
