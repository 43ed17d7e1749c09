// What the SQL and CICS translators would do to a listing's statements, with stubs as the services.
#pragma once

#include "cobeq/program/program.hpp"
#include "cobeq/syntax/tree.hpp"
#include "listing.hpp"

namespace cobeq::legacy {

/// Also announces each CALL and ACCEPT that can be a request, and gives each file an OPEN and a
/// CLOSE of its own.
Listing translated(Listing listing, const program::Program& program,
                   const syntax::SourceFile& file);

}  // namespace cobeq::legacy
