// Small operations on text that several rooms share.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cobeq {

/// ASCII letters only, as COBOL words are.
std::string upperCase(std::string_view text);
std::string lowerCase(std::string_view text);
std::string_view trim(std::string_view text);
std::string_view trimTrailingSpaces(std::string_view text);
std::string join(std::span<const std::string> parts, std::string_view separator);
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

/// Whether `word` is among the words of `list`, which has a space before and after each.
inline bool isOneOf(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (size_t at = list.find(word, 1); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    if (list[at - 1] == ' ' && end < list.size() && list[end] == ' ') return true;
  }
  return false;
}

}  // namespace cobeq
