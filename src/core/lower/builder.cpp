#include "lower/builder.hpp"

#include <algorithm>

namespace cobeq::core {

Tracked Builder::yield(Step step, const Integer& low, const Integer& high) {
  const solver::TermId term = terms_.variable({.low = low, .high = high}, low);
  stepOfTerm_.resize(terms_.size());
  stepOfTerm_[term.index] = add(std::move(step));
  return {terms_, term};
}

StepId Builder::stepOf(const Tracked& value) {
  const solver::TermId term = value.termIn(terms_);
  stepOfTerm_.resize(terms_.size());
  return stepOf(term);
}

StepId Builder::stepOf(solver::TermId id) {
  if (!id) return {};
  StepId& step = stepOfTerm_[id.index];
  if (step) return step;
  const solver::Term& term = terms_[id];
  if (term.op == solver::Operator::Constant) return step = add(Constant{term.value});
  return step = add(Arithmetic{term.op, stepOf(term.a), stepOf(term.b), stepOf(term.c)});
}

StepId Builder::conditionOf(const Tracked& truth) {
  return isNever(negation(truth)) ? StepId() : stepOf(truth);
}

void Builder::hook(Hook::Kind kind, const Tracked& value, program::PlaceId place,
                   const Tracked& shift) {
  Hook hook{.kind = kind, .value = stepOf(value), .place = place};
  if (place) hook.shift = stepOf(shift);
  hook.before = StepId(code_.steps.size());
  code_.hooks.push_back(hook);
}

storage::UnitRange Builder::rangeOf(const Tracked& value) const {
  if (!value.isSymbolic()) return {value.value, value.value};
  return {terms_[value.term].low, terms_[value.term].high};
}

int Builder::digitsOf(const Tracked& value) const {
  const storage::UnitRange range = rangeOf(value);
  return std::max(range.low.digitCount(), range.high.digitCount());
}

Code Builder::finish(StepId result) {
  if (terms_.isApproximate()) throw Inexpressible{};
  code_.result = result;
  return std::move(code_);
}

}  // namespace cobeq::core
