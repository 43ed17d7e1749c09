#include "cobeq/ledger/record_entry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/ledger/hand_edits.hpp"
#include "cobeq/project/migration.hpp"
#include "cobeq/target/compare.hpp"
#include "derive/amendment_reach.hpp"
#include "derive/derive_suite.hpp"
#include "derive/earlier_suite.hpp"
#include "record/proposal.hpp"
#include "signatures.hpp"

namespace cobeq::ledger {
namespace {

/// An entry must not carry anything else into the suite with it.
project::Skeleton soundSuiteOf(const project::LoadedSuite& stored, const Ledger& ledger,
                               const Searching& searching, const project::Loaded& legacy) {
  const std::filesystem::path out = formats::outFolderOf(stored.path);
  project::Skeleton present = readEarlier(stored.path);
  const auto taken = ledger.begin() + stored.suite.ledger.entries;
  const AppliedLedger decided = applyLedger(legacy, {ledger.begin(), taken}, present.inventory);
  project::Skeleton made = skeletonOf(decided, out);
  const std::vector<Change> changes = changesOf(present, made.suite, decided);
  if (!changes.empty()) {
    throw InputError({stored.path.string()},
                     fmt::format("the suite is not as it was generated: {}: {}",
                                 changes.front().fixture, changes.front().text),
                     "`cobeq generate --check` lists the changes; restore it, or --update it");
  }
  if (present.inventory.sourceHash != stored.suite.origin.sourceHash) {
    throw InputError({stored.path.string()}, "the suite's inventory is missing, or was edited",
                     "write it again with `cobeq generate`");
  }
  if (present.inventory.ledgerHash != stored.suite.ledger.hash) {
    made.suite.origin = present.suite.origin;
    solve(decided, present, present.suite.fixtures, searching, made);
    present = std::move(made);
  }
  catchUp(legacy, ledger, out, searching, present);
  return present;
}

void addFixtureChanges(const formats::Suite& before, const formats::Suite& after, Effect& effect) {
  std::map<std::string, const formats::Fixture*> added;
  for (const formats::Fixture& fixture : after.fixtures) added[fixture.id] = &fixture;
  std::map<std::string, std::string> successors;
  for (const formats::RetiredFixture& retired : after.superseded) {
    if (retired.entry == effect.entry.number) successors[retired.fixture.id] = retired.successor;
  }
  for (const formats::Fixture& fixture : before.fixtures) {
    if (added.erase(fixture.id) > 0) {
      ++effect.unchanged;
      continue;
    }
    FixtureChange& change = effect.fixtures.emplace_back(FixtureChange{fixture});
    // A withdrawal brings an earlier fixture back in its successor's place.
    for (const formats::RetiredFixture& retired : before.superseded) {
      if (retired.successor == fixture.id) successors.emplace(fixture.id, retired.fixture.id);
    }
    if (const auto next = added.extract(successors[fixture.id])) change.after = *next.mapped();
  }
  for (const formats::Fixture& fixture : after.fixtures) {
    if (added.contains(fixture.id)) effect.fixtures.push_back({std::nullopt, fixture});
  }
}

void addRuleChanges(const formats::Inventory& before, const formats::Inventory& after,
                    Effect& effect) {
  std::map<std::string_view, const formats::InventoryRule*> byId;
  for (const formats::InventoryRule& rule : before.rules) byId[rule.id] = &rule;
  for (const formats::InventoryRule& rule : after.rules) {
    if (!byId.contains(rule.id)) {
      effect.rules.push_back({std::nullopt, rule});
      continue;
    }
    const formats::InventoryRule& was = *byId.at(rule.id);
    if (was.when != rule.when || was.then != rule.then || was.status != rule.status)
      effect.rules.push_back({was, rule});
    const bool isDecided = std::ranges::count(effect.entry.rules, rule.id, &BoundRule::id) > 0 ||
                           (rule.isTechnical && formats::excludedClassOf(rule.reason));
    if (was.status == formats::RuleStatus::Covered && rule.status != was.status &&
        !(isDecided && effect.entry.kind == EntryKind::Exclude))
      effect.warnings.push_back(
          fmt::format("{} has no fixture any more: {}", rule.id, rule.reason.text));
  }
}

void addUntested(const project::Skeleton& after, Effect& effect) {
  const auto isOfEntry = [&](const formats::Reason& reason) {
    const std::optional<formats::FixtureClass> excluded = formats::excludedClassOf(reason);
    return excluded && std::ranges::count(effect.entry.classes, *excluded) > 0;
  };
  for (const formats::InventoryRule& rule : after.inventory.rules) {
    if (isOfEntry(rule.reason)) effect.untestedRules.push_back(rule.id);
  }
  for (const formats::Boundary& boundary : after.inventory.boundaries) {
    for (const formats::BoundarySide& side : boundary.sides) {
      if (!isOfEntry(side.reason)) continue;
      effect.untestedSides.push_back(sideId(boundary, side));
      effect.sidesInWords.push_back(fmt::format("{}: {} ({}:{})", effect.untestedSides.back(),
                                                boundary.text, boundary.file, boundary.line));
    }
  }
  for (const formats::FixtureClass one : effect.entry.classes) {
    const auto isOfIt = [&](const auto& retired) { return retired.fixture.fixtureClass == one; };
    if (std::ranges::none_of(after.suite.excluded, isOfIt)) {
      effect.warnings.push_back(
          fmt::format("the suite has no fixture of the class {} now", formats::nameOf(one)));
    }
  }
}

void addWarnings(const formats::Suite& before, const formats::Suite& after, bool hasSearched,
                 Effect& effect) {
  const bool supersedes = std::ranges::any_of(
      effect.fixtures, [](const FixtureChange& change) { return change.before.has_value(); });
  const auto differs = [](const FixtureChange& change) {
    return change.after && change.after->legacy &&
           change.after->legacy->expect != change.after->expect;
  };
  if (effect.entry.kind == EntryKind::Amend && hasSearched && !supersedes &&
      std::ranges::none_of(effect.fixtures, differs))
    effect.warnings.emplace_back("no fixture was found whose answer this amendment changes");
  for (const formats::FieldRecord& field : after.fields) {
    const auto was = std::ranges::find(before.fields, field.key, &formats::FieldRecord::key);
    if (field.isInput && (was == before.fields.end() || !was->isInput))
      effect.warnings.push_back(fmt::format("{} is now an input of every fixture", field.key));
    if (field.isOutput && (was == before.fields.end() || !was->isOutput))
      effect.warnings.push_back(fmt::format("{} is now an output of every fixture", field.key));
  }
  if (after.fixtures.empty()) effect.warnings.emplace_back("the suite has no fixture left");
}

constexpr std::array fixtureFates{"superseded", "excluded", "dropped", "added"};

std::string_view fateOf(const Effect& effect, const FixtureChange& change) {
  if (!change.before) return "added";
  if (change.after) return "superseded";
  return effect.entry.kind == EntryKind::Exclude ? "excluded" : "dropped";
}

size_t countOfFate(const Effect& effect, std::string_view fate) {
  return std::ranges::count_if(
      effect.fixtures, [&](const FixtureChange& one) { return fateOf(effect, one) == fate; });
}

formats::Object briefOf(const std::optional<formats::Fixture>& fixture) {
  if (!fixture) return {};
  return formats::Members()
      .add("id", fixture->id)
      .add("rule", fixture->rule)
      .add("why", fixture->why)
      .add("given", fixture->given)
      .add("expect", fixture->expect)
      .take();
}

formats::Object briefOf(const std::optional<formats::InventoryRule>& rule) {
  if (!rule) return {};
  return formats::Members()
      .add("when", rule->when)
      .add("then", rule->then)
      .add("status", nameOf(rule->status))
      .take();
}

std::string lineOfChange(const Effect& effect, const FixtureChange& change) {
  constexpr size_t mostValues = 3;
  const std::string_view fate = fateOf(effect, change);
  if (change.before && change.after) {
    std::vector<std::string> values = changedValues(change.before->expect, change.after->expect);
    if (const size_t all = values.size(); all > mostValues) {
      values.resize(mostValues);
      values.push_back(fmt::format("{} more", all - mostValues));
    }
    return fmt::format("  {} {} by {}: {}\n", fate, change.before->id, change.after->id,
                       values.empty() ? "it has further outputs" : join(values, "; "));
  }
  const formats::Fixture fixture =
      change.after.value_or(change.before.value_or(formats::Fixture()));
  if (change.before) return fmt::format("  {} {}\n", fate, fixture.id);
  constexpr size_t longest = 120;
  const std::string values = fmt::format("{} gives {}", formats::toJsonLine({fixture.given}),
                                         formats::toJsonLine({fixture.expect}));
  return fmt::format("  {} {}: {}\n", fate, fixture.id,
                     values.size() <= longest ? values : fixture.why);
}

/// Only now is all known that the entry says, so only now does it get its last hash.
void closeEntry(const Proposal& proposal, Effect& effect) {
  Entry& entry = effect.entry;
  for (const FixtureChange& change : effect.fixtures) {
    if (!change.before && change.after && entry.withdraws == 0)
      entry.added.push_back(change.after->id);
  }
  if (!proposal.key.empty() && !proposal.dryRun) entry.signature = signatureOf(entry, proposal.key);
  effect.after.suite.ledger.hash = effect.after.inventory.ledgerHash = entry.hash = hashOf(entry);
}

/// Nothing is proved again unless the amendments in force are others.
std::optional<formats::AmendmentProof> proofAfter(const AppliedLedger& present,
                                                  const AppliedLedger& decided,
                                                  const formats::Inventory& earlier,
                                                  const Effect& effect) {
  if (amendmentsOf(present) == amendmentsOf(decided)) return earlier.amendmentProof;
  if (effect.reach && !present.amended) return effect.reach->proof;
  return proofOfAmendments(decided, effect.after.suite);
}

std::string textOfVerdicts(const std::vector<VerdictChange>& changes) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> groups;
  for (const VerdictChange& one : changes) groups[{one.before, one.after}].push_back(one.rule);
  std::string text = groups.empty() ? "" : "Verdicts, until the tests are run again:\n";
  for (const auto& [verdicts, rules] : groups)
    text +=
        fmt::format("  {} in place of {}: {}\n", verdicts.second, verdicts.first, fewOf(rules, 8));
  return text;
}

}  // namespace

