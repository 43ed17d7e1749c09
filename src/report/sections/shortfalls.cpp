// The rules of a decision of which the tests say nothing, or not all.
#include <algorithm>

#include "sections/chapter.hpp"

namespace cobeq::report {
namespace {

Table reasonsOf(const Chapter& chapter, bool ofUnreachable) {
  Table table{"gaps", {"Rules", "Verdict", "Why"}};
  for (const Verdict verdict : verdictsForReaders) {
    if ((verdict == Verdict::Unreachable) != ofUnreachable) continue;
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
  return table;
}

}  // namespace

void addGaps(Document& document, const Chapter& chapter) {
  Table table = reasonsOf(chapter, false);
  if (table.rows.empty() && chapter.assessment.limits.empty()) return;
  document.emplace_back(Heading{3, "All that is left out"});
  for (const Limit& limit : chapter.assessment.limits) document.emplace_back(Prose{limit.sentence});
  document.emplace_back(std::move(table));
}

void addUnreachable(Document& document, const Chapter& chapter) {
  Table table = reasonsOf(chapter, true);
  if (table.rows.empty()) return;
  document.emplace_back(Heading{3, "Rules that cannot apply"});
  document.emplace_back(Prose{"Each has a proof, and so needs no test.", "note"});
  document.emplace_back(std::move(table));
}

}  // namespace cobeq::report
