#include "runner.hpp"

#include <algorithm>

namespace cobeq::generate {
namespace {

using machine::Ending;
using program::InstructionId;

constexpr uint64_t symbolicWeight = 5;

void clear(Trace& trace) {
  trace.path.clear();
  trace.events.clear();
  trace.chances.clear();
}

}  // namespace

Runner::Runner(const Context& context)
    : context_(context),
      program_(decision::editableCopy(context.program)),
      machine_(context.decision, program_),
      stepLimit_(uint64_t{300'000} * context.effort) {
  if (context.twin != nullptr) twin_.emplace(context, stepLimit_);
}

const machine::Outcome& Runner::run(const Input& input, machine::RunOptions options) {
  context_.space.load(machine_, input);
  options.stepLimit = stepLimit_;
  const machine::Outcome& outcome = machine_.run(options);
  work_ += outcome.steps + context_.space.slots().size() + 20;
  return outcome;
}

const machine::Outcome& Runner::runEdited(const Edit& edit, machine::RunOptions options) {
  const decision::AppliedEdit applied(program_, edit);
  options.modernAt = edit.modernAt;
  for (const decision::Assignment& patch : edit.patches)
    machine_.put(patch.region, patch.offset, patch.bytes);
  return machine_.run(options);
}

void Runner::trace(const Input& input, GoalId id, Trace& trace, Symbols* symbols,
                   const Trace* original) {
  const Goal& goal = context_.plan.goals[id];
  clear(trace);
  Watcher watcher(context_, machine_, trace, id, original != nullptr);
  machine::RunOptions options{.observer = &watcher, .path = &trace.path, .stepLimit = stepLimit_};
  std::vector<machine::Tracked> changed;
  if (original != nullptr && goal.fault == Fault::PlainInput) {
    const uint32_t variable = std::get<AtInput>(goal.aim).variable;
    changed = symbols != nullptr ? symbols->variables
                                 : std::vector<machine::Tracked>(input.begin(), input.end());
    changed[variable] = context_.space.plainInputs().front()[variable];
  }
  if (symbols != nullptr || !changed.empty()) {
    context_.space.load(machine_, symbols != nullptr ? &symbols->terms : nullptr,
                        changed.empty() ? symbols->variables : changed);
  } else {
    context_.space.load(machine_, input);
  }
  for (size_t at = 0; symbols != nullptr && at < context_.program.assumptions.size(); ++at) {
    options.start = context_.program.assumptions[at].start;
    machine_.run(options);
  }
  options.start = {};
  if (original != nullptr) options.stepLimit = faultyStepLimit(original->outcome.steps);
  trace.outcome =
      original != nullptr && goal.edit ? runEdited(*goal.edit, options) : machine_.run(options);
  trace.digest = machine_.digest();
  watcher.finish([&](uint32_t variable) {
    return symbols != nullptr ? symbols->variables[variable] : machine::Tracked(input[variable]);
  });
  work_ += (trace.outcome.steps + context_.space.slots().size() + 20) *
           (symbols != nullptr ? symbolicWeight : 1);
}

bool Runner::differ(const Trace& original, const Trace& faulty) {
  return faulty.digest != original.digest && faulty.outcome.ending != Ending::Unsupported;
}

bool Runner::meets(const Input& input, GoalId goal, bool shows) {
  trace(input, goal, original_);
  if (!original_.outcome.hasAnswer() || original_.firstHit() == nullptr) return false;
  if (!shows || context_.plan.goals[goal].fault == Fault::None) return true;
  trace(input, goal, faulty_, nullptr, &original_);
  return differ(original_, faulty_);
}

Survey Runner::survey(const Input& input, const std::vector<bool>& wanted) {
  Survey survey{.input = input, .grade = gradeOf(input)};
  std::vector<uint32_t> places(context_.plan.goals.size(), UINT32_MAX);
  clear(original_);
  Watcher watcher(context_, machine_, original_, wanted, [&](GoalId goal, Match&& match) {
    if (places[goal.index] == UINT32_MAX) {
      places[goal.index] = survey.readings.size();
      survey.readings.push_back({goal, false, match.distance, 0});
    }
    Reading& reading = survey.readings[places[goal.index]];
    reading.met = reading.met || match.truth.isTrue();
    reading.distance = std::min(reading.distance, match.distance);
    if (match.steps > 0 && (reading.steps == 0 || match.steps < reading.steps))
      reading.steps = match.steps;
  });
  original_.outcome = survey.outcome = run(input, {.observer = &watcher, .path = &original_.path});
  watcher.finish([&](uint32_t variable) { return machine::Tracked(input[variable]); });
  std::vector<bool> seen(context_.program.instructions.size());
  for (const InstructionId id : original_.path) {
    survey.pathHash = (survey.pathHash + id.index) * 0x9E3779B97F4A7C15U;
    if (!seen[id.index]) survey.visited.push_back(id);
    seen[id.index] = true;
  }
  return survey;
}

std::optional<size_t> Runner::brokenAssumption(const Input& input) {
  const std::vector<program::Assumption>& assumptions = context_.program.assumptions;
  for (size_t at = 0; at < assumptions.size(); ++at) {
    if (run(input, {.start = assumptions[at].start}).at != assumptions[at].holds) return at;
  }
  return std::nullopt;
}

bool Runner::restsOnRules(const Input& input, const machine::Outcome& outcome, uint64_t digest) {
  if (outcome.restsOnRule) return true;
  if (std::ranges::none_of(outcome.notes, machine::isWorkingRule, &machine::Note::hazard))
    return false;
  run(input, {.otherReadings = true});
  return machine_.digest() != digest;
}

Grade Runner::gradeOf(const Input& input) {
  const machine::Outcome outcome = run(input);
  const decision::Interface& interface = context_.decision.interface;
  const bool saysSomething =
      outcome.ending == Ending::Abend || interface.displays || interface.setsReturnCode ||
      !interface.writtenFiles.empty() ||
      std::ranges::any_of(interface.outputs,
                          [&](const decision::Field& field) { return machine_.isSet(field); });
  if (!outcome.hasAnswer() || !saysSomething) return Grade::NoAnswer;
  const uint64_t digest = machine_.digest();
  if (brokenAssumption(input)) return Grade::Excluded;
  const bool strays =
      std::ranges::count(outcome.notes, machine::Hazard::PastTable, &machine::Note::hazard) > 0;
  if (strays || outcome.ending == Ending::Abend || restsOnRules(input, outcome, digest) ||
      isPlatformSensitive(input))
    return Grade::Unconfirmable;
  if (std::ranges::any_of(outcome.notes, machine::isWorkingRule, &machine::Note::hazard))
    return Grade::Doubtful;
  return outcome.notes.empty() && !context_.space.isOdd(input) ? Grade::Clean : Grade::Odd;
}

bool Runner::isPlatformSensitive(const Input& input) {
  if (!twin_) return false;
  const bool differs = twin_->differs(machine_, input);
  work_ += 2 * machine_.outcome().steps + 8 * context_.space.slots().size();
  return differs;
}

}  // namespace cobeq::generate
