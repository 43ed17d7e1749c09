#include "cobeq/analysis/changes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "changes/differences.hpp"
#include "changes/matching.hpp"
#include "changes/outline.hpp"
#include "changes/rows.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/source/sources.hpp"

namespace cobeq::analysis::outlining {
namespace {

using namespace program;
using formats::PartKind;

/// Gives a line of a decision's outline its lines, rule and instructions.
class LinePlacer {
 public:
  explicit LinePlacer(const Decision& decision)
      : decision_(decision),
        program_(*decision.program),
        ofStatements_(program_.statements.size()),
        uses_(program_.regions.size()) {
    for (const InstructionId id : program_.instructions.ids()) {
      const StatementId statement = program_.instructions[id].statement;
      if (!statement) continue;
      ofStatements_[statement].push_back(id);
      const Accesses accesses = accessesOf(program_, id);
      for (const auto* places :
           {&accesses.reads, &accesses.writes, &accesses.mayWrite, &accesses.blocks}) {
        for (const PlaceId place : *places) addUse(id, program_.places[place].item);
      }
    }
  }

  void place(const LineOrigin& origin, SourceChange::Side& side) const {
    for (const source::Location location : origin.lines) {
      formats::SourceLine line{program_.sources->fileOf(location).path.filename().string(),
                               static_cast<uint32_t>(location.line)};
      if (side.lines.empty() || side.lines.back() != line) side.lines.push_back(std::move(line));
    }
    side.bytes = origin.bytes;
    if (origin.instruction) side.instructions = {origin.instruction};
    if (origin.item) side.instructions = usersOf(origin.item);
    if (!origin.statement) return;
    side.rule = ruleOf(origin);
    for (const InstructionId id : ofStatements_[origin.statement]) {
      if (!origin.isPhrase || isOfPhrase(id, origin)) side.instructions.push_back(id);
    }
  }

 private:
  struct Use {
    InstructionId instruction;
    ByteRange own;
    ByteRange span;
  };

  Use useOf(InstructionId instruction, ItemId id) const {
    const Item& item = program_.items[id];
    return {instruction,
            {item.region, item.offset, static_cast<uint32_t>(item.extent())},
            spanOf(program_, id)};
  }
  void addUse(InstructionId instruction, ItemId item) {
    if (item && program_.items[item].region)
      uses_[program_.items[item].region].push_back(useOf(instruction, item));
  }

  /// Two columns of one table do not share bytes.
  std::vector<InstructionId> usersOf(ItemId item) const {
    std::vector<InstructionId> users;
    const Use wanted = useOf({}, item);
    if (!wanted.own.region) return users;
    const bool isInTable = wanted.own != wanted.span;
    for (const Use& use : uses_[wanted.own.region]) {
      const bool isUser = isInTable && use.span == wanted.span ? shareBytes(use.own, wanted.own)
                                                               : shareBytes(use.span, wanted.span);
      if (isUser && (users.empty() || users.back() != use.instruction))
        users.push_back(use.instruction);
    }
    return users;
  }

  bool isOfPhrase(InstructionId id, const LineOrigin& origin) const {
    if (origin.arm && program_.arms[origin.arm].enter == id) return true;
    const auto* branch = std::get_if<Branch>(&program_.instructions[id].operation);
    return branch != nullptr && std::ranges::any_of(origin.lines, [&](source::Location line) {
             const source::Location test = program_.predicates[branch->predicate].location;
             return test.line == line.line && test.inclusion == line.inclusion;
           });
  }

  /// An arm that only chooses is no rule, so its condition goes to the first rule inside it.
  RuleId ruleOf(const LineOrigin& origin) const {
    if (!decision_.rules.empty() && !decision_.rules[RuleId(0)].arm) return RuleId(0);
    const Statement& statement = program_.statements[origin.statement];
    ArmId arm = origin.isPhrase || onlyChooses(statement) ? origin.arm : statement.arm;
    if (!arm && onlyChooses(statement)) arm = firstArmOf(origin.statement);
    while (arm && !decision_.ruleOfArm[arm] && !program_.arms[arm].statements.empty())
      arm = firstArmOf(program_.arms[arm].statements.front());
    return arm ? decision_.ruleOfArm[arm] : RuleId();
  }

