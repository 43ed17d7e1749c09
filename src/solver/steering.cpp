#include "steering.hpp"

#include <algorithm>
#include <utility>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/mapped.hpp"

namespace cobeq::solver {
namespace {

const Integer& infinity() { return Integer::powerOfTen(500); }
Range shifted(const Range& range, const Integer& by) { return {range.low + by, range.high + by}; }
Range negated(const Range& range) { return {-range.high, -range.low}; }

/// The x for which x * factor is in `range`.
Range dividedBy(const Range& range, const Integer& factor) {
  if (factor < 0) return dividedBy(negated(range), -factor);
  return {-floorDivide(-range.low, factor), floorDivide(range.high, factor)};
}

/// The x for which x / divisor is in `range`.
Range dividends(const Range& range, const Integer& divisor) {
  if (divisor < 0) return dividends(negated(range), -divisor);
  return {range.low > 0 ? range.low * divisor : (range.low - 1) * divisor + 1,
          range.high < 0 ? range.high * divisor : (range.high + 1) * divisor - 1};
}

/// The greatest common factor g of the two, and an x with value * x = g modulo `modulus`.
std::pair<Integer, Integer> commonFactorAndInverse(Integer value, Integer modulus) {
  Integer inverse = 1;
  Integer other = 0;
  while (!modulus.isZero()) {
    const Integer quotient = value / modulus;
    value = std::exchange(modulus, value - quotient * modulus);
    inverse = std::exchange(other, inverse - quotient * other);
  }
  return {value, inverse};
}

/// Walks from `start` in doubling steps until `function` reaches or passes `wanted`, then bisects.
std::optional<Integer> gallop(const std::function<Integer(const Integer&)>& function,
                              const Integer& start, const Range& domain, const Range& wanted) {
  const auto side = [&](const Integer& x) {
    const Integer y = function(x);
    return static_cast<int>(y > wanted.high) - static_cast<int>(y < wanted.low);
  };
  const int here = side(start);
  for (const int direction : {1, -1}) {
    Integer near = start;
    Integer far = start;
    Integer step = std::max(Integer(1), start.abs() / 64);
    for (int doublings = 0; doublings < 40 && side(far) == here; ++doublings, step *= 3) {
      near = far;
      far = std::clamp(far + step * direction, domain.low, domain.high);
      if (far == near) break;
    }
    if (side(far) == here) continue;
    while ((far - near).abs() > 1) {
      const Integer middle = (far + near) / 2;
      (side(middle) == here ? near : far) = middle;
    }
    if (side(far) == 0) return far;
  }
  return std::nullopt;
}

}  // namespace

bool Steering::inEitherOrder(const Term& term, const Next& first, const Next& second) const {
  const bool swapped = ((query_.variant * 0x9E3779B9U) >> (8 + term.depth % 23) & 1) != 0;
  return swapped ? second() || first() : first() || second();
}

bool Steering::steer(TermId term, const Range& wanted, const Next& next) {
  constexpr int depthLimit = 400;
  const Integer current = values_[term];
  if (wanted.contains(current)) return next();
  if (terms_[term].op == Operator::Constant || depth_ > depthLimit || --steps_ < 0) return false;
  ++depth_;
  values_.count(4);
  const bool reached =
      std::ranges::any_of(bounds_.allowed(term, wanted, current),
                          [&](const Range& part) { return steerInto(term, part, next); });
  --depth_;
  return reached;
}

bool Steering::decide(TermId term, bool truth, const Next& next) {
  return steer(term, {truth, truth}, next);
}

bool Steering::steerInto(TermId id, const Range& range, const Next& next) {
  const Term& term = terms_[id];
  const bool truth = !range.low.isZero();
  switch (term.op) {
    case Operator::Constant:
      return false;
    case Operator::Variable:
      return steerVariable(id, range, next);
    case Operator::Add:
    case Operator::Subtract:
      return steerSum(term, range, next);
    case Operator::Multiply:
      return steerProduct(id, range, next);
    case Operator::Divide:
      return steerQuotient(term, range, next);
    case Operator::Remainder:
      return steerRemainder(term, range, next);
    case Operator::Concatenate:
      return steerDigits(id, range, next);
    case Operator::Opaque:
      return steerOpaque(id, range, next);
    case Operator::Choose: {
      const bool first = !values_[term.a].isZero();
      return steer(first ? term.b : term.c, range, next) ||
             steer(first ? term.c : term.b, range, [&] { return decide(term.a, !first, next); });
    }
    case Operator::DayNumber: {
      if (range.high < 1) return steer(term.a, {0, 0}, next);
      const Range dates{dateOfDayNumber(std::max(range.low, Integer(1)).toInt64()),
                        dateOfDayNumber(range.high.toInt64())};
      const Integer date = values_[term.a] < 16010101 ? Integer(20000101) : values_[term.a];
      const auto nearest = nearestDate(dates, date);
      return nearest && steer(term.a, {*nearest, *nearest}, next);
    }
    case Operator::Equal:
      if (truth) return compare(term.a, term.b, {0, 0}, next);
      return inEitherOrder(
          term,
          [&] {
            return compare(term.a, term.b, {1, infinity()}, next);
          },
          [&] {
            return compare(term.a, term.b, {-infinity(), -1}, next);
          });
    case Operator::Less:
      return compare(term.a, term.b, truth ? Range{-infinity(), -1} : Range{0, infinity()}, next);
    case Operator::And:
      if (truth) return decide(term.a, true, [&] { return decide(term.b, true, next); });
      return inEitherOrder(
          term, [&] { return decide(term.b, false, next); },
          [&] { return decide(term.a, false, next); });
    case Operator::Not:
      return decide(term.a, !truth, next);
  }
  return false;
}

bool Steering::compare(TermId left, TermId right, const Range& difference, const Next& next) {
  const auto side = [&](TermId moved, TermId held, const Range& by) {
    const Term& term = terms_[moved];
    if (term.op == Operator::Constant) return false;
    const Integer anchor = values_[held];
    return steer(moved, shifted(by & Range{term.low - anchor, term.high - anchor}, anchor), next);
  };
  return inEitherOrder(
      terms_[left], [&] { return side(left, right, difference); },
      [&] { return side(right, left, negated(difference)); });
}

bool Steering::steerVariable(TermId id, const Range& range, const Next& next) {
  // A second change mends what the first broke, as with a year that must be a century but no leap
  // year.
  if (values_.timesChanged(id) > 1) return false;
  const size_t depth = values_.depth();
  const Variable& variable = terms_.variableOf(id);
  const Range likely = range & Range{variable.lowestLikely, variable.highestLikely};
  if (likely.isEmpty() && !query_.unlikelyValues) return false;
  for (const Integer& value : plainValues(variable, query_.unlikelyValues ? range : likely,
                                          values_[id], query_.validDates)) {
    if (!query_.oddCharacters && isOddCharacter(variable, value)) continue;
    values_.set(id, value);
    if (next()) return true;
    values_.undoTo(depth);
    if (--steps_ < 0) break;
  }
  return false;
}

bool Steering::steerSum(const Term& term, const Range& range, const Next& next) {
  const bool adds = term.op == Operator::Add;
  const auto forLeft = [&] { return shifted(range, adds ? -values_[term.b] : values_[term.b]); };
  const Next right = [&] {
    const Range rest = shifted(range, -values_[term.a]);
    return steer(term.b, adds ? rest : negated(rest), next);
  };
  const Next left = [&] { return steer(term.a, forLeft(), next); };
  if (inEitherOrder(term, left, right)) return true;
  // Neither can do it alone: a count goes as far as it can, and the other makes up the rest.
  const Term& count = terms_[term.b];
  if (count.op == Operator::Constant || count.high - count.low > 64) return false;
  const bool upward = (range.low > apply(term.op, values_[term.a], values_[term.b], {})) == adds;
  const Integer& end = upward ? count.high : count.low;
  return values_[term.b] != end && steer(term.b, {end, end}, left);
}

bool Steering::steerProduct(TermId id, const Range& range, const Next& next) {
  const Term& term = terms_[id];
  const auto factor = [&](TermId moved, TermId held) {
    if (terms_[moved].op == Operator::Constant) return false;
    if (!values_[held].isZero()) return steer(moved, dividedBy(range, values_[held]), next);
    return values_[moved].isZero() && steer(held, {1, terms_[held].high}, [&] {
             return !values_[held].isZero() && steer(id, range, next);
           });
  };
  if (inEitherOrder(
          term, [&] { return factor(term.a, term.b); }, [&] { return factor(term.b, term.a); }))
    return true;
  // Neither can make it large enough alone: one goes far, and the other makes up the rest.
  const Term& far = terms_[term.b];
  return query_.unlikelyValues && range.low > values_[id] && far.op == Operator::Variable &&
         terms_[term.a].op != Operator::Constant && values_[term.b] < far.high / 2 &&
         terms_[term.a].high * values_[term.b] < range.low &&
         steer(term.b, {far.high / 2, far.high}, [&] { return factor(term.a, term.b); });
}

bool Steering::steerQuotient(const Term& term, const Range& range, const Next& next) {
  const Next dividend = [&] {
    return !values_[term.b].isZero() && steer(term.a, dividends(range, values_[term.b]), next);
  };
  const Next divisor = [&] {
    const Integer top = values_[term.a];
    const Range wanted = top < 0 ? negated(range) : range;
    if (terms_[term.b].op == Operator::Constant || wanted.high < 0) return false;
    return steer(term.b,
                 {top.abs() / (wanted.high + 1) + 1,
                  wanted.low > 0 ? top.abs() / wanted.low : terms_[term.b].high},
                 next);
  };
  return inEitherOrder(term, dividend, divisor);
}

bool Steering::steerRemainder(const Term& term, const Range& range, const Next& next) {
  const Integer modulus = values_[term.b].abs();
  if (modulus.isZero()) return false;
  const Integer base = values_[term.a] / modulus * modulus;
  return std::ranges::any_of(std::initializer_list<int>{0, 1, -1},
                             [&](int periods) {
                               return steer(term.a, shifted(range, base + modulus * periods), next);
                             }) ||
         steerResidue(term.a, modulus, range, next);
}

/// A rounding tie is one residue in thousands, so it is solved for, not looked for.
bool Steering::steerResidue(TermId id, const Integer& modulus, const Range& residues,
                            const Next& next) {
  const Term& term = terms_[id];
  if (term.op == Operator::Constant || --steps_ < 0) return false;
  const auto addend = [&](TermId moved, TermId held) {
    return steerResidue(moved, modulus, shifted(residues, -values_[held]), next);
  };
  const auto factor = [&](TermId moved, TermId held) {
    const auto [common, inverse] =
        commonFactorAndInverse(floorModulo(values_[held], modulus), modulus);
    const Range multiples = dividedBy(residues, common);
    const Integer residue = floorModulo(multiples.low * inverse, modulus / common);
    return !multiples.isEmpty() && steerResidue(moved, modulus / common, {residue, residue}, next);
  };
  if (term.op == Operator::Add) return addend(term.a, term.b) || addend(term.b, term.a);
  if (term.op == Operator::Multiply) return factor(term.a, term.b) || factor(term.b, term.a);
  if (term.op == Operator::Choose) {
    return steerResidue(values_[term.a].isZero() ? term.c : term.b, modulus, residues, next);
  }
  if (term.op == Operator::Divide && values_[term.b] > 0) {
    const Integer divisor = values_[term.b];
    return steerResidue(term.a, modulus * divisor,
                        {residues.low * divisor, (residues.high + 1) * divisor - 1}, next);
  }
  const Range below = shifted(residues, floorDivide(values_[id] - residues.low, modulus) * modulus);
  return steer(id, shifted(below, modulus), next) || steer(id, below, next);
}

bool Steering::steerDigits(TermId id, const Range& range, const Next& next) {
  const Term& term = terms_[id];
  const Integer& radix = terms_[term.c].value;
  const Range digit{0, radix - 1};
  const Next low = [&] {
    return steer(term.b, shifted(range, -values_[term.a] * radix) & digit, next);
  };
  const Next high = [&] {
    return steer(term.a, dividedBy(shifted(range, -values_[term.b]), radix), next);
  };
  const Next together = [&] {
    const Integer top = floorDivide(std::clamp(values_[id], range.low, range.high), radix);
    return top != values_[term.a] && steer(term.a, {top, top}, low);
  };
  if (range.low == range.high) return low() || together();
  // Text changes at its front, where a person would look; a number at its end.
  return radix == 256 ? high() || low() || together() : low() || together() || high();
}

bool Steering::steerOpaque(TermId id, const Range& range, const Next& next) {
  const OpaqueCall& call = terms_.callOf(id);
  const auto arguments = mapped(call.arguments, [&](TermId one) { return values_[one]; });
  for (size_t at = 0; at < arguments.size() && steps_ > 0; ++at) {
    const Term& argument = terms_[call.arguments[at]];
    if (argument.op == Operator::Constant) continue;
    std::vector<Integer> trial = arguments;
    const auto function = [&](const Integer& x) {
      steps_ -= 4;  // A real power takes far longer than a sum.
      trial[at] = x;
      return call.function(trial);
    };
    const auto found = gallop(function, arguments[at], {argument.low, argument.high}, range);
    if (!found) continue;
    const Range onward =
        *found > arguments[at] ? Range{*found, argument.high} : Range{argument.low, *found};
    if (steer(call.arguments[at], {*found, *found}, next) ||
        steer(call.arguments[at], onward, next)) {
      return true;
    }
  }
  return false;
}

bool Steering::bisect(TermId comparison, const Next& next) {
  bool truth = true;
  while (terms_[comparison].op == Operator::Not || terms_[comparison].op == Operator::And) {
    const Term& term = terms_[comparison];
    truth = truth != (term.op == Operator::Not);
    comparison = term.op == Operator::And && !values_[term.a].isZero() ? term.b : term.a;
  }
  const Term& term = terms_[comparison];
  if (term.op != Operator::Less && (term.op != Operator::Equal || !truth)) return false;
  const Range wanted = term.op == Operator::Equal ? Range{0, 0}
                       : truth                    ? Range{-infinity(), -1}
                                                  : Range{0, infinity()};
  for (const TermId variable : values_.variablesOf({&comparison, 1})) {
    if (steps_ < 0) break;
    if (terms_.variableOf(variable).sort != Sort::Number || values_.timesChanged(variable) > 0)
      continue;
    const auto difference = [&](const Integer& x) {
      --steps_;
      values_.set(variable, x);
      Integer result = values_[term.a] - values_[term.b];
      values_.undo();
      return result;
    };
    const Term& free = terms_[variable];
    const auto found = gallop(difference, free.value, {free.low, free.high}, wanted);
    if (found && steer(variable, {*found, *found}, next)) return true;
  }
  return false;
}

}  // namespace cobeq::solver
