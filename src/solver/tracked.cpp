#include "cobeq/solver/tracked.hpp"

#include <algorithm>

namespace cobeq::solver {

Tracked combine(Operator op, const Tracked& a, const Tracked& b) {
  Terms& terms = a.isSymbolic() ? *a.terms : *b.terms;
  const TermId left = a.termIn(terms);
  return {terms, terms.make(op, left, b.termIn(terms))};
}

Tracked choose(const Tracked& condition, const Tracked& whenTrue, const Tracked& whenFalse) {
  if (!condition.isSymbolic()) return condition.isTrue() ? whenTrue : whenFalse;
  Terms& terms = *condition.terms;
  const TermId first = whenTrue.termIn(terms);
  return {terms, terms.make(Operator::Choose, condition.term, first, whenFalse.termIn(terms))};
}

Tracked absolute(const Tracked& a) {
  if (!a.isSymbolic()) return a.value.abs();
  const Tracked negative = less(a, 0);
  return choose(negative, -a, a);
}

Tracked concatenate(const Tracked& high, const Tracked& low, const Integer& radix) {
  if (areConcrete(high, low)) return high.value * radix + low.value;
  Terms& terms = high.isSymbolic() ? *high.terms : *low.terms;
  const TermId first = high.termIn(terms);
  const TermId second = low.termIn(terms);
  return {terms, terms.make(Operator::Concatenate, first, second, terms.constant(radix))};
}

Tracked dayNumber(const Tracked& date) {
  if (!date.isSymbolic()) return apply(Operator::DayNumber, date.value, {}, {});
  return {*date.terms, date.terms->make(Operator::DayNumber, date.term)};
}

Tracked opaque(const Integer& value, std::span<const Tracked> arguments, uint64_t identity,
               OpaqueFunction function) {
  const auto symbolic = std::ranges::find_if(arguments, &Tracked::isSymbolic);
  if (symbolic == arguments.end()) return value;
  Terms& terms = *symbolic->terms;
  OpaqueCall call{identity, std::move(function), {}};
  for (const Tracked& argument : arguments) call.arguments.push_back(argument.termIn(terms));
  return {terms, terms.opaque(std::move(call), value)};
}

}  // namespace cobeq::solver
