// A decision as the plain data of the inventory and the suite.
#pragma once

#include <vector>

#include "cobeq/decision/decision.hpp"
#include "cobeq/suite/inventory.hpp"
#include "cobeq/suite/suite.hpp"

namespace cobeq::decision {

/// Gives each rule the id that its anchor has in `earlier`, and each new rule an id that no rule
/// has ever had.
void keepRuleIds(Decision& decision, const suite::Inventory& earlier);

/// All of the rule that the source alone decides, but for `when`, which can be long.
suite::InventoryRule describeRule(const Decision& decision, RuleId rule);

std::vector<suite::Constant> describeConstants(const Decision& decision);

/// The decision's name, keys, constants and whole rules, in the order of `decision.rules`.
suite::Inventory inventoryOf(const Decision& decision);

/// The inputs and outputs, each once, in the order of storage.
std::vector<suite::FieldRecord> describeFields(const Decision& decision);

/// The fields of its files' records, and the values of its requests and their replies.
std::vector<suite::FieldRecord> describeRecordFields(const Decision& decision);

/// In the order of its ports.
std::vector<suite::SqlStatement> describeSql(const Decision& decision);

}  // namespace cobeq::decision
