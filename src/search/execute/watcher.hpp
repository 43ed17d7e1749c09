// Watches one run for the search: what happened in it, and how near it came to goals.
#pragma once

#include <functional>
#include <vector>

#include "context.hpp"
#include "execute/trace.hpp"

namespace cobeq::search {

class Watcher : public machine::Observer {
 public:
  /// Gets each match of a goal at its site.
  using Listener = std::function<void(GoalId, Match&&)>;

  /// Watches one goal, and records events. With `deviates`, puts in the goal's fault.
  Watcher(const Context& context, machine::Machine& machine, Trace& trace, GoalId goal,
          bool deviates);
  /// Watches the goals that `wanted` selects, and records only the path.
  Watcher(const Context& context, machine::Machine& machine, Trace& trace,
          const std::vector<bool>& wanted, Listener listener);

  bool tested(const machine::Tested& test) override;
  int stored(const machine::Stored& store) override;
  void indexed(program::InstructionId at, program::PlaceId place,
               const machine::Tracked& row) override;
  void assumed(program::InstructionId at, machine::Assumption kind,
               const machine::Tracked& truth) override;
  void replied(program::InstructionId at, uint32_t occurrence, const machine::Tracked& status);
  /// Matches the aims that only a whole run can meet. `valuesOf` gives a variable of the input, in
  /// each record that the run had.
  void finish(const std::function<std::vector<machine::Tracked>(uint32_t)>& valuesOf);

 private:
  template <class Matcher>
  void offer(program::InstructionId at, const Matcher& matcher);
  bool isFaulty(Fault fault) const;
  bool leadsToSite(program::InstructionId at, bool outcome) const;
  uint32_t step() const { return trace_.path.size() - 1; }

  const Context& context_;
  machine::Machine& machine_;
  Trace& trace_;
  const Goal* goal_ = nullptr;
  bool deviates_ = false;
  const std::vector<bool>* wanted_ = nullptr;
  Listener listener_;
  uint32_t metAt_ = UINT32_MAX;  ///< The step in which the aim was last met.
  uint32_t rowAt_ = UINT32_MAX;
  int64_t row_ = 0;
  uint32_t visits_ = 0;
};

}  // namespace cobeq::search
