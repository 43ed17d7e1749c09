#include "cobeq/analysis/steps.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "cobeq/base/text.hpp"
#include "flow/lifetimes.hpp"
#include "flow/loops.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

/// Alternatives: a run that takes any of them comes here. None, if no run does.
using Ways = std::vector<WayId>;

/// More alternatives are no longer read as cases.
constexpr size_t mostWays = 4;
/// A range with more PERFORMs is a part. The hospice pricer shares its ranges among four.
constexpr size_t mostPerforms = 4;
/// Unless it has no more instructions than this, and no more PERFORMs than `mostVisits`.
constexpr size_t shortRange = 12;
/// Any other is followed so many times, and then once more for all the rest.
constexpr uint32_t mostVisits = 12;
constexpr size_t mostSteps = 50'000;
constexpr uint32_t deepestRange = 200;

/// Follows the program as if each performed range were written at its PERFORM, and each loop ran
/// once.
class StepFinder {
 public:
  explicit StepFinder(const Decision& decision)
      : decision_(decision),
        program_(*decision.program),
        graph_(program_, decision.start, decision.last),
        footprints_(graph_),
        repeated_(repeatedIn(graph_)),
        armCounts_(program_.statements.size()),
        visits_(graph_.contexts().size()) {
    for (const Arm& arm : program_.arms) {
      if (arm.kind != ArmKind::Calculation) ++armCounts_[arm.statement];
    }
  }

  Steps run() {
    findLifetimes();
    steps_.isComplete = !graph_.isCoarse();
    walk(graph_.root(), {WayId()}, 0);
    return std::move(steps_);
  }

 private:
  struct Exits {
    Ways returning;
    Ways leaving;
  };

  void findLifetimes() {
    BitSets& sets = footprints_.sets();
    Set all = 0;
    for (const RegionId id : program_.regions.ids()) all = sets.with(all, footprints_.spanOf(id));
    Set seen = 0;
    for (const Field& field : decision_.interface.outputs)
      seen = sets.with(seen, footprints_.spanOf(field.range()));
    for (const Unit& unit : program_.units) {
      if (unit.returnCode) seen = sets.unite(seen, footprints_.of(unit.returnCode));
    }
    lifetimes_ = lifetimesOf(footprints_, all, 0, seen);
    for (const ByteRange& range : decision_.interface.state)
      state_ = sets.with(state_, footprints_.spanOf(range));
  }

  WayId added(Way way) {
    const auto lengthOf = [&](WayId id) { return id ? steps_.ways[id].length : 0; };
    const WayId first = way.before ? steps_.ways[way.before].skip : WayId();
    const WayId second = first ? steps_.ways[first].skip : WayId();
    way.length = lengthOf(way.before) + 1;
    way.skip = first && lengthOf(way.before) - lengthOf(first) == lengthOf(first) - lengthOf(second)
                   ? second
                   : way.before;
    way.stepsBefore = steps_.all.size();
    way.isInLoop =
        way.arm && repeated_[program_.statements[program_.arms[way.arm].statement].start];
    return steps_.ways.add(way);
  }

  WayId followedBy(WayId way, ArmId arm) {
    const Way last = way ? steps_.ways[way] : Way{.endsLoop = true};
    return !arm && !last.arm && !last.part && !last.endsLoop ? way
                                                             : added({.arm = arm, .before = way});
  }

  /// The ways that end in each arm of one statement are the way to that statement.
  void simplify(Ways& ways) {
    for (size_t known = 0; ways.size() > 1 && std::exchange(known, ways.size()) != ways.size();) {
      std::ranges::sort(ways);
      ways.erase(std::unique(ways.begin(), ways.end()), ways.end());
      std::map<std::pair<WayId, StatementId>, uint32_t> counts;
      for (const WayId id : Ways(ways)) {
        const Way way = id ? steps_.ways[id] : Way();
        const StatementId statement = way.arm ? program_.arms[way.arm].statement : StatementId();
        // Where the ways out of a loop meet again, it does not matter which was taken.
        const auto leavesIt = [&](WayId other) {
          return other != id && steps_.leadsTo(way.before, other);
        };
        if (way.endsLoop && std::ranges::any_of(ways, leavesIt)) ways.push_back(way.before);
        if (statement && ++counts[{way.before, statement}] == armCounts_[statement])
          ways.push_back(way.before);
      }
      const Ways all = ways;
      std::erase_if(ways, [&](WayId id) {
        return std::ranges::any_of(
            all, [&](WayId other) { return other != id && steps_.leadsTo(other, id); });
      });
    }
  }

