// Markdown in which users' text stays text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cobeq::report::markup {

/// Safe in a heading, a table's cell, or a line that starts with our own words.
std::string plain(std::string_view text);
/// Likewise, and set as code where that is safe too.
std::string code(std::string_view text);
/// Each as code, on a line of its own in a table's cell.
std::string codeLines(const std::vector<std::string>& lines);

using Row = std::vector<std::string>;

/// The cells are Markdown already. Ends with an empty line.
std::string table(const Row& heading, const std::vector<Row>& rows);

}  // namespace cobeq::report::markup