  ArmId firstArmOf(StatementId statement) const {
    for (const InstructionId id : ofStatements_[statement]) {
      const auto* enter = std::get_if<Enter>(&program_.instructions[id].operation);
      if (enter != nullptr && program_.arms[enter->arm].kind != ArmKind::Calculation)
        return enter->arm;
    }
    return {};
  }

  const Decision& decision_;
  const Program& program_;
  Store<StatementId, std::vector<InstructionId>> ofStatements_;
  Store<RegionId, std::vector<Use>> uses_;
};

SourceChange::Kind kindOfLine(PartKind kind, std::string_view text) {
  using Kind = SourceChange::Kind;
  if (kind == PartKind::Table) return Kind::Row;
  if (kind != PartKind::Paragraph) return Kind::Declaration;
  return isOneOf(text.substr(0, text.find(' ')),
                 "IF ELSE EVALUATE WHEN AT END NOT ON INVALID SIZE OVERFLOW EXCEPTION END-OF-PAGE "
                 "EOP")
             ? Kind::Condition
             : Kind::Statement;
}

std::string subjectOfLine(const formats::OutlinePart& part, uint32_t line) {
  const std::string_view text = trim(part.lines[line]);
  if (part.kind == PartKind::Table) {
    const std::string_view key = keyOfRow(text);
    return key.empty() ? fmt::format("{}({})", part.name, line + 1)
                       : fmt::format("{}({}), {}", part.name, line + 1, key);
  }
  const std::string_view declared = part.kind == PartKind::Record ? nameInEntry(text) : "";
  return !declared.empty() ? std::string(declared) : part.name.empty() ? part.program : part.name;
}

/// A version whose `decision` is null has only its parts.
struct OutlinedVersion {
  const Decision* decision = nullptr;
  PlacedOutline outline;
};

SourceChanges changesOfVersions(const std::array<OutlinedVersion, 2>& versions) {
  Differences found = differencesOf(versions[Older].outline.parts, versions[Newer].outline.parts);
  SourceChanges changes{std::vector<SourceChange>(found.all.size()), std::move(found.renamings)};
  for (const Age age : {Older, Newer}) {
    const auto& [decision, outline] = versions[age];
    std::optional<LinePlacer> placer;
    if (decision != nullptr && !found.all.empty()) placer.emplace(*decision);
    for (size_t at = 0; at < found.all.size(); ++at) {
      const Difference& difference = found.all[at];
      const std::optional<LinePlace>& place = difference.places[age];
      if (!place) continue;
      const formats::OutlinePart& part = outline.parts[place->part];
      SourceChange& change = changes.changes[at];
      SourceChange::Side& side = age == Older ? change.older : change.newer;
      side.text = trim(part.lines[place->line]);
      change.kind = kindOfLine(part.kind, side.text);
      change.subject = side.subject = subjectOfLine(part, place->line);
      change.isMoved = difference.isMoved;
      if (part.kind == PartKind::Table) {
        side.table = part.name;
        side.row = place->line + 1;
      }
      if (difference.isOnlyValue) {
        change.kind = SourceChange::Kind::Constant;
        side.text.erase(0, valueClauseOf(side.text).value);
      }
      if (placer) placer->place(outline.origins[place->part][place->line], side);
    }
  }
  return changes;
}

}  // namespace
}  // namespace cobeq::analysis::outlining

namespace cobeq::analysis {

formats::Outline outlineOf(const Decision& decision) {
  return outlining::placedOutlineOf(decision).parts;
}

SourceChanges changesBetween(const Decision& older, const Decision& newer) {
  return outlining::changesOfVersions(
      {{{&older, outlining::placedOutlineOf(older)}, {&newer, outlining::placedOutlineOf(newer)}}});
}

SourceChanges changesSince(const formats::Outline& older, const Decision& newer) {
  return outlining::changesOfVersions(
      {{{nullptr, {older, {}}}, {&newer, outlining::placedOutlineOf(newer)}}});
}

}  // namespace cobeq::analysis
