// An integer that may carry the term that computed it. Code written over it runs concretely at
// the cost of plain integers, and symbolically wherever an operand comes from a variable.
#pragma once

#include <concepts>
#include <utility>

#include "cobeq/solver/term.hpp"

namespace cobeq::solver {

struct Tracked {
  Integer value;
  Terms* terms = nullptr;  ///< Null if it is concrete.
  TermId term;

  Tracked() = default;
  Tracked(Integer integer) : value(std::move(integer)) {}
  template <std::integral T>
  Tracked(T integer) : value(integer) {}
  Tracked(Terms& all, TermId id) : value(all[id].value) {
    if (all[id].op == Operator::Constant) return;
    terms = &all;
    term = id;
  }

  bool isSymbolic() const { return terms != nullptr; }
  bool isTrue() const { return !value.isZero(); }
  TermId termIn(Terms& all) const { return terms != nullptr ? term : all.constant(value); }
};

/// At least one operand is symbolic.
Tracked combine(Operator op, const Tracked& a, const Tracked& b);

inline bool areConcrete(const Tracked& a, const Tracked& b) {
  return a.terms == nullptr && b.terms == nullptr;
}
inline Tracked operator+(const Tracked& a, const Tracked& b) {
  return areConcrete(a, b) ? a.value + b.value : combine(Operator::Add, a, b);
}
inline Tracked operator-(const Tracked& a, const Tracked& b) {
  return areConcrete(a, b) ? a.value - b.value : combine(Operator::Subtract, a, b);
}
inline Tracked operator-(const Tracked& a) { return 0 - a; }
inline Tracked operator*(const Tracked& a, const Tracked& b) {
  return areConcrete(a, b) ? a.value * b.value : combine(Operator::Multiply, a, b);
}
inline Tracked operator/(const Tracked& a, const Tracked& b) {
  return areConcrete(a, b) ? a.value / b.value : combine(Operator::Divide, a, b);
}
inline Tracked operator%(const Tracked& a, const Tracked& b) {
  return areConcrete(a, b) ? a.value % b.value : combine(Operator::Remainder, a, b);
}
inline Tracked equal(const Tracked& a, const Tracked& b) {
  return areConcrete(a, b) ? Tracked(a.value == b.value) : combine(Operator::Equal, a, b);
}
inline Tracked less(const Tracked& a, const Tracked& b) {
  return areConcrete(a, b) ? Tracked(a.value < b.value) : combine(Operator::Less, a, b);
}
inline Tracked both(const Tracked& a, const Tracked& b) {
  return areConcrete(a, b) ? Tracked(a.isTrue() && b.isTrue()) : combine(Operator::And, a, b);
}
inline Tracked negation(const Tracked& a) {
  return a.isSymbolic() ? Tracked(*a.terms, a.terms->make(Operator::Not, a.term)) : !a.isTrue();
}
inline Tracked either(const Tracked& a, const Tracked& b) {
  return negation(both(negation(a), negation(b)));
}
inline Tracked lessOrEqual(const Tracked& a, const Tracked& b) { return negation(less(b, a)); }
inline Tracked within(const Tracked& a, const Integer& low, const Integer& high) {
  if (!a.isSymbolic()) return a.value >= low && a.value <= high;
  return low == high ? equal(a, low) : both(lessOrEqual(low, a), lessOrEqual(a, high));
}

Tracked choose(const Tracked& condition, const Tracked& whenTrue, const Tracked& whenFalse);
Tracked absolute(const Tracked& a);
/// `high` followed by the digit or byte `low`.
Tracked concatenate(const Tracked& high, const Tracked& low, const Integer& radix);
/// The day number of YYYYMMDD, or 0 if it is no date.
Tracked dayNumber(const Tracked& date);
/// `value` is `function` of the arguments' values. `identity` tells functions apart.
Tracked opaque(const Integer& value, std::span<const Tracked> arguments, uint64_t identity,
               OpaqueFunction function);

}  // namespace cobeq::solver
