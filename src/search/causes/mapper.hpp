// Finds how far a cause reaches: varies its witness, and tries each atom of its condition.
#pragma once

#include "causes/suspect.hpp"

namespace cobeq::search {

struct Rate {
  size_t differed = 0;
  size_t tried = 0;

  double share() const {
    return tried == 0 ? 1 : static_cast<double>(differed) / static_cast<double>(tried);
  }
};

class Mapper {
 public:
  /// `suspect` may be one of `known`.
  Mapper(Experiments& experiments, const Suspects& known, Suspect& suspect)
      : experiments_(experiments), dice_(experiments.dice()), known_(known), suspect_(suspect) {}

  /// Gives a suspect that has only its witness a rounding, if one explains that.
  bool findRounding();
  /// Gives it a condition.
  void map();
  /// Tries each atom of its condition, and inputs far from its failures that meet them all.
  void tryAtoms();
  /// Takes in these failures, which may be those of `other`, if the inputs that its condition then
  /// gains differ too.
  bool widen(const Observations& failures, Suspect* other = nullptr);
  /// Among all the inputs that meet its condition, and no other suspect's.
  Rate rate() const;

 private:
  using Wanted = std::function<bool(const Observation&)>;
  struct Draws {
    const Observations& parents;
    size_t count = 0;
    Wanted isWanted = [](const Observation&) { return true; };
    size_t mostChanges = 3;
    const Cell* cell = nullptr;  ///< Most changes are of this one.
    size_t triesForEach = 25;
  };

  Observations askNear(const Draws& draws);
  std::optional<Observation> drawn(const Draws& draws);
  bool isOfAnother(const Observation& one) const;
  bool isLike(const Observation& one) const;
  bool isClear(const Observation& one) const;
  Observations confirmed(const Observations& asked, bool needsAllCures);
  void count(const Observation& one, Rate& rate) const;
  void take(const Observations& failures);
  /// Passes in which the suspect's turn could not show count only if it is to be dropped.
  Conjunction learn(const Observations& failures, bool dropsTurn = false) const;
  bool isBorneOut(const Conjunction& wider, const Observations& failures, double least,
                  Observations& asked);
  void explore();
  bool isStrained(const Conjunction& wider, const Observations& failures) const;
  bool challenge(const Atom& atom);
  /// Moves each limit of a range to where the target starts to differ.
  void sharpen();
  void sharpen(Atom& atom, bool isLow);
  const Observation* askAt(const Atom& atom, const Observation& from, int64_t now, int64_t value);

  Experiments& experiments_;
  Dice& dice_;
  const Suspects& known_;
  Suspect& suspect_;
  const Suspect* partner_ = nullptr;  ///< One that it is taking in.
  bool isWidening_ = false;           ///< Then a slight difference is like a large one.
};

}  // namespace cobeq::search
