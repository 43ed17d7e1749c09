// Where the evidence speaks against a decision, and where it says nothing.
#include <fmt/core.h>

#include <algorithm>

#include "sections/chapter.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

constexpr size_t mostFailuresPrinted = 30;

Row rowOfFailure(const Chapter& chapter, const Failure& failure) {
  const formats::Fixture& fixture = chapter.dossier.suite.fixtures[failure.fixture];
  const std::string why = withoutAsides(namesInWords(chapter.glossary, fixture.why));
  const std::vector<std::string> faults = faultsOf(failure.result);
  const std::string kind = formats::classInWords(fixture);
  const Text ofClass = faint(kind.empty() ? "" : "Class " + kind);
  return {{chapter.rule(fixture.rule),
           stacked({strong(fixture.id) + " " + why, ofClass,
                    faint(fewOf(assignments(fixture.given), 8))}),
           stacked({faults.begin(), faults.end()})}};
}

/// By the table for whose rows they exist, so those of no table come first. Then the mildest do.
std::map<std::string_view, std::vector<const Failure*>> failuresByTable(const Chapter& chapter,
                                                                        const Check& check) {
  const std::vector<formats::Fixture>& fixtures = chapter.dossier.suite.fixtures;
  std::map<std::string_view, std::vector<const Failure*>> groups;
  for (const Failure& failure : check.failures)
    groups[fixtures[failure.fixture].table].push_back(&failure);
  for (auto& [table, failures] : groups) {
    std::ranges::stable_sort(
        failures, {}, [&](const Failure* one) { return fixtures[one->fixture].fixtureClass; });
  }
  return groups;
}

void addFailures(Document& document, const Chapter& chapter, const Check& check) {
  constexpr size_t mostOfTable = 3;
  constexpr size_t mostOfTableNamed = 20;
  const std::vector<formats::Fixture>& fixtures = chapter.dossier.suite.fixtures;
  for (const auto& [name, failures] : failuresByTable(chapter, check)) {
    Table table{"failures", {"Rule", "Fixture", "Difference"}, {}, mostFailuresPrinted};
    std::vector<std::string> others;
    for (const Failure* failure : failures) {
      if (name.empty() || table.rows.size() < mostOfTable) {
        table.rows.push_back(rowOfFailure(chapter, *failure));
      } else {
        others.push_back(fixtures[failure->fixture].id);
      }
    }
    if (!name.empty()) {
      const size_t all = std::ranges::count(fixtures, name, &formats::Fixture::table);
      document.emplace_back(
          Prose{strong(fmt::format("{} of {}", failures.size(), counted(all, "fixture"))) +
                " for the rows of the table " + code(name) + " failed:"});
    }
    document.emplace_back(std::move(table));
    if (!others.empty())
      document.emplace_back(Prose{"Also " + fewOf(others, mostOfTableNamed) + ".", "note"});
  }
}

}  // namespace

void addDifferences(Document& document, const Chapter& chapter) {
  const Assessment& assessment = chapter.assessment;
  for (const auto& [who, check] : {std::pair("new system", &assessment.run),
                                   std::pair("legacy program", &assessment.confirmation),
                                   std::pair("mainframe", &assessment.mainframe)}) {
    if (check->failures.empty()) continue;
    document.emplace_back(Heading{3, fmt::format("Where the {} differs", who)});
    addFailures(document, chapter, *check);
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
