// Small operations on text that several rooms share.
#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cobeq {

inline bool isDigit(char c) { return c >= '0' && c <= '9'; }
inline bool isLetter(char c) { return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'); }
/// Also true of an empty text.
inline bool allDigits(std::string_view text) { return std::ranges::all_of(text, isDigit); }

/// Nothing unless all of `text` is a decimal integer that fits.
template <class Number>
std::optional<Number> parseInteger(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// ASCII letters only, as COBOL words are.
std::string upperCase(std::string_view text);
std::string lowerCase(std::string_view text);
std::string_view trim(std::string_view text);
std::string_view trimTrailingSpaces(std::string_view text);
std::string join(std::span<const std::string> parts, std::string_view separator);
/// Keeps empty parts, so an empty text is one. `separator` is not empty.
std::vector<std::string> split(std::string_view text, std::string_view separator);
/// `part` is not empty. What is put in is not searched again.
void replaceAll(std::string& text, std::string_view part, std::string_view replacement);
/// Without their line ends, LF or CRLF, and without a byte order mark.
std::vector<std::string> splitLines(std::string_view text);
/// What stands between any of the `separators`; no word is empty.
std::vector<std::string> splitWords(std::string_view text, std::string_view separators = " ");
/// Splits at the commas that stand in no parentheses.
std::vector<std::string> splitNames(const std::vector<std::string>& lists);
/// `1 fixture`, `2 fixtures`.
std::string counted(size_t count, std::string_view noun);
/// `a, b, c and 4 more`.
std::string fewOf(std::span<const std::string> items, size_t most = 4);

std::string toHex(std::string_view bytes);
std::optional<std::string> fromHex(std::string_view hex);

/// The candidate that `word` is most likely a misspelling of, ignoring case, if one is near.
std::optional<std::string> nearestName(std::string_view word,
                                       std::span<const std::string> candidates);

/// One iconv call. Nothing if an encoding is unknown or `bytes` cannot be converted.
std::optional<std::string> convertEncoding(std::string_view bytes, const std::string& from,
                                           const std::string& to);

/// SHA-256, as 64 hexadecimal digits.
std::string sha256(std::string_view bytes);

/// Whether `word` is among the words of `list`, which has spaces between them.
inline bool isOneOf(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

}  // namespace cobeq
