// The value of a term under other values of its variables, without the solver's own evaluator.
#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <utility>
#include <vector>

#include "cobeq/solver/term.hpp"

namespace cobeq::solver {

/// One for each variable, in the order in which they were made.
using Values = std::vector<int64_t>;

class Evaluation {
 public:
  Evaluation(const Terms& terms, Values values) : terms_(terms), values_(std::move(values)) {}

  Integer operator[](TermId id) {
    if (!id) return {};
    if (const auto known = known_.find(id); known != known_.end()) return known->second;
    return known_.emplace(id, compute(id)).first->second;
  }

 private:
  Integer compute(TermId id) {
    const Term& term = terms_[id];
    Evaluation& value = *this;
    if (term.op == Operator::Constant) return term.value;
    if (term.op == Operator::Variable) return values_[term.index];
    if (term.op != Operator::Opaque)
      return apply(term.op, value[term.a], value[term.b], value[term.c]);
    const OpaqueCall& call = terms_.callOf(id);
    std::vector<Integer> arguments;
    arguments.reserve(call.arguments.size());
    for (const TermId argument : call.arguments) arguments.push_back(value[argument]);
    return call.function(arguments);
  }

  const Terms& terms_;
  Values values_;
  std::map<TermId, Integer> known_;
};

/// The same on every platform, which the standard's distributions are not.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(engine_() % static_cast<uint64_t>(high - low + 1));
  }
  bool oneIn(int64_t count) { return between(1, count) == 1; }
  size_t below(size_t count) { return engine_() % count; }
  template <class List>
  typename List::value_type among(const List& list) {
    return list[below(list.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace cobeq::solver
