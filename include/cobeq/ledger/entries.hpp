// The ledger: what reviewers decided, as plain data, and which of it is still in force.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::ledger {

enum class EntryKind : uint8_t {
  Amend,
  Exclude,
  Adopt,
  Approve,
  Name,
  Preserve,
  Withdraw,
  SignOff,
  Triage,
};

/// The command's name: `amend`, ..., `sign-off`.
std::string_view nameOf(EntryKind kind);
std::optional<EntryKind> entryKindOf(std::string_view name);

/// A rule as it was when an entry was made.
struct BoundRule {
  std::string id;
  std::string binding;  ///< See `bindingOf`.
  std::string anchor;

  bool operator==(const BoundRule&) const = default;
};

/// A mainframe's answer to one fixture.
struct Adoption {
  std::string fixture;
  std::string binding;  ///< Of the mainframe's result: the source, the inputs, the model's answer.
  formats::Object expect;  ///< The outputs in which it differs, by their COBOL references.

  bool operator==(const Adoption&) const = default;
};

/// Each kind uses the members that it needs, and leaves the others empty.
struct Entry {
  uint32_t number = 0;  ///< From 1.
  EntryKind kind = EntryKind::Approve;
  std::string decision;
  std::string reviewer;
  std::string time;  ///< In UTC: `2026-03-01T09:30:00Z`.
  std::string reason;
  std::vector<BoundRule> rules;
  /// Of an exclusion: every fixture of these is out of scope, and any that comes later.
  std::vector<formats::FixtureClass> classes;

  /// Of an amendment, in COBOL: the new action or statement, or else the new condition.
  std::string then;
  std::string when;
  std::string was;         ///< What that replaces in the source.
  std::string at;          ///< `FILE:LINE` of the one statement, as it stood then.
  uint32_t statement = 0;  ///< Which of the rule's statements that is, from 1.

  /// The ids of the fixtures that the search found for it, which its withdrawal takes out again.
  std::vector<std::string> added;

  std::vector<Adoption> adoptions;
  std::string name;                 ///< The rule's business name.
  uint32_t withdraws = 0;           ///< An earlier entry's number.
  std::string evidence;             ///< What a sign-off has signed: `digestOfEvidence`.
  std::vector<std::string> groups;  ///< Of a triage: the ids of groups of differences.
  std::string category;             ///< The name of the Category that it gives them.
  std::string owner;                ///< Who owns the triage from then on.
  /// For a reader: the target and build that were signed off, or the machine that was adopted.
  std::vector<std::string> notes;

  std::string previous;   ///< The hash of the entry before; empty for the first.
  std::string signature;  ///< An SSH signature in base64, or empty. Only `verify` checks it.
  std::string hash;

  std::string date() const { return time.substr(0, time.find('T')); }
  bool operator==(const Entry&) const = default;
};

using Ledger = std::vector<Entry>;

/// OUT/ledger/NAME.ledger.
std::filesystem::path ledgerPath(const std::filesystem::path& suiteFile);
/// Empty if there is no such file. Throws an InputError with the line at which an entry is
/// malformed, edited, missing or out of order.
Ledger readLedger(const std::filesystem::path& path);
/// What the entry's signature signs: all of its lines but for the signature and the hash.
std::string signedTextOf(const Entry& entry);
std::string hashOf(const Entry& entry);
/// Adds an entry that has its `number`, `previous` and `hash`. The caller holds the lock.
void appendEntry(const std::filesystem::path& path, const Entry& entry);
formats::LedgerHead headOf(const Ledger& ledger);
/// Throws an InputError if `ledger` lacks an entry that the suite has taken in.
void requireHead(const Ledger& ledger, const formats::Suite& suite,
                 const std::filesystem::path& suiteFile);

/// What an entry of this kind is bound to. That is the rule's COBOL in the source, and to approve
/// or preserve it, also its text as amended.
std::string bindingOf(EntryKind kind, const formats::InventoryRule& rule);
/// `later` leaves nothing of what `earlier` decided. The two arms of an IF have one condition.
bool replaces(const Entry& later, const Entry& earlier, const formats::Inventory& inventory);
/// Of the suite's fixtures and terms, and of the evidence files beside it.
std::string digestOfEvidence(const formats::Suite& suite, const std::filesystem::path& suiteFile);

enum class EntryState : uint8_t {
  InForce,
  Stale,      ///< What it was bound to has changed, so it has no effect.
  Withdrawn,  ///< By entry `by`.
  Replaced,   ///< Entry `by` decides the same thing anew.
  Pending,    ///< The suite has not taken it in yet; `cobeq generate` does that.
};

/// `in force`, `stale`, `withdrawn`, `replaced`, `pending`.
std::string_view nameOf(EntryState state);

struct EntryStanding {
  Entry entry;
  EntryState state = EntryState::InForce;
  uint32_t by = 0;
  std::string why;  ///< In words, unless it is in force for all of its rules.
  /// The present ids of the rules for which it is in force, and of those for which it is stale.
  /// An entry for several rules is stale only when none is left.
  std::vector<std::string> rules;
  std::vector<std::string> staleRules;
};

/// One for each entry, in the ledger's order.
using History = std::vector<EntryStanding>;

/// `digest` is `digestOfEvidence`; without it a sign-off is stale.
History historyOf(const Ledger& ledger, const formats::Suite& suite,
                  const formats::Inventory& inventory, std::string_view digest = {});
/// Reads the suite's ledger, and throws as `readLedger` and `requireHead` do.
History readHistory(const formats::Suite& suite, const formats::Inventory& inventory,
                    const std::filesystem::path& suiteFile);

/// The last entry of this kind that is in force for the rule, or for an empty `rule` at all.
const Entry* inForce(const History& history, EntryKind kind, std::string_view rule = {});

/// What it decides, without who and why: `R6 is amended to MOVE ZERO TO WS-FEE`.
std::string summaryOf(const Entry& entry);
/// For JSON summaries and reports.
formats::Object toObject(const EntryStanding& standing);

}  // namespace cobeq::ledger
