#include "wording/page.hpp"

#include <algorithm>

#include "wording/words.hpp"

namespace cobeq::report {

void Page::line(size_t indent, std::string_view words) {
  text_.append(indent, ' ').append(trimTrailingSpaces(onOneLine(words))).push_back('\n');
}

void Page::list(size_t indent, std::string_view label, std::vector<std::string> items,
                size_t most) {
  cutAfter(most, items);
  for (size_t i = 0; i + 1 < items.size(); ++i) items[i] += ",";
  filled(indent, label, items);
}

void Page::prose(size_t indent, std::string_view label, std::string_view words,
                 std::string_view mark) {
  std::vector<std::string> pieces;
  while (!words.empty()) {
    const size_t size =
        std::min(std::min(words.find(mark), words.size()) + mark.size(), words.size());
    pieces.emplace_back(words.substr(0, size - (size == words.size() ? 0 : 1)));
    words.remove_prefix(size);
  }
  filled(indent, label, pieces);
}

void Page::filled(size_t indent, std::string_view label, const std::vector<std::string>& pieces) {
  constexpr size_t lineWidth = 100;
  if (pieces.empty()) return;
  std::string words(label);
  for (const std::string& piece : pieces) {
    if (words.size() > label.size() && indent + words.size() + piece.size() > lineWidth) {
      line(indent, std::exchange(words, std::string(label.size(), ' ')));
    }
    words += piece + " ";
  }
  line(indent, words);
}

}  // namespace cobeq::report
