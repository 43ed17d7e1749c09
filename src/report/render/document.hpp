// The report as blocks of text, before it is HTML or Markdown. No string here is markup, but for
// that of a Figure.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "cobeq/formats/long_list.hpp"
#include "cobeq/report/text.hpp"
#include "cobeq/report/verdicts.hpp"

namespace cobeq::report {

Text code(std::string_view text);
Text strong(std::string_view text);
Text faint(std::string_view text);
Text badge(Verdict verdict);
Text signpost(std::string_view text, const std::string& anchor);
Text linked(Text text, const std::string& anchor);
/// Those that are not empty.
Text joined(const std::vector<Text>& parts, const Text& separator);
Text stacked(const std::vector<Text>& lines);
/// Each as code, with commas between.
Text codeList(std::span<const std::string> names);
/// From sentences.hpp, with its asides faint.
Text sentence(std::string_view words);

struct Heading {
  int level = 2;
  std::string text;
  std::string anchor;
  std::string role;  ///< Here and below, a class of report.css.
};

struct Prose {
  Text text;
  std::string role;
};

struct Facts {
  std::vector<std::pair<std::string, Text>> items;
};

struct Row {
  std::vector<Text> cells;
  std::string anchor;
};

struct Table {
  std::string role;
  std::vector<std::string> columns;
  std::vector<Row> rows;
  /// In HTML the rows after so many are folded away, and printed only if the reader opens them.
  size_t shown = SIZE_MAX;
  /// What all the rows have in common. It stays in view with the heads of the columns.
  Text caption;
  std::vector<int> widths;  ///< Of the columns, in percent. If it is empty, report.css has them.
};

/// What only the HTML report has.
struct Figure {
  std::string html;
};

using Block = std::variant<Heading, Prose, Facts, Table, Figure>;
using Document = std::vector<Block>;

/// The span's link as a relative URL.
std::string targetOf(const Span& span);

std::string htmlOf(const Document& document, std::string_view title);
/// The two halves of that.
formats::Frame htmlFrameOf(std::string_view title);
std::string htmlBodyOf(const Document& document);
/// What stands around blocks that start a new sheet of paper. `head` is on each of their sheets. On
/// a screen it stays in view, with `ways` beside it.
formats::Frame htmlFrameOfSheets(const Text& head, const Text& ways);
std::string markdownOf(const Document& document);
/// For a terminal. Of a table, only the rows that are `shown`.
std::string plainTextOf(const Document& document);

/// A signpost to each heading of this level, a line each. A heading without an anchor
/// gets one that starts with `prefix`.
Text contentsOf(Document& document, int level, std::string_view prefix);

/// Safe in an element and in a quoted attribute.
std::string escaped(std::string_view text);
/// The sign that tells a verdict where its colour cannot be seen.
std::string_view signOf(Verdict verdict);

}  // namespace cobeq::report
