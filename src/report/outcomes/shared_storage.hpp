// Which items stand for the same bytes, within a program and through the arguments of its CALLs.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "cobeq/analysis/decision.hpp"

namespace cobeq::report {

/// They can share a byte. Two columns of one table do not.
bool overlap(const program::Program& program, program::ItemId a, program::ItemId b);

class Arguments {
 public:
  explicit Arguments(const analysis::Decision& decision);

  /// The item, and each smallest item of a caller that holds it.
  std::vector<program::ItemId> holdersOf(program::ItemId item, int depth = 0) const;
  /// The caller's item that it always is, or else the item itself.
  program::ItemId homeOf(program::ItemId item) const;

 private:
  const program::Program& program_;
  std::map<program::RegionId, std::set<program::ItemId>> passed_;  ///< By reference.
};

}  // namespace cobeq::report
