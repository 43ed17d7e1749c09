#include "cobeq/analysis/flow.hpp"

#include <map>
#include <utility>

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
  Neighbours steps;        ///< See `stepsInto`.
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
void addControllers(const FlowGraph& graph, Tables& tables) {
  const Neighbours next = graph.merged(FlowGraph::Stepping::Over);
  const InstructionId end(next.size() - 1);
  const Store<InstructionId, InstructionId> join = dominatorsOf(reversed(next), end);
  tables.controllers = tables.rangeStarts = tables.enteredBy = Neighbours(next.size());
  for (const InstructionId id : graph.reached().ids()) {
    if (!graph.reached()[id]) continue;
    for (const ContextId callee : graph.entered(id))
      tables.enteredBy[graph.contexts()[callee].start].push_back(id);
  }
  const auto mark = [&](Neighbours& marks, InstructionId by, InstructionId from,
                        InstructionId until) {
    for (InstructionId at = from; at && at != until && at != end; at = join[at]) {
      marks[at].push_back(by);
    }
  };
  for (const InstructionId id : next.ids()) {
    if (!tables.enteredBy[id].empty()) mark(tables.rangeStarts, id, id, end);
    if (next[id].size() < 2) continue;
    for (const InstructionId side : next[id]) {
      mark(tables.controllers, id, side, join[id]);
    }
  }
}

class RangeFinder {
 public:
  RangeFinder(const FlowGraph& graph, Tables& tables)
      : footprints_(graph), usage_(footprints_), tables_(tables) {}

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
  Neighbours steps = graph.merged(FlowGraph::Stepping::Into);
  for (const InstructionId id : steps.ids()) {
    const Operation& operation = graph.program().instructions[id].operation;
    const bool enters =
        std::holds_alternative<Perform>(operation) || std::holds_alternative<Call>(operation);
    if (enters && decision.connected[id]) steps[id].push_back(after(id));
  }
  tables->steps = reversed(steps);
  addControllers(graph, *tables);
  RangeFinder(graph, *tables).addRanges(graph.reached());
  tables_ = tables;
}

const std::vector<InstructionId>& stepsInto(const Influence& influence, InstructionId instruction) {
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
  Store<InstructionId, bool> isWriter(program.instructions.size());
  Store<InstructionId, bool> isController(program.instructions.size());
  Store<InstructionId, bool> isEntered(program.instructions.size());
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
