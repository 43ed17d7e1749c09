// The inventory file: a decision's rules, boundaries and findings, and what became of each.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/formats/outline.hpp"
#include "cobeq/formats/reasons.hpp"
#include "cobeq/formats/rule_tree.hpp"
#include "cobeq/formats/value.hpp"

namespace cobeq::formats {

/// Here and in the suite, `file` is a file's name without its folders; Origin has the paths.
struct SourceLine {
  std::string file;
  uint32_t line = 0;

  bool operator==(const SourceLine&) const = default;
};

/// One PERFORM of a rule's paragraph.
struct Via {
  std::string paragraph;  ///< The one that holds the PERFORM.
  std::string file;
  uint32_t line = 0;

  bool operator==(const Via&) const = default;
};

enum class RuleStatus : uint8_t { Covered, Unreachable, Unreached };

/// A rule's `when` and `then`.
struct RuleText {
  std::vector<std::string> when;
  std::vector<std::string> then;

  bool operator==(const RuleText&) const = default;
};

// clang-format off
enum class ArmKind : uint8_t {
  Then, Else, When, Other, Target, NoTarget, Raised, NotRaised, Calculation,
};
enum class BoundaryKind : uint8_t {
  Threshold, Equality, Class, ConditionName, Values, Size, Sign, Rounding, Truncation, Table, Input,
  Date, Perform, Loop, Failure, Rows,
};
enum class FindingKind : uint8_t {
  Unreachable, DeclaredValue, Hazard, State, MainProgram, FirstLook, InternalError, BrokenProperty,
  ProvedProperty, UnprovedProperty,
};
// clang-format on

/// The arm that a rule's anchor names, as the source has it.
struct RuleArm {
  ArmKind kind = ArmKind::Calculation;
  std::string statement;
  std::string condition;  ///< The own one of a WHEN, or of a name in GO TO DEPENDING.

  bool operator==(const RuleArm&) const = default;
};

struct InventoryRule {
  std::string id;
  std::string anchor;
  std::string program;
  std::string paragraph;
  std::vector<std::string> when;
  std::vector<std::string> then;
  std::string file;
  std::vector<uint32_t> lines;
  std::vector<SourceLine> copiedBy;  ///< The COPY statements that brought it, innermost first.
  std::vector<Via> via;
  RuleStatus status = RuleStatus::Unreached;
  Reason reason;  ///< Why it is not covered.
  /// On one of its fixtures, another arm or dropping its action changes `expect`.
  bool observed = false;
  std::vector<std::string> fixtures;  ///< Those that the suite keeps for it.
  bool isTechnical = false;           ///< It only handles a status code.
  /// As the source has it, where amendments have changed `when` or `then`. Both are empty for a
  /// rule that only an amendment has.
  std::optional<RuleText> legacy;
  /// A hash of its COBOL in the source, to which decisions are bound. Empty without a ledger.
  std::string content;
  /// It is unreachable only where numbers hold valid digits, as `reason` then says too.
  bool needsValidData = false;
  std::vector<std::string> setsRemoved;  ///< Those of `removedOutputs` that its action leads to.
  bool setsOnlyRemoved = false;          ///< Its action leads to nothing else.
  RuleArm arm;

  bool operator==(const InventoryRule&) const = default;
};

struct Constant {
  std::string reference;
  std::string value;         ///< As COBOL writes it.
  bool isDescribed = false;  ///< It is too long to show, and `value` only says how long.

  bool operator==(const Constant&) const = default;
};

enum class SideStatus : uint8_t { Exercised, Unreachable, Unreached };

struct BoundarySide {
  std::string name;  ///< `below`, `at`, `above`, a declared value, ...; unique in its boundary.
  SideStatus status = SideStatus::Unreached;
  std::string fixture;          ///< The one that exercises it.
  bool shows = false;           ///< The difference reaches an output.
  Reason reason;                ///< Why it is not exercised, or does not show.
  bool needsValidData = false;  ///< As a rule's.

  bool operator==(const BoundarySide&) const = default;
};

/// The name of the side that lies exactly on a threshold.
inline constexpr const char* atThreshold = "at";

struct Boundary {
  std::string id;
  std::string rule;
  BoundaryKind kind = BoundaryKind::Threshold;
  std::string text;
  std::string file;
  uint32_t line = 0;
  std::vector<BoundarySide> sides;
  std::string item;  ///< The receiver of a store, where `text` has more than its name.

  bool operator==(const Boundary&) const = default;
};

/// `B3.below`, as a fixture's `boundaries` names a side.
std::string sideId(const Boundary& boundary, const BoundarySide& side);
/// Some side is exercised, and each other is exercised or proved unreachable.
bool isExercised(const Boundary& boundary);

struct Finding {
  FindingKind kind = FindingKind::Hazard;
  std::string text;
  std::string rule;
  std::string file;
  uint32_t line = 0;
  std::optional<Object> given;
  std::string subject;  ///< The declared value that no WHEN names.

