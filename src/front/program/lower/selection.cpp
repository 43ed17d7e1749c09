// IF and EVALUATE.
#include "lower/conditions.hpp"

namespace cobeq::program {
namespace {

using syntax::SelectionKind;

/// What a subject or object is true or false by; nothing if it is a value.
std::optional<Logic> truthOf(UnitContext& unit, const syntax::Selection& selection) {
  if (selection.kind == SelectionKind::True) return Logic();
  if (selection.kind == SelectionKind::False) return negation({});
  const bool isCondition = selection.kind == SelectionKind::Condition ||
                           (selection.value && isConditionName(unit, *selection.value));
  if (!isCondition || !selection.condition) return std::nullopt;
  return logicOf(unit, *selection.condition);
}

Logic bothOrNeither(const syntax::Selection& subject, const Logic& subjectTruth,
                    const syntax::Selection& object, const Logic& objectTruth) {
  if (subject.kind == SelectionKind::True) return objectTruth;
  if (subject.kind == SelectionKind::False) return negation(objectTruth);
  if (object.kind == SelectionKind::True) return subjectTruth;
  if (object.kind == SelectionKind::False) return negation(subjectTruth);
  return joined(LogicKind::Or,
                {joined(LogicKind::And, {subjectTruth, objectTruth}),
                 joined(LogicKind::And, {negation(subjectTruth), negation(objectTruth)})});
}

Logic valueMatch(const syntax::Expr& subject, const syntax::Selection& object,
                 const syntax::Expr& value) {
  const auto relation = [&](Test test, const syntax::Expr& right) {
    return Logic{.kind = LogicKind::Relation,
                 .left = &subject,
                 .relation = test,
                 .right = &right,
                 .separatePrecision = true,
                 .tokens = right.tokens};
  };
  Logic logic = object.through
                    ? joined(LogicKind::And, {relation(Test::GreaterOrEqual, value),
                                              relation(Test::LessOrEqual, *object.through)})
                    : relation(Test::Equal, value);
  return object.negated ? negation(std::move(logic)) : logic;
}

Logic match(UnitContext& unit, const syntax::Selection& subject, const syntax::Selection& object) {
  std::optional<Logic> subjectTruth = truthOf(unit, subject);
  std::optional<Logic> objectTruth;
  if (subjectTruth || object.kind != SelectionKind::Condition) objectTruth = truthOf(unit, object);
  // A name that is not defined is taken for what the other side calls for, and reported as such.
  if (subjectTruth && !objectTruth && object.condition)
    objectTruth = logicOf(unit, *object.condition);
  const bool isConstant = object.kind == SelectionKind::True || object.kind == SelectionKind::False;
  if (!subjectTruth && isConstant && subject.condition)
    subjectTruth = logicOf(unit, *subject.condition);
  if (subjectTruth && objectTruth)
    return bothOrNeither(subject, *subjectTruth, object, *objectTruth);
  if (!subjectTruth && subject.value && !isConstant) {
    if (objectTruth) return *objectTruth;
    if (object.kind == SelectionKind::Value && object.value) {
      return valueMatch(*subject.value, object, *object.value);
    }
    if (object.condition) return logicOf(unit, *object.condition, &*subject.value);
  }
  return {.kind = LogicKind::Invalid,
          .word = "WHEN " + unit.textOf(object.tokens) + " does not suit its subject",
          .tokens = object.tokens};
}

Logic logicOfWhen(UnitContext& unit, const syntax::Evaluate& evaluate, const syntax::When& when) {
  std::vector<Logic> choices;
  for (const syntax::Choice& choice : when.choices) {
    std::vector<Logic> matches;
    for (size_t at = 0; at < choice.objects.size(); ++at) {
      if (choice.objects[at].kind == SelectionKind::Any) continue;
      matches.push_back(match(unit, evaluate.subjects[at], choice.objects[at]));
    }
    choices.push_back(joined(LogicKind::And, std::move(matches)));
  }
  return joined(LogicKind::Or, std::move(choices));
}

}  // namespace

void lower(Lowering& at, const syntax::If& statement) {
  const Logic logic = logicOf(at.unit, statement.condition);
  const Label otherwise = at.newLabel();
  const Label end = at.newLabel();
  std::vector<std::string> holds;
  std::vector<std::string> fails;
  addOutcome(at.unit, logic, true, holds);
  addOutcome(at.unit, logic, false, fails);
  lowerLogic(at, logic, fallThrough, otherwise);
  at.lowerArm(ArmKind::Then, std::move(holds), &statement.then);
  at.jump(end);
  at.bind(otherwise);
  at.lowerArm(ArmKind::Else, std::move(fails),
              statement.otherwise ? &*statement.otherwise : nullptr);
  at.bind(end);
}

void lower(Lowering& at, const syntax::Evaluate& evaluate) {
  const Label end = at.newLabel();
  std::vector<std::string> earlier;
  size_t count = 0;
  for (const syntax::When& when : evaluate.whens) {
    const Logic logic = logicOfWhen(at.unit, evaluate, when);
    const Label next = at.newLabel();
    std::vector<std::string> outcome = earlier;
    addOutcome(at.unit, logic, true, outcome);
    lowerLogic(at, logic, fallThrough, next);
    at.lowerArm(ArmKind::When, std::move(outcome), &when.block);
    at.jump(end);
    at.bind(next);
    addEarlierWhen(at.unit, logic, ++count, earlier);
  }
  at.lowerArm(ArmKind::Other, std::move(earlier), evaluate.other ? &*evaluate.other : nullptr);
  at.bind(end);
}

}  // namespace cobeq::program
