// A text as its lines.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cobeq {

/// Without their line ends, LF or CRLF, and without a byte order mark.
std::vector<std::string> splitLines(std::string_view text);

}  // namespace cobeq
