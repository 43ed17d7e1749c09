#include "record/proposal.hpp"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/evidence.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/ledger/triage.hpp"
#include "derive/amendments.hpp"
#include "record/typed_text.hpp"

namespace cobeq::ledger {
namespace {

std::string checkedText(const std::string& text, const char* option, bool isNeeded) {
  constexpr size_t longest = 20'000;
  std::string trimmed(trim(text));
  if (isNeeded && trimmed.find_first_not_of(" \t\r\n") == std::string::npos)
    throw InputError({}, fmt::format("{} is missing or empty", option), "the ledger must have it");
  if (trimmed.size() > longest)
    throw InputError({}, fmt::format("{} is longer than {} bytes", option, longest), "shorten it");
  if (trimmed.find('\0') != std::string::npos || !convertEncoding(trimmed, "UTF-8", "UTF-8"))
    throw InputError({}, fmt::format("{} is not text in UTF-8", option), "type it again");
  return trimmed;
}

/// 0 unless `id` is `R` and a number.
uint32_t ruleNumberOf(std::string_view id) {
  return id.starts_with('R') ? parseInteger<uint32_t>(id.substr(1)).value_or(0) : 0;
}

[[noreturn]] void refuseMissingRule(const formats::Inventory& inventory, const std::string& what) {
  throw InputError({}, fmt::format("{} has no {}", inventory.decision, what),
                   "`cobeq rules` and the inventory list its rules");
}

[[noreturn]] void refuseOutOfScope(const std::string& what, uint32_t entry) {
  throw InputError({}, fmt::format("{} is out of scope, by entry {}", what, entry),
                   fmt::format("`cobeq withdraw SUITE {}` brings it back", entry));
}

std::vector<const formats::InventoryRule*> rulesOf(const Proposal& proposal,
                                                   const formats::Inventory& inventory) {
  std::set<const formats::InventoryRule*> chosen;
  const auto choose = [&](const std::string& what, const auto& fits) {
    bool isFound = false;
    for (const formats::InventoryRule& rule : inventory.rules) {
      if (!fits(rule)) continue;
      chosen.insert(&rule);
      isFound = true;
    }
    if (!isFound) refuseMissingRule(inventory, what);
  };
  for (const std::string& part : splitWords(upperCase(join(proposal.rules, ",")), ",")) {
    const std::string word(trim(part));
    if (word.empty()) continue;
    const uint32_t first = ruleNumberOf(word.substr(0, word.find('-')));
    const uint32_t last = ruleNumberOf(word.substr(word.find('-') + 1));
    choose("rule " + word, [&](const formats::InventoryRule& rule) {
      return first > 0 && first <= ruleNumberOf(rule.id) && ruleNumberOf(rule.id) <= last;
    });
  }
  for (const std::string& name : proposal.paragraphs) {
    choose("rule in a paragraph or program " + name, [&](const formats::InventoryRule& rule) {
      return rule.paragraph == upperCase(name) || rule.program == upperCase(name);
    });
  }
  if (proposal.technical && proposal.kind != EntryKind::Exclude)
    choose("technical rule", [](const formats::InventoryRule& rule) { return rule.isTechnical; });
  const bool takesOne = proposal.kind == EntryKind::Amend || proposal.kind == EntryKind::Name;
  if (chosen.empty() || (takesOne && chosen.size() > 1)) {
    throw InputError({},
                     fmt::format("{} needs {}", nameOf(proposal.kind),
                                 takesOne ? "exactly one rule" : "at least one rule"),
                     "name it by its id, such as R4");
  }
  return {chosen.begin(), chosen.end()};
}

void addRules(const Proposal& proposal, const AppliedLedger& decided,
              const project::Skeleton& present, Entry& entry) {
  // Without a ledger, the inventory has nothing yet that an entry could be bound to.
  formats::Inventory inventory = present.inventory;
  if (decided.ledger.empty()) bindRules(inventory);
  const std::vector<const formats::InventoryRule*> rules = rulesOf(proposal, inventory);
  for (const formats::InventoryRule* rule : rules) {
    if (entry.kind != EntryKind::Name && decided.exclusions.contains(rule->id)) continue;
    entry.rules.push_back({rule->id, bindingOf(entry.kind, *rule), rule->anchor});
  }
  if (entry.rules.empty() && entry.classes.empty())
    refuseOutOfScope(rules.front()->id, decided.exclusions.at(rules.front()->id));
}

void addExclusion(const Proposal& proposal, const AppliedLedger& decided,
                  const project::Skeleton& present, const std::filesystem::path& suiteFile,
                  Entry& entry) {
  using enum formats::FixtureClass;
  std::vector<formats::FixtureClass> classes = formats::classesNamed(proposal.classes);
  if (std::ranges::count(classes, Ordinary) > 0) {
    throw InputError({},
                     "the class ordinary cannot be excluded: its fixtures are the business suite",
                     "exclude rules by their ids, or the class extreme, invalid or failure");
  }
  if (!classes.empty()) project::requireClasses(present.suite, suiteFile);
  if (proposal.technical && std::ranges::count(classes, Failure) == 0) {
    if (std::ranges::none_of(present.inventory.rules, &formats::InventoryRule::isTechnical))
      refuseMissingRule(present.inventory, "technical rule");
    classes.push_back(Failure);
  }
  std::ranges::copy_if(classes, std::back_inserter(entry.classes), [&](formats::FixtureClass one) {
    return !decided.excludedClasses.contains(one);
  });
  if (classes.empty() || !proposal.rules.empty() || !proposal.paragraphs.empty()) {
    addRules(proposal, decided, present, entry);
  } else if (entry.classes.empty()) {
    refuseOutOfScope(fmt::format("the class {}", formats::nameOf(classes.front())),
                     decided.excludedClasses.at(classes.front()));
  }
}

void addAmendment(const Proposal& proposal, const AppliedLedger& decided,
                  const formats::Inventory& inventory, Entry& entry,
                  std::vector<std::string>& warnings) {
  const analysis::Decision& decision = decided.model().decision;
  entry.then = cobolOfTyped(decision, checkedText(proposal.then, "--then", false), "--then");
  entry.when = cobolOfTyped(decision, checkedText(proposal.when, "--when", false), "--when");
  entry.statement = proposal.statement;
  entry.at = checkedText(proposal.at, "--at", false);
  if (entry.then.empty() == entry.when.empty()) {
    throw InputError({}, "amend needs either --then or --when",
                     "to change both, amend twice; to do nothing, write --then CONTINUE");
  }
  if (!entry.when.empty() && (!entry.at.empty() || entry.statement > 0))
    throw InputError({}, "--at goes with --then", "leave it out: a rule has one condition");
  completeAmendment(decided, inventory, entry, warnings);
}

/// Why the result is no answer that could be expected; empty if it is one.
std::string obstacleTo(const formats::Fixture& fixture, const formats::FixtureResult* result) {
  if (fixture.isAdopted) return "it has an adopted answer already";
  if (result == nullptr) return "the mainframe has no current result for it";
  if (result->status != formats::Status::Failed) return "the mainframe has not refuted it";
  if (fixture.legacy && fixture.legacy->expect != fixture.expect)
    return "an amendment has given it another answer than the legacy's";
  formats::FixtureResult back = *result;
  for (formats::Difference& difference : back.differences) difference.actual = difference.expected;
  if (result->differences.empty() || !formats::answerIn(*result, fixture.expect) ||
      formats::answerIn(back, fixture.expect) != fixture.expect)
    return "the mainframe did not just give other values: " +
           (result->cause.empty() ? "see its differences in the report" : result->cause);
  return "";
}

void addAdoptions(const Proposal& proposal, const formats::Suite& suite,
                  const std::filesystem::path& suiteFile, Entry& entry,
                  std::vector<std::string>& warnings) {
  const std::filesystem::path path = evidencePath(suiteFile, formats::EvidenceKind::Mainframe);
  const std::optional<formats::Evidence> evidence = formats::readEvidence(path);
  if (!evidence || evidence->isEdited) {
    throw InputError({path.string()},
                     evidence ? "this evidence was edited" : "there are no results of a mainframe",
                     "read them in with `cobeq confirm --results`");
  }
  for (const std::string& id : proposal.fixtures) {
    if (std::ranges::count(suite.fixtures, id, &formats::Fixture::id) == 0)
      throw InputError({suiteFile.string()}, "the suite has no fixture " + id, "check its id");
  }
  const auto results = formats::currentResults(suite, *evidence);
  const auto bindings = formats::bindingsOf(suite, formats::EvidenceKind::Mainframe, "");
  for (size_t at = 0; at < results.size(); ++at) {
    const formats::Fixture& fixture = suite.fixtures[at];
    const bool isNamed = std::ranges::count(proposal.fixtures, fixture.id) > 0;
    const bool isRefuted = results[at] != nullptr && results[at]->status == formats::Status::Failed;
    if (proposal.fixtures.empty() ? !isRefuted : !isNamed) continue;
    if (const std::string obstacle = obstacleTo(fixture, results[at]); !obstacle.empty()) {
      const std::string message = fmt::format("{} cannot be adopted: {}", fixture.id, obstacle);
      if (isNamed) throw InputError({path.string()}, message, "leave it out");
      warnings.push_back(message);
      continue;
    }
    Adoption& adoption = entry.adoptions.emplace_back(Adoption{fixture.id, bindings[at]});
    for (const formats::Difference& difference : results[at]->differences) {
      const auto field =
          std::ranges::find(suite.fields, difference.key, &formats::FieldRecord::key);
      adoption.expect.emplace_back(field == suite.fields.end() ? difference.key : field->reference,
                                   difference.actual.value_or(formats::Value()));
    }
  }
  if (entry.adoptions.empty()) {
    throw InputError({path.string()}, "there is no result to adopt",
                     warnings.empty() ? "the mainframe has refuted no fixture" : warnings.front());
  }
  entry.notes = {evidence->target};
}

void addWithdrawal(const Proposal& proposal, const AppliedLedger& decided, Entry& entry) {
  const uint32_t number = entry.withdraws = proposal.withdraws;
  if (number == 0 || number > decided.ledger.size()) {
    throw InputError({}, fmt::format("the ledger has no entry {}", number),
                     "`cobeq verify` lists its entries");
  }
  if (decided.entry(number).kind == EntryKind::Withdraw) {
    throw InputError({}, fmt::format("entry {} is itself a withdrawal", number),
                     "make the decision that it withdrew again");
  }
  const auto earlier = std::ranges::find(decided.ledger, number, &Entry::withdraws);
  if (earlier != decided.ledger.end())
    throw InputError({}, fmt::format("entry {} has withdrawn it already", earlier->number));
  entry.notes = {"withdrawn: " + summaryOf(decided.entry(number))};
}

/// The reviewer may sign for differences, but the entry says what they are.
void addSignOff(const formats::Suite& suite, const std::filesystem::path& suiteFile,
                const Assessor& assessor, Entry& entry, std::vector<std::string>& warnings) {
  using Kind = formats::EvidenceKind;
  const std::vector<formats::ParallelRun> traffic = readParallelRuns(suite, suiteFile);
  const bool hasTraffic = std::ranges::any_of(
      traffic, [](const formats::ParallelRun& run) { return !run.isStale && run.compared > 0; });
  bool isConfirmed = false;
  for (const auto& [kind, who] : {std::pair(Kind::Run, "target"),
                                  {Kind::Confirm, "legacy"},
                                  {Kind::Mainframe, "mainframe"}}) {
    const std::filesystem::path path = evidencePath(suiteFile, kind);
    const std::optional<formats::Evidence> evidence = formats::readEvidence(path);
    if (evidence && evidence->isEdited)
      throw InputError({path.string()}, "this evidence was edited", "make it again");
    formats::Tally tally;
    if (evidence) {
      for (const formats::FixtureResult* result : formats::currentResults(suite, *evidence)) {
        if (result != nullptr) tally.add(result->status);
      }
    }
    if (kind == Kind::Run && tally.fixtures() == 0) {
      if (!hasTraffic) {
        throw InputError({path.string()}, "there is no current run of a target to sign off",
                         "hold the target to the suite with `cobeq run`");
      }
      warnings.emplace_back("the target has not been held to the fixtures");
    }
    if (!evidence) continue;
    isConfirmed = isConfirmed || kind != Kind::Run;
    entry.notes.push_back(fmt::format("{}: {} of {} fixtures passed, {} failed: {}{}", who,
                                      tally.passed, suite.fixtures.size(), tally.failed,
                                      evidence->target,
                                      evidence->build.empty() ? "" : ", build " + evidence->build));
    if (tally.failed > 0 || (kind == Kind::Run && tally.passed < suite.fixtures.size()))
      warnings.push_back("not all is well with the " + entry.notes.back());
  }
  if (!isConfirmed) warnings.emplace_back("the legacy program has confirmed nothing");
  assessor.noteGaps({suiteFile, suite}, entry, warnings);
  entry.evidence = digestOfEvidence(suite, suiteFile);
}

void addGroupsNamed(const std::string& name, const std::vector<formats::ParallelRun>& runs,
                    const Assessor& assessor, Entry& entry) {
  bool isFound = false;
  for (const formats::ParallelRun& run : runs) {
    for (const formats::DifferenceGroup& group : run.groups) {
      if (run.isStale || group.kind == formats::GroupKind::Decided ||
          (upperCase(group.id) != upperCase(name) && group.rule != upperCase(name)))
        continue;
      isFound = true;
      if (std::ranges::count(entry.groups, group.id) > 0) continue;
      entry.groups.push_back(group.id);
      entry.notes.push_back(
          fmt::format("{} of {}: {}", group.id, run.label, assessor.describeGroup(group)));
    }
  }
  if (isFound) return;
  throw InputError({}, fmt::format("no current run has a group {} to triage", name),
                   "`cobeq triage SUITE` lists them; a group's id changes with its differences");
}

/// Sets the entry's groups and category. Throws an InputError for one that no current run has.
void addTriage(const Proposal& proposal, const formats::Suite& suite,
               const std::filesystem::path& suiteFile, const Assessor& assessor, Entry& entry) {
  const std::vector<std::string> names = splitNames(proposal.groups);
  if (names.empty() && proposal.category.empty() && !entry.owner.empty()) return;
  if (names.empty() || categoryNamed(proposal.category) == nullptr) {
    const auto known =
        mapped(categories, [](const Category& one) { return std::string(one.name); });
    throw InputError({}, "triage needs a group and its category, or an owner",
                     "give the group's id, and --as with one of " + join(known, ", "));
  }
  entry.category = proposal.category;
  const std::vector<formats::ParallelRun> runs = readParallelRuns(suite, suiteFile);
  for (const std::string& name : names) addGroupsNamed(name, runs, assessor, entry);
}

/// A sign-off says which runs it covers, and warns of what it leaves in the way of the gate.
void noteTraffic(Ledger ledger, const project::Skeleton& present,
                 const std::filesystem::path& suiteFile, const Assessor& assessor, Entry& entry,
                 std::vector<std::string>& warnings) {
  const std::vector<formats::ParallelRun> runs = readParallelRuns(present.suite, suiteFile);
  if (runs.empty()) return;
  for (const formats::ParallelRun& run : runs)
    entry.notes.push_back(fmt::format("{}: {}", run.label, assessor.describeRun(run)));
  ledger.push_back(entry);
  formats::Suite signedOff;
  signedOff.ledger.entries = entry.number;
  const TriageGate gate =
      gateOf(runs, historyOf(ledger, signedOff, present.inventory, entry.evidence));
  if (gate.isMet()) return;
  entry.notes.push_back("the gate of the parallel run is not met: " + join(gate.obstacles, "; "));
  warnings.push_back(entry.notes.back());
}

}  // namespace

Entry entryOf(const Proposal& proposal, const AppliedLedger& decided,
              const project::Skeleton& present, const std::filesystem::path& suiteFile,
              const Assessor& assessor, std::vector<std::string>& warnings) {
  const formats::LedgerHead head = headOf(decided.ledger);
  Entry entry{.number = head.entries + 1,
              .kind = proposal.kind,
              .decision = present.suite.decision,
              .reviewer = checkedText(proposal.reviewer, "--reviewer", !proposal.dryRun),
              .time = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
              .reason = checkedText(proposal.reason, "--reason", !proposal.dryRun),
              .previous = head.hash};
  if (entry.kind == EntryKind::Adopt) {
    addAdoptions(proposal, present.suite, suiteFile, entry, warnings);
  } else if (entry.kind == EntryKind::Exclude) {
    addExclusion(proposal, decided, present, suiteFile, entry);
  } else if (entry.kind == EntryKind::Withdraw) {
    addWithdrawal(proposal, decided, entry);
  } else if (entry.kind == EntryKind::SignOff) {
    addSignOff(present.suite, suiteFile, assessor, entry, warnings);
    noteTraffic(decided.ledger, present, suiteFile, assessor, entry, warnings);
  } else if (entry.kind == EntryKind::Triage) {
    entry.owner = checkedText(proposal.owner, "--owner", false);
    addTriage(proposal, present.suite, suiteFile, assessor, entry);
  } else {
    addRules(proposal, decided, present, entry);
  }
  if (entry.kind == EntryKind::Amend)
    addAmendment(proposal, decided, present.inventory, entry, warnings);
  if (entry.kind == EntryKind::Name) entry.name = checkedText(proposal.name, "the name", true);
  entry.hash = hashOf(entry);
  return entry;
}

}  // namespace cobeq::ledger
