#include "goals/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/analysis/describe.hpp"

namespace cobeq::search {
namespace {

using program::ExprKind;
using program::InstructionId;

bool calculates(const program::Operation& operation) {
  return std::holds_alternative<program::Move>(operation) ||
         std::holds_alternative<program::Fill>(operation) ||
         std::holds_alternative<program::Compute>(operation) ||
         std::holds_alternative<program::String>(operation) ||
         std::holds_alternative<program::Unstring>(operation) ||
         std::holds_alternative<program::Inspect>(operation) ||
         std::holds_alternative<program::Effect>(operation);
}

/// Drops all that the statements of an arm calculate; without one, all that the decision does.
Edit droppingAction(const Planning& planning, program::ArmId arm) {
  const program::Program& program = planning.program;
  const IdRange<InstructionId> range =
      arm ? IdRange<InstructionId>{program.paragraphs[program.arms[arm].paragraph].start.index,
                                   program.paragraphs[program.arms[arm].paragraph].end.index}
          : program.instructions.ids();
  Edit edit;
  for (const InstructionId id : range) {
    if (!planning.isLive(id) || !calculates(program.instructions[id].operation)) continue;
    if (arm && program.statements[program.instructions[id].statement].arm != arm) continue;
    edit.operations.push_back(analysis::dropping(id).operations.front());
  }
  return edit;
}

void planRules(Planning& planning) {
  for (const analysis::RuleId id : planning.decision.rules.ids()) {
    const analysis::Rule& rule = planning.decision.rules[id];
    Goal goal{.purpose = Purpose::Rule,
              .site = rule.arm ? planning.program.arms[rule.arm].enter : planning.decision.start,
              .fault = Fault::OtherArm,
              .rule = id,
              .message = {Says::Fires, {rule.id}}};
    if (!rule.arm || planning.program.arms[rule.arm].kind == program::ArmKind::Calculation) {
      goal.fault = Fault::Edited;
      goal.edit = std::make_shared<Edit>(droppingAction(planning, rule.arm));
    }
    planning.add(std::move(goal));
  }
}

/// Each PERFORM of a paragraph that is performed from several places.
void planPerforms(Planning& planning) {
  std::map<program::ParagraphId, std::vector<InstructionId>> callers;
  for (const InstructionId id : planning.program.instructions.ids()) {
    const auto* perform =
        std::get_if<program::Perform>(&planning.program.instructions[id].operation);
    if (perform != nullptr && planning.isLive(id)) callers[perform->first].push_back(id);
  }
  for (const auto& [paragraph, sites] : callers) {
    if (sites.size() < 2) continue;
    const std::string& name = planning.program.paragraphs[paragraph].name;
    for (const InstructionId site : sites) {
      const std::string& from =
          planning.program.paragraphs[planning.program.instructions[site].paragraph].name;
      planning.addSide(
          planning.addBoundary(site, BoundaryKind::Perform, "PERFORM " + name),
          {.site = site,
           .fault = Fault::Edited,
           .edit = std::make_shared<Edit>(analysis::dropping(site)),
           .name = "performed",
           .message = {from.empty() ? Says::PerformsFromStart : Says::Performs, {name, from}}});
    }
  }
}

void planLoops(Planning& planning) {
  program::StatementId last;
  for (const program::Predicate& predicate : planning.program.predicates) {
    if (!predicate.inLoop || !predicate.left || !planning.isLive(predicate.branch)) continue;
    const program::StatementId id = planning.program.instructions[predicate.branch].statement;
    const program::Statement& statement = planning.program.statements[id];
    if (std::exchange(last, id) == id || statement.verb != "PERFORM") continue;
    const bool testsAfter = statement.text.find("TEST AFTER") != std::string::npos;
    const BoundaryId boundary =
        planning.addBoundary(predicate.branch, BoundaryKind::Loop, statement.text);
    std::set<uint32_t> counts{testsAfter ? 1U : 0U, 1, 2};
    const program::Expr& counter = planning.program.exprs[predicate.left];
    if (counter.kind == ExprKind::Read && predicate.right &&
        planning.program.exprs[predicate.right].kind != ExprKind::Number) {
      const auto rows = planning.usage.rows.find(reachOf(planning.program.places[counter.place]));
      if (rows != planning.usage.rows.end()) counts.insert(rows->second);
    }
    for (const uint32_t passes : counts) {
      const std::string name = fmt::format("{} {}", passes, passes == 1 ? "pass" : "passes");
      const uint32_t tests = passes + (testsAfter ? 0 : 1);
      planning.addSide(boundary, {.purpose = passes > 2 ? Purpose::Boundary : Purpose::Extra,
                                  .site = predicate.branch,
                                  .aim = AtCount{tests},
                                  .fault = tests > 1 ? Fault::Invert : Fault::None,
                                  .name = name,
                                  .message = {Says::Passes, {statement.text, name}}});
    }
  }
}

void planBreaches(Planning& planning, size_t pairs) {
  const auto add = [&](AtBreach aim) {
    planning.plan.breaches.push_back(planning.add({.purpose = Purpose::Extra,
                                                   .site = planning.decision.start,
                                                   .aim = aim,
                                                   .name = "property",
                                                   .message = {Says::BreaksProperty}}));
  };
  for (uint32_t at = 0; at < planning.program.properties.size(); ++at) add({false, at});
  for (uint32_t at = 0; at < pairs; ++at) add({true, at});
}

/// An expression or a place can be shared, as by the WHENs of one subject.
void findEdited(Planning& planning) {
  const program::Program& program = planning.program;
  Store<program::ExprId, std::vector<InstructionId>> ofExprs(program.exprs.size());
  Store<program::PlaceId, std::vector<InstructionId>> ofPlaces(program.places.size());
  for (const InstructionId id : program.instructions.ids()) {
    if (!planning.decision.connected[id]) continue;
    for (const program::ExprId expr : program::exprsOf(program, id)) ofExprs[expr].push_back(id);
    const program::Accesses accesses = program::accessesOf(program, id);
    for (const auto* places : {&accesses.reads, &accesses.writes, &accesses.mayWrite}) {
      for (const program::PlaceId place : *places) ofPlaces[place].push_back(id);
    }
  }
  for (Goal& goal : planning.plan.goals) {
    if (!goal.edit) continue;
    std::set<InstructionId> all;
    if (goal.edit->operations.empty() && goal.edit->patches.empty()) all.insert(goal.site);
    for (const auto& one : goal.edit->operations) all.insert(one.first);
    for (const auto& one : goal.edit->exprs)
      all.insert(ofExprs[one.first].begin(), ofExprs[one.first].end());
    for (const auto& one : goal.edit->places)
      all.insert(ofPlaces[one.first].begin(), ofPlaces[one.first].end());
    goal.edited.assign(all.begin(), all.end());
  }
}

}  // namespace

int scaleOf(const program::Program& program, program::ExprId id) {
  constexpr int endless = 40;
  const program::Expr& expr = program.exprs[id];
  switch (expr.kind) {
    case ExprKind::Number:
      return expr.number.trimmed().scale;
    case ExprKind::Read:
      return program.formatOf(expr.place).category == storage::Category::Float
                 ? endless
                 : program.formatOf(expr.place).scale;
    case ExprKind::Negate:
      return scaleOf(program, expr.left);
    case ExprKind::Add:
    case ExprKind::Subtract:
      return std::max(scaleOf(program, expr.left), scaleOf(program, expr.right));
    case ExprKind::Multiply:
      return scaleOf(program, expr.left) + scaleOf(program, expr.right);
    case ExprKind::Divide: {
      // A divisor of twos and fives leaves a quotient that ends.
      const program::Expr& divisor = program.exprs[expr.right];
      for (int places = 0;
           places < 10 && divisor.kind == ExprKind::Number && !divisor.number.units.isZero();
           ++places) {
        if ((Integer::powerOfTen(places) % divisor.number.units).isZero())
          return std::max(scaleOf(program, expr.left) + places - divisor.number.scale, 0);
      }
      return endless;
    }
    case ExprKind::Power:
      return endless;
    case ExprKind::Function: {
      const std::string& name = expr.function;
      if (name.starts_with("INTEGER") || name.ends_with("INTEGER") || name.starts_with("TEST") ||
          name.ends_with("LENGTH") || name == "MOD" || name.starts_with("ORD"))
        return 0;
      if (name != "MIN" && name != "MAX" && name != "ABS" && name != "SUM" && name != "REM")
        return endless;
      int scale = 0;
      for (const program::ExprId argument : expr.arguments)
        scale = std::max(scale, scaleOf(program, argument));
      return scale;
    }
    default:
      return 0;
  }
}

analysis::RuleId Planning::ruleAt(InstructionId id) const {
  const program::Instruction& instruction = program.instructions[id];
  const auto* branch = std::get_if<program::Branch>(&instruction.operation);
  const program::ArmId owner =
      instruction.statement ? program.statements[instruction.statement].arm : program::ArmId();
  const bool leads =
      branch != nullptr && program.statements[instruction.statement].verb != "PERFORM";
  if (!leads && owner && decision.ruleOfArm[owner]) return decision.ruleOfArm[owner];
  // A statement that no rule owns goes with the next rule, or else with the last.
  for (const InstructionId next :
       IdRange<InstructionId>{id.index, static_cast<uint32_t>(program.instructions.size())}) {
    const auto* enter = std::get_if<program::Enter>(&program.instructions[next].operation);
    if (enter != nullptr && decision.ruleOfArm[enter->arm]) return decision.ruleOfArm[enter->arm];
  }
  return analysis::RuleId(decision.rules.size() - 1);
}

source::Location locationOf(const program::Program& program, InstructionId id) {
  const program::Instruction& instruction = program.instructions[id];
  if (const auto* branch = std::get_if<program::Branch>(&instruction.operation)) {
    if (const source::Location own = program.predicates[branch->predicate].location; own.line != 0)
      return own;
  }
  if (instruction.statement && !program.statements[instruction.statement].lines.empty())
    return program.statements[instruction.statement].lines.front();
  return instruction.paragraph ? program.paragraphs[instruction.paragraph].location
                               : program.mainUnit().location;
}

bool isLive(const analysis::Decision& decision, InstructionId id) {
  const program::Program& program = *decision.program;
  return id && decision.connected[id] && program.instructions[id].statement &&
         !program.units[program.paragraphs[program.instructions[id].paragraph].unit].isBuiltIn;
}

bool Planning::isConstant(program::ItemId item) const {
  return std::ranges::find(decision.interface.constants, item) !=
         decision.interface.constants.end();
}

BoundaryId Planning::addBoundary(InstructionId site, BoundaryKind kind, std::string text,
                                 std::string item) {
  const analysis::RuleId rule = ruleAt(site);
  const program::ArmId arm = decision.rules[rule].arm;
  return plan.boundaries.add(
      {kind,
       std::move(text),
       locationOf(program, site),
       rule,
       arm && program.arms[arm].statement == program.instructions[site].statement,
       {},
       std::move(item)});
}

GoalId Planning::addSide(BoundaryId boundary, Goal goal) {
  goal.boundary = boundary;
  goal.rule = plan.boundaries[boundary].rule;
  return plan.boundaries[boundary].sides.emplace_back(add(std::move(goal)));
}

GoalId Planning::add(Goal goal) {
  if (!goal.rule) goal.rule = ruleAt(goal.site);
  if (!std::holds_alternative<AtSite>(goal.aim))
    plan.aimedAt[goal.site].emplace_back(plan.goals.size());
  return plan.goals.add(std::move(goal));
}

Plan makePlan(const analysis::Decision& decision, const Usage& usage, const Space& space,
              const prove::Prover& prover, size_t pairs, uint32_t tableRows) {
  Planning planning{decision, *decision.program, usage, space, prover, tableRows};
  planning.plan.aimedAt =
      Store<InstructionId, std::vector<GoalId>>(planning.program.instructions.size());
  planRules(planning);
  planConditions(planning);
  planStores(planning);
  planTables(planning);
  planPerforms(planning);
  planLoops(planning);
  planRequests(planning);
  planInputs(planning);
  planMutants(planning);
  planBreaches(planning, pairs);
  findEdited(planning);
  return std::move(planning.plan);
}

}  // namespace cobeq::search
