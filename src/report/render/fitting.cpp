#include "render/fitting.hpp"

#include <algorithm>
#include <utility>

#include "cobeq/base/overloaded.hpp"
#include "render/picture.hpp"

namespace cobeq::report {
namespace {

// In em of report.css on paper, measured in Chromium and Firefox. A4 is the narrower sheet, and
// Letter the shorter.
constexpr double sheetWidth = 56;
constexpr double sheetHeight = 77;
constexpr double lineHeight = 1.3;
constexpr double tableType = 0.95;

double heightOfText(const Text& text, double width) {
  size_t lines = 0;
  std::string line;
  const auto endLine = [&] { lines += wrapped(std::exchange(line, {}), width, SIZE_MAX).size(); };
  for (const Span& span : text.spans) {
    if (span.style == Style::Break) endLine();
    line += span.text;
  }
  endLine();
  return static_cast<double>(lines) * lineHeight;
}

double heightOfRow(const Row& row, const std::vector<int>& widths) {
  double height = 0;
  for (size_t at = 0; at < row.cells.size(); ++at) {
    const double width = sheetWidth / tableType * widths.at(at) / 100 - 0.7;
    height = std::max(height, heightOfText(row.cells[at], width));
  }
  return (height + 0.6) * tableType;
}

double heightOfBlock(const Block& block) {
  const Overloaded measure{[](const Heading& heading) { return heading.level == 1 ? 2.4 : 2.3; },
                           [](const Prose& prose) {
                             return heightOfText(prose.text, sheetWidth) +
                                    (prose.role.empty() ? 0.3 : 1.5);
                           },
                           [](const Facts& facts) {
                             double height = 0.6;
                             for (const auto& [name, text] : facts.items)
                               height += heightOfText(text, sheetWidth - 10);
                             return height;
                           },
                           [](const Table&) { return 0.0; }, [](const Figure&) { return 4.9; }};
  return std::visit(measure, block);
}

}  // namespace

std::vector<Row> inTurns(std::vector<std::vector<Row>> lists) {
  std::vector<Row> rows;
  for (size_t turn = 0; !lists.empty(); ++turn) {
    std::erase_if(lists, [&](const std::vector<Row>& list) { return list.size() <= turn; });
    for (std::vector<Row>& list : lists) rows.push_back(std::move(list[turn]));
  }
  return rows;
}

std::vector<size_t> rowsThatFit(const std::vector<const Table*>& tables, const Document& others) {
  constexpr double headsAndLastLine = 3.5;
  double room = sheetHeight;
  for (const Block& block : others) room -= heightOfBlock(block);
  std::vector<size_t> counts(tables.size());
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (size_t at = 0; at < tables.size(); ++at) {
      if (counts[at] == tables[at]->rows.size()) continue;
      const double height = heightOfRow(tables[at]->rows[counts[at]], tables[at]->widths);
      if (counts[at] != 0 && height > room) continue;
      room -= height + (counts[at] == 0 ? headsAndLastLine : 0);
      ++counts[at];
      hasGrown = true;
    }
  }
  return counts;
}

}  // namespace cobeq::report
