// Gathers the cases of one outcome into tables, without changing which of them has the last word.
#pragma once

#include "cobeq/report/outcomes.hpp"
#include "outcomes/cases.hpp"

namespace cobeq::report {

/// Fills the outcome's `when`, `comments` and `tables`. The cases are in the order of a run.
void addDecisionTables(const analysis::Decision& decision, const analysis::Steps& steps,
                       const Glossary& glossary, std::vector<Case> cases, Outcome& outcome);

/// The rule that owns the step's statement; none if that stands outside all arms and calculates
/// nothing.
analysis::RuleId ruleOfStep(const analysis::Decision& decision, const analysis::Step& step);

}  // namespace cobeq::report
