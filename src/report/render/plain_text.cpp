// A document for a terminal, on which users' text cannot be a control sequence.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/overloaded.hpp"
#include "cobeq/base/text.hpp"
#include "render/document.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

std::vector<std::string> terminalLinesOf(const Text& text) {
  std::vector<std::string> lines(1);
  for (const Span& span : text.spans) {
    if (span.style == Style::Break) {
      lines.emplace_back();
    } else {
      lines.back() += onOneLine(span.text);
    }
  }
  return lines;
}

std::string terminalTable(const Table& table) {
  if (table.rows.empty()) return {};
  std::vector<std::vector<std::string>> lines{table.columns};
  const size_t shown = std::min(table.shown, table.rows.size());
  for (const Row& row : std::span(table.rows).first(shown)) {
    std::vector<std::string>& cells = lines.emplace_back();
    for (const Text& cell : row.cells) cells.push_back(join(terminalLinesOf(cell), "; "));
    cells.resize(table.columns.size());
  }
  std::vector<size_t> widths(table.columns.size());
  for (const std::vector<std::string>& cells : lines) {
    for (size_t at = 0; at < cells.size(); ++at)
      widths[at] = std::max(widths[at], cells[at].size());
  }
  std::string text;
  for (const std::vector<std::string>& cells : lines) {
    std::string line;
    for (size_t at = 0; at < cells.size(); ++at)
      line += fmt::format("  {:{}}", cells[at], widths[at]);
    text += fmt::format("{}\n", trimTrailingSpaces(line));
  }
  const size_t others = table.rows.size() - shown;
  return others == 0 ? text : text + fmt::format("  and {} more, which --json lists\n", others);
}

std::string terminalFacts(const Facts& facts) {
  std::string text;
  for (const auto& [name, value] : facts.items)
    text += fmt::format("  {}: {}\n", name, join(terminalLinesOf(value), "\n    "));
  return text;
}

}  // namespace

std::string plainTextOf(const Document& document) {
  const Overloaded render{
      [](const Heading& heading) { return "\n" + terminalLinesOf(heading.text).front() + "\n"; },
      [](const Prose& prose) { return "  " + join(terminalLinesOf(prose.text), "\n    ") + "\n"; },
      [](const Facts& facts) { return terminalFacts(facts); },
      [](const Table& table) { return terminalTable(table); },
      [](const Figure&) { return std::string(); }};
  std::string text;
  for (const Block& block : document) text += std::visit(render, block);
  return text.substr(text.starts_with('\n') ? 1 : 0);
}

}  // namespace cobeq::report
