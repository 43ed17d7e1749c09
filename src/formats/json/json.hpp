// Parsing and quoting JSON. Only json.cpp includes the JSON library.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/formats/value.hpp"

namespace cobeq::formats {

inline constexpr size_t nestingLimit = 64;

/// Takes the entries of the list under one key of the outermost object, each as it is parsed.
struct EntryReader {
  std::string_view key;
  std::function<void(const Value&)> read;
};

/// What `parseJson` gives, but for the entries that `reader` has taken. Nothing for some JSON that
/// is rare, and for all that is malformed.
std::optional<Value> parseQuickly(std::string_view json, const EntryReader& reader = {});

/// An error at the place in `json` of its value number `ordinal`, counted from 0 in the order in
/// which values start.
Diagnostic errorAtValue(std::string_view json, const std::string& file, size_t ordinal,
                        std::string message, std::string advice);

/// Of the start of `text` that is ASCII, and needs no escape in a JSON string.
size_t plainLengthOf(std::string_view text);
/// Appends a JSON string. Bytes that are not UTF-8 become U+FFFD.
void appendQuoted(std::string& out, const std::string& text);
/// The way back. False if `quoted` is no JSON string.
bool unquote(std::string_view quoted, std::string& text);

/// Appends it on one line, with the keys of each object in order, as `shortHashOf` hashes it.
void appendSorted(std::string& out, const Value& value);
void appendSorted(std::string& out, const Object& members,
                  std::optional<std::string_view> without = {});
std::string shortHashOfLine(std::string_view line);

}  // namespace cobeq::formats
