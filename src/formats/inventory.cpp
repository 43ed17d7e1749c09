#include "cobeq/formats/inventory.hpp"

#include <algorithm>
#include <array>

#include "cobeq/base/files.hpp"
#include "cobeq/formats/inventory_seal.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/seals.hpp"
#include "json/document.hpp"

namespace cobeq::formats {
namespace {

constexpr std::array<std::string_view, 3> ruleStatusNames{"covered", "unreachable", "unreached"};
constexpr std::array<std::string_view, 3> sideStatusNames{"exercised", "unreachable", "unreached"};

Object writeSourceLine(const SourceLine& place) {
  return Members().add("file", place.file).add("line", place.line).take();
}

SourceLine readSourceLine(const Record& record) {
  return {record.text("file"), record.count("line")};
}

Object writeVia(const Via& via) {
  return Members()
      .add("paragraph", via.paragraph)
      .add("file", via.file)
      .add("line", via.line)
      .take();
}

Via readVia(const Record& record) {
  return {record.text("paragraph"), record.text("file"), record.count("line")};
}

Object writeRuleText(const std::optional<RuleText>& text) {
  return text ? Members().add("when", text->when).add("then", text->then).take() : Object();
}

std::optional<RuleText> readLegacyText(const Record& rule) {
  const Value* value = rule.find("legacy");
  if (value == nullptr) return std::nullopt;
  return RuleText{rule.child(*value).texts("when"), rule.child(*value).texts("then")};
}

/// `read` is a rule or a side. Older files have a proof's provisos only at the end of its reason,
/// and may hold a proof for a first call alone, which is no proof.
template <class Read>
Read withProvisosOf(const Record& record, Read read) {
  using Status = decltype(read.status);
  if (read.status != Status::Unreachable) return read;
  if (read.reason.find("(on a first call; state kept between calls") != std::string::npos) {
    read.status = Status::Unreached;
    read.hasLapsedProof = true;
    read.reason =
        "an earlier cobeq ruled it out for a first call only, and a later call may reach it; "
        "generate the suite again";
    return read;
  }
  constexpr std::string_view older = " (provided that numbers hold valid digits)";
  constexpr std::string_view proviso = " (for valid data)";
  const bool isOlder = read.reason.ends_with(older);
  if (isOlder) read.reason.resize(read.reason.size() - older.size());
  read.needsValidData = isOlder || record.flag("validData");
  if (read.needsValidData && !read.reason.ends_with(proviso)) read.reason += proviso;
  return read;
}

Object writeRule(const InventoryRule& rule) {
  return Members()
      .add("id", rule.id)
      .add("anchor", rule.anchor)
      .addIfAny("program", rule.program)
      .addIfAny("paragraph", rule.paragraph)
      .addIfAny("class", std::string(rule.isTechnical ? "technical" : ""))
      .add("when", rule.when)
      .add("then", rule.then)
      .addIfAny("legacy", writeRuleText(rule.legacy))
      .addIfAny("content", rule.content)
      .add("file", rule.file)
      .add("lines", rule.lines)
      .addIfAny("copiedBy", listOf(rule.copiedBy, writeSourceLine))
      .addIfAny("via", listOf(rule.via, writeVia))
      .add("status", nameOf(rule.status))
      .addIfAny("reason", rule.reason)
      .addIfAny("validData", rule.needsValidData)
      .add("observed", rule.observed)
      .addIfAny("setsRemoved", rule.setsRemoved)
      .addIfAny("setsOnlyRemoved", rule.setsOnlyRemoved)
      .add("fixtures", rule.fixtures)
      .take();
}

InventoryRule readRule(const Record& record, std::set<std::string>& ids) {
  InventoryRule rule{.id = record.unique("id", ids),
                     .anchor = record.text("anchor"),
                     .program = record.text("program"),
                     .paragraph = record.text("paragraph"),
                     .when = record.texts("when"),
                     .then = record.texts("then"),
                     .file = record.text("file"),
                     .lines = record.counts("lines"),
                     .copiedBy = record.each("copiedBy", readSourceLine),
                     .via = record.each("via", readVia),
                     .status = static_cast<RuleStatus>(record.choice("status", ruleStatusNames)),
                     .reason = record.text("reason"),
                     .observed = record.flag("observed"),
                     .fixtures = record.texts("fixtures"),
                     .isTechnical = record.text("class") == "technical",
                     .legacy = readLegacyText(record),
                     .content = record.text("content"),
                     .setsRemoved = record.texts("setsRemoved"),
                     .setsOnlyRemoved = record.flag("setsOnlyRemoved")};
  return withProvisosOf(record, std::move(rule));
}

Object writeConstant(const Constant& constant) {
  return Members().add("reference", constant.reference).add("value", constant.value).take();
}

Constant readConstant(const Record& record) {
  return {record.text("reference"), record.text("value")};
}

Object writeSide(const BoundarySide& side) {
  return Members()
      .add("name", side.name)
      .add("status", nameOf(side.status))
      .addIfAny("fixture", side.fixture)
      .add("shows", side.shows)
      .addIfAny("reason", side.reason)
      .addIfAny("validData", side.needsValidData)
      .take();
}

BoundarySide readSide(const Record& record) {
  BoundarySide side{record.text("name"),
                    static_cast<SideStatus>(record.choice("status", sideStatusNames)),
                    record.text("fixture"), record.flag("shows"), record.text("reason")};
  return withProvisosOf(record, std::move(side));
}

Object writeBoundary(const Boundary& boundary) {
  return Members()
      .add("id", boundary.id)
      .add("rule", boundary.rule)
      .add("kind", boundary.kind)
      .add("text", boundary.text)
      .add("file", boundary.file)
      .add("line", boundary.line)
      .add("sides", listOf(boundary.sides, writeSide))
      .take();
}

Boundary readBoundary(const Record& record) {
  return {
      record.text("id"),   record.text("rule"),  record.text("kind"),           record.text("text"),
      record.text("file"), record.count("line"), record.each("sides", readSide)};
}

Object writeFinding(const Finding& finding) {
  Members members;
  members.add("kind", finding.kind)
      .add("text", finding.text)
      .addIfAny("rule", finding.rule)
      .addIfAny("file", finding.file)
      .addIfAny("line", finding.line);
  if (finding.given) members.add("given", *finding.given);
  return members.take();
}

Finding readFinding(const Record& record) {
  Finding finding{record.text("kind"), record.text("text"), record.text("rule"),
                  record.text("file"), record.count("line")};
  if (record.find("given")) finding.given = record.object("given");
  return finding;
}

}  // namespace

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

Value toValue(const std::vector<Boundary>& boundaries) { return listOf(boundaries, writeBoundary); }

Value toValue(const std::vector<Finding>& findings) { return listOf(findings, writeFinding); }

Value toValue(const Inventory& inventory) {
  return {Members()
              .add("formatVersion", formatVersion)
              .add("decision", inventory.decision)
              .add("source", inventory.source)
              .addIfAny("sourceHash", inventory.sourceHash)
              .addIfAny("ledgerHash", inventory.ledgerHash)
              .addIfAny("lastRuleNumber", inventory.lastRuleNumber)
              .add("inputs", inventory.inputs)
              .add("outputs", inventory.outputs)
              .addIfAny("removedInputs", inventory.removedInputs)
              .addIfAny("removedOutputs", inventory.removedOutputs)
              .add("constants", listOf(inventory.constants, writeConstant))
              .addIfAny("conditionNames", listOf(inventory.conditionNames, writeConstant))
              .addIfAny("assumptions", inventory.assumptions)
              .add("rules", listOf(inventory.rules, writeRule))
              .add("boundaries", toValue(inventory.boundaries))
              .add("findings", toValue(inventory.findings))
              .take()};
}

Inventory readInventory(const std::filesystem::path& path) {
  const Document document(path, "restore the inventory, or write it again with `cobeq generate`");
  const Record root = document.root();
  root.require({"decision", "source", "rules"});
  std::set<std::string> ids;
  Inventory inventory{
      .decision = root.text("decision"),
      .source = root.text("source"),
      .sourceHash = root.text("sourceHash"),
      .inputs = root.texts("inputs"),
      .outputs = root.texts("outputs"),
      .constants = root.each("constants", readConstant),
      .assumptions = root.texts("assumptions"),
      .rules = root.each("rules", [&](const Record& one) { return readRule(one, ids); }),
      .boundaries = root.each("boundaries", readBoundary),
      .findings = root.each("findings", readFinding),
      .lastRuleNumber = root.count("lastRuleNumber"),
      .conditionNames = root.each("conditionNames", readConstant),
      .ledgerHash = root.text("ledgerHash"),
      .removedInputs = root.texts("removedInputs"),
      .removedOutputs = root.texts("removedOutputs")};
  for (InventoryRule& rule : inventory.rules) {
    if (rule.hasLapsedProof) withdrawProof(inventory, rule, rule.reason);
  }
  return inventory;
}

void writeInventory(const std::filesystem::path& path, const Inventory& inventory) {
  Value whole = toValue(inventory);
  Value seal = text(shortHashOf(whole));
  std::get<Object>(whole.data).emplace_back("seal", std::move(seal));
  writeFile(path, toJsonFile(whole));
}

bool isInventoryEdited(const std::filesystem::path& path) {
  const Document document(path, "restore the inventory, or write it again with `cobeq generate`");
  Object members = document.root().members();
  removeKey(members, "seal");
  return document.root().text("seal") != shortHashOf({std::move(members)});
}

}  // namespace cobeq::formats