Effect applyProposal(const Proposal& proposal, const Assessor& assessor, const Console& console) {
  const std::vector<std::filesystem::path> files = project::suiteFiles({&proposal.suite, 1});
  const std::filesystem::path suiteFile =
      files.size() == 1 ? files.front() : project::loadOnlySuite(proposal.suite).path;
  std::optional<LedgerLock> lock(std::in_place, suiteFile);
  const project::LoadedSuite stored{suiteFile, project::openSuite(suiteFile)};
  project::refuseChangedSource(stored);
  refuseOtherNormalisations(stored);
  Ledger ledger = readLedger(ledgerPath(suiteFile));
  requireHead(ledger, stored.suite, suiteFile);
  const bool searches =
      !proposal.dryRun || !proposal.skipsSearch || proposal.kind != EntryKind::Amend;
  const project::Loaded legacy = project::loadOfSuite(stored.suite, suiteFile, searches);
  const Searching searching{legacy.request.wanted, threadCount(proposal.jobs), console.progress};
  const project::Skeleton before = soundSuiteOf(stored, ledger, searching, legacy);
  if (formats::isFirstLook(before.inventory))
    console.diagnose(project::firstLookWarning(suiteFile));

  Effect effect;
  const AppliedLedger present = applyLedger(legacy, ledger, before.inventory);
  effect.entry = entryOf(proposal, present, before, suiteFile, assessor, effect.warnings);
  // Nothing more is read, so nobody need wait for a preview's search.
  if (proposal.dryRun) lock.reset();
  ledger.push_back(effect.entry);
  const AppliedLedger decided = applyLedger(legacy, std::move(ledger), before.inventory);
  const std::filesystem::path out = formats::outFolderOf(suiteFile);
  project::Skeleton& after = effect.after;
  after = searches ? takeIn(decided, before, out, searching) : answerAgain(decided, before, out);
  if (effect.entry.kind == EntryKind::Exclude && after.suite.fixtures.empty()) {
    throw InputError({suiteFile.string()}, "this exclusion would leave the suite no fixture",
                     "exclude less: every fixture fires one of these rules, or is of such a class");
  }
  addFixtureChanges(before.suite, after.suite, effect);
  addUntested(after, effect);
  addRuleChanges(before.inventory, after.inventory, effect);
  addWarnings(before.suite, after.suite, searches, effect);
  closeEntry(proposal, effect);
  if (searches && effect.entry.kind == EntryKind::Amend)
    effect.reach = reachOfLastEntry(present, decided, before.suite, after.suite);
  if (proposal.dryRun) return effect;
  after.inventory.amendmentProof = proofAfter(present, decided, before.inventory, effect);
  appendEntry(ledgerPath(suiteFile), effect.entry);
  writeBoth(suiteFile, after);
  return effect;
}

