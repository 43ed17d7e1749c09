// Which of a ledger's entries are in force, given the suite and the inventory as they are now.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/evidence.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/formats/fuzz_run.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/ledger/entries.hpp"
#include "cobeq/ledger/triage.hpp"

namespace cobeq::ledger {
namespace {

using RulesByAnchor = std::map<std::string_view, const formats::InventoryRule*>;

constexpr size_t mostNamed = 8;

std::string summaryOfTriageEntry(const Entry& entry) {
  std::vector<std::string> parts;
  if (const Category* category = categoryNamed(entry.category))
    parts.push_back(fmt::format("in {}, {}", fewOf(entry.groups, mostNamed), category->meaning));
  if (!entry.owner.empty()) parts.push_back("the triage is owned by " + entry.owner);
  return join(parts, "; ");
}

std::string summaryOfExclusion(const Entry& entry, const std::string& subject) {
  if (entry.classes.empty()) return subject + " out of scope";
  const std::string fixtures =
      fmt::format("the {} fixtures", join(formats::namesOfClasses(entry.classes), " and "));
  return entry.rules.empty() ? fixtures + " are out of scope"
                             : fmt::format("{} out of scope, and so are {}", subject, fixtures);
}

void bindStanding(EntryStanding& standing, const RulesByAnchor& rules) {
  for (const BoundRule& decided : standing.entry.rules) {
    const auto found = rules.find(decided.anchor);
    const bool isThere = found != rules.end();
    const bool holds = isThere && bindingOf(standing.entry.kind, *found->second) == decided.binding;
    (holds ? standing.rules : standing.staleRules)
        .push_back(isThere ? found->second->id : decided.id);
  }
  if (standing.staleRules.empty()) return;
  standing.why =
      fmt::format("the COBOL of {} has changed since", fewOf(standing.staleRules, mostNamed));
  if (standing.rules.empty() && standing.entry.classes.empty()) standing.state = EntryState::Stale;
}

void bindAdoptions(EntryStanding& standing, const formats::Suite& suite) {
  const std::vector<std::string> bindings = bindingsOf(suite, formats::EvidenceKind::Mainframe, "");
  std::set<std::string> left;
  for (const Adoption& adoption : standing.entry.adoptions) left.insert(adoption.binding);
  const size_t all = left.size();
  std::set<std::string> rules;
  for (size_t at = 0; at < bindings.size(); ++at) {
    if (suite.fixtures[at].isAdopted && left.erase(bindings[at]) > 0)
      rules.insert(suite.fixtures[at].rule);
  }
  standing.rules.assign(rules.begin(), rules.end());
  if (left.empty()) return;
  standing.why = fmt::format(
      "the source or the expectation of {} of its fixtures has changed since", left.size());
  if (left.size() == all) standing.state = EntryState::Stale;
}

void retire(EntryStanding& standing, EntryState state, const Entry& by) {
  standing.state = state;
  standing.by = by.number;
  standing.why =
      fmt::format("{} by entry {}, of {} on {}", nameOf(state), by.number, by.reviewer, by.date());
  standing.rules.clear();
  standing.staleRules.clear();
}

void markReplaced(History& history, const formats::Inventory& inventory) {
  std::vector<EntryStanding*> earlier;
  for (EntryStanding& later : history) {
    const EntryKind kind = later.entry.kind;
    if (later.state != EntryState::InForce || (kind != EntryKind::Name && kind != EntryKind::Amend))
      continue;
    for (EntryStanding* one : earlier) {
      if (one->state == EntryState::InForce && replaces(later.entry, one->entry, inventory))
        retire(*one, EntryState::Replaced, later.entry);
    }
    earlier.push_back(&later);
  }
}

/// A paragraph can have the same IF twice, so only their place tells which arms belong together.
bool areArmsOfOneIf(const std::string& first, const std::string& second,
                    const formats::Inventory& inventory) {
  const auto one = std::ranges::find(inventory.rules, first, &formats::InventoryRule::anchor);
  const auto other = std::ranges::find(inventory.rules, second, &formats::InventoryRule::anchor);
  if (one == inventory.rules.end() || other == inventory.rules.end()) return false;
  const auto placeOf = [](const formats::InventoryRule& rule) {
    return std::tuple(rule.program, rule.paragraph, rule.arm.statement, rule.file, rule.copiedBy,
                      rule.lines.empty() ? 0 : rule.lines.front());
  };
  return std::set{one->arm.kind, other->arm.kind} ==
             std::set{formats::ArmKind::Then, formats::ArmKind::Else} &&
         placeOf(*one) == placeOf(*other);
}

/// What its notes say of failed fixtures. Entries of every release have them in the same words.
std::string summaryOfSignOff(const Entry& entry) {
  std::vector<std::string> failures;
  for (const auto& [label, who] : {std::pair("target:", "the new system"),
                                   {"legacy:", "the legacy program"},
                                   {"mainframe:", "the mainframe"}}) {
    for (const std::string& note : entry.notes) {
      // `target: 9 of 13 fixtures passed, 4 failed: ...`
      const std::vector<std::string> words = splitWords(note);
      if (words.size() > 7 && words[0] == label && words[7] == "failed:" && words[6] != "0")
        failures.push_back(fmt::format("{} failed {} of {} fixtures", who, words[6], words[3]));
    }
  }
  return fmt::format("the evidence for {} is signed off{}{}", entry.decision,
                     failures.empty() ? "" : ", although ", join(failures, ", and "));
}

}  // namespace

std::string bindingOf(EntryKind kind, const formats::InventoryRule& rule) {
  if (kind != EntryKind::Approve && kind != EntryKind::Preserve) return rule.content;
  return formats::shortHashOf({formats::List{
      formats::text(rule.content), formats::asValue(rule.when), formats::asValue(rule.then)}});
}

bool replaces(const Entry& later, const Entry& earlier, const formats::Inventory& inventory) {
  if (later.kind != earlier.kind ||
      (later.kind != EntryKind::Name && later.kind != EntryKind::Amend))
    return false;
  if (later.when.empty() != earlier.when.empty()) return false;
  const std::string& anchor = later.rules.front().anchor;
  const std::string& earlierAnchor = earlier.rules.front().anchor;
  if (anchor == earlierAnchor) return later.statement == 0 || later.statement == earlier.statement;
  return !later.when.empty() && areArmsOfOneIf(anchor, earlierAnchor, inventory);
}

std::string digestOfEvidence(const formats::Suite& suite, const std::filesystem::path& suiteFile) {
  std::vector<std::string> parts{hashOfFixtures(suite)};
  for (const auto kind : {formats::EvidenceKind::Run, formats::EvidenceKind::Confirm,
                          formats::EvidenceKind::Mainframe}) {
    std::optional<formats::Evidence> evidence =
        formats::readEvidence(formats::evidencePath(suiteFile, kind));
    if (evidence) {
      // Sign-offs are older than this key, and the result's cause says the same.
      for (formats::FixtureResult& result : evidence->results) result.wasRefuted = false;
    }
    parts.push_back(!evidence ? "none" : evidence->isEdited ? "edited" : sealOf(*evidence));
  }
  for (formats::ParallelRun& run : readParallelRuns(suite, suiteFile)) {
    // Sign-offs are older than this key, and one of the run's facts says the same.
    run.isUnfinished = false;
    parts.push_back(formats::shortHashOf({toObject(run)}));
  }
  if (const auto fuzzed = formats::readFuzzRun(suiteFile)) parts.push_back(sealOf(*fuzzed));
  return sha256(join(parts, "\n"));
}

std::string_view nameOf(EntryState state) {
  constexpr std::array<std::string_view, 5> names{"in force", "stale", "withdrawn", "replaced",
                                                  "pending"};
  return names.at(static_cast<size_t>(state));
}

History historyOf(const Ledger& ledger, const formats::Suite& suite,
                  const formats::Inventory& inventory, std::string_view digest) {
  RulesByAnchor rules;
  for (const formats::InventoryRule& rule : inventory.rules) rules[rule.anchor] = &rule;
  History history;
  history.reserve(ledger.size());
  for (const Entry& entry : ledger) {
    EntryStanding& standing = history.emplace_back(EntryStanding{entry});
    if (entry.number > suite.ledger.entries) {
      standing.state = EntryState::Pending;
      standing.why = "the suite has not taken it in: run `cobeq generate`";
    } else if (entry.kind == EntryKind::Withdraw) {
      retire(history[entry.withdraws - 1], EntryState::Withdrawn, entry);
    } else if (entry.kind == EntryKind::Adopt) {
      bindAdoptions(standing, suite);
    } else if (entry.kind != EntryKind::SignOff) {
      bindStanding(standing, rules);
    } else if (entry.evidence != digest) {
      standing.state = EntryState::Stale;
      standing.why = "the suite or its evidence has changed since";
    }
  }
  markReplaced(history, inventory);
  return history;
}

History readHistory(const formats::Suite& suite, const formats::Inventory& inventory,
                    const std::filesystem::path& suiteFile) {
  const Ledger ledger = readLedger(ledgerPath(suiteFile));
  requireHead(ledger, suite, suiteFile);
  const bool isSignedOff = std::ranges::count(ledger, EntryKind::SignOff, &Entry::kind) > 0;
  return historyOf(ledger, suite, inventory, isSignedOff ? digestOfEvidence(suite, suiteFile) : "");
}

const Entry* inForce(const History& history, EntryKind kind, std::string_view rule) {
  const auto found = std::find_if(history.rbegin(), history.rend(), [&](const EntryStanding& one) {
    return one.entry.kind == kind && one.state == EntryState::InForce &&
           (rule.empty() || std::ranges::count(one.rules, rule) > 0);
  });
  return found == history.rend() ? nullptr : &found->entry;
}

std::string summaryOf(const Entry& entry) {
  std::vector<std::string> names;
  for (const BoundRule& rule : entry.rules) names.push_back(rule.id);
  for (const Adoption& adoption : entry.adoptions) names.push_back(adoption.fixture);
  const std::string subject = fewOf(names, mostNamed) + (names.size() == 1 ? " is" : " are");
  switch (entry.kind) {
    case EntryKind::Amend:
      return fmt::format("{} amended to {} {}, instead of {}", subject,
                         entry.when.empty() ? "do" : "apply when", entry.when + entry.then,
                         entry.was.empty() ? "nothing" : entry.was);
    case EntryKind::Exclude:
      return summaryOfExclusion(entry, subject);
    case EntryKind::Adopt:
      return subject + " to expect what the mainframe answered";
    case EntryKind::Approve:
      return subject + " approved";
    case EntryKind::Name:
      return fmt::format("{} named \"{}\"", subject, entry.name);
    case EntryKind::Preserve:
      return subject + " preserved on purpose";
    case EntryKind::Withdraw:
      return fmt::format("entry {} is withdrawn", entry.withdraws);
    case EntryKind::Triage:
      return summaryOfTriageEntry(entry);
    case EntryKind::SignOff:
      break;
  }
  return summaryOfSignOff(entry);
}

formats::Object toObject(const EntryStanding& standing) {
  const Entry& entry = standing.entry;
  return formats::Members()
      .add("entry", entry.number)
      .add("kind", nameOf(entry.kind))
      .add("state", nameOf(standing.state))
      .addIfAny("why", standing.why)
      .add("summary", summaryOf(entry))
      .add("reviewer", entry.reviewer)
      .add("date", entry.date())
      .add("reason", entry.reason)
      .add("rules", formats::listOf(entry.rules, &BoundRule::id))
      .addIfAny("classes", formats::namesOfClasses(entry.classes))
      .addIfAny("staleRules", standing.staleRules)
      .addIfAny("at", entry.at)
      .addIfAny("was", entry.was)
      .addIfAny("when", entry.when)
      .addIfAny("then", entry.then)
      .addIfAny("fixtures", formats::listOf(entry.adoptions, &Adoption::fixture))
      .addIfAny("name", entry.name)
      .addIfAny("withdraws", entry.withdraws)
      .addIfAny("groups", entry.groups)
      .addIfAny("category", entry.category)
      .addIfAny("owner", entry.owner)
      .addIfAny("notes", entry.notes)
      .add("signed", !entry.signature.empty())
      .add("hash", entry.hash)
      .take();
}

}  // namespace cobeq::ledger
