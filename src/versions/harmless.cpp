#include "harmless.hpp"

#include <algorithm>

#include "cobeq/front/program/reference.hpp"
#include "load/keys.hpp"

namespace cobeq::versions {
namespace {

using program::InstructionId;

/// Those that a dead arm's entry lies on every path to.
Store<InstructionId, bool> deadInstructionsOf(const analysis::Decision& decision,
                                              std::span<const program::ArmId> arms) {
  Store<InstructionId, bool> isDead(decision.program->instructions.size());
  for (const program::ArmId arm : arms) isDead[decision.program->arms[arm].enter] = true;
  Store<InstructionId, bool> isKnown = isDead;
  for (const InstructionId leaf : isDead.ids()) {
    InstructionId top = leaf;
    while (top && !isKnown[top]) top = decision.dominator[top];
    for (InstructionId id = leaf; id != top; id = decision.dominator[id]) {
      isKnown[id] = true;
      isDead[id] = top && isDead[top];
    }
  }
  return isDead;
}

/// Nothing if the program uses addresses, or has statements of which nothing is known.
std::optional<analysis::MarkedBytes> tellingBytesOf(const Pair& pair, size_t side,
                                                    const std::set<std::string>& same) {
  const analysis::Decision& decision = pair.decision(side);
  const program::Program& program = *decision.program;
  for (const InstructionId id : program.instructions.ids()) {
    const program::Operation& operation = program.instructions[id].operation;
    if (decision.connected[id] && (std::holds_alternative<program::Bind>(operation) ||
                                   std::holds_alternative<program::Unsupported>(operation)))
      return std::nullopt;
  }
  analysis::MarkedBytes bytes = analysis::bytesThatSteer(decision);
  for (const size_t its : bothSides) {
    for (const analysis::Field& output : pair.decision(its).interface.outputs) {
      const auto field =
          same.contains(output.key) ? std::nullopt : fieldNamed(decision, output.key);
      if (field) bytes.mark({field->region, {field->offset}, field->size});
    }
  }
  return analysis::Transfers(program, analysis::Transfers::Kind::All).backFrom(std::move(bytes));
}

bool isEmptyParagraph(const program::Program& program, program::ParagraphId id) {
  return id.index < program.paragraphs.size() && !program.paragraphs[id].isSection &&
         program.paragraphs[id].start == program.paragraphs[id].end;
}

/// It is not there, stands only where a statement must, or starts or enters an empty paragraph.
bool isIdle(const program::Program& program, const analysis::SourceChange::Side& side) {
  if (side.text.empty() || side.text == "CONTINUE" || side.text == "EXIT") return true;
  if (side.instructions.empty()) {
    const std::vector<program::ParagraphId> named = findParagraphs(program, side.subject);
    return side.text == side.subject + "." && named.size() == 1 &&
           isEmptyParagraph(program, named.front());
  }
  const auto* end = std::get_if<program::EndParagraph>(
      &program.instructions[side.instructions.front()].operation);
  return end != nullptr && side.instructions.size() == 1 &&
         isEmptyParagraph(program, program::ParagraphId(end->paragraph.index + 1));
}

/// Those that a caller sees, or that any statement names.
Store<program::RegionId, bool> usedRegionsOf(const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  Store<program::RegionId, bool> isUsed(program.regions.size());
  for (const program::Place& place : program.places) {
    if (place.region) isUsed[place.region] = true;
  }
  for (const program::RegionId id : isUsed.ids()) {
    const program::Region& region = program.regions[id];
    if (region.section != program::Section::Working || region.external ||
        std::ranges::count(decision.interface.visible, id) > 0)
      isUsed[id] = true;
  }
  return isUsed;
}

}  // namespace

HarmlessChanges::HarmlessChanges(const Pair& pair,
                                 const Both<std::vector<program::ArmId>>& deadArms,
                                 const std::set<std::string>& same)
    : pair_(pair) {
  for (const size_t side : bothSides) {
    isDead_[side] = deadInstructionsOf(pair.decision(side), deadArms[side]);
    isUsed_[side] = usedRegionsOf(pair.decision(side));
    if (same.contains("$abend")) telling_[side] = tellingBytesOf(pair, side, same);
  }
}

bool HarmlessChanges::setsOnlyWhatIsSame(size_t side, const analysis::SourceChange& change) const {
  const program::Program& program = pair_.program(side);
  const analysis::SourceChange::Side& own = sideOf(change, side);
  if (!telling_[side]) return false;
  if (change.kind >= analysis::SourceChange::Kind::Constant)
    return !telling_[side]->meets({own.bytes.region, {own.bytes.offset}, own.bytes.size});
  return change.kind == analysis::SourceChange::Kind::Statement &&
         std::ranges::all_of(own.instructions, [&](InstructionId id) {
           const program::Accesses accesses = accessesOf(program, id);
           const auto tells = [&](program::PlaceId place) {
             return telling_[side]->meets(analysis::reachOf(program, place));
           };
           return analysis::onlySetsData(program.instructions[id].operation) &&
                  std::ranges::none_of(accesses.writes, tells) &&
                  std::ranges::none_of(accesses.mayWrite, tells);
         });
}

Harmless HarmlessChanges::of(const analysis::SourceChange& change) const {
  const auto holdsForAll = [&](const auto& test) {
    return std::ranges::all_of(bothSides, [&](size_t side) {
      return std::ranges::all_of(sideOf(change, side).instructions,
                                 [&](InstructionId id) { return test(side, id); });
    });
  };
  // A declaration can move other items, and a constant can be read through another name.
  const bool isCode = change.kind <= analysis::SourceChange::Kind::Condition &&
                      !(change.older.instructions.empty() && change.newer.instructions.empty());
  if (change.kind == analysis::SourceChange::Kind::Statement &&
      isIdle(pair_.program(older), change.older) && isIdle(pair_.program(newer), change.newer))
    return Harmless::DoesNothing;
  const auto isUnused = [&](size_t side) {
    const analysis::SourceChange::Side& own = sideOf(change, side);
    return own.text.empty() || (own.bytes.region && !isUsed_[side][own.bytes.region]);
  };
  if (change.kind >= analysis::SourceChange::Kind::Declaration &&
      std::ranges::all_of(bothSides, isUnused))
    return Harmless::IsUnused;
  const auto isCutOff = [&](size_t side, InstructionId id) {
    return !pair_.decision(side).connected[id];
  };
  if (isCode && holdsForAll(isCutOff)) return Harmless::NeverRuns;
  if (isCode && holdsForAll([&](size_t side, InstructionId id) {
        return isCutOff(side, id) || isDead_[side][id];
      }))
    return Harmless::NeverRunsOnValidData;
  return setsOnlyWhatIsSame(older, change) && setsOnlyWhatIsSame(newer, change)
             ? Harmless::ReachesOnlySameOutputs
             : Harmless::NotProved;
}

}  // namespace cobeq::versions
