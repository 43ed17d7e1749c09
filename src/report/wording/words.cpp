#include "wording/words.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/target/compare.hpp"

namespace cobeq::report {

std::string shortened(std::string_view text, size_t most) {
  if (text.size() <= most) return std::string(text);
  while (most > 0 && (static_cast<unsigned char>(text[most]) & 0xC0U) == 0x80U) --most;
  return std::string(trimTrailingSpaces(text.substr(0, most))) + "…";
}

std::string enumerated(std::span<const std::string> items, std::string_view word) {
  if (items.size() < 2) return join(items, "");
  return fmt::format("{} {} {}", join(items.first(items.size() - 1), ", "), word, items.back());
}

std::string capitalised(std::string_view text) {
  return text.empty() ? "" : upperCase(text.substr(0, 1)) + std::string(text.substr(1));
}

std::string asSentence(std::string_view text) {
  const bool hasEnded = text.find_last_of(".!?") + 1 == text.size() || text.ends_with("…");
  return capitalised(text) + (hasEnded ? "" : ".");
}

std::string fitForMarkup(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
    return std::string(text);
  }
  std::string fit;
  while (!text.empty()) {
    const auto first = static_cast<unsigned char>(text[0]);
    const std::string_view character = text.substr(0, first < 0xC0   ? 1
                                                      : first < 0xE0 ? 2
                                                      : first < 0xF0 ? 3
                                                                     : 4);
    const bool isFit = first < 0x80 ? first >= ' ' || first == '\n' || first == '\t'
                                    : character != "\xEF\xBF\xBE" && character != "\xEF\xBF\xBF" &&
                                          convertEncoding(character, "UTF-8", "UTF-16LE");
    fit += isFit ? character : "\uFFFD";
    text.remove_prefix(isFit ? character.size() : 1);
  }
  return fit;
}

std::vector<std::string> fileNamesOf(const std::vector<std::filesystem::path>& paths) {
  std::vector<std::string> names;
  names.reserve(paths.size());
  for (const std::filesystem::path& path : paths) names.push_back(path.filename().string());
  return names;
}

std::string placeOf(const std::string& file, std::span<const uint32_t> lines) {
  std::string place = file;
  for (size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    while (last + 1 < lines.size() && lines[last + 1] == lines[last] + 1) ++last;
    place += fmt::format("{}{}", first == 0 ? ":" : ", ", lines[first]);
    if (last != first) place += fmt::format("-{}", lines[last]);
  }
  return place;
}

std::string placeOf(const std::string& file, uint32_t line) {
  return line == 0 ? file : fmt::format("{}:{}", file, line);
}

std::vector<std::string> assignments(const formats::Object& values) {
  std::vector<std::string> all;
  all.reserve(values.size());
  for (const auto& [key, value] : values) all.push_back(key + " = " + target::excerptOf(value));
  return all;
}

std::vector<std::string> faultsOf(const formats::FixtureResult& result) {
  constexpr size_t mostShown = 10;
  std::vector<std::string> faults;
  if (!result.cause.empty()) faults.push_back(result.cause);
  for (size_t i = 0; i < result.differences.size() && i < mostShown; ++i) {
    faults.push_back(target::describe(result.differences[i]));
  }
  if (result.differences.size() > mostShown) {
    faults.push_back("and " + counted(result.differences.size() - mostShown, "more difference"));
  }
  return faults;
}

}  // namespace cobeq::report
