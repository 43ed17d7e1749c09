// Random formulas, with their values in machine integers and the standard calendar.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>

#include "cobeq/solver/tracked.hpp"
#include "support.hpp"

namespace cobeq::solver {

inline constexpr uint32_t ampleLimit = 2'000'000;

inline int64_t calendarDay(int64_t date) {
  namespace chrono = std::chrono;
  if (date < 16010101 || date > 99991231) return 0;
  const auto day = chrono::year(static_cast<int>(date / 10000)) /
                   static_cast<int>(date / 100 % 100) / static_cast<int>(date % 100);
  if (!day.ok()) return 0;
  return (chrono::sys_days(day) - chrono::sys_days(chrono::year(1600) / 12 / 31)).count();
}

inline int64_t scrambled(int64_t number) { return (number % 17) * (number % 17) % 17 - 5; }

inline Tracked scrambled(const Tracked& number) {
  return opaque(scrambled(number.value.toInt64()), {&number, 1}, 1,
                [](std::span<const Integer> all) { return Integer(scrambled(all[0].toInt64())); });
}

inline Tracked variableOf(Terms& terms, int64_t low, int64_t high, int64_t value,
                          Sort sort = Sort::Number) {
  const auto group = static_cast<uint32_t>(terms.variables().size());
  return {terms, terms.variable({sort, low, high, group}, value)};
}

/// Random operations on three variables, each kept both as written and as the term that it gave.
class RandomFormula {
 public:
  struct Node {
    Operator op = Operator::Constant;
    size_t a = 0;
    size_t b = 0;
    size_t c = 0;
    Tracked tracked;
  };

  /// No variable is further than `reach` from zero.
  RandomFormula(uint64_t seed, int64_t reach, int operations) : dice(seed) {
    for (int count = 0; count < 3; ++count) {
      const int64_t low = dice.oneIn(2) ? 0 : dice.between(-reach, reach - 1);
      const int64_t high = dice.between(low + 1, reach);
      start.push_back(dice.between(low, high));
      numbers_.push_back(
          add({.op = Operator::Variable, .tracked = variableOf(terms, low, high, start.back())}));
    }
    truths_.push_back(make(Operator::Less, 0, 1));
    for (int count = 0; count < operations; ++count) grow();
  }

  /// Of each node, in machine integers.
  Values valuesAt(const Values& variables) const {
    Values all = variables;
    all.resize(nodes.size());
    for (size_t at = variables.size(); at < nodes.size(); ++at) {
      const Node& node = nodes[at];
      all[at] = node.op == Operator::Constant
                    ? node.tracked.value.toInt64()
                    : plainly(node.op, all[node.a], all[node.b], all[node.c]);
    }
    return all;
  }

  Values anyValues() {
    Values values;
    for (const Variable& variable : terms.variables()) {
      const std::array ends{variable.low.toInt64(), variable.high.toInt64()};
      values.push_back(dice.oneIn(3) ? dice.among(ends) : dice.between(ends[0], ends[1]));
    }
    return values;
  }

  bool holdsAt(const Values& variables, const std::vector<size_t>& truths) const {
    const Values all = valuesAt(variables);
    return std::ranges::all_of(truths, [&](size_t truth) { return all[truth] == 1; });
  }

  bool holdsAnywhere(const std::vector<size_t>& truths, Values chosen = {}) const {
    if (chosen.size() == start.size()) return holdsAt(chosen, truths);
    const Variable& variable = terms.variables()[VariableId(chosen.size())];
    for (chosen.push_back(variable.low.toInt64()); chosen.back() <= variable.high;
         ++chosen.back()) {
      if (holdsAnywhere(truths, chosen)) return true;
    }
    return false;
  }

  /// A new comparison that has that outcome at the start.
  size_t comparison(bool outcome) {
    const size_t left = number();
    const size_t right = dice.oneIn(3) ? number() : constant(valuesAt(anyValues())[left]);
    const size_t test = dice.oneIn(5)
                            ? dice.among(truths_)
                            : make(dice.oneIn(2) ? Operator::Equal : Operator::Less, left, right);
    return nodes[test].tracked.isTrue() == outcome ? test : make(Operator::Not, test);
  }

