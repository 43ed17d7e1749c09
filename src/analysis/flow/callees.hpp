// Which programs each CALL can run, once it is known which items keep their VALUE.
#pragma once

#include "cobeq/analysis/successors.hpp"

namespace cobeq::analysis {

/// A CALL of an item that keeps its VALUE is as certain as one of a literal.
Store<program::InstructionId, Callees> findCallees(const program::Program& program);

}  // namespace cobeq::analysis
