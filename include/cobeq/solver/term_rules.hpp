// What every store of terms goes by: the interval of a result, and the rewrites that shorten a
// term.
#pragma once

#include "cobeq/solver/term.hpp"

namespace cobeq::solver {

/// Holds every result of the operator, which is not Constant, Variable or Opaque.
Range intervalOf(Operator op, RangeView a, RangeView b, RangeView c);

/// `Terms` has `operator[]` with a term's `op`, `a`, `b` and `c`, `rangeOf`, `constant` and `make`.
/// No rewrite here looks through a sum, so what is learnt of a sum stays attached to it.
template <class Terms, class TermId>
class Simplifier {
 public:
  explicit Simplifier(Terms& terms) : terms_(terms) {}

  /// A shorter term of the same value, or none. A constant factor or addend comes last.
  TermId simplify(Operator op, TermId a, TermId b, TermId c) {
    switch (op) {
      case Operator::Add:
        return is(b, 0) ? a : TermId();
      case Operator::Multiply:
        return is(b, 1) ? a : TermId();
      case Operator::Subtract:
        return a == b ? terms_.constant(0) : is(b, 0) ? a : TermId();
      case Operator::Divide:
      case Operator::Remainder:
        return division(op, a, b);
      case Operator::Concatenate:
        return is(a, 0) ? b : TermId();
      case Operator::Choose:
        if (isConstant(a)) return is(a, 0) ? c : b;
        return b == c ? b : TermId();
      case Operator::Equal:
      case Operator::Less:
        return a == b ? terms_.constant(op == Operator::Equal ? 1 : 0) : TermId();
      case Operator::And:
        if (isConstant(b)) return is(b, 0) ? b : a;
        if (isConstant(a)) return is(a, 0) ? a : b;
        return a == b ? a : TermId();
      case Operator::Not:
        return terms_[a].op == Operator::Not ? terms_[a].a : TermId();
      default:
        return {};
    }
  }

 private:
  bool isConstant(TermId id) const { return terms_[id].op == Operator::Constant; }
  bool is(TermId id, int value) const { return isConstant(id) && terms_.rangeOf(id).low == value; }
  bool isPositiveConstant(TermId id) const {
    return id && isConstant(id) && terms_.rangeOf(id).low > 0;
  }
  TermId with(Operator op, TermId a, const Integer& b) {
    return terms_.make(op, a, terms_.constant(b));
  }

  /// Parts of operands are copied before anything is made, since making can move the store.
  TermId division(Operator op, TermId a, TermId b) {
    const bool quotient = op == Operator::Divide;
    if (quotient ? is(b, 1) : terms_.rangeOf(a).magnitude() < terms_.rangeOf(b).low) return a;
    if (!isPositiveConstant(b)) return {};
    const Integer divisor = terms_.rangeOf(b).low;
    const Operator shape = terms_[a].op;
    const TermId first = terms_[a].a;
    const TermId second = terms_[a].b;
    if (splitsExactly(terms_, terms_[a])) {
      const TermId third = terms_[a].c;
      const Integer radix = terms_.rangeOf(third).low;
      if (divisor == radix) return quotient ? first : second;
      if ((divisor % radix).isZero()) {
        const TermId rest = with(op, first, divisor / radix);
        return quotient ? rest : terms_.make(Operator::Concatenate, rest, second, third);
      }
    }
    if (!isPositiveConstant(second)) return {};
    const Integer factor = terms_.rangeOf(second).low;
    if (shape == Operator::Divide && quotient) return with(op, first, factor * divisor);
    if (shape == Operator::Remainder && !quotient && (factor % divisor).isZero()) {
      return terms_.make(op, first, b);
    }
    if (shape != Operator::Multiply) return {};
    if ((factor % divisor).isZero()) {
      return quotient ? with(Operator::Multiply, first, factor / divisor) : terms_.constant(0);
    }
    return quotient && (divisor % factor).isZero() ? with(op, first, divisor / factor) : TermId();
  }

  Terms& terms_;
};

}  // namespace cobeq::solver
