// Turns an arm's next goals into the tasks of one round.
#pragma once

#include <functional>
#include <set>

#include "schedule/budget.hpp"
#include "strategy/scout.hpp"

namespace cobeq::search {

using Task = std::function<void(Scout&)>;

class Tasks {
 public:
  Tasks(Runner& runner, const Pool& pool, Agenda& agenda, const Budget& budget)
      : context_(runner.context()),
        runner_(runner),
        pool_(pool),
        agenda_(agenda),
        budget_(budget) {}

  /// Their number does not depend on that of the threads.
  std::vector<Task> of(Arm arm);

 private:
  std::vector<Task> shared(Arm arm);
  std::vector<Task> repairs(Arm arm);
  std::vector<Task> single(Arm arm);

  const Context& context_;
  Runner& runner_;
  const Pool& pool_;
  Agenda& agenda_;
  const Budget& budget_;
  std::set<std::pair<program::InstructionId, uint32_t>> repaired_;  ///< Flags, and their tiers.
};

}  // namespace cobeq::search
