// The business reading of a decision, which is made from its source as amended.
#include "cobeq/ledger/apply_ledger.hpp"
#include "outcomes/presentation.hpp"
#include "sections/chapter.hpp"

namespace cobeq::report {
namespace {

/// Nothing if the source is not at hand as it was.
std::optional<Outcomes> outcomesOfDossier(const Dossier& dossier) {
  if (dossier.suiteFile.empty() || !dossier.source.changed.empty() ||
      !dossier.source.missing.empty())
    return std::nullopt;
  try {
    const ledger::AppliedLedger decided =
        ledger::applyLedgerOf({dossier.suiteFile, frameOf(dossier.suite)});
    return outcomesOf(decided.model().decision,
                      dossier.hasEditedInventory ? nullptr : &dossier.inventory);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

void addOutcomes(Document& document, const Chapter& chapter) {
  constexpr size_t printedValueRows = 60;
  document.emplace_back(Heading{3, "The rules by outcome"});
  const std::optional<Outcomes> outcomes = outcomesOfDossier(chapter.dossier);
  if (!outcomes) {
    document.emplace_back(Prose{
        "This needs the source as it was when the tests were made, and that is not at hand."});
    return;
  }
  const auto firstOf = [&](const std::vector<std::string>& rules) {
    if (rules.empty() || chapter.verdictOf(rules.front()) == nullptr) return Text();
    return chapter.rule(rules.front()) +
           faint(rules.size() == 1 ? "" : " +" + std::to_string(rules.size() - 1));
  };
  addOutcomeTables(document, *outcomes, {chapter.anchor + "-outcome", firstOf, printedValueRows});
}

}  // namespace cobeq::report
