// How good a fixture an input would make.
#include <algorithm>

#include "cobeq/base/calendar.hpp"
#include "cobeq/machine/answer.hpp"
#include "execute/runner.hpp"

namespace cobeq::search {

using machine::Ending;
using program::InstructionId;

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

/// Records come into being as a run asks for them, but a fixture has them all from the start.
/// Nor may its answer depend on an order of rows that SQL leaves open.
bool Runner::repeatsWhenStaged(const Input& input) {
  const ReplyVariables& supplies = context_.space.supplies();
  if (supplies.isEmpty) return true;
  if (const Fixed* pinned = world_.pinned()) {
    return !machine::dependsOnRowOrder(machine_, [&](const machine::RunOptions& options) {
      if (loadFixed(machine_, *pinned, options))
        work_ += machine_.run(options).steps + world_.work();
    });
  }
  const uint64_t digest = machine_.digest();
  const uint64_t steps = machine_.outcome().steps;
  auto staged = std::make_shared<analysis::Staged>(world_.staged(machine_));
  const auto rerun = [&](const machine::RunOptions& options) {
    world_.load(machine_, input);
    machine_.stage(staged);
    work_ += machine_.run(options).steps + 4 * world_.work();
  };
  rerun({.stepLimit = stepLimit_});
  return machine_.outcome().steps == steps && machine_.digest() == digest &&
         !machine::dependsOnRowOrder(machine_, rerun);
}

Grade Runner::firstGradeOf(const machine::Outcome& outcome, const Flaws& flaws) const {
  const analysis::Interface& interface = context_.decision.interface;
  const bool saysSomething =
      outcome.ending == Ending::Abend || interface.displays || interface.setsReturnCode ||
      !interface.writtenFiles.empty() || context_.decision.ports->recordsCalls ||
      std::ranges::any_of(context_.decision.ports->tables,
                          [](const analysis::Table& table) { return table.record.isChanged; }) ||
      std::ranges::any_of(interface.outputs,
                          [&](const analysis::Field& field) { return machine_.isSet(field); });
  if (!outcome.hasAnswer() || !saysSomething) return Grade::NoAnswer;
  if (outcome.brokenAssumption) return Grade::Excluded;
  const bool strays =
      std::ranges::count(outcome.notes, machine::Hazard::PastTable, &machine::Note::hazard) > 0;
  Grade level = flaws.isUnlikely ? Grade::Unlikely : Grade::Clean;
  if (std::ranges::any_of(outcome.notes, machine::isWorkingRule, &machine::Note::hazard))
    level = Grade::Doubtful;
  if (strays || (outcome.ending == Ending::Abend && !outcome.abendIsOrderly) || outcome.restsOnRule)
    level = Grade::Unconfirmable;
  const Classed classed = classOf(context_.meantLosses, outcome, flaws);
  return gradeIn(classed.kind, level, classed.isMixed);
}

Flaws Runner::flaws() const {
  const Fixed* pinned = world_.pinned();
  return pinned != nullptr ? flawsOf(context_.decision, context_.space, *pinned) : world_.flaws();
}

Grade Runner::gradeOf(const Input& input) {
  const machine::Outcome outcome = run(input);
  const Grade first = firstGradeOf(outcome, flaws());
  if (first == Grade::NoAnswer) return first;
  const bool isDoubtful = levelOf(first) == Grade::Doubtful;
  const uint64_t digest = isDoubtful ? machine_.digest() : 0;
  const auto isNoTime = [&](const Slot& slot) {
    return slot.kind == SlotKind::Clock &&
           !dayNumberOfDate(context_.space.valueOf(input, {0, slot.first}));
  };
  const std::span<const Slot> slots = context_.space.interfaceSlots();
  if ((!slots.empty() && isNoTime(slots.back())) || !repeatsWhenStaged(input))
    return Grade::NoAnswer;
  if (brokenAssumption(input) || excludedRule(input)) return Grade::Excluded;
  if (!isConfirmable(first)) return first;
  const bool isUnconfirmable =
      (isDoubtful && restsOnRules(input, outcome, digest)) || isPlatformSensitive(input);
  return isUnconfirmable ? gradeIn(classOf(first), Grade::Unconfirmable, isMixed(first)) : first;
}

bool Runner::isPlatformSensitive(const Input& input) {
  if (!otherDialect_) return false;
  world_.load(machine_, input);
  const bool differs = otherDialect_->differs(machine_, pinnedSequence());
  work_ +=
      2 * machine_.outcome().steps + 16 * world_.work() +
      10 * (context_.decision.interface.inputs.size() + context_.decision.interface.outputs.size());
  return differs;
}

formats::PlatformDifference Runner::platformDifference(const Input& input) {
  if (!otherDialect_) return {};
  return otherDialect_->describe(machine_, pinnedSequence(), [&] { world_.load(machine_, input); });
}

}  // namespace cobeq::search
