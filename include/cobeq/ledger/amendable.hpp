// What can be amended of a rule, for a reviewer who writes no COBOL.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/ledger/apply_ledger.hpp"

namespace cobeq::ledger {

/// The text that one amendment replaces, with the amendments in force.
struct AmendablePart {
  bool isCondition = false;
  uint32_t statement = 0;  ///< From 1; 0 for a condition, or for the whole action.
  std::string cobol;
  std::string subject;  ///< What an EVALUATE compares with `cobol`, unless that is TRUE.
  /// Other statements belong to it, so joined to the next part it would not mean the same.
  bool holdsOthers = false;
  bool isLoop = false;  ///< `cobol` is only its head, and an amendment would drop its body.
};

/// The rule's own condition if it has one, and then its action, by statements where it can be.
/// Throws an InputError unless the source has the rule.
std::vector<AmendablePart> amendablePartsOf(const AppliedLedger& decided, const std::string& rule);

/// A threshold, an amount or a code in a part.
struct AmendableValue {
  size_t offset = 0;
  size_t size = 0;
  std::string value;  ///< Text is without its quotes.
  bool isText = false;
  std::string constant;  ///< The name by which the source gives it, if any.
};

std::vector<AmendableValue> valuesIn(std::string_view cobol,
                                     std::span<const formats::Constant> constants);

/// With what a reviewer has `typed` for each of its values. Throws an InputError if that is no
/// amount where one is due, or if nothing changes.
std::string withValues(std::string_view cobol, std::span<const formats::Constant> constants,
                       std::span<const std::string> typed);

/// `4000.00` for `$4,000.00`. Nothing if it is no amount, or could be read in two ways.
std::optional<std::string> plainAmountOf(std::string_view typed);

/// With the keys that the pages show for fields, as far as an amendment reads them back.
std::string withKeysOfFields(const analysis::Decision& decision, const std::string& cobol);

}  // namespace cobeq::ledger
