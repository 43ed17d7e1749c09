// EXEC blocks: their command, and the COBOL data that they name.
#pragma once

#include "parsing.hpp"

namespace cobeq::syntax {

/// Just past the END-EXEC of the block whose EXEC is at `begin`.
uint32_t execEnd(const Parsing& parsing, uint32_t begin);

/// Also notes in `program` which translator the block needs.
Exec execIn(Parsing& parsing, TokenRange block, Program& program);

}  // namespace cobeq::syntax
