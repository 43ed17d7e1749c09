#include "cobeq/analysis/flow.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "flow/dominators.hpp"
#include "flow/graph.hpp"
#include "flow/usage.hpp"

namespace cobeq::analysis {

using namespace program;

using RangeId = Id<struct RangeTag>;

struct Influence::Tables {
  /// A range of bytes that some instruction reads or writes.
  struct Range {
    ByteRange bytes;
    std::vector<InstructionId> writers;
    std::vector<RangeId> overlapping;  ///< Those with writers, if this one is read.
  };

  std::shared_ptr<const Program> program;
  /// Within a performed range, stepping over each Perform and Call. A last node stands for the end.
  Neighbours next;
  Neighbours steps;  ///< See `stepsFrom`.
  Store<InstructionId, InstructionId> join;
  Neighbours controllers;  ///< The forks that decide whether it runs.
  Neighbours rangeStarts;  ///< Of the ranges and entry points that always run it.
  Neighbours enteredBy;
  Store<RangeId, Range> ranges;
  Store<InstructionId, std::vector<RangeId>> reads;
};

namespace {

using Tables = Influence::Tables;

/// An instruction depends on a fork if one side of it must run the instruction and another need
/// not.
void addControllers(Tables& tables) {
  const InstructionId end(tables.next.size() - 1);
  tables.join = dominatorsOf(reversed(tables.next), end);
  tables.controllers = tables.rangeStarts = Neighbours(tables.next.size());
  const auto mark = [&](Neighbours& marks, InstructionId by, InstructionId from,
                        InstructionId until) {
    for (InstructionId at = from; at && at != until && at != end; at = tables.join[at]) {
      marks[at].push_back(by);
    }
  };
  for (const InstructionId id : tables.next.ids()) {
    if (!tables.enteredBy[id].empty()) mark(tables.rangeStarts, id, id, end);
    if (tables.next[id].size() < 2) continue;
    for (const InstructionId side : tables.next[id]) {
      mark(tables.controllers, id, side, tables.join[id]);
    }
  }
}

class RangeFinder {
 public:
  RangeFinder(const FlowGraph& graph, const Store<InstructionId, bool>& reached, Tables& tables)
      : footprints_(graph, reached), usage_(footprints_, reached), tables_(tables) {}

  void addRanges(const Store<InstructionId, bool>& reached) {
    tables_.reads = Store<InstructionId, std::vector<RangeId>>(reached.size());
    for (const InstructionId id : reached.ids()) {
      if (!reached[id]) continue;
      const Footprint footprint = footprints_.of(id);
      tables_.reads[id] = rangesOf(footprint.reads);
      for (const RangeId range : rangesOf(footprint.writes))
        tables_.ranges[range].writers.push_back(id);
    }
    findOverlaps();
  }

 private:
  /// With the same bytes as callers and callees see them.
  const std::vector<RangeId>& rangesOf(Set set) {
    const auto [known, isNew] = bySet_.try_emplace(set);
    if (!isNew) return known->second;
    for (const ByteRange& range : joinedIfMany(footprints_.rangesOf(set))) {
      for (const Image& image : usage_.imagesOf(range, Link::Shared)) {
        const ByteRange& bytes = image.range;
        RangeId& id = byBytes_[{bytes.region, bytes.offset, bytes.size}];
        if (!id) id = tables_.ranges.add({bytes});
        known->second.push_back(id);
      }
    }
    return known->second;
  }

  /// The column of a long table counts as the whole table.
  static std::vector<ByteRange> joinedIfMany(std::vector<ByteRange> ranges) {
    constexpr size_t many = 32;
    if (ranges.size() <= many) return ranges;
    std::vector<ByteRange> joined;
    for (const ByteRange& range : ranges) {
      if (joined.empty() || joined.back().region != range.region) joined.push_back(range);
      joined.back().size = range.offset + range.size - joined.back().offset;
    }
    return joined;
  }

