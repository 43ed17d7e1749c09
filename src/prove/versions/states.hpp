// The state of all the runs that are at one point of a version, and how states part and merge.
#pragma once

#include "versions/storage.hpp"

namespace cobeq::prove::versions {

using WayId = Id<struct WayTag>;

/// The condition under which runs get to a point: its parent's, and one more.
struct Way {
  WayId parent;
  FormulaId condition = Formulas::always;
  FormulaId whole = Formulas::always;
  /// How much of its parent it is, if each branch halves: parts / 2^halvings. Ways that come to one
  /// are together their parent, however involved their conditions are.
  Integer parts = 1;
  uint32_t halvings = 0;
};

/// Its formulas are right for the runs on its way, and mean nothing for others.
struct State {
  WayId way;
  Storage storage;
  /// What the last operation has raised, and then the channels. None if no run takes the way, which
  /// is only there to be counted in a merge.
  std::vector<FormulaId> registers;
};

inline constexpr size_t raisedRegister = 0;

class Ways {
 public:
  static constexpr WayId root{0};

  explicit Ways(Formulas& formulas) : formulas_(formulas) { ways_.add({}); }

  const Way& operator[](WayId id) const { return ways_[id]; }
  /// One side of a branch.
  WayId half(WayId parent, FormulaId condition) { return add({parent, condition, {}, 1, 1}); }
  /// From the first condition to the last.
  std::vector<FormulaId> conditionsOf(WayId id) const;

  /// No run is in two of the states.
  State merge(std::vector<State> states);
  /// Makes `state` what `other` is where `truth` holds.
  void blend(FormulaId truth, const State& other, State& state);

 private:
  struct Rising;

  WayId add(Way way);
  void join(Rising& into, Rising other);

  Formulas& formulas_;
  Store<WayId, Way> ways_;
};

}  // namespace cobeq::prove::versions
