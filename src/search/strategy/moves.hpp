// The changes worth trying to one input, read from its symbolic run, and the solving of each.
#pragma once

#include <map>
#include <random>

#include "execute/symbolic_run.hpp"

namespace cobeq::search {

struct Move {
  solver::TermId wanted;
  uint32_t event = 0;     ///< What happened before this event is to stay as it is, if it can.
  uint32_t focus = 0;     ///< The guards before this event must stay.
  bool isDirect = false;  ///< It aims at the goal itself, and so deserves the slower solvers.
  bool inFaulty = false;  ///< `event` counts in the faulty run.
  bool isFlip = false;    ///< It turns the test at `event`.
};

/// What an input still lacks.
enum class Stage : uint8_t { Done, Cleanliness, Showing, Aim, Site };

/// Lower is better.
struct Fitness {
  Stage stage = Stage::Site;
  double first = 0;
  double second = 0;

  auto operator<=>(const Fitness&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Of a run that has not met its goal's aim.
Fitness shortfallOf(const Trace& trace, const Route& route);

class Moves {
 public:
  /// `run` may be shared with the moves of other goals.
  Moves(Runner& runner, SymbolicRun& run, GoalId goal, const Route& route, uint32_t level);

  /// Lists only the moves that aim straight at the goal, from the run as it has been traced.
  void startDirectly(size_t indexOfGoal, uint32_t variant, bool exposes);

  /// Runs the input symbolically, and lists its moves, the most promising first.
  void start(const Input& input, Stage stage, uint32_t variant, uint64_t stepLimit = UINT64_MAX);
  /// The same, with the moves that lead on to the route's end once the goal's site has run.
  void startBehindSite(const Input& input, uint32_t variant);
  /// The same, with the moves that turn the last tests before a step, so many at most.
  void startBefore(const Input& input, uint32_t step, size_t most);
  /// Turns one test of the run as it has been traced.
  std::optional<Input> turn(uint32_t event, uint32_t variant);
  const std::vector<Move>& list() const { return moves_; }
  /// Those that one of the first so many moves may be about.
  std::vector<SlotAt> slots(size_t most = SIZE_MAX) const;
  /// Equal for moves that ask the same under the same conditions, in any run.
  uint64_t sliceOf(const Move& move) const;
  /// Where the flips that may shift a value which no term reaches begin in the list.
  size_t firstClimb() const { return firstClimb_; }
  std::optional<Input> solve(const Move& move);
  /// Only if it is easy and keeps the path.
  std::optional<Input> solveQuickly(const Move& move);
  bool hasMet() const { return hit_ != nullptr; }
  const Trace& trace() const { return original_; }

  /// Runs the input symbolically, and turns the last test of a statement that has not been turned.
  std::optional<Input> turnAgain(const Input& input, uint32_t step,
                                 std::vector<program::InstructionId>& turned);

 private:
  void begin(const Input& input, bool wantsOutputs = false, uint64_t stepLimit = UINT64_MAX);
  void take(size_t indexOfGoal, uint32_t variant);
  bool approachGate();
  void flip(uint32_t event, uint32_t focus, bool isDirect, bool inFaulty = false);
  void want(const machine::Tracked& truth, uint32_t event, bool isDirect);
  machine::Tracked tracked(solver::TermId term) { return {symbols_.terms, term}; }
  void approachSite(size_t firstStep = 0);
  void approachAim();
  void climb(uint32_t focus, program::InstructionId test = {});
  void returnToSite();
  void expose();
  void exposeDifferences(std::vector<uint32_t>& stuck,
                         std::vector<program::InstructionId>& blockers);
  void clean();
  void wander();
  /// What a query keeps of the run: all before the move, or only the tests that lead to the site.
  enum class Holding : uint8_t { Path, Guards, EarlierGuards };
  solver::Query queryOf(const Move& move, Holding holding) const;
  std::optional<Input> changedBy(const solver::Solution& solution, const Move& move);
  solver::Solution ask(const solver::Query& query, bool isHard);

  Runner& runner_;
  const Context& context_;
  GoalId goalId_;
  const Goal& goal_;
  const Route& route_;
  uint32_t level_;
  uint64_t firstWork_;
  uint64_t shaken_ = 0;
  int questions_;
  SymbolicRun& run_;
  Symbols& symbols_;
  const Trace& original_;
  const std::vector<Chance>* chances_ = nullptr;
  bool isDirect_ = false;  ///< No move is to climb or wander.
  Trace faulty_;
  std::vector<Move> moves_;
  size_t firstClimb_ = 0;
  const Chance* hit_ = nullptr;
  uint32_t variant_ = 0;
  std::minstd_rand random_;
  std::map<program::PredicateId, std::map<program::InstructionId, uint32_t>> ranks_;
};

}  // namespace cobeq::search