  void findOverlaps() {
    std::vector<RangeId> open;
    for (const auto& [place, id] : byBytes_) {
      Tables::Range& range = tables_.ranges[id];
      std::erase_if(open, [&](RangeId other) {
        const ByteRange& bytes = tables_.ranges[other].bytes;
        return bytes.region != range.bytes.region ||
               bytes.offset + bytes.size <= range.bytes.offset;
      });
      if (!range.writers.empty()) range.overlapping.push_back(id);
      for (const RangeId other : open) {
        if (!range.writers.empty()) tables_.ranges[other].overlapping.push_back(id);
        if (!tables_.ranges[other].writers.empty()) range.overlapping.push_back(other);
      }
      open.push_back(id);
    }
  }

  Footprints footprints_;
  Usage usage_;
  Tables& tables_;
  std::map<Set, std::vector<RangeId>> bySet_;
  std::map<std::tuple<RegionId, uint32_t, uint32_t>, RangeId> byBytes_;
};

/// Appends the instructions, not seen so far, that write what `reader` reads.
void addWriters(const Tables& tables, InstructionId reader, Store<RangeId, bool>& isFollowed,
                std::vector<InstructionId>& writers) {
  for (const RangeId read : tables.reads[reader]) {
    for (const RangeId written : tables.ranges[read].overlapping) {
      if (isFollowed[written]) continue;
      isFollowed[written] = true;
      const std::vector<InstructionId>& more = tables.ranges[written].writers;
      writers.insert(writers.end(), more.begin(), more.end());
    }
  }
}

}  // namespace

Influence::Influence(const Decision& decision) {
  const auto tables = std::make_shared<Tables>();
  tables->program = decision.program;
  const FlowGraph graph(*decision.program, decision.start, decision.last);
  const Store<InstructionId, bool> reached = graph.reachedFrom(std::array{graph.root()});
  tables->next = graph.merged(FlowGraph::Stepping::Over);
  tables->steps = graph.merged(FlowGraph::Stepping::Into);
  tables->enteredBy = Neighbours(tables->next.size());
  for (const InstructionId id : reached.ids()) {
    if (!reached[id]) continue;
    for (const ContextId callee : graph.entered(id))
      tables->enteredBy[graph.contexts()[callee].start].push_back(id);
  }
  addControllers(*tables);
  RangeFinder(graph, reached, *tables).addRanges(reached);
  tables_ = tables;
}

const std::vector<InstructionId>& stepsFrom(const Influence& influence, InstructionId instruction) {
  return influence.tables().steps[instruction];
}

std::vector<PredicateId> influencersOf(const Influence& influence, PredicateId predicate) {
  const Tables& tables = influence.tables();
  const Program& program = *tables.program;
  const InstructionId branch = program.predicates[predicate].branch;
  Store<RangeId, bool> isFollowed(tables.ranges.size());
  std::vector<InstructionId> writers;
  addWriters(tables, branch, isFollowed, writers);
  if (program.predicates[predicate].test == Test::Raised && branch.index > 0) {
    writers.emplace_back(branch.index - 1);
  }

  // One step of data flow and one step of control count the same.
  std::vector<PredicateId> found;
  Store<InstructionId, bool> isWriter(tables.next.size());
  Store<InstructionId, bool> isController(tables.next.size());
  Store<InstructionId, bool> isEntered(tables.next.size());
  std::vector<InstructionId> controlled;
  while (!writers.empty() || !controlled.empty()) {
    std::vector<InstructionId> level;
    for (const InstructionId writer : std::exchange(writers, {})) {
      if (isWriter[writer]) continue;
      isWriter[writer] = true;
      level.push_back(writer);
      addWriters(tables, writer, isFollowed, writers);
    }
    level.insert(level.end(), controlled.begin(), controlled.end());
    controlled.clear();
    for (size_t at = 0; at < level.size(); ++at) {
      for (const InstructionId start : tables.rangeStarts[level[at]]) {
        if (isEntered[start]) continue;
        isEntered[start] = true;
        level.insert(level.end(), tables.enteredBy[start].begin(), tables.enteredBy[start].end());
      }
      for (const InstructionId controller : tables.controllers[level[at]]) {
        if (isController[controller]) continue;
        isController[controller] = true;
        const auto* fork = std::get_if<Branch>(&program.instructions[controller].operation);
        (fork != nullptr ? controlled : level).push_back(controller);
        if (fork != nullptr && fork->predicate != predicate) found.push_back(fork->predicate);
      }
    }
  }
  return found;
}

}  // namespace cobeq::analysis
