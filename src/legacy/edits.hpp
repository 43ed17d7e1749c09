// The edits that let cobc compile a listing, and the driver enter it.
#pragma once

#include <string>
#include <vector>

#include "areas.hpp"
#include "cobeq/syntax/tree.hpp"
#include "listing.hpp"

namespace cobeq::legacy {

/// Stubs the requests and does the rest of the CICS translator's work. In the decision's own
/// program, also adds the sentence that loads its storage and performs its paragraphs.
void edit(Listing& listing, const decision::Decision& decision, const Areas& areas,
          const syntax::SourceFile& file);

/// The edits that repair a source which no compiler need take, for the evidence.
std::vector<std::string> notesOnEdits(const program::Program& program);

}  // namespace cobeq::legacy
