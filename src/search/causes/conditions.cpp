#include "causes/conditions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::search {
namespace {

using Bits = std::vector<uint64_t>;  ///< One for each pass.
using FactsOfRuns = std::span<const Facts* const>;
using FactsOfQuantity = std::span<const Fact>;

constexpr size_t mostAtoms = 6;
constexpr size_t mostValues = 6;

struct Option {
  Atom atom;
  int remoteness = 0;
  Bits excludes;
};

void setBit(Bits& bits, size_t at) { bits[at / 64] |= uint64_t{1} << at % 64; }

size_t countInBoth(const Bits& a, const Bits& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), size_t{0}, std::plus(),
                            [](uint64_t one, uint64_t other) -> size_t {
                              return (one & other) == 0 ? 0 : std::popcount(one & other);
                            });
}

size_t countOf(const Bits& bits) { return countInBoth(bits, bits); }

/// A few values of which each failure has one; nothing if that takes many.
std::optional<std::vector<int64_t>> coveringValues(std::vector<FactsOfQuantity> left, size_t most) {
  std::vector<int64_t> chosen;
  while (!left.empty()) {
    std::map<int64_t, size_t> counts;
    for (const FactsOfQuantity values : left) {
      for (const Fact& fact : values) ++counts[fact.value];
    }
    const auto [value, count] =
        *std::ranges::max_element(counts, {}, [](const auto& one) { return one.second; });
    if (count * (most - chosen.size()) < left.size()) return std::nullopt;
    chosen.push_back(value);
    std::erase_if(left, [value = value](FactsOfQuantity values) {
      return std::ranges::count(values, value, &Fact::value) > 0;
    });
  }
  std::ranges::sort(chosen);
  return chosen;
}

/// From `start`, as far as it must reach for each failure to have a value in it.
Atom hullAround(QuantityId quantity, int64_t start, std::span<const FactsOfQuantity> all) {
  Atom hull{quantity, Atom::Kind::Within, start, start};
  for (const FactsOfQuantity values : all) {
    const int64_t nearest =
        std::ranges::min(values, {}, [&](const Fact& fact) {
          return std::max({hull.low - fact.value, fact.value - hull.high, int64_t{0}});
        }).value;
    hull.low = std::min(hull.low, nearest);
    hull.high = std::max(hull.high, nearest);
  }
  return hull;
}

class Learner {
 public:
  Learner(const Quantities& quantities, FactsOfRuns failures, FactsOfRuns passes, bool areSlight)
      : quantities_(quantities), failures_(failures), passes_(passes), areSlight_(areSlight) {
    const Facts& first = *failures.front();
    for (size_t at = 0; at < first.size(); ++at) {
      if (at == 0 || first[at - 1].quantity != first[at].quantity) propose(first[at].quantity);
    }
    proposeLacks();
    std::ranges::stable_sort(options_, {}, [](const Option& one) { return one.atom.quantity; });
    all_.resize(passes.size() / 64 + 1);
    for (Option& option : options_) option.excludes = all_;
    for (size_t pass = 0; pass < passes.size(); ++pass) mark(pass);
  }

  Conjunction learn() const {
    std::array<std::vector<const Option*>, 3> covers{cover(0), cover(1), cover(2)};
    const auto leftOf = [&](const auto& chosen) { return countOf(leftBy(chosen)); };
    const size_t least = std::min({leftOf(covers[0]), leftOf(covers[1]), leftOf(covers[2])});
    const auto* best = std::ranges::find_if(covers, [&](const auto& chosen) {
      return leftOf(chosen) <= least + least / 4 + failures_.size() / 12;
    });
    return mapped(*best, [](const Option* one) { return one->atom; });
  }

