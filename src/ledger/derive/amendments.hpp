// From an amendment in the ledger to the program, and from a reviewer's words to such an entry.
#pragma once

#include "cobeq/ledger/apply_ledger.hpp"

namespace cobeq::ledger {

/// Sets `amended` and `reach`, from the entries of `history` that are in force.
void applyAmendments(AppliedLedger& decided, const History& history,
                     const formats::Inventory& earlier);

/// The statements of its `then`, in order.
std::vector<program::StatementId> actionOfRule(const analysis::Decision& decision,
                                               const analysis::Rule& rule);
/// The arm's own condition: of a WHEN, without the earlier ones.
std::string conditionOfArm(const program::Program& program, const program::Arm& arm);
[[noreturn]] void refuseRuleOfAmendment(const std::string& rule);

/// Fills in `statement`, `at` and `was` of an amendment that has its rule, and `then` or `when`.
/// Throws an InputError, with the place in its text, if it does not fit the program as `decided`.
void completeAmendment(const AppliedLedger& decided, const formats::Inventory& inventory,
                       Entry& entry, std::vector<std::string>& warnings);

/// Gives each rule its `content`.
void bindRules(formats::Inventory& inventory);
formats::Inventory boundInventoryOf(const analysis::Decision& decision);

/// The fixture's present answer, to be kept beside another.
inline formats::LegacyAnswer asLegacyAnswer(const formats::Fixture& fixture) {
  return {{}, fixture.expect, fixture.unset, fixture.fires, fixture.restsOn, fixture.platform};
}

/// Adds the source's rules that the amendments have left out of the program.
void addRemovedRules(const AppliedLedger& decided, formats::Inventory& inventory);

}  // namespace cobeq::ledger
