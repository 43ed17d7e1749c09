// Which programs each CALL can run.
#pragma once

#include <span>

#include "cobeq/front/program/program.hpp"

namespace cobeq::analysis {

struct Callees {
  std::span<const program::Callee> possible;
  bool isCertain = false;  ///< It always runs the one that is possible, and never an absent one.
};

/// A CALL of an item that keeps its VALUE is as certain as one of a literal.
Store<program::InstructionId, Callees> findCallees(const program::Program& program);

}  // namespace cobeq::analysis
