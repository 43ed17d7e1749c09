#include "zos/deck.hpp"

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "embedded.hpp"

namespace cobeq::harness::zos {
namespace {

constexpr size_t lastColumn = 72;
constexpr size_t deepestColumn = 40;

}  // namespace

void Deck::flush() {
  if (!line_.empty()) text_ += line_ + '\n';
  line_.clear();
}

void Deck::startLine(size_t column) {
  flush();
  column_ = std::min(column, deepestColumn);
}

void Deck::word(std::string_view text, bool isSpaced) {
  if (!line_.empty() && line_.size() + (isSpaced ? 1 : 0) + text.size() <= lastColumn) {
    line_.append(isSpaced ? " " : "").append(text);
    return;
  }
  const size_t column = line_.empty() ? column_ : column_ + 4;
  flush();
  line_.assign((column - 1 + text.size() <= lastColumn ? column : areaB) - 1, ' ');
  // A last line with nothing but two quotes would read as a quote within the literal.
  const size_t room = lastColumn - areaB;
  if (text.size() > room + 1 && (text.size() - 2) % room == 0) line_ += ' ';
  while (line_.size() + text.size() > lastColumn) {
    const size_t size = lastColumn - line_.size();
    line_ += text.substr(0, size);
    text.remove_prefix(size);
    flush();
    line_ = "      -    '";
  }
  line_ += text;
}

void Deck::lines(std::string_view text) {
  for (const std::string& line : splitWords(text, "\n")) {
    startLine(areaA + line.find_first_not_of(' '));
    for (const std::string& one : splitWords(line)) word(one);
  }
}

std::string Deck::take() {
  flush();
  return std::move(text_);
}

std::string inColumns(std::string_view text) {
  Deck deck;
  deck.lines(text);
  return deck.take();
}

bool isInvariant(std::string_view text) {
  constexpr std::string_view marks = " %&()*+,-./:;<=>?_";
  return std::ranges::all_of(text, [&](char c) {
    return isLetter(c) || isDigit(c) || marks.find(c) != std::string_view::npos;
  });
}

std::string filled(std::string_view name, const std::map<std::string, std::string>& values) {
  std::string_view text = embeddedFiles().at(name);
  std::string result;
  for (size_t open = text.find("{{"); open != std::string_view::npos; open = text.find("{{")) {
    const size_t close = text.find("}}", open);
    const std::string& value = values.at(std::string(text.substr(open + 2, close - open - 2)));
    result += text.substr(0, open);
    text.remove_prefix(close + 2);
    const bool isAlone = (result.empty() || result.ends_with('\n')) && text.starts_with('\n');
    if (isAlone && (value.empty() || value.ends_with('\n'))) text.remove_prefix(1);
    result += value;
  }
  return result.append(text);
}

}  // namespace cobeq::harness::zos
