// The classes of characters in program text, and columns in UTF-8.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "cobeq/base/text.hpp"

namespace cobeq::source {

inline bool isQuote(char c) { return c == '\'' || c == '"'; }
inline bool isAscii(char c) { return static_cast<unsigned char>(c) < 0x80; }
inline bool isAscii(std::string_view text) {
  unsigned char all = 0;
  for (const char c : text) all |= static_cast<unsigned char>(c);
  return all < 0x80;
}
inline bool isWordCharacter(char c) {
  return isLetter(c) || isDigit(c) || c == '-' || c == '_' || c == '#' || c == '@' || c == '$' ||
         !isAscii(c);
}

/// In bytes. A byte that starts no UTF-8 sequence, as in a Latin-1 comment, is a character.
size_t characterSize(std::string_view text, size_t at);
size_t characterCount(std::string_view text);
/// The offset just past the first `count` characters, or the size of a shorter text.
size_t offsetAfter(std::string_view text, size_t count);
/// A tab inside a literal is one of its characters, and stays. Quotes count from `textColumn` on,
/// which is the first column of program text, from 0.
std::string expandTabs(std::string_view line, uint32_t width, size_t textColumn = 7);
std::string_view skipSpaces(std::string_view text);
/// The size of the word that `text` starts with, or 0.
inline size_t wordSize(std::string_view text) {
  return std::ranges::find_if_not(text, isWordCharacter) - text.begin();
}
/// Removes the first word of `text`, with the spaces before it, and gives it in upper case.
std::string takeWord(std::string_view& text);

}  // namespace cobeq::source
