// A decision's rules, with their guards, actions and anchors.
#pragma once

#include "cobeq/analysis/decision.hpp"
#include "cobeq/formats/inventory.hpp"
#include "flow/graph.hpp"

namespace cobeq::analysis {

struct Survey;

/// Fills `rules` and `ruleOfArm`, from `connected`.
void findRules(Decision& decision, const FlowGraph& graph);

/// Fills `guards`, and each rule's `guard`. False if a limit left some guards out.
bool findGuards(Decision& decision, const FlowGraph& graph);

formats::RuleArm describeArm(const program::Program& program, const program::Arm& arm);

/// Sets each rule's `isTechnical`. `decision` has its ports. A rule in doubt is not technical.
void markTechnicalRules(Decision& decision, Survey& survey);

}  // namespace cobeq::analysis
