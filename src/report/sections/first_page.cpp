// The page that a committee reads: all decisions together, on one sheet.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "render/fitting.hpp"
#include "sections/overview.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using Shares = std::span<const Share>;

constexpr size_t mostNamed = 3;

/// A heading of the first page, with what stands under it.
struct Topic {
  std::string title;
  std::string role;
  Text lead;
  Table table;
  size_t rows = 0;  ///< With those that only the appendix has.
  std::string noun;
};

Text signOffsOfAll(const Overview& overview) {
  const Shares shares = overview.shares;
  size_t signedOff = 0;
  size_t failing = 0;
  bool isOutgrown = false;
  for (const Share& share : shares) {
    const bool isSigned = !share.summary.signOff.empty();
    signedOff += isSigned ? 1 : 0;
    failing += isSigned && share.summary.hasFailed ? 1 : 0;
    isOutgrown = isOutgrown || share.summary.hasStaleSignOff;
  }
  if (shares.size() == 1 && signedOff != 0) {
    return shares[0].summary.signOff + " " +
           (failing != 0                            ? strong("It signs off a failing run.")
            : overview.conclusion.supportsSignOff() ? Text()
                                                    : strong("This report does not support it."));
  }
  return (signedOff == 0 ? "not signed off"
                         : fmt::format("{} of {} decisions", signedOff, shares.size())) +
         (failing == 0 ? Text()
                       : ", " + strong(fmt::format("{} of them on a failing run", failing))) +
         (isOutgrown ? "; an earlier sign-off is stale, since the evidence has changed" : "");
}

Text worstPrograms(Shares shares) {
  std::vector<Text> names;
  for (const size_t at : worstFirst(shares)) {
    const std::string trouble = troubleOf(shares[at]);
    if (names.size() == mostNamed) break;
    if (!trouble.empty()) names.push_back(nameWithLink(shares[at].summary) + " (" + trouble + ")");
  }
  return joined(names, ", ");
}

Facts identitiesOf(const Overview& overview) {
  const Shares shares = overview.shares;
  std::vector<std::string> targets;
  for (const Share& share : shares) {
    if (share.summary.grounds.hasRun) targets.push_back(share.summary.target);
  }
  Facts facts;
  if (shares.size() == 1) {
    const Summary& summary = shares[0].summary;
    facts.items.emplace_back(
        "Legacy program",
        code(summary.program) + (summary.part.empty() ? "" : ", only its " + summary.part));
  } else if (Text worst = worstPrograms(shares); !worst.spans.empty()) {
    facts.items.emplace_back("Worst programs", std::move(worst));
  }
  facts.items.emplace_back("New system", targets.empty()
                                             ? "none has been tested"
                                             : fewAsCode(targets) + ", " + buildsOf(shares));
  facts.items.emplace_back("Fresh inputs", freshInputsInWords(shares));
  if (Text traffic = trafficInWords(shares); !traffic.spans.empty())
    facts.items.emplace_back("Parallel run", std::move(traffic));
  facts.items.emplace_back("Sign-off", signOffsOfAll(overview));
  return facts;
}

/// One for each verdict of the headline, in its words.
Figure tilesOf(const Totals& totals) {
  using enum Verdict;
  static const std::map<Verdict, std::pair<const char*, const char*>> glosses{
      {Equal, {"on its tests", "equal"}},
      {Changed, {"on purpose", "changed"}},
      {Different, {"found by the tests", "different"}},
      {Untested, {"no usable result", "untested"}},
      {Unconfirmed, {"by the legacy", "untested"}},
      {Unobserved, {"no visible effect", "untested"}},
      {Excluded, {"by a reviewer", "untested"}},
      {Unreachable, {"needs no test", "equal"}}};
  std::string html = "<nav class=\"tiles\">";
  for (const Verdict verdict : verdictsForReaders) {
    const size_t count = totals.count(verdict);
    if (count == 0 && verdict != Equal && verdict != Changed && verdict != Different) continue;
    const auto& [gloss, anchor] = glosses.at(verdict);
    html += fmt::format("<a href=\"#{0}\" class=\"{1}{2}\"><b>{3}</b> {1} <small>{4}</small></a>",
                        anchor, nameOf(verdict), count == 0 ? " none" : "", count,
                        verdict == Unreachable && totals.forValidData != 0
                            ? fmt::format("{} for valid data", totals.forValidData)
                            : gloss);
  }
  return {html + "</nav>\n"};
}

