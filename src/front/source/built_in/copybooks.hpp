// Copybooks that are made from tables or macros, where no file holds them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cobeq/front/source/sources.hpp"

namespace cobeq::source {

struct SymbolicMaps {
  std::string text;     ///< Free-format COBOL.
  std::string refusal;  ///< What the map set has that is not supported, if it has; then no `text`.
};

SymbolicMaps symbolicMapsOf(const File& mapSet);

/// CMQV, or a structure such as CMQMDV, which has its first values, or CMQMDL, which has none.
std::optional<std::string> mqCopybook(std::string_view name);

}  // namespace cobeq::source
