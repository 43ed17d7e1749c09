// The parallel runs beside a suite: whether they are current, where each group of differences
// stands with the reviewers, and whether the gate is met.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/formats/parallel_run.hpp"
#include "cobeq/ledger/entries.hpp"

namespace cobeq::ledger {

/// A hash of the source, the compiler's options, the terms, and the entries that change answers.
/// New fixtures leave it as it is.
std::string basisOf(const formats::Suite& suite, const Ledger& ledger);

/// In the order of their labels. Throws an InputError if one is malformed or edited.
std::vector<formats::ParallelRun> readParallelRuns(const formats::Suite& suite,
                                                   const std::filesystem::path& suiteFile);

struct Category {
  std::string_view name;
  std::string_view meaning;
  bool passes = false;  ///< Once it is signed off.
};

inline constexpr std::array<Category, 5> categories{
    {{"new-wrong", "the new code is wrong", false},
     {"comparison-wrong", "the comparison is wrong", false},
     {"ambiguous", "the specification is ambiguous", true},
     {"legacy-wrong", "the legacy is wrong", true},
     {"legacy-odd", "the legacy is odd on purpose", true}}};

/// Null if there is none of this name.
const Category* categoryNamed(std::string_view name);

enum class GroupState : uint8_t {
  Decided,
  Open,       ///< Nobody has given it a category.
  ToFix,      ///< Its category is one that no sign-off lets pass.
  ToSignOff,  ///< No sign-off in force has followed its triage.
  Accepted,
};

/// `decided`, `open`, `to fix`, `to sign off`, `accepted`.
std::string_view nameOf(GroupState state);

struct GroupStanding {
  GroupState state = GroupState::Open;
  const Entry* entry = nullptr;  ///< In the history: the last triage of the group in force.

  bool passes() const { return state == GroupState::Decided || state == GroupState::Accepted; }
};

GroupStanding standingOf(const formats::DifferenceGroup& group, const History& history);

struct TriageGate {
  std::string owner;
  std::vector<std::string> obstacles;  ///< Each a phrase. With none, the gate is met.
  size_t blockingGroups = 0;
  /// Whether a current run had a business date on a month's last day; nothing if none had any.
  std::optional<bool> coversMonthEnd;

  bool isMet() const { return obstacles.empty(); }
};

TriageGate gateOf(std::span<const formats::ParallelRun> runs, const History& history);

/// With the standing of each group.
formats::Object toObject(const formats::ParallelRun& run, const History& history);
/// The gate, and each run.
formats::Object summaryOfTriage(std::span<const formats::ParallelRun> runs, const History& history);

}  // namespace cobeq::ledger
