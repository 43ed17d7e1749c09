// The value of a formula in one run.
#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/mixed.hpp"
#include "cobeq/solver/refuter.hpp"

namespace cobeq::solver {
namespace {

constexpr int64_t notWorkedOut = INT64_MIN;
constexpr int64_t keptElsewhere = INT64_MIN + 1;

}  // namespace

Integer madeUp(const Range& range, uint64_t hash) {
  const Integer start = std::clamp(Integer(), range.low, range.high);
  const Integer count = range.high - start + 1;
  const Integer& limit = Integer::powerOfTen(1 + static_cast<int>(hash % count.digitCount()));
  return start + Integer(mixed(hash, 1) >> 1) % (count <= 256 ? count : std::min(count, limit));
}

std::unique_ptr<Sample> Sample::variant() const {
  auto other = std::make_unique<Sample>(formulas_, seed_);
  other->chosen_ = chosen_;
  return other;
}

uint64_t Sample::keyOf(FormulaId id) {
  const Formula& formula = formulas_[id];
  uint64_t key = mixed(static_cast<uint8_t>(formula.form), formula.tag);
  for (const FormulaId operand : formula.operands) key = mixed(key, valueOf(operand).hash());
  return key;
}

void Sample::set(FormulaId id, const Integer& value) { chosen_[keyOf(id)] = value; }

Integer Sample::valueOf(FormulaId id) {
  if (formulas_.isConstant(id)) return formulas_.valueOf(id);
  if (id.index / pageSize >= pages_.size()) pages_.resize(formulas_.size() / pageSize + 1);
  std::unique_ptr<Page>& page = pages_[id.index / pageSize];
  if (page == nullptr) (page = std::make_unique<Page>())->fill(notWorkedOut);
  int64_t& word = (*page)[id.index % pageSize];
  if (word != notWorkedOut) return word == keptElsewhere ? large_[id.index] : Integer(word);
  Integer value = compute(id);
  word = value.fitsInt64() ? std::max(value.toInt64(), keptElsewhere) : keptElsewhere;
  if (word == keptElsewhere) large_[id.index] = value;
  return value;
}

Integer Sample::compute(FormulaId id) {
  const Formula& formula = formulas_[id];
  const std::vector<FormulaId>& operands = formula.operands;
  const auto binary = [&](Operator op) {
    return apply(op, valueOf(operands[0]), valueOf(operands[1]), {});
  };
  Integer value = 1;
  switch (formula.form) {
    case Form::Constant:
      return formula.range.low;
    case Form::Variable:
    case Form::Apply: {
      const Function* function = formula.form == Form::Apply ? &formulas_.functionOf(id) : nullptr;
      if (function != nullptr && function->evaluate)
        return function->evaluate(mapped(operands, [&](FormulaId it) { return valueOf(it); }));
      const uint64_t key = keyOf(id);
      if (const auto chosen = chosen_.find(key); chosen != chosen_.end()) return chosen->second;
      return madeUp(function != nullptr ? function->usual.value_or(function->range) : formula.range,
                    mixed(seed_, key));
    }
    case Form::Sum:
      value = formula.coefficients[0];
      for (size_t at = 0; at < operands.size(); ++at)
        value += valueOf(operands[at]) * formula.coefficients[at + 1];
      return value;
    case Form::Product:
      for (const FormulaId operand : operands) value *= valueOf(operand);
      return value;
    case Form::Floor:
      return floorDivide(valueOf(operands[0]), valueOf(operands[1]));
    case Form::Quotient:
      return binary(Operator::Divide);
    case Form::Remainder:
      return binary(Operator::Remainder);
    case Form::Choose:
    case Form::Pick:
      return valueOf(operands[holds(operands[0]) ? 1 : 2]);
    case Form::Digit:
      return floorModulo(
          floorDivide(valueOf(operands[0]), Integer::powerOfTen(static_cast<int>(formula.tag / 2))),
          10);
    case Form::Equal:
      return binary(Operator::Equal);
    case Form::Below:
      return binary(Operator::Less);
    case Form::And:
      return std::ranges::all_of(operands, [&](FormulaId it) { return holds(it); });
    case Form::Not:
      return !holds(operands[0]);
  }
  throw std::logic_error("a formula of no form");
}

}  // namespace cobeq::solver
