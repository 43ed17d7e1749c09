// Puts the prover's answers on the goals, and passes each on to the goals that it settles too.
#include <map>
#include <mutex>

#include "schedule/search.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;
using program::Test;
using prove::Side;

/// The predicate's outcome on one of its sides.
Side outcomeOn(Test test, Side side) {
  if (side == Side::True || side == Side::False) return side;
  const bool holds =
      side == Side::At
          ? test == Test::Equal || test == Test::LessOrEqual || test == Test::GreaterOrEqual
      : side == Side::Below
          ? test == Test::NotEqual || test == Test::Less || test == Test::LessOrEqual
          : test == Test::NotEqual || test == Test::Greater || test == Test::GreaterOrEqual;
  return holds ? Side::True : Side::False;
}

/// Many goals need one side of one test, and Z3 need not be asked about a side that a run has had.
class SideProofs {
 public:
  SideProofs(const Context& context, const Pool* pool, prove::Depth depth)
      : context_(context), depth_(depth) {
    for (const GoalId id : context.plan.goals.ids()) {
      const Goal& goal = context.plan.goals[id];
      for (const Side side : goal.needs) known_.try_emplace({goal.site, side});
      if (pool == nullptr || !goal.boundary || goal.needs.size() != 1 ||
          !pool->progress[id].merit.isUsable())
        continue;
      const Test test = context.program.predicates[predicateAt(goal.site)].test;
      for (const Side side : {goal.needs.front(), outcomeOn(test, goal.needs.front())})
        known_[{goal.site, side}].occurs = true;
    }
  }

  /// Safe to call from several threads.
  const std::optional<prove::Proof>& of(InstructionId site, Side side) {
    Known& known = known_.at({site, side});
    std::call_once(known.once, [&] {
      if (known.occurs) return;
      known.proof = context_.prover.never(predicateAt(site), side, depth_, context_.effort);
    });
    return known.proof;
  }

 private:
  struct Known {
    bool occurs = false;
    std::once_flag once;
    std::optional<prove::Proof> proof;
  };

  program::PredicateId predicateAt(InstructionId site) const {
    return std::get<program::Branch>(context_.program.instructions[site].operation).predicate;
  }

  const Context& context_;
  prove::Depth depth_;
  std::map<std::pair<InstructionId, Side>, Known> known_;
};

std::optional<prove::Proof> proveGoal(const Context& context, SideProofs& sides, const Goal& goal,
                                      prove::Depth depth) {
  const prove::Prover& prover = context.prover;
  if (goal.purpose == Purpose::Rule) {
    const program::ArmId arm = context.decision.rules[goal.rule].arm;
    if (!arm) return std::nullopt;
    return prover.never(arm, depth, context.effort);
  }
  std::optional<prove::Proof> proof;
  for (const Side side : goal.needs) {
    proof = sides.of(goal.site, side);
    if (!proof) break;
  }
  if (proof || !goal.edit || goal.boundary) return proof;
  return prover.equivalent(goal.site, *goal.edit,
                           depth == prove::Depth::Quick ? 0 : context.effort);
}

using BySide = std::map<std::pair<InstructionId, std::vector<Side>>, prove::Proof>;

/// A mutant that differs on a whole side of its test, and is no fault, shows that nothing on that
/// side can show. It does not show that the side cannot occur.
void passOnToSide(const Context& context, const BySide& impossible, const BySide& harmless,
                  Goal& goal) {
  if (const auto found = impossible.find({goal.site, goal.needs}); found != impossible.end()) {
    goal.setProof(found->second);
  }
  if (!goal.boundary) return;
  const auto& branch = std::get<program::Branch>(context.program.instructions[goal.site].operation);
  const Side outcome =
      outcomeOn(context.program.predicates[branch.predicate].test, goal.needs.front());
  for (const std::vector<Side>& sides : {goal.needs, std::vector{outcome}}) {
    if (const auto found = harmless.find({goal.site, sides}); found != harmless.end())
      goal.hidden = found->second.reason;
  }
}

/// Another arm changes nothing if reversing each test that leads into this one changes nothing.
void passOnToRule(const Context& context, const BySide& harmless, Goal& goal) {
  std::string reason;
  for (const InstructionId source : stepsInto(context.influence, goal.site)) {
    const auto* branch =
        std::get_if<program::Branch>(&context.program.instructions[source].operation);
    if (branch == nullptr) return;
    const auto found =
        harmless.find({source, {branch->whenTrue == goal.site ? Side::True : Side::False}});
    if (found == harmless.end()) return;
    reason = found->second.reason;
  }
  goal.hidden = reason;
}

}  // namespace

void proveImpossible(Context& context, Crew& crew, const std::vector<GoalId>& goalIds,
                     prove::Depth depth, const Pool* pool) {
  Store<GoalId, Goal>& goals = context.plan.goals;
  const program::Program& program = context.program;
  SideProofs sides(context, pool, depth);
  crew.forEach(goalIds.size(), [&](size_t at, Runner&) {
    Goal& goal = goals[goalIds[at]];
    if (!goal.impossible.empty()) return;
    if (const auto proof = proveGoal(context, sides, goal, depth)) goal.setProof(*proof);
  });
  Store<program::ArmId, prove::Proof> deadArms(program.arms.size());
  for (const program::ArmId arm : program.arms.ids()) {
    const analysis::RuleId rule = context.decision.ruleOfArm[arm];
    if (program.arms[arm].kind == program::ArmKind::Calculation) continue;
    deadArms[arm] = rule ? goals[GoalId(rule.index)].proof()
                         : context.prover.never(arm, prove::Depth::Quick).value_or(prove::Proof());
  }
  BySide impossible;
  BySide harmless;
  for (const Goal& goal : goals) {
    const bool movesThreshold = goal.edit && !goal.edit->exprs.empty();
    if (goal.impossible.empty() || goal.needs.empty() || movesThreshold) continue;
    (goal.edit ? harmless : impossible).emplace(std::pair(goal.site, goal.needs), goal.proof());
  }
  for (Goal& goal : goals) {
    if (!goal.impossible.empty()) continue;
    if (goal.purpose == Purpose::Rule) {
      if (goal.fault == Fault::OtherArm) passOnToRule(context, harmless, goal);
      continue;
    }
    if (!goal.needs.empty()) passOnToSide(context, impossible, harmless, goal);
    // These faults lie in storage or in a whole statement, and the site is only one of their
    // places.
    const bool isElsewhereToo =
        goal.edit && (!goal.edit->patches.empty() || goal.edit->operations.size() > 1);
    const program::StatementId statement = program.instructions[goal.site].statement;
    const program::ArmId arm = statement ? program.statements[statement].arm : program::ArmId();
    if (arm && !isElsewhereToo && !deadArms[arm].reason.empty()) goal.setProof(deadArms[arm]);
  }
}

}  // namespace cobeq::search
