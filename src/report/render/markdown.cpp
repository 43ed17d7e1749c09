// A document as Markdown in which users' text stays text.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/overloaded.hpp"
#include "cobeq/base/text.hpp"
#include "render/document.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

/// Safe in a heading, a table's cell, or a line that starts with our own words.
std::string plainMarkdown(std::string_view text) {
  constexpr std::string_view special = "\\`*_[]|~#$";
  std::string markdown;
  for (const char c : onOneLine(text)) {
    if (c == '<' || c == '&') {
      markdown += c == '<' ? "&lt;" : "&amp;";
      continue;
    }
    if (special.find(c) != std::string_view::npos) markdown += '\\';
    markdown += c;
  }
  return markdown;
}

std::string codeMarkdown(std::string_view text) {
  const std::string line(trim(onOneLine(text)));
  // Renderers disagree on a bar or a backtick inside code in a table. What looks like a tag is
  // escaped too, so that it is harmless even where the file is read as HTML.
  const auto opensTag = [](char c, char next) {
    return c == '<' && next != ' ' && next != '=' && (next < '0' || next > '9');
  };
  if (line.empty() || line.find_first_of("|`") != std::string::npos ||
      std::ranges::adjacent_find(line, opensTag) != line.end()) {
    return plainMarkdown(line);
  }
  return "`" + line + "`";
}

std::string textMarkdown(const Text& text) {
  std::string markdown;
  for (const Span& span : text.spans) {
    if (span.style == Style::Signpost) {
      markdown += fmt::format("[{}]({})", plainMarkdown(span.text), targetOf(span));
      continue;
    }
    markdown += span.style == Style::Break    ? "<br>"
                : span.style == Style::Code   ? codeMarkdown(span.text)
                : span.style == Style::Strong ? "**" + plainMarkdown(trim(span.text)) + "**"
                                              : plainMarkdown(span.text);
  }
  return markdown;
}

std::string tableMarkdown(const Table& table) {
  if (table.rows.empty()) return {};
  const auto lineOf = [&](std::vector<std::string> cells) {
    cells.resize(table.columns.size());
    return "| " + join(cells, " | ") + " |\n";
  };
  std::string markdown = (table.caption.spans.empty() ? "" : textMarkdown(table.caption) + "\n\n") +
                         lineOf(table.columns) +
                         lineOf(std::vector<std::string>(table.columns.size(), "---"));
  for (const Row& row : table.rows) markdown += lineOf(mapped(row.cells, textMarkdown));
  return markdown;
}

std::string factsMarkdown(const Facts& facts) {
  std::string markdown;
  for (const auto& [name, text] : facts.items) {
    markdown += fmt::format("- {}: {}\n", plainMarkdown(name), textMarkdown(text));
  }
  return markdown;
}

}  // namespace

std::string markdownOf(const Document& document) {
  const Overloaded render{
      [](const Heading& heading) {
        return fmt::format(
            "{}{} {}\n", heading.anchor.empty() ? "" : "<a id=\"" + heading.anchor + "\"></a>\n\n",
            std::string(heading.level, '#'), plainMarkdown(heading.text));
      },
      [](const Prose& prose) {
        return (prose.role == "warning" ? "> **Warning:** " : "") + textMarkdown(prose.text) + "\n";
      },
      [](const Facts& facts) { return factsMarkdown(facts); },
      [](const Table& table) { return tableMarkdown(table); },
      [](const Figure&) { return std::string(); }};
  std::vector<std::string> blocks;
  for (const Block& block : document) {
    if (std::string one = std::visit(render, block); !one.empty()) blocks.push_back(std::move(one));
  }
  return join(blocks, "\n");
}

}  // namespace cobeq::report
