#include "cobeq/formats/inventory.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "cobeq/base/files.hpp"
#include "cobeq/formats/inventory_seal.hpp"
#include "descriptions.hpp"

namespace cobeq::formats {
namespace {

constexpr std::array<std::string_view, 3> ruleStatusNames{"covered", "unreachable", "unreached"};
constexpr std::array<std::string_view, 3> sideStatusNames{"exercised", "unreachable", "unreached"};
constexpr auto inventoryRemedy = "restore the inventory, or write it again with `cobeq generate`";

/// `read` is a rule or a side. Older files have a proof's provisos only at the end of its reason,
/// and may hold a proof for a first call alone, which is no proof.
template <class Read>
void restoreProvisos(Read& read) {
  using Status = decltype(read.status);
  const bool isMarked = std::exchange(read.needsValidData, false);
  if (read.status != Status::Unreachable) return;
  if (read.reason.find("(on a first call; state kept between calls") != std::string::npos) {
    read.status = Status::Unreached;
    read.hasLapsedProof = true;
    read.reason =
        "an earlier cobeq ruled it out for a first call only, and a later call may reach it; "
        "generate the suite again";
    return;
  }
  constexpr std::string_view older = " (provided that numbers hold valid digits)";
  constexpr std::string_view proviso = " (for valid data)";
  const bool isOlder = read.reason.ends_with(older);
  if (isOlder) read.reason.resize(read.reason.size() - older.size());
  read.needsValidData = isOlder || isMarked;
  if (read.needsValidData && !read.reason.ends_with(proviso)) read.reason += proviso;
}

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
           ifAny("reason", rule.reason, "Why it is not covered."),
           ifAny("validData", rule.needsValidData, "The proof holds only for valid digits."),
           optional("observed", rule.observed, "Its action changes what a fixture expects."),
           ifAny("setsRemoved", rule.setsRemoved, "The removed outputs that it leads to."),
           ifAny("setsOnlyRemoved", rule.setsOnlyRemoved, "It leads to no other output."),
           optional("fixtures", rule.fixtures, "The fixtures that the suite keeps for it.")},
          "rule",
          [&](const Record&) { restoreProvisos(rule); }};
}

Description describe(Constant& constant) {
  return {{always("reference", constant.reference),
           always("value", constant.value, "As COBOL writes it.")},
          "constant"};
}

Description describe(BoundarySide& side) {
  return {{always("name", side.name, "`below`, `at`, `above`, a declared value, and so on."),
           required("status", side.status),
           ifAny("fixture", side.fixture, "The fixture that exercises it."),
           always("shows", side.shows, "The difference reaches an output."),
           ifAny("reason", side.reason, "Why it is not exercised, or does not show."),
           ifAny("validData", side.needsValidData, "The proof holds only for valid digits.")},
          "side",
          [&](const Record&) { restoreProvisos(side); }};
}

Description describe(Boundary& boundary) {
  return {{always("id", boundary.id), always("rule", boundary.rule),
           always("kind", boundary.kind, "`threshold`, `values`, `rounding`, and so on."),
           always("text", boundary.text), always("file", boundary.file),
           always("line", boundary.line), always("sides", boundary.sides)},
          "boundary"};
}

Description describe(Finding& finding) {
  return {{always("kind", finding.kind), always("text", finding.text), ifAny("rule", finding.rule),
           ifAny("file", finding.file), ifAny("line", finding.line),
           ifAny("given", finding.given, "Inputs that show it.").with(isGiven)},
          "finding"};
}

Description describe(Inventory& inventory) {
  return {{versionKey(), required("decision", inventory.decision),
           required("source", inventory.source, "Relative to this file."),
           ifAny("sourceHash", inventory.sourceHash, "As in the suite.").with(isHash),
           ifAny("ledgerHash", inventory.ledgerHash, "As in the suite's `ledger`.").with(isHash),
           ifAny("lastRuleNumber", inventory.lastRuleNumber, "The highest that was ever given."),
           optional("inputs", inventory.inputs), optional("outputs", inventory.outputs),
           ifAny("removedInputs", inventory.removedInputs, "From `inputs.remove`."),
           ifAny("removedOutputs", inventory.removedOutputs, "From `outputs.remove`."),
           optional("constants", inventory.constants),
           ifAny("conditionNames", inventory.conditionNames, "What each 88-level means."),
           ifAny("assumptions", inventory.assumptions, "The configuration's `assume`."),
           required("rules", inventory.rules).uniqueBy("id"),
           optional("boundaries", inventory.boundaries), optional("findings", inventory.findings),
           treesKey(inventory), sealKey(Presence::Optional)}};
}

std::string sideId(const Boundary& boundary, const BoundarySide& side) {
  return boundary.id + "." + side.name;
}

bool isFirstLook(const Inventory& inventory) {
  return std::ranges::count(inventory.findings, firstLook, &Finding::kind) > 0;
}

void withdrawProof(Inventory& inventory, InventoryRule& rule, std::string reason) {
  rule.status = RuleStatus::Unreached;
  rule.reason = std::move(reason);
  rule.needsValidData = false;
  std::erase_if(inventory.findings, [&](const Finding& finding) {
    return finding.kind == nameOf(RuleStatus::Unreachable) && finding.rule == rule.id;
  });
}

bool isExercised(const Boundary& boundary) {
  const auto count = [&](SideStatus status) {
    return std::ranges::count(boundary.sides, status, &BoundarySide::status);
  };
  return count(SideStatus::Exercised) > 0 && count(SideStatus::Unreached) == 0;
}

std::string_view nameOf(RuleStatus status) {
  return ruleStatusNames.at(static_cast<size_t>(status));
}

std::string_view nameOf(SideStatus status) {
  return sideStatusNames.at(static_cast<size_t>(status));
}

Value toValue(const std::vector<Boundary>& boundaries) { return encode(boundaries); }
Value toValue(const std::vector<Finding>& findings) { return encode(findings); }
Value toValue(const Inventory& inventory) { return encode(inventory); }

Inventory readInventory(const std::filesystem::path& path) {
  auto inventory = decode<Inventory>(Document(path, inventoryRemedy).root());
  for (InventoryRule& rule : inventory.rules) {
    if (rule.hasLapsedProof) withdrawProof(inventory, rule, rule.reason);
  }
  return inventory;
}

void writeInventory(const std::filesystem::path& path, const Inventory& inventory) {
  writeFile(path, toJsonFile(withSeal(encode(inventory))));
}

bool isInventoryEdited(const std::filesystem::path& path) {
  return !matchesSeal(Document(path, inventoryRemedy).root());
}

}  // namespace cobeq::formats
