#include "render/document.hpp"

#include <algorithm>
#include <array>

#include "cobeq/base/mapped.hpp"
#include "cobeq/report/sentences.hpp"

namespace cobeq::report {
namespace {

Text styled(Style style, std::string_view words) {
  Text text;
  text.spans.push_back({style, std::string(words)});
  return text;
}

}  // namespace

Text& Text::operator+=(const Text& more) {
  spans.insert(spans.end(), more.spans.begin(), more.spans.end());
  return *this;
}

Text operator+(Text text, const Text& more) { return std::move(text += more); }

Text code(std::string_view text) { return styled(Style::Code, text); }
Text strong(std::string_view text) { return styled(Style::Strong, text); }
Text faint(std::string_view text) { return styled(Style::Faint, text); }
Text badge(Verdict verdict) { return styled(Style::Badge, nameOf(verdict)); }

Text linked(Text text, const std::string& anchor) {
  for (Span& span : text.spans) span.link = anchor;
  return text;
}

Text signpost(std::string_view text, const std::string& anchor) {
  return linked(styled(Style::Signpost, text), anchor);
}

Text joined(const std::vector<Text>& parts, const Text& separator) {
  Text text;
  for (const Text& part : parts) {
    if (std::ranges::all_of(part.spans, &std::string::empty, &Span::text)) continue;
    if (!text.spans.empty()) text += separator;
    text += part;
  }
  return text;
}

Text stacked(const std::vector<Text>& lines) { return joined(lines, styled(Style::Break, " ")); }

Text codeList(std::span<const std::string> names) { return joined(mapped(names, code), ", "); }

Text sentence(std::string_view words) {
  Text text;
  bool isAside = false;
  for (std::string& part : splitAtAsides(words)) {
    text.spans.push_back({isAside ? Style::Faint : Style::Plain, std::move(part)});
    isAside = !isAside;
  }
  return text;
}

std::string targetOf(const Span& span) {
  return span.link.find('#') != std::string::npos ? span.link : "#" + span.link;
}

Text contentsOf(Document& document, int level, std::string_view prefix) {
  std::vector<Text> entries;
  for (Block& block : document) {
    auto* heading = std::get_if<Heading>(&block);
    if (heading == nullptr || heading->level != level) continue;
    if (heading->anchor.empty())
      heading->anchor = std::string(prefix) + "-section-" + std::to_string(entries.size() + 1);
    entries.push_back(signpost(heading->text, heading->anchor));
  }
  return stacked(entries);
}

std::string_view signOf(Verdict verdict) {
  constexpr std::array<std::string_view, 8> signs{"/", "–", "≠", "?", "Δ", "o", "~", "="};
  return signs.at(static_cast<size_t>(verdict));
}

}  // namespace cobeq::report
