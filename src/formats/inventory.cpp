#include "cobeq/formats/inventory.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "cobeq/base/files.hpp"
#include "cobeq/formats/variety.hpp"
#include "descriptions.hpp"

namespace cobeq::formats {
namespace {

constexpr std::array<std::string_view, 3> ruleStatusNames{"covered", "unreachable", "unreached"};
constexpr std::array<std::string_view, 3> sideStatusNames{"exercised", "unreachable", "unreached"};
constexpr auto armKindNames =
    std::to_array<std::string_view>({"then", "else", "when", "other", "target", "no target",
                                     "raised", "not raised", "calculation"});
constexpr auto boundaryKindNames = std::to_array<std::string_view>(
    {"threshold", "equality", "class", "condition name", "values", "size", "sign", "rounding",
     "truncation", "table", "input", "date", "perform", "loop", "failure", "rows"});
constexpr auto findingKindNames = std::to_array<std::string_view>(
    {"unreachable", "declared value", "hazard", "state", "main program", "first look",
     "internal error", "broken property", "proved property", "unproved property"});
constexpr auto partKindNames =
    std::to_array<std::string_view>({"heading", "record", "table", "paragraph"});
constexpr auto inventoryRemedy = "restore the inventory, or write it again with `cobeq generate`";

/// A flag that the file has as a word.
struct RuleClass {
  static constexpr std::string_view word = "technical";
  static Value write(bool isTechnical) { return asValue(isTechnical ? word : ""); }
  static void read(const Place& place, bool& isTechnical) {
    isTechnical = place.as<std::string>("a string") == word;
  }
  static Object schema(Definitions& /*definitions*/) { return {{"const", asValue(word)}}; }
};

}  // namespace

Names namesOf(RuleStatus /*any*/) { return ruleStatusNames; }
Names namesOf(SideStatus /*any*/) { return sideStatusNames; }
Names namesOf(ArmKind /*any*/) { return armKindNames; }
Names namesOf(BoundaryKind /*any*/) { return boundaryKindNames; }
Names namesOf(FindingKind /*any*/) { return findingKindNames; }
Names namesOf(PartKind /*any*/) { return partKindNames; }
Names namesOf(ReasonKind /*any*/) { return reasonKindNames(); }

Description describe(Stop& stop) {
  return {{ifAny("what", stop.what), ifAny("place", stop.place, "As `FILE:LINE`."),
           ifAny("copybooks", stop.copybooks, "The missing ones that are the cause.")}};
}

Description describe(Reason& reason) {
  return {{ifAny("kind", reason.kind), ifAny("arguments", reason.arguments),
           ifAny("stop", reason.stop, "Where the runs end."),
           ifAny("callsTried", reason.callsTried, "The longest sequence that was tried too.")},
          "because"};
}

Description describe(RuleArm& arm) {
  return {{always("kind", arm.kind), ifAny("statement", arm.statement),
           ifAny("condition", arm.condition, "Of a WHEN, or of a name in GO TO DEPENDING.")}};
}

Description describe(SourceLine& place) {
  return {{always("file", place.file), always("line", place.line)}};
}

Description describe(Via& via) {
  return {{always("paragraph", via.paragraph, "The paragraph that holds the PERFORM."),
           always("file", via.file), always("line", via.line)}};
}

Description describe(RuleText& text) {
  return {{always("when", text.when), always("then", text.then)}};
}

Description describe(InventoryRule& rule) {
  return {{required("id", rule.id),
           optional("anchor", rule.anchor, "What finds the rule again in a changed source."),
           optional("arm", rule.arm, "The arm that `anchor` names."),
           ifAny("program", rule.program),
           ifAny("paragraph", rule.paragraph),
           storedBy<bool, RuleClass>(ifAny("class", rule.isTechnical, "It handles a status code.")),
           always("when", rule.when, "Its conditions, in COBOL."),
           always("then", rule.then, "Its actions, in COBOL."),
           ifAny("legacy", rule.legacy, "As the source has it, if it is amended."),
           ifAny("content", rule.content, "A hash of its COBOL, to which the ledger is bound."),
           always("file", rule.file, "Without its folders."),
           always("lines", rule.lines),
           ifAny("copiedBy", rule.copiedBy, "The COPY statements, innermost first."),
           ifAny("via", rule.via, "The PERFORMs of its paragraph."),
           required("status", rule.status),
           ifAny("reason", rule.reason.text, "Why it is not covered, or no longer observed."),
           ifAny("because", rule.reason, "`reason` as data."),
           ifAny("validData", rule.needsValidData, "The proof holds only for valid digits."),
           optional("observed", rule.observed, "Its action changes what a fixture expects."),
           ifAny("setsRemoved", rule.setsRemoved, "The removed outputs that it leads to."),
           ifAny("setsOnlyRemoved", rule.setsOnlyRemoved, "It leads to no other output."),
           optional("fixtures", rule.fixtures, "The fixtures that the suite keeps for it.")},
          "rule"};
}

Description describe(Constant& constant) {
  return {{always("reference", constant.reference),
           always("value", constant.value, "As COBOL writes it."),
           ifAny("described", constant.isDescribed, "`value` only says how long it is.")},
          "constant"};
}

Description describe(BoundarySide& side) {
  return {{always("name", side.name, "`below`, `at`, `above`, a declared value, and so on."),
           required("status", side.status),
           ifAny("fixture", side.fixture, "The fixture that exercises it."),
           always("shows", side.shows, "The difference reaches an output."),
           ifAny("reason", side.reason.text, "Why it is not exercised, or does not show."),
           ifAny("because", side.reason, "`reason` as data."),
           ifAny("validData", side.needsValidData, "The proof holds only for valid digits.")},
          "side"};
}

Description describe(Boundary& boundary) {
  return {{always("id", boundary.id), always("rule", boundary.rule), always("kind", boundary.kind),
           always("text", boundary.text),
           ifAny("item", boundary.item, "The receiver that `text` names."),
           always("file", boundary.file), always("line", boundary.line),
           always("sides", boundary.sides)},
          "boundary"};
}

Description describe(Finding& finding) {
  return {{always("kind", finding.kind), always("text", finding.text),
           ifAny("subject", finding.subject, "The declared value that no WHEN names."),
           ifAny("rule", finding.rule), ifAny("file", finding.file), ifAny("line", finding.line),
           ifAny("given", finding.given, "Inputs that show it.").with(isGiven)},
          "finding"};
}

Description describe(TableGap& gap) {
  return {{always("row", gap.row), ifAny("column", gap.column, "Absent for a whole row."),
           required("status", gap.status), ifAny("reason", gap.reason.text),
           ifAny("because", gap.reason, "`reason` as data.")},
          "gap"};
}

Description describe(ConstantTable& table) {
  return {{always("name", table.name), always("file", table.file), always("line", table.line),
           always("rows", table.rows), always("rowsUsed", table.rowsUsed),
           always("cells", table.cells, "Of the rows used, in the columns that are read."),
           always("cellsShown", table.cellsShown, "Changing one of these fails a fixture."),
           ifAny("gaps", table.gaps, "The rows that are not used, and the cells not shown.")},
          "table"};
}

Description describe(OpenPair& pair) {
  return {
      {always("first", pair.first), always("second", pair.second), required("status", pair.status),
       ifAny("reason", pair.reason.text), ifAny("because", pair.reason, "`reason` as data.")},
      "pair"};
}

Description describe(AmendmentProof& proof) {
  return {{always("entries", proof.entries, "The amendments' numbers in the ledger."),
           always("rules", proof.rules, "The rules that they amend."),
           always("keepsOtherAnswers", proof.keepsOtherAnswers,
                  "For valid data, an input that fires none of `rules` keeps its answer."),
           ifAny("unlessFiredEarlier", proof.needsNoEarlierCall,
                 "That holds only until an earlier call has fired one."),
           always("keptOutputs", proof.keptOutputs, "For valid data, these never change."),
           ifAny("withinAssumptions", proof.isAssuming)},
          "amendmentProof"};
}

Description describe(OutlinePart& part) {
  return {{required("kind", part.kind), always("program", part.program),
           ifAny("section", part.section), ifAny("name", part.name),
           always("lines", part.lines, "With one leading space for each level of nesting.")},
          "part"};
}

Description describe(Inventory& inventory) {
  return {{versionKey(),
           required("decision", inventory.decision),
           required("source", inventory.source, "Relative to this file."),
           ifAny("sourceHash", inventory.sourceHash, "As in the suite.").with(isHash),
           ifAny("ledgerHash", inventory.ledgerHash, "As in the suite's `ledger`.").with(isHash),
           ifAny("lastRuleNumber", inventory.lastRuleNumber, "The highest that was ever given."),
           optional("inputs", inventory.inputs),
           optional("outputs", inventory.outputs),
           ifAny("removedInputs", inventory.removedInputs, "From `inputs.remove`."),
           ifAny("removedOutputs", inventory.removedOutputs, "From `outputs.remove`."),
           optional("constants", inventory.constants),
           ifAny("conditionNames", inventory.conditionNames, "What each 88-level means."),
           ifAny("assumptions", inventory.assumptions, "The configuration's `assume`."),
           required("rules", inventory.rules).uniqueBy("id"),
           optional("boundaries", inventory.boundaries),
           ifAny("tables", inventory.tables, "The constant tables."),
           ifAny("pairsShown", inventory.pairsShown, "Pairs of rules that show in one fixture."),
           ifAny("openPairs", inventory.openPairs, "The other pairs that feed one output."),
           optional("findings", inventory.findings),
           ifAny("amendmentProof", inventory.amendmentProof, "What amendments leave as it was."),
           treesKey(inventory),
           ifAny("outline", inventory.outline, "The source without its layout and comments."),
           sealKey(Presence::Optional)}};
}

Value toValue(const AmendmentProof& proof) { return encode(proof); }
Value toValue(const std::vector<ConstantTable>& tables) { return encode(tables); }
Value toValue(const std::vector<OpenPair>& pairs) { return encode(pairs); }

std::string sideId(const Boundary& boundary, const BoundarySide& side) {
  return boundary.id + "." + side.name;
}

uint32_t numberOfRule(std::string_view id) {
  uint32_t number = 0;
  if (id.starts_with('R')) std::from_chars(id.data() + 1, id.data() + id.size(), number);
  return number;
}

bool isFirstLook(const Inventory& inventory) {
  return std::ranges::count(inventory.findings, FindingKind::FirstLook, &Finding::kind) > 0;
}

void withdrawProof(Inventory& inventory, InventoryRule& rule, ReasonKind why) {
  rule.status = RuleStatus::Unreached;
  rule.reason = because(why);
  rule.needsValidData = false;
  std::erase_if(inventory.findings, [&](const Finding& finding) {
    return finding.kind == FindingKind::Unreachable && finding.rule == rule.id;
  });
}

bool isExercised(const Boundary& boundary) {
  const auto count = [&](SideStatus status) {
    return std::ranges::count(boundary.sides, status, &BoundarySide::status);
  };
  return count(SideStatus::Exercised) > 0 && count(SideStatus::Unreached) == 0;
}

Value toValue(const std::vector<Boundary>& boundaries) { return encode(boundaries); }
Value toValue(const std::vector<Finding>& findings) { return encode(findings); }

Inventory readInventory(const std::filesystem::path& path) {
  return decode<Inventory>(Document(path, inventoryRemedy).root());
}

void writeInventory(const std::filesystem::path& path, const Inventory& inventory) {
  writeFile(path, toJsonFile(withSeal(encode(inventory))));
}

bool isInventoryEdited(const std::filesystem::path& path) {
  return !matchesSeal(Document(path, inventoryRemedy).root());
}

}  // namespace cobeq::formats
