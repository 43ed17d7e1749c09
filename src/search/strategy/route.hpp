// How far each instruction is from a site, to tell which branches lead to it and which away.
#pragma once

#include "cobeq/analysis/flow.hpp"

namespace cobeq::search {

class Route {
 public:
  static constexpr uint32_t noWay = UINT32_MAX;

  Route(const analysis::Decision& decision, const analysis::Influence& influence,
        program::InstructionId site)
      : decision_(decision), program_(*decision.program), influence_(influence), site_(site) {}

  /// What it has cost so far, in steps. It is worked out when it is first asked.
  uint64_t work() const { return distances_.size(); }

  /// The fewest branches to the site after the Branch at `at` has gone this way.
  uint32_t after(program::InstructionId at, bool outcome) const;
  /// Whether going the other way there would lose the site.
  /// `leadsUp` says that nothing but tests ran between it and the site.
  bool guards(program::InstructionId at, bool outcome, bool leadsUp = false) const;

 private:
  void measure() const;

  const analysis::Decision& decision_;
  const program::Program& program_;
  const analysis::Influence& influence_;
  program::InstructionId site_;
  mutable Store<program::InstructionId, uint32_t> distances_;
  mutable Store<program::InstructionId, bool> dominates_;
};

}  // namespace cobeq::search
