// What CALL, CANCEL, GOBACK and STOP RUN do to storage.
#pragma once

#include "versions/side.hpp"

namespace cobeq::prove::versions {

/// For the Call that ends the block: the state in each callee, and behind an absent one.
std::vector<std::pair<BlockId, State>> call(Side& side, State state, const Block& block);
/// For the Return or Stop that ends the block: RETURN-CODE goes to the caller, or to the system.
void handBack(Side& side, State& state, const Block& block, bool stops);
void cancel(Side& side, const State& state, program::InstructionId at);

}  // namespace cobeq::prove::versions
