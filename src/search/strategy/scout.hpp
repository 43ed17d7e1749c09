// Runs the inputs of one task. Each run serves every open goal that it passes, and an input is kept
// if it does anything that neither the pool nor this task has seen.
#pragma once

#include <random>
#include <unordered_map>

#include "schedule/pool.hpp"

namespace cobeq::search {

/// All that a task has learned.
struct Haul {
  std::vector<Find> finds;
  std::vector<std::pair<GoalId, uint32_t>> misses;
  std::vector<std::pair<GoalId, uint64_t>> refuted;
  std::vector<StreamId> endless;
};

/// What one run did for the goal that it was made for.
struct Probe {
  Input input;  ///< As it was settled.
  Grade grade = Grade::NoAnswer;
  uint32_t variety = 0;
  std::optional<Reading> reading;
  bool infects = false;  ///< See Trial.
  bool isLive = false;
  bool shows = false;

  bool isMet() const { return reading && reading->met; }
};

struct Errand {
  GoalId goal;             ///< Its fault is tried whatever that has cost before.
  Trace* trace = nullptr;  ///< For that goal.
  bool keeps = false;      ///< The input is kept even if it does nothing new.
  bool isPatient = false;  ///< It may run far longer than any input has.
  bool findsSlots = false;
  std::span<const GoalId> others;  ///< In place of `goal`: each of their faults is tried.
};

/// Depends on the pool and its seed alone, whichever runner it is given.
class Scout {
 public:
  Scout(Runner& runner, const Pool& pool, uint64_t seed)
      : runner_(runner), context_(runner.context()), pool_(pool), random_(seed) {}

  Runner& runner() { return runner_; }
  const Pool& pool() const { return pool_; }
  size_t below(size_t count) { return random_() % count; }

  Probe visit(Input input, const Errand& errand = {});
  /// Of the last visit that `findsSlots`.
  const std::vector<SlotAt>& slots() const { return slots_; }
  const std::vector<Ask>& asks() const { return asks_; }
  /// Of the last visit.
  const std::vector<Trial>& trials() const { return trials_; }
  /// The last visit was kept, and is where the next try at the goal should go on.
  void markBestFor(GoalId goal) { haul_.finds.back().bestFor = goal; }
  /// The last visit was of a repaired input, and was kept.
  void markRepaired() { haul_.finds.back().isRepaired = true; }

  Merit meritOf(GoalId goal) const;
  bool isOpen(GoalId goal) const {
    return search::isOpen(context_.plan.goals[goal], meritOf(goal));
  }
  /// Whether no earlier query for the goal with this slice has failed.
  bool isFresh(GoalId goal, uint64_t slice) const;
  void refute(GoalId goal, uint64_t slice) { haul_.refuted.emplace_back(goal, slice); }

  Haul take() { return std::move(haul_); }

 private:
  const Survey& surveyOf(Input input, const Errand& errand);
  bool coversMore(Grade grade);
  bool comesNearer(Grade grade);
  bool meetsNewHazard(const Survey& survey);
  /// The claims that the run may have, and the trials that decide them.
  std::vector<Trial> trialsOf(Grade grade, const Errand& errand, bool isNovel);
  std::vector<Claim> claimsOf(const Survey& survey, std::span<const Trial> trials, Grade& grade);

  Runner& runner_;
  const Context& context_;
  const Pool& pool_;
  std::minstd_rand random_;
  Haul haul_;
  std::vector<Trial> trials_;
  std::vector<SlotAt> slots_;
  std::vector<Ask> asks_;
  // What this task has added to the pool's knowledge.
  std::unordered_map<uint32_t, Merit> merits_;
  std::unordered_map<uint32_t, Approach> approaches_;
  std::unordered_map<uint32_t, uint32_t> misses_;
  std::unordered_map<uint32_t, Covered> covered_;
  std::set<std::pair<program::InstructionId, machine::Hazard>> hazards_;
};

}  // namespace cobeq::search
