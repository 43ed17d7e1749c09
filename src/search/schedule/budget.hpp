// How much work a try gets, and what yield the search still works for. Work counts steps, never
// time.
#pragma once

#include "schedule/agenda.hpp"

namespace cobeq::search {

enum class Phase : uint8_t {
  Owed,       ///< Only the first tries that each rule and side is owed.
  FirstLook,  ///< Also what still reaches rules quickly.
  Easy,
  Full,
};

class Budget {
 public:
  Budget(const Context& context, const Pool& pool) : context_(context), pool_(pool) {}

  void update(uint64_t work, size_t settledRules);

  /// Of a first try at one goal.
  uint64_t turn() const;
  /// As if the program's runs were short, so that one table of yields serves all programs.
  uint64_t scaled(uint64_t work) const;
  /// The least yield for which the arm is run.
  double floorOf(Arm arm, Phase phase) const;
  /// See Pool.
  uint32_t thrift() const;
  /// Only what settles rules is still worth its work.
  bool isSpent() const;

 private:
  uint64_t lengthOfRun() const;
  /// The work so far, as a share of what is usual for such a program.
  double spent(bool onRules) const;

  const Context& context_;
  const Pool& pool_;
  uint64_t work_ = 0;
  size_t settledRules_ = 0;
};

}  // namespace cobeq::search
