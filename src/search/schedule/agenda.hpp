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
  Showing,  ///< A rule or side that is met, but whose fault has changed no output.
  Mutant,
  Extra,
  Cleaning,  ///< Its witness is odd, or only a mainframe can confirm it.
};
inline constexpr size_t needs = static_cast<size_t>(Need::Cleaning) + 1;

enum class Strategy : uint8_t { Splice, Follow, Solve, Repair, Cheap, Pursue };
inline constexpr size_t strategies = static_cast<size_t>(Strategy::Pursue) + 1;

/// The scheduler's unit. A goal's first try by a strategy yields far more than its later ones.
struct Arm {
  Need need = Need::Rule;
  Strategy strategy = Strategy::Solve;
  bool isRetry = false;

  static constexpr size_t count = needs * strategies * 2;
  static Arm at(size_t index) {
    return {static_cast<Need>(index / 2 / strategies),
            static_cast<Strategy>(index / 2 % strategies), index % 2 == 1};
  }
  size_t index() const {
    return (static_cast<size_t>(need) * strategies + static_cast<size_t>(strategy)) * 2 +
           (isRetry ? 1 : 0);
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
  bool hasWork(size_t arm) const { return !queues_[arm].empty(); }
  /// The arm's next goals, those with the fewest tries first, each of which counts as tried.
  std::vector<GoalId> take(Arm arm, size_t most);
  /// The goal has changed, or there is a much better input to start from.
  void reopen(GoalId goal);
  /// The sample has shown a fault at the site, and so may carry those of the goals around it.
  void lead(program::InstructionId site, SampleId sample);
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
  bool applies(Strategy strategy, GoalId goal) const;

  const Context& context_;
  const Pool& pool_;
  Store<GoalId, Tries> tries_;
  std::vector<GoalId> open_;
  std::array<std::vector<GoalId>, Arm::count> queues_;  ///< Each is taken from its end.
  std::array<bool, Arm::count> isSorted_{};
};

}  // namespace cobeq::search
