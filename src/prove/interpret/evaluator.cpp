// The order of a Code's steps, the runs that leave it early, and its integers.
#include "interpret/evaluator.hpp"

#include <algorithm>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/overloaded.hpp"

namespace cobeq::prove {
namespace {

using core::StepId;

/// Beyond any intermediate result that a compiler keeps.
constexpr int widestDigits = 100;

NodeId eitherOf(Scope& scope, NodeId a, NodeId b) {
  return !a || a == b ? b : !b ? a : scope.either(a, b);
}

/// GnuCOBOL's ADD can carry into the unused first half-byte, which some of its tests then see.
bool mayShowSpareDigit(const Scope& scope, const program::Operation* operation,
                       const storage::Format& format) {
  return operation != nullptr && std::holds_alternative<program::Branch>(*operation) &&
         hasSpareDigit(scope, format) && format.scale == 0;
}

/// Whether the truth is that a DayNumber is not above zero.
bool saysDateIsNone(const core::Code& code, StepId truth) {
  const auto as = [&](StepId id, Operator op) {
    const auto* step = std::get_if<core::Arithmetic>(&code.steps[id]);
    return step != nullptr && step->op == op ? step : nullptr;
  };
  const core::Arithmetic* negation = as(truth, Operator::Not);
  const core::Arithmetic* less = negation != nullptr ? as(negation->a, Operator::Less) : nullptr;
  return less != nullptr && as(less->b, Operator::DayNumber) != nullptr;
}

/// What is no date is taken to give any day or zero. The calendar is too much for Z3.
NodeId dayNumberOf(Scope& scope, NodeId date) {
  const NodeId day = scope.make(Operator::DayNumber, date);
  if (scope.valuesOf(day).low() > 0) return day;
  return scope.memory.derivedNumber({date.index}, {0, lastDayNumber});
}

}  // namespace

Evaluator::Evaluator(Scope& scope, const core::Code& code, const program::Operation* operation)
    : scope_(scope),
      code_(code),
      operation_(operation),
      compute_(std::get_if<program::Compute>(operation)),
      start_(scope.state),
      values_(code.steps.size()) {}

void Evaluator::runFrom(uint32_t first) {
  for (uint32_t at = first; at < code_.steps.size(); ++at) {
    const StepId id(at);
    const Gate gate = gateOf(id);
    if (!gate.passes || scope_.valuesOf(gate.passes).is(1)) {
      perform(id);
      continue;
    }
    const auto goOn = [&] {
      perform(id);
      runFrom(at + 1);
    };
    return scope_.when(gate.passes, goOn, [&] {
      // The gates after this one have had their turn.
      regular_ = regular_ ? scope_.nodes.both(gate.passes, regular_) : gate.passes;
      leave(gate.exit);
    });
  }
  hasEnded_ = true;
  if (operation_ != nullptr && code_.result) relation_.truth = nodeOf(code_.result);
}

/// Which runs get past the step.
Evaluator::Gate Evaluator::gateOf(StepId id) {
  const auto unless = [&](StepId truth) { return scope_.make(Operator::Not, nodeOf(truth)); };
  return std::visit(
      Overloaded{
          [&](const core::Require& it) {
            return Gate{nodeOf(it.truth), Exit::UnknownOrAbend};
          },
          [&](const core::Halt& it) {
            if (it.abend.empty() && saysDateIsNone(code_, it.truth)) {
              scope_.mayHalt = true;
              return Gate();
            }
            return Gate{unless(it.truth), it.abend.empty() ? Exit::UnknownOrAbend : Exit::Abend};
          },
          [&](const core::Guard& it) {
            // The manuals do not say what is left of such a result.
            return it.loss == core::Loss::IntermediateDigits ? Gate{unless(it.truth)} : Gate();
          },
          [&](const core::Digits& it) {
            const Text text = found_[id].text = textOf(it.text);
            const bool isKnown = !text.pieces.empty() && sizeOf(text.pieces) <= longestDigits;
            return Gate{isKnown ? scope_.look(text.pieces, {Aspect::Validity}) : scope_.constant(0),
                        Exit::NotDigits};
          },
          [&](const core::Load& it) {
            if (!mayShowSpareDigit(scope_, operation_, *it.format)) return Gate();
            return Gate{validityOf(scope_, locationOf(it.from), *it.format)};
          },
          [](const auto&) { return Gate(); },
      },
      code_.steps[id]);
}

/// No proof counts on an abend, so such a run is taken to go on with nothing stored.
void Evaluator::leave(Exit exit) {
  scope_.mayHalt = scope_.mayHalt || exit == Exit::Abend || exit == Exit::UnknownOrAbend;
  scope_.state.memory = start_.memory;
  isLost_ = isLost_ || exit != Exit::Abend;
  scope_.state.raised = {};
  if (exit != Exit::Abend && operation_ != nullptr) {
    forgetResults(scope_, *operation_, exit == Exit::NotDigits);
  }
}

void Evaluator::perform(StepId id) {
  using namespace core;
  Value& value = values_[id.index];
  std::visit(
      Overloaded{
          [](const OneOf<Constant, Arithmetic, Guard, Literal, Require, Halt> auto&) {},
          [&](const Load& it) { value = load(id, it); },
          [&](const IsMinusZero& it) { value.node = isMinusZero(it); },
          [&](const Digits&) { value.node = scope_.look(found_[id].text.pieces, {Aspect::Units}); },
          [&](const IsNumeric& it) { value.node = isNumeric(scope_, textOf(it.text), it.format); },
          [&](const InClass& it) { value.node = isInClass(scope_, textOf(it.text), it.members); },
          [&](const Relate& it) { value.node = relate(id, it); },
          [&](const Raised&) {
            if (!scope_.state.raised) scope_.state.raised = scope_.nodes.unknownTruth();
            value.node = scope_.state.raised;
          },
          [&](const core::Offer& it) { offer(it); },
          [&](const Locate& it) {
            found_[id].location = locate(it);
            if (!scope_.program.places[it.place].isFixed()) lastLoad_ = {};
          },
          [&](const Spell& it) { found_[id].text = spell(it); },
          [&](const Translate& it) {
            found_[id].text = translated(scope_, textOf(it.text), it.table);
          },
          [&](const Put& it) { put(it); },
          [&](const Edit& it) { edit(it); },
          [&](const Copy& it) { copy(it); },
          [&](const Fill& it) { fill(scope_, locationOf(it.to), *it.operation); },
          [&](const Raise& it) { raise(it); },
      },
      code_.steps[id]);
}

const Evaluator::Value& Evaluator::valueOf(StepId id) {
  Value& value = values_[id.index];
  if (value.node) return value;
  const core::Step& step = code_.steps[id];
  if (const auto* constant = std::get_if<core::Constant>(&step)) {
    return value = {scope_.constant(constant->value)};
  }
  if (const auto* guard = std::get_if<core::Guard>(&step)) return value = valueOf(guard->truth);
  return value = calculate(std::get<core::Arithmetic>(step));
}

Evaluator::Value Evaluator::calculate(const core::Arithmetic& step) {
  Value result;
  const auto take = [&](StepId id) {
    if (!id) return NodeId();
    const Value operand = valueOf(id);
    if (!result.load) result.load = operand.load;
    return operand.node;
  };
  const NodeId a = take(step.a);
  if (step.op == Operator::Choose && scope_.valuesOf(a).isSingle()) {
    result.node = take(scope_.valuesOf(a).is(0) ? step.c : step.b);
    return result;
  }
  const NodeId b = take(step.b);
  const NodeId c = take(step.c);
  result.node = step.op == Operator::Choose      ? scope_.choose(a, b, c)
                : step.op == Operator::DayNumber ? dayNumberOf(scope_, a)
                                                 : scope_.make(step.op, a, b, c);
  return result;
}

/// The node is in `any` wherever it matters.
NodeId Evaluator::orAny(NodeId stray, NodeId node, const ValueSet& any) {
  if (!any.includes(scope_.valuesOf(node))) node = scope_.nodes.restricted(node, any);
  return stray ? scope_.make(Operator::Choose, stray, scope_.nodes.unknown(any), node) : node;
}

Evaluator::Value Evaluator::load(StepId id, const core::Load& step) {
  const Location& from = locationOf(step.from);
  const Number number = readNumber(scope_, from, *step.format);
  found_[id].text.pieces = number.pieces;
  if (step.punches) punch(scope_, from, *step.format, number);
  anyStray_ = eitherOf(scope_, anyStray_, number.stray);
  found_[id].stray = number.stray;
  lastLoad_ = id;
  return {number.units, id};
}

NodeId Evaluator::isMinusZero(const core::IsMinusZero& step) {
  const Pieces& pieces = found_[step.load].text.pieces;
  const View view = viewOf(*std::get<core::Load>(code_.steps[step.load]).format);
  if (!pieces.empty() && scope_.valuesOf(scope_.look(pieces, view.as(Aspect::Preferred))).is(1)) {
    return scope_.constant(0);
  }
  const NodeId isZero = scope_.make(Operator::Equal, nodeOf(step.load), 0);
  return scope_.make(Operator::And, isZero, scope_.nodes.unknownTruth());
}

/// A stray number that is a whole side gives either outcome by itself.
Relation Evaluator::relateNumbers(const core::Relate& step) {
  const auto unscaled = [&](StepId id) {
    const auto* product = std::get_if<core::Arithmetic>(&code_.steps[id]);
    const bool scales = product != nullptr && product->op == Operator::Multiply &&
                        std::holds_alternative<core::Constant>(code_.steps[product->b]);
    return scales ? product->a : id;
  };
  NodeId stray;
  for (const auto& [id, found] : found_) {
    if (id != unscaled(step.left) && id != unscaled(step.right))
      stray = eitherOf(scope_, stray, found.stray);
  }
  Relation result{Operands::Numbers, nodeOf(step.left), nodeOf(step.right), step.scale};
  if (!stray) return result;
  const Integer far = Integer::powerOfTen(widestDigits) + scope_.valuesOf(result.left).magnitude() +
                      scope_.valuesOf(result.right).magnitude();
  result.left = orAny(stray, result.left, {-far, far});
  result.right = orAny(stray, result.right, {-far, far});
  return result;
}

/// Only a Branch's own relation is looked into.
NodeId Evaluator::relate(StepId id, const core::Relate& step) {
  if (id != code_.result) return scope_.nodes.unknownTruth();
  if (step.isText) {
    const Text left = textOf(step.left);
    relation_ = relateTexts(scope_, left, textOf(step.right));
  } else {
    relation_ = relateNumbers(step);
  }
  // The truth is made of the sides.
  return scope_.constant(0);
}

Relation Evaluator::relation() const {
  if (!hasEnded_) return {};
  return regular_ ? eitherRelation(scope_, regular_, relation_, {}) : relation_;
}

std::optional<Location> Evaluator::location() const {
  return hasEnded_ && !isLost_ ? std::optional(locationOf(code_.result)) : std::nullopt;
}

Text Evaluator::textOf(StepId id) {
  const core::Step& step = code_.steps[id];
  if (const auto* literal = std::get_if<core::Literal>(&step)) {
    if (literal->repeats) return {.pattern = literal->bytes};
    if (literal->bytes.empty()) return {};
    return {{scope_.memory.literal(literal->bytes, literal->bytes.size())}};
  }
  if (!std::holds_alternative<core::Locate>(step)) return found_[id].text;
  const Location& from = locationOf(id);
  return from.hasSize() ? Text{read(scope_, from)} : Text();
}

Location Evaluator::locate(const core::Locate& step) {
  std::vector<NodeId> indexes;
  indexes.reserve(step.strides.size());
  for (const core::Stride& stride : step.strides) {
    const Value index = valueOf(stride.index);
    const bool isFolded = !index.load && scope_.nodes.isConstant(index.node);
    indexes.push_back(isFolded && anyStray_ ? orAny(anyStray_, index.node, {INT32_MIN, INT32_MAX})
                                            : index.node);
  }
  return locationOfStep(scope_, step, indexes, nodeOf(step.size));
}

program::PlaceId Evaluator::placeOf(StepId id) const {
  const auto* step = std::get_if<core::Locate>(&code_.steps[id]);
  return step != nullptr ? step->place : program::PlaceId();
}

Text Evaluator::spell(const core::Spell& step) {
  const Integer& limit = Integer::powerOfTen(step.digits);
  const NodeId digits = scope_.make(Operator::Remainder, nodeOf(step.magnitude), limit);
  const NodeId units = orAny(anyStray_, digits, {0, limit - 1});
  return {{scope_.memory.number({Aspect::Units}, step.digits, units, validityOfSource())}};
}

void perform(Scope& scope, const program::Operation& operation, std::span<const core::Code> codes) {
  if (codes.empty()) {
    scope.mayHalt = scope.mayHalt || !isHarmlessMove(scope, operation);
    return forgetResults(scope, operation, false);
  }
  const auto run = [&] { Evaluator(scope, codes.front(), &operation).run(); };
  if (codes.size() == 1) return run();
  scope.when(isReading(scope, codes.size()), run,
             [&] { perform(scope, operation, codes.subspan(1)); });
}

Location locate(Scope& scope, program::PlaceId id) {
  const program::Place& place = scope.program.places[id];
  if (place.isFixed()) {
    return locationOfStep(scope, {.place = id, .base = place.offset}, {},
                          scope.constant(place.size));
  }
  if (const std::optional<core::Code>& code = scope.codes.of(id)) {
    const State before = scope.state;
    Evaluator evaluator(scope, *code, nullptr);
    evaluator.run();
    scope.state.raised = before.raised;
    if (std::optional<Location> location = evaluator.location()) return std::move(*location);
  }
  return anywhereInRecord(scope, id);
}

}  // namespace cobeq::prove
