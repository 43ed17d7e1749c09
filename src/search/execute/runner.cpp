#include "execute/runner.hpp"

#include <algorithm>

#include "cobeq/base/mapped.hpp"

namespace cobeq::search {
namespace {

using machine::Ending;
using program::InstructionId;

constexpr uint64_t symbolicWeight = 4;
constexpr int mostFittings = 8;

StubWorld::Listener listenerOf(Watcher& watcher) {
  return [&watcher](InstructionId at, uint32_t occurrence, const machine::Tracked& status) {
    watcher.replied(at, occurrence, status);
  };
}

uint32_t varietyOf(const machine::Machine& machine) {
  constexpr size_t mostFields = 256;
  constexpr size_t mostBytes = 24;
  const std::vector<analysis::Field>& outputs = machine.decision().interface.outputs;
  std::bitset<4096> seen;
  for (size_t at = 0; at < outputs.size(); at += 1 + outputs.size() / mostFields) {
    // Zeros and blanks are alike at any length.
    uint32_t hash = 0;
    char last = 0;
    for (const char byte : machine.bytesOf(outputs[at]).substr(0, mostBytes)) {
      if (std::exchange(last, byte) != byte) hash = hash * 31 + static_cast<uint8_t>(byte);
    }
    seen.set(hash % seen.size());
  }
  return seen.count();
}

}  // namespace

bool isFaultOfEarlierCall(const Goal& goal, const Fixed* fixed) {
  return goal.purpose == Purpose::Mutant && fixed != nullptr &&
         std::ranges::binary_search(fixed->ranEarlier, goal.site);
}

Runner::Runner(const Context& context)
    : context_(context),
      program_(analysis::editableCopy(context.program)),
      machine_(context.decision, program_),
      world_(context.decision, context.space),
      stepLimit_(context.isFirstLook ? 100'000 : uint64_t{300'000} * context.effort),
      coverage_(context.program),
      readings_(context.plan.goals.size()),
      duties_(context.plan),
      faulty_(context.program.instructions.size()) {
  machine_.setEdited({});
  if (context.otherDialect != nullptr) {
    otherDialect_.emplace(context.decision, *context.otherDialect,
                          !context.space.supplies().isEmpty, stepLimit_);
  }
}

const Fixed* Runner::pinnedSequence() const {
  const Fixed* pinned = world_.pinned();
  return pinned != nullptr && !pinned->earlier.empty() ? pinned : nullptr;
}

const machine::Outcome& Runner::run(const Input& input, machine::RunOptions options) {
  world_.load(machine_, input);
  options.stepLimit = std::min(options.stepLimit, stepLimit_);
  if (options.otherReadings && pinnedSequence() != nullptr &&
      !loadFixed(machine_, *pinnedSequence(), {.stepLimit = stepLimit_, .otherReadings = true}))
    return machine_.outcome();
  const machine::Outcome& outcome = machine_.run(options);
  work_ += outcome.steps + world_.work();
  return outcome;
}

void Runner::settle(Input& input) {
  std::vector<InstructionId> path;
  for (int runs = 0; context_.space.supplies().hasLayouts && runs < mostFittings; ++runs) {
    path.clear();
    run(input, {.path = &path});
    if (!world_.fitLayouts(machine_, path, input)) return;
  }
}

formats::Object Runner::givenOf(const Input& input) {
  if (const Fixed* sequence = pinnedSequence()) return sequence->given;
  world_.load(machine_, input);
  formats::Object given = context_.space.fieldsOf(machine_);
  if (context_.space.supplies().isEmpty) return given;
  if (world_.pinned() != nullptr) {
    analysis::addStaged(context_.decision, *world_.pinned()->staged, given);
    return given;
  }
  run(input);
  analysis::addStaged(context_.decision, world_.staged(machine_), given);
  return given;
}

std::optional<program::RequestId> Runner::unbalanced(size_t pair) const {
  return search::unbalanced(context_.decision, context_.pairs[pair], world_.exchanges());
}

