#include "z3_bridge.hpp"

#include <z3++.h>

#include <unordered_map>

namespace cobeq::solver {
namespace {

class Translation {
 public:
  Translation(const Terms& terms, const Z3Question& question)
      : terms_(terms), question_(question), solver_(context_, z3::solver::simple()) {}

  Solution ask() {
    z3::params parameters(context_);
    parameters.set("rlimit", question_.resourceLimit);
    // The older arithmetic solver counts its work toward the limit more faithfully.
    if (question_.products != Products::Exact) parameters.set("arith.solver", 2U);
    solver_.set(parameters);
    for (const TermId term : question_.truths) solver_.add(truth(term));
    const z3::check_result result = solver_.check();
    if (result == z3::unknown) return {};
    if (result == z3::unsat) return {held_ ? Verdict::Unknown : Verdict::Unsat, {}};
    Solution solution{Verdict::Sat, {}};
    const z3::model model = solver_.get_model();
    for (const TermId variable : variables_) {
      const z3::expr value = model.eval(translate(variable), true);
      solution.changes.push_back(
          {VariableId(terms_[variable].index),
           Integer::parse(Z3_get_numeral_string(context_, value)).value_or(Integer())});
    }
    return solution;
  }

 private:
  z3::expr literal(const Integer& value) { return context_.int_val(value.toString().c_str()); }
  z3::expr truth(TermId id) { return terms_[id].isTruth() ? translate(id) : translate(id) != 0; }
  z3::expr number(TermId id) {
    return terms_[id].isTruth() ? z3::ite(translate(id), literal(1), literal(0)) : translate(id);
  }

  z3::expr translate(TermId id) {
    if (const auto known = done_.find(id.index); known != done_.end()) return known->second;
    return done_.emplace(id.index, build(id)).first->second;
  }

  z3::expr fresh() { return context_.constant(context_.int_symbol(names_++), context_.int_sort()); }

  z3::expr arbitrary(const Term& term) {
    z3::expr value = fresh();
    solver_.add(value >= literal(term.low) && value <= literal(term.high));
    return value;
  }

  z3::expr hold(TermId id) {
    z3::expr value = literal(terms_[id].value);
    if (terms_[id].op == Operator::Constant) return value;
    held_ = true;
    solver_.add(number(id) == value);
    return value;
  }

  /// Operands are translated in statements of their own, so that names do not depend on the
  /// compiler's order of evaluation.
  z3::expr build(TermId id) {
    const Term& term = terms_[id];
    switch (term.op) {
      case Operator::Constant:
        return literal(term.value);
      case Operator::Variable:
        return variable(id);
      case Operator::Multiply:
        return product(term);
      case Operator::Divide:
      case Operator::Remainder:
        return division(term);
      case Operator::Opaque:
        if (question_.products != Products::Held) return fresh();
        for (const TermId argument : terms_.callOf(id).arguments) hold(argument);
        return literal(term.value);
      case Operator::DayNumber:
        return dayNumberOf(number(term.a));
      case Operator::Not:
        return !truth(term.a);
      case Operator::And: {
        const z3::expr first = truth(term.a);
        return first && truth(term.b);
      }
      case Operator::Choose: {
        const z3::expr condition = truth(term.a);
        const z3::expr first = number(term.b);
        return z3::ite(condition, first, number(term.c));
      }
      case Operator::Equal:
        return equality(term.a, term.b);
      default:
        break;
    }
    const z3::expr a = number(term.a);
    const z3::expr b = number(term.b);
    if (term.op == Operator::Less) return a < b;
    if (term.op == Operator::Concatenate) return a * number(term.c) + b;
    return term.op == Operator::Add ? a + b : a - b;
  }

  z3::expr variable(TermId id) {
    variables_.push_back(id);
    z3::expr value = arbitrary(terms_[id]);
    if (question_.validDates && terms_.variableOf(id).sort == Sort::Date) {
      solver_.add(value == literal(terms_[id].value) ||
                  (value >= 19000101 && value <= 21991231 && isDate(value)));
    }
    return value;
  }

