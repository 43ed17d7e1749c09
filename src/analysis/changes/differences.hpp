// The lines in which two outlines differ.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/analysis/changes.hpp"

namespace cobeq::analysis::outlining {

struct LinePlace {
  uint32_t part = 0;
  uint32_t line = 0;
};

struct Difference {
  std::array<std::optional<LinePlace>, 2> places;  ///< In the older and the newer outline.
  bool isMoved = false;
  bool isOnlyValue = false;  ///< A data entry is the same up to its VALUE.
};

struct Differences {
  std::vector<Difference> all;  ///< In the order of the newer outline.
  std::vector<Renaming> renamings;
};

Differences differencesOf(const formats::Outline& older, const formats::Outline& newer);

}  // namespace cobeq::analysis::outlining
