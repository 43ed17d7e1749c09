// Watches one run for the search: how near it comes to goals, what happens in it, and its fault.
#pragma once

#include <bitset>
#include <functional>
#include <vector>

#include "context.hpp"
#include "execute/coverage.hpp"
#include "execute/trace.hpp"
#include "goals/wanted.hpp"

namespace cobeq::search {

/// The nearest that a run came to a goal.
struct Reading {
  GoalId goal;
  bool met = false;
  uint32_t step = 0;  ///< At which it was first met.
  double distance = 0;
  double steps = 0;  ///< The fewest from its threshold on the wanted side; 0 if never there.
  double gap = 0;    ///< See Match.
  std::array<double, 2> operands{};
};

/// Those of one run, with one for each goal.
class Readings {
 public:
  explicit Readings(size_t goals) : places_(goals, none) {}

  const std::vector<Reading>& all() const { return all_; }
  const Reading* of(GoalId goal) const {
    return places_[goal] == none ? nullptr : &all_[places_[goal]];
  }
  /// The goals that the run has met, in order.
  std::vector<GoalId> met() const;
  void clear();
  void add(GoalId goal, const Match& match, uint32_t step);
  void addMet(GoalId goal, uint32_t step);

 private:
  static constexpr uint32_t none = UINT32_MAX;

  std::vector<Reading> all_;
  Store<GoalId, uint32_t> places_;
};

/// What a watcher is to do. Each part can be left out.
struct Watch {
  const Wanted* wanted = nullptr;  ///< They get `readings`.
  Readings* readings = nullptr;
  Trace* trace =
      nullptr;  ///< Gets the events, and the chances of its goals. The run fills its path.
  const Goal* faulty = nullptr;  ///< Its fault is put in, unless that is an edit.
};

class Watcher : public machine::Observer {
 public:
  /// Gives a variable of the input, in each record that the run had.
  using Values = std::function<std::vector<machine::Tracked>(uint32_t)>;

  Watcher(const Context& context, machine::Machine& machine, const Watch& watch);

  bool tested(const machine::Tested& test) override;
  int stored(const machine::Stored& store) override;
  void indexed(program::InstructionId at, program::PlaceId place, const machine::Tracked& row,
               int64_t shift) override;
  void assumed(program::InstructionId at, machine::Assumption kind,
               const machine::Tracked& truth) override;
  void replied(program::InstructionId at, uint32_t occurrence, const machine::Tracked& status);
  /// Matches the aims that only a whole run can meet.
  void finish(const Coverage& coverage, const Values& valuesOf);
  /// What the watching has cost, in steps.
  uint64_t work() const { return work_; }

 private:
  template <class Matcher>
  void offer(program::InstructionId at, const Matcher& matcher);
  std::optional<Match> matchRun(const Goal& goal, const Coverage& coverage, const Values& valuesOf);
  bool isFaulty(Fault fault) const;
  bool inverts(program::InstructionId at, bool outcome);
  uint32_t step() const {
    return (watch_.trace != nullptr ? watch_.trace->path.size() : outcome_.steps) - 1;
  }

  const Context& context_;
  machine::Machine& machine_;
  const machine::Outcome& outcome_;
  Watch watch_;
  std::bitset<1024> isTraced_;     ///< Has the sites of the trace's goals, folded.
  uint32_t faultAt_ = UINT32_MAX;  ///< The step in which the faulty goal's aim was last met.
  uint32_t rowAt_ = UINT32_MAX;
  int64_t row_ = 0;
  uint32_t visits_ = 0;
  uint64_t work_ = 0;
};

}  // namespace cobeq::search
