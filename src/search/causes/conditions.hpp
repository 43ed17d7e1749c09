// The condition under which a target differs: a few atoms that all its failures meet, and that
// together no pass does.
#pragma once

#include "causes/facts.hpp"

namespace cobeq::search {

/// It holds if some value of its quantity is in the range, or among the values.
struct Atom {
  enum class Kind : uint8_t { Has, Lacks, Among, NotAmong, Within };

  QuantityId quantity;
  Kind kind = Kind::Has;
  int64_t low = INT64_MIN;
  int64_t high = INT64_MAX;
  std::vector<int64_t> values;  ///< Sorted.

  bool holds(std::span<const Fact> its) const;
  bool holds(const Facts& facts) const { return holds(valuesOf(facts, quantity)); }
  bool operator==(const Atom&) const = default;
};

using Conjunction = std::vector<Atom>;

/// Without the atom `but`, if that is one of them.
bool holds(const Conjunction& atoms, const Facts& facts, const Atom* but = nullptr);

/// In the plainest terms that part the two about as well as any. There is at least one failure.
/// If the differences `areSlight`, they come and go with the last digits, which no range tells.
Conjunction learnCondition(const Quantities& quantities, std::span<const Facts* const> failures,
                           std::span<const Facts* const> passes, bool areSlight);

std::vector<std::string> inWords(const Quantities& quantities, Conjunction atoms);

}  // namespace cobeq::search
