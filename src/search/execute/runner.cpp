#include "execute/runner.hpp"

#include <algorithm>

namespace cobeq::search {
namespace {

using machine::Ending;
using program::InstructionId;

constexpr uint64_t symbolicWeight = 5;

void clear(Trace& trace) {
  trace.path.clear();
  trace.events.clear();
  trace.chances.clear();
  trace.staged.reset();
  trace.answer.reset();
}

StubWorld::Listener listenerOf(Watcher& watcher) {
  return [&watcher](InstructionId at, uint32_t occurrence, const machine::Tracked& status) {
    watcher.replied(at, occurrence, status);
  };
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
      stepLimit_(context.isFirstLook ? 100'000 : uint64_t{300'000} * context.effort) {
  if (context.otherDialect != nullptr) otherDialect_.emplace(context, stepLimit_);
}

const Fixed* Runner::pinnedSequence() const {
  const Fixed* pinned = world_.pinned();
  return pinned != nullptr && !pinned->earlier.empty() ? pinned : nullptr;
}

uint64_t Runner::loadingWork() const {
  const uint64_t ofCall = context_.space.interfaceSlots().size() + world_.slotsUsed().size() + 20;
  const Fixed* sequence = pinnedSequence();
  return sequence == nullptr ? ofCall
                             : sequence->earlierSteps + (sequence->earlier.size() + 1) * ofCall;
}

const machine::Outcome& Runner::run(const Input& input, machine::RunOptions options) {
  world_.load(machine_, input);
  options.stepLimit = stepLimit_;
  if (options.otherReadings && pinnedSequence() != nullptr &&
      !loadFixed(machine_, *pinnedSequence(), {.stepLimit = stepLimit_, .otherReadings = true}))
    return machine_.outcome();
  const machine::Outcome& outcome = machine_.run(options);
  work_ += outcome.steps + loadingWork();
  return outcome;
}

void Runner::settle(Input& input) {
  constexpr int mostRuns = 8;
  std::vector<InstructionId> path;
  for (int runs = 0; context_.space.supplies().hasLayouts && runs < mostRuns; ++runs) {
    path.clear();
    run(input, {.path = &path});
    if (!world_.fitLayouts(machine_, path, input)) return;
  }
}

std::vector<const Slot*> Runner::slotsInUse(const Input& input) {
  std::vector<const Slot*> slots;
  for (const Slot& slot : context_.space.interfaceSlots()) slots.push_back(&slot);
  if (context_.space.supplies().isEmpty) return slots;
  run(input);
  for (const uint32_t slot : world_.slotsUsed()) slots.push_back(&context_.space.slots()[slot]);
  std::ranges::sort(slots);
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  return slots;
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

template <class Values>
std::vector<machine::Tracked> Runner::valuesOf(const Values& values, uint32_t variable) const {
  const std::vector<Slot>& slots = context_.space.slots();
  const Slot& own = slots[context_.space.variable(variable).group];
  if (!own.row) return {values[variable]};
  std::vector<machine::Tracked> all;
  for (const uint32_t used : world_.slotsUsed()) {
    if (slots[used].row && slots[used].kin == own.kin && all.size() < 8)
      all.emplace_back(values[slots[used].first]);
  }
  return all;
}

const machine::Outcome& Runner::runEdited(const Edit& edit, machine::RunOptions options) {
  const analysis::AppliedEdit applied(program_, edit);
  options.modernAt = edit.modernAt;
  if (const Fixed* sequence = pinnedSequence()) {
    const machine::RunOptions earlier{.stepLimit = faultyStepLimit(sequence->earlierSteps),
                                      .modernAt = edit.modernAt};
    const bool isLoaded = loadFixed(machine_, *sequence, earlier, edit.patches);
    return isLoaded ? machine_.run(options) : machine_.outcome();
  }
  for (const analysis::Assignment& patch : edit.patches)
    machine_.put(patch.region, patch.offset, patch.bytes);
  return machine_.run(options);
}

std::optional<program::RequestId> Runner::unbalanced(size_t pair) const {
  return search::unbalanced(context_.decision, context_.pairs[pair], world_.exchanges());
}

Match Runner::matchBreach(const AtBreach& aim, Trace& trace, Watcher& watcher, Symbols* symbols) {
  // The system cleans up after an abend.
  if (trace.outcome.ending != Ending::Finished) return {.distance = 1e30};
  if (aim.isPair) return {.truth = unbalanced(aim.index).has_value(), .distance = 1};
  const program::Assumption& property = context_.program.properties[aim.index];
  const size_t first = trace.events.size();
  const size_t steps = trace.path.size();
  const machine::Outcome& outcome =
      machine_.run({.observer = &watcher, .path = &trace.path, .start = property.start});
  trace.path.resize(steps);
  const bool isBroken =
      outcome.ending == Ending::Finished && outcome.notes.empty() && outcome.at != property.holds;
  Match match{.truth = isBroken, .distance = 1e29};
  for (size_t at = first; at < trace.events.size(); ++at) {
    const Event& event = trace.events[at];
    if (event.kind == EventKind::Test) match.distance = std::min(match.distance, 1 + event.gap);
    if (event.truth && !isBroken && symbols != nullptr)
      match.closer = either(match.closer, negation(machine::Tracked{symbols->terms, event.truth}));
  }
  trace.events.resize(first);
  return match;
}

void Runner::trace(const Input& input, GoalId id, Trace& trace, Symbols* symbols,
                   const Trace* original) {
  const Goal& goal = context_.plan.goals[id];
  clear(trace);
  if (symbols != nullptr && among_.calls != nullptr) return traceAmongCalls(id, trace, *symbols);
  Watcher watcher(context_, machine_, trace, id, original != nullptr);
  machine::RunOptions options{.observer = &watcher, .path = &trace.path, .stepLimit = stepLimit_};
  std::vector<machine::Tracked> changed;
  if (original != nullptr && goal.fault == Fault::PlainInput) {
    const uint32_t variable = std::get<AtInput>(goal.aim).variable;
    changed = symbols != nullptr ? symbols->variables
                                 : std::vector<machine::Tracked>(input.begin(), input.end());
    const Slot& own = context_.space.slots()[context_.space.variable(variable).group];
    for (const Slot& slot : own.row ? std::span(context_.space.slots()) : std::span(&own, 1)) {
      // Of several records, only those with the value that is aimed at may make the difference.
      if (slot.kin == own.kin && slot.row.has_value() == own.row.has_value() &&
          (!own.row || matchInput(std::get<AtInput>(goal.aim), input[slot.first]).truth.isTrue()))
        changed[slot.first] = context_.space.plainInputs().front()[slot.first];
    }
  }
  if (world_.pinned() != nullptr && !changed.empty()) {
    world_.load(machine_, input);
    const Slot& slot =
        context_.space.slots()[context_.space.variable(std::get<AtInput>(goal.aim).variable).group];
    put(machine_, slot, &changed[slot.first]);
  } else if (symbols != nullptr || !changed.empty()) {
    world_.load(machine_, symbols != nullptr ? &symbols->terms : nullptr,
                changed.empty() ? symbols->variables : changed);
  } else {
    world_.load(machine_, input);
    // A fault meets the records and replies that the fixture will have, and no others.
    if (original != nullptr && original->staged) machine_.stage(original->staged);
  }
  world_.listen(listenerOf(watcher));
  for (size_t at = 0; symbols != nullptr && at < context_.program.assumptions.size(); ++at) {
    options.start = context_.program.assumptions[at].start;
    machine_.run(options);
  }
  options.start = {};
  if (original != nullptr) options.stepLimit = faultyStepLimit(original->outcome.steps);
  trace.outcome =
      original != nullptr && goal.edit ? runEdited(*goal.edit, options) : machine_.run(options);
  trace.digest = machine_.digest();
  if (context_.normalised.blurs() && symbols == nullptr && trace.outcome.hasAnswer() &&
      (original == nullptr || original->digest != trace.digest))
    trace.answer = machine::answerOf(machine_).expect;
  watcher.finish([&](uint32_t variable) {
    return symbols != nullptr ? valuesOf(symbols->variables, variable) : valuesOf(input, variable);
  });
  if (isFaultOfEarlierCall(goal, world_.pinned())) trace.chances.push_back({0, {.truth = 1}});
  if (const auto* breach = std::get_if<AtBreach>(&goal.aim))
    trace.chances.push_back({static_cast<uint32_t>(trace.events.size()),
                             matchBreach(*breach, trace, watcher, symbols)});
  if (original == nullptr && symbols == nullptr && goal.fault != Fault::None &&
      !context_.space.supplies().isEmpty && trace.firstHit() != nullptr &&
      world_.pinned() == nullptr)
    trace.staged = std::make_shared<analysis::Staged>(world_.staged(machine_));
  work_ += (trace.outcome.steps + loadingWork()) * (symbols != nullptr ? symbolicWeight : 1);
  // Text is taken apart byte by byte, which the steps do not show.
  if (symbols != nullptr && !context_.space.supplies().isEmpty) work_ += symbols->terms.size();
}

bool Runner::differ(const Trace& original, const Trace& faulty) const {
  if (faulty.digest == original.digest || faulty.outcome.ending == Ending::Unsupported)
    return false;
  return !original.answer || !faulty.answer ||
         context_.normalised.fails(*original.answer, *faulty.answer);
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
  world_.load(machine_, input);
  world_.listen(listenerOf(watcher));
  original_.outcome = survey.outcome =
      machine_.run({.observer = &watcher, .path = &original_.path, .stepLimit = stepLimit_});
  work_ += survey.outcome.steps + loadingWork();
  watcher.finish([&](uint32_t variable) { return valuesOf(input, variable); });
  for (const GoalId id : context_.plan.breaches) {
    const Match match =
        matchBreach(std::get<AtBreach>(context_.plan.goals[id].aim), original_, watcher);
    survey.readings.push_back({id, match.truth.isTrue(), match.distance});
  }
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
  if (assumptions.empty() || context_.space.supplies().isEmpty) return std::nullopt;
  run(input);
  return machine_.brokenAssumption(world_.staged(machine_));
}

analysis::RuleId Runner::excludedRule(const Input& input) {
  if (context_.excluded.empty()) return {};
  std::vector<InstructionId> path;
  run(input, {.path = &path});
  for (const analysis::RuleId rule : firesOf(context_.decision, path)) {
    if (std::ranges::binary_search(context_.excluded, rule)) return rule;
  }
  return {};
}

bool Runner::restsOnRules(const Input& input, const machine::Outcome& outcome, uint64_t digest) {
  if (outcome.restsOnRule) return true;
  if (std::ranges::none_of(outcome.notes, machine::isWorkingRule, &machine::Note::hazard))
    return false;
  run(input, {.otherReadings = true});
  return machine_.digest() != digest;
}

bool Runner::isOdd(const Input& input) const {
  const Space& space = context_.space;
  return std::ranges::any_of(space.interfaceSlots(),
                             [&](const Slot& slot) { return space.isOdd(slot, input); }) ||
         std::ranges::any_of(world_.slotsUsed(), [&](uint32_t slot) {
           return space.isOdd(space.slots()[slot], input);
         });
}

/// Records come into being as a run asks for them, but a fixture has them all from the start.
bool Runner::repeatsWhenStaged(const Input& input) {
  if (context_.space.supplies().isEmpty) return true;
  const uint64_t digest = machine_.digest();
  const uint64_t steps = machine_.outcome().steps;
  auto staged = std::make_shared<analysis::Staged>(world_.staged(machine_));
  world_.load(machine_, input);
  machine_.stage(std::move(staged));
  work_ += steps;
  return machine_.run({.stepLimit = stepLimit_}).steps == steps && machine_.digest() == digest;
}

Grade Runner::gradeOf(const Input& input) {
  const machine::Outcome outcome = run(input);
  const analysis::Interface& interface = context_.decision.interface;
  const bool saysSomething =
      outcome.ending == Ending::Abend || interface.displays || interface.setsReturnCode ||
      !interface.writtenFiles.empty() || context_.decision.ports->recordsCalls ||
      std::ranges::any_of(interface.outputs,
                          [&](const analysis::Field& field) { return machine_.isSet(field); });
  if (!outcome.hasAnswer() || !saysSomething) return Grade::NoAnswer;
  const uint64_t digest = machine_.digest();
  const bool odd = isOdd(input);
  const auto isNoTime = [&](const Slot& slot) {
    return slot.kind == SlotKind::Clock && context_.space.isOdd(slot, input);
  };
  if (std::ranges::any_of(context_.space.interfaceSlots(), isNoTime) || !repeatsWhenStaged(input))
    return Grade::NoAnswer;
  if (brokenAssumption(input) || excludedRule(input)) return Grade::Excluded;
  const bool strays =
      std::ranges::count(outcome.notes, machine::Hazard::PastTable, &machine::Note::hazard) > 0;
  if (strays || (outcome.ending == Ending::Abend && !outcome.abendIsOrderly) ||
      restsOnRules(input, outcome, digest) || isPlatformSensitive(input))
    return Grade::Unconfirmable;
  if (std::ranges::any_of(outcome.notes, machine::isWorkingRule, &machine::Note::hazard))
    return Grade::Doubtful;
  return outcome.notes.empty() && !odd ? Grade::Clean : Grade::Odd;
}

bool Runner::isPlatformSensitive(const Input& input) {
  if (!otherDialect_) return false;
  world_.load(machine_, input);
  const bool differs = otherDialect_->differs(machine_, pinnedSequence());
  work_ += 2 * machine_.outcome().steps + 8 * loadingWork();
  return differs;
}

formats::PlatformDifference Runner::platformDifference(const Input& input) {
  if (!otherDialect_) return {};
  world_.load(machine_, input);
  formats::PlatformDifference difference = otherDialect_->describe(machine_, pinnedSequence());
  world_.load(machine_, input);
  difference.onlySpelling = !otherDialect_->differs(machine_, pinnedSequence(), true);
  if (difference.onlySpelling) difference.reasons = {say(Says::SpellingsDiffer)};
  difference.comparesText = difference.comparesText && !difference.onlySpelling;
  return difference;
}

}  // namespace cobeq::search
