// The goals that runs are watched for, by their sites. Only those sites leave the fast path.
#pragma once

#include "goals/plan.hpp"

namespace cobeq::search {

class Wanted {
 public:
  explicit Wanted(const Plan& plan);
  Wanted(const Plan& plan, const std::vector<bool>& goals);

  bool has(GoalId goal) const { return has_[goal]; }
  void set(GoalId goal, bool isWanted);
  /// Those that a test, store, subscript or reply there can meet.
  const std::vector<GoalId>& during(program::InstructionId site) const {
    return sites_[site].during;
  }
  /// Those that only a whole run can meet.
  const std::vector<GoalId>& after(program::InstructionId site) const { return sites_[site].after; }
  /// For each instruction, 1 if a goal is met `during` it.
  const std::vector<uint8_t>& watched() const { return watched_; }

 private:
  struct Site {
    std::vector<GoalId> during;
    std::vector<GoalId> after;
  };

  const Plan& plan_;
  Store<GoalId, bool> has_;
  Store<program::InstructionId, Site> sites_;
  std::vector<uint8_t> watched_;
};

}  // namespace cobeq::search
