// Parsing one piece with the grammar. Each of these throws Mismatch if the piece does not fit.
#pragma once

#include <optional>

#include "parsing.hpp"

namespace cobeq::syntax {

Expr expressionIn(Parsing& parsing, TokenRange piece);
Condition conditionIn(Parsing& parsing, TokenRange piece);

/// A statement up to its first nested one, so without arms or phrases.
Action actionIn(Parsing& parsing, TokenRange piece);
/// Nothing for WHEN OTHER.
std::optional<Choice> choiceIn(Parsing& parsing, TokenRange piece);
void readProcedureHeader(Parsing& parsing, TokenRange piece, Program& program);

void readSpecialNames(Parsing& parsing, TokenRange piece, Configuration& configuration);
FileControl fileControlIn(Parsing& parsing, TokenRange piece);
FileDescription fileDescriptionIn(Parsing& parsing, TokenRange piece);
DataEntry dataEntryIn(Parsing& parsing, TokenRange piece);

/// Just past the END-EXEC of the block whose EXEC is at `begin`.
uint32_t execEnd(const Parsing& parsing, uint32_t begin);
/// Also notes in `program` which translator the block needs. It reports its faults itself.
Exec execIn(Parsing& parsing, TokenRange block, Program& program);

}  // namespace cobeq::syntax
