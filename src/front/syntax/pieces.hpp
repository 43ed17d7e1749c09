// Parsing one piece with the grammar. Each of these throws Mismatch if the piece does not fit.
#pragma once

#include <optional>
#include <vector>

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

}  // namespace cobeq::syntax
