// From a reviewer's proposal to a ledger entry and the suite that follows, previewed or recorded.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/base/console.hpp"
#include "cobeq/ledger/amendment_reach.hpp"
#include "cobeq/ledger/entries.hpp"
#include "cobeq/ledger/triage.hpp"
#include "cobeq/project/load.hpp"
#include "cobeq/project/suites.hpp"

namespace cobeq::ledger {

/// What a reviewer wants to decide. Each kind reads only the members that it needs.
struct Proposal {
  std::filesystem::path suite;  ///< A suite file, or an OUT folder that has one suite.
  EntryKind kind = EntryKind::Approve;
  std::string reviewer;  ///< A preview needs neither this nor the reason.
  std::string reason;
  /// Ids, or ranges such as `R10-R20`. One to amend or name; any number to exclude, approve or
  /// preserve.
  std::vector<std::string> rules;
  std::vector<std::string> paragraphs;  ///< Adds all the rules of these paragraphs or programs.
  /// Adds all the technical rules. To exclude, it stands for the class `failure` instead, since
  /// nearly every fixture fires the technical rule for some request's success.
  bool technical = false;
  std::vector<std::string> classes;  ///< Of fixture, to exclude.
  /// This and `when` are COBOL, in which keys, `$4,000.00` and the pages' words may stand.
  std::string then;
  std::string at;          ///< `FILE:LINE`, with `then`.
  uint32_t statement = 0;  ///< In place of `at`: which of the rule's statements, from 1.
  std::string when;
  std::vector<std::string> fixtures;  ///< To adopt; if empty, all that the mainframe has refuted.
  std::string name;
  uint32_t withdraws = 0;
  std::vector<std::string> groups;  ///< To triage: ids of groups, or of rules for all of theirs.
  std::string category;
  std::string owner;
  std::filesystem::path key;  ///< An SSH key to sign the entry with, if any.
  bool dryRun = false;
  /// A dry run of an amendment only runs the fixtures that there are, and seeks no new ones.
  bool skipsSearch = false;
  int jobs = 0;
};

/// Superseded if it has both, added if it has only `after`, and else excluded or dropped.
struct FixtureChange {
  std::optional<formats::Fixture> before;
  std::optional<formats::Fixture> after;
};

/// A rule whose text or status is another; without `before` if an amendment brings it.
struct RuleChange {
  std::optional<formats::InventoryRule> before;
  formats::InventoryRule after;
};

/// The verdict that a rule has, and the one that it would have until the tests are run again.
struct VerdictChange {
  std::string rule;
  std::string before;
  std::string after;
};

formats::Value toValue(const std::vector<VerdictChange>& changes);

struct Effect {
  Entry entry;
  std::vector<RuleChange> rules;
  std::vector<FixtureChange> fixtures;
  size_t unchanged = 0;  ///< The fixtures that bind as they did.
  std::vector<std::string> warnings;
  /// The ids of what only the fixtures of the classes that it excludes showed.
  std::vector<std::string> untestedRules;
  std::vector<std::string> untestedSides;
  std::vector<std::string> sidesInWords;  ///< For each of `untestedSides`.
  std::optional<AmendmentReach> reach;    ///< Of an amendment, unless the search is skipped.
  project::Skeleton after;                ///< The suite and the inventory that follow.
  std::vector<VerdictChange> verdicts;    ///< A caller that can assess `after` may fill these in.
};

/// What a sign-off or a triage quotes of the report, which stands on a higher floor.
struct Assessor {
  /// Adds notes and warnings for what the tests leave open.
  std::function<void(const project::LoadedSuite&, Entry&, std::vector<std::string>& warnings)>
      noteGaps;
  std::function<std::string(const formats::DifferenceGroup&)> describeGroup;
  std::function<std::string(const formats::ParallelRun&)> describeRun;
};

/// Unless it is a dry run, adds the entry to the ledger and writes the suite and the inventory.
/// Throws an InputError, and changes nothing, if the proposal cannot be taken. Threads and
/// processes may call it at once.
Effect applyProposal(const Proposal& proposal, const Assessor& assessor,
                     const Console& console = {});

/// The `--json` summary: `entry`, `rules`, `fixtures`, the counts, and `warnings`.
formats::Object summaryOf(const Effect& effect);

/// For a terminal.
std::string textOfEffect(const Effect& effect, bool isDryRun);

}  // namespace cobeq::ledger
