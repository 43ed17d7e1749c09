// For a target whose every answer is dear: of many fresh inputs, the one most worth sending.
#pragma once

#include <map>

#include "fuzz/fresh_inputs.hpp"

namespace cobeq::search {

/// A mistake in a job often shows only where a test is at its boundary, and after other tests have
/// gone a certain way for earlier records. So the sides take turns, each with the newest such past.
class Sieve {
 public:
  explicit Sieve(FreshInputs& inputs);

  /// Nothing once no new input is found.
  std::optional<FreshInput> next();

 private:
  struct Side {
    std::vector<const Seed*> seeds;  ///< Those that are on it.
    size_t turns = 0;
    size_t sent = 0;  ///< The chosen inputs that were on it, or that were meant to be.
  };

  FreshInputs& inputs_;
  std::map<uint64_t, Side> sides_;
  std::map<uint64_t, int> pasts_;  ///< How many chosen inputs have had each.
};

}  // namespace cobeq::search
