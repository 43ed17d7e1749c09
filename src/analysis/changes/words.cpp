#include "changes/words.hpp"

#include <algorithm>

#include "changes/alignment.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::analysis::outlining {
namespace {

bool isOfName(char letter) {
  return isLetter(letter) || isDigit(letter) || static_cast<unsigned char>(letter) > 127 ||
         std::string_view("-_#@$").find(letter) != std::string_view::npos;
}

size_t endOfWord(std::string_view text, size_t at) {
  if (text[at] == '\'') {
    while (at < text.size() && text[at] == '\'')
      at = std::min(text.find('\'', at + 1), text.size() - 1) + 1;
    return at;
  }
  if (!isOfName(text[at])) return at + 1;
  const auto isPoint = [&] {
    return text[at] == '.' && at + 1 < text.size() && isDigit(text[at + 1]);
  };
  while (at < text.size() && (isOfName(text[at]) || isPoint())) ++at;
  return at;
}

}  // namespace

uint32_t Vocabulary::numberOf(std::string_view word) {
  if (word.empty()) return 0;
  const auto [found, isNew] = numbers_.emplace(word, words_.size());
  if (isNew) words_.push_back(word);
  return found->second;
}

std::vector<std::string_view> wordsOfLine(std::string_view text) {
  std::vector<std::string_view> words;
  for (size_t at = text.find_first_not_of(' '); at < text.size();
       at = text.find_first_not_of(' ', at)) {
    const size_t end = endOfWord(text, at);
    words.push_back(text.substr(at, end - at));
    at = end;
  }
  return words;
}

std::string_view nameInEntry(std::string_view entry) {
  constexpr std::string_view others =
      "FILLER PIC PICTURE VALUE VALUES REDEFINES OCCURS USAGE COMP COMP-3 BINARY PACKED-DECIMAL";
  const std::vector<std::string_view> words = wordsOfLine(entry);
  return words.size() < 2 || isOneOf(words[1], others) ? "" : words[1];
}

ValueClause valueClauseOf(std::string_view entry) {
  const std::vector<std::string_view> words = wordsOfLine(entry);
  const auto placeOf = [&](auto word) -> size_t {
    return word == words.end() ? entry.size() : word->data() - entry.data();
  };
  const auto clause = std::ranges::find_if(
      words, [](std::string_view word) { return isOneOf(word, "VALUE VALUES"); });
  const auto value = std::find_if(clause, words.end(), [](std::string_view word) {
    return !isOneOf(word, "VALUE VALUES IS ARE");
  });
  return {placeOf(clause), placeOf(value)};
}

WordedPart wordedPart(const formats::OutlinePart& part, Vocabulary& vocabulary) {
  const auto numbered = [&](std::string_view text) {
    std::vector<uint32_t> numbers;
    for (const std::string_view word : wordsOfLine(text))
      numbers.push_back(vocabulary.numberOf(word));
    return numbers;
  };
  WordedPart worded{&part, vocabulary.numberOf(part.name), numbered(part.section)};
  std::vector<uint32_t> open;
  for (const std::string_view text : part.lines) {
    const size_t depth = std::min(text.find_first_not_of(' '), text.size());
    open.resize(std::min(open.size(), depth));
    WordedLine line{text.substr(depth), numbered(text), open.empty() ? unpaired : open.back()};
    if (part.kind == formats::PartKind::Record)
      line.declared = vocabulary.numberOf(nameInEntry(text));
    open.push_back(worded.lines.size());
    worded.lines.push_back(std::move(line));
  }
  return worded;
}

}  // namespace cobeq::analysis::outlining
