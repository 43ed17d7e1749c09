#include "cobeq/solver/term.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/mixed.hpp"

namespace cobeq::solver {
namespace {

using Interval = std::pair<Integer, Integer>;

Integer magnitude(const Term& term) { return std::max(term.low.abs(), term.high.abs()); }

bool isHuge(const Integer& bound) {
  return !bound.fitsInt64() && bound.abs() > Integer::powerOfTen(400);
}

Interval corners(Operator op, const Term& a, const Term& b) {
  const Integer none;
  const std::array<Integer, 4> all{apply(op, a.low, b.low, none), apply(op, a.low, b.high, none),
                                   apply(op, a.high, b.low, none), apply(op, a.high, b.high, none)};
  const auto [low, high] = std::ranges::minmax_element(all);
  return {*low, *high};
}

Interval intervalOf(Operator op, const Term& a, const Term& b, const Term& c) {
  switch (op) {
    case Operator::Add:
      return {a.low + b.low, a.high + b.high};
    case Operator::Subtract:
      return {a.low - b.high, a.high - b.low};
    case Operator::Multiply:
      return corners(op, a, b);
    case Operator::Divide:
      if (b.low.sign() * b.high.sign() > 0) return corners(op, a, b);
      return {a.low >= 0 && b.low >= 0 ? Integer() : -magnitude(a), magnitude(a)};
    case Operator::Remainder: {
      const Integer largest = std::max(magnitude(b) - 1, Integer());
      return {std::clamp(a.low, -largest, Integer()), std::clamp(a.high, Integer(), largest)};
    }
    case Operator::Concatenate:
      return {a.low * c.value + b.low, a.high * c.value + b.high};
    case Operator::Choose:
      return {std::min(b.low, c.low), std::max(b.high, c.high)};
    case Operator::DayNumber:
      return {0, lastDayNumber};
    case Operator::Equal:
      return {0, a.low <= b.high && b.low <= a.high};
    case Operator::Less:
      return {a.high < b.low, a.low < b.high};
    default:
      return {0, 1};
  }
}

/// The low bits, which choose the slot, depend on all of the word.
size_t scramble(uint64_t word) {
  word = (word ^ word >> 32) * 0x9E3779B97F4A7C15U;
  return word ^ word >> 32;
}

size_t hashOf(Operator op, TermId a, TermId b, TermId c, uint32_t index) {
  return scramble(scramble(uint64_t{a.index} << 32 | b.index) +
                  (uint64_t{c.index ^ index} << 8 | static_cast<uint8_t>(op)));
}

/// The slot that holds the term that `matches`, or the empty one where it belongs.
template <class Matches>
TermId& probe(std::vector<TermId>& table, size_t hash, const Matches& matches) {
  for (;; ++hash) {
    TermId& slot = table[hash & (table.size() - 1)];
    if (!slot || matches(slot)) return slot;
  }
}

TermId& slotOfConstant(std::vector<TermId>& table, const Store<TermId, Term>& terms,
                       const Integer& value) {
  return probe(table, scramble(value.hash()), [&](TermId id) {
    return terms[id].op == Operator::Constant && terms[id].value == value;
  });
}

TermId& slotOfShape(std::vector<TermId>& table, const Store<TermId, Term>& terms, Operator op,
                    TermId a, TermId b, TermId c, uint32_t index) {
  return probe(table, hashOf(op, a, b, c, index), [&](TermId id) {
    const Term& known = terms[id];
    return known.op == op && known.a == a && known.b == b && known.c == c && known.index == index;
  });
}

}  // namespace

Integer apply(Operator op, const Integer& a, const Integer& b, const Integer& c) {
  switch (op) {
    case Operator::Add:
      return a + b;
    case Operator::Subtract:
      return a - b;
    case Operator::Multiply:
      return a * b;
    case Operator::Divide:
      return b.isZero() ? b : a / b;
    case Operator::Remainder:
      return b.isZero() ? b : a % b;
    case Operator::Concatenate:
      return a * c + b;
    case Operator::Choose:
      return a.isZero() ? c : b;
    case Operator::DayNumber:
      return dayNumberOfDate(a.toInt64()).value_or(0);
    case Operator::Equal:
      return a == b;
    case Operator::Less:
      return a < b;
    case Operator::And:
      return !a.isZero() && !b.isZero();
    default:
      return a.isZero();
  }
}

bool splitsExactly(const Terms& terms, const Term& term) {
  return term.op == Operator::Concatenate && terms[term.a].low >= 0 && terms[term.b].low >= 0 &&
         terms[term.b].high < terms[term.c].value;
}

void Terms::clear() {
  terms_.clear();
  variables_.clear();
  variableTerms_.clear();
  calls_.clear();
  std::ranges::fill(table_, TermId());
  approximate_ = false;
}

TermId& Terms::slotOf(const Term& term) {
  return term.op == Operator::Constant
             ? slotOfConstant(table_, terms_, term.value)
             : slotOfShape(table_, terms_, term.op, term.a, term.b, term.c, term.index);
}

TermId Terms::add(Term term) {
  if (2 * terms_.size() >= table_.size()) {
    table_.assign(4 * table_.size(), TermId());
    for (const TermId id : terms_.ids()) slotOf(terms_[id]) = id;
  }
  TermId& slot = slotOf(term);
  slot = terms_.add(std::move(term));
  return slot;
}

TermId Terms::constant(const Integer& value) {
  if (const TermId known = slotOfConstant(table_, terms_, value)) return known;
  return add({.value = value, .low = value, .high = value, .shape = value.hash()});
}

TermId Terms::variable(const Variable& variable, const Integer& value, uint64_t shape) {
  Term term{.op = Operator::Variable,
            .index = variables_.add(variable).index,
            .value = value,
            .low = variable.low,
            .high = variable.high,
            .shape = mixed(shape, 1)};
  term.groups.set(variable.group % term.groups.size());
  const TermId id = add(std::move(term));
  variableTerms_.add(id);
  return id;
}

TermId Terms::opaque(OpaqueCall call, const Integer& value) {
  Term term{.op = Operator::Opaque, .value = value};
  // Only recent calls are looked at, so that a loop of calls stays linear.
  for (size_t at = calls_.size() - std::min<size_t>(calls_.size(), 256); at < calls_.size(); ++at) {
    if (calls_[at].identity != call.identity || calls_[at].arguments != call.arguments) continue;
    term.index = at;
    return slotOf(term);
  }
  for (const TermId argument : call.arguments) {
    term.groups |= terms_[argument].groups;
    term.shape = mixed(term.shape ^ call.identity, terms_[argument].shape);
    term.depth = std::max<int>(term.depth, terms_[argument].depth + 1);
  }
  if (term.depth > depthLimit) {
    approximate_ = true;
    return constant(value);
  }
  term.high = std::max(Integer::powerOfTen(80), value.abs());
  term.low = -term.high;
  term.index = calls_.size();
  calls_.push_back(std::move(call));
  return add(std::move(term));
}

TermId Terms::make(Operator op, TermId a, TermId b, TermId c) {
  const bool commutes = op == Operator::Add || op == Operator::Multiply || op == Operator::Equal ||
                        op == Operator::And;
  if (commutes && isConstant(a)) std::swap(a, b);
  if (const TermId known = slotOfShape(table_, terms_, op, a, b, c, 0)) return known;
  if (const TermId simpler = simplify(op, a, b, c)) return simpler;

  const Term& first = terms_[a];
  const Term& second = terms_[b ? b : a];
  const Term& third = terms_[c ? c : a];
  auto [low, high] = intervalOf(op, first, second, third);
  Term term{
      .op = op,
      .depth = static_cast<uint16_t>(std::max({first.depth, second.depth, third.depth}) + 1),
      .a = a,
      .b = b,
      .c = c,
      .value = apply(op, first.value, second.value, third.value),
      .low = std::move(low),
      .high = std::move(high),
      .groups = first.groups | second.groups | third.groups,
      .shape = mixed(mixed(first.shape + static_cast<uint8_t>(op), second.shape), third.shape)};
  if (term.groups.none() || term.low == term.high) return constant(term.value);
  if (term.depth > depthLimit || isHuge(term.low) || isHuge(term.high)) {
    approximate_ = true;
    return constant(term.value);
  }
  return add(std::move(term));
}

bool Terms::is(TermId id, const Integer& value) const {
  return isConstant(id) && terms_[id].value == value;
}

/// Parts of operands are copied before anything is made, since making moves the store.
TermId Terms::simplify(Operator op, TermId a, TermId b, TermId c) {
  const Operator shape = terms_[a].op;
  const TermId inner = terms_[a].a;
  const TermId outer = terms_[a].b;
  const bool constants = b && outer && isConstant(b) && isConstant(outer);
  switch (op) {
    case Operator::Add:
    case Operator::Multiply:
      if (is(b, op == Operator::Add ? 0 : 1)) return a;
      if (shape != op || !constants) return {};
      return make(op, inner, constant(apply(op, terms_[outer].value, terms_[b].value, {})));
    case Operator::Subtract:
      if (a == b) return constant(0);
      return isConstant(b) ? make(Operator::Add, a, constant(-terms_[b].value)) : TermId();
    case Operator::Divide:
    case Operator::Remainder:
      return simplifyDivision(op, a, b);
    case Operator::Concatenate:
      return is(a, 0) ? b : TermId();
    case Operator::Choose:
      if (isConstant(a)) return is(a, 0) ? c : b;
      return b == c ? b : TermId();
    case Operator::Equal:
      if (a == b) return constant(1);
      if (shape != Operator::Add || !constants) return {};
      return make(op, inner, constant(terms_[b].value - terms_[outer].value));
    case Operator::Less:
      return a == b ? constant(0) : TermId();
    case Operator::And:
      if (isConstant(b)) return is(b, 0) ? b : a;
      return a == b ? a : TermId();
    case Operator::Not:
      return shape == Operator::Not ? inner : TermId();
    default:
      return {};
  }
}

TermId Terms::simplifyDivision(Operator op, TermId a, TermId b) {
  if (!isConstant(b) || terms_[b].value <= 0) return {};
  const Integer divisor = terms_[b].value;
  const bool quotient = op == Operator::Divide;
  if (quotient ? divisor == 1 : magnitude(terms_[a]) < divisor) return a;
  const Term left = terms_[a];
  if (splitsExactly(*this, left)) {
    const Integer radix = terms_[left.c].value;
    if (divisor == radix) return quotient ? left.a : left.b;
    if ((divisor % radix).isZero()) {
      const TermId rest = make(op, left.a, constant(divisor / radix));
      return quotient ? rest : make(Operator::Concatenate, rest, left.b, left.c);
    }
  }
  if (!left.b || !isConstant(left.b) || terms_[left.b].value <= 0) return {};
  const Integer factor = terms_[left.b].value;
  if (left.op == Operator::Divide && quotient) return make(op, left.a, constant(factor * divisor));
  if (left.op == Operator::Remainder && !quotient && (factor % divisor).isZero()) {
    return make(op, left.a, b);
  }
  if (left.op != Operator::Multiply) return {};
  if ((factor % divisor).isZero()) {
    return quotient ? make(Operator::Multiply, left.a, constant(factor / divisor)) : constant(0);
  }
  if (quotient && (divisor % factor).isZero()) return make(op, left.a, constant(divisor / factor));
  return {};
}

}  // namespace cobeq::solver
