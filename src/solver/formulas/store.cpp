// Keeps each formula once.
#include <algorithm>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/mixed.hpp"
#include "formulas/linear.hpp"

namespace cobeq::solver {
namespace {

uint64_t hashOfFormula(const Formula& formula) {
  uint64_t hash = mixed(static_cast<uint8_t>(formula.form), formula.tag);
  for (const FormulaId operand : formula.operands) hash = mixed(hash, operand.index);
  for (const Integer& coefficient : formula.coefficients) hash = mixed(hash, coefficient.hash());
  return formula.form == Form::Constant ? mixed(hash, formula.range.low.hash()) : hash;
}

bool isSameFormula(const Formula& a, const Formula& b) {
  return a.form == b.form && a.tag == b.tag && a.operands == b.operands &&
         a.coefficients == b.coefficients &&
         (a.form != Form::Constant || a.range.low == b.range.low);
}

}  // namespace

size_t Formulas::KeyHash::operator()(const std::array<uint32_t, 4>& key) const {
  return mixed(uint64_t{key[0]} << 32 | key[1], uint64_t{key[2]} << 32 | key[3]);
}

Formulas::Formulas(uint64_t limit) : room_(limit) {
  for (int byte = 0; byte <= UINT8_MAX; ++byte) add({.leaves = 1, .range = {byte, byte}});
  dayNumber_ = declare({.range = {0, lastDayNumber}, .evaluate = [](std::span<const Integer> date) {
                          return solver::apply(Operator::DayNumber, date[0], {}, {});
                        }});
}

FormulaId Formulas::add(Formula formula) {
  const uint64_t hash = hashOfFormula(formula);
  for (auto [at, end] = byShape_.equal_range(hash); at != end; ++at) {
    if (isSameFormula((*this)[at->second], formula)) return at->second;
  }
  if (formula.form > Form::Variable) {
    formula.range = rangeFrom(
        formula, mapped(formula.operands, [&](FormulaId id) { return (*this)[id].range; }));
    if (formula.range.low == formula.range.high) return constant(formula.range.low);
  }
  for (const FormulaId operand : formula.operands)
    formula.depth = std::max(formula.depth, (*this)[operand].depth + 1);
  if (formula.form == Form::Choose || formula.form == Form::Pick) {
    constexpr int mostLeaves = 64;
    const int one = (*this)[formula.operands[1]].leaves;
    const int other = (*this)[formula.operands[2]].leaves;
    if (one > 0 && other > 0 && one + other <= mostLeaves) formula.leaves = one + other;
  }
  if (formula.form == Form::Sum && formula.operands.size() == 1)
    formula.leaves = (*this)[formula.operands[0]].leaves;
  if (formula.isTruth()) formula.leaves = 2;
  const uint64_t cost = formula.operands.size() + 1;
  if (cost > room_ || formula.depth > depthLimit) throw TooLarge{};
  room_ -= cost;
  all_.push_back(std::move(formula));
  return byShape_.emplace(hash, FormulaId(all_.size() - 1))->second;
}

void Formulas::tighten(FormulaId id, const Range& range) {
  all_[id.index].range = all_[id.index].range & range;
}

FormulaId Formulas::constant(const Integer& value) {
  if (value >= 0 && value <= UINT8_MAX) return FormulaId(value.toInt64());
  return add({.leaves = 1, .range = {value, value}});
}

FormulaId Formulas::variable(const Range& range) {
  if (range.low == range.high) return constant(range.low);
  return add({.form = Form::Variable, .tag = static_cast<uint32_t>(size()), .range = range});
}

FormulaId Formulas::apply(FunctionId function, std::vector<FormulaId> arguments) {
  const OpaqueFunction& evaluate = functions_[function].evaluate;
  if (evaluate && std::ranges::all_of(arguments, [&](FormulaId id) { return isConstant(id); }))
    return constant(evaluate(mapped(arguments, [&](FormulaId id) { return valueOf(id); })));
  return add({.form = Form::Apply, .tag = function.index, .operands = std::move(arguments)});
}

FormulaId Formulas::digit(FormulaId number, int place, bool isHighest) {
  if (isConstant(number))
    return constant(floorModulo(floorDivide(valueOf(number), Integer::powerOfTen(place)), 10));
  return add({.form = Form::Digit,
              .tag = static_cast<uint32_t>(2 * place + (isHighest ? 1 : 0)),
              .operands = {number}});
}

FormulaId Formulas::pick(FormulaId truth, FormulaId a, FormulaId b) {
  truth = truthOf(truth);
  if (isConstant(truth) || a == b) return truth == never ? b : a;
  if ((*this)[truth].form == Form::Not) return pick((*this)[truth].operands[0], b, a);
  return add({.form = Form::Pick, .operands = {truth, a, b}});
}

FormulaId Formulas::make(Operator op, FormulaId a, FormulaId b, FormulaId c) {
  const auto isKnown = [&](FormulaId id) { return !id || isConstant(id); };
  if (isKnown(a) && isKnown(b) && isKnown(c))
    return constant(solver::apply(op, valueOf(a), valueOf(b ? b : a), valueOf(c ? c : a)));
  const std::array<uint32_t, 4> key{static_cast<uint8_t>(op), a.index, b.index, c.index};
  if (const auto known = made_.find(key); known != made_.end()) return known->second;
  const FormulaId result = build(op, a, b, c);
  made_.emplace(key, result);
  return result;
}

FormulaId Formulas::floor(FormulaId a, const Integer& divisor) {
  const std::array<uint32_t, 4> key{UINT32_MAX, a.index, constant(divisor).index};
  if (const auto known = made_.find(key); known != made_.end()) return known->second;
  const FormulaId result = buildFloor(a, divisor);
  tighten(result, floorOf((*this)[a].range, divisor));
  made_.emplace(key, result);
  return result;
}

FormulaId Formulas::build(Operator op, FormulaId a, FormulaId b, FormulaId c) {
  switch (op) {
    case Operator::Add:
    case Operator::Subtract: {
      const int sign = op == Operator::Add ? 1 : -1;
      Linear sum = linearOf(a);
      sum.add(linearOf(b), sign);
      const FormulaId result = formulaOf(std::move(sum));
      const Range other = scaled((*this)[b].range, sign);
      tighten(result, {(*this)[a].range.low + other.low, (*this)[a].range.high + other.high});
      return result;
    }
    case Operator::Multiply:
      return product(a, b);
    case Operator::Divide:
    case Operator::Remainder:
      return division(op, a, b);
    case Operator::Concatenate:
      return make(Operator::Add, make(Operator::Multiply, a, c), b);
    case Operator::Choose:
      return choice(truthOf(a), b, c);
    case Operator::DayNumber:
      return apply(dayNumber_, {a});
    case Operator::Equal:
    case Operator::Less:
      return compareWithZero(op == Operator::Equal ? Form::Equal : Form::Below,
                             make(Operator::Subtract, a, b));
    case Operator::And:
      return all({a, b});
    case Operator::Not:
      return negation(a);
    case Operator::Constant:
    case Operator::Variable:
    case Operator::Opaque:
      break;
  }
  throw std::logic_error("a formula cannot be made of that operator");
}

}  // namespace cobeq::solver
