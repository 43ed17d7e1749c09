// The numbers, dates and words of the new system's source or data, in any language.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/base/decimal.hpp"

namespace cobeq::search {

/// `20200320` is all three.
struct Literal {
  std::optional<Decimal> number;
  std::optional<int64_t> day;  ///< A date's day number.
  std::string text;
  uint32_t line = 0;  ///< Those of one condition are on one line, or nearly.
};

/// In the order of the text, with lines from `firstLine` on.
std::vector<Literal> literalsIn(std::string_view text, uint32_t firstLine = 0);

/// Of files, and of the text files in folders and their subfolders. Throws an InputError for a path
/// that cannot be read, and past the limit of size.
std::vector<Literal> readLiterals(std::span<const std::filesystem::path> paths);

}  // namespace cobeq::search