/// The first row of each decision, the worst decision first, and then their second rows.
void addRowsOfAll(Topic& topic, Shares shares, FirstRows Summary::*which) {
  std::vector<std::vector<Row>> lists;
  for (const size_t at : worstFirst(shares)) {
    const Summary& summary = shares[at].summary;
    topic.rows += (summary.*which).count;
    lists.push_back(mapped((summary.*which).rows, [&](const std::vector<Text>& cells) {
      Row row{mapped(cells, [&](const Text& cell) { return relinked(cell, summary); })};
      if (shares.size() > 1) row.cells.front() = nameWithLink(summary) + ": " + row.cells.front();
      return row;
    }));
  }
  topic.table.rows = inTurns(std::move(lists));
}

Text whyNothingDiffers(const Grounds& all, const Conclusion& conclusion) {
  if (all.passed == 0) return "Not known: the new system has no current result.";
  if (all.passed < all.fixtures) {
    return fmt::format("Not known for {}. The new system failed no other.",
                       counted(all.fixtures - all.passed, "fixture"));
  }
  return conclusion.state == Conclusion::State::Different
             ? "The new system failed no fixture, but the parallel run has differences."
             : "Nothing. The new system failed no fixture.";
}

Largest largestOfAll(Shares shares, Largest Summary::*which) {
  Largest largest;
  for (const Share& share : shares) {
    const Summary& summary = share.summary;
    if (!largest.isBelow(summary.*which)) continue;
    largest = {(summary.*which).amount,
               relinked((summary.*which).account, summary) +
                   (shares.size() == 1 ? Text() : " (" + nameWithLink(summary) + ")")};
  }
  return largest;
}

Topic differencesOf(const Overview& overview) {
  const Shares shares = overview.shares;
  Topic topic{.title = "What differs", .role = "different", .table = causeTable(), .noun = "cause"};
  addRowsOfAll(topic, shares, &Summary::causes);
  Grounds all;
  for (const Share& share : shares) all.add(share.summary.grounds);
  if (topic.rows == 0) {
    topic.lead = whyNothingDiffers(all, overview.conclusion);
    return topic;
  }
  const size_t rules = overview.totals.count(Verdict::Different);
  topic.lead = fmt::format("{}{}{}. ", counted(topic.rows, "cause"),
                           rules == 0 ? "" : " in " + counted(rules, "rule"),
                           topic.rows == 1 ? "" : ", the worst first");
  const Largest largest = largestOfAll(shares, &Summary::largest);
  const Largest ordinary = largestOfAll(shares, &Summary::largestOrdinary);
  if (!largest.amount.empty()) {
    topic.lead +=
        strong("The largest difference is " + withCommas(largest.amount)) + largest.account + ".";
  }
  if (!ordinary.amount.empty() && ordinary.isBelow(largest)) {
    topic.lead += " Among the fixtures for everyday cases it is " +
                  strong(withCommas(ordinary.amount)) + ordinary.account + ".";
  }
  return topic;
}

Topic changesOfAll(const Overview& overview) {
  Topic topic{
      .title = "Changed on purpose", .role = "changed", .table = changeTable(), .noun = "change"};
  addRowsOfAll(topic, overview.shares, &Summary::changes);
  const size_t rules = overview.totals.count(Verdict::Changed);
  topic.lead =
      topic.rows == 0
          ? "Nothing. No reviewer changed a rule."
          : fmt::format(
                "Reviewers made {}. A rule counts as changed once the new system "
                "passes its amended fixtures, which holds for {}.",
                counted(topic.rows, "change"), rules == 0 ? "no rule" : counted(rules, "rule"));
  return topic;
}

