// The page that a committee reads: all decisions together, with each list cut to fit one sheet.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "sections/overview.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using Shares = std::span<const Share>;

Text nameWithLink(const Summary& summary) {
  return linked(summary.decision, anchorOfPart(summary));
}

/// Calls `visit(group, rules)` for each group that has the verdict and counted rules.
template <class Visit>
void forEachGroup(const Share& share, Verdict verdict, Visit visit) {
  for (size_t at = 0; at < share.rulesInGroup.size(); ++at) {
    const RuleGroup& group = share.summary.groups[at];
    if (group.traits.verdict == verdict && share.rulesInGroup[at] != 0)
      visit(group, share.rulesInGroup[at]);
  }
}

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

Text signOffsOfAll(Shares shares) {
  size_t signedOff = 0;
  bool isOutgrown = false;
  for (const Share& share : shares) {
    signedOff += share.summary.signOff.empty() ? 0 : 1;
    isOutgrown = isOutgrown || share.summary.hasStaleSignOff;
  }
  if (shares.size() == 1 && signedOff != 0) return shares[0].summary.signOff;
  return (signedOff == 0 ? "not signed off"
                         : fmt::format("{} of {} decisions", signedOff, shares.size())) +
         (isOutgrown ? "; an earlier sign-off is stale, since the evidence has changed" : "");
}

std::string extentOf(Shares shares, const Totals& totals) {
  size_t fixtures = 0;
  size_t measured = 0;
  size_t caught = 0;
  size_t missed = 0;
  for (const Share& share : shares) {
    fixtures += share.summary.grounds.fixtures;
    measured += share.summary.hasMutationScore ? 1 : 0;
    caught += share.summary.mutantsCaught;
    missed += share.summary.mutantsMissed;
  }
  const size_t ofRows = totals.fixtures.tables.fixtures;
  std::string text = fmt::format("{} (test cases{}), which exercise {} of {} boundaries",
                                 counted(fixtures, "fixture"),
                                 ofRows == 0 ? "" : fmt::format("; {} for rows of tables", ofRows),
                                 totals.boundariesExercised, totals.boundaries);
  if (measured == shares.size()) {
    text += fmt::format(" and catch {} of {}", caught, counted(caught + missed, "seeded fault"));
  }
  return text;
}

