// What a formula can be: whatever the variables are, and where some truths hold.
#include <algorithm>

#include "formulas/linear.hpp"

namespace cobeq::solver {
namespace {

Range cornersOf(Operator op, const Range& a, const Range& b) {
  const std::array<Integer, 4> corners{apply(op, a.low, b.low, {}), apply(op, a.low, b.high, {}),
                                       apply(op, a.high, b.low, {}), apply(op, a.high, b.high, {})};
  const auto [low, high] = std::ranges::minmax_element(corners);
  return {*low, *high};
}

Range quotientOf(const Range& a, const Range& b) {
  Range all = b.contains(0) ? Range{0, 0} : Range{1, 0};
  for (const Range& part : {b & Range{b.low, -1}, b & Range{1, b.high}}) {
    if (!part.isEmpty()) all = hullOf(all, cornersOf(Operator::Divide, a, part));
  }
  return all;
}

Range remainderOf(const Range& a, const Range& b) {
  if (b.low > 0 && a.low > -b.low && a.high < b.low) return a;
  const Integer largest = std::max(std::max(b.low.abs(), b.high.abs()) - 1, Integer());
  return {std::clamp(a.low, -largest, Integer()), std::clamp(a.high, Integer(), largest)};
}

/// What is left of `range` for the first operand of a comparison that has that outcome.
Range comparedRange(Form form, const Integer& bound, bool outcome, const Range& range) {
  if (form == Form::Below)
    return range & (outcome ? Range{range.low, bound - 1} : Range{bound, range.high});
  if (outcome) return range & Range{bound, bound};
  return {range.low == bound ? bound + 1 : range.low, range.high == bound ? bound - 1 : range.high};
}

}  // namespace

Range productOf(const Range& a, const Range& b) { return cornersOf(Operator::Multiply, a, b); }

Range Formulas::rangeFrom(const Formula& formula, std::span<const Range> operands) const {
  Range range{1, 1};
  switch (formula.form) {
    case Form::Constant:
    case Form::Variable:
      return formula.range;
    case Form::Sum:
      range = {formula.coefficients[0], formula.coefficients[0]};
      for (size_t at = 0; at < operands.size(); ++at) {
        const Range part = scaled(operands[at], formula.coefficients[at + 1]);
        range = {range.low + part.low, range.high + part.high};
      }
      return range;
    case Form::Product:
    case Form::And:
      for (const Range& operand : operands) range = productOf(range, operand);
      return range;
    case Form::Floor:
      return floorOf(operands[0], operands[1].low);
    case Form::Quotient:
      return quotientOf(operands[0], operands[1]);
    case Form::Remainder:
      return remainderOf(operands[0], operands[1]);
    case Form::Choose:
    case Form::Pick:
      if (operands[0].low == operands[0].high) return operands[operands[0].low.isZero() ? 2 : 1];
      range = hullOf(rangeGiven(formula.operands[0], true, formula.operands[1], operands[1]),
                     rangeGiven(formula.operands[0], false, formula.operands[2], operands[2]));
      return range.isEmpty() ? operands[1] : range;
    case Form::Digit:
      return {0, 9};
    case Form::Apply:
      return functions_[FunctionId(formula.tag)].range;
    case Form::Equal:
    case Form::Below:
      return {comparedRange(formula.form, operands[1].low, false, operands[0]).isEmpty(),
              !comparedRange(formula.form, operands[1].low, true, operands[0]).isEmpty()};
    case Form::Not:
      return scaled(operands[0], -1, 1);
  }
  throw std::logic_error("a formula of no form");
}

Range Formulas::rangeGiven(FormulaId truth, bool outcome, FormulaId id, Range range) const {
  const Formula& test = (*this)[truth];
  if (range.low >= range.high) return range;
  if (test.form == Form::Not) return rangeGiven(test.operands[0], !outcome, id, std::move(range));
  if (test.form == Form::And && outcome) {
    for (const FormulaId part : test.operands) {
      if ((*this)[part].form != Form::And) range = rangeGiven(part, true, id, std::move(range));
    }
  }
  if (test.form != Form::Equal && test.form != Form::Below) return range;
  const auto [body, factor, offset] = affineOf(id);
  if (body != test.operands[0]) return range;
  const Range own =
      comparedRange(test.form, valueOf(test.operands[1]), outcome, (*this)[body].range);
  return own.isEmpty() ? own : range & scaled(own, factor, offset);
}

void Context::narrow(FormulaId id, const Range& range) {
  if (!known_.empty()) known_ = {};
  const auto [fact, isNew] = facts_.try_emplace(id.index, formulas_[id].range);
  replaced_.emplace_back(id, isNew ? std::nullopt : std::optional(fact->second));
  const Range narrower = fact->second & range;
  if (!narrower.isEmpty()) fact->second = narrower;
}

void Context::assume(FormulaId truth, bool outcome) {
  const Formula& formula = formulas_[truth];

  narrow(truth, {outcome, outcome});
  if (formula.form == Form::Not) return assume(formula.operands[0], !outcome);
  if (formula.form == Form::And && outcome) {
    for (const FormulaId part : formula.operands) assume(part);
  } else if (formula.form == Form::Equal || formula.form == Form::Below) {
    const FormulaId body = formula.operands[0];
    const auto fact = facts_.find(body.index);
    narrow(body, comparedRange(formula.form, formulas_.valueOf(formula.operands[1]), outcome,
                               fact != facts_.end() ? fact->second : formulas_[body].range));
  }
}

void Context::undo(size_t mark) {
  if (replaced_.size() > mark) known_ = {};
  for (; replaced_.size() > mark; replaced_.pop_back()) {
    const auto& [id, range] = replaced_.back();
    if (range) {
      facts_[id.index] = *range;
    } else {
      facts_.erase(id.index);
    }
  }
}

const Range& Context::rangeOf(FormulaId id, uint32_t depth) {
  const Formula& formula = formulas_[id];
  if (facts_.empty() || formula.form == Form::Constant) return formula.range;
  if (const auto known = known_.find(id.index); known != known_.end()) return known->second;
  const auto fact = facts_.find(id.index);
  const Range& given = fact != facts_.end() ? fact->second : formula.range;
  if (depth == 0 || given.low == given.high || formula.form == Form::Variable ||
      formula.form == Form::Apply || formula.form == Form::Digit) {
    return given;
  }
  std::vector<Range> operands;
  operands.reserve(formula.operands.size());
  for (const FormulaId operand : formula.operands) operands.push_back(rangeOf(operand, depth - 1));
  const Range range = formulas_.rangeFrom(formula, operands) & given;
  return known_.emplace(id.index, range.isEmpty() ? given : range).first->second;
}

std::optional<bool> Context::decides(FormulaId truth) {
  const Range& range = rangeOf(truth);
  return range.low == range.high ? std::optional(!range.low.isZero()) : std::nullopt;
}

}  // namespace cobeq::solver
