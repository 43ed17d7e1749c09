// The part of a slice that follows values to the steps that wrote them.
#include <algorithm>

#include "blame/slice.hpp"
#include "cobeq/base/mixed.hpp"

namespace cobeq::versions {
namespace {

using ChangeKind = analysis::SourceChange::Kind;

bool isGroup(const program::Program& program, const Use& use) {
  return program.formatOf(use.place).category == storage::Category::Group;
}

/// It only chooses the row of another operand.
bool isSubscript(const program::Program& program, const Step& step, const Use& use) {
  return std::ranges::any_of(step.reads, [&](const Use& table) {
    return std::ranges::any_of(program.places[table.place].subscripts, [&](const auto& one) {
      return program.exprs[one.value].place == use.place;
    });
  });
}

}  // namespace

RunValues::RunValues(const Stage& stage, size_t side, const Track& track) {
  std::vector<bool> isSeen(stage.pair.program(side).instructions.size());
  for (const Step& step : track.steps) {
    for (const auto* uses : {&step.reads, &step.writes}) {
      for (const Use& use : *uses) {
        names.insert(use.name);
        all.insert(mixed(use.name, use.value));
        if (uses == &step.writes && !step.twin) writtenAlone.insert(mixed(use.name, use.value));
      }
    }
    if (isSeen[step.at.index]) continue;
    isSeen[step.at.index] = true;
    if (const std::optional<uint32_t> edit = stage.editAt(side, step.at)) editsRun.insert(*edit);
  }
}

Slice::Slice(const Stage& stage, const Both<Track>& tracks, const Both<RunValues>& values,
             std::span<const Lead> leads)
    : stage_(stage), changes_(stage.pair.source.changes), tracks_(tracks), values_(values) {
  for (const Lead& lead : leads) add(lead);
  for (; !waiting_.empty(); waiting_.pop_front()) {
    const Lead lead = waiting_.front();
    work_ += 10;
    if (const std::optional<uint32_t> edit = editOf(lead.side, lead.step)) passed_.insert(*edit);
    stepOf(lead.side, lead.step).twin ? explainTwins(lead) : explainAlone(lead.side, lead.step);
  }
  for (size_t known = 0; std::exchange(known, blamed_.size()) != blamed_.size();) {
    for (const auto& [edit, rule] : followers_) {
      if (blamed_.contains(rule)) blamed_.insert(edit);
    }
  }
}

void Slice::add(const Lead& lead) {
  if (lead.step && seen_.insert(lead).second) waiting_.push_back(lead);
}

void Slice::explainAlone(size_t side, StepId id) {
  const Step& step = stepOf(side, id);
  const std::optional<uint32_t> edit = editOf(side, id);
  if (!edit || changes_[*edit].isMoved) {
    // Where its operands differ already, a changed test above it may only be written otherwise.
    const bool differs = edit && followOperands(side, id);
    if (whyItRan(side, id, !differs) == Reason::None && edit && !differs) blamed_.insert(*edit);
    return;
  }
  const auto isWrittenByOther = [&](const Use& use) {
    return values_[otherSide(side)].writtenAlone.contains(mixed(use.name, use.value));
  };
  if (!step.writes.empty() && std::ranges::all_of(step.writes, isWrittenByOther)) return;
  const bool isShared = hasRunInOther(side, *edit);
  if (!isShared && whyItRan(side, id, false) == Reason::Upstream) return;
  if (followOperands(side, id)) return followRule(side, id);
  const Reason reason = isShared ? Reason::None : whyItRan(side, id, true);
  // If the other version has the statement too, the test that passed it by is to blame.
  if (reason == Reason::None || isOneSided(*edit)) blamed_.insert(*edit);
}

void Slice::explainTwins(const Lead& lead) {
  const size_t side = lead.side;
  const program::Program& program = programOf(side);
  const Step& step = stepOf(side, lead.step);
  const Step& twin = stepOf(otherSide(side), step.twin);
  std::vector<size_t> operands;
  std::vector<size_t> subscripts;
  for (size_t at = 0; at < std::min(step.reads.size(), twin.reads.size()); ++at) {
    if (step.reads[at].value != twin.reads[at].value)
      (isSubscript(program, step, step.reads[at]) ? subscripts : operands).push_back(at);
  }
  bool isOfConstant = false;
  for (const size_t at : operands)
    isOfConstant = blameConstants(side, lead.step, at) || isOfConstant;
  bool differs = isOfConstant;
  const bool isCopy =
      is<program::Move>(side, lead.step) && step.writes.size() == 1 && lead.to != UINT32_MAX;
  for (const size_t at : operands) {
    // A group's MOVE carries only the bytes in question to this result.
    const bool isCarried = isCopy && isGroup(program, step.reads[at]);
    const uint32_t start = isCarried ? step.writes.front().offset : 0;
    const uint32_t from = isCarried ? lead.from - std::min(lead.from, start) : 0;
    const uint32_t to = isCarried ? lead.to - std::min(lead.to, start) : UINT32_MAX;
    differs = follow(side, step.reads[at], &twin.reads[at], from, to) || differs;
    differs = follow(otherSide(side), twin.reads[at], &step.reads[at], from, to) || differs;
  }
  for (const size_t at : subscripts) {
    if (operands.empty() || isOfConstant) break;
    differs = follow(side, step.reads[at], nullptr) || differs;
    differs = follow(otherSide(side), twin.reads[at], nullptr) || differs;
  }
  const bool isSame = step.holds == twin.holds &&
                      std::ranges::equal(step.writes, twin.writes, {}, &Use::value, &Use::value);
  if (differs || (isSame && !step.writes.empty())) return;
  // Only a declaration can make the same statement do otherwise with the same values.
  if (!step.writes.empty() && isGroup(program, step.writes.front())) return blameLayout(lead);
  blameDeclarations(side, lead.step);
  blameDeclarations(otherSide(side), step.twin);
}

bool Slice::follow(size_t side, const Use& use, const Use* like, uint32_t from, uint32_t to) {
  const program::Program& program = programOf(side);
  const bool isByBytes = like != nullptr && isGroup(program, use);
  const auto differs = [&](uint32_t at) {
    return !isByBytes || at >= like->bytes.size() || like->bytes[at] != use.bytes[at];
  };
  bool hasAny = false;
  to = std::min<size_t>(to, use.writers.size());
  work_ += to / 8;
  for (uint32_t at = from, end = from; at < to; at = end) {
    const StepId id = use.writers[at];
    for (end = at + 1; end < to && use.writers[end] == id && differs(end) == differs(at);) ++end;
    if (!id || !differs(at)) continue;
    hasAny = true;
    const std::vector<Use>& results = stepOf(side, id).writes;
    const bool isPart =
        results.size() == 1 && results.front().bytes.size() > end - at &&
        program.places[results.front().place].region == program.places[use.place].region;
    add(isPart ? Lead{side, id, use.offset + at, use.offset + end} : Lead{side, id});
  }
  return hasAny;
}

bool Slice::isKnownToOther(size_t side, const Use& use, int depth) const {
  constexpr int deepest = 16;
  if (!values_[otherSide(side)].all.contains(mixed(use.name, use.value))) return false;
  // A running total may have the value by chance, so the step that wrote it has the last word.
  const StepId id = use.writers.empty() ? StepId() : use.writers.front();
  if (!id || depth == deepest) return true;
  const Step& writer = stepOf(side, id);
  if (std::ranges::count(writer.writes, use.name, &Use::name) == 0) return true;
  if (writer.twin) {
    const Step& twin = stepOf(otherSide(side), writer.twin);
    return std::ranges::equal(writer.writes, twin.writes, {}, &Use::value, &Use::value);
  }
  const auto before = std::ranges::find(writer.reads, use.name, &Use::name);
  return before == writer.reads.end() || !editOf(side, id) ||
         isKnownToOther(side, *before, depth + 1);
}

bool Slice::followOperands(size_t side, StepId id, int depth) {
  constexpr int deepest = 6;
  const Step& step = stepOf(side, id);
  const RunValues& other = values_[otherSide(side)];
  bool differs = false;
  work_ += 5;
  for (const Use& use : step.reads) {
    if (isKnownToOther(side, use) || isSubscript(programOf(side), step, use)) continue;
    const bool isPassed = passesOver(side, id) && !programOf(side).places[use.place].isFixed();
    const std::vector<uint32_t> constants =
        isPassed ? std::vector<uint32_t>() : constantsIn(side, step, use);
    blamed_.insert(constants.begin(), constants.end());
    if (other.names.contains(use.name))
      differs = follow(side, use, nullptr) || !constants.empty() || differs;
  }
  for (const Use& use : step.reads) {
    if (differs || other.names.contains(use.name) || use.writers.empty()) continue;
    const StepId writer = std::ranges::min(use.writers);
    differs =
        depth < deepest && !stepOf(side, writer).twin && followOperands(side, writer, depth + 1);
    add({side, writer});
  }
  return differs;
}

std::vector<uint32_t> Slice::constantsIn(size_t side, const Step& step, const Use& use) const {
  std::vector<uint32_t> found;
  if (!use.writers.empty() && std::ranges::count(use.writers, StepId()) == 0) return found;
  for (const uint32_t change : stage_.changesAt[side][step.at]) {
    const analysis::ByteRange& bytes = sideOf(changes_[change], side).bytes;
    if (changes_[change].kind >= ChangeKind::Constant &&
        bytes.region == programOf(side).places[use.place].region &&
        bytes.offset < use.offset + use.bytes.size() && use.offset < bytes.offset + bytes.size)
      found.push_back(change);
  }
  return found;
}

/// Of an operand that differs between twins. A row is not blamed for being passed over in a search,
/// nor for being read in place of another.
bool Slice::blameConstants(size_t side, StepId id, size_t operand) {
  Both<StepId> ids;
  ids[side] = id;
  ids[otherSide(side)] = stepOf(side, id).twin;
  Both<std::vector<uint32_t>> found;
  Both<uint32_t> offsets{};
  for (const size_t its : bothSides) {
    const Step& step = stepOf(its, ids[its]);
    found[its] = constantsIn(its, step, step.reads[operand]);
    offsets[its] = step.reads[operand].offset;
  }
  bool hasBlamed = false;
  for (const size_t its : bothSides) {
    for (const uint32_t change : found[its]) {
      const bool isInBoth = std::ranges::count(found[otherSide(its)], change) > 0;
      const bool isInPlace = isOneSided(change) || offsets[older] == offsets[newer];
      if (changes_[change].kind == ChangeKind::Row && !isInBoth &&
          (!isInPlace || passesOver(its, ids[its])))
        continue;
      blamed_.insert(change);
      hasBlamed = true;
    }
  }
  return hasBlamed;
}

bool Slice::passesOver(size_t side, StepId id) const {
  const auto* test = std::get_if<program::Branch>(&instructionOf(side, id).operation);
  if (test == nullptr) return false;
  const program::Predicate& predicate = programOf(side).predicates[test->predicate];
  const bool holds = stepOf(side, id).holds;
  if (predicate.test == program::Test::Equal) return !holds;
  return predicate.test == program::Test::NotEqual ? holds : predicate.inLoop;
}

/// Of a step that sets a whole group: only the declarations of the bytes in question.
void Slice::blameLayout(const Lead& lead) {
  for (const uint32_t change : stage_.changesAt[lead.side][stepOf(lead.side, lead.step).at]) {
    const analysis::ByteRange& bytes = sideOf(changes_[change], lead.side).bytes;
    if (changes_[change].kind == ChangeKind::Declaration && bytes.offset < lead.to &&
        lead.from < bytes.offset + bytes.size && !is<program::Fill>(lead.side, lead.step))
      blamed_.insert(change);
  }
}

void Slice::blameDeclarations(size_t side, StepId id) {
  const Step& step = stepOf(side, id);
  std::vector<uint32_t> all;
  std::vector<uint32_t> ofResults;
  for (const uint32_t change : stage_.changesAt[side][step.at]) {
    if (changes_[change].kind != ChangeKind::Declaration) continue;
    all.push_back(change);
    const analysis::ByteRange& bytes = sideOf(changes_[change], side).bytes;
    const auto isIt = [&](const Use& use) {
      return programOf(side).places[use.place].region == bytes.region && use.offset == bytes.offset;
    };
    if (std::ranges::any_of(step.writes, isIt)) ofResults.push_back(change);
  }
  for (const uint32_t change : ofResults.empty() ? all : ofResults) blamed_.insert(change);
}

}  // namespace cobeq::versions
