// What holds each time round a loop, or at each call of a program: the bytes that change, and
// bounds on the items among them.
#pragma once

#include <map>
#include <span>

#include "interpret/scope.hpp"

namespace cobeq::prove {

/// A guess, which grows until one turn of the loop stays within it.
class Invariant {
 public:
  /// Any state at the loop's head, from `entry` on, if the guess is right.
  State head(Scope& scope, const State& entry);
  /// Takes in where the turn from the last `head` came back to, and what it wrote. False if the
  /// guess had to grow. If `isPatient`, it grows by no more than it must.
  bool covers(Scope& scope, const State& back, std::span<const Slot> written,
              bool isPatient = false);
  /// Takes back what widening overshot, once. False if there is nothing to take back.
  bool tighten();

  /// Starts on one run of the loop, whose first turn went from `before` to `entry`.
  void start(Scope& scope, const State& before, const State& entry, std::span<const Slot> written);

 private:
  struct Guess {
    Slot slot;
    ValueSet values;
    ValueSet seen;  ///< At the entry, and after the last turn.
    int growths = 0;
  };

  bool addSlots(std::span<const Slot> written);
  void widen(Guess& guess, const ValueSet& back);

  std::vector<Extent> changed_;
  std::map<std::array<uint32_t, 3>, Guess> guesses_;
  Memory::Havoc havoc_;
  Tree headMemory_;
  bool hasWidened_ = false;
  bool hasTightened_ = false;
};

}  // namespace cobeq::prove
