// What the SQL and CICS translators would do to a listing's statements, with stubs as the services.
#pragma once

#include "cobeq/front/program/program.hpp"
#include "cobeq/front/syntax/tree.hpp"
#include "gnucobol/compile/listing.hpp"

namespace cobeq::harness::gnucobol {

/// Also announces each CALL and ACCEPT that can be a request, and gives each file an OPEN and a
/// CLOSE of its own.
Listing translated(Listing listing, const program::Program& program,
                   const syntax::SourceFile& file);

}  // namespace cobeq::harness::gnucobol
