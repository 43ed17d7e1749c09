// Where the evidence speaks against a decision, and where it says nothing.
#include <fmt/core.h>

#include <algorithm>

#include "sections/chapter.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

constexpr size_t mostFailuresPrinted = 30;

void addFailures(Table& table, const Chapter& chapter, const Check& check, bool isBrief) {
  for (const Failure& failure : check.failures) {
    const formats::Fixture& fixture = chapter.dossier.suite.fixtures[failure.fixture];
    const std::string why = withoutAsides(namesInWords(chapter.glossary, fixture.why));
    const std::vector<std::string> faults = faultsOf(failure.result);
    if (isBrief) {
      table.rows.push_back({{chapter.rule(fixture.rule),
                             shortened(why.empty() ? fixture.id : why.substr(0, why.find("; "))),
                             shortened(fewOf(faults, 1))}});
      continue;
    }
    table.rows.push_back(
        {{chapter.rule(fixture.rule),
          stacked({strong(fixture.id) + " " + why, faint(fewOf(assignments(fixture.given), 8))}),
          stacked({faults.begin(), faults.end()})}});
  }
}

}  // namespace

Table failureTable() {
  return {"failures", {"Rule", "Fixture", "Difference"}, {}, mostFailuresPrinted};
}

Table briefDifferencesOf(const Chapter& chapter) {
  Table table = failureTable();
  addFailures(table, chapter, chapter.assessment.run, true);
  return table;
}

void addDifferences(Document& document, const Chapter& chapter) {
  const Assessment& assessment = chapter.assessment;
  for (const auto& [who, check] : {std::pair("new system", &assessment.run),
                                   std::pair("legacy program", &assessment.confirmation),
                                   std::pair("mainframe", &assessment.mainframe)}) {
    if (check->failures.empty()) continue;
    Table table = failureTable();
    addFailures(table, chapter, *check, false);
    document.emplace_back(Heading{3, fmt::format("Where the {} differs", who)});
    document.emplace_back(std::move(table));
  }
}

void addGaps(Document& document, const Chapter& chapter) {
  Table table{"gaps", {"Rules", "Verdict", "Why"}};
  for (const Verdict verdict : verdictsForReaders) {
    const bool isUnproven = std::ranges::count(unprovenVerdicts, verdict) > 0;
    Groups byReason;
    for (const std::string& id : chapter.rulesThatAre(verdict)) {
      if (isUnproven) byReason.add(chapter.verdictOf(id)->reason, id);
      for (const Gap& gap : chapter.verdictOf(id)->gaps) byReason.add(gap.text, id);
    }
    for (const auto& [reason, ids] : byReason.all()) {
      table.rows.push_back(
          {{chapter.ruleList(ids), verdictInWords(*chapter.verdictOf(ids.front())), reason}});
    }
  }
  if (table.rows.empty() && chapter.assessment.limits.empty()) return;
  document.emplace_back(Heading{3, "Not tested, or not proven"});
  for (const Limit& limit : chapter.assessment.limits) document.emplace_back(Prose{limit.sentence});
  document.emplace_back(std::move(table));
}

}  // namespace cobeq::report