  void limit(Ways& ways) {
    simplify(ways);
    if (ways.size() <= mostWays) return;
    WayId common = ways.front();
    for (WayId way : ways) {
      while (way != common) {
        WayId& longer =
            !common || (way && steps_.ways[way].length > steps_.ways[common].length) ? way : common;
        longer = steps_.ways[longer].before;
      }
    }
    ways = {followedBy(common, {})};
  }

  const Rule* ruleOf(ArmId arm) const {
    return arm && decision_.ruleOfArm[arm] ? &decision_.rules[decision_.ruleOfArm[arm]] : nullptr;
  }

  bool isInTechnicalArm(InstructionId id) const {
    const StatementId statement = program_.instructions[id].statement;
    const Rule* rule = ruleOf(statement ? program_.statements[statement].arm : ArmId());
    return rule != nullptr && rule->isTechnical;
  }

  /// A technical arm is no condition, unless it jumps away from what the others go on with.
  void enterArm(ArmId arm, Ways& ways) {
    const Rule* rule = ruleOf(arm);
    const std::vector<StatementId>& own = program_.arms[arm].statements;
    const bool jumps = !own.empty() && program_.statements[own.back()].verb == "GO TO";
    if (program_.arms[arm].kind == ArmKind::Calculation ||
        (rule != nullptr && rule->isTechnical && !jumps))
      return;
    for (WayId& way : ways) way = followedBy(way, arm);
  }

  void addSteps(InstructionId id, const Ways& ways) {
    const Instruction& instruction = program_.instructions[id];
    if (!instruction.statement ||
        program_.units[program_.paragraphs[instruction.paragraph].unit].isBuiltIn)
      return;
    const auto add = [&](PlaceId receiver, bool isForLaterCall) {
      for (const WayId way : ways)
        steps_.all.push_back({id, receiver, way, repeated_[id], loop_, isForLaterCall});
    };
    if (effectAt(program_, id) != nullptr || requestAt(graph_, id) ||
        std::holds_alternative<Unsupported>(instruction.operation))
      return add({}, false);
    const auto* compute = std::get_if<Compute>(&instruction.operation);
    if (std::holds_alternative<Call>(instruction.operation) ||
        (compute != nullptr && compute->stepsLoop))
      return;
    Accesses accesses = accessesOf(program_, id);
    std::ranges::copy(accesses.mayWrite, std::back_inserter(accesses.writes));
    for (const PlaceId place : accesses.writes) {
      const Set bytes = footprints_.of(place);
      const Region& region = program_.regions[program_.places[place].region];
      const bool isRead = (region.section == Section::Linkage && region.unit != UnitId(0)) ||
                          footprints_.sets().intersect(bytes, lifetimes_[id].liveAfter) != 0;
      if (region.section != Section::Hidden &&
          (isRead || footprints_.sets().intersect(bytes, state_) != 0))
        add(place, !isRead);
    }
  }

  /// The way to a declarative or a HANDLE label is a test that no arm describes.
  bool isDiversion(InstructionId id, InstructionId to) const {
    const Instruction& instruction = program_.instructions[id];
    const auto* branch = std::get_if<Branch>(&instruction.operation);
    return branch != nullptr && to == branch->whenTrue && instruction.statement &&
           !std::holds_alternative<Enter>(program_.instructions[to].operation) &&
           !isOneOf(program_.statements[instruction.statement].verb,
                    "IF EVALUATE PERFORM SEARCH") &&
           (program_.instructions[to].paragraph != instruction.paragraph ||
            std::holds_alternative<Perform>(program_.instructions[to].operation));
  }

  Exits enterPart(ContextId id, InstructionId at, const Ways& ways, uint32_t depth) {
    const Context& context = graph_.contexts()[id];
    Exits exits{ways, ways};
    for (WayId& way : exits.returning) {
      steps_.all.push_back({at, {}, way, repeated_[at], loop_});
      if (context.leaves) way = followedBy(way, {});
    }
    if (visits_[id]++ == 0) {
      const StatementId loop = std::exchange(loop_, {});
      walk(id, {added({.part = program_.instructions[context.start].paragraph})}, depth + 1);
      loop_ = loop;
    }
    return exits;
  }

