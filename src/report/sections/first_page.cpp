// The page that a committee reads: all decisions together, with each list cut to fit one sheet.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "assess/gaps.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "sections/chapter.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using Chapters = std::span<const Chapter>;

constexpr size_t mostOnFirstPage = 3;

/// The first few that differ, then how many others there are.
Text fewAsCode(const std::vector<std::string>& all) {
  std::vector<std::string> shown;
  std::set<std::string_view> seen;
  for (const std::string& one : all) {
    if (seen.insert(one).second && shown.size() < mostOnFirstPage) shown.push_back(one);
  }
  const size_t others = seen.size() - shown.size();
  return codeList(shown) + (others == 0 ? "" : fmt::format(" and {} more", others));
}

Text signOffsOfAll(Chapters chapters) {
  std::vector<const ledger::Entry*> entries;
  size_t outgrown = 0;
  for (const Chapter& chapter : chapters) {
    const ledger::History& history = chapter.dossier.history;
    const auto isStaleSignOff = [](const ledger::EntryStanding& one) {
      return one.entry.kind == ledger::EntryKind::SignOff && one.state == ledger::EntryState::Stale;
    };
    if (const auto* entry = inForce(history, ledger::EntryKind::SignOff)) {
      entries.push_back(entry);
    } else if (std::ranges::any_of(history, isStaleSignOff)) {
      ++outgrown;
    }
  }
  if (chapters.size() == 1 && !entries.empty()) {
    return fmt::format("{}, {}: {}", entries[0]->reviewer, entries[0]->date(),
                       shortened(entries[0]->reason));
  }
  return (entries.empty() ? "not signed off"
                          : fmt::format("{} of {} decisions", entries.size(), chapters.size())) +
         (outgrown == 0 ? "" : "; an earlier sign-off is stale, since the evidence has changed");
}

std::string extentOf(Chapters chapters, const Totals& totals) {
  size_t fixtures = 0;
  size_t measured = 0;
  size_t caught = 0;
  size_t missed = 0;
  for (const Chapter& chapter : chapters) {
    fixtures += chapter.dossier.suite.fixtures.size();
    const std::optional<formats::MutationScore>& score = chapter.dossier.mutation;
    if (!score) continue;
    ++measured;
    caught += score->counts.caught;
    missed += score->counts.missed;
  }
  std::string text =
      fmt::format("{} (test cases), which exercise {} of {} boundaries",
                  counted(fixtures, "fixture"), totals.boundariesExercised, totals.boundaries);
  if (measured == chapters.size()) {
    text += fmt::format(" and catch {} of {}", caught, counted(caught + missed, "seeded fault"));
  }
  return text;
}

Facts identitiesOf(Chapters chapters, const Totals& totals) {
  std::vector<std::string> programs;
  std::vector<std::string> targets;
  std::vector<std::string> builds;
  for (const Chapter& chapter : chapters) {
    programs.push_back(std::filesystem::path(chapter.dossier.suite.source).filename().string());
    const std::optional<formats::Evidence>& run = chapter.dossier.run;
    if (!run) continue;
    targets.push_back(shortened(run->target));
    if (!run->build.empty()) builds.push_back(run->build);
  }
  Text build = builds.empty() ? "not named by those who ran the test" : fewAsCode(builds);
  if (!builds.empty() && builds.size() < targets.size()) {
    build += "; not named for " + counted(targets.size() - builds.size(), "decision");
  }
  const std::string part =
      chapters.size() == 1 ? partInWords(chapters[0].dossier.suite.origin) : "";
  Facts facts{{{"Legacy program", fewAsCode(programs) + (part.empty() ? "" : ", only its " + part)},
               {"New system", targets.empty() ? "none has been tested" : fewAsCode(targets)},
               {"Build tested", targets.empty() ? "none" : build},
               {"Tests", extentOf(chapters, totals)},
               {"Sign-off", signOffsOfAll(chapters)}}};
  if (Text traffic = trafficOf(chapters); !traffic.spans.empty())
    facts.items.emplace(facts.items.end() - 1, "Parallel run", std::move(traffic));
  return facts;
}

