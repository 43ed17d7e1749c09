// The fixtures by class, and what an excluded class leaves untested.
#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "sections/overview.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using formats::FixtureClass;

Table classTableOf(const Totals& totals) {
  Table table{"classes", {"Class", "Meaning", "Rules", "Fixtures", "Passed", "Failed", "Excluded"}};
  for (const FixtureClass one : formats::fixtureClasses) {
    const auto& [fixtures, passed, failed, excluded] = totals.fixtures.classes[one];
    Row& row = table.rows.emplace_back(Row{{strong(nameOf(one)), std::string(meaningOf(one))}});
    for (const size_t count : {totals.rulesByClass[one], fixtures, passed, failed, excluded})
      row.cells.emplace_back(std::to_string(count));
  }
  return table;
}

Table untestedSidesOf(const Chapter& chapter, FixtureClass excluded) {
  constexpr size_t mostPrinted = 12;
  Table table{
      "boundaries", {"No.", "Boundary", "Where", "Sides that are not tested"}, {}, mostPrinted};
  for (const formats::Boundary& boundary : chapter.dossier.inventory.boundaries) {
    std::vector<std::string> sides;
    for (const formats::BoundarySide& side : boundary.sides) {
      if (formats::excludedClassOf(side.reason) == excluded) sides.push_back(side.name);
    }
    if (!sides.empty()) table.rows.push_back(rowOfBoundary(chapter, boundary, join(sides, ", ")));
  }
  return table;
}

void addExcludedClass(Document& document, const Chapter& chapter, const ExcludedClass& excluded) {
  const auto& [reviewer, date, reason] = excluded.signOff;
  Text text = strong(fmt::format("The class {} is out of scope.", nameOf(excluded.fixtureClass))) +
              fmt::format(" {} excluded it on {}: {} ", reviewer, date, asSentence(reason));
  text += excluded.rules.empty() ? Text("No rule was shown by its fixtures alone.")
                                 : "Only its fixtures showed " + chapter.ruleList(excluded.rules) +
                                       ", so a mistake there would pass.";
  if (!excluded.sides.empty()) text += " These sides of boundaries are left untested:";
  document.emplace_back(Prose{std::move(text)});
  document.emplace_back(untestedSidesOf(chapter, excluded.fixtureClass));
}

}  // namespace

std::string_view meaningOf(FixtureClass fixtureClass) {
  constexpr std::array<std::string_view, formats::fixtureClasses.size()> meanings{
      "Everyday cases, with the rejections that the program means.",
      "Valid inputs at the limit of a field, or for which a result overflows.",
      "An input is no value of its type, such as letters in a number.",
      "A file, a database or another service fails."};
  return meanings.at(static_cast<size_t>(fixtureClass));
}

Text classesInWords(const FixtureTotals& totals, bool hasRun) {
  std::vector<Text> parts;
  for (const FixtureClass one : formats::fixtureClasses) {
    const auto& [fixtures, passed, failed, excluded] = totals.classes[one];
    std::vector<Text> counts;
    if (fixtures != 0) {
      counts.emplace_back(hasRun ? fmt::format("{} of {} passed", passed, fixtures)
                                 : std::to_string(fixtures));
    }
    if (failed != 0) counts.push_back(strong(fmt::format("{} failed", failed)));
    if (excluded != 0) counts.emplace_back(fmt::format("{} excluded", excluded));
    if (!counts.empty()) parts.push_back(fmt::format("{}: ", nameOf(one)) + joined(counts, ", "));
  }
  if (totals.unclassified != 0) {
    parts.emplace_back(fmt::format("not known for {}, which an earlier cobeq generated",
                                   counted(totals.unclassified, "fixture")));
  }
  return joined(parts, "; ");
}

void addClasses(Document& document, const Chapter& chapter) {
  const Assessment& assessment = chapter.assessment;
  if (chapter.dossier.suite.fixtures.empty() && assessment.excludedClasses.empty()) return;
  document.emplace_back(Heading{3, "Classes of fixture"});
  if (formats::hasClasses(chapter.dossier.suite)) {
    document.emplace_back(classTableOf(assessment.totals));
    document.emplace_back(Prose{"A rule counts in the mildest class that shows it.", "note"});
  } else {
    document.emplace_back(
        Prose{"An earlier cobeq generated these fixtures, and gave them no class. " +
              code("cobeq generate") + " keeps them, and gives each its class."});
  }
  for (const ExcludedClass& excluded : assessment.excludedClasses)
    addExcludedClass(document, chapter, excluded);
}

}  // namespace cobeq::report
