#include "strategy/propagate.hpp"

#include <algorithm>
#include <iterator>

#include "strategy/moves.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

/// Those that read what the two runs may have written differently, but not after the site.
std::vector<InstructionId> idleReaders(const Context& context, InstructionId site,
                                       const Trace& original, const Trace& faulty) {
  const std::set<InstructionId> own(original.path.begin(), original.path.end());
  const std::set<InstructionId> other(faulty.path.begin(), faulty.path.end());
  std::set<InstructionId> writers{site};
  std::ranges::set_symmetric_difference(own, other, std::inserter(writers, writers.end()));
  const std::vector<uint32_t> matches = align(original, faulty);
  for (size_t at = 0; at < matches.size(); ++at) {
    if (matches[at] != unmatched && original.events[matches[at]].hash != faulty.events[at].hash)
      writers.insert(faulty.events[at].at);
  }
  std::set<InstructionId> readers;
  for (const InstructionId writer : writers) context.dataFlow.addReadersOf(writer, readers);
  for (size_t step = original.stepAfter(site); step < original.path.size(); ++step)
    readers.erase(original.path[step]);
  return {readers.begin(), readers.end()};
}

/// The tests that still lie between the run and the reader: 0 if it gets there.
uint32_t lackOf(const Trace& trace, InstructionId site, InstructionId reader, const Route& route) {
  if (trace.firstHit() == nullptr) return UINT32_MAX;
  if (trace.stepAfter(reader) > trace.stepAfter(site)) return 0;
  const std::vector<uint32_t> points = turningPoints(trace, route, trace.stepAfter(site));
  if (points.empty()) return UINT32_MAX;
  const Event& nearest = trace.events[points.front()];
  return 1 + route.after(nearest.at, !nearest.outcome);
}

}  // namespace

std::optional<Input> carried(Runner& runner, GoalId goal, const Input& start, uint32_t variant) {
  constexpr int mostTurns = 8;
  constexpr size_t mostMoves = 6;
  const Context& context = runner.context();
  const InstructionId site = context.plan.goals[goal].site;
  Trace trace;
  Trace faulty;
  runner.trace(start, goal, trace);
  if (trace.firstHit() == nullptr || !trace.outcome.hasAnswer()) return std::nullopt;
  runner.traceFault(start, goal, trace, faulty);
  const std::vector<InstructionId> readers = idleReaders(context, site, trace, faulty);
  runner.charge(4 * trace.path.size() + context.program.instructions.size());
  if (readers.empty()) return std::nullopt;
  const InstructionId reader = readers[variant % readers.size()];
  const Route route(context.decision, context.influence, reader);
  SymbolicRun run(context.space);
  Moves moves(runner, run, goal, route, 0);
  const uint64_t stepLimit = faultyStepLimit(trace.outcome.steps);
  Input input = start;
  uint32_t lack = lackOf(trace, site, reader, route);
  for (int turns = 0; turns < mostTurns && lack > 0 && lack != UINT32_MAX; ++turns) {
    moves.startBehindSite(input, variant);
    const auto helps = [&](const Move& move) {
      std::optional<Input> next = moves.solve(move);
      if (!next) return false;
      const Survey& survey = runner.survey(std::move(*next), std::span<const GoalId>(),
                                           {.settles = true, .stepLimit = stepLimit});
      if (!survey.outcome.hasAnswer()) return false;
      next = survey.input;
      runner.trace(*next, goal, trace);
      const uint32_t left = lackOf(trace, site, reader, route);
      if (left >= lack) return false;
      lack = left;
      input = std::move(*next);
      return true;
    };
    const std::vector<Move>& list = moves.list();
    if (std::ranges::none_of(std::span(list).first(std::min(list.size(), mostMoves)), helps)) break;
  }
  return lack == 0 ? std::optional(std::move(input)) : std::nullopt;
}

}  // namespace cobeq::search