Figure tilesOf(const Totals& totals) {
  struct Tile {
    Verdict verdict;
    std::string title;
    size_t count;
  };
  const std::string gaps =
      totals.equalWithGaps == 0 ? "" : fmt::format(", {} with a gap", totals.equalWithGaps);
  std::string html = "<nav class=\"tiles\">";
  for (const auto& [verdict, title, count] :
       {Tile{Verdict::Equal, "proven equal" + gaps, totals.count(Verdict::Equal)},
        Tile{Verdict::Changed, "changed on purpose", totals.count(Verdict::Changed)},
        Tile{Verdict::Different, "different", totals.count(Verdict::Different)},
        Tile{Verdict::Untested, "not tested, or not proven", totals.unproven()}}) {
    html += fmt::format("<a href=\"#{0}\" class=\"{0}{1}\"><b>{2}</b> {3}</a>", nameOf(verdict),
                        count == 0 ? " none" : "", count, title);
  }
  html += "</nav>\n<div class=\"bar\">";
  for (const Verdict verdict : verdictsForReaders) {
    if (totals.count(verdict) == 0) continue;
    html += fmt::format("<span class=\"{0}\" style=\"flex:{1}\" title=\"{1} {0}\"></span>",
                        nameOf(verdict), totals.count(verdict));
  }
  return {html + "</div>\n"};
}

void addPart(Document& document, std::string title, Verdict verdict) {
  const std::string name(nameOf(verdict));
  document.emplace_back(Heading{2, std::move(title), name, name});
}

void addFew(Document& document, Table table, size_t most, std::string_view noun) {
  const size_t others = table.rows.size() - std::min(most, table.rows.size());
  table.rows.resize(table.rows.size() - others);
  document.emplace_back(std::move(table));
  if (others == 0) return;
  document.emplace_back(
      Prose{fmt::format("And {}, in each decision's pages.", counted(others, noun)), "note"});
}

Text rulesOfAll(Chapters chapters, Verdict verdict, size_t mostEach, bool withGaps = false) {
  std::vector<Text> lists;
  size_t others = 0;
  for (const Chapter& chapter : chapters) {
    const std::vector<std::string> ids = chapter.rulesThatAre(verdict, withGaps);
    if (ids.empty()) continue;
    if (chapter.isAlone) return chapter.ruleList(ids, mostEach);
    if (lists.size() == 2) {
      others += ids.size();
    } else {
      lists.push_back(fmt::format("{} in ", ids.size()) +
                      linked(chapter.dossier.suite.decision, chapter.anchor));
    }
  }
  return joined(lists, ", ") + (others == 0 ? "" : fmt::format(" and {} elsewhere", others));
}

void addEqual(Document& document, Chapters chapters, const Totals& totals) {
  addPart(document, "Proven equal", Verdict::Equal);
  if (totals.count(Verdict::Equal) == 0) {
    document.emplace_back(Prose{"No rule."});
    return;
  }
  std::map<Venue, size_t> venues;
  size_t touched = 0;
  for (const Chapter& chapter : chapters) {
    for (const RuleVerdict& rule : chapter.assessment.rules) {
      if (rule.verdict != Verdict::Equal) continue;
      ++venues[rule.venue];
      touched += rule.amendedFixtures == 0 ? 0 : 1;
    }
  }
  const auto places = mapped(
      venues, [](const auto& one) { return fmt::format("{} {}", one.second, wordsOf(one.first)); });
  Text text = strong(counted(totals.count(Verdict::Equal), "rule")) + " (" +
              rulesOfAll(chapters, Verdict::Equal, 5) +
              "). The new system passed all their fixtures, and the legacy program "
              "confirmed the expected values: for " +
              enumerated(places, "and") +
              (venues.contains(Venue::Mainframe) ? "." : ", and for none on a mainframe.");
  if (totals.equalWithGaps != 0)
    text += " " + strong(fmt::format("For {} of them there is a gap, as listed below.",
                                     totals.equalWithGaps));
  if (touched != 0) {
    text +=
        fmt::format(" For {} of them, some fixtures expect the result of a change below.", touched);
  }
  if (totals.technical != 0) {
    text += fmt::format(" Equal are {} of {} business rules, and {} of {} technical ones.",
                        totals.count(Verdict::Equal) - totals.technicalEqual,
                        totals.rules - totals.technical, totals.technicalEqual, totals.technical);
  }
  document.emplace_back(Prose{text});
}

