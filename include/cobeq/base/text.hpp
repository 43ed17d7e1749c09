// Small operations on text that several rooms share.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cobeq {

/// ASCII letters only, as COBOL words are.
std::string upperCase(std::string_view text);
std::string lowerCase(std::string_view text);
std::string_view trim(std::string_view text);
std::string_view trimTrailingSpaces(std::string_view text);
std::string join(std::span<const std::string> parts, std::string_view separator);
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

}  // namespace cobeq
