#include "cobeq/solver/term.hpp"

#include <algorithm>
#include <utility>

#include "cobeq/base/mixed.hpp"
#include "cobeq/solver/term_rules.hpp"

namespace cobeq::solver {
namespace {

bool isHuge(const Integer& bound) {
  return !bound.fitsInt64() && bound.abs() > Integer::powerOfTen(400);
}

uint64_t hashOf(Operator op, TermId a, TermId b, TermId c, uint32_t index) {
  return TermTable<TermId>::hashOf(uint64_t{index} << 8 | static_cast<uint8_t>(op), a, b, c);
}

}  // namespace

void Terms::clear() {
  terms_.clear();
  variables_.clear();
  variableTerms_.clear();
  calls_.clear();
  table_.clear();
  approximate_ = false;
}

TermId Terms::find(Operator op, TermId a, TermId b, TermId c, uint32_t index) const {
  return table_.find(hashOf(op, a, b, c, index), [&](TermId id) {
    const Term& known = terms_[id];
    return known.op == op && known.a == a && known.b == b && known.c == c && known.index == index;
  });
}

TermId Terms::add(Term term) {
  const uint64_t hash = term.op == Operator::Constant
                            ? term.shape
                            : hashOf(term.op, term.a, term.b, term.c, term.index);
  const TermId id = terms_.add(std::move(term));
  table_.add(hash, id);
  return id;
}

TermId Terms::constant(const Integer& value) {
  const uint64_t hash = value.hash();
  const TermId known =
      table_.find(hash, [&](TermId id) { return isConstant(id) && terms_[id].value == value; });
  return known ? known : add({.value = value, .low = value, .high = value, .shape = hash});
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
    return find(Operator::Opaque, {}, {}, {}, at);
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
  if (const TermId known = find(op, a, b, c, 0)) return known;
  if (const TermId simpler = Simplifier<Terms, TermId>(*this).simplify(op, a, b, c)) return simpler;
  if (const TermId simpler = regroup(op, a, b)) return simpler;

  const Term& first = terms_[a];
  const Term& second = terms_[b ? b : a];
  const Term& third = terms_[c ? c : a];
  auto [low, high] = intervalOf(op, rangeOf(a), rangeOf(b ? b : a), rangeOf(c ? c : a));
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

/// Gathers constants, so that a counter's term stays short however often it is stepped.
TermId Terms::regroup(Operator op, TermId a, TermId b) {
  if (!b || !isConstant(b)) return {};
  if (op == Operator::Subtract) return make(Operator::Add, a, constant(-terms_[b].value));
  const Operator shape = terms_[a].op;
  const TermId inner = terms_[a].a;
  const TermId outer = terms_[a].b;
  if (!outer || !isConstant(outer)) return {};
  if (shape == op && (op == Operator::Add || op == Operator::Multiply)) {
    return make(op, inner, constant(apply(op, terms_[outer].value, terms_[b].value, {})));
  }
  if (op != Operator::Equal || shape != Operator::Add) return {};
  return make(op, inner, constant(terms_[b].value - terms_[outer].value));
}

}  // namespace cobeq::solver
