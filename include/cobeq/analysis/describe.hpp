// A decision as the plain data of the inventory and the suite.
#pragma once

#include <span>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::analysis {

/// Gives each rule the id that its anchor has in `earlier`, and each new rule an id that no rule
/// has ever had.
void keepRuleIds(Decision& decision, const formats::Inventory& earlier);

/// All of the rule that the source alone decides, but for `when`, which can be long.
formats::InventoryRule describeRule(const Decision& decision, RuleId rule);

std::vector<formats::Constant> describeConstants(const Decision& decision);
/// The 88-levels that the rules name. One that has two meanings is left out, since a rule's text
/// does not always tell which.
std::vector<formats::Constant> describeConditionNames(
    const program::Program& program, std::span<const formats::InventoryRule> rules);
/// What its VALUE gives it, as a literal. `shift` leads to another row of its table.
std::string firstValueOf(const program::Program& program, program::ItemId item, uint32_t shift = 0);

struct ConstantRows {
  std::string name;
  std::vector<std::string>
      columns;  ///< The row's subscripts, and each constant that the decision reads.
  std::vector<std::vector<std::string>> rows;
};
std::vector<ConstantRows> describeConstantTables(const Decision& decision);

/// The decision's name, keys, constants and whole rules, in the order of `decision.rules`.
formats::Inventory inventoryOf(const Decision& decision);

/// The inputs and outputs, each once, in the order of storage.
std::vector<formats::FieldRecord> describeFields(const Decision& decision);

/// The fields of its files' records, and the values of its requests and their replies.
std::vector<formats::FieldRecord> describeRecordFields(const Decision& decision);

std::vector<formats::TableRecord> describeTables(const Decision& decision);
std::vector<formats::ScriptedRequest> describeScripted(const Decision& decision);

/// In the order of its ports.
std::vector<formats::SqlStatement> describeSql(const Decision& decision);

}  // namespace cobeq::analysis
