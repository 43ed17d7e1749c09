// A decision's rules in plain words, paragraph by paragraph.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "sections/chapter.hpp"

namespace cobeq::report {
namespace {

using Conditions = std::vector<std::string>;

size_t sharedLength(const Conditions& a, const Conditions& b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

Text standingOfRule(const Chapter& chapter, const RuleVerdict& result) {
  const std::string passed =
      fmt::format(" {} of {} passed", result.run.current.passed, result.fixtures.size());
  // What the legacy program confirms of an amended rule is the answer that it had before.
  const std::string confirmed =
      fmt::format("{}confirmed {}", result.verdict == Verdict::Changed ? "old values " : "",
                  wordsOf(result.venue));
  std::vector<Text> lines{verdictInWords(result) + faint(result.fixtures.empty() ? "" : passed),
                          faint(result.venue == Venue::Nowhere ? "not confirmed" : confirmed)};
  const auto linkToCause = [&](const std::string& id) {
    return linked(faint("cause " + id), chapter.anchorOfCause(id));
  };
  lines.push_back(joined(mapped(result.causes, linkToCause), faint(", ")));
  if (chapter.dossier.fuzzRun) lines.push_back(faint(counted(result.freshInputs, "fresh input")));
  if (result.fixtureClass > formats::FixtureClass::Ordinary)
    lines.push_back(faint(fmt::format("shown in the class {}", nameOfClass(result))));
  if (result.amendedFixtures != 0 && result.verdict != Verdict::Changed) {
    lines.push_back(faint("an amendment changes " + counted(result.amendedFixtures, "answer")));
  }
  for (const size_t at : result.entries) {
    const ledger::EntryStanding& standing = chapter.dossier.history[at];
    const ledger::EntryKind kind = standing.entry.kind;
    if (kind != ledger::EntryKind::Approve && kind != ledger::EntryKind::Preserve) continue;
    lines.push_back(faint(fmt::format(
        "{} by {}", kind == ledger::EntryKind::Approve ? "approved" : "preserved on purpose",
        standing.entry.reviewer)));
  }
  lines.push_back(fixturesOfRule(chapter, result));
  return stacked(lines);
}

/// Without the first `common`. A long start that the rule before has too is only referred to,
/// since a chain of early exits would otherwise grow with its square.
Text ownConditions(const Conditions& all, size_t common, const Conditions& before,
                   const Text& ruleBefore) {
  constexpr size_t mostRepeated = 4;
  if (all.size() == common) return common == 0 ? "always" : "no further condition";
  const size_t shared = std::min(sharedLength(all, before), all.size() - 1);
  if (shared <= common + mostRepeated) return conditionLines(std::span(all).subspan(common));
  return faint("the conditions of ") + ruleBefore + faint(", as far as: ") +
         conditionLines(std::span(all).subspan(shared - 1));
}

Table tableOfParagraph(const Chapter& chapter, const ParagraphRules& paragraph) {
  const std::vector<formats::InventoryRule>& rules = chapter.dossier.inventory.rules;
  std::vector<Conditions> conditions;
  size_t common = paragraph.end - paragraph.first > 1 ? SIZE_MAX : 0;
  for (size_t at = paragraph.first; at < paragraph.end; ++at) {
    conditions.push_back(conditionsInWords(chapter.glossary, rules[at].when));
    common = std::min(common, sharedLength(conditions.front(), conditions.back()));
  }
  const Text reached =
      common == 0 ? Text()
                  : faint("All of these apply only when ") +
                        joined(mapped(std::span(conditions.front()).first(common), sentence),
                               faint(" and "));
  Table table{.role = "rules",
              .columns = {"Rule", "When", "Then", "Verdict and fixtures"},
              .caption = stacked({strong(paragraph.title), reached}),
              .widths = {12, 33, 30, 25}};
  for (size_t at = paragraph.first; at < paragraph.end; ++at) {
    const formats::InventoryRule& rule = rules[at];
    const RuleVerdict& result = chapter.assessment.rules[at];
    const size_t own = at - paragraph.first;
    table.rows.push_back(
        {{stacked({strong(rule.id), result.name, faint(rule.isTechnical ? "technical" : ""),
                   chapter.place(rule.file, rule.lines)}),
          own == 0 ? ownConditions(conditions[own], common, {}, "")
                   : ownConditions(conditions[own], common, conditions[own - 1],
                                   chapter.rule(rules[at - 1].id)),
          actionLines(chapter.glossary, rule.then), standingOfRule(chapter, result)},
         chapter.anchorOf(rule.id)});
  }
  return table;
}

}  // namespace

void addRules(Document& document, const Chapter& chapter) {
  document.emplace_back(Heading{3, "The rules in plain words"});
  document.emplace_back(Prose{
      "Under the name of the paragraph that they stand in, and as amended. A name in brackets is "
      "what the COBOL calls that value. Each condition holds at its own line; a field can change "
      "between two of them.",
      "note"});
  for (const ParagraphRules& paragraph : paragraphsOf(chapter.dossier.inventory))
    document.emplace_back(tableOfParagraph(chapter, paragraph));
}

}  // namespace cobeq::report
