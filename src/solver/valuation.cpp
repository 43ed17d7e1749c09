#include "valuation.hpp"

#include <algorithm>

#include "cobeq/base/mapped.hpp"

namespace cobeq::solver {

void Valuation::reset() {
  undoTo(0);
  ++version_;
  if (memo_.size() >= terms_.size()) return;
  memo_.resize(terms_.size());
  stamps_.resize(terms_.size());
}

void Valuation::set(TermId variable, const Integer& value) {
  log_.push_back({variable, value, changed_});
  changed_ |= terms_[variable].groups;
  ++version_;
}

void Valuation::undo() {
  changed_ = log_.back().before;
  log_.pop_back();
  ++version_;
}

void Valuation::undoTo(size_t depth) {
  while (log_.size() > depth) undo();
}

size_t Valuation::timesChanged(TermId variable) const {
  return std::ranges::count(log_, variable, &Step::variable);
}
const Integer& Valuation::operator[](TermId term) {
  if (!touches(term)) return terms_[term].value;
  if (stamps_[term.index] != version_) {
    ++work_;
    memo_[term.index] = compute(term);
    stamps_[term.index] = version_;
  }
  return memo_[term.index];
}

Integer Valuation::compute(TermId id) {
  const Term& term = terms_[id];
  Valuation& value = *this;
  switch (term.op) {
    case Operator::Variable: {
      const auto last = std::ranges::find(log_.rbegin(), log_.rend(), id, &Step::variable);
      return last == log_.rend() ? term.value : last->value;
    }
    case Operator::Opaque: {
      work_ += 60;
      const OpaqueCall& call = terms_.callOf(id);
      return call.function(mapped(call.arguments, [&](TermId one) { return value[one]; }));
    }
    case Operator::Choose:
      return value[value[term.a].isZero() ? term.c : term.b];
    case Operator::And:
      return value[term.a].isZero() ? Integer() : value[term.b];
    default:
      return apply(term.op, value[term.a], value[term.b ? term.b : term.a],
                   value[term.c ? term.c : term.a]);
  }
}

TermId Valuation::firstFalse(std::span<const TermId> truths) {
  work_ += truths.size() / 8;
  for (const TermId truth : truths) {
    if ((*this)[truth].isZero()) return truth;
  }
  return {};
}

std::vector<Change> Valuation::changes() const {
  std::vector<Change> changes;
  for (const Step& step : log_) {
    const VariableId variable(terms_[step.variable].index);
    std::erase_if(changes, [&](const Change& old) { return old.variable == variable; });
    if (step.value != terms_[step.variable].value) changes.push_back({variable, step.value});
  }
  return changes;
}

std::vector<TermId> Valuation::variablesOf(std::span<const TermId> roots) {
  // The walk borrows the stamps, with a version that no value has.
  const uint64_t seen = ++version_;
  ++version_;
  std::vector<TermId> variables;
  std::vector<TermId> open(roots.rbegin(), roots.rend());
  while (!open.empty()) {
    const TermId id = open.back();
    open.pop_back();
    if (!id || std::exchange(stamps_[id.index], seen) == seen) continue;
    const Term& term = terms_[id];
    if (term.op == Operator::Variable) variables.push_back(id);
    if (term.op == Operator::Opaque) {
      const std::vector<TermId>& arguments = terms_.callOf(id).arguments;
      open.insert(open.end(), arguments.rbegin(), arguments.rend());
    }
    open.insert(open.end(), {term.c, term.b, term.a});
  }
  return variables;
}

std::vector<TermId> related(const Terms& terms, std::span<const TermId> truths, Groups& groups) {
  for (Groups before; before != groups;) {
    before = groups;
    for (const TermId truth : truths) {
      if ((terms[truth].groups & groups).any()) groups |= terms[truth].groups;
    }
  }
  std::vector<TermId> found;
  for (const TermId truth : truths) {
    if ((terms[truth].groups & groups).any()) found.push_back(truth);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace cobeq::solver
