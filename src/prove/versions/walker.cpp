#include "versions/walker.hpp"

#include <algorithm>

#include "versions/calls.hpp"
#include "versions/execution.hpp"

namespace cobeq::prove::versions {
namespace {

constexpr uint32_t mostTurns = 1100;
constexpr uint64_t stepsOfLoop = 40'000;
constexpr uint64_t stepsInAll = 3'000'000;

bool onlyLeads(const program::Operation& operation) {
  using namespace program;
  return std::visit(
      []<class T>(const T&) {
        return OneOf<T, Jump, Enter, Perform, EndParagraph, Call, Return, Stop>;
      },
      operation);
}

}  // namespace

Walker::Progress Walker::save() const {
  Progress saved = progress_;
  saved.endings = side.endings;
  return saved;
}

void Walker::restore(Progress saved) {
  side.endings = std::exchange(saved.endings, {});
  progress_ = std::move(saved);
}

void Walker::send(BlockId to, State state) {
  (to ? progress_.waiting[to] : progress_.returned).push_back(std::move(state));
}

std::optional<State> Walker::take(BlockId block) {
  auto states = progress_.waiting.extract(block);
  return states ? std::optional(side.r.ways.merge(std::move(states.mapped()))) : std::nullopt;
}

bool Walker::isIn(BlockId loop, BlockId block) const {
  return loop && block >= loop && block.index < side.graph.blocks[loop].loopEnd;
}

BlockId Walker::workOf(BlockId head) const {
  BlockId first;
  for (BlockId id = head; isIn(head, id); ++id.index) {
    const Block& block = side.graph.blocks[id];
    if (id != head && block.loopEnd != 0) {
      id.index = block.loopEnd - 1;
      continue;
    }
    if (reads(id)) return id;
    for (program::InstructionId at = block.first; !first && at <= block.last; at = after(at)) {
      const program::Operation& operation = side.program.instructions[at].operation;
      if (!onlyLeads(operation) && !std::holds_alternative<program::Branch>(operation)) first = id;
    }
  }
  return first ? first : head;
}

BlockId Walker::advance(Tour& tour) {
  // A run that has set a flag to end the loop comes to its head once more.
  constexpr uint32_t mostLaps = 2;
  if (!tour.head) return advance(0, side.graph.blocks.size());
  for (;;) {
    if (const BlockId inner =
            advance(tour.head.index + 1, side.graph.blocks[tour.head].loopEnd, tour.cut))
      return inner;
    const bool laps = tour.cut != tour.head && progress_.waiting.contains(tour.head);
    if (!laps && (tour.extraTurns == 0 || !progress_.waiting.contains(tour.cut))) return {};
    const BlockId next = laps ? tour.head : tour.cut;
    State state = take(next).value();
    tour = {tour.head, tour.cut, tour.extraTurns - (laps ? 0 : 1), laps ? tour.laps + 1 : 0};
    side.r.enter(state.way);
    if (tour.laps <= mostLaps) {
      runBlock(next, std::move(state));
    } else if (!side.holds(Formulas::never, Stake::Step)) {
      side.stick(Obstacle::Kind::Loop, side.graph.blocks[tour.head].first);
    }
  }
}

BlockId Walker::advance(uint32_t begin, uint32_t end, BlockId cut) {
  for (uint32_t at = begin; at < end; ++at) {
    const auto next = progress_.waiting.lower_bound(BlockId(at));
    if (next == progress_.waiting.end() || next->first.index >= end) break;
    // GO TO can enter a loop elsewhere than at its head.
    while (at < next->first.index && !isIn(BlockId(at), next->first)) ++at;
    const BlockId id(at);
    if (id == cut) continue;
    if (side.graph.blocks[id].loopEnd == 0) {
      runBlock(id, take(id).value());
    } else if (unroll(id)) {
      at = side.graph.blocks[id].loopEnd - 1;
    } else {
      return id;
    }
  }
  return {};
}

bool Walker::unroll(BlockId head) {
  if (unbounded_.contains(head)) return false;
  Progress saved = save();
  const size_t premises = side.r.premises();
  const Turn outer = turn_;
  const program::StatementId statement =
      side.program.instructions[side.graph.blocks[head].first].statement;
  const bool searches = statement && side.program.statements[statement].verb.starts_with("SEARCH");
  const bool ends = searches ? runProbes(head) : runTurns(head);
  lacksPatience = lacksPatience || (!ends && !turn_.hasAsked);
  turn_ = {outer.head, outer.isCounted, outer.hasAsked || turn_.hasAsked};
  if (ends) return true;
  restore(std::move(saved));
  side.r.dropPremises(premises);
  unbounded_.insert(head);
  return false;
}

bool Walker::runTurns(BlockId head) {
  const uint64_t before = steps_;
  std::optional<State> state = take(head);
  for (uint32_t turns = 1, open = 0;; ++turns) {
    turn_ = {head};
    if (state) runBlock(head, std::move(*state));
    if (advance(head.index + 1, side.graph.blocks[head].loopEnd)) return false;
    state = take(head);
    if (!state) return true;
    side.r.enter(state->way);
    const bool isOpen = !turn_.isCounted || turn_.hasAsked;
    if ((!turn_.hasAsked || turn_.isCounted) && (isOpen || turns <= patience_) &&
        side.holds(Formulas::never)) {
      countWithExit(head, state->way);
      return true;
    }
    if (turn_.hasAsked && !turn_.isCounted && turns > 1) return false;
    if ((isOpen && ++open > patience_) || turns > mostTurns || steps_ - before > stepsOfLoop)
      return false;
  }
}

/// The runs of a SEARCH stay apart, so that each knows the row that it probes. There are at most
/// two for each row.
bool Walker::runProbes(BlockId head) {
  const uint64_t before = steps_;
  for (uint32_t turns = 0; turns <= mostTurns && steps_ - before <= stepsOfLoop; ++turns) {
    auto states = progress_.waiting.extract(head);
    if (!states)
      return !advance(head.index + 1, side.graph.blocks[head].loopEnd) &&
             !progress_.waiting.contains(head);
    for (State& state : states.mapped()) {
      side.r.enter(state.way);
      turn_ = {head};
      if (state.registers.empty()) continue;
      runBlock(head, std::move(state));
      if (advance(head.index + 1, side.graph.blocks[head].loopEnd) ||
          (turns > patience_ && !turn_.isCounted))
        return false;
    }
  }
  return false;
}

void Walker::countWithExit(BlockId head, WayId way) {
  std::vector<State>* latest = nullptr;
  for (auto& [block, states] : progress_.waiting) {
    if (!isIn(head, block) && (latest == nullptr || states.back().way > latest->back().way))
      latest = &states;
  }
  if (latest != nullptr && latest->back().way >= side.r.ways[way].parent) latest->push_back({way});
}

void Walker::runBlock(BlockId id, State state) {
  const Block& block = side.graph.blocks[id];
  FormulaId truth;
  for (program::InstructionId at = block.first; at <= block.last; at = after(at)) {
    if (++steps_ > stepsInAll) side.stick(Obstacle::Kind::Limit);
    const program::Operation& operation = side.program.instructions[at].operation;
    const auto* enter = std::get_if<program::Enter>(&operation);
    if (enter != nullptr && std::ranges::count(excepted_, enter->arm) > 0) {
      side.r.enter(state.way);
      return side.r.exclude(Formulas::always, side.endings.hasAbended);
    }
    if (const auto* effect = std::get_if<program::Effect>(&operation))
      turn_.hasAsked = turn_.hasAsked || effect->request;
    if (std::holds_alternative<program::Cancel>(operation)) {
      cancel(side, state, at);
    } else if (!onlyLeads(operation)) {
      truth = execute(side, state, block.activation, at);
    }
  }
  leave(id, std::move(state), truth);
}

void Walker::leave(BlockId id, State state, FormulaId truth) {
  const Block& block = side.graph.blocks[id];
  const program::Instruction& instruction = side.program.instructions[block.last];
  const program::Operation& operation = instruction.operation;
  if (std::holds_alternative<program::Branch>(operation))
    return branch(truth, state, {block.next[0], block.next[1]});
  if (std::holds_alternative<program::Call>(operation)) {
    for (auto& [to, called] : call(side, std::move(state), block)) {
      turn_.hasAsked = turn_.hasAsked || side.graph.blocks[to].activation == block.activation;
      send(to, std::move(called));
    }
    return;
  }
  const bool stops = std::holds_alternative<program::Stop>(operation);
  if (stops || std::holds_alternative<program::Return>(operation)) {
    handBack(side, state, block, stops);
    if (stops) return progress_.stopped.push_back(std::move(state));
  }
  send(block.next.empty() ? BlockId() : block.next[0], std::move(state));
}

void Walker::branch(FormulaId truth, const State& state, const std::array<BlockId, 2>& next) {
  Reasoner& r = side.r;
  r.enter(state.way);
  truth = r.decided(truth);
  if (r.f.isConstant(truth)) {
    const bool taken = truth != Formulas::never;
    turn_.isCounted = turn_.isCounted || !isIn(turn_.head, next.at(taken ? 1 : 0));
    return send(next.at(taken ? 0 : 1), state);
  }
  for (const bool outcome : {true, false}) {
    State half = state;
    half.way = r.ways.half(state.way, outcome ? truth : r.f.negation(truth));
    send(next.at(outcome ? 0 : 1), std::move(half));
  }
}

}  // namespace cobeq::prove::versions
