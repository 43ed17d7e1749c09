// One question to Z3, in a context of its own, so that no answer depends on an earlier one.
#pragma once

#include <span>

#include "cobeq/solver/query.hpp"

namespace cobeq::solver {

enum class Products : uint8_t {
  Held,  ///< One factor, and each Opaque's arguments, keep their values. Unsat becomes Unknown.
  Arbitrary,  ///< Any value of the interval. Sat means nothing.
  Exact,
};

struct Z3Question {
  std::span<const TermId> truths;
  Products products = Products::Held;
  bool validDates = false;
  uint32_t variant = 0;
  uint32_t resourceLimit = 0;
};

/// The changes of a Sat answer hold every variable of the question.
Solution askZ3(const Terms& terms, const Z3Question& question);

}  // namespace cobeq::solver
