// An entry point under test: its rules, its interface, and the flow of control between them.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "cobeq/analysis/interface.hpp"
#include "cobeq/front/program/program.hpp"

namespace cobeq::analysis {

using GuardId = Id<struct GuardTag>;
using RuleId = Id<struct RuleTag>;

/// A list of arms, last first. Rules share the starts of their lists, which after a chain of early
/// exits would otherwise grow with the square of the source.
struct Guard {
  program::ArmId arm;
  GuardId before;
};

struct Rule {
  std::string id;      ///< `R4`.
  std::string anchor;  ///< Program, paragraph, normalised condition, arm and ordinal.
  /// It fires when this arm is entered. None for the one rule of a decision without any other,
  /// which fires on every run.
  program::ArmId arm;
  GuardId guard;                          ///< See `guardsOf` and `whenOf`.
  std::vector<std::string> then;          ///< Its statements, but for IF and EVALUATE.
  std::vector<program::StatementId> via;  ///< Its paragraph's PERFORMs, if there are several.
  bool isTechnical = false;               ///< It only handles a status code.
};

/// The first bytes of each visible region, before `given` is put in.
struct RegionImage {
  program::RegionId region;
  storage::Bytes bytes;
  std::vector<bool> isSet;
};

class KeyIndex;
struct Ports;

struct Decision {
  std::string name;
  std::shared_ptr<const program::Program> program;
  program::InstructionId start;
  uint32_t entry = 0;  ///< Of a whole program: which of the main unit's `entries` it starts at.
  /// The range that is performed; none for a whole program.
  program::ParagraphId first;
  program::ParagraphId last;

  Store<RuleId, Rule> rules;    ///< In source order.
  uint32_t lastRuleNumber = 0;  ///< The highest that any of its rules has ever had.
  Store<program::ArmId, RuleId> ruleOfArm;
  Store<GuardId, Guard> guards;
  /// The control-flow graph leads to it from `start`, whatever the conditions on the way. This is
  /// sound: an instruction that is not `connected` cannot run.
  Store<program::InstructionId, bool> connected;
  /// The nearest instruction that lies on every path to it, through PERFORMs and CALLs.
  Store<program::InstructionId, program::InstructionId> dominator;

  Interface interface;
  std::shared_ptr<const Ports> ports;
  /// LINKAGE as `INITIALIZE ... WITH FILLER` leaves it, and other regions at their VALUE, with each
  /// input as INITIALIZE leaves it.
  std::vector<RegionImage> blank;
  std::shared_ptr<const KeyIndex> keys;  ///< For `assignmentsOf`.
};

/// The arms of branching statements that lie on every path to the rule, in order, then its own.
std::vector<program::ArmId> guardsOf(const Decision& decision, RuleId rule);
/// Their outcomes: the rule's path condition.
std::vector<std::string> whenOf(const Decision& decision, RuleId rule);

/// Those that the arm owns; without an arm, all of the source's that the decision can run.
std::vector<program::StatementId> statementsOf(const Decision& decision, program::ArmId arm);
/// An IF or EVALUATE, which does nothing but choose among its arms.
bool onlyChooses(const program::Statement& statement);

/// Bytes that `given` puts into a region.
struct Assignment {
  program::RegionId region;
  uint32_t offset = 0;
  storage::Bytes bytes;
};

/// Resolves each key of `given` that does not start with `$`: an alias, or a reference in any
/// letter case to any elementary item of the interface, through any view. A key that names an
/// item outside the interface is ignored. An unknown name, a value that does not fit, and two keys
/// that contradict each other are errors.
std::variant<std::vector<Assignment>, FieldError> assignmentsOf(const Decision& decision,
                                                                const formats::Object& given);

}  // namespace cobeq::analysis