 private:
  void propose(QuantityId id) {
    const Quantity& quantity = quantities_[id];
    const auto all = mapped(failures_, [&](const Facts* facts) { return valuesOf(*facts, id); });
    if (std::ranges::any_of(all, &FactsOfQuantity::empty) ||
        (areSlight_ ? quantity.remoteness == 2 : quantity.isOfRounding))
      return;
    const auto add = [&](Atom atom, int further = 0) {
      options_.push_back({std::move(atom), std::min(quantity.remoteness + further, 2)});
    };
    if (quantity.kind == Quantity::Kind::Flag) return add({id});
    const bool isOrdered = quantity.kind <= Quantity::Kind::Date;
    const size_t most = isOrdered ? 1 : std::clamp<size_t>(failures_.size() / 3, 1, mostValues);
    const std::optional<std::vector<int64_t>> values = coveringValues(all, most);
    // Two wrong rows of a table are two mistakes.
    if (values && values->size() == 2 && quantity.isWholeCell &&
        quantity.cell->meaning().hint.isLookedUp)
      return;
    if (values && (!areSlight_ || values->size() == 1))
      add({.quantity = id, .kind = Atom::Kind::Among, .values = *values});
    for (const int64_t value : commonOnlyInPasses(id, all, isOrdered))
      add({.quantity = id, .kind = Atom::Kind::NotAmong, .values = {value}});
    if (!isOrdered && quantity.kind != Quantity::Kind::Code) return;
    Atom atLeast{id, Atom::Kind::Within, INT64_MAX};
    Atom atMost{id, Atom::Kind::Within, INT64_MIN, INT64_MIN};
    for (const FactsOfQuantity its : all) {
      atLeast.low = std::min(atLeast.low, its.back().value);
      atMost.high = std::max(atMost.high, its.front().value);
    }
    add(atLeast, isOrdered ? 0 : 1);
    add(atMost, isOrdered ? 0 : 1);
    if (std::ranges::all_of(all, [](FactsOfQuantity its) { return its.size() == 1; })) return;
    for (const Fact& fact : all.front().first(std::min<size_t>(all.front().size(), 4)))
      add(hullAround(id, fact.value, all), 1);
  }

  /// The flags of no failure and of many passes, for a target that does what the COBOL skips.
  void proposeLacks() {
    std::vector<uint32_t> counts(quantities_.size());
    for (const Facts* facts : passes_) {
      for (const Fact& fact : *facts) ++counts[fact.quantity.index];
    }
    for (const Facts* facts : failures_) {
      for (const Fact& fact : *facts) counts[fact.quantity.index] = 0;
    }
    for (uint32_t at = 0; at < counts.size(); ++at) {
      const Quantity& quantity = quantities_[QuantityId(at)];
      if (counts[at] >= 8 && quantity.kind == Quantity::Kind::Flag && !quantity.isOfRounding &&
          !areSlight_)
        options_.push_back({{QuantityId(at), Atom::Kind::Lacks}, 1});
    }
  }

  /// Of an amount, only zero is a value apart.
  std::vector<int64_t> commonOnlyInPasses(QuantityId id, std::span<const FactsOfQuantity> all,
                                          bool isOrdered) const {
    std::map<int64_t, size_t> counts;
    if (isOrdered) counts[0] = 1;
    for (size_t at = 0; at < passes_.size() && !isOrdered; ++at) {
      for (const Fact& fact : valuesOf(*passes_[at], id)) ++counts[fact.value];
    }
    for (const FactsOfQuantity values : all) {
      for (const Fact& fact : values) counts.erase(fact.value);
    }
    if (counts.empty()) return {};
    return {
        std::ranges::max_element(counts, {}, [](const auto& one) { return one.second; })->first};
  }

  /// Options and facts are both in the order of their quantities.
  void mark(size_t pass) {
    const Facts& facts = *passes_[pass];
    setBit(all_, pass);
    auto first = facts.begin();
    for (Option& option : options_) {
      while (first != facts.end() && first->quantity < option.atom.quantity) ++first;
      auto last = first;
      while (last != facts.end() && last->quantity == option.atom.quantity) ++last;
      if (!option.atom.holds(FactsOfQuantity(first, last))) setBit(option.excludes, pass);
    }
  }

  Bits leftBy(std::span<const Option* const> chosen, const Option* but = nullptr) const {
    Bits left = all_;
    for (const Option* one : chosen) {
      for (size_t at = 0; one != but && at < left.size(); ++at) left[at] &= ~one->excludes[at];
    }
    return left;
  }

  /// All the failures would hardly meet, by chance, an atom that so many of these passes do not.
  bool isTelling(size_t excluded, size_t left) const {
    const double share =
        static_cast<double>(excluded) / static_cast<double>(std::max<size_t>(left, 1));
    return excluded >= 2 &&
           std::pow(1 - share, std::clamp<double>(failures_.size(), 12, 40)) < 0.005;
  }

  /// Of atoms that do as much, an input's value says most, and a range of a result least.
  double worthOf(const Option& option) const {
    const Quantity& quantity = quantities_[option.atom.quantity];
    return 1 - 0.02 * option.remoteness - (quantity.isWholeCell ? 0 : 0.001) -
           (option.atom.kind == Atom::Kind::Lacks ? 0.01 : 0) -
           (option.atom.kind == Atom::Kind::Among ? 0 : 0.0001) -
           1e-7 * static_cast<double>(quantity.text.size());
  }

