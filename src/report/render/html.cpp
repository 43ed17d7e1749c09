// A document as one HTML file that needs nothing beside it.
#include <fmt/core.h>

#include <map>

#include "cobeq/base/mapped.hpp"
#include "cobeq/report/render.hpp"
#include "render/document.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

std::string_view templateNamed(std::string_view name) {
  static const std::map<std::string_view, std::string_view> files{
#include "report_files.inc"
  };
  return files.at(name);
}

std::string attribute(std::string_view name, std::string_view value) {
  return value.empty() ? "" : fmt::format(" {}=\"{}\"", name, escaped(value));
}

std::string spanHtml(const Span& span) {
  std::string text = escaped(span.text);
  switch (span.style) {
    case Style::Code:
      return "<code>" + text + "</code>";
    case Style::Strong:
      return "<strong>" + text + "</strong>";
    case Style::Faint:
      return "<span class=\"faint\">" + text + "</span>";
    case Style::OnScreen:
      return "<span class=\"faint on-screen\">" + text + "</span>";
    case Style::Badge:
      return fmt::format("<span class=\"badge {0}\">{0}</span>", text);
    case Style::Break:
      return "<br>";
    case Style::Plain:
    case Style::Signpost:
      break;
  }
  return text;
}

std::string textHtml(const Text& text) {
  std::string html;
  for (const Span& span : text.spans) {
    html += span.link.empty()
                ? spanHtml(span)
                : fmt::format("<a href=\"{}\">{}</a>", escaped(targetOf(span)), spanHtml(span));
  }
  return html;
}

std::string rowsHtml(const Table& table, std::span<const Row> rows) {
  if (rows.empty()) return {};
  std::string html = fmt::format("<table{}>\n", attribute("class", table.role));
  for (const int width : table.widths) html += fmt::format("<col style=\"width:{}%\">", width);
  html += "<thead>";
  if (!table.caption.spans.empty()) {
    html += fmt::format("<tr class=group><td colspan={}><div>{}</div></td></tr>",
                        table.columns.size(), textHtml(table.caption));
  }
  html += "<tr>";
  for (const std::string& column : table.columns) html += "<th>" + escaped(column) + "</th>";
  html += "</tr></thead>\n<tbody>\n";
  // A narrow screen stacks the cells, each under its column's name.
  const auto labels =
      mapped(table.columns, [](const std::string& name) { return attribute("data-th", name); });
  for (const Row& row : rows) {
    html += fmt::format("<tr{}>", attribute("id", row.anchor));
    for (size_t at = 0; at < row.cells.size(); ++at) {
      html += fmt::format("<td{}>{}</td>", at < labels.size() ? labels[at] : "",
                          textHtml(row.cells[at]));
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table>\n";
}

std::string blockHtml(const Table& table) {
  const std::span rows(table.rows);
  // Folding saves nothing if it hides only a few.
  constexpr size_t fewestFolded = 10;
  if (rows.size() <= table.shown || rows.size() - table.shown < fewestFolded) {
    return rowsHtml(table, rows);
  }
  return fmt::format(
      "{}<details><summary>{}<span class=\"on-paper\">, in the HTML file and not printed</span>"
      "</summary>\n{}</details>\n",
      rowsHtml(table, rows.first(table.shown)),
      counted(rows.size() - table.shown, table.shown == 0 ? "row" : "more row"),
      rowsHtml(table, rows.subspan(table.shown)));
}

std::string blockHtml(const Facts& facts) {
  std::string html = "<dl>\n";
  for (const auto& [name, text] : facts.items) {
    html += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", escaped(name), textHtml(text));
  }
  return html + "</dl>\n";
}

std::string blockHtml(const Heading& heading) {
  return fmt::format("<h{0}{1}{2}>{3}</h{0}>\n", heading.level, attribute("id", heading.anchor),
                     attribute("class", heading.role), escaped(heading.text));
}

std::string blockHtml(const Prose& prose) {
  return fmt::format("<p{}>{}</p>\n", attribute("class", prose.role), textHtml(prose.text));
}

std::string blockHtml(const Figure& figure) { return figure.html; }

}  // namespace

std::string escaped(std::string_view text) {
  std::string html;
  html.reserve(text.size());
  for (const char c : fitForMarkup(text)) {
    if (c == '<' || c == '>' || c == '&' || c == '"') {
      html += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : "&quot;";
    } else {
      html += c;
    }
  }
  return html;
}

std::string_view commonStyle() { return templateNamed("common.css"); }

formats::Frame htmlFrameOf(std::string_view title) {
  const std::vector<std::string> halves = split(templateNamed("report.html"), "{body}");
  const std::string style = fmt::format("{}{}", commonStyle(), templateNamed("report.css"));
  return {.before = fmt::format(fmt::runtime(halves.front()), fmt::arg("title", escaped(title)),
                                fmt::arg("style", style)),
          .after = halves.back()};
}

formats::Frame htmlFrameOfSheets(const Text& head, const Text& ways) {
  return {.before = fmt::format("<section class=\"sheets\">\n<header><div><p>{}</p><nav>{}</nav>"
                                "</div></header>\n<div class=\"body\">\n",
                                textHtml(head), textHtml(ways)),
          .after = "</div>\n</section>\n"};
}

std::string htmlBodyOf(const Document& document) {
  std::string body;
  for (const Block& block : document)
    body += std::visit([](const auto& one) { return blockHtml(one); }, block);
  return body;
}

std::string htmlOf(const Document& document, std::string_view title) {
  const formats::Frame frame = htmlFrameOf(title);
  return frame.before + htmlBodyOf(document) + frame.after;
}

}  // namespace cobeq::report
