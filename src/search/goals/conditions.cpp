// The boundaries that conditions name: thresholds, codes, classes and the values of 88-levels.
#include <algorithm>
#include <set>

#include "cobeq/front/program/reference.hpp"
#include "goals/plan.hpp"

namespace cobeq::search {
namespace {

using program::ExprKind;
using program::Origin;
using program::Predicate;
using program::Test;
using prove::Side;

bool isFixed(const Planning& planning, program::ExprId id) {
  const program::Expr& expr = planning.program.exprs[id];
  return expr.kind <= ExprKind::Zero ||
         (expr.kind == ExprKind::Read &&
          planning.isConstant(planning.program.places[expr.place].item));
}

/// The step of the finer side that varies. A quotient, which has none, takes a hundredth of the
/// other's.
int stepScaleOf(const Planning& planning, const Predicate& predicate) {
  constexpr int finest = 18;
  int varying = INT32_MIN;
  int coarse = 0;
  for (const program::ExprId side : {predicate.left, predicate.right}) {
    const int scale = scaleOf(planning.program, side);
    if (scale <= finest) coarse = std::max(coarse, scale);
    if (!isFixed(planning, side)) varying = std::max(varying, scale);
  }
  return varying > finest ? coarse + 2 : std::max(varying, 0);
}

Goal sideOf(const Planning& planning, const Predicate& predicate, Want want) {
  const program::Program& program = planning.program;
  Goal goal{.site = predicate.branch, .aim = AtTest{want}, .fault = Fault::Invert};
  if (want == Want::True || want == Want::False) {
    goal.name = want == Want::True ? "true" : "false";
    goal.message = {Says::Is, {predicate.text, goal.name}};
    goal.needs = {want == Want::True ? Side::True : Side::False};
    return goal;
  }
  const bool dated =
      planning.usage.isDate(predicate.left) || planning.usage.isDate(predicate.right);
  goal.aim = AtTest{want, stepScaleOf(planning, predicate), dated};
  goal.name = want == Want::Below   ? "below"
              : want == Want::At    ? formats::atThreshold
              : want == Want::Above ? "above"
                                    : "other";
  goal.needs = want == Want::Beside ? std::vector{Side::Below, Side::Above}
                                    : std::vector{want == Want::Below ? Side::Below
                                                  : want == Want::At  ? Side::At
                                                                      : Side::Above};
  const Says relation = want == Want::At       ? Says::Exactly
                        : want == Want::Beside ? Says::OtherThan
                        : want == Want::Below  ? Says::JustBelow
                                               : Says::JustAbove;
  goal.message = {
      relation,
      {program::toText(program, predicate.left), program::toText(program, predicate.right)}};
  if (!predicate.conditionName.empty())
    goal.message = {Says::ForName, {say(goal.message), predicate.conditionName}};
  return goal;
}

void planRelation(Planning& planning, const Predicate& predicate) {
  const bool isEquality = predicate.test == Test::Equal || predicate.test == Test::NotEqual;
  const bool isRelation = predicate.test <= Test::GreaterOrEqual;
  std::vector<Want> wants{Want::True, Want::False};
  if (isEquality) wants = {Want::At, Want::Beside};
  if (predicate.test == Test::Less) wants = {Want::Below, Want::At, Want::Above};
  if (predicate.test == Test::Greater) wants = {Want::Above, Want::At, Want::Below};
  if (predicate.test == Test::LessOrEqual) wants = {Want::At, Want::Above, Want::Below};
  if (predicate.test == Test::GreaterOrEqual) wants = {Want::At, Want::Below, Want::Above};
  // The inside of a range is not at its end, and a loop's counter passes there anyway.
  if (predicate.origin == Origin::ConditionName || predicate.inLoop) wants.resize(2);
  const BoundaryId boundary = planning.addBoundary(predicate.branch,
                                                   isEquality   ? BoundaryKind::Equality
                                                   : isRelation ? BoundaryKind::Threshold
                                                                : BoundaryKind::Class,
                                                   predicate.text);
  GoalId first;
  for (const Want want : wants) {
    Goal goal = sideOf(planning, predicate, want);
    if (want == wants[1]) goal.sibling = first;
    const GoalId id = planning.addSide(boundary, std::move(goal));
    if (!first) first = id;
  }
}

/// A value of an 88-level as the subject's units, or its bytes in base 256.
std::optional<Integer> valueOf(const program::Program& program, const program::Place& subject,
                               program::ExprId id) {
  const program::Expr& expr = program.exprs[id];
  const storage::Format& format = program.formats[subject.format];
  if (format.isNumeric()) {
    if (expr.kind != ExprKind::Number && expr.kind != ExprKind::Zero) return std::nullopt;
    return expr.number.cutTo(format.scale).units;
  }
  const bool repeats = expr.kind == ExprKind::Repeat || expr.kind == ExprKind::Zero;
  if (expr.bytes.empty() || subject.size > 15 ||
      format.category == storage::Category::NumericEdited)
    return std::nullopt;
  Integer packed;
  for (size_t at = 0; at < subject.size; ++at) {
    const bool pads = !repeats && at >= expr.bytes.size();
    packed = packed * 256 + (pads ? program.dialect().codePage.of(' ')
                                  : static_cast<uint8_t>(expr.bytes[at % expr.bytes.size()]));
  }
  return packed;
}

/// Every value that the subject's 88-levels declare, and one that none does. Where the subject is
/// an input and this is its first test, they are owed; elsewhere many cannot occur.
void planDeclaredValues(Planning& planning, const Predicate& predicate, bool isFirstTest) {
  constexpr size_t mostAtLaterTests = 8;
  const program::Program& program = planning.program;
  const program::Place& place = program.places[program.exprs[predicate.left].place];
  const bool hasStorage = program.regions[place.region].section != program::Section::Linkage ||
                          std::ranges::count(planning.decision.interface.visible, place.region) > 0;
  if (!place.isFixed() || !hasStorage) return;
  const Span span = reachOf(place);
  const bool isOwed =
      isFirstTest && std::ranges::any_of(planning.space.slots(), [&](const Slot& slot) {
        return slot.home.overlaps(span) && !slot.row;
      });
  AtValue undeclared{
      {.region = place.region, .offset = place.offset, .size = place.size, .format = place.format},
      {},
      false};
  std::vector<Goal> sides;
  std::set<Integer> seen;
  for (const program::ConditionName& name : program.items[place.item].conditionNames) {
    for (const program::ValueRange& range : name.values) {
      const auto low = valueOf(program, place, range.low);
      const auto high = range.high ? valueOf(program, place, range.high) : low;
      if (!low || !high) return;
      undeclared.ranges.push_back({*low, *high});
      for (const auto& [value, expr] : {std::pair(*low, range.low), std::pair(*high, range.high)}) {
        if (!seen.insert(value).second) continue;
        const std::string text = program::toText(program, expr);
        sides.push_back({.aim = AtValue{undeclared.subject, {{value, value}}, true, name.name},
                         .name = text,
                         .message = {Says::Declared, {place.text, text, name.name}}});
      }
    }
  }
  sides.push_back(
      {.aim = undeclared, .name = "undeclared", .message = {Says::Undeclared, {place.text}}});
  if (!isFirstTest && sides.size() > mostAtLaterTests) return;
  const BoundaryId boundary =
      planning.addBoundary(predicate.branch, BoundaryKind::Values, place.text);
  planning.plan.boundaries[boundary].isRulesOwn = false;
  for (Goal& side : sides) {
    side.purpose = isOwed ? Purpose::Boundary : Purpose::Extra;
    side.site = predicate.branch;
    side.fault = isFirstTest ? Fault::None : Fault::Invert;
    planning.addSide(boundary, std::move(side));
  }
}

bool continuesList(const Predicate& before, const Predicate& predicate) {
  return before.origin == Origin::ConditionName && predicate.origin == Origin::ConditionName &&
         before.conditionName == predicate.conditionName && before.location == predicate.location;
}

}  // namespace

void planConditions(Planning& planning) {
  const program::Program& program = planning.program;
  std::vector<const Predicate*> live;
  for (const Predicate& predicate : program.predicates) {
    if (planning.isLive(predicate.branch)) live.push_back(&predicate);
  }
  BoundaryId list;
  std::set<program::ItemId> tested;
  for (size_t at = 0; at < live.size(); ++at) {
    const Predicate& predicate = *live[at];
    const bool startsList = at == 0 || !continuesList(*live[at - 1], predicate);
    if (startsList) list = {};
    if (predicate.origin == Origin::Internal || predicate.origin == Origin::Phrase) continue;
    if (predicate.origin == Origin::Written || predicate.test != Test::Equal) {
      planRelation(planning, predicate);
    } else {
      if (!list)
        list = planning.addBoundary(predicate.branch, BoundaryKind::ConditionName,
                                    predicate.conditionName);
      Goal side = sideOf(planning, predicate, Want::At);
      side.name = program::toText(program, predicate.right);
      const auto& sides = planning.plan.boundaries[list].sides;
      if (std::ranges::none_of(
              sides, [&](GoalId id) { return planning.plan.goals[id].name == side.name; })) {
        planning.addSide(list, std::move(side));
      }
      if (at + 1 == live.size() || !continuesList(predicate, *live[at + 1])) {
        Goal other = sideOf(planning, predicate, Want::False);
        other.message = {Says::DoesNotHold, {predicate.conditionName}};
        other.sibling = planning.plan.boundaries[list].sides.front();
        planning.addSide(list, std::move(other));
      }
    }
    if (predicate.origin == Origin::ConditionName && startsList &&
        program.exprs[predicate.left].kind == ExprKind::Read) {
      planDeclaredValues(
          planning, predicate,
          tested.insert(program.places[program.exprs[predicate.left].place].item).second);
    }
  }
}

}  // namespace cobeq::search
