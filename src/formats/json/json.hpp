// The two things that the JSON library does for us, kept to the one file that includes it.
#pragma once

#include <string>
#include <string_view>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/formats/value.hpp"

namespace cobeq::formats {

/// An error at the place in `json` of its value number `ordinal`, counted from 0 in the order in
/// which values start.
Diagnostic errorAtValue(std::string_view json, const std::string& file, size_t ordinal,
                        std::string message, std::string advice);

/// Appends a JSON string. Bytes that are not UTF-8 become U+FFFD.
void appendQuoted(std::string& out, const std::string& text);

}  // namespace cobeq::formats
