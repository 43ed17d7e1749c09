// The user's own text, with its columns, continuations, COPY and REPLACE settled by cobc itself.
#pragma once

#include <filesystem>
#include <string>
#include <variant>

#include "cobeq/front/program/program.hpp"
#include "cobeq/front/syntax/tree.hpp"
#include "gnucobol/compile/listing.hpp"

namespace cobeq::harness::gnucobol {

/// Why cobc cannot take the text.
struct Refusal {
  std::string reason;
};

/// `folder` is new, and gets copies of the source and its copybooks.
std::variant<Listing, Refusal> deliveredListing(const program::Program& program,
                                                const syntax::SourceFile& file,
                                                const std::filesystem::path& folder);

}  // namespace cobeq::harness::gnucobol