Topic omissionsOfAll(const Overview& overview) {
  Topic topic{.title = "What is left out",
              .role = "untested",
              .table = omissionsOf(overview),
              .noun = "gap"};
  topic.rows = topic.table.rows.size();
  if (topic.rows != 0) return topic;
  topic.lead = overview.totals.count(Verdict::Unreachable) == 0
                   ? "Nothing. Every rule was tested."
                   : "Nothing. Every rule that can apply was tested.";
  return topic;
}

std::string groundsOfEquality(Shares shares, const Totals& totals) {
  std::map<Venue, size_t> venues;
  size_t touched = 0;
  for (const Share& share : shares) {
    for (size_t at = 0; at < share.rulesInGroup.size(); ++at) {
      const RuleGroup& group = share.summary.groups[at];
      if (group.traits.verdict != Verdict::Equal || share.rulesInGroup[at] == 0) continue;
      venues[group.venue] += share.rulesInGroup[at];
      touched += group.hasAmendedFixtures ? share.rulesInGroup[at] : 0;
    }
  }
  const auto places = mapped(
      venues, [](const auto& one) { return fmt::format("{} {}", one.second, wordsOf(one.first)); });
  std::string text =
      "The new system passed all their fixtures (test cases), and the legacy program confirmed the "
      "expected values: for " +
      enumerated(places, "and") +
      (venues.contains(Venue::Mainframe) ? "." : ", and for none on a mainframe.");
  if (totals.equalWithGaps != 0)
    text += fmt::format(" For {} of them there is a gap.", totals.equalWithGaps);
  if (touched != 0)
    text += fmt::format(" For {} of them, some fixtures expect the result of a change.", touched);
  return text + " The comparison rests on " + termsOfComparison(shares) + ".";
}

Topic agreementOf(const Overview& overview) {
  const Totals& totals = overview.totals;
  const size_t equal = totals.count(Verdict::Equal);
  Text text = equal == 0 ? Text("No rule.")
                         : strong(counted(equal, "rule") + ".") + " " +
                               groundsOfEquality(overview.shares, totals);
  text +=
      " A test is no proof: it does not show that either program is correct, or that they agree "
      "on every other input.";
  if (const size_t count = totals.count(Verdict::Unreachable); count != 0) {
    text = stacked(
        {text,
         strong(unreachableInWords(count, totals.forValidData) + ".") +
             " It is proved that such a rule cannot apply, so it needs no test." +
             (totals.forValidData == 0 ? "" : " Data is valid if each number holds only digits.")});
  }
  return {.title = "Equal, and what that rests on", .role = "equal", .lead = std::move(text)};
}

void addWarnings(Document& document, Shares shares) {
  std::vector<Text> warnings;
  size_t firstLooks = 0;
  for (const size_t at : worstFirst(shares)) {
    const Summary& summary = shares[at].summary;
    for (const std::string& warning : summary.warnings) {
      if (warning == firstLookInWords) {
        ++firstLooks;
      } else {
        warnings.emplace_back((shares.size() == 1 ? "" : summary.decision + ": ") + warning);
      }
    }
  }
  if (const size_t count = warnings.size(); count > mostNamed) {
    warnings.resize(mostNamed - 1);
    warnings.emplace_back(fmt::format("And {} more warnings, at the head of each appendix.",
                                      count - warnings.size()));
  }
  if (firstLooks != 0) {
    warnings.emplace_back(shares.size() == 1 ? std::string(firstLookInWords)
                                             : fmt::format("For {} of {}: {}", firstLooks,
                                                           subjectOf(shares), firstLookInWords));
  }
  if (!warnings.empty()) document.emplace_back(Prose{stacked(warnings), "warning"});
}

