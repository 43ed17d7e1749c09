// The edits that let cobc compile a listing, and the driver enter it.
#pragma once

#include <string>
#include <vector>

#include "cobeq/front/syntax/tree.hpp"
#include "gnucobol/areas.hpp"
#include "gnucobol/compile/listing.hpp"

namespace cobeq::harness::gnucobol {

/// Stubs the requests and does the rest of the CICS translator's work. In the decision's own
/// program, also adds the sentence that loads its storage and performs its paragraphs.
void edit(Listing& listing, const analysis::Decision& decision, const Areas& areas,
          const syntax::SourceFile& file);

/// The edits that repair a source which no compiler need take, for the evidence.
std::vector<std::string> notesOnEdits(const program::Program& program);

/// The first step of `edit`: what the SQL and CICS translators would do, with stubs as the
/// services. Also announces each CALL and ACCEPT that can be a request, and gives each file an OPEN
/// and a CLOSE of its own.
Listing translated(Listing listing, const program::Program& program,
                   const syntax::SourceFile& file);

}  // namespace cobeq::harness::gnucobol
