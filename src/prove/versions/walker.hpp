// Takes all the runs of one version through its graph: states part at branches and merge where ways
// meet. A loop with a small bound is run turn by turn, and any other is left to the caller.
#pragma once

#include "versions/side.hpp"

namespace cobeq::prove::versions {

/// The way round a loop to its *cut*: the block at which its turns are counted.
struct Tour {
  BlockId head;  ///< None for the whole graph.
  BlockId cut;
  uint32_t extraTurns = 0;  ///< Past the cut, before it stops there.
  uint32_t laps = 0;        ///< Past the head, since the cut.
};

class Walker {
 public:
  /// A loop that does not count its turns is followed for `patience` of them.
  Walker(Side& side, std::vector<program::ArmId> excepted, uint32_t patience)
      : side(side), excepted_(std::move(excepted)), patience_(patience) {}

  /// All that running changes, so that it can be taken back.
  struct Progress {
    std::map<BlockId, std::vector<State>> waiting;
    std::vector<State> returned;
    std::vector<State> stopped;  ///< By STOP RUN, so that no call can follow.
    Endings endings;             ///< Only in a copy that `save` has made.
  };

  Side& side;
  bool lacksPatience = false;  ///< It has left a loop that makes no request.

  Progress save() const;
  void restore(Progress saved);
  const Progress& progress() const { return progress_; }

  void send(BlockId to, State state);
  /// Nothing if no run waits there.
  std::optional<State> take(BlockId block);
  /// Goes on until each run has left, or waits at the cut. It stops at a loop within that it cannot
  /// run to its end, and returns the head of that.
  BlockId advance(Tour& tour);
  bool reads(BlockId id) const { return readsNext(side.program, side.graph.blocks[id].first); }
  /// Where the loop first reads, or else first does more than test.
  BlockId workOf(BlockId head) const;
  void runBlock(BlockId id, State state);
  /// Counts a way that no run takes with one that leaves the loop, so that they merge to a whole.
  void countWithExit(BlockId head, WayId way);

 private:
  struct Turn {
    BlockId head;
    bool isCounted = false;  ///< A way out was known to be closed.
    bool hasAsked = false;   ///< It has made a request that has a reply.
  };

  BlockId advance(uint32_t begin, uint32_t end, BlockId cut = {});
  bool unroll(BlockId head);
  bool runTurns(BlockId head);
  bool runProbes(BlockId head);
  bool isIn(BlockId loop, BlockId block) const;
  void leave(BlockId id, State state, FormulaId truth);
  void branch(FormulaId truth, const State& state, const std::array<BlockId, 2>& next);

  std::vector<program::ArmId> excepted_;
  uint32_t patience_;
  Progress progress_;
  Turn turn_;
  uint64_t steps_ = 0;
  std::set<BlockId> unbounded_;
};

}  // namespace cobeq::prove::versions
