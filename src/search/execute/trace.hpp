// What happened in one run, as far as the search cares, and how two runs compare.
#pragma once

#include <span>
#include <vector>

#include "goals/goal.hpp"
#include "strategy/route.hpp"

namespace cobeq::search {

enum class EventKind : uint8_t { Test, Store, Assumed };

struct Event {
  program::InstructionId at;
  uint32_t step = 0;  ///< Its place in the path.
  EventKind kind = EventKind::Test;
  machine::Assumption assumption = machine::Assumption::Pinned;
  bool outcome = false;  ///< The way that a test went.
  solver::TermId truth;  ///< What holds there, if that is symbolic.
  solver::TermId value;  ///< What is stored, or left - right, if that is symbolic.
  uint64_t hash = 0;     ///< Of the values that it compared or stored.
  double gap = 0;        ///< Between the sides of a relation.
  int64_t row = 0;
};

/// A moment at which a goal's aim was met, or could have been.
struct Chance {
  uint32_t event = 0;  ///< The number of events before it.
  Match match;
};

/// Null if none meets the aim.
const Chance* firstHit(const std::vector<Chance>& chances);

struct Trace {
  std::vector<program::InstructionId> path;
  std::vector<Event> events;
  std::vector<GoalId> goals;
  std::vector<std::vector<Chance>> chances;  ///< For each of `goals`.
  machine::Outcome outcome;

  /// Makes it ready for a run.
  void start(std::span<const GoalId> watched);
  /// Of its first goal.
  const Chance* firstHit() const { return search::firstHit(chances.front()); }
  /// The step after the instruction's last run; 0 if it has not run.
  size_t stepAfter(program::InstructionId instruction) const;
};

/// For each event of `faulty`, the same occurrence of the same event in `original`, or none.
inline constexpr uint32_t unmatched = UINT32_MAX;
std::vector<uint32_t> align(const Trace& original, const Trace& faulty);

/// The tests of a run that turned away from the route's site, the nearest to it first.
std::vector<uint32_t> turningPoints(const Trace& trace, const Route& route, size_t firstStep = 0);

}  // namespace cobeq::search
