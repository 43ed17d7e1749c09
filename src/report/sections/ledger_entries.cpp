// What reviewers decided: the changes made on purpose, and the whole ledger.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cobeq/base/text.hpp"
#include "cobeq/ledger/amendment_reach.hpp"
#include "sections/chapter.hpp"
#include "wording/plain_words.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using ledger::EntryKind;

Text whoAndWhy(const std::string& reviewer, const std::string& date, const std::string& reason) {
  return stacked({strong(reviewer) + ", " + date, reason});
}

/// Those of `lines` that `others` lacks; all of them if it has each.
std::vector<std::string> linesNotIn(const std::vector<std::string>& lines,
                                    const std::vector<std::string>& others) {
  std::vector<std::string> own = lines;
  std::erase_if(own, [&](const std::string& line) { return std::ranges::count(others, line) > 0; });
  return own.empty() ? lines : own;
}

/// One side of an amendment, in words from the inventory, and in the ledger's own COBOL.
Text sideOfAmendment(const Chapter& chapter, const ledger::EntryStanding& standing, bool isOld,
                     bool isBrief) {
  const ledger::Entry& entry = standing.entry;
  const std::string& cobol = isOld ? entry.was : entry.when.empty() ? entry.then : entry.when;
  const auto index = chapter.indexOfRule.find(standing.rules.empty() ? "" : standing.rules[0]);
  if (index == chapter.indexOfRule.end()) return code(cobol);
  const formats::InventoryRule& rule = chapter.dossier.inventory.rules[index->second];
  const formats::RuleText now{rule.when, rule.then};
  const formats::RuleText& own = isOld && rule.legacy ? *rule.legacy : now;
  const formats::RuleText& other = !isOld && rule.legacy ? *rule.legacy : now;
  const auto overlaps = [&](const ledger::EntryStanding& one) {
    return one.entry.kind == EntryKind::Amend && one.state == ledger::EntryState::InForce &&
           one.entry.when.empty() == entry.when.empty() &&
           (!entry.when.empty() || one.rules == standing.rules);
  };
  const auto branches = [](const std::string& statements) {
    return std::ranges::any_of(tokensOf(statements), [](std::string_view word) {
      return isOneOf(upperCase(word), " IF EVALUATE ");
    });
  };
  // The inventory has only the sum of several changes, and a rule's `then` has no branches.
  if (!rule.legacy || std::ranges::count_if(chapter.dossier.history, overlaps) > 1 ||
      branches(entry.then) || branches(entry.was)) {
    const std::string words = cobol.empty() ? "Nothing" : namesInWords(chapter.glossary, cobol);
    return sentence(words);
  }
  std::vector<std::string> words =
      entry.when.empty() ? actionsInWords(chapter.glossary, linesNotIn(own.then, other.then))
                         : linesNotIn(conditionsInWords(chapter.glossary, own.when),
                                      conditionsInWords(chapter.glossary, other.when));
  const std::string line = entry.when.empty() ? join(words, "; ") : "When " + join(words, " and ");
  return stacked({sentence(line), isBrief ? Text() : code(cobol)});
}

Row changeOf(const Chapter& chapter, const ledger::EntryStanding& standing, bool isBrief) {
  const ledger::Entry& entry = standing.entry;
  const Text who = whoAndWhy(entry.reviewer, entry.date(), entry.reason);
  if (entry.kind == EntryKind::Adopt) {
    return {{counted(entry.adoptions.size(), "fixture"), "The answer that cobeq worked out",
             "The answer that the mainframe gave", who}};
  }
  std::vector<Text> rule;
  for (const std::string& id : standing.rules) {
    const auto index = chapter.indexOfRule.find(id);
    rule.push_back(chapter.ruleInWords(id));
    if (index == chapter.indexOfRule.end()) continue;
    const RuleVerdict& result = chapter.assessment.rules[index->second];
    const std::string conditions = withoutAsides(join(
        conditionsInWords(chapter.glossary, chapter.dossier.inventory.rules[index->second].when),
        " and "));
    // A name, or the end of a long condition, does not say to whom the change applies.
    if (!conditions.empty() && !rule.back().spans.front().text.ends_with(conditions))
      rule.push_back(faint("Its whole condition: " + conditions + "."));
    rule.push_back(badge(result.verdict));
  }
  if (!otherArmsOf(chapter.dossier.inventory, standing).empty())
    rule.back() += faint(" It changes the opposite case too.");
  return {{stacked(rule), sideOfAmendment(chapter, standing, true, isBrief),
           sideOfAmendment(chapter, standing, false, isBrief), who}};
}

/// The outputs of `values` that are not so in `others`.
Text outputsNotIn(const formats::Object& values, const formats::Object& others) {
  formats::Object own;
  for (const auto& member : values) {
    const formats::Value* other = formats::find(others, member.first);
    if (other == nullptr || *other != member.second) own.push_back(member);
  }
  return own.empty() ? "none" : fewOf(assignments(own), 6);
}

