// The normal form of comparisons and of their conjunctions.
#include <algorithm>

#include "formulas/linear.hpp"

namespace cobeq::solver {

FormulaId Formulas::truthOf(FormulaId a) {
  return a <= always || (*this)[a].isTruth() ? a : negation(equal(a, never));
}

FormulaId Formulas::negation(FormulaId a) {
  a = truthOf(a);
  if (isConstant(a)) return a == never ? always : never;
  if ((*this)[a].form == Form::Not) return (*this)[a].operands[0];
  return add({.form = Form::Not, .operands = {a}});
}

FormulaId Formulas::within(FormulaId a, const Range& range) {
  if (range.low == range.high) return equal(a, constant(range.low));
  const FormulaId isLow = less(a, constant(range.low));
  return both(negation(isLow), less(a, constant(range.high + 1)));
}

FormulaId Formulas::compareWithZero(Form form, FormulaId difference) {
  const Range& range = (*this)[difference].range;
  if (form == Form::Below && (range.high < 0 || range.low >= 0)) return constant(range.high < 0);
  if (form == Form::Equal && (range.low == range.high || !range.contains(0)))
    return constant(range.contains(0));
  const auto [body, factor, offset] = affineOf(difference);
  if (form == Form::Equal)
    return (offset % factor).isZero() ? compareLeaves(form, body, -offset / factor) : never;
  if (factor > 0) return compareLeaves(form, body, -floorDivide(offset, factor));
  return negation(compareLeaves(form, body, floorDivide(offset, -factor) + 1));
}

/// A test of a flag or a code is the condition under which the program has set it so.
FormulaId Formulas::compareLeaves(Form form, FormulaId tree, const Integer& bound) {
  const Formula& formula = (*this)[tree];
  const Operator op = form == Form::Equal ? Operator::Equal : Operator::Less;
  if (formula.isTruth()) return choose(tree, make(op, always, bound), make(op, never, bound));
  if (formula.leaves == 0) return add({.form = form, .operands = {tree, constant(bound)}});
  const FormulaId whenTrue = make(op, formula.operands[1], bound);
  return choose(formula.operands[0], whenTrue, make(op, formula.operands[2], bound));
}

/// Takes from each disjunction what the other truths decide. Returns whether it has changed one.
bool Formulas::simplifyAmong(std::vector<FormulaId>& truths) {
  const auto has = [&](FormulaId id) { return std::ranges::binary_search(truths, id); };
  for (FormulaId& truth : truths) {
    if ((*this)[truth].form != Form::Not) continue;
    const FormulaId denied = (*this)[truth].operands[0];
    if (has(denied)) {
      truth = never;
      return true;
    }
    if ((*this)[denied].form != Form::And) continue;
    std::vector<FormulaId> rest = (*this)[denied].operands;
    if (std::ranges::any_of(rest, [&](FormulaId id) { return has(negation(id)); })) {
      truth = always;
      return true;
    }
    if (std::erase_if(rest, has) > 0) {
      truth = negation(all(rest));
      return true;
    }
  }
  return false;
}

FormulaId Formulas::all(const std::vector<FormulaId>& truths) {
  // A longer conjunction stays whole, so that a long path is not quadratic.
  constexpr size_t longestSpelled = 24;
  std::vector<FormulaId> parts;
  for (const FormulaId given : truths) {
    const FormulaId truth = truthOf(given);
    const Formula& formula = (*this)[truth];
    if (truth == never) return never;
    if (formula.form == Form::And && formula.operands.size() <= longestSpelled) {
      parts.insert(parts.end(), formula.operands.begin(), formula.operands.end());
    } else if (truth != always) {
      parts.push_back(truth);
    }
  }
  std::ranges::sort(parts);
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
  if (parts.size() < 2) return parts.empty() ? always : parts[0];
  if (parts.size() <= 2 * longestSpelled && simplifyAmong(parts)) return all(parts);
  return add({.form = Form::And, .operands = std::move(parts)});
}

FormulaId Formulas::any(std::vector<FormulaId> truths) {
  for (FormulaId& truth : truths) truth = negation(truth);
  return negation(all(truths));
}

}  // namespace cobeq::solver