Match Runner::matchBreach(const AtBreach& aim, Symbols* symbols) {
  if (aim.isPair) return {.truth = unbalanced(aim.index).has_value(), .distance = 1};
  const program::Assumption& property = context_.program.properties[aim.index];
  Trace trace;
  Watcher watcher(context_, machine_, {.trace = &trace});
  const machine::Outcome& outcome =
      machine_.run({.observer = &watcher, .path = &trace.path, .start = property.start});
  const bool isBroken =
      outcome.ending == Ending::Finished && outcome.notes.empty() && outcome.at != property.holds;
  Match match{.truth = isBroken, .distance = 1e29};
  for (const Event& event : trace.events) {
    if (event.kind == EventKind::Test) match.distance = std::min(match.distance, 1 + event.gap);
    if (event.truth && !isBroken && symbols != nullptr)
      match.closer = either(match.closer, negation(machine::Tracked{symbols->terms, event.truth}));
  }
  return match;
}

void Runner::finishWatching(Watcher& watcher, std::span<const InstructionId> path) {
  coverage_.read(path);
  watcher.finish(coverage_, [&](uint32_t variable) { return world_.valuesOf(variable); });
  work_ += path.size() + path.size() / 4 + world_.work() + watcher.work();
}

void Runner::planWatching(const Wanted& wanted, const SurveyOptions& options) {
  constexpr uint8_t firstPasses = 16;
  const uint8_t times = options.closelyWatched ? firstPasses : machine::always;
  watched_.resize(wanted.watched().size());
  const uint8_t* const from = wanted.watched().data();
  uint8_t* const to = watched_.data();
  const size_t size = watched_.size();
  size_t at = 0;
  for (uint64_t word = 0; at + sizeof word <= size; at += sizeof word) {
    std::memcpy(&word, from + at, sizeof word);
    word *= times;
    std::memcpy(to + at, &word, sizeof word);
  }
  for (; at < size; ++at) to[at] = from[at] * times;
  for (const GoalId id : options.closelyWatched.value_or(std::span<const GoalId>())) {
    const uint32_t site = context_.plan.goals[id].site.index;
    to[site] = from[site] * machine::always;
  }
  work_ += size / 256;
}

void Runner::runWatched(const SurveyOptions& options, const Wanted& wanted) {
  Input& input = survey_.input;
  Trace* trace = options.trace;
  std::vector<InstructionId>& path = trace != nullptr ? trace->path : path_;
  for (int runs = 1;; ++runs) {
    readings_.clear();
    path.clear();
    if (trace != nullptr) trace->start({&options.traced, 1});
    options.settles ? world_.loadAndEnd(machine_, input, context_.tails)
                    : world_.load(machine_, input);
    if (trace == nullptr) planWatching(wanted, options);
    Watcher watcher(context_, machine_, {&wanted, &readings_, trace});
    world_.listen(listenerOf(watcher));
    machine_.run({.observer = &watcher,
                  .watched = trace != nullptr ? nullptr : watched_.data(),
                  .path = &path,
                  .stepLimit = options.isUnlimited ? machine::defaultStepLimit
                                                   : std::min(options.stepLimit, stepLimit_)});
    finishWatching(watcher, path);
    if (!options.settles || !context_.space.supplies().hasLayouts || runs == mostFittings ||
        !world_.fitLayouts(machine_, path, input))
      break;
  }
  if (options.settles) world_.trim(input);
  if (trace == nullptr) return;
  path_ = path;
  trace->outcome = machine_.outcome();
}

const Survey& Runner::survey(Input input, const Wanted& wanted, const SurveyOptions& options) {
  survey_.input = std::move(input);
  const auto breaks = [&](const program::Assumption& assumption) {
    return run(survey_.input, {.start = assumption.start}).at != assumption.holds;
  };
  bool isExcluded = std::ranges::any_of(context_.program.assumptions, breaks);
  runWatched(options, wanted);
  survey_.outcome = machine_.outcome();
  survey_.variety = options.settles && survey_.outcome.hasAnswer() ? varietyOf(machine_) : 0;
  survey_.isCutShort = world_.hasStarved() || (options.stepLimit < stepLimit_ &&
                                               survey_.outcome.steps > options.stepLimit);
  for (const analysis::RuleId rule : context_.excluded)
    isExcluded = isExcluded || coverage_.countAt(context_.plan.goals[GoalId(rule.index)].site) > 0;
  survey_.grade = std::max(firstGradeOf(survey_.outcome, world_.flaws()),
                           isExcluded ? Grade::Excluded : Grade::Clean);
  for (const GoalId id : context_.plan.breaches) {
    const Goal& goal = context_.plan.goals[id];
    // The system cleans up after an abend.
    if ((!wanted.has(id) && options.traced != id) || survey_.outcome.ending != Ending::Finished)
      continue;
    const Match match = matchBreach(std::get<AtBreach>(goal.aim));
    readings_.add(id, match, 0);
    if (options.traced == id)
      options.trace->chances.front().push_back(
          {static_cast<uint32_t>(options.trace->events.size()), match});
    run(survey_.input);
  }
  const Goal* traced = options.traced ? &context_.plan.goals[options.traced] : nullptr;
  if (traced != nullptr && isFaultOfEarlierCall(*traced, world_.pinned()))
    options.trace->chances.front().push_back({0, {.truth = 1}});
  return survey_;
}