  std::vector<const Option*> cover(int remoteness) const {
    std::vector<const Option*> chosen;
    for (Bits left = leftBy(chosen); chosen.size() < mostAtoms + 2; left = leftBy(chosen)) {
      const Option* best = nullptr;
      double highest = 0;
      const size_t count = countOf(left);
      for (const Option& option : options_) {
        if (option.remoteness > remoteness) continue;
        const size_t excluded = countInBoth(option.excludes, left);
        const double score = static_cast<double>(excluded) * worthOf(option);
        if (score > highest && isTelling(excluded, count))
          std::tie(best, highest) = std::pair(&option, score);
      }
      if (best == nullptr) break;
      chosen.push_back(best);
    }
    simplify(chosen);
    return chosen;
  }

  /// Drops each atom that the later ones have made needless, or takes a plainer one in its place.
  void simplify(std::vector<const Option*>& chosen) const {
    for (size_t at = 0; at < chosen.size();) {
      const Bits left = leftBy(chosen, chosen[at]);
      Bits own = left;
      std::ranges::transform(left, chosen[at]->excludes, own.begin(), std::bit_and());
      const size_t excluded = countOf(own);
      if (!isTelling(excluded, countOf(left)) || chosen.size() - at > mostAtoms) {
        chosen.erase(chosen.begin() + at);
        continue;
      }
      for (const Option& other : options_) {
        if (worthOf(other) > worthOf(*chosen[at]) && countInBoth(own, other.excludes) == excluded)
          chosen[at] = &other;
      }
      ++at;
    }
  }

  const Quantities& quantities_;
  FactsOfRuns failures_;
  FactsOfRuns passes_;
  bool areSlight_;
  Bits all_;
  std::vector<Option> options_;
};

std::string atomInWords(const Quantities& quantities, const Atom& atom) {
  const Quantity& quantity = quantities[atom.quantity];
  const auto said = [&](int64_t value) { return quantities.valueInWords(atom.quantity, value); };
  if (atom.kind == Atom::Kind::Has) return quantity.text;
  if (atom.kind == Atom::Kind::Lacks) return "at no point " + quantity.text;
  if (atom.kind != Atom::Kind::Within) {
    return fmt::format("{} is {}{}", quantity.text, atom.kind == Atom::Kind::Among ? "" : "not ",
                       join(mapped(atom.values, said), " or "));
  }
  const bool isDate = quantity.kind == Quantity::Kind::Date;
  if (atom.high == INT64_MAX)
    return fmt::format("{} is {} or {}", quantity.text, said(atom.low), isDate ? "later" : "more");
  if (atom.low == INT64_MIN)
    return fmt::format("{} is {} or {}", quantity.text, said(atom.high),
                       isDate ? "earlier" : "less");
  if (atom.low == atom.high) return fmt::format("{} is {}", quantity.text, said(atom.low));
  return fmt::format("{} is from {} to {}", quantity.text, said(atom.low), said(atom.high));
}

}  // namespace

bool Atom::holds(std::span<const Fact> its) const {
  const auto isAmong = [&](const Fact& fact) {
    return std::ranges::binary_search(values, fact.value);
  };
  switch (kind) {
    case Kind::Among:
      return std::ranges::any_of(its, isAmong);
    case Kind::NotAmong:
      return std::ranges::none_of(its, isAmong);
    case Kind::Lacks:
      return its.empty();
    case Kind::Has:
    case Kind::Within:
      break;
  }
  return std::ranges::any_of(
      its, [&](const Fact& fact) { return fact.value >= low && fact.value <= high; });
}

bool holds(const Conjunction& atoms, const Facts& facts, const Atom* but) {
  return std::ranges::all_of(atoms,
                             [&](const Atom& atom) { return &atom == but || atom.holds(facts); });
}

Conjunction learnCondition(const Quantities& quantities, FactsOfRuns failures, FactsOfRuns passes,
                           bool areSlight) {
  return Learner(quantities, failures, passes, areSlight).learn();
}

std::vector<std::string> inWords(const Quantities& quantities, Conjunction atoms) {
  std::vector<std::string> words;
  for (auto atom = atoms.begin(); atom != atoms.end(); ++atom) {
    const auto other = std::find_if(atom + 1, atoms.end(), [&](const Atom& one) {
      return one.quantity == atom->quantity && one.kind == Atom::Kind::Within &&
             atom->kind == one.kind &&
             std::max(one.low, atom->low) <= std::min(one.high, atom->high);
    });
    if (other == atoms.end()) {
      words.push_back(atomInWords(quantities, *atom));
    } else {
      other->low = std::max(other->low, atom->low);
      other->high = std::min(other->high, atom->high);
    }
  }
  return words;
}

}  // namespace cobeq::search
