// Turns a move into queries, from the one that keeps most of the run to the one that keeps least.
#include <algorithm>

#include "strategy/moves.hpp"

namespace cobeq::search {

using machine::Assumption;
using solver::Verdict;

solver::Query Moves::queryOf(const Move& move, Holding holding) const {
  solver::Query query{
      .goals = {move.wanted}, .oddCharacters = false, .variant = variant_, .effort = 1 + level_};
  const std::vector<Event>& events = (move.inFaulty ? faulty_ : original_).events;
  // The tests that come just before the focus are of its own condition.
  uint32_t condition = std::min<size_t>(move.focus, events.size() - 1);
  while (condition > 0 && events[condition].step <= events[condition - 1].step + 1) --condition;
  for (uint32_t at = 0; at < events.size(); ++at) {
    const Event& event = events[at];
    if (!event.truth || (at == move.event && move.isFlip)) continue;
    const bool isAssumed = !context_.decision.connected[event.at];
    const bool guards =
        at < move.focus && (holding != Holding::Path || at >= move.event) &&
        (event.kind == EventKind::Test ? route_.guards(event.at, event.outcome, at >= condition)
                                       : event.assumption == Assumption::Safe);
    const bool stays = at < move.event ? guards || isAssumed || holding == Holding::Path
                                       : guards && holding != Holding::EarlierGuards;
    // The test that a direct move aims at is going to change, and all that hangs on it.
    if (stays || at != move.event) (stays ? query.kept : query.preferred).push_back(event.truth);
  }
  runner_.charge(events.size() / 3);
  if (hit_ != nullptr && hit_->match.truth.isSymbolic())
    query.kept.push_back(hit_->match.truth.term);
  return query;
}

/// Shaking costs a hundred nudges, and gets half of the work; Z3 costs a thousand, and is rationed.
solver::Solution Moves::ask(const solver::Query& query, bool isHard) {
  const uint64_t before = run_.solver.work();
  solver::Solution solution = run_.solver.nudge(query);
  const auto isUnlikely = [&](const solver::Change& change) {
    const solver::Variable& variable = symbols_.terms.variables()[change.variable];
    return change.value < variable.lowestLikely || change.value > variable.highestLikely;
  };
  if (std::ranges::any_of(solution.changes, isUnlikely)) {
    solver::Query likely = query;
    likely.unlikelyValues = false;
    if (auto better = run_.solver.nudge(likely); better.verdict == Verdict::Sat)
      solution = std::move(better);
  }
  isHard = isHard && (!isDirect_ || hit_ == nullptr);
  if (solution.verdict == Verdict::Unknown && isHard &&
      shaken_ <= (runner_.work() - firstWork_) / 2) {
    const uint64_t unshaken = run_.solver.work();
    solution = run_.solver.shake(query);
    shaken_ += 2 * (run_.solver.work() - unshaken);
  }
  if (solution.verdict == Verdict::Unknown && isHard && questions_-- > 0)
    solution = run_.solver.solve(query);
  runner_.charge(2 * (run_.solver.work() - before));
  return solution;
}

std::optional<Input> Moves::solve(const Move& move) {
  solver::Query query = queryOf(move, Holding::Path);
  solver::Solution solution = ask(query, move.isDirect && variant_ % 2 == 1);
  for (const Holding holding : {Holding::Guards, Holding::EarlierGuards}) {
    if (solution.verdict == Verdict::Sat) break;
    const uint64_t routed = route_.work();
    const size_t held = query.kept.size();
    query = queryOf(move, holding);
    runner_.charge(route_.work() - routed);
    const bool isHard = move.isDirect && holding == Holding::Guards;
    if (query.kept.size() < held || (isHard && solution.verdict == Verdict::Unknown))
      solution = ask(query, isHard);
  }
  if (solution.verdict == Verdict::Unknown && (move.isDirect || move.isFlip) &&
      (!isDirect_ || hit_ == nullptr)) {
    // LOW-VALUE may be just what a test wants, but the neighbour of a letter is never worth it.
    const auto* aim = std::get_if<AtTest>(&goal_.aim);
    query.oddCharacters =
        move.isFlip || aim == nullptr || aim->want <= Want::False || aim->want == Want::At;
    query.validDates = !move.isDirect || (goal_.purpose > Purpose::Boundary && level_ < 2);
    solution = ask(query, false);
  }
  return changedBy(solution, move);
}

std::optional<Input> Moves::solveQuickly(const Move& move) {
  solver::Query query = queryOf(move, Holding::Path);
  query.effort = 1;
  return changedBy(ask(query, false), move);
}

uint64_t Moves::sliceOf(const Move& move) const {
  return solver::sliceOf(symbols_.terms, queryOf(move, Holding::Path));
}

std::optional<Input> Moves::changedBy(const solver::Solution& solution, const Move& move) {
  if (solution.verdict != Verdict::Sat) return std::nullopt;
  Input changed = run_.input;
  for (const solver::Change& change : solution.changes)
    context_.space.set(changed, symbols_.keyOf(change.variable), change.value.toInt64());
  const std::vector<Event>& events = original_.events;
  const uint32_t last = std::max(move.focus, hit_ != nullptr ? hit_->event : 0);
  context_.tails.keepUntil(context_.space.streams(), run_.asks,
                           last < events.size() ? events[last].step : UINT32_MAX, changed);
  return changed;
}

}  // namespace cobeq::search