void addDiffering(Document& document, Chapters chapters, const Totals& totals,
                  const Conclusion& conclusion) {
  addPart(document, "Differs", Verdict::Different);
  Table table = differencesOf(chapters, true);
  if (table.rows.empty()) {
    size_t passed = 0;
    size_t fixtures = 0;
    for (const Chapter& chapter : chapters) {
      passed += chapter.assessment.run.standing.current.passed;
      fixtures += chapter.assessment.run.standing.fixtures();
    }
    document.emplace_back(
        Prose{passed == 0         ? "Not known: the new system has no current result."
              : passed < fixtures ? fmt::format("Not known for {}. The new system failed no other.",
                                                counted(fixtures - passed, "fixture"))
              : conclusion.state == Conclusion::State::Different
                  ? "The new system failed no fixture, but the parallel run has differences."
                  : "Nothing. The new system failed no fixture."});
    return;
  }
  document.emplace_back(Prose{strong(counted(totals.count(Verdict::Different), "rule")) + " (" +
                              rulesOfAll(chapters, Verdict::Different, 8) +
                              "). The new system failed " + counted(table.rows.size(), "fixture") +
                              "."});
  addFew(document, std::move(table), 2, "more failed fixture");
}

/// Of the rules that have the verdict: the commonest reasons for it, or else their commonest gaps.
Text reasonsFor(Chapters chapters, Verdict verdict, bool ofGaps) {
  std::map<std::string_view, size_t> counts;
  for (const Chapter& chapter : chapters) {
    for (const RuleVerdict& rule : chapter.assessment.rules) {
      if (rule.verdict != verdict) continue;
      std::set<std::string_view> own;
      if (!ofGaps) own.insert(verdict == Verdict::Excluded ? rule.reason : rule.gist);
      for (const Gap& gap : rule.gaps) own.insert(gap.gist);
      for (const std::string_view reason : own) ++counts[reason];
    }
  }
  std::vector<std::pair<std::string_view, size_t>> reasons(counts.begin(), counts.end());
  std::ranges::stable_sort(reasons, std::greater(), [](const auto& one) { return one.second; });
  std::vector<Text> lines;
  size_t others = 0;
  for (const auto& [reason, count] : reasons) {
    if (lines.size() == mostOnFirstPage) {
      others += count;
      continue;
    }
    lines.push_back(asSentence(shortened(reason)) +
                    faint(reasons.size() == 1 ? "" : " (" + counted(count, "rule") + ")"));
  }
  if (others != 0) lines.push_back(faint(fmt::format("And {} for other reasons.", others)));
  return stacked(lines);
}

Text limitsOfAll(Chapters chapters, size_t programsLeftOut) {
  constexpr size_t mostOfKind = 2;
  std::map<Limit::Kind, std::vector<Text>> kinds;
  for (const Chapter& chapter : chapters) {
    const Text name =
        chapter.isAlone ? Text() : linked(chapter.dossier.suite.decision, chapter.anchor) + ": ";
    for (const Limit& limit : chapter.assessment.limits)
      kinds[limit.kind].push_back(name + limit.sentence);
  }
  std::vector<Text> lines;
  if (programsLeftOut != 0)
    lines.emplace_back(
        fmt::format("The estate has {} without a test.", counted(programsLeftOut, "program")));
  for (auto& [kind, all] : kinds) {
    if (all.size() > mostOfKind) {
      all.front() += faint(fmt::format(" The like holds for {} more decisions.", all.size() - 1));
      all.resize(1);
    }
    lines.insert(lines.end(), all.begin(), all.end());
  }
  return stacked(lines);
}

void addUnproven(Document& document, Chapters chapters, const Totals& totals,
                 size_t programsLeftOut) {
  addPart(document, "Not tested, or not proven", Verdict::Untested);
  Table table{"gaps", {"Rules", "Verdict", "Why"}};
  for (const Verdict verdict : verdictsForReaders) {
    const bool ofGaps = std::ranges::count(unprovenVerdicts, verdict) == 0;
    const Text reasons = reasonsFor(chapters, verdict, ofGaps);
    if (reasons.spans.empty()) continue;
    const bool isForValidData =
        verdict == Verdict::Unreachable && totals.forValidData == totals.count(verdict);
    table.rows.push_back({{rulesOfAll(chapters, verdict, ofGaps ? 8 : 2, ofGaps),
                           badge(verdict) + (ofGaps           ? " with a gap"
                                             : isForValidData ? " for valid data"
                                                              : ""),
                           reasons}});
  }
  const Text limits = limitsOfAll(chapters, programsLeftOut);
  if (!limits.spans.empty()) {
    document.emplace_back(Prose{limits});
  } else if (table.rows.empty()) {
    document.emplace_back(Prose{"Nothing. Every rule was tested."});
  }
  document.emplace_back(std::move(table));
}

