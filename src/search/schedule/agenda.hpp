// What each open goal still needs, and which strategy is to try it next.
#pragma once

#include <array>
#include <vector>

#include "schedule/pool.hpp"

namespace cobeq::search {

enum class Need : uint8_t {
  Rule,     ///< No run has reached it, but one has reached a test that leads there.
  Ending,   ///< Only runs without an answer have met it.
  Test,     ///< A side of a test, or a property's breach.
  Edge,     ///< Any other side that is owed.
  Carrier,  ///< A rule that is met, but whose fault has changed no output. Its other goals wait for
            ///< it.
  Showing,  ///< A side that is met, but whose fault has changed no output.
  Milder,   ///< Its witness is of a harsher class than it may need.
  Mutant,
  Extra,
  Cleaning,  ///< Its witness is unlikely, or only a mainframe can confirm it.
};
inline constexpr size_t needs = static_cast<size_t>(Need::Cleaning) + 1;

enum class Strategy : uint8_t { Splice, Follow, Solve, Repair, Cheap, Pursue, Extend };
inline constexpr size_t strategies = static_cast<size_t>(Strategy::Extend) + 1;

/// The scheduler's unit. Each try at a goal yields less than the one before, so it has a later
/// tier.
struct Arm {
  Need need = Need::Rule;
  Strategy strategy = Strategy::Solve;
  uint32_t tier = 0;

  static constexpr uint32_t tiers = 10;
  static constexpr size_t count = needs * strategies * tiers;
  static Arm at(size_t index) {
    return {static_cast<Need>(index / tiers / strategies),
            static_cast<Strategy>(index / tiers % strategies),
            static_cast<uint32_t>(index % tiers)};
  }
  size_t index() const {
    return (static_cast<size_t>(need) * strategies + static_cast<size_t>(strategy)) * tiers + tier;
  }
};

class Agenda {
 public:
  Agenda(const Context& context, const Pool& pool);

  /// Nothing if the goal is closed, or waits behind a test that no run has reached.
  std::optional<Need> needOf(GoalId goal) const;
  uint32_t triesOf(GoalId goal, Strategy strategy) const;

  /// Sorts the open goals into the arms' queues again. Returns how many there are.
  size_t refresh();
  bool hasWork(size_t arm) const;
  /// The arm's next goals, those with the fewest tries first, each of which counts as tried.
  std::vector<GoalId> take(Arm arm, size_t most);
  /// The goal has changed, or there is a much better input to start from.
  void reopen(GoalId goal);
  /// What has just reached one arm of a statement may reach its others, so they get their tries
  /// again.
  void retrySiblings(analysis::RuleId rule);
  /// The sample has shown a fault at the site, and so may carry those of the goals around it.
  void leadAround(program::InstructionId site, SampleId sample);
  /// A new sample is the first to reach the rule, and its dialogue may go on from there.
  void extendFrom(GoalId rule) { extensions_.front().push_back(rule); }
  void lead(GoalId goal, SampleId sample);
  /// Those in the rule's own statements, and in the tests that choose it.
  std::vector<GoalId> goalsAround(analysis::RuleId rule) const;
  SampleId leadOf(GoalId goal) const { return tries_[goal].lead; }

 private:
  struct Tries {
    std::optional<Need> need;
    std::array<uint32_t, strategies> counts{};
    uint32_t tails = UINT32_MAX;  ///< Their version when it was last spliced.
    SampleId lead;
    bool hasNewLead = false;
    program::InstructionId gate;  ///< Of a rule: the last instruction on its way that has run.
  };

  program::InstructionId gateOf(program::InstructionId site) const;
  uint32_t tierOf(Strategy strategy, GoalId goal) const;
  std::vector<GoalId> takeExtensions(uint32_t tier, size_t most);
  bool applies(Strategy strategy, GoalId goal) const;

  const Context& context_;
  const Pool& pool_;
  Store<GoalId, Tries> tries_;
  Store<program::InstructionId, uint32_t> rulesBehind_;  ///< Those that it is on every way to.
  Store<analysis::RuleId, std::vector<GoalId>> ofRule_;
  Store<program::StatementId, std::vector<GoalId>> ofStatement_;
  Store<program::StatementId, std::vector<GoalId>> armsOf_;
  Store<analysis::RuleId, size_t> around_;  ///< How many `goalsAround` each has.
  bool isOnline_ = false;
  std::vector<GoalId> open_;
  std::array<std::vector<GoalId>, Arm::count> queues_;  ///< Each is taken from its end.
  std::array<bool, Arm::count> isSorted_{};
  std::array<std::vector<GoalId>, Arm::tiers> extensions_;
};

}  // namespace cobeq::search
