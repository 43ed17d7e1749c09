// How good a fixture an input would make.
#include <algorithm>

#include "cobeq/base/calendar.hpp"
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
bool Runner::repeatsWhenStaged(const Input& input) {
  const ReplyVariables& supplies = context_.space.supplies();
  if (supplies.isEmpty || world_.pinned() != nullptr) return true;
  const uint64_t digest = machine_.digest();
  const uint64_t steps = machine_.outcome().steps;
  auto staged = std::make_shared<analysis::Staged>(world_.staged(machine_));
  world_.load(machine_, input);
  machine_.stage(std::move(staged));
  work_ += steps + 4 * world_.work();
  return machine_.run({.stepLimit = stepLimit_}).steps == steps && machine_.digest() == digest;
}

Grade Runner::firstGradeOf(const machine::Outcome& outcome) const {
  const analysis::Interface& interface = context_.decision.interface;
  const bool saysSomething =
      outcome.ending == Ending::Abend || interface.displays || interface.setsReturnCode ||
      !interface.writtenFiles.empty() || context_.decision.ports->recordsCalls ||
      std::ranges::any_of(interface.outputs,
                          [&](const analysis::Field& field) { return machine_.isSet(field); });
  if (!outcome.hasAnswer() || !saysSomething) return Grade::NoAnswer;
  if (outcome.brokenAssumption) return Grade::Excluded;
  const bool strays =
      std::ranges::count(outcome.notes, machine::Hazard::PastTable, &machine::Note::hazard) > 0;
  if (strays || (outcome.ending == Ending::Abend && !outcome.abendIsOrderly) || outcome.restsOnRule)
    return Grade::Unconfirmable;
  if (std::ranges::any_of(outcome.notes, machine::isWorkingRule, &machine::Note::hazard))
    return Grade::Doubtful;
  return outcome.notes.empty() && !isOdd() ? Grade::Clean : Grade::Odd;
}

Grade Runner::gradeOf(const Input& input) {
  const machine::Outcome outcome = run(input);
  const Grade first = firstGradeOf(outcome);
  if (first == Grade::NoAnswer) return first;
  const uint64_t digest = first == Grade::Doubtful ? machine_.digest() : 0;
  const auto isNoTime = [&](const Slot& slot) {
    return slot.kind == SlotKind::Clock &&
           !dayNumberOfDate(context_.space.valueOf(input, {0, slot.first}));
  };
  const std::span<const Slot> slots = context_.space.interfaceSlots();
  if ((!slots.empty() && isNoTime(slots.back())) || !repeatsWhenStaged(input))
    return Grade::NoAnswer;
  if (brokenAssumption(input) || excludedRule(input)) return Grade::Excluded;
  if (first >= Grade::Unconfirmable) return first;
  const bool isUnconfirmable = (first == Grade::Doubtful && restsOnRules(input, outcome, digest)) ||
                               isPlatformSensitive(input);
  return isUnconfirmable ? Grade::Unconfirmable : first;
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
  world_.load(machine_, input);
  formats::PlatformDifference difference = otherDialect_->describe(machine_, pinnedSequence());
  world_.load(machine_, input);
  difference.onlySpelling = !otherDialect_->differs(machine_, pinnedSequence(), true);
  if (difference.onlySpelling) difference.reasons = {say(Says::SpellingsDiffer)};
  difference.comparesText = difference.comparesText && !difference.onlySpelling;
  return difference;
}

}  // namespace cobeq::search
