// Whether formulas can be true together. Samples answer most questions, and Z3 gets the others:
// first with what two sides share left out, and with products as lines that are added on demand.
#pragma once

#include <memory>

#include "cobeq/solver/formulas.hpp"
#include "cobeq/solver/query.hpp"

namespace cobeq::solver {

/// A value of any length, since programs test small ones as often as large ones.
Integer madeUp(const Range& range, uint64_t hash);

/// A value for each variable, and a meaning for each unknown function. It makes up those that
/// nobody has chosen.
class Sample {
 public:
  Sample(const Formulas& formulas, uint64_t seed) : formulas_(formulas), seed_(seed) {}
  /// With the same choices, but for those that `set` changes before anything is worked out.
  std::unique_ptr<Sample> variant() const;

  /// Of a variable, or of an unknown function for the values that its operands have.
  void set(FormulaId id, const Integer& value);
  Integer valueOf(FormulaId id);
  bool holds(FormulaId truth) { return !valueOf(truth).isZero(); }

 private:
  static constexpr size_t pageSize = 256;
  using Page = std::array<int64_t, pageSize>;

  Integer compute(FormulaId id);
  uint64_t keyOf(FormulaId id);

  const Formulas& formulas_;
  uint64_t seed_;
  std::unordered_map<uint64_t, Integer> chosen_;
  std::vector<std::unique_ptr<Page>> pages_;
  std::unordered_map<uint32_t, Integer> large_;
};

struct Doubt {
  std::vector<FormulaId> truths;
  /// True as well, but many, so that Z3 gets only those that its answers break.
  std::span<const FormulaId> premises;
  /// Formulas that `truths` tell apart, of which what both sides share is looked into last.
  std::vector<std::pair<FormulaId, FormulaId>> pairs;
  uint32_t resourceLimit = 0;  ///< Z3's `rlimit`, for all its rounds.
};

struct Finding {
  Verdict verdict = Verdict::Unknown;
  Sample* sample = nullptr;  ///< If it is Sat.
  bool usesPremises = false;
};

class Refuter {
 public:
  /// Past `resourceLimit` in all, only samples and ranges answer.
  Refuter(const Formulas& formulas, uint64_t resourceLimit);
  ~Refuter();
  Refuter(const Refuter&) = delete;
  Refuter& operator=(const Refuter&) = delete;

  Finding check(const Doubt& doubt);
  Sample& addSample();
  const std::vector<std::unique_ptr<Sample>>& samples() const { return samples_; }
  /// Lets it spend so much more, whatever it has spent.
  void allow(uint64_t resourceLimit) { left_ = static_cast<int64_t>(resourceLimit); }

 private:
  struct Engine;
  class Inquiry;

  const Formulas& formulas_;
  int64_t left_;
  std::vector<std::unique_ptr<Sample>> samples_;
  std::unique_ptr<Sample> spare_;  ///< The last one that there was no room to keep.
  std::unique_ptr<Engine> engine_;
};

}  // namespace cobeq::solver
