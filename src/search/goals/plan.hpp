// All the goals of a decision: its rules, the sides of its boundaries, and its mutants.
#pragma once

#include "goals/goal.hpp"
#include "goals/tables.hpp"
#include "input/space.hpp"

namespace cobeq::search {

struct Plan {
  Store<GoalId, Goal> goals;  ///< The rules' come first, in their order.
  Store<BoundaryId, Boundary> boundaries;
  /// The goals whose aim is more than that their site runs.
  Store<program::InstructionId, std::vector<GoalId>> aimedAt;
  std::vector<GoalId> breaches;
  std::vector<ConstantTable> tables;
};

/// Connected, and lowered from a statement of the source.
bool isLive(const analysis::Decision& decision, program::InstructionId instruction);

/// What planning reads, and the plan so far.
struct Planning {
  const analysis::Decision& decision;
  const program::Program& program;
  const Usage& usage;
  const Space& space;
  const prove::Prover& prover;
  uint32_t tableRows = 0;
  Plan plan;

  /// The rule that owns the instruction's statement; for a test, the one that it leads into.
  analysis::RuleId ruleAt(program::InstructionId instruction) const;
  bool isLive(program::InstructionId instruction) const {
    return search::isLive(decision, instruction);
  }
  bool isConstant(program::ItemId item) const;

  BoundaryId addBoundary(program::InstructionId site, BoundaryKind kind, std::string text,
                         std::string item = {});
  GoalId addSide(BoundaryId boundary, Goal goal);
  GoalId add(Goal goal);
};

Plan makePlan(const analysis::Decision& decision, const Usage& usage, const Space& space,
              const prove::Prover& prover, size_t pairs, uint32_t tableRows);

void planConditions(Planning& planning);
void planStores(Planning& planning);
void planInputs(Planning& planning);
void planTables(Planning& planning);
void planRequests(Planning& planning);
void planMutants(Planning& planning);
void planWidthMutants(Planning& planning);
void planLogicMutants(Planning& planning);

source::Location locationOf(const program::Program& program, program::InstructionId instruction);
/// Decimals that an expression can have; more than any item has, if it divides.
int scaleOf(const program::Program& program, program::ExprId expr);

}  // namespace cobeq::search
