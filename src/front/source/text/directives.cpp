#include "text/directives.hpp"

#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "text/characters.hpp"

namespace cobeq::source {
namespace {

using Words = std::vector<std::string>;

/// The words after `>>` or `$`, without noise words. A literal keeps one leading `'`.
Words wordsOf(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("$> "), text.size()));
  Words words;
  while (!(text = skipSpaces(text)).empty() && !text.starts_with("*>")) {
    if (isQuote(text[0])) {
      const size_t end = std::min(text.find(text[0], 1), text.size());
      words.push_back("'" + std::string(text.substr(1, end - 1)));
      text.remove_prefix(std::min(end + 1, text.size()));
      continue;
    }
    const size_t end = std::min(text.find_first_of(" '\"()"), text.size());
    std::string word = upperCase(text.substr(0, end));
    text.remove_prefix(std::max<size_t>(end, 1));
    if (word.ends_with('.')) word.pop_back();
    if (!word.empty() && !isOneOf(word, "IS AS TO THAN FORMAT CONSTANT")) words.push_back(word);
  }
  return words;
}

std::optional<std::string> valueOf(const Reading& reading, const std::string& word) {
  if (word.starts_with('\'') || parseInteger<long>(word)) return word;
  const auto found = reading.compilationVariables.find(word);
  if (found == reading.compilationVariables.end()) return std::nullopt;
  return found->second;
}

std::optional<bool> compare(const std::string& left, const std::string& relation,
                            const std::string& right) {
  const std::optional<long> a = parseInteger<long>(left);
  const std::optional<long> b = parseInteger<long>(right);
  const bool equal = a && b ? *a == *b : left == right;
  if (relation == "=" || relation == "EQUAL") return equal;
  if (relation == "<>") return !equal;
  if (!a || !b) return std::nullopt;
  if (relation == "<" || relation == "LESS") return *a < *b;
  if (relation == ">" || relation == "GREATER") return *a > *b;
  if (relation == "<=") return *a <= *b;
  if (relation == ">=") return *a >= *b;
  return std::nullopt;
}

/// Nothing unless the source itself settles it: the compiler's own variables and those of the
/// DEFINE option are unknown.
std::optional<bool> decide(const Reading& reading, Words words) {
  const bool negated = std::erase(words, "NOT") % 2 == 1;
  if (words.size() == 3 && words[2] == "DEFINED") {
    const bool optionDefines = std::ranges::any_of(
        reading.result.options, [](const auto& option) { return option.name.starts_with("DEF"); });
    if (words[1].starts_with("IGY-") || optionDefines) return std::nullopt;
    return reading.compilationVariables.contains(words[1]) != negated;
  }
  if (words.size() != 4) return std::nullopt;
  const std::optional<std::string> left = valueOf(reading, words[1]);
  const std::optional<std::string> right = valueOf(reading, words[3]);
  if (!left || !right) return std::nullopt;
  const std::optional<bool> holds = compare(*left, words[2], *right);
  if (!holds) return std::nullopt;
  return *holds != negated;
}

bool define(Reading& reading, Words words) {
  std::erase(words, "OVERRIDE");
  if (words.size() != 3) return false;
  if (words[2] == "OFF" || words[2] == "PARAMETER") {
    reading.compilationVariables.erase(words[1]);
    return true;
  }
  const std::optional<std::string> value = valueOf(reading, words[2]);
  if (value) reading.compilationVariables[words[1]] = *value;
  return value.has_value();
}

}  // namespace

std::optional<Format> formatSetBy(std::string_view directive) {
  const Words words = wordsOf(directive);
  for (size_t at = 0; at + 1 < words.size(); ++at) {
    if (!isOneOf(words[at], "SOURCE SOURCEFORMAT SOURCE-FORMAT")) continue;
    const std::string_view name = words[at + 1];
    return formatNamed(name.substr(name.starts_with('\'') ? 1 : 0));
  }
  return std::nullopt;
}

std::vector<CompilerOption> compilerOptionsIn(std::string_view text) {
  std::vector<CompilerOption> options;
  while (!text.empty()) {
    CompilerOption option{takeWord(text)};
    if (option.name.empty()) {
      text.remove_prefix(std::min<size_t>(1, text.size()));
      continue;
    }
    text = skipSpaces(text);
    if (text.starts_with('(')) {
      size_t end = 1;
      for (int depth = 1; end < text.size(); ++end) {
        depth += text[end] == '(' ? 1 : text[end] == ')' ? -1 : 0;
        if (depth == 0) break;
      }
      const std::string_view value = trim(text.substr(1, end - 1));
      const bool isLiteral = option.name.starts_with("CURR") && !value.empty() && isQuote(value[0]);
      option.value = isLiteral ? std::string(value) : upperCase(value);
      text.remove_prefix(end);
    }
    options.push_back(std::move(option));
  }
  return options;
}

void readCompilerOptions(Reading& reading, std::string_view text, Location location) {
  for (CompilerOption& option : compilerOptionsIn(text)) {
    option.location = location;
    option.beforeProgram = reading.programsSeen;
    reading.spend(Reading::budget / 10'000, location);
    reading.result.options.push_back(std::move(option));
  }
}

bool isListingControl(std::string_view text) {
  text = skipSpaces(text);
  if (text.starts_with('*')) {
    text.remove_prefix(1);
    return !text.starts_with(' ') && isOneOf(takeWord(text), "CBL CONTROL");
  }
  const std::string word = takeWord(text);
  text = skipSpaces(text);
  if (word == "TITLE") {
    if (text.empty() || !isQuote(text[0])) return false;
    text.remove_prefix(text.rfind(text[0]) + 1);
  } else if (word.size() != 5 || !isOneOf(word, "EJECT SKIP1 SKIP2 SKIP3")) {
    return false;
  }
  text = trim(text.substr(0, text.find("*>")));
  return text.empty() || text == ".";
}

void Conditionals::read(Reading& reading, std::string_view directive, Location location) {
  const Words words = wordsOf(directive);
  const std::string name = words.empty() ? "" : words[0];
  bool understood = true;
  if (name == "IF") {
    const std::optional<bool> holds = skipping() ? false : decide(reading, words);
    open_.push_back({location, !skipping(), holds.value_or(false)});
    understood = holds.has_value();
  } else if (isOneOf(name, "ELSE END-IF END")) {
    if (open_.empty()) {
      reading.error(location, fmt::format("this >>{} has no >>IF", name), "remove it");
    } else if (name == "ELSE") {
      open_.back().holds = !open_.back().holds;
    } else {
      open_.pop_back();
    }
  } else if (name == "DEFINE") {
    understood = skipping() || define(reading, words);
  } else if (isOneOf(name, "EVALUATE ELIF ELSE-IF SOURCE")) {
    understood = false;
  }
  if (!understood) {
    reading.error(location, fmt::format("cannot carry out this >>{} directive", name),
                  "the directives read are >>SOURCE FORMAT FIXED, VARIABLE or FREE; >>DEFINE name "
                  "AS literal; and >>IF with one comparison or DEFINED test of such names");
  }
}

void Conditionals::finish(Reading& reading) {
  if (open_.empty()) return;
  reading.error(open_.back().location, "this >>IF has no >>END-IF", "add one in the same file");
  open_.clear();
}

}  // namespace cobeq::source