void addWarnings(Document& document, Chapters chapters) {
  std::vector<Text> warnings;
  size_t firstLooks = 0;
  for (const Chapter& chapter : chapters) {
    for (const std::string& warning : warningsOf(chapter.assessment)) {
      if (warning == firstLookInWords) {
        ++firstLooks;
        continue;
      }
      warnings.emplace_back((chapter.isAlone ? "" : chapter.dossier.suite.decision + ": ") +
                            shortened(warning));
    }
  }
  if (const size_t count = warnings.size(); count > mostOnFirstPage) {
    warnings.resize(mostOnFirstPage - 1);
    warnings.emplace_back(fmt::format("And {} more warnings, at the head of each decision.",
                                      count - warnings.size()));
  }
  if (firstLooks != 0) {
    warnings.emplace_back(chapters.size() == 1
                              ? std::string(firstLookInWords)
                              : fmt::format("For {} of {} decisions: {}", firstLooks,
                                            chapters.size(), firstLookInWords));
  }
  if (!warnings.empty()) document.emplace_back(Prose{stacked(warnings), "warning"});
}

Text caveatOf(Chapters chapters) {
  size_t normalisations = 0;
  size_t assumptions = 0;
  size_t stubs = 0;
  for (const Chapter& chapter : chapters) {
    normalisations += chapter.dossier.suite.normalisations.size();
    assumptions += chapter.dossier.inventory.assumptions.size();
    stubs += stubsOf(chapter.dossier.suite).size();
  }
  const auto some = [](size_t count, const std::string& noun) {
    return count == 0 ? "no " + noun : counted(count, noun);
  };
  return fmt::format(
      "A test does not show that either program is correct, or that they agree on every "
      "other input. The comparison rests on {}, {} about the inputs and {} with chosen replies; "
      "“What was compared, and how” names each.",
      some(normalisations, "normalisation"), some(assumptions, "assumption"), some(stubs, "stub"));
}

}  // namespace

void addFirstPage(Document& document, Chapters chapters, const Totals& totals,
                  const Conclusion& conclusion, const Imprint& imprint, size_t programsLeftOut) {
  document.emplace_back(Heading{1, "Equivalence report"});
  const std::string subject = chapters.size() == 1 ? chapters[0].dossier.suite.decision
                                                   : counted(chapters.size(), "decision");
  const std::string written =
      fmt::format(" · written on {} by cobeq {}", imprint.date, imprint.version);
  document.emplace_back(
      Prose{strong(subject) + faint(imprint.date.empty() ? "" : written), "subtitle"});
  const std::string role = conclusion.state == Conclusion::State::Different ? "different"
                           : conclusion.state == Conclusion::State::Agrees  ? "equal"
                                                                            : "untested";
  document.emplace_back(
      Prose{strong(conclusion.claim) + (conclusion.grounds.empty() ? "" : " " + conclusion.grounds),
            "conclusion " + role});
  document.emplace_back(identitiesOf(chapters, totals));
  if (programsLeftOut != 0) {
    document.emplace_back(Prose{
        "The counts below " + linked("leave out " + counted(programsLeftOut, "program"), "estate") +
            " of the estate.",
        "warning"});
  }
  addWarnings(document, chapters);
  document.emplace_back(Prose{strong(headline(totals) + "."), "lead"});
  document.emplace_back(tilesOf(totals));

  addEqual(document, chapters, totals);
  addPart(document, "Changed on purpose", Verdict::Changed);
  Table changes = changesOf(chapters, true);
  if (changes.rows.empty()) document.emplace_back(Prose{"Nothing. No reviewer changed a rule."});
  addFew(document, std::move(changes), mostOnFirstPage, "more change");
  addDiffering(document, chapters, totals, conclusion);
  addUnproven(document, chapters, totals, programsLeftOut);
  document.emplace_back(Prose{caveatOf(chapters), "caveat"});
}

}  // namespace cobeq::report
