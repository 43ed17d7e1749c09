// The two pictures of a decision, as SVG, and the measuring of their text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sections/chapter.hpp"

namespace cobeq::report {

/// A picture is so wide, and at most so high, that it fits a printed page.
inline constexpr int pictureWidth = 700;
inline constexpr int pictureHeight = 780;

/// Conditions that branch from left to right, and end in rules. Nothing if that would not fit.
std::optional<std::string> treeOf(const Chapter& chapter);
/// A cell for each rule, under its paragraph, on as many sheets as that takes.
std::vector<std::string> mapOf(const Chapter& chapter);

/// Broken into at most `most` lines that are at most `ems` wide, with `…` for what is left over.
std::vector<std::string> wrapped(std::string_view text, double ems, size_t most);
/// A link to the rule, in its verdict's colours, around `shapes`.
std::string ruleShape(const Chapter& chapter, size_t rule, std::string_view shapes);
std::string sheetOf(int height, std::string_view label, std::string_view shapes);

}  // namespace cobeq::report
