// The part of a slice that finds the test or jump at which two runs went different ways.
#include <algorithm>

#include "blame/slice.hpp"
#include "cobeq/analysis/transfers.hpp"

namespace cobeq::versions {

bool Slice::agrees(size_t side, StepId id) const {
  const Step& step = stepOf(side, id);
  return step.twin && stepOf(otherSide(side), step.twin).holds == step.holds;
}

std::vector<StepId> Slice::choosersOf(size_t side, StepId id) {
  const program::Program& program = programOf(side);
  const program::StatementId own = instructionOf(side, id).statement;
  const program::ArmId arm = own ? program.statements[own].arm : program::ArmId();
  std::vector<StepId> choosers;
  if (arm && program.arms[arm].kind != program::ArmKind::Calculation) {
    uint32_t at = id.index;
    while (at > 0 && stepOf(side, StepId(at)).at != program.arms[arm].enter) --at;
    work_ += (id.index - at) / 4;
    while (at-- > 0 && instructionOf(side, StepId(at)).statement == program.arms[arm].statement) {
      if (is<program::Branch>(side, StepId(at))) choosers.emplace_back(at);
    }
  }
  if (choosers.empty() && stepOf(side, id).caller) choosers.push_back(stepOf(side, id).caller);
  return choosers;
}

void Slice::followRule(size_t side, StepId id) {
  for (std::optional<uint32_t> edit = editOf(side, id); edit && isOneSided(*edit);) {
    const std::vector<StepId> choosers = choosersOf(side, id);
    const std::optional<uint32_t> rule =
        choosers.empty() ? std::nullopt : editOf(side, choosers.front());
    if (!rule || !isOneSided(*rule) || !followers_.emplace(*edit, *rule).second) return;
    id = choosers.front();
    edit = rule;
  }
}

Slice::Reason Slice::whyItRan(size_t side, StepId id, bool blames) {
  constexpr int deepest = 200;
  const auto [found, isNew] = reasons_.try_emplace({side, id, blames}, Reason::None);
  if (!isNew || depth_ == deepest) return found->second;
  std::vector<StepId> choosers = choosersOf(side, id);
  const StepId first = choosers.empty() ? StepId() : choosers.back();
  std::erase_if(choosers, [&](StepId one) { return agrees(side, one); });
  ++depth_;
  found->second = choosers.empty() ? whyPathsParted(side, id, blames)
                                   : whyChosen(side, choosers, first, blames);
  --depth_;
  // An ELSE has no test of its own.
  const program::StatementId own = instructionOf(side, id).statement;
  const program::ArmId arm = own ? programOf(side).statements[own].arm : program::ArmId();
  const auto phrase = arm && !choosers.empty()
                          ? stage_.editAt(side, programOf(side).arms[arm].enter)
                          : std::nullopt;
  if (const auto test = phrase ? editOf(side, choosers.front()) : std::nullopt;
      phrase && test && programOf(side).arms[arm].kind == program::ArmKind::Else)
    followers_.emplace(*phrase, *test);
  return found->second;
}

/// None of the `choosers` agrees with a twin. `first` is the step that their statement starts with.
Slice::Reason Slice::whyChosen(size_t side, std::span<const StepId> choosers, StepId first,
                               bool blames) {
  bool differs = false;
  std::optional<uint32_t> edit;
  for (const StepId id : choosers) {
    const Step& step = stepOf(side, id);
    // Of the tests in changed conditions, twins are only alike in their text.
    if (step.twin && !editOf(side, id)) {
      add({side, id});
      differs = true;
    } else {
      differs = followOperands(side, id) || differs;
    }
    if (!edit) edit = editOf(side, id);
  }
  if (edit) passed_.insert(*edit);
  const bool isAdded = edit && isOneSided(*edit);
  if (differs && !isAdded) return Reason::Upstream;
  if (!edit) {
    return stepOf(side, first).twin ? whyPathsParted(side, choosers.back(), blames)
                                    : whyItRan(side, first, blames);
  }
  Reason outer = Reason::None;
  if (!hasRunInOther(side, *edit) && (!stepOf(side, first).twin || editOf(side, first))) {
    // An added rule answers for itself, and the added ones above it answer with it.
    const std::vector<StepId> above = choosersOf(side, first);
    const std::optional<uint32_t> next = above.empty() ? std::nullopt : editOf(side, above.front());
    outer = whyItRan(side, first, blames && (!isAdded || (next && isOneSided(*next))));
  }
  if (outer == Reason::Upstream || (differs && outer != Reason::AddedRule)) return Reason::Upstream;
  if (differs) {
    followRule(side, choosers.front());
    return outer;
  }
  if (outer != Reason::None && !isAdded) return outer;
  if (blames) blamed_.insert(*edit);
  return isAdded ? Reason::AddedRule : Reason::Changed;
}

/// Both runs were in the arm and the paragraph of the step. So they parted at the last test that
/// both ran, or at a changed test or jump after that.
Slice::Reason Slice::whyPathsParted(size_t side, StepId id, bool blames) {
  uint32_t at = id.index;
  while (at > 0 && !stepOf(side, StepId(at - 1)).twin) --at;
  work_ += (id.index - at) / 4;
  const StepId last = at == 0 ? StepId() : StepId(at - 1);
  if (last && !agrees(side, last)) {
    add({side, last});
    return Reason::Upstream;
  }
  const size_t other = otherSide(side);
  const uint32_t start = last ? stepOf(side, last).twin.index + 1 : 0;
  uint32_t end = start;
  while (end < tracks_[other].steps.size() && !stepOf(other, StepId(end)).twin) ++end;
  Both<StepId> turns;
  turns[side] = lastTurnIn(side, at, id.index);
  turns[other] = lastTurnIn(other, start, end);
  // A condition that joins the same tests in another way has only twins.
  if (!turns[side] && !turns[other] && last && is<program::Branch>(side, last) &&
      editOf(side, last))
    turns[side] = last;
  Reason reason = Reason::None;
  for (const size_t its : bothSides) {
    const std::optional<uint32_t> edit = turns[its] ? editOf(its, turns[its]) : std::nullopt;
    if (!edit) continue;
    passed_.insert(*edit);
    const bool isTest = is<program::Branch>(its, turns[its]);
    if (isTest ? followOperands(its, turns[its])
               : whyItRan(its, turns[its], blames) == Reason::Upstream)
      return Reason::Upstream;
    if (blames) blamed_.insert(*edit);
    reason = Reason::Changed;
  }
  return reason;
}

/// The last changed step among these that decides what runs next.
StepId Slice::lastTurnIn(size_t side, uint32_t from, uint32_t to) const {
  for (uint32_t at = to; at-- > from;) {
    const StepId id(at);
    const program::Instruction& instruction = instructionOf(side, id);
    const bool endsArm = is<program::Jump>(side, id) && instruction.statement &&
                         analysis::onlyChooses(programOf(side).statements[instruction.statement]);
    if (!endsArm && !is<program::Enter>(side, id) && !is<program::Effect>(side, id) &&
        !analysis::onlySetsData(instruction.operation) && editOf(side, id))
      return id;
  }
  return {};
}

}  // namespace cobeq::versions
