#include "strategy/solve_together.hpp"

#include <algorithm>

#include "strategy/moves.hpp"
#include "strategy/soften.hpp"

namespace cobeq::search {
namespace {

constexpr size_t mostQueries = 4;
constexpr size_t mostRuns = 3;

void tryMoves(Scout& scout, Moves& moves, GoalId id) {
  const bool wasMet = moves.hasMet();
  const bool wasOpen = scout.isOpen(id);
  size_t queries = 0;
  size_t runs = 0;
  for (const Move& move : moves.list()) {
    if (queries == mostQueries || runs == mostRuns) break;
    const uint64_t slice = moves.sliceOf(move);
    if (!scout.isFresh(id, slice)) continue;
    ++queries;
    std::optional<Input> input = moves.solve(move);
    if (!input) {
      scout.refute(id, slice);
      continue;
    }
    ++runs;
    const Probe probe = scout.visit(std::move(*input), {id});
    // What is left is to show its fault or to end the run, from the new input.
    if ((probe.isMet() && !wasMet) || (!scout.isOpen(id) && probe.grade == Grade::Clean)) return;
    if (wasOpen && !scout.isOpen(id)) return;
  }
}

/// The start with the changes of the richest sample too, if its outputs are poor and that mends
/// them.
std::optional<Input> enriched(Scout& scout, const Sample& start, std::span<const GoalId> goals) {
  const Pool& pool = scout.pool();
  if (!pool.richest || 8 * start.variety > 7 * pool.samples[pool.richest].variety)
    return std::nullopt;
  Runner& runner = scout.runner();
  const Space& space = runner.context().space;
  Input input = pool.samples[pool.richest].input;
  for (const SlotAt at : space.differences(start.input))
    input.replace(at.key(), at.slot->count, start.input.within(at.key(), at.slot->count));
  Probe probe = scout.visit(std::move(input), {.others = goals});
  const auto isReached = [&](GoalId id) {
    return runner.coverage().countAt(runner.context().plan.goals[id].site) > 0;
  };
  const bool helps = probe.grade <= start.grade && 7 * probe.variety > 8 * start.variety &&
                     2 * std::ranges::count_if(goals, isReached) >= std::ssize(goals);
  if (!helps) return std::nullopt;
  scout.visit(probe.input, {.keeps = true});
  return std::move(probe.input);
}

std::optional<Input> milder(Scout& scout, const Sample& start, std::span<const GoalId> goals) {
  Runner& runner = scout.runner();
  const auto canBeMilder = [&](GoalId id) {
    return runner.context().plan.goals[id].purpose == Purpose::Rule ||
           mildestFor(runner.context(), scout.pool(), id) < classOf(start.grade);
  };
  if (isOrdinary(start.grade) || !isUsable(start.grade) || std::ranges::none_of(goals, canBeMilder))
    return std::nullopt;
  std::optional<Input> input = softened(runner, start.input);
  if (!input) return input;
  scout.visit(*input, {.keeps = true, .others = goals});
  const auto isNear = [&](GoalId id) {
    const program::InstructionId site = runner.context().plan.goals[id].site;
    const program::InstructionId before = runner.context().decision.dominator[site];
    return runner.coverage().countAt(before ? before : site) > 0;
  };
  return 2 * std::ranges::count_if(goals, isNear) >= std::ssize(goals) ? input : std::nullopt;
}

}  // namespace

void solveTogether(Scout& scout, const Sample& start, std::span<const GoalId> all,
                   uint32_t variant) {
  Runner& runner = scout.runner();
  const Context& context = runner.context();
  const Pool& pool = scout.pool();
  const auto isLeft = [&](GoalId id) {
    const Merit merit = scout.meritOf(id);
    return scout.isOpen(id) ||
           (merit.grade > Grade::Clean && merit.rank() == pool.progress[id].merit.rank());
  };
  const auto showsAsWell = [&](GoalId id) {
    const Merit merit = scout.meritOf(id);
    return merit.shows && classOf(merit.grade) <= classOf(start.grade);
  };
  const auto needsShowing = [&](GoalId id) {
    const Goal& goal = context.plan.goals[id];
    return goal.fault != Fault::None && !showsAsWell(id) && !pool.meeting(id, goal).isEmpty();
  };
  std::vector<GoalId> goals(all.begin(), all.end());
  std::optional<Input> richer = variant % 2 == 0 ? enriched(scout, start, all) : std::nullopt;
  if (!richer) richer = milder(scout, start, all);
  const Input& input = richer ? *richer : start.input;
  if (start.grade <= Grade::Worst && std::ranges::any_of(goals, needsShowing)) {
    scout.visit(input, {.others = all});
    // No other values carry on what nothing reads.
    for (const Trial& trial : scout.trials()) {
      if (trial.infects && !trial.isLive) std::erase(goals, trial.goal);
    }
  }
  std::erase_if(goals, std::not_fn(isLeft));
  if (goals.empty()) return;
  SymbolicRun run(context.space);
  run.trace(runner, input, goals, std::ranges::any_of(goals, needsShowing),
            richer ? UINT64_MAX : start.steps);
  for (size_t at = 0; at < goals.size(); ++at) {
    const GoalId id = goals[at];
    if (!isLeft(id)) continue;
    const Route route(context.decision, context.influence, context.plan.goals[id].site);
    Moves moves(runner, run, id, route, 0);
    moves.startDirectly(at, variant, !showsAsWell(id));
    tryMoves(scout, moves, id);
  }
}

void spliceTails(Scout& scout, const Sample& start, std::span<const GoalId> goals) {
  Runner& runner = scout.runner();
  const Context& context = runner.context();
  runner.survey(start.input, scout.pool().wanted, {.stepLimit = start.steps});
  const std::vector<Ask> asks = runner.asks();
  std::vector<std::pair<uint32_t, GoalId>> steps;
  for (const GoalId id : goals) {
    const Reading* reading = runner.readings().of(id);
    if (reading != nullptr && reading->met) steps.emplace_back(reading->step, id);
  }
  // A cut behind a later goal serves the earlier ones too.
  std::ranges::sort(steps, std::greater());
  std::set<Input> tried;
  for (const auto& [step, id] : steps) {
    if (scout.meritOf(id).isUsable()) continue;
    Input input = start.input;
    cutAfter(context.space.streams(), asks, step, input);
    context.tails.keepUntil(context.space.streams(), asks, step, input);
    if (tried.insert(input).second) scout.visit(std::move(input), {id});
  }
}

}  // namespace cobeq::search
