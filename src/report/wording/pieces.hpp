// The inventory's COBOL, cut at the spaces that stand outside literals and parentheses.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cobeq::report {

using Pieces = std::span<const std::string>;

std::vector<std::string> piecesOf(std::string_view cobol);
/// The runs between those that are `word`; one run if none is.
std::vector<Pieces> splitAt(Pieces pieces, std::string_view word);
/// `a`, `a and b`, `a, b and c`, with that last word.
std::string enumerated(std::span<const std::string> items, std::string_view word);

}  // namespace cobeq::report
