// The order of the report's sections.
#include "cobeq/report/render.hpp"

#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "sections/chapter.hpp"

namespace cobeq::report {
namespace {

/// The two that can run to a hundred pages come last.
constexpr std::array sectionsOfChapter{
    addPicture,       addChanges,  addDifferences, addGaps,       addParallelRuns, addBasis,
    addMutationScore, addFindings, addLedger,      addBoundaries, addRules,        addListings};

Document documentOf(std::span<const Assessment> decisions, const Imprint& imprint,
                    std::span<const LeftOut> leftOut) {
  std::vector<Chapter> chapters;
  chapters.reserve(decisions.size());
  for (const Assessment& one : decisions) {
    chapters.emplace_back(one, chapters.size() + 1, decisions.size() == 1);
  }
  Document document;
  const Totals totals = totalsOf(decisions);
  addFirstPage(document, chapters, totals, conclusionOf(decisions, leftOut.size()), imprint,
               leftOut.size());
  addEstate(document, decisions, chapters, leftOut);
  addGuide(document, chapters, totals);
  for (const Chapter& chapter : chapters) {
    if (!chapter.assessment.page.empty()) continue;
    document.emplace_back(
        Heading{2, "Decision " + chapter.dossier.suite.decision, chapter.anchor, "chapter"});
    document.emplace_back(
        Prose{strong(headline(chapter.assessment.totals) + ".") +
              (chapter.isAlone ? "" : " " + conclusionOf({&chapter.assessment, 1}).text())});
    for (std::string& warning : warningsOf(chapter.assessment)) {
      document.emplace_back(Prose{std::move(warning), "warning"});
    }
    for (const auto add : sectionsOfChapter) add(document, chapter);
  }
  return document;
}

}  // namespace

void dropDetails(Assessment& assessment) {
  Dossier& dossier = assessment.dossier;
  for (formats::Fixture& fixture : dossier.suite.fixtures) {
    fixture = {.id = fixture.id, .rule = fixture.rule, .why = fixture.why, .stubs = fixture.stubs};
  }
  const auto release = [](auto&... lists) { ((lists = std::decay_t<decltype(lists)>()), ...); };
  release(dossier.texts, dossier.inventory.boundaries, dossier.suite.hazards);
  for (formats::Finding& finding : dossier.inventory.findings) finding = {finding.kind};
  for (formats::InventoryRule& rule : dossier.inventory.rules) {
    // The first page words what was amended.
    if (dossier.history.empty()) release(rule.when, rule.then, rule.via);
  }
  if (dossier.history.empty()) release(dossier.inventory.trees);
}

Totals totalsOf(std::span<const Assessment> decisions) {
  Totals totals;
  for (const Assessment& decision : decisions) totals.add(decision.totals);
  return totals;
}

std::string unreachableInWords(size_t count, size_t forValidData) {
  return fmt::format("{} unreachable{}", count,
                     forValidData == 0       ? ""
                     : forValidData == count ? " for valid data"
                                             : fmt::format(" ({} for valid data)", forValidData));
}

std::string headline(const Totals& totals) {
  std::vector<std::string> parts;
  for (const Verdict verdict : verdictsForReaders) {
    const size_t count = totals.count(verdict);
    if (count == 0) continue;
    parts.push_back(verdict == Verdict::Unreachable ? unreachableInWords(count, totals.forValidData)
                                                    : fmt::format("{} {}", count, nameOf(verdict)));
  }
  return counted(totals.rules, "rule") + (parts.empty() ? "" : ": " + join(parts, ", "));
}

std::string toHtml(std::span<const Assessment> decisions, const Imprint& imprint,
                   std::span<const LeftOut> leftOut) {
  return htmlOf(
      documentOf(decisions, imprint, leftOut),
      "Equivalence report: " + (decisions.size() == 1 ? decisions[0].dossier.suite.decision
                                                      : counted(decisions.size(), "decision")));
}

std::string toMarkdown(std::span<const Assessment> decisions, const Imprint& imprint,
                       std::span<const LeftOut> leftOut) {
  return markdownOf(documentOf(decisions, imprint, leftOut));
}

}  // namespace cobeq::report
