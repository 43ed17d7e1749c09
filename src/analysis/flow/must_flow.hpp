// What has happened on every path to each instruction: arms entered, or bytes written.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "flow/graph.hpp"

namespace cobeq::analysis {

/// A handle to a collection of things that have happened. 0 is the empty one.
using Facts = uint32_t;

struct MustDomain {
  /// What both hold; the first itself if that is all of it.
  std::function<Facts(Facts, Facts)> common;
  std::function<Facts(Facts, Facts)> followedBy;
  std::function<Facts(Facts, program::InstructionId)> after;
  bool throughCalls = false;  ///< Else `after` answers for all that a Call does.
};

/// Sums up each performed range once, so that what holds before a PERFORM still holds after it,
/// wherever else the range is performed from.
class MustFlow {
 public:
  using Visitor = std::function<void(program::InstructionId, Facts)>;
  static constexpr Facts unreached = UINT32_MAX;

  MustFlow(const FlowGraph& graph, MustDomain domain);

  /// Shows `visit` what holds before each instruction that `root` reaches. One may be shown several
  /// times; what holds on every path is then what those have in common.
  void solve(ContextId root, const Visitor& visit);
  /// Sums up `root` and the contexts that it enters, and gives them, each after those it enters.
  std::vector<ContextId> summarise(ContextId root);
  /// The facts, and then what every path has done in the summed-up context that the edge is
  /// through.
  Facts along(const Edge& edge, Facts facts) const;
  /// What every path of a summed-up context has done when it reaches a Return.
  Facts whenLeaving(ContextId context) const;

 private:
  struct Exits {
    Facts returning = unreached;
    Facts leaving = unreached;
  };

  Exits run(ContextId id, Facts atStart);
  bool narrow(Facts& known, Facts facts) const;

  const FlowGraph& graph_;
  MustDomain domain_;
  Store<ContextId, Exits> summaries_;
  Store<ContextId, bool> isSummarised_;
  Store<program::InstructionId, Facts> before_;
  Store<program::InstructionId, bool> isStale_;
  std::vector<Edge> edges_;
};

}  // namespace cobeq::analysis
