#include "variety/job_ending.hpp"

#include <algorithm>

#include "strategy/moves.hpp"
#include "variety/variety.hpp"

namespace cobeq::search {
namespace {

/// A return code of 4 is a warning, as of a job that has rejected some records.
bool endsWell(int64_t returnCode) { return returnCode <= 4; }

int64_t returnCodeOf(Runner& runner, const Input& input) {
  const bool isFinished = runner.run(input).ending == machine::Ending::Finished;
  return isFinished ? runner.machine().returnCode().toInt64() : INT64_MAX;
}

}  // namespace

JobEnding::JobEnding(Runner& runner, const Pool& pool) {
  const Context& context = runner.context();
  if (!hasFiles(context) || !context.decision.interface.setsReturnCode) return;
  const auto isRecord = [&](const Ask& ask) {
    return isOfFile(context.space.streams()[ask.stream]);
  };
  int64_t best = INT64_MAX;
  for (const Sample& sample : pool.samples) {
    if (!isOrdinary(sample.grade) || sample.steps > 8 * pool.meanSteps()) continue;
    const int64_t code = returnCodeOf(runner, sample.input);
    if (!endsWell(code) || code >= best || std::ranges::count_if(runner.asks(), isRecord) < 2)
      continue;
    guide_ = sample.input;
    best = code;
  }
  if (!guide_) return;
  Trace trace;
  runner.trace(*guide_, GoalId(0), trace);
  for (const Event& event : trace.events) {
    const bool repeats = (pool.covered[event.at].tiers.front() & ranTwice) != 0;
    if (event.kind == EventKind::Test && !repeats) outcomes_[event.at] = event.outcome;
  }
}

/// Turns each test outside the loop the guide's way, as far as the duties allow.
std::optional<Input> JobEnding::ledToEnd(Runner& runner, Input input,
                                         std::span<const Duty> duties) const {
  constexpr int mostTurns = 6;
  const Context& context = runner.context();
  const GoalId any(0);
  const Route route(context.decision, context.influence, context.decision.start);
  SymbolicRun run(context.space);
  std::set<program::InstructionId> turned;
  for (int turns = 0; turns < mostTurns; ++turns) {
    if (endsWell(returnCodeOf(runner, input))) break;
    run.trace(runner, input, {&any, 1}, false);
    const std::vector<Event>& events = run.original.events;
    const auto astray = std::ranges::find_if(events, [&](const Event& event) {
      const auto found = outcomes_.find(event.at);
      return event.kind == EventKind::Test && event.truth && found != outcomes_.end() &&
             found->second != event.outcome && turned.insert(event.at).second;
    });
    if (astray == events.end()) return std::nullopt;
    std::optional<Input> next = Moves(runner, run, any, route, 1).turn(astray - events.begin(), 0);
    if (next) runner.settle(*next);
    if (next && runner.serves(*next, duties)) input = std::move(*next);
  }
  return endsWell(returnCodeOf(runner, input)) && runner.serves(input, duties)
             ? std::optional(std::move(input))
             : std::nullopt;
}

std::optional<Input> JobEnding::of(Runner& runner, const Input& input,
                                   std::span<const Duty> duties) const {
  if (!guide_) return std::nullopt;
  const int64_t code = returnCodeOf(runner, input);
  if (code == INT64_MAX || endsWell(code)) return std::nullopt;
  const size_t taken = runner.asks().size();
  Input longer = input;
  for (const Stream& stream : runner.context().space.streams()) {
    const uint32_t rows = guide_->countOf(stream);
    if (isOfFile(stream) && rows > 0 && longer.countOf(stream) < stream.mostRows)
      longer.insertRows(stream, longer.countOf(stream), 1, guide_->rowOf(stream, rows - 1));
  }
  runner.settle(longer);
  runner.run(longer);
  // A run that stops before its last record has a trailer already, or has failed earlier.
  std::optional<Input> ended =
      runner.asks().size() > taken ? ledToEnd(runner, longer, duties) : std::nullopt;
  return ended ? ended : ledToEnd(runner, input, duties);
}

}  // namespace cobeq::search
