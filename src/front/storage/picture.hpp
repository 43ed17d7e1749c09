// Reads a PICTURE string and checks the order of its symbols.
#pragma once

#include <variant>

#include "cobeq/front/storage/format.hpp"

namespace cobeq::storage {

/// The item as USAGE DISPLAY with no SIGN clause would hold it, with a one-character currency.
std::variant<Format, FormatError> parsePicture(const Clauses& clauses);

}  // namespace cobeq::storage
