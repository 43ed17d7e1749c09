#include "wording/plain_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace cobeq::report {
namespace {

bool isOfWord(unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; }

/// The parts before and after `word`, if the text has it once outside its literals.
std::optional<std::pair<std::string_view, std::string_view>> around(std::string_view cobol,
                                                                    std::string_view word) {
  const std::vector<std::string_view> tokens = tokensOf(cobol);
  if (std::ranges::count(tokens, word) != 1) return std::nullopt;
  const auto at = static_cast<size_t>(std::ranges::find(tokens, word)->data() - cobol.data());
  if (at == 0 || at + word.size() == cobol.size()) return std::nullopt;
  return std::pair(cobol.substr(0, at - 1), cobol.substr(at + word.size() + 1));
}

}  // namespace

std::vector<std::string_view> tokensOf(std::string_view cobol) {
  std::vector<std::string_view> tokens;
  while (!cobol.empty()) {
    size_t size = 1;
    if (cobol[0] == '\'' || cobol[0] == '"') {
      size = std::min(cobol.find(cobol[0], 1), cobol.size() - 1) + 1;
    } else if (isOfWord(cobol[0])) {
      size = std::ranges::find_if_not(cobol, isOfWord) - cobol.begin();
    }
    tokens.push_back(cobol.substr(0, size));
    cobol.remove_prefix(size);
  }
  return tokens;
}

PlainWords::PlainWords(const formats::Suite& suite, const formats::Inventory& inventory)
    : glossary_(glossaryOf(suite, inventory)) {}

std::string PlainWords::withKeys(std::string_view cobol) const {
  std::string words;
  for (const std::string_view token : tokensOf(cobol)) {
    if (const auto key = glossary_.keys.find(token); key != glossary_.keys.end()) {
      words += key->second;
    } else if (const auto constant = glossary_.constants.find(token);
               constant != glossary_.constants.end()) {
      words += fmt::format("{} ({})", constant->second, token);
    } else {
      words += token;
    }
  }
  return words;
}

std::string PlainWords::condition(std::string_view cobol) const {
  std::string words;
  for (const std::string_view token : tokensOf(cobol)) {
    const auto name = glossary_.conditions.find(token);
    words += name == glossary_.conditions.end() ? std::string(token)
                                                : fmt::format("{} [{}]", token, name->second);
  }
  return withKeys(words);
}

std::string PlainWords::action(std::string_view cobol) const {
  const std::string_view verb = cobol.substr(0, cobol.find(' '));
  const std::string_view rest = cobol.substr(std::min(verb.size() + 1, cobol.size()));
  const auto sides = around(rest, verb == "COMPUTE" ? "=" : "TO");
  if (!sides) return withKeys(cobol);
  const auto [left, right] = *sides;
  if (verb == "MOVE" && !left.starts_with("CORR")) {
    return withKeys(fmt::format("{} = {}", right, left));
  }
  if (verb == "COMPUTE" && left.ends_with(" ROUNDED")) {
    return withKeys(
        fmt::format("{} = {}, rounded half up", left.substr(0, left.rfind(' ')), right));
  }
  if (verb == "COMPUTE") return withKeys(rest);
  if (const auto name = glossary_.conditions.find(left);
      verb == "SET" && right == "TRUE" && name != glossary_.conditions.end()) {
    return withKeys(fmt::format("{} [{}]", cobol, name->second));
  }
  return withKeys(cobol);
}

std::vector<std::string> PlainWords::legend(const std::vector<std::string>& cobol) const {
  std::vector<std::string> entries;
  for (const std::string& text : cobol) {
    for (const std::string_view token : tokensOf(text)) {
      const auto key = glossary_.keys.find(token);
      if (key == glossary_.keys.end()) continue;
      std::string entry = fmt::format("{} is {}", token, key->second);
      if (std::ranges::count(entries, entry) == 0) entries.push_back(std::move(entry));
    }
  }
  return entries;
}

}  // namespace cobeq::report
