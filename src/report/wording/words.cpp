#include "wording/words.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/target/compare.hpp"
#include "wording/plain_words.hpp"

namespace cobeq::report {

std::string shortened(std::string_view text, size_t most) {
  if (text.size() <= most) return std::string(text);
  while (most > 0 && (static_cast<unsigned char>(text[most]) & 0xC0U) == 0x80U) --most;
  return std::string(trimTrailingSpaces(text.substr(0, most))) + "…";
}

void cutAfter(size_t most, std::vector<std::string>& items) {
  if (items.size() <= most) return;
  items[most] = fmt::format("and {} more", items.size() - most);
  items.resize(most + 1);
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

std::string onOneLine(std::string_view text, char standIn) {
  std::string line(text);
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, standIn);
  return line;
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
  return mapped(paths, [](const std::filesystem::path& path) { return path.filename().string(); });
}

std::string linesInWords(std::span<const uint32_t> lines) {
  std::string text;
  for (size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    while (last + 1 < lines.size() && lines[last + 1] == lines[last] + 1) ++last;
    text += fmt::format("{}{}", first == 0 ? "" : ", ", lines[first]);
    if (last != first) text += fmt::format("-{}", lines[last]);
  }
  return text;
}

std::string placeOf(const std::string& file, std::span<const uint32_t> lines) {
  return lines.empty() ? file : file + ":" + linesInWords(lines);
}

std::string placeOf(const std::string& file, uint32_t line) {
  return line == 0 ? file : fmt::format("{}:{}", file, line);
}

std::string withCommas(std::string_view number) {
  std::string text(number);
  const size_t first = text.starts_with('-') ? 1 : 0;
  for (size_t at = std::min(text.find('.'), text.size()); at > first + 3; at -= 3)
    text.insert(at - 3, ",");
  return text;
}

std::set<std::string> keysNamedIn(std::string_view text, const formats::Suite& suite) {
  std::set<std::string, std::less<>> names;
  std::string stem;
  bool followsSlash = false;
  for (std::string_view token : tokensOf(text)) {
    if (token.size() > 1 && token.ends_with('.')) token.remove_suffix(1);
    const std::string name = (followsSlash ? stem : "") + std::string(token);
    names.insert({name, std::string(token)});
    followsSlash = token == "/";
    if (!followsSlash) stem = name.substr(0, name.rfind('-') + 1);
  }
  const auto isNamed = [&](std::string_view name) {
    return names.contains(name.substr(0, name.find_first_of(" (")));
  };
  std::set<std::string> keys;
  for (const formats::FieldRecord& field : suite.fields) {
    if (isNamed(field.key) || isNamed(field.reference)) keys.insert(field.key);
  }
  return keys;
}

std::vector<std::string> assignments(const formats::Object& values) {
  return mapped(values,
                [](const auto& one) { return one.first + " = " + target::excerptOf(one.second); });
}

std::string headlineOf(const formats::Cause& cause) {
  if (!cause.fault.empty()) return cause.fault;
  if (std::ranges::count(cause.outputs, "$error") > 0) return "the target answers with an error";
  const bool areMissing = std::ranges::none_of(
      cause.differences, [](const auto& one) { return one.actual.has_value(); });
  if (areMissing && !cause.differences.empty())
    return "the answer lacks " + fewOf(cause.outputs, 3);
  const std::string amount = cause.outputs == std::vector{cause.largestOutput}
                                 ? cause.largest
                                 : cause.largest + " in " + cause.largestOutput;
  return fmt::format("{} {}{}", fewOf(cause.outputs, 3),
                     cause.outputs.size() == 1 ? "differs" : "differ",
                     cause.largest.empty() ? "" : ", by up to " + amount);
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