Facts identitiesOf(Shares shares, const Totals& totals) {
  std::vector<std::string> programs;
  std::vector<std::string> targets;
  std::vector<std::string> builds;
  for (const Share& share : shares) {
    const Summary& summary = share.summary;
    programs.push_back(summary.program);
    if (summary.grounds.hasRun) targets.push_back(summary.target);
    if (!summary.build.empty()) builds.push_back(summary.build);
  }
  Text build = builds.empty() ? "not named by those who ran the test" : fewAsCode(builds);
  if (!builds.empty() && builds.size() < targets.size()) {
    build += "; not named for " + counted(targets.size() - builds.size(), "decision");
  }
  const std::string part = shares.size() == 1 ? shares[0].summary.part : "";
  Facts facts{{{"Legacy program", fewAsCode(programs) + (part.empty() ? "" : ", only its " + part)},
               {"New system", targets.empty() ? "none has been tested" : fewAsCode(targets)},
               {"Build tested", targets.empty() ? "none" : build},
               {"Tests", extentOf(shares, totals)}}};
  const FixtureTotals& fixtures = totals.fixtures;
  if (Text classes = classesInWords(fixtures, !targets.empty()); !classes.spans.empty())
    facts.items.emplace_back("Fixtures by class", std::move(classes));
  if (fixtures.tables.rows != 0)
    facts.items.emplace_back("Constant tables", rowsInWords(fixtures.tables));
  if (fixtures.pairs.pairs() != 0)
    facts.items.emplace_back("Combinations", pairsInWords(fixtures.pairs));
  facts.items.emplace_back("Fresh inputs", freshInputsInWords(shares));
  if (Text traffic = trafficInWords(shares); !traffic.spans.empty())
    facts.items.emplace_back("Parallel run", std::move(traffic));
  facts.items.emplace_back("Sign-off", signOffsOfAll(shares));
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

size_t rowsOfAll(Shares shares, FirstRows Summary::*which) {
  size_t rows = 0;
  for (const Share& share : shares) rows += (share.summary.*which).count;
  return rows;
}

/// Among several decisions, a row starts with the name of its own.
void addFew(Document& document, Table table, Shares shares, FirstRows Summary::*which, size_t most,
            std::string_view noun) {
  for (const Share& share : shares) {
    const Summary& summary = share.summary;
    for (const std::vector<Text>& cells : (summary.*which).rows) {
      if (table.rows.size() == most) break;
      Row row{mapped(cells, [&](const Text& cell) { return relinked(cell, summary); })};
      const Text name = linked(faint(summary.decision), anchorOfPart(summary));
      if (shares.size() > 1) row.cells.front() = stacked({name, row.cells.front()});
      table.rows.push_back(std::move(row));
    }
  }
  const size_t others = rowsOfAll(shares, which) - table.rows.size();
  document.emplace_back(std::move(table));
  if (others == 0) return;
  document.emplace_back(
      Prose{fmt::format("And {}, in each decision's pages.", counted(others, noun)), "note"});
}

/// `ids` lists them for a decision that is alone.
Text rulesOfAll(Shares shares, Verdict verdict, std::vector<Text> Summary::*ids,
                bool withGaps = false) {
  if (shares.size() == 1) {
    const Summary& summary = shares[0].summary;
    return relinked((summary.*ids).at(static_cast<size_t>(verdict)), summary);
  }
  std::vector<Text> lists;
  size_t others = 0;
  for (const Share& share : shares) {
    size_t count = 0;
    forEachGroup(share, verdict, [&](const RuleGroup& group, size_t rules) {
      count += !withGaps || group.traits.hasGaps ? rules : 0;
    });
    if (lists.size() == 2) {
      others += count;
    } else if (count != 0) {
      lists.push_back(fmt::format("{} in ", count) + nameWithLink(share.summary));
    }
  }
  return joined(lists, ", ") + (others == 0 ? "" : fmt::format(" and {} elsewhere", others));
}

void addEqual(Document& document, Shares shares, const Totals& totals) {
  addPart(document, "Proven equal", Verdict::Equal);
  if (totals.count(Verdict::Equal) == 0) {
    document.emplace_back(Prose{"No rule."});
    return;
  }
  std::map<Venue, size_t> venues;
  size_t touched = 0;
  for (const Share& share : shares) {
    forEachGroup(share, Verdict::Equal, [&](const RuleGroup& group, size_t rules) {
      venues[group.venue] += rules;
      touched += group.hasAmendedFixtures ? rules : 0;
    });
  }
  const auto places = mapped(
      venues, [](const auto& one) { return fmt::format("{} {}", one.second, wordsOf(one.first)); });
  Text text = strong(counted(totals.count(Verdict::Equal), "rule")) + " (" +
              rulesOfAll(shares, Verdict::Equal, &Summary::rulesByVerdict) +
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

void addDiffering(Document& document, Shares shares, const Totals& totals,
                  const Conclusion& conclusion) {
  addPart(document, "Differs", Verdict::Different);
  const size_t causes = rowsOfAll(shares, &Summary::causes);
  if (causes == 0) {
    size_t passed = 0;
    size_t fixtures = 0;
    for (const Share& share : shares) {
      passed += share.summary.grounds.passed;
      fixtures += share.summary.grounds.fixtures;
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
  size_t failed = 0;
  for (const Share& share : shares) failed += share.summary.grounds.failed;
  Text where = strong(counted(causes, "cause"));
  if (const size_t rules = totals.count(Verdict::Different); rules != 0)
    where = where + ", in " + counted(rules, "rule") + " (" +
            rulesOfAll(shares, Verdict::Different, &Summary::rulesByVerdict) + ")";
  document.emplace_back(Prose{where + ". The new system failed " +
                              (failed == 0 ? "no fixture" : counted(failed, "fixture")) + "."});
  addFew(document, causeTable(), shares, &Summary::causes, mostOnFirstPage, "more cause");
}

/// Of the rules that have the verdict: the commonest reasons for it, or else their commonest gaps.
Text reasonsFor(Shares shares, Verdict verdict) {
  std::map<std::string_view, size_t> counts;
  for (const Share& share : shares) {
    forEachGroup(share, verdict, [&](const RuleGroup& group, size_t rules) {
      for (const std::string& reason : group.reasons) counts[reason] += rules;
    });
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

Text limitsOfAll(Shares shares, size_t programsLeftOut) {
  constexpr size_t mostOfKind = 2;
  std::map<Limit::Kind, std::vector<Text>> kinds;
  for (const Share& share : shares) {
    const Text name = shares.size() == 1 ? Text() : nameWithLink(share.summary) + ": ";
    for (const Limit& limit : share.summary.limits)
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

void addUnproven(Document& document, Shares shares, const Totals& totals, size_t programsLeftOut) {
  addPart(document, "Not tested, or not proven", Verdict::Untested);
  Table table{"gaps", {"Rules", "Verdict", "Why"}};
  for (const Verdict verdict : verdictsForReaders) {
    const bool ofGaps = std::ranges::count(unprovenVerdicts, verdict) == 0;
    const Text reasons = reasonsFor(shares, verdict);
    if (reasons.spans.empty()) continue;
    const bool isForValidData =
        verdict == Verdict::Unreachable && totals.forValidData == totals.count(verdict);
    table.rows.push_back({{rulesOfAll(shares, verdict, &Summary::rulesLeftOpen, ofGaps),
                           badge(verdict) + (ofGaps           ? " with a gap"
                                             : isForValidData ? " for valid data"
                                                              : ""),
                           reasons}});
  }
  const Text limits = limitsOfAll(shares, programsLeftOut);
  if (!limits.spans.empty()) {
    document.emplace_back(Prose{limits});
  } else if (table.rows.empty()) {
    document.emplace_back(Prose{"Nothing. Every rule was tested."});
  }
  document.emplace_back(std::move(table));
}

void addWarnings(Document& document, Shares shares) {
  std::vector<Text> warnings;
  size_t firstLooks = 0;
  for (const Share& share : shares) {
    for (const std::string& warning : share.summary.warnings) {
      if (warning == firstLookInWords) {
        ++firstLooks;
        continue;
      }
      warnings.emplace_back((shares.size() == 1 ? "" : share.summary.decision + ": ") +
                            shortened(warning));
    }
  }
  if (const size_t count = warnings.size(); count > mostOnFirstPage) {
    warnings.resize(mostOnFirstPage - 1);
    warnings.emplace_back(fmt::format("And {} more warnings, at the head of each decision.",
                                      count - warnings.size()));
  }
  if (firstLooks != 0) {
    warnings.emplace_back(shares.size() == 1 ? std::string(firstLookInWords)
                                             : fmt::format("For {} of {} decisions: {}", firstLooks,
                                                           shares.size(), firstLookInWords));
  }
  if (!warnings.empty()) document.emplace_back(Prose{stacked(warnings), "warning"});
}

Text caveatOf(Shares shares) {
  size_t normalisations = 0;
  size_t assumptions = 0;
  size_t stubs = 0;
  for (const Share& share : shares) {
    normalisations += share.summary.normalisations;
    assumptions += share.summary.assumptions;
    stubs += share.summary.stubs;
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

void addFirstPage(Document& document, const Overview& overview, const Imprint& imprint) {
  const auto& [shares, leftOut, totals, conclusion] = overview;
  const size_t programsLeftOut = leftOut.size();
  document.emplace_back(Heading{1, "Equivalence report"});
  const std::string subject =
      shares.size() == 1 ? shares[0].summary.decision : counted(shares.size(), "decision");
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
  document.emplace_back(identitiesOf(shares, totals));
  if (programsLeftOut != 0) {
    document.emplace_back(Prose{
        "The counts below " + linked("leave out " + counted(programsLeftOut, "program"), "estate") +
            " of the estate.",
        "warning"});
  }
  addWarnings(document, shares);
  document.emplace_back(Prose{strong(headline(totals) + "."), "lead"});
  document.emplace_back(tilesOf(totals));

  const bool differs = rowsOfAll(shares, &Summary::causes) != 0;
  if (differs) addDiffering(document, shares, totals, conclusion);
  addEqual(document, shares, totals);
  addPart(document, "Changed on purpose", Verdict::Changed);
  if (rowsOfAll(shares, &Summary::changes) == 0)
    document.emplace_back(Prose{"Nothing. No reviewer changed a rule."});
  addFew(document, changeTable(), shares, &Summary::changes, mostOnFirstPage, "more change");
  if (!differs) addDiffering(document, shares, totals, conclusion);
  addUnproven(document, shares, totals, programsLeftOut);
  document.emplace_back(Prose{caveatOf(shares), "caveat"});
}

}  // namespace cobeq::report