  /// Text is compared a byte at a time, which Z3 finds far easier than one wide number.
  z3::expr equality(TermId a, TermId b) {
    const Term& left = terms_[a];
    const Term& right = terms_[b];
    if (right.op == Operator::Constant) return equalTo(a, right.value);
    if (splitsExactly(terms_, left) && splitsExactly(terms_, right) && left.c == right.c) {
      const z3::expr front = equality(left.a, right.a);
      return front && equality(left.b, right.b);
    }
    const z3::expr first = number(a);
    return first == number(b);
  }

  z3::expr equalTo(TermId id, const Integer& value) {
    const Term& term = terms_[id];
    if (!splitsExactly(terms_, term)) return number(id) == literal(value);
    const z3::expr front = equalTo(term.a, floorDivide(value, terms_[term.c].value));
    return front && equalTo(term.b, floorModulo(value, terms_[term.c].value));
  }

  z3::expr product(const Term& term) {
    if (terms_[term.b].op == Operator::Constant || question_.products == Products::Exact) {
      const z3::expr first = number(term.a);
      return first * number(term.b);
    }
    if (question_.products == Products::Arbitrary) return arbitrary(term);
    // The factor with the wider range is the finer control, and a zero would be no control at all.
    bool holdsFirst = (terms_[term.a].high < terms_[term.b].high) != (question_.variant % 2 == 1);
    if (terms_[holdsFirst ? term.a : term.b].value.isZero()) holdsFirst = !holdsFirst;
    const z3::expr factor = hold(holdsFirst ? term.a : term.b);
    return number(holdsFirst ? term.b : term.a) * factor;
  }

  z3::expr division(const Term& term) {
    const Term& divisor = terms_[term.b];
    const bool isConstant = divisor.op == Operator::Constant;
    if (!isConstant && question_.products == Products::Arbitrary) return arbitrary(term);
    const bool isHeld = isConstant || question_.products == Products::Held;
    z3::expr b = isHeld ? hold(term.b) : number(term.b);
    if (isHeld && divisor.value.isZero()) return b;
    const z3::expr a = number(term.a);
    // Z3's quotient leaves a remainder that is never negative; COBOL's cuts toward zero.
    const z3::expr quotient = terms_[term.a].low >= 0 ? a / b : z3::ite(a >= 0, a / b, -(-a / b));
    const z3::expr result = term.op == Operator::Divide ? quotient : a - quotient * b;
    return isHeld ? result : z3::ite(b == 0, literal(0), result);
  }

  z3::expr isDate(const z3::expr& date) {
    const z3::expr year = date / 10000;
    const z3::expr month = z3::mod(date / 100, 100);
    const z3::expr day = z3::mod(date, 100);
    const z3::expr leap =
        z3::mod(year, 4) == 0 && (z3::mod(year, 100) != 0 || z3::mod(year, 400) == 0);
    const z3::expr isShort = month == 4 || month == 6 || month == 9 || month == 11;
    return date >= 16010101 && date <= 99991231 && month >= 1 && month <= 12 && day >= 1 &&
           day <= z3::ite(month == 2, z3::ite(leap, literal(29), literal(28)),
                          z3::ite(isShort, literal(30), literal(31)));
  }

  /// Counts from 1 March, so that the leap day is a year's last.
  z3::expr dayNumberOf(const z3::expr& date) {
    const z3::expr month = z3::mod(date / 100, 100);
    const z3::expr year = z3::ite(month <= 2, date / 10000 - 1601, date / 10000 - 1600);
    const z3::expr fromMarch = z3::ite(month <= 2, month + 9, month - 3);
    const z3::expr days = year * 365 + year / 4 - year / 100 + year / 400 +
                          (fromMarch * 153 + 2) / 5 + z3::mod(date, 100) - 306;
    return z3::ite(isDate(date), days, literal(0));
  }

  const Terms& terms_;
  const Z3Question& question_;
  z3::context context_;
  z3::solver solver_;
  std::unordered_map<uint32_t, z3::expr> done_;
  std::vector<TermId> variables_;
  int names_ = 0;
  bool held_ = false;
};

}  // namespace

Solution askZ3(const Terms& terms, const Z3Question& question) {
  try {
    return Translation(terms, question).ask();
  } catch (const z3::exception&) {
    return {};  // Z3 reports some exhausted limits by throwing.
  }
}

}  // namespace cobeq::solver
