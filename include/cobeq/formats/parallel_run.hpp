// What `replay` and `reconcile` found in real records.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cobeq/formats/causes.hpp"
#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::formats {

enum class GroupKind : uint8_t {
  Value,
  Superseded,  ///< The new system still gives the legacy value, which an amendment has replaced.
  Missing,
  Extra,
  Duplicate,
  NoAnswer,
  Model,     ///< The model does not give what the legacy program recorded.
  NoResult,  ///< The model has no result, and none was recorded.
  BadRecord,
  Decided,  ///< The new value is the amended model's. This kind alone needs no triage.
};

/// `value`, `superseded`, ..., `bad-record`, `decided`.
Names namesOf(GroupKind any);

/// All but `record` is production data.
struct GroupExample {
  uint64_t record = 0;  ///< From 1.
  Object given;         ///< The inputs, or the key.
  std::optional<Value> expected;
  std::optional<Value> actual;
  std::string note;
};

struct DifferenceGroup {
  std::string id;  ///< From a hash of all its differences, so that a triage holds for these alone.
  GroupKind kind = GroupKind::Value;
  std::string rule;
  std::string field;
  uint64_t count = 0;
  std::string total;  ///< The sum of actual less expected; empty if the field is no amount.
  std::string gross;  ///< The same without signs.
  std::vector<GroupExample> examples;
  /// These two are for `withoutValues`, as is each `tellsOfOne` below, and are in no file.
  uint64_t recordsInTotal = 0;
  bool hasLoneSign = false;  ///< So that `total` and `gross` together give one record's amount.
};

struct RuleHits {
  std::string rule;
  uint64_t hits = 0;
  std::string fixture;  ///< One that fires it, if the suite has any.
  std::string reason;   ///< Why it has none.
};

struct MissedSide {
  std::string side;  ///< See `sideId`.
  std::string text;
  std::string fixture;
};

struct DateRange {
  std::string field;
  std::string first;  ///< `2026-03-01`; empty if no date was valid.
  std::string last;
  uint64_t invalid = 0;
  uint64_t atMonthEnd = 0;
  bool isBusinessDate = false;
  bool tellsOfOne = false;
};

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

/// The records whose answers these entries of the ledger change together.
struct AmendmentEffect {
  std::vector<uint32_t> entries;
  uint64_t records = 0;
  NamedTexts totals;                    ///< For each amount, the amended sum less the legacy one.
  std::vector<std::string> tellsOfOne;  ///< The amounts that change in one record alone.
};

struct ControlTotal {
  std::string group;  ///< Empty for all records.
  std::string field;  ///< Empty for their count.
  std::string legacy;
  std::string actual;
  std::string difference;
  bool tellsOfOne = false;  ///< One record's value follows from it, or from it and other totals.
};

struct ParallelRun {
  std::string command;  ///< `replay` or `reconcile`.
  std::string label;
  std::string basis;  ///< See `ledger::basisOf`.
  NamedTexts facts;   ///< What was compared, and how.
  std::vector<std::pair<std::string, uint64_t>> counts;
  uint64_t compared = 0;  ///< The records on which the new system was judged.
  std::vector<RuleHits> rules;
  uint64_t sides = 0;  ///< Those of boundaries that traffic can be seen to reach.
  std::vector<MissedSide> missedSides;
  std::vector<DateRange> dates;
  std::vector<AmendmentEffect> amendments;
  std::vector<ControlTotal> totals;
  std::vector<DifferenceGroup> groups;
  std::vector<Cause> causes;  ///< Of a replay against a live target.
  std::vector<std::string> notes;
  bool isStale = false;       ///< Set by reading: its `basis` is not the suite's.
  bool isUnfinished = false;  ///< It has not reached its last record.
};

/// Without the examples' values, and without each figure from which a record's value follows.
ParallelRun withoutValues(ParallelRun run);

Object toObject(const DifferenceGroup& group);
Object toObject(const GroupExample& example);
Object toObject(const ParallelRun& run);

/// Throws an InputError unless it is a plain word.
void checkLabel(const std::string& label);
/// OUT/results/NAME.LABEL.parallel.json.
std::filesystem::path parallelRunPath(const std::filesystem::path& suiteFile,
                                      const std::string& label);
void writeParallelRun(const std::filesystem::path& path, const ParallelRun& run);
/// In the order of their labels.
std::vector<std::filesystem::path> parallelRunFiles(const std::filesystem::path& suiteFile);
/// Throws an InputError if it is malformed or edited.
ParallelRun readParallelRun(const std::filesystem::path& path);

}  // namespace cobeq::formats