void addHead(Document& document, const Overview& overview, const Imprint& imprint) {
  const Conclusion& conclusion = overview.conclusion;
  document.emplace_back(
      Heading{1, "Equivalence report: " + subjectOf(overview.shares), anchorOfFirstPage});
  const std::string role = conclusion.supportsSignOff()                       ? "equal"
                           : conclusion.state == Conclusion::State::Different ? "different"
                                                                              : "untested";
  document.emplace_back(
      Prose{stacked({strong(conclusion.advice()), conclusion.text()}), "conclusion " + role});
  Facts facts = identitiesOf(overview);
  if (!imprint.date.empty()) {
    facts.items.emplace_back("Written",
                             fmt::format("on {} by cobeq {}", imprint.date, imprint.version));
  }
  document.emplace_back(std::move(facts));
  addWarnings(document, overview.shares);
  document.emplace_back(Prose{strong(headline(overview.totals) + ".")});
  document.emplace_back(tilesOf(overview.totals));
}

/// The row of the cause with the largest everyday amount; 0 if there is none.
size_t rowOfEverydayCause(const Table& causes, Shares shares) {
  const Largest ordinary = largestOfAll(shares, &Summary::largestOrdinary);
  for (const Span& named : ordinary.account.spans) {
    if (!named.text.starts_with("cause ") || named.link.empty()) continue;
    const auto row = std::ranges::find_if(causes.rows, [&](const Row& one) {
      return std::ranges::count(one.cells.front().spans, named.link, &Span::link) > 0;
    });
    return row == causes.rows.end() ? 0 : row - causes.rows.begin();
  }
  return 0;
}

void addTitle(Document& document, const Topic& topic) {
  document.emplace_back(Heading{2, topic.title, topic.role, topic.role});
  if (!topic.lead.spans.empty()) document.emplace_back(Prose{topic.lead});
}

/// No row is cut short: one that does not fit goes to `rest` whole.
void addTopic(Document& first, Document& rest, Topic topic, size_t fitting) {
  addTitle(first, topic);
  const size_t kept = std::min(topic.table.rows.size(), std::max(fitting, mostBeforeAppendix));
  Table further = topic.table;
  further.rows.resize(kept);
  further.rows.erase(further.rows.begin(), further.rows.begin() + static_cast<ptrdiff_t>(fitting));
  topic.table.rows.resize(fitting);
  first.emplace_back(std::move(topic.table));
  const auto more = [&](size_t shown) {
    return "And " + counted(topic.rows - shown, "more " + topic.noun);
  };
  if (kept > fitting) {
    const std::string anchor = topic.role + "-continued";
    first.emplace_back(
        Prose{more(fitting) + ", " + linked("continued after the contents", anchor) + ".", "more"});
    rest.emplace_back(Heading{2, topic.title + ", continued", anchor, "part"});
    rest.emplace_back(std::move(further));
  }
  if (topic.rows > kept)
    (kept > fitting ? rest : first).emplace_back(Prose{more(kept) + ", in the appendix.", "more"});
}

}  // namespace

void addFirstPage(Document& first, Document& rest, const Overview& overview,
                  const Imprint& imprint) {
  addHead(first, overview, imprint);
  std::vector<Topic> topics{differencesOf(overview), changesOfAll(overview),
                            omissionsOfAll(overview), agreementOf(overview)};
  Document others = first;
  for (const Topic& topic : topics) addTitle(others, topic);
  const auto tables = mapped(topics, [](const Topic& topic) { return &topic.table; });
  std::vector<size_t> fitting = rowsThatFit(tables, others);
  // The cause that the lead names moves up until it is on the sheet.
  Table& causes = topics.front().table;
  for (size_t at = rowOfEverydayCause(causes, overview.shares); at > 0 && at >= fitting[0]; --at) {
    std::swap(causes.rows[at], causes.rows[at - 1]);
    fitting = rowsThatFit(tables, others);
  }
  for (size_t at = 0; at < topics.size(); ++at) addTopic(first, rest, topics[at], fitting[at]);
}

}  // namespace cobeq::report