  Exits enter(ContextId id, InstructionId at, const Ways& ways, uint32_t depth) {
    const auto isBusiness = [&](const Site& site) { return !isInTechnicalArm(site.instruction); };
    const bool isTechnical = isInTechnicalArm(at);
    if (!isTechnical && depth < deepestRange &&
        std::holds_alternative<Perform>(program_.instructions[at].operation) &&
        std::cmp_greater(std::ranges::count_if(graph_.contexts()[id].sites, isBusiness),
                         graph_.contexts()[id].order.size() > shortRange ||
                                 !graph_.contexts()[id].callees.empty()
                             ? mostPerforms
                             : mostVisits))
      return enterPart(id, at, ways, depth);
    if (isTechnical || depth == deepestRange || visits_[id] > mostVisits ||
        steps_.all.size() > mostSteps) {
      steps_.isComplete = steps_.isComplete && steps_.all.size() <= mostSteps;
      return {ways, ways};
    }
    if (visits_[id]++ < mostVisits) return walk(id, ways, depth + 1);
    walk(id, {followedBy({}, {})}, depth + 1);
    return {ways, ways};
  }

  Exits walk(ContextId id, const Ways& atStart, uint32_t depth) {
    std::unordered_map<uint32_t, Ways> waiting{{graph_.contexts()[id].start.index, atStart}};
    Exits exits;
    std::vector<Edge> edges;
    const LoopOrder loops =
        loopOrderOf(graph_, id, [&](InstructionId at) { return isInTechnicalArm(at); });
    const StatementId outerLoop = loop_;
    for (const InstructionId at : loops.order) {
      const auto own = loops.performs.find(at.index);
      loop_ = own != loops.performs.end() ? own->second : outerLoop;
      Ways ways = std::exchange(waiting[at.index], {});
      limit(ways);
      if (const auto* entry = std::get_if<Enter>(&program_.instructions[at].operation))
        enterArm(entry->arm, ways);
      if (!isInTechnicalArm(at)) addSteps(at, ways);
      std::map<ContextId, Exits> through;
      for (const ContextId callee :
           ways.empty() ? std::span<const ContextId>() : graph_.entered(at))
        through[callee] = enter(callee, at, ways, depth);
      graph_.edgesOf({id, at}, edges);
      for (const Edge& edge : edges) {
        Ways& next = edge.kind == Edge::Kind::Next      ? waiting[edge.to.index]
                     : edge.kind == Edge::Kind::Returns ? exits.returning
                                                        : exits.leaving;
        const Exits& inner = through[edge.through];
        for (const WayId way : !edge.through        ? ways
                               : edge.throughLeaves ? inner.leaving
                                                    : inner.returning)
          next.push_back(edge.kind != Edge::Kind::Next ? way
                         : loops.contestedEnds.contains({at, edge.to})
                             ? added({.before = way, .endsLoop = true})
                         : isDiversion(at, edge.to) ? followedBy(way, {})
                                                    : way);
        if (next.size() > 8 * mostWays && edge.kind != Edge::Kind::Next) limit(next);
      }
    }
    loop_ = outerLoop;
    limit(exits.returning);
    limit(exits.leaving);
    return exits;
  }

  const Decision& decision_;
  const Program& program_;
  FlowGraph graph_;
  Footprints footprints_;
  Store<InstructionId, bool> repeated_;
  Store<InstructionId, Lifetime> lifetimes_;
  Set state_ = 0;
  StatementId loop_;
  Store<StatementId, uint32_t> armCounts_;
  Store<ContextId, uint32_t> visits_;
  Steps steps_;
};

}  // namespace

WayId Steps::startOf(WayId way, uint32_t length) const {
  while (way && ways[way].length > length) {
    const WayId skip = ways[way].skip;
    way = skip && ways[skip].length >= length ? skip : ways[way].before;
  }
  return way;
}

bool Steps::leadsTo(WayId start, WayId way) const {
  return !start || startOf(way, ways[start].length) == start;
}

bool Steps::excludeEachOther(const Program& program, WayId a, WayId b) const {
  if (!a || !b) return false;
  a = startOf(a, ways[b].length);
  b = startOf(b, ways[a].length);
  while (ways[a].before != ways[b].before) {
    const auto back = ways[a].skip != ways[b].skip ? &Way::skip : &Way::before;
    a = ways[a].*back;
    b = ways[b].*back;
  }
  return ways[a].arm && ways[b].arm && ways[a].arm != ways[b].arm &&
         program.arms[ways[a].arm].statement == program.arms[ways[b].arm].statement;
}

Steps stepsOf(const Decision& decision) { return StepFinder(decision).run(); }

}  // namespace cobeq::analysis