Table amendedFixturesOf(const Chapter& chapter) {
  Table table{"answers", {"Fixture", "Legacy answer", "Answer now expected", "Inputs"}, {}, 12};
  std::map<std::string_view, size_t> ofTables;
  for (const formats::Fixture& fixture : chapter.dossier.suite.fixtures)
    ofTables[fixture.table] += expectsOtherThanLegacy(fixture) ? 1 : 0;
  for (const formats::Fixture& fixture : chapter.dossier.suite.fixtures) {
    if (!fixture.legacy || !expectsOtherThanLegacy(fixture)) continue;
    // The first fixture of a table stands for the others.
    const size_t alike = fixture.table.empty() ? 1 : std::exchange(ofTables[fixture.table], 0);
    if (alike == 0) continue;
    const std::string others = fmt::format("and {} more for rows of {}", alike - 1, fixture.table);
    table.rows.push_back({{stacked({fixture.id, faint(alike == 1 ? "" : others)}),
                           outputsNotIn(fixture.legacy->expect, fixture.expect),
                           outputsNotIn(fixture.expect, fixture.legacy->expect),
                           faint(fewOf(assignments(fixture.given), 6))}});
  }
  return table;
}

bool isOtherArm(const formats::InventoryRule& rule, const formats::InventoryRule& amended) {
  if (rule.id == amended.id || !rule.legacy || rule.legacy->when == rule.when ||
      rule.file != amended.file || rule.lines.empty() || amended.lines.empty() ||
      rule.lines.front() != amended.lines.front())
    return false;
  using enum formats::ArmKind;
  return (rule.arm.kind == Then || rule.arm.kind == Else || rule.arm.kind == Other) &&
         rule.paragraph == amended.paragraph && rule.arm.statement == amended.arm.statement;
}

}  // namespace

std::vector<std::string> otherArmsOf(const formats::Inventory& inventory,
                                     const ledger::EntryStanding& standing) {
  std::vector<std::string> ids;
  if (standing.entry.kind != EntryKind::Amend || standing.state != ledger::EntryState::InForce ||
      standing.entry.when.empty() || standing.rules.empty())
    return ids;
  const auto amended =
      std::ranges::find(inventory.rules, standing.rules.front(), &formats::InventoryRule::id);
  if (amended == inventory.rules.end()) return ids;
  for (const formats::InventoryRule& rule : inventory.rules) {
    if (isOtherArm(rule, *amended)) ids.push_back(rule.id);
  }
  return ids;
}

Table changeTable() {
  return {.role = "changes",
          .columns = {"Rule", "Before", "After", "Who, when and why"},
          .widths = {31, 19, 19, 31}};
}

Table changesOf(const Chapter& chapter, bool isBrief) {
  Table table = changeTable();
  for (const ledger::EntryStanding& standing : chapter.dossier.history) {
    const EntryKind kind = standing.entry.kind;
    if (standing.state == ledger::EntryState::InForce &&
        (kind == EntryKind::Amend || kind == EntryKind::Adopt)) {
      table.rows.push_back(changeOf(chapter, standing, isBrief));
    }
  }
  if (!chapter.dossier.history.empty()) return table;
  for (const std::string& id : chapter.rulesThatAre(Verdict::Changed)) {
    const SignOff& by = chapter.verdictOf(id)->signOff;
    table.rows.push_back({{chapter.ruleInWords(id), "Not recorded: there is no ledger", "",
                           whoAndWhy(by.reviewer, by.date, by.reason)}});
  }
  return table;
}

void addChanges(Document& document, const Chapter& chapter) {
  Table changes = changesOf(chapter, false);
  if (changes.rows.empty()) return;
  document.emplace_back(Heading{3, "Changed on purpose"});
  document.emplace_back(std::move(changes));
  if (const auto& proof = chapter.dossier.inventory.amendmentProof) {
    for (const std::string& line : ledger::provedInWords(*proof))
      document.emplace_back(Prose{line});
  }
  document.emplace_back(Prose{fmt::format(
      "The new system is held to another answer than the legacy one in {}. The suite keeps {}.",
      counted(std::ranges::count_if(chapter.dossier.suite.fixtures, expectsOtherThanLegacy),
              "fixture"),
      counted(chapter.dossier.suite.superseded.size(), "superseded fixture"))});
  document.emplace_back(amendedFixturesOf(chapter));
}

void addLedger(Document& document, const Chapter& chapter) {
  const ledger::History& history = chapter.dossier.history;
  if (history.empty()) return;
  Table table{"ledger", {"Entry", "What was decided", "Who, when and why", "State"}};
  size_t signedEntries = 0;
  for (const ledger::EntryStanding& standing : history) {
    const ledger::Entry& entry = standing.entry;
    signedEntries += entry.signature.empty() ? 0 : 1;
    table.rows.push_back(
        {{std::to_string(entry.number),
          stacked({asSentence(summaryOf(entry)), faint(join(entry.notes, "; "))}),
          whoAndWhy(entry.reviewer, entry.date(), entry.reason),
          stacked({std::string(nameOf(standing.state)), faint(standing.why),
                   faint(entry.signature.empty() ? "unsigned" : "has a signature")})}});
  }
  document.emplace_back(Heading{3, "The ledger of decisions by reviewers"});
  document.emplace_back(std::move(table));
  document.emplace_back(Prose{
      "Each entry is chained to the one before, and the chain is whole. The last hash is " +
          code(history.back().entry.hash) +
          fmt::format(". Entries with a signature: {} of {}; ", signedEntries, history.size()) +
          code("cobeq verify") +
          " checks signatures, and this report does not. An unsigned entry does not prove who "
          "wrote it.",
      "note"});
}

}  // namespace cobeq::report
