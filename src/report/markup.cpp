#include "markup.hpp"

#include <algorithm>

#include "cobeq/base/text.hpp"

namespace cobeq::report::markup {
namespace {

std::string onOneLine(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return line;
}

}  // namespace

std::string plain(std::string_view text) {
  constexpr std::string_view special = "\\`*_[]|~#$";
  std::string escaped;
  for (const char c : onOneLine(text)) {
    if (c == '<' || c == '&') {
      escaped += c == '<' ? "&lt;" : "&amp;";
      continue;
    }
    if (special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string code(std::string_view text) {
  const std::string line(trim(onOneLine(text)));
  // Renderers disagree on a bar or a backtick inside code in a table. What looks like a tag is
  // escaped too, so that it is harmless even where the file is read as HTML.
  const auto opensTag = [](char c, char next) {
    return c == '<' && next != ' ' && next != '=' && (next < '0' || next > '9');
  };
  if (line.empty() || line.find_first_of("|`") != std::string::npos ||
      std::ranges::adjacent_find(line, opensTag) != line.end()) {
    return plain(line);
  }
  return "`" + line + "`";
}

std::string codeLines(const std::vector<std::string>& lines) {
  std::vector<std::string> set;
  set.reserve(lines.size());
  for (const std::string& line : lines) set.push_back(code(line));
  return join(set, "<br>");
}

std::string table(const Row& heading, const std::vector<Row>& rows) {
  const auto lineOf = [](const Row& cells) { return "| " + join(cells, " | ") + " |\n"; };
  std::string text = lineOf(heading) + lineOf(Row(heading.size(), "---"));
  for (const Row& row : rows) text += lineOf(row);
  return text + "\n";
}

}  // namespace cobeq::report::markup
