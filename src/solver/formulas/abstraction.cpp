#include "formulas/abstraction.hpp"

#include "formulas/linear.hpp"

namespace cobeq::solver {

Abstraction::Abstraction(z3::context& z3, const Formulas& formulas, Context& context,
                         std::function<bool(FormulaId)> isOpen)
    : z3_(z3),
      formulas_(formulas),
      context_(context),
      isOpen_(std::move(isOpen)),
      solver_(z3, z3::solver::simple()) {}

z3::check_result Abstraction::check(uint32_t resourceLimit) {
  z3::params parameters(z3_);
  parameters.set("rlimit", resourceLimit);
  // The newer arithmetic solver takes thirty times as long to come to the same limit.
  parameters.set("arith.solver", 2U);
  solver_.set(parameters);
  const z3::check_result result = solver_.check();
  if (result == z3::sat) model_ = solver_.get_model();
  return result;
}

uint64_t Abstraction::work() const {
  const z3::stats statistics = solver_.statistics();
  for (unsigned at = 0; at < statistics.size(); ++at) {
    if (statistics.key(at) != "rlimit count") continue;
    return statistics.is_uint(at) ? statistics.uint_value(at)
                                  : static_cast<uint64_t>(statistics.double_value(at));
  }
  return 0;
}

z3::expr Abstraction::truthOf(FormulaId id) {
  return formulas_[id].isTruth() ? translate(id) : translate(id) != 0;
}

z3::expr Abstraction::numberOf(FormulaId id) {
  return formulas_[id].isTruth() ? z3::ite(translate(id), literal(1), literal(0)) : translate(id);
}

z3::expr Abstraction::translate(FormulaId id) {
  if (const auto known = done_.find(id); known != done_.end()) return known->second;
  return done_.emplace(id, build(id)).first->second;
}

z3::expr Abstraction::bounded(const z3::expr& value, const Range& range) {
  // A digest's bounds would only slow the arithmetic down.
  if (range.high != INT64_MAX)
    solver_.add(value >= literal(range.low) && value <= literal(range.high));
  return value;
}

z3::expr Abstraction::call(const std::string& name, const z3::expr_vector& arguments) {
  z3::sort_vector sorts(z3_);
  for (unsigned at = 0; at < arguments.size(); ++at) sorts.push_back(z3_.int_sort());
  return z3_.function(name.c_str(), sorts, z3_.int_sort())(arguments);
}

z3::expr Abstraction::call(const std::string& name, const z3::expr& a, const z3::expr& b) {
  z3::expr_vector arguments(z3_);
  arguments.push_back(a);
  arguments.push_back(b);
  return call(name, arguments);
}

Abstraction::Factor Abstraction::multiply(const Factor& a, const Factor& b) {
  const Range range = productOf(a.range, b.range);
  const z3::expr value = bounded(call("times", a.value, b.value), range);
  solver_.add(value == call("times", b.value, a.value));
  products_.push_back({a, b, value});
  if (a.range.contains(0) || b.range.contains(0)) addTangent(products_.back(), 0, 0);
  return {value, range};
}

z3::expr Abstraction::divide(FormulaId id) {
  const Formula& formula = formulas_[id];
  const Range top = context_.rangeOf(formula.operands[0]);
  const Range bottom = context_.rangeOf(formula.operands[1]);
  z3::expr a = numberOf(formula.operands[0]);
  const z3::expr b = numberOf(formula.operands[1]);
  // The ranges that the context has found need not follow from what is open.
  bounded(a, top);
  if (formula.form == Form::Floor) return bounded(a / b, context_.rangeOf(id));
  if (formulas_.isConstant(formula.operands[1])) {
    if (top.low > -bottom.low && top.high < bottom.low) return a;
    // Z3's remainder is never negative; COBOL's has the dividend's sign.
    return top.low >= 0 ? z3::mod(a, b) : z3::ite(a >= 0, z3::mod(a, b), -z3::mod(-a, b));
  }
  const Range range = formulas_.rangeFrom({.form = Form::Quotient}, std::array{top, bottom});
  const z3::expr quotient = bounded(call("over", a, b), range);
  const z3::expr rest = a - multiply({quotient, range}, {b, bottom}).value;
  const z3::expr size = bottom.low >= 0 ? b : z3::ite(b >= 0, b, -b);
  solver_.add(z3::ite(b == 0, quotient == 0,
                      z3::ite(a >= 0, rest >= 0 && rest < size, rest <= 0 && rest > -size)));
  solver_.add(z3::ite((a >= 0) == (b >= 0), quotient >= 0, quotient <= 0));
  return formula.form == Form::Quotient ? quotient : z3::ite(b == 0, literal(0), rest);
}

/// A quotient that is added or taken away is multiplied out, since Z3 is slow with quotients.
z3::expr Abstraction::compare(const Formula& test) {
  const Formula& body = formulas_[test.operands[0]];
  const bool isSum = body.form == Form::Sum;
  const std::vector<FormulaId> atoms = isSum ? body.operands : std::vector{test.operands[0]};
  z3::expr rest = literal((isSum ? body.coefficients[0] : 0) - formulas_.valueOf(test.operands[1]));
  const Formula* quotient = nullptr;
  bool isAdded = true;
  for (size_t at = atoms.size(); at-- > 0;) {
    const Integer factor = isSum ? body.coefficients[at + 1] : 1;
    if (quotient == nullptr && formulas_[atoms[at]].form == Form::Floor && factor.abs() == 1 &&
        isOpen_(atoms[at])) {
      quotient = &formulas_[atoms[at]];
      isAdded = factor == 1;
    } else {
      const z3::expr part = numberOf(atoms[at]);
      rest = rest + literal(factor) * part;
    }
  }
  if (quotient == nullptr) return test.form == Form::Equal ? rest == 0 : rest < 0;
  const z3::expr divisor = numberOf(quotient->operands[1]);
  const z3::expr over = numberOf(quotient->operands[0]) + divisor * (isAdded ? rest : -rest);
  if (test.form == Form::Equal) return over >= 0 && over < divisor;
  return isAdded ? over < 0 : over >= divisor;
}

/// Operands are translated in statements of their own, so that nothing depends on the compiler's
/// order of evaluation.
z3::expr Abstraction::build(FormulaId id) {
  const Formula& formula = formulas_[id];
  const std::vector<FormulaId>& operands = formula.operands;
  if (formula.form == Form::Constant) return literal(formula.range.low);
  if (formula.form == Form::Variable || !isOpen_(id)) {
    const z3::symbol name = z3_.int_symbol(static_cast<int>(id.index));
    return formula.isTruth() ? z3_.constant(name, z3_.bool_sort())
                             : bounded(z3_.constant(name, z3_.int_sort()), context_.rangeOf(id));
  }
  z3::expr_vector parts(z3_);
  switch (formula.form) {
    case Form::Sum:
      parts.push_back(literal(formula.coefficients[0]));
      for (size_t at = 0; at < operands.size(); ++at) {
        const z3::expr part = numberOf(operands[at]);
        parts.push_back(literal(formula.coefficients[at + 1]) * part);
      }
      return z3::sum(parts);
    case Form::Product: {
      Factor product{numberOf(operands[0]), context_.rangeOf(operands[0])};
      for (const FormulaId operand : std::span(operands).subspan(1))
        product = multiply(product, {numberOf(operand), context_.rangeOf(operand)});
      return product.value;
    }
    case Form::Floor:
    case Form::Quotient:
    case Form::Remainder:
      return divide(id);
    case Form::Choose:
    case Form::Pick: {
      if (const auto taken = context_.decides(operands[0]))
        return numberOf(operands[*taken ? 1 : 2]);
      const z3::expr condition = truthOf(operands[0]);
      const z3::expr first = numberOf(operands[1]);
      return z3::ite(condition, first, numberOf(operands[2]));
    }
    case Form::Digit: {
      const z3::expr number = numberOf(operands[0]);
      return z3::mod(number / literal(Integer::powerOfTen(static_cast<int>(formula.tag / 2))), 10);
    }
    case Form::Apply:
      for (const FormulaId operand : operands) parts.push_back(numberOf(operand));
      return bounded(call("f" + std::to_string(formula.tag), parts), context_.rangeOf(id));
    case Form::Equal:
    case Form::Below:
      return compare(formula);
    case Form::And:
      for (const FormulaId operand : operands) parts.push_back(truthOf(operand));
      return z3::mk_and(parts);
    case Form::Not:
      return !truthOf(operands[0]);
    case Form::Constant:
    case Form::Variable:
      break;
  }
  throw std::logic_error("a formula of no form");
}

Integer Abstraction::solved(const z3::expr& value) {
  const z3::expr number = model_.value().eval(value, true);
  return Integer::parse(Z3_get_numeral_string(z3_, number)).value_or(Integer());
}

void Abstraction::copyChoices(Sample& sample, const std::function<bool(FormulaId)>& isWanted) {
  // In the order of ids, since a function is set for what its operands have come to.
  for (const Form form : {Form::Variable, Form::Apply}) {
    for (const auto& [id, value] : done_) {
      if (formulas_[id].form == form && isWanted(id) &&
          (form != Form::Apply || !formulas_.functionOf(id).evaluate))
        sample.set(id, solved(value));
    }
  }
}

/// The product lies above or below its tangent plane at (a, b), and on it where either is met.
void Abstraction::addTangent(const Product& product, const Integer& a, const Integer& b) {
  const z3::expr x = product.a.value - literal(a);
  const z3::expr y = product.b.value - literal(b);
  const z3::expr gap = product.value - literal(b) * product.a.value - literal(a) * y;
  solver_.add(z3::implies((x >= 0 && y >= 0) || (x <= 0 && y <= 0), gap >= 0));
  solver_.add(z3::implies((x >= 0 && y <= 0) || (x <= 0 && y >= 0), gap <= 0));
}

bool Abstraction::refine(Product& product) {
  constexpr int fewValues = 32;
  const Integer a = solved(product.a.value);
  const Integer b = solved(product.b.value);
  if (solved(product.value) == a * b) return false;
  addTangent(product, a, b);
  addTangent(product, a, product.b.range.low);
  addTangent(product, product.a.range.low, b);
  if (std::exchange(product.isEnclosed, true)) return true;
  for (const Integer& one : {product.a.range.low, product.a.range.high}) {
    for (const Integer& other : {product.b.range.low, product.b.range.high})
      addTangent(product, one, other);
  }
  for (const auto& [few, other] : {std::pair(product.a, product.b), {product.b, product.a}}) {
    if (few.range.high - few.range.low >= fewValues) continue;
    for (Integer value = few.range.low; value <= few.range.high; value += 1) {
      solver_.add(
          z3::implies(few.value == literal(value), product.value == literal(value) * other.value));
    }
    break;
  }
  return true;
}

bool Abstraction::refine() {
  bool isRefined = false;
  for (Product& product : products_) isRefined = refine(product) || isRefined;
  for (const auto& [id, value] : done_) {
    if (formulas_[id].form != Form::Apply || !isOpen_(id) || !formulas_.functionOf(id).evaluate)
      continue;
    std::vector<Integer> arguments;
    z3::expr_vector same(z3_);
    for (const FormulaId operand : formulas_[id].operands) {
      arguments.push_back(solved(numberOf(operand)));
      same.push_back(numberOf(operand) == literal(arguments.back()));
    }
    const Integer right = formulas_.functionOf(id).evaluate(arguments);
    if (solved(value) == right) continue;
    solver_.add(z3::implies(z3::mk_and(same), value == literal(right)));
    isRefined = true;
  }
  return isRefined;
}

}  // namespace cobeq::solver
