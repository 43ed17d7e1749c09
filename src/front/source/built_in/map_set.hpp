// From the BMS macros of a map set to the symbolic maps that assembling them would give.
#pragma once

#include <string>

#include "cobeq/front/source/sources.hpp"

namespace cobeq::source {

struct SymbolicMaps {
  std::string text;     ///< Free-format COBOL.
  std::string refusal;  ///< What the map set has that is not supported, if it has; then no `text`.
};

SymbolicMaps symbolicMapsOf(const File& mapSet);

}  // namespace cobeq::source
