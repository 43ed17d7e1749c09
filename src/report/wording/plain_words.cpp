#include "wording/plain_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace cobeq::report {
namespace {

bool isOfWord(unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; }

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
  using formats::TreeKind;
  const formats::Tree statement = glossary_.treeOf(cobol);
  if (statement.parts.size() < 2) return withKeys(cobol);
  const formats::Tree& last = statement.parts.back();
  const std::span first(statement.parts.begin(), statement.parts.end() - 1);
  const std::string left = toCobol(first);
  const std::string right = toCobol(last.parts);
  if (statement.text == "MOVE" && first[0].kind != TreeKind::Phrase)
    return withKeys(right + " = " + left);
  if (statement.text == "COMPUTE" && first.size() == 1 && first[0].is(TreeKind::Rounded, ""))
    return withKeys(fmt::format("{} = {}, rounded half up", toCobol(first[0].parts), right));
  if (statement.text == "COMPUTE") return withKeys(left + " = " + right);
  const auto name = glossary_.conditions.find(left);
  if (last.text != "TO TRUE" || name == glossary_.conditions.end()) return withKeys(cobol);
  return withKeys(fmt::format("{} [{}]", cobol, name->second));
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
