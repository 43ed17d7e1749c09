// The LINAGE clause: a file's LINAGE-COUNTER, and the end of its page.
#pragma once

#include "lower/lowering.hpp"

namespace cobeq::program {

/// Declares the LINAGE-COUNTER of a file that has the clause. It may throw NotModelled.
void declareLinage(UnitContext& unit, FileId file);
/// After an OPEN: starts the first page.
void startPage(Lowering& at, FileId file);
/// After a WRITE: counts its `lines`, or starts a page if there are none, and goes to `ended` if
/// the write has met the end of the page, else to `goesOn`.
void advancePage(Lowering& at, FileId file, ExprId lines, Label ended, Label goesOn);

}  // namespace cobeq::program
