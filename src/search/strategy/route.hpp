// How far each instruction is from a site, to tell which branches lead to it and which away.
#pragma once

#include <vector>

#include "cobeq/analysis/flow.hpp"

namespace cobeq::search {

/// The control-flow graph backward. A PERFORM or CALL leads both into its range and past it, and
/// nothing leads out of a range, so that no way enters from one caller and leaves to another.
class Roads {
 public:
  Roads(const analysis::Decision& decision, const analysis::Influence& influence);
  const std::vector<program::InstructionId>& into(program::InstructionId id) const {
    return sources_[id];
  }

 private:
  Store<program::InstructionId, std::vector<program::InstructionId>> sources_;
};

class Route {
 public:
  static constexpr uint32_t noWay = UINT32_MAX;

  Route(const analysis::Decision& decision, const Roads& roads, program::InstructionId site);

  /// The fewest branches to the site after the Branch at `at` has gone this way.
  uint32_t after(program::InstructionId at, bool outcome) const;
  /// Whether going the other way there would lose the site.
  /// `leadsUp` says that nothing but tests ran between it and the site.
  bool guards(program::InstructionId at, bool outcome, bool leadsUp = false) const;

 private:
  const program::Program& program_;
  program::InstructionId site_;
  Store<program::InstructionId, uint32_t> distances_;
  Store<program::InstructionId, bool> dominates_;
};

}  // namespace cobeq::search
