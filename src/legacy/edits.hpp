// The edits that let cobc compile a listing, and the driver enter it.
#pragma once

#include <string>
#include <string_view>

#include "areas.hpp"
#include "cobeq/syntax/tree.hpp"
#include "listing.hpp"

namespace cobeq::legacy {

/// A statement that ends the fixture, saying that the program reached `what`, a text of our own.
std::string refusal(std::string_view what);

/// Stubs EXEC blocks and does the rest of the CICS translator's work. In the decision's own
/// program, also adds the sentence that loads its storage and performs its paragraphs.
void edit(Listing& listing, const decision::Decision& decision, const Areas& areas,
          const syntax::SourceFile& file);

}  // namespace cobeq::legacy
