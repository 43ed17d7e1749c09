#include "cobeq/ledger/apply_ledger.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/analysis/changes.hpp"
#include "cobeq/analysis/describe.hpp"
#include "cobeq/formats/evidence.hpp"
#include "derive/amendments.hpp"

namespace cobeq::ledger {
namespace {

/// `inventory` is the model's.
void addSourceTexts(const AppliedLedger& decided, formats::Inventory& inventory) {
  bindRules(inventory);
  if (!decided.amended) return;
  const formats::Inventory source = boundInventoryOf(decided.legacy.decision);
  const auto byId = formats::indexById(source.rules);
  for (formats::InventoryRule& rule : inventory.rules) {
    const auto found = byId.find(rule.id);
    if (found == byId.end()) {
      rule.legacy.emplace();
      rule.arm = {};
      continue;
    }
    const formats::InventoryRule& was = *found->second;
    rule.arm = was.arm;
    rule.content = was.content;
    rule.file = was.file;
    rule.lines = was.lines;
    if (rule.when != was.when || rule.then != was.then) rule.legacy = {was.when, was.then};
  }
}

void putModelAnswer(formats::Fixture& fixture) {
  if (!std::exchange(fixture.isAdopted, false) || !fixture.legacy) return;
  const formats::LegacyAnswer& legacy = *fixture.legacy;
  fixture.expect = legacy.expect;
  if (legacy.given.empty() && legacy.fires == fixture.fires && legacy.restsOn == fixture.restsOn &&
      legacy.platform == fixture.platform)
    fixture.legacy.reset();
  fixture.seal = formats::sealOf(fixture);
}

/// An amended answer is no longer the one that the mainframe refuted.
void adoptAnswer(const Adoption& adoption, const formats::Suite& suite, formats::Fixture& fixture) {
  if (fixture.legacy && fixture.legacy->expect != fixture.expect) return;
  formats::FixtureResult result;
  for (const auto& [reference, value] : adoption.expect) {
    const auto field = std::ranges::find(suite.fields, reference, &formats::FieldRecord::reference);
    result.differences.push_back(
        {.key = field == suite.fields.end() ? reference : field->key, .actual = value});
  }
  std::optional<formats::Object> answer = formats::answerIn(result, fixture.expect);
  if (!answer) return;
  if (!fixture.legacy) fixture.legacy = asLegacyAnswer(fixture);
  fixture.expect = *std::move(answer);
  fixture.isAdopted = true;
  fixture.seal = formats::sealOf(fixture);
}

}  // namespace

AppliedLedger applyLedger(project::Loaded legacy, Ledger ledger,
                          const formats::Inventory& earlier) {
  AppliedLedger decided{.legacy = std::move(legacy), .ledger = std::move(ledger)};
  if (decided.ledger.empty()) return decided;
  formats::Suite whole;
  whole.ledger = headOf(decided.ledger);
  formats::Inventory inventory = boundInventoryOf(decided.legacy.decision);
  applyAmendments(decided, historyOf(decided.ledger, whole, inventory), earlier);
  if (decided.amended) {
    inventory = analysis::inventoryOf(decided.amended->decision);
    addSourceTexts(decided, inventory);
  }
  for (const EntryStanding& one : historyOf(decided.ledger, whole, inventory)) {
    if (one.entry.kind == EntryKind::Adopt && one.state != EntryState::Withdrawn)
      decided.adoptions.push_back(one.entry.number);
    if (one.entry.kind != EntryKind::Exclude) continue;
    for (const std::string& rule : one.rules) decided.exclusions[rule] = one.entry.number;
    if (one.state != EntryState::InForce) continue;
    for (const formats::FixtureClass excluded : one.entry.classes)
      decided.excludedClasses.emplace(excluded, one.entry.number);
  }
  return decided;
}

AppliedLedger applyLedgerOf(const project::LoadedSuite& stored, bool otherDialect) {
  project::refuseChangedSource(stored);
  Ledger ledger = readLedger(ledgerPath(stored.path));
  requireHead(ledger, stored.suite, stored.path);
  ledger.resize(stored.suite.ledger.entries);
  const formats::Inventory inventory =
      ledger.empty() ? formats::Inventory()
                     : project::loadInventory(stored).value_or(formats::Inventory());
  return applyLedger(
      project::loadOfSuite(stored.suite, stored.path,
                           otherDialect && stored.suite.origin.dialect.name == "ibm"),
      std::move(ledger), inventory);
}

void refuseLaggingSuite(const project::LoadedSuite& stored) {
  const std::filesystem::path path = ledgerPath(stored.path);
  if (!std::filesystem::exists(path)) return;
  const Ledger ledger = readLedger(path);
  requireHead(ledger, stored.suite, stored.path);
  if (ledger.size() == stored.suite.ledger.entries) return;
  throw InputError({stored.path.string()},
                   fmt::format("the suite has not taken in entry {} of {}",
                               stored.suite.ledger.entries + 1, path.string()),
                   "bring it up to date with `cobeq generate`");
}

project::Skeleton skeletonOf(const AppliedLedger& decided, const std::filesystem::path& out) {
  project::Skeleton skeleton = skeletonOf(decided.model(), out);
  skeleton.inventory.outline = analysis::outlineOf(decided.legacy.decision);
  if (decided.ledger.empty()) return skeleton;
  // Evidence from the legacy program is bound to these, and an amendment can imply other options.
  if (decided.amended) skeleton.suite.origin = skeletonOf(decided.legacy, out).suite.origin;
  skeleton.suite.ledger = headOf(decided.ledger);
  skeleton.inventory.ledgerHash = skeleton.suite.ledger.hash;
  addSourceTexts(decided, skeleton.inventory);
  return skeleton;
}

formats::Object legacyInputsOf(const AppliedLedger& decided, const formats::Object& given) {
  const std::vector<analysis::Field>& read = decided.legacy.decision.interface.inputs;
  const std::vector<analysis::Field>& all = decided.model().decision.interface.inputs;
  formats::Object own = given;
  if (all.size() == read.size()) return own;
  std::set<std::string_view> added;
  for (const analysis::Field& field : all) added.insert(field.key);
  for (const analysis::Field& field : read) added.erase(field.key);
  std::erase_if(own, [&](const auto& member) { return added.contains(member.first); });
  return own;
}

void applyAdoptions(const AppliedLedger& decided, formats::Suite& suite) {
  std::ranges::for_each(suite.fixtures, putModelAnswer);
  std::map<std::string_view, const Adoption*> byBinding;
  for (const uint32_t number : decided.adoptions) {
    for (const Adoption& one : decided.entry(number).adoptions) byBinding[one.binding] = &one;
  }
  if (byBinding.empty()) return;
  const std::vector<std::string> bindings = bindingsOf(suite, formats::EvidenceKind::Mainframe, "");
  for (size_t at = 0; at < bindings.size(); ++at) {
    if (const auto found = byBinding.find(bindings[at]); found != byBinding.end())
      adoptAnswer(*found->second, suite, suite.fixtures[at]);
  }
}

}  // namespace cobeq::ledger
