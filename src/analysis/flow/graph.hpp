// Where control can go. Code is looked at once for each performed range that can reach it, since
// the range decides whether the end of a paragraph returns or falls through.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cobeq/analysis/bit_sets.hpp"
#include "cobeq/analysis/successors.hpp"
#include "flow/dominators.hpp"

namespace cobeq::analysis {

using ContextId = Id<struct ContextTag>;

struct Site {
  ContextId context;
  program::InstructionId instruction;
};

/// A performed range, or an entry point of a unit.
struct Context {
  program::InstructionId start;
  program::ParagraphId last;  ///< None for an entry point.
  bool returns = false;       ///< It can reach the end of `last`.
  bool leaves = false;        ///< It can reach a Return.
  Set passes = 0;             ///< The ends of other ranges that it can reach.
  Set active = 0;             ///< The ends of ranges that are always being performed when it is.
  std::vector<program::InstructionId> order;  ///< All that it reaches itself, in reverse postorder.
  std::vector<Site> sites;                    ///< What enters it.
  std::vector<ContextId> callees;             ///< What it enters.
};

struct Edge {
  enum class Kind : uint8_t { Next, Returns, Leaves };
  Kind kind = Kind::Next;
  program::InstructionId to;   ///< Of Next.
  ContextId through;           ///< What has run on the way, if anything.
  bool throughLeaves = false;  ///< That ended at a Return, and not at the end of its range.
};

/// A CALL of an item that keeps its VALUE is as certain as one of a literal.
Store<program::InstructionId, Callees> findCallees(const program::Program& program);

class FlowGraph {
 public:
  enum class AtMissingCopybook : uint8_t { GoOn, Stop };
  enum class Stepping : uint8_t { Over, Into };

  /// Covers the range or entry point at `start` and the entry points of all units, but for those
  /// of the main unit if it is a range.
  FlowGraph(const program::Program& program, program::InstructionId start,
            program::ParagraphId last, AtMissingCopybook atMissing = AtMissingCopybook::GoOn);

  const program::Program& program() const { return program_; }
  /// The program is too tangled to tell its ranges apart, so a Perform is taken as a jump that may
  /// also be passed over, and every paragraph may fall through. That loses precision, not paths.
  bool isCoarse() const { return isCoarse_; }
  ContextId root() const { return root_; }
  const Store<ContextId, Context>& contexts() const { return contexts_; }
  /// The contexts of each unit's entry points.
  const Store<program::UnitId, std::vector<ContextId>>& entries() const { return entries_; }

  std::span<const Successor> successors(program::InstructionId id) const { return successors_[id]; }
  std::span<const ContextId> entered(program::InstructionId instruction) const {
    return entered_[instruction];
  }
  const Callees& calleesOf(program::InstructionId call) const { return callees_[call]; }
  bool endsRange(program::ParagraphId paragraph) const { return endsRange_[paragraph]; }
  /// Replaces `edges` with those that leave the instruction in the context.
  void edgesOf(Site site, std::vector<Edge>& edges) const;
  /// The contexts that `roots` can enter, and the roots, each after those that it enters.
  std::vector<ContextId> postorder(std::span<const ContextId> roots, bool throughCalls) const;
  /// The instructions of those contexts.
  Store<program::InstructionId, bool> reachedFrom(std::span<const ContextId> roots) const;
  /// By the root. Not what only another ENTRY reaches, which `connected` has too.
  const Store<program::InstructionId, bool>& reached() const { return reached_; }
  /// The edges of all contexts that the root can enter, laid over each other. With `Into`, a
  /// Perform or Call also leads to what it enters. With `Over`, a last node stands for each way
  /// out.
  Neighbours merged(Stepping stepping) const;

 private:
  class Builder;
  void addEdgesThrough(Site site, std::vector<Edge>& edges) const;

  const program::Program& program_;
  Store<program::InstructionId, std::vector<Successor>> successors_;
  Store<program::InstructionId, Callees> callees_;
  bool isCoarse_ = false;
  BitSets paragraphSets_;
  Store<ContextId, Context> contexts_;
  Store<program::ParagraphId, bool> endsRange_;
  ContextId root_;
  Store<program::UnitId, std::vector<ContextId>> entries_;
  Store<program::InstructionId, std::vector<ContextId>> entered_;
  Store<program::InstructionId, bool> reached_;
};

}  // namespace cobeq::analysis