  bool operator==(const Finding&) const = default;
};

/// A row of a constant table that no fixture uses, or a cell whose change no fixture shows.
struct TableGap {
  uint32_t row = 0;    ///< From 1, through all the rows of any outer table. 0 for every row.
  std::string column;  ///< Empty for a whole row.
  SideStatus status = SideStatus::Unreached;
  Reason reason;

  bool operator==(const TableGap&) const = default;
};

struct ConstantTable {
  std::string name;
  std::string file;
  uint32_t line = 0;
  uint32_t rows = 0;
  uint32_t rowsUsed = 0;
  uint32_t cells = 0;       ///< Of the rows that are used, in the columns that the program reads.
  uint32_t cellsShown = 0;  ///< Changing one of these fails a fixture.
  std::vector<TableGap> gaps;

  bool operator==(const ConstantTable&) const = default;
};

/// Two rules that feed one output, and that no ordinary fixture shows together.
struct OpenPair {
  std::string first;
  std::string second;
  /// Exercised if a fixture fires both, but does not show both.
  SideStatus status = SideStatus::Unreached;
  Reason reason;

  bool operator==(const OpenPair&) const = default;
};

/// What some amendments are proved to leave as it was, for valid data.
struct AmendmentProof {
  std::vector<uint32_t> entries;  ///< Their numbers in the ledger.
  std::vector<std::string> rules;
  bool keepsOtherAnswers = false;   ///< Of inputs that fire none of `rules`, before or after.
  bool needsNoEarlierCall = false;  ///< That holds only until an earlier call has fired one.
  std::vector<std::string> keptOutputs;
  bool isAssuming = false;  ///< It holds within the configuration's assumptions.

  bool operator==(const AmendmentProof&) const = default;
};

struct Inventory {
  std::string decision;
  std::string source;               ///< Relative to the inventory file.
  std::string sourceHash;           ///< That of the suite that was generated with it.
  std::vector<std::string> inputs;  ///< Keys.
  std::vector<std::string> outputs;
  std::vector<Constant> constants;
  std::vector<std::string> assumptions;  ///< The configuration's `assume`.
  std::vector<InventoryRule> rules;
  std::vector<Boundary> boundaries;
  std::vector<Finding> findings;
  uint32_t lastRuleNumber = 0;  ///< The highest ever given, so that no id is used again.
  /// The 88-levels that the rules test or set, each with what it means: `WS-TIER = 'B' OR 'P'`.
  std::vector<Constant> conditionNames;
  std::string ledgerHash;  ///< That of the suite's `ledger`.
  /// The configuration's `inputs.remove` and `outputs.remove`.
  std::vector<std::string> removedInputs;
  std::vector<std::string> removedOutputs;
  Trees trees;  ///< Of the COBOL in its rules, boundaries and condition names.
  std::vector<ConstantTable> tables;
  uint32_t pairsShown = 0;  ///< Pairs of rules that feed one output, and show in one fixture.
  std::vector<OpenPair> openPairs;
  std::optional<AmendmentProof> amendmentProof;  ///< Of all those in force, against the source.
  Outline outline;                               ///< Of the source, without amendments.

  bool operator==(const Inventory&) const = default;
};

/// 4 for `R4`; 0 for an id that does not start so.
uint32_t numberOfRule(std::string_view id);

/// Rules or fixtures, each under its id.
template <class All>
auto indexById(All& all) {
  std::map<std::string_view, decltype(all.data())> index;
  for (auto& one : all) index[one.id] = &one;
  return index;
}

bool isFirstLook(const Inventory& inventory);
/// Makes an unreachable rule unreached, and takes out the finding that it can never fire.
void withdrawProof(Inventory& inventory, InventoryRule& rule, ReasonKind why);

Names namesOf(RuleStatus any);
Names namesOf(SideStatus any);
Names namesOf(ArmKind any);
Names namesOf(BoundaryKind any);
Names namesOf(FindingKind any);
Names namesOf(PartKind any);

Value toValue(const AmendmentProof& proof);
Value toValue(const std::vector<Boundary>& boundaries);
Value toValue(const std::vector<Finding>& findings);
/// Throws an InputError with the place of what is malformed.
Inventory readInventory(const std::filesystem::path& path);
void writeInventory(const std::filesystem::path& path, const Inventory& inventory);
/// It does not match its seal, or has none. Throws an InputError if it is no JSON object.
bool isInventoryEdited(const std::filesystem::path& path);

}  // namespace cobeq::formats
