#include "cobeq/commands/decided.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "amending.hpp"
#include "cobeq/decision/describe.hpp"
#include "cobeq/suite/evidence.hpp"
#include "cobeq/suite/origin.hpp"

namespace cobeq::commands {
namespace {

suite::Inventory boundInventoryOf(const decision::Decision& decision) {
  suite::Inventory inventory = decision::inventoryOf(decision);
  bindRules(inventory);
  return inventory;
}

/// `inventory` is the model's.
void addSourceTexts(const Decided& decided, suite::Inventory& inventory) {
  bindRules(inventory);
  if (!decided.amended) return;
  const suite::Inventory source = boundInventoryOf(decided.legacy.decision);
  std::map<std::string_view, const suite::InventoryRule*> byId;
  for (const suite::InventoryRule& rule : source.rules) byId[rule.id] = &rule;
  for (suite::InventoryRule& rule : inventory.rules) {
    const auto found = byId.find(rule.id);
    if (found == byId.end()) {
      rule.legacy.emplace();
      continue;
    }
    const suite::InventoryRule& was = *found->second;
    rule.content = was.content;
    rule.file = was.file;
    rule.lines = was.lines;
    if (rule.when != was.when || rule.then != was.then) rule.legacy = {was.when, was.then};
  }
}

void putModelAnswer(suite::Fixture& fixture) {
  if (!std::exchange(fixture.isAdopted, false) || !fixture.legacy) return;
  const suite::LegacyAnswer& legacy = *fixture.legacy;
  fixture.expect = legacy.expect;
  if (legacy.given.empty() && legacy.fires == fixture.fires && legacy.restsOn == fixture.restsOn &&
      legacy.platform == fixture.platform)
    fixture.legacy.reset();
  fixture.seal = suite::sealOf(fixture);
}

/// An amended answer is no longer the one that the mainframe refuted.
void adoptAnswer(const suite::Adoption& adoption, const suite::Suite& suite,
                 suite::Fixture& fixture) {
  if (fixture.legacy && fixture.legacy->expect != fixture.expect) return;
  suite::FixtureResult result;
  for (const auto& [reference, value] : adoption.expect) {
    const auto field = std::ranges::find(suite.fields, reference, &suite::FieldRecord::reference);
    result.differences.push_back(
        {.key = field == suite.fields.end() ? reference : field->key, .actual = value});
  }
  std::optional<suite::Object> answer = suite::answerIn(result, fixture.expect);
  if (!answer) return;
  if (!fixture.legacy) {
    fixture.legacy = {
        {}, fixture.expect, fixture.unset, fixture.fires, fixture.restsOn, fixture.platform};
  }
  fixture.expect = *std::move(answer);
  fixture.isAdopted = true;
  fixture.seal = suite::sealOf(fixture);
}

}  // namespace

Decided applyLedger(Loaded legacy, suite::Ledger ledger, const suite::Inventory& earlier) {
  Decided decided{.legacy = std::move(legacy), .ledger = std::move(ledger)};
  if (decided.ledger.empty()) return decided;
  suite::Suite whole;
  whole.ledger = suite::headOf(decided.ledger);
  suite::Inventory inventory = boundInventoryOf(decided.legacy.decision);
  applyAmendments(decided, suite::historyOf(decided.ledger, whole, inventory), earlier);
  if (decided.amended) {
    inventory = decision::inventoryOf(decided.amended->decision);
    addSourceTexts(decided, inventory);
  }
  for (const suite::EntryStanding& one : suite::historyOf(decided.ledger, whole, inventory)) {
    if (one.entry.kind == suite::EntryKind::Adopt && one.state != suite::EntryState::Withdrawn)
      decided.adoptions.push_back(one.entry.number);
    if (one.entry.kind != suite::EntryKind::Exclude) continue;
    for (const std::string& rule : one.rules) decided.exclusions[rule] = one.entry.number;
  }
  return decided;
}

Decided decidedOfSuite(const LoadedSuite& stored) {
  refuseChangedSource(stored);
  suite::Ledger ledger = suite::readLedger(suite::ledgerPath(stored.path));
  suite::requireHead(ledger, stored.suite, stored.path);
  ledger.resize(stored.suite.ledger.entries);
  const suite::Inventory inventory =
      ledger.empty() ? suite::Inventory() : loadInventory(stored).value_or(suite::Inventory());
  return applyLedger(loadOfSuite(stored.suite, stored.path), std::move(ledger), inventory);
}

void refuseLaggingSuite(const LoadedSuite& stored) {
  const std::filesystem::path path = suite::ledgerPath(stored.path);
  if (!std::filesystem::exists(path)) return;
  const suite::Ledger ledger = suite::readLedger(path);
  suite::requireHead(ledger, stored.suite, stored.path);
  if (ledger.size() == stored.suite.ledger.entries) return;
  throw InputError({stored.path.string()},
                   fmt::format("the suite has not taken in entry {} of {}",
                               stored.suite.ledger.entries + 1, path.string()),
                   "bring it up to date with `cobeq generate`");
}

Skeleton skeletonOf(const Decided& decided, const std::filesystem::path& out) {
  Skeleton skeleton = skeletonOf(decided.model(), out);
  if (decided.ledger.empty()) return skeleton;
  // Evidence from the legacy program is bound to these, and an amendment can imply other options.
  if (decided.amended) skeleton.suite.origin = skeletonOf(decided.legacy, out).suite.origin;
  skeleton.suite.ledger = suite::headOf(decided.ledger);
  skeleton.inventory.ledgerHash = skeleton.suite.ledger.hash;
  addSourceTexts(decided, skeleton.inventory);
  return skeleton;
}

suite::Object legacyInputsOf(const Decided& decided, const suite::Object& given) {
  const std::vector<decision::Field>& read = decided.legacy.decision.interface.inputs;
  const std::vector<decision::Field>& all = decided.model().decision.interface.inputs;
  suite::Object own = given;
  if (all.size() == read.size()) return own;
  std::set<std::string_view> added;
  for (const decision::Field& field : all) added.insert(field.key);
  for (const decision::Field& field : read) added.erase(field.key);
  std::erase_if(own, [&](const auto& member) { return added.contains(member.first); });
  return own;
}

void applyAdoptions(const Decided& decided, suite::Suite& suite) {
  std::ranges::for_each(suite.fixtures, putModelAnswer);
  std::map<std::string_view, const suite::Adoption*> byBinding;
  for (const uint32_t number : decided.adoptions) {
    for (const suite::Adoption& one : decided.entry(number).adoptions)
      byBinding[one.binding] = &one;
  }
  if (byBinding.empty()) return;
  const std::vector<std::string> bindings = bindingsOf(suite, suite::EvidenceKind::Mainframe, "");
  for (size_t at = 0; at < bindings.size(); ++at) {
    if (const auto found = byBinding.find(bindings[at]); found != byBinding.end())
      adoptAnswer(*found->second, suite, suite.fixtures[at]);
  }
}

}  // namespace cobeq::commands
