// The normal form of sums, products, quotients and choices.
#include <algorithm>
#include <map>
#include <numeric>

#include "formulas/linear.hpp"

namespace cobeq::solver {

Affine Formulas::affineOf(FormulaId id) const {
  const Formula& formula = (*this)[id];
  if (formula.form == Form::Constant) return {{}, 0, formula.range.low};
  if (formula.form != Form::Sum || formula.operands.size() > 1) return {id};
  return {formula.operands[0], formula.coefficients[1], formula.coefficients[0]};
}

Formulas::Linear Formulas::linearOf(FormulaId id) const {
  // A longer sum stays an atom, so that a long loop of additions is not quadratic.
  constexpr size_t longestSum = 200;
  const auto [body, factor, constant] = affineOf(id);
  Linear linear{constant};
  if (!body) return linear;
  const Formula& sum = (*this)[body];
  if (sum.form != Form::Sum || sum.operands.size() > longestSum) {
    linear.parts.emplace_back(body, factor);
    return linear;
  }
  for (size_t at = 0; at < sum.operands.size(); ++at)
    linear.parts.emplace_back(sum.operands[at], sum.coefficients[at + 1] * factor);
  return linear;
}

FormulaId Formulas::formulaOf(Linear linear) {
  std::ranges::sort(linear.parts, {}, &Linear::Part::first);
  Formula sum{.form = Form::Sum, .coefficients = {0}};
  Integer factor;
  for (size_t at = 0; at < linear.parts.size(); ++at) {
    auto& [atom, coefficient] = linear.parts[at];
    if (at + 1 < linear.parts.size() && linear.parts[at + 1].first == atom) {
      linear.parts[at + 1].second += coefficient;
    } else if (!coefficient.isZero()) {
      factor = commonFactor(factor, coefficient);
      sum.operands.push_back(atom);
      sum.coefficients.push_back(coefficient);
    }
  }
  if (sum.operands.empty()) return constant(linear.constant);
  if (sum.coefficients[1] < 0) factor = -factor;
  for (Integer& coefficient : sum.coefficients) coefficient = coefficient / factor;
  const FormulaId body = sum.operands.size() == 1 ? sum.operands[0] : add(std::move(sum));
  if (factor == 1 && linear.constant.isZero()) return body;
  return add({.form = Form::Sum, .operands = {body}, .coefficients = {linear.constant, factor}});
}

Range Formulas::rangeOf(const Linear& linear) const {
  Range range{linear.constant, linear.constant};
  for (const auto& [atom, coefficient] : linear.parts) {
    const Range part = scaled((*this)[atom].range, coefficient);
    range = {range.low + part.low, range.high + part.high};
  }
  return range;
}

std::vector<FormulaId> Formulas::independentParts(FormulaId id) {
  const Linear sum = linearOf(id);
  std::vector<size_t> joined(sum.parts.size());
  std::iota(joined.begin(), joined.end(), 0);
  std::unordered_map<uint32_t, size_t> owners;
  for (size_t at = 0; at < sum.parts.size(); ++at) {
    for (std::vector open{sum.parts[at].first}; !open.empty();) {
      const FormulaId next = open.back();
      open.pop_back();
      if (isConstant(next)) continue;
      const auto [owner, isNew] = owners.try_emplace(next.index, at);
      if (isNew)
        open.insert(open.end(), (*this)[next].operands.begin(), (*this)[next].operands.end());
      if (const size_t other = joined[owner->second]; other != at)
        std::ranges::replace(joined, other, at);
    }
  }
  std::map<size_t, Linear> groups;
  for (size_t at = 0; at < joined.size(); ++at) groups[joined[at]].parts.push_back(sum.parts[at]);
  std::vector<FormulaId> parts;
  parts.reserve(groups.size());
  for (auto& [last, group] : groups) parts.push_back(formulaOf(std::move(group)));
  return parts;
}

FormulaId Formulas::product(FormulaId a, FormulaId b) {
  constexpr size_t mostParts = 12;
  constexpr size_t highestDegree = 16;
  std::array sides{linearOf(a), linearOf(b)};
  if (sides[0].parts.size() * sides[1].parts.size() > mostParts) {
    for (size_t at = 0; at < sides.size(); ++at) {
      const Affine whole = affineOf(at == 0 ? a : b);
      sides[at].parts = {{whole.body, whole.factor}};
    }
  }
  Linear result;
  result.add(sides[0], sides[1].constant);
  result.add({0, sides[1].parts}, sides[0].constant);
  for (const auto& [one, oneFactor] : sides[0].parts) {
    for (const auto& [other, otherFactor] : sides[1].parts) {
      std::vector<FormulaId> factors;
      for (const FormulaId atom : {one, other}) {
        const std::vector<FormulaId>& own = (*this)[atom].operands;
        if ((*this)[atom].form == Form::Product && own.size() < highestDegree) {
          factors.insert(factors.end(), own.begin(), own.end());
        } else {
          factors.push_back(atom);
        }
      }
      std::ranges::sort(factors);
      result.add(linearOf(add({.form = Form::Product, .operands = std::move(factors)})),
                 oneFactor * otherFactor);
    }
  }
  const FormulaId id = formulaOf(std::move(result));
  tighten(id, productOf((*this)[a].range, (*this)[b].range));
  return id;
}

Integer Formulas::commonFactorOf(FormulaId a, FormulaId b) const {
  const Affine one = affineOf(a);
  const Affine other = affineOf(b);
  return commonFactor(commonFactor(one.factor, one.constant),
                      commonFactor(other.factor, other.constant));
}

FormulaId Formulas::dividedBy(FormulaId id, const Integer& factor) {
  const Affine it = affineOf(id);
  return make(Operator::Add,
              make(Operator::Multiply, it.body ? it.body : never, it.factor / factor),
              it.constant / factor);
}

FormulaId Formulas::division(Operator op, FormulaId a, FormulaId b) {
  if (a == never || b == never) return never;
  const Integer factor = commonFactorOf(a, b) * (isConstant(b) && valueOf(b) < 0 ? -1 : 1);
  if (factor != 1) {
    const FormulaId dividend = dividedBy(a, factor);
    const FormulaId result = make(op, dividend, dividedBy(b, factor));
    return op == Operator::Divide ? result : make(Operator::Multiply, result, factor);
  }
  if (const FormulaId simpler =
          !isConstant(b) ? FormulaId() : divisionByConstant(op, a, valueOf(b)))
    return simpler;
  return add(
      {.form = op == Operator::Divide ? Form::Quotient : Form::Remainder, .operands = {a, b}});
}

/// None if it has no simpler form. The divisor is positive.
FormulaId Formulas::divisionByConstant(Operator op, FormulaId a, const Integer& divisor) {
  const Range range = (*this)[a].range;
  if (op == Operator::Divide) {
    // Cutting toward zero is rounding down, from one less than the divisor higher if it is
    // negative.
    const FormulaId lift = choose(less(a, never), constant(divisor - 1), never);
    const FormulaId result = floor(make(Operator::Add, a, lift), divisor);
    tighten(result, {range.low / divisor, range.high / divisor});
    return result;
  }
  if (divisor == 1) return never;
  if (range.low > -divisor && range.high < divisor) return a;
  Linear rest = linearOf(a);
  const size_t dropped = std::erase_if(
      rest.parts, [&](const Linear::Part& it) { return (it.second % divisor).isZero(); });
  if (dropped == 0 || range.low < 0 || rangeOf(rest).low < 0) return {};
  return make(op, formulaOf(std::move(rest)), divisor);
}

/// Multiples of the divisor stand outside, and a quotient within joins it. So a sum is rounded to
/// the same formula, whether its whole parts are added before or after.
FormulaId Formulas::buildFloor(FormulaId a, const Integer& divisor) {
  Linear rest = linearOf(a);
  Linear whole{floorDivide(rest.constant, divisor)};
  rest.constant = floorModulo(rest.constant, divisor);
  Integer factor = divisor;
  for (const auto& [atom, coefficient] : std::exchange(rest.parts, {})) {
    if ((coefficient % divisor).isZero()) {
      whole.parts.emplace_back(atom, coefficient / divisor);
    } else {
      rest.parts.emplace_back(atom, coefficient);
      factor = commonFactor(factor, coefficient);
    }
  }
  if (rest.parts.empty()) return formulaOf(std::move(whole));
  rest.constant = rest.constant / factor;
  for (Linear::Part& part : rest.parts) part.second = part.second / factor;
  const auto isInner = [&](const Linear::Part& it) {
    return it.second == 1 && (*this)[it.first].form == Form::Floor;
  };
  FormulaId part;
  if (std::ranges::count_if(rest.parts, isInner) == 1) {
    const std::vector<FormulaId>& inner =
        (*this)[std::ranges::find_if(rest.parts, isInner)->first].operands;
    std::erase_if(rest.parts, isInner);
    Linear joined = linearOf(inner[0]);
    joined.add(rest, valueOf(inner[1]));
    part = floor(formulaOf(std::move(joined)), divisor / factor * valueOf(inner[1]));
  } else {
    const FormulaId dividend = formulaOf(std::move(rest));
    part = add({.form = Form::Floor, .operands = {dividend, constant(divisor / factor)}});
  }
  whole.add(linearOf(part), 1);
  return formulaOf(std::move(whole));
}

/// What both sides add stands outside, so that conditional additions come to one sum in any order.
FormulaId Formulas::choice(FormulaId truth, FormulaId a, FormulaId b) {
  if (isConstant(truth) || a == b) return truth == never ? b : a;
  if ((*this)[truth].form == Form::Not) return choose((*this)[truth].operands[0], b, a);
  const auto isBoolean = [&](FormulaId id) { return id <= always || (*this)[id].isTruth(); };
  if (isBoolean(a) && isBoolean(b) && !(isConstant(a) && isConstant(b))) {
    if (isConstant(b)) return b == never ? both(truth, a) : either(negation(truth), a);
    if (isConstant(a)) return a == never ? both(negation(truth), b) : either(truth, b);
    return either(both(truth, a), both(negation(truth), b));
  }
  const Linear first = linearOf(a);
  const Linear second = linearOf(b);
  Linear common{second.constant};
  for (const Linear::Part& part : first.parts) {
    const auto found = std::ranges::lower_bound(second.parts, part.first, {}, &Linear::Part::first);
    if (found != second.parts.end() && *found == part) common.parts.push_back(part);
  }
  FormulaId result;
  if (common.parts.empty()) {
    result = plainChoice(truth, a, b);
  } else {
    const FormulaId base = formulaOf(std::move(common));
    const FormulaId one = make(Operator::Subtract, a, base);
    result = make(Operator::Add, base, plainChoice(truth, one, make(Operator::Subtract, b, base)));
  }
  const Range hull = hullOf(rangeGiven(truth, true, a, (*this)[a].range),
                            rangeGiven(truth, false, b, (*this)[b].range));
  if (!hull.isEmpty()) tighten(result, hull);
  return result;
}

/// A common factor stands outside, so that the scale of an item makes no other atom.
FormulaId Formulas::plainChoice(FormulaId truth, FormulaId a, FormulaId b) {
  if (const Integer factor = commonFactorOf(a, b); factor > 1) {
    const FormulaId one = dividedBy(a, factor);
    return make(Operator::Multiply, choose(truth, one, dividedBy(b, factor)), factor);
  }
  if (a == always && b == never) return truth;
  if (a == never && b == always) return negation(truth);
  for (const bool side : {true, false}) {
    const Formula& inner = (*this)[side ? a : b];
    const FormulaId other = side ? b : a;
    if (inner.form != Form::Choose) continue;
    if (inner.operands[0] == truth)
      return side ? choose(truth, inner.operands[1], b) : choose(truth, a, inner.operands[2]);
    // Nested IFs with one outcome are one condition.
    for (const bool taken : {true, false}) {
      if (inner.operands[taken ? 2 : 1] != other) continue;
      const FormulaId outer = side ? truth : negation(truth);
      return choose(both(outer, taken ? inner.operands[0] : negation(inner.operands[0])),
                    inner.operands[taken ? 1 : 2], other);
    }
  }
  return add({.form = Form::Choose, .operands = {truth, a, b}});
}

FormulaId Formulas::magnitude(FormulaId a) {
  const FormulaId isNegative = less(a, never);
  return choose(isNegative, make(Operator::Subtract, never, a), a);
}

}  // namespace cobeq::solver
