// A decision by its outcomes, for a reader who knows no COBOL: how each output comes about.
#pragma once

#include <map>

#include <string>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/formats/inventory.hpp"

namespace cobeq::report {

struct CaseRow {
  std::vector<std::string> cells;  ///< One for each of its table's `columns`.
  std::vector<std::string> rules;
};

/// Statements that differ only in their values. Each of those is a letter in `action`, and a
/// column.
struct DecisionTable {
  std::string action;
  std::vector<std::string> when;  ///< What all its rows have in common.
  std::vector<std::string> columns;
  std::vector<CaseRow> rows;
  std::vector<std::string> comments;  ///< The source's own words, the commonest first.
};

/// An output, a request, or a working value on which those depend.
struct Outcome {
  std::string name;
  std::string about;
  bool isWorkingValue = false;
  std::vector<std::string> when;  ///< What all its tables have in common.
  std::vector<std::string> comments;
  std::vector<DecisionTable> tables;  ///< In the order in which they apply.
};

struct ValueTable {
  std::string name;
  std::vector<std::string> columns;
  std::vector<std::vector<std::string>> rows;
};

/// How the decision's rules are spread. Each is in one count.
struct RuleCounts {
  size_t shown = 0;
  size_t steering = 0;
  size_t idle = 0;
  size_t technical = 0;
  size_t dead = 0;
  size_t unseen = 0;
};

struct Outcomes {
  std::string decision;
  std::vector<std::string> common;  ///< What a step means by "the common conditions".
  std::vector<Outcome> all;         ///< Each working value follows the first outcome that uses it.
  std::vector<ValueTable> constants;
  RuleCounts counts;
  bool isComplete = true;
};

/// With the decision's inventory, it leaves out the rules that are proved unreachable for any data.
Outcomes outcomesOf(const analysis::Decision& decision,
                    const formats::Inventory* inventory = nullptr);

/// For each rule's id: the comments on its paragraph, on the tests that it is written in, and on
/// its statements.
std::map<std::string, std::vector<std::string>> commentsOfRules(const analysis::Decision& decision);

/// Keeps the outcomes and constant tables that have all the words, in any letter case.
void keepMatches(Outcomes& reading, std::string_view words);

/// `894 rules: 400 are in the tables, ...`.
std::string countsInWords(const RuleCounts& counts);
/// How to read the tables.
std::string_view guideToOutcomes();

std::string toPlainText(const Outcomes& reading);
/// The tables one below the other, without a byte order mark.
std::string toCsv(const Outcomes& reading);
formats::Object toJson(const Outcomes& reading);

}  // namespace cobeq::report