  TermId termOf(size_t node) { return nodes[node].tracked.termIn(terms); }

  Dice dice;
  Terms terms;
  Values start;
  std::vector<Node> nodes;

 private:
  static int64_t plainly(Operator op, int64_t a, int64_t b, int64_t c) {
    switch (op) {
      case Operator::Add:
        return a + b;
      case Operator::Subtract:
        return a - b;
      case Operator::Multiply:
        return a * b;
      case Operator::Divide:
        return b == 0 ? 0 : a / b;
      case Operator::Remainder:
        return b == 0 ? 0 : a % b;
      case Operator::Concatenate:
        return a * c + b;
      case Operator::Choose:
        return a == 1 ? b : c;
      case Operator::DayNumber:
        return calendarDay(a);
      case Operator::Opaque:
        return scrambled(a);
      case Operator::Equal:
        return a == b ? 1 : 0;
      case Operator::Less:
        return a < b ? 1 : 0;
      case Operator::And:
        return a * b;
      default:
        return 1 - a;
    }
  }

  static Tracked tracked(Operator op, const Tracked& a, const Tracked& b, const Tracked& c) {
    switch (op) {
      case Operator::Add:
        return a + b;
      case Operator::Subtract:
        return a - b;
      case Operator::Multiply:
        return a * b;
      case Operator::Divide:
        return areConcrete(a, b) && !b.isTrue() ? b : a / b;
      case Operator::Remainder:
        return areConcrete(a, b) && !b.isTrue() ? b : a % b;
      case Operator::Concatenate:
        return concatenate(a, b, c.value);
      case Operator::Choose:
        return choose(a, b, c);
      case Operator::DayNumber:
        return dayNumber(a);
      case Operator::Opaque:
        return scrambled(a);
      case Operator::Equal:
        return equal(a, b);
      case Operator::Less:
        return less(a, b);
      case Operator::And:
        return both(a, b);
      default:
        return negation(a);
    }
  }

  size_t add(Node node) {
    nodes.push_back(std::move(node));
    return nodes.size() - 1;
  }
  size_t constant(int64_t value) { return add({.tracked = value}); }
  size_t make(Operator op, size_t a, size_t b = 0, size_t c = 0) {
    return add({op, a, b, c, tracked(op, nodes[a].tracked, nodes[b].tracked, nodes[c].tracked)});
  }

  /// Simplifications look for an operation on another's result, by constants with common factors.
  size_t number() { return dice.oneIn(2) ? numbers_.back() : dice.among(numbers_); }
  size_t operand() {
    constexpr std::array constants{-10, -3, -1, 0, 1, 2, 3, 4, 5, 6, 10, 10, 20, 100};
    return dice.oneIn(3) ? number() : constant(dice.among(constants));
  }

  void grow() {
    const auto op = static_cast<Operator>(
        dice.between(static_cast<int>(Operator::Add), static_cast<int>(Operator::Not)));
    size_t a = number();
    size_t b = operand();
    size_t c = operand();
    if (dice.oneIn(5)) std::swap(a, b);
    if (op == Operator::DayNumber) a = make(Operator::Add, a, constant(20240228));
    if (op == Operator::Choose || op >= Operator::And) a = dice.among(truths_);
    if (op == Operator::And) b = dice.among(truths_);
    if (op == Operator::Concatenate) {
      c = constant(10);
      if (!dice.oneIn(4)) b = make(Operator::Remainder, number(), c);
    }
    const size_t made = make(op, a, b, c);
    // Only small results are used again, so that machine integers do not overflow.
    const Term term = terms[termOf(made)];
    const bool isSmall = op == Operator::Opaque || std::max(-term.low, term.high) < 100'000'000;
    if (op >= Operator::Equal) {
      truths_.push_back(made);
    } else if (isSmall && nodes[made].tracked.isSymbolic()) {
      numbers_.push_back(made);
    }
  }

  std::vector<size_t> numbers_;
  std::vector<size_t> truths_;
};

}  // namespace cobeq::solver
