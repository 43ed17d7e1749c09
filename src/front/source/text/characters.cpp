#include "text/characters.hpp"

#include "cobeq/base/text.hpp"

namespace cobeq::source {

size_t characterSize(std::string_view text, size_t at) {
  const auto lead = static_cast<unsigned char>(text[at]);
  if (lead < 0xC2 || lead > 0xF4) return 1;
  const size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  for (size_t next = at + 1; next < at + size; ++next) {
    if (next == text.size() || (static_cast<unsigned char>(text[next]) & 0xC0) != 0x80) return 1;
  }
  return size;
}

size_t characterCount(std::string_view text) {
  size_t count = 0;
  for (size_t at = 0; at < text.size(); at += characterSize(text, at)) ++count;
  return count;
}

size_t offsetAfter(std::string_view text, size_t count) {
  if (isAscii(text.substr(0, count))) return std::min(count, text.size());
  size_t at = 0;
  for (; count > 0 && at < text.size(); --count) at += characterSize(text, at);
  return at;
}

std::string expandTabs(std::string_view line, uint32_t width, size_t textColumn) {
  std::string expanded;
  size_t column = 0;
  char quote = 0;
  for (size_t at = 0; at < line.size();) {
    const size_t size = characterSize(line, at);
    if (column >= textColumn && isQuote(line[at]) && (quote == 0 || quote == line[at])) {
      quote = quote == 0 ? line[at] : '\0';
    }
    if (line[at] == '\t' && quote == 0) {
      const size_t spaces = width - column % width;
      expanded.append(spaces, ' ');
      column += spaces;
    } else {
      expanded += line.substr(at, size);
      ++column;
    }
    at += size;
  }
  return expanded;
}

std::string_view skipSpaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

std::string takeWord(std::string_view& text) {
  text = skipSpaces(text);
  const size_t size = wordSize(text);
  std::string word = upperCase(text.substr(0, size));
  text.remove_prefix(size);
  return word;
}

}  // namespace cobeq::source
