#include "render/picture.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

/// In em, and generous, since the reader's browser chooses the type.
double widthOfByte(unsigned char c) {
  if (c >= 0x80) return c >= 0xC0 ? 0.8 : 0;
  if (std::string_view(" '.,-()iljtfrI").find(static_cast<char>(c)) != std::string_view::npos) {
    return 0.33;
  }
  if (c == 'm' || c == 'w' || c == 'M' || c == 'W') return 0.9;
  return c >= 'A' && c <= 'Z' ? 0.72 : 0.57;
}

struct CellSize {
  int width = 0;
  int height = 0;
  bool hasId = false;
};

constexpr int mapColumns = 4;
constexpr int mapColumnWidth = pictureWidth / mapColumns;
constexpr int mapLabelHeight = 12;

/// A paragraph's rules, or as many of them as one box takes.
struct MapBox {
  std::string title;
  size_t first = 0;
  size_t end = 0;
};

int cellsInLine(const CellSize& cell) { return (mapColumnWidth - 6) / cell.width; }

int heightOfBox(const MapBox& box, const CellSize& cell) {
  const int lines = (static_cast<int>(box.end - box.first) - 1) / cellsInLine(cell) + 1;
  return mapLabelHeight + lines * cell.height + 5;
}

std::string shapesOfBox(const Chapter& chapter, const MapBox& box, const CellSize& cell, int left,
                        int top) {
  constexpr double labelSize = 8.5;
  std::string shapes =
      fmt::format("<text x=\"{}\" y=\"{}\" font-size=\"{}\">{}</text>", left, top + 9, labelSize,
                  escaped(join(wrapped(box.title, (mapColumnWidth - 6) / labelSize, 1), "")));
  for (size_t rule = box.first; rule < box.end; ++rule) {
    const int at = static_cast<int>(rule - box.first);
    const int x = left + 1 + at % cellsInLine(cell) * cell.width;
    const int y = top + mapLabelHeight + at / cellsInLine(cell) * cell.height;
    const std::string id = cell.hasId ? " " + chapter.dossier.inventory.rules[rule].id : "";
    shapes +=
        ruleShape(chapter, rule,
                  fmt::format("<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" rx=\"1.5\"/>"
                              "<text class=\"mark\" x=\"{}\" y=\"{}\">{}{}</text>",
                              x, y, cell.width - 2, cell.height - 2, x + (cell.width - 2) / 2.0,
                              y + cell.height / 2 + 2,
                              signOf(chapter.assessment.rules[rule].verdict), escaped(id)));
  }
  return shapes;
}

std::vector<MapBox> boxesOf(const formats::Inventory& inventory, const CellSize& cell) {
  constexpr size_t mostLines = 12;
  const size_t most = mostLines * cellsInLine(cell);
  std::vector<MapBox> boxes;
  for (const ParagraphRules& paragraph : paragraphsOf(inventory)) {
    for (size_t first = paragraph.first; first < paragraph.end; first += most) {
      boxes.push_back({first == paragraph.first ? paragraph.title : "(continued)", first,
                       std::min(first + most, paragraph.end)});
    }
  }
  return boxes;
}

}  // namespace

std::vector<std::string> wrapped(std::string_view text, double ems, size_t most) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const bool isLast = lines.size() + 1 == most;
    size_t end = 0;
    for (double width = 0; end < text.size(); ++end) {
      width += widthOfByte(text[end]);
      if (width > ems && end > 0) break;
    }
    if (end < text.size() && isLast) {
      lines.push_back(shortened(text, end - 1));
      break;
    }
    if (end < text.size()) {
      const size_t space = text.rfind(' ', end);
      const size_t hyphen = text.rfind('-', end - 1);
      if (space != std::string_view::npos && space > 0) {
        end = space;
      } else if (hyphen != std::string_view::npos) {
        end = hyphen + 1;
      }
    }
    lines.emplace_back(text.substr(0, end));
    text = trim(text.substr(end));
  }
  return lines;
}

std::string ruleShape(const Chapter& chapter, size_t rule, std::string_view shapes) {
  const std::string& id = chapter.dossier.inventory.rules[rule].id;
  return fmt::format(
      "<a href=\"#{0}\" class=\"{1}\" tabindex=\"-1\"><title>{2}: {1}{4}</title>{3}</a>\n",
      escaped(chapter.anchorOf(id)), nameOf(chapter.assessment.rules[rule].verdict), escaped(id),
      shapes, chapter.assessment.rules[rule].needsValidData ? " for valid data" : "");
}

std::string sheetOf(int height, std::string_view label, std::string_view shapes) {
  return fmt::format(
      "<figure><svg viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"{}\">\n{}</svg></figure>\n",
      pictureWidth, height, escaped(label), shapes);
}

std::vector<std::string> mapOf(const Chapter& chapter) {
  constexpr size_t mostWithIds = 240;
  const formats::Inventory& inventory = chapter.dossier.inventory;
  const CellSize cell =
      inventory.rules.size() <= mostWithIds ? CellSize{42, 17, true} : CellSize{12, 12, false};
  const std::vector<MapBox> boxes = boxesOf(inventory, cell);
  int whole = 0;
  for (const MapBox& box : boxes) whole += heightOfBox(box, cell);
  // Boxes run down each column in turn, and all columns of all sheets are about as long.
  const int sheetCount = whole / (mapColumns * (pictureHeight - 40)) + 1;
  const int columnHeight = whole / (mapColumns * sheetCount) + 1;
  std::vector<std::string> sheets;
  for (size_t next = 0; next < boxes.size();) {
    std::string shapes;
    int height = 0;
    for (int column = 0; column < mapColumns; ++column) {
      for (int top = 0; next < boxes.size() && top < columnHeight; ++next) {
        shapes += shapesOfBox(chapter, boxes[next], cell, column * mapColumnWidth, top);
        top += heightOfBox(boxes[next], cell);
        height = std::max(height, top);
      }
    }
    sheets.push_back(sheetOf(height, "A map of " + headline(chapter.assessment.totals),
                             "<g class=\"cells\" font-size=\"9\">" + shapes + "</g>"));
  }
  return sheets;
}

void addPicture(Document& document, const Chapter& chapter) {
  if (chapter.assessment.rules.empty()) return;
  if (const std::optional<std::string> tree = treeOf(chapter)) {
    document.emplace_back(Figure{
        "<p class=\"note\">Read from left to right: a rule applies when each condition on the way "
        "to it holds.</p>\n" +
        *tree});
    return;
  }
  std::string html =
      "<p class=\"note\">Each cell is a rule, under its paragraph, in the order of the source and "
      "down each column.";
  for (const Verdict verdict : verdictsForReaders) {
    if (chapter.assessment.totals.count(verdict) == 0) continue;
    html += fmt::format(" <span class=\"badge {0}\">{0}</span>", nameOf(verdict));
  }
  if (const size_t count = chapter.assessment.totals.forValidData; count != 0)
    html += fmt::format(" ({} of those for valid data)", count);
  document.emplace_back(Figure{html + "</p>\n" + join(mapOf(chapter), "")});
}

}  // namespace cobeq::report