formats::Value toValue(const std::vector<VerdictChange>& changes) {
  const auto verdictOf = [](const VerdictChange& change) {
    return formats::Members()
        .add("rule", change.rule)
        .add("before", change.before)
        .add("after", change.after)
        .take();
  };
  return formats::listOf(changes, verdictOf);
}

formats::Object summaryOf(const Effect& effect) {
  const auto fixtureOf = [&](const FixtureChange& change) {
    return formats::Members()
        .add("fate", fateOf(effect, change))
        .addIfAny("before", briefOf(change.before))
        .addIfAny("after", briefOf(change.after))
        .take();
  };
  const auto ruleOf = [](const RuleChange& change) {
    return formats::Members()
        .add("id", change.after.id)
        .addIfAny("before", briefOf(change.before))
        .add("after", briefOf(std::optional(change.after)))
        .take();
  };
  formats::Members members;
  members.add("decision", effect.entry.decision)
      .add("entry", toObject(EntryStanding{effect.entry}));
  for (const std::string_view fate : fixtureFates) members.add(fate, countOfFate(effect, fate));
  return members.add("unchanged", effect.unchanged)
      .add("rules", formats::listOf(effect.rules, ruleOf))
      .add("fixtures", formats::listOf(effect.fixtures, fixtureOf))
      .addIfAny("untestedRules", effect.untestedRules)
      .addIfAny("untestedSides", effect.untestedSides)
      .addIfAny("reach", effect.reach ? summaryOf(*effect.reach) : formats::Object())
      .addIfAny("verdicts", toValue(effect.verdicts))
      .add("warnings", effect.warnings)
      .take();
}

