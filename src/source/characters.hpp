// The classes of characters in program text, and columns in UTF-8.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

namespace cobeq::source {

inline bool isDigit(char c) { return c >= '0' && c <= '9'; }
inline bool isLetter(char c) { return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'); }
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

/// Whether `word` is among the words of `list`, which has a space before and after each.
inline bool isOneOf(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (size_t at = list.find(word, 1); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    if (list[at - 1] == ' ' && end < list.size() && list[end] == ' ') return true;
  }
  return false;
}

/// In bytes. A byte that starts no UTF-8 sequence, as in a Latin-1 comment, is a character.
size_t characterSize(std::string_view text, size_t at);
size_t characterCount(std::string_view text);
/// The offset just past the first `count` characters, or the size of a shorter text.
size_t offsetAfter(std::string_view text, size_t count);
std::string expandTabs(std::string_view line, uint32_t width);
std::string_view skipSpaces(std::string_view text);
/// Removes the first word of `text`, with the spaces before it, and gives it in upper case.
std::string takeWord(std::string_view& text);

}  // namespace cobeq::source
