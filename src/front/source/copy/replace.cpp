#include "copy/replace.hpp"

namespace cobeq::source {
namespace {

constexpr size_t comparisonCost = 2;

/// How many of `words` the replacement matches; 0 if it does not.
size_t matchedCount(Reading& reading, const Replacement& replacement,
                    std::span<const Token> words) {
  if (replacement.part != Part::Whole) {
    const std::string& part = replacement.from[0].text;
    const std::string& word = words[0].text;
    reading.spend(comparisonCost + part.size() / 8, words[0].location);
    if (words[0].kind != TokenKind::Word) return 0;
    return (replacement.part == Part::Leading ? word.starts_with(part) : word.ends_with(part)) ? 1
                                                                                               : 0;
  }
  size_t at = 0;
  for (const Token& wanted : replacement.from) {
    const size_t before = at;
    while (at > 0 && at < words.size() && isSeparator(words[at])) ++at;
    reading.spend(comparisonCost * (at - before + 1) + wanted.text.size() / 8, words[0].location);
    if (at == words.size() || words[at].kind != wanted.kind || words[at].text != wanted.text) {
      return 0;
    }
    ++at;
  }
  return at;
}

std::vector<Token> substitute(const Replacement& replacement, const Token& first) {
  if (replacement.part != Part::Whole) {
    Token word = first;
    const size_t size = replacement.from[0].text.size();
    word.text.replace(replacement.part == Part::Leading ? 0 : word.text.size() - size, size,
                      replacement.to.empty() ? "" : replacement.to[0].text);
    if (word.text.empty()) return {};
    return {word};
  }
  std::vector<Token> words = replacement.to;
  for (Token& word : words) word.location = first.location;
  if (!words.empty()) {
    // With no space before it, the new text joins the word that it stands in: `IN-:TAG:-CODE`.
    words[0].spaced = first.spaced;
    words[0].startsLine = first.startsLine;
    words[0].inAreaA = first.inAreaA;
  }
  return words;
}

}  // namespace

void replace(Reading& reading, std::span<const Replacement> replacements, std::span<Token> words,
             std::vector<Token>& out) {
  bool spaceOwed = false;  // What was replaced by nothing had a space before it.
  const auto put = [&](Token word) {
    word.spaced = word.spaced || spaceOwed;
    spaceOwed = false;
    if (out.size() >= limits::tokens) reading.refuseSize(word.location);
    out.push_back(std::move(word));
  };
  while (!words.empty()) {
    size_t count = 0;
    for (const Replacement& replacement : replacements) {
      count = matchedCount(reading, replacement, words);
      if (count == 0) continue;
      spaceOwed = spaceOwed || words[0].spaced;
      for (Token& word : substitute(replacement, words[0])) {
        reading.spend(word);
        put(std::move(word));
      }
      break;
    }
    if (count == 0) {
      reading.spend(sizeof(Token) / 4, words[0].location);
      put(std::move(words[0]));
    }
    words = words.subspan(std::max<size_t>(count, 1));
  }
}

}  // namespace cobeq::source