std::string textOfEffect(const Effect& effect, bool isDryRun) {
  constexpr size_t mostOfFate = 20;
  std::string text = fmt::format("{}: {}\n", effect.entry.decision, summaryOf(effect.entry));
  for (const std::string& note : effect.entry.notes) text += fmt::format("  {}\n", note);
  std::vector<std::string> counts;
  for (const std::string_view fate : fixtureFates) {
    size_t count = 0;
    for (const FixtureChange& change : effect.fixtures) {
      if (fateOf(effect, change) == fate && ++count <= mostOfFate)
        text += lineOfChange(effect, change);
    }
    if (count > mostOfFate)
      text += fmt::format("  and {} more, which --json lists\n", count - mostOfFate);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, fate));
  }
  if (!counts.empty())
    text += fmt::format("Fixtures: {}, {} unchanged\n", join(counts, ", "), effect.unchanged);
  if (!effect.untestedRules.empty())
    text += fmt::format("Rules left untested: {}\n", fewOf(effect.untestedRules, 8));
  const size_t sides = effect.sidesInWords.size();
  if (sides != 0) text += "Sides of boundaries left untested:\n";
  for (size_t at = 0; at < std::min(sides, mostOfFate); ++at)
    text += fmt::format("  {}\n", effect.sidesInWords[at]);
  if (sides > mostOfFate)
    text += fmt::format("  and {} more, which --json lists\n", sides - mostOfFate);
  if (effect.reach) {
    for (const std::string& line : provedInWords(effect.reach->proof)) text += line + "\n";
    for (const std::string& line : restInWords(*effect.reach)) text += line + "\n";
  }
  text += textOfVerdicts(effect.verdicts);
  return text + (isDryRun ? "This is a dry run: nothing was written\n"
                          : fmt::format("Recorded as entry {}, {}\n", effect.entry.number,
                                        effect.entry.signature.empty() ? "unsigned" : "signed"));
}

}  // namespace cobeq::ledger