const Survey& Runner::survey(Input input, std::span<const GoalId> goals,
                             const SurveyOptions& options) {
  for (const GoalId id : goals) duties_.set(id, true);
  survey(std::move(input), duties_, options);
  for (const GoalId id : goals) duties_.set(id, false);
  return survey_;
}

bool Runner::serves(const Input& input, std::span<const Duty> duties, uint64_t stepLimit,
                    Grade worst) {
  if (!survey(input, mapped(duties, &Duty::goal), {.stepLimit = stepLimit}).outcome.hasAnswer() ||
      survey_.grade > worst)
    return false;
  std::vector<Trial> trials;
  for (const Duty& duty : duties) {
    const Goal& goal = context_.plan.goals[duty.goal];
    const Reading* reading = readings_.of(duty.goal);
    const bool isMet = reading != nullptr && reading->met;
    if (!isMet && !isFaultOfEarlierCall(goal, world_.pinned())) return false;
    if (duty.shows && goal.fault != Fault::None)
      trials.push_back({duty.goal, isMet ? reading->step : 0, true});
  }
  tryFaults(trials);
  return std::ranges::all_of(trials, &Trial::shows);
}

void Runner::trace(const Input& input, std::span<const GoalId> goals, Trace& trace,
                   Symbols* symbols, uint64_t stepLimit) {
  if (symbols == nullptr) {
    survey(input, duties_, {.stepLimit = stepLimit, .trace = &trace, .traced = goals.front()});
    return;
  }
  trace.start(goals);
  if (among_.calls != nullptr) return traceAmongCalls(trace, *symbols);
  Watcher watcher(context_, machine_, {.trace = &trace});
  machine::RunOptions options{
      .observer = &watcher, .path = &trace.path, .stepLimit = std::min(stepLimit, stepLimit_)};
  world_.load(machine_, input, symbols);
  world_.listen(listenerOf(watcher));
  for (const program::Assumption& assumption : context_.program.assumptions) {
    options.start = assumption.start;
    machine_.run(options);
  }
  options.start = {};
  trace.outcome = machine_.run(options);
  finishWatching(watcher, trace.path);
  for (size_t at = 0; at < goals.size() && trace.outcome.ending == Ending::Finished; ++at) {
    if (const auto* breach = std::get_if<AtBreach>(&context_.plan.goals[goals[at]].aim)) {
      trace.chances[at].push_back(
          {static_cast<uint32_t>(trace.events.size()), matchBreach(*breach, symbols)});
    }
  }
  work_ += trace.path.size() * symbolicWeight + 4 * symbols->terms.size();
}

void Runner::traceFault(const Input& input, GoalId id, const Trace& original, Trace& trace,
                        Symbols* symbols) {
  trace.start({});
  const size_t terms = symbols != nullptr ? symbols->terms.size() : 0;
  Watcher watcher(context_, machine_, {.trace = &trace, .faulty = &context_.plan.goals[id]});
  trace.outcome = runFaulty(input, id,
                            {.observer = &watcher,
                             .path = &trace.path,
                             .stepLimit = faultyStepLimit(original.outcome.steps)},
                            nullptr, symbols);
  work_ += watcher.work();
  if (symbols != nullptr)
    work_ += trace.path.size() * symbolicWeight + 4 * (symbols->terms.size() - terms);
}

}  // namespace cobeq::search
