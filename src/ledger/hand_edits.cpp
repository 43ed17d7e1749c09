#include "cobeq/ledger/hand_edits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/normalisations.hpp"

namespace cobeq::ledger {
namespace {

/// `the fixture R1 was`, or `3 fixtures, such as R1, were`.
std::string subjectOfEdit(const std::set<std::string>& ids) {
  return ids.size() == 1 ? fmt::format("the fixture {} was", *ids.begin())
                         : fmt::format("{} fixtures, such as {}, were", ids.size(), *ids.begin());
}

}  // namespace

Diagnostics HandEdits::diagnostics(const std::filesystem::path& suiteFile) const {
  constexpr const char* restore =
      "restore the suite; `cobeq generate --check` lists each edit, and `cobeq amend` changes a "
      "rule on the record";
  Diagnostics all;
  const auto add = [&](const std::set<std::string>& ids, Severity severity, const char* deed,
                       const char* advice) {
    if (!ids.empty())
      all.push_back({severity, {suiteFile.string()}, subjectOfEdit(ids) + deed, advice});
  };
  add(changed, Severity::Error, " edited by hand", restore);
  add(removed, Severity::Warning, " taken out by hand", restore);
  add(unsealed, Severity::Warning, " written by hand, and not computed from the COBOL",
      "add inputs of your own with `cobeq generate --add`");
  return all;
}

HandEdits handEditsOf(const formats::Suite& suite, const formats::Inventory* inventory) {
  HandEdits edits;
  if (inventory != nullptr) {
    for (const formats::InventoryRule& rule : inventory->rules)
      edits.removed.insert(rule.fixtures.begin(), rule.fixtures.end());
  }
  const bool hasSeals = std::ranges::any_of(
      suite.fixtures, [](const formats::Fixture& fixture) { return !fixture.seal.empty(); });
  for (const formats::Fixture& fixture : suite.fixtures) {
    const bool isListed = edits.removed.erase(fixture.id) != 0;
    if (isEditedByHand(fixture) || (fixture.seal.empty() && hasSeals && isListed)) {
      edits.changed.insert(fixture.id);
    } else if (fixture.seal.empty() && (hasSeals || !suite.origin.searchHash.empty())) {
      edits.unsealed.insert(fixture.id);
    }
  }
  for (const auto* list : {&suite.superseded, &suite.excluded}) {
    for (const formats::RetiredFixture& retired : *list) {
      if (isDulyRetired(suite, retired)) edits.removed.erase(retired.fixture.id);
    }
  }
  return edits;
}

bool hasEditedInventory(const project::LoadedSuite& loaded) {
  return !loaded.suite.origin.searchHash.empty() &&
         formats::isInventoryEdited(project::inventoryFileOf(loaded.path));
}

void refuseOtherNormalisations(const project::LoadedSuite& loaded) {
  std::optional<Diagnostic> change = checkNormalisations(loaded.suite, loaded.path);
  if (!change) return;
  change->severity = Severity::Error;
  throw InputError(Diagnostics{*std::move(change)});
}

}  // namespace cobeq::ledger
