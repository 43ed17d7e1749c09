// The source, with each line marked by the rules that stand on it.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "sections/chapter.hpp"

namespace cobeq::report {
namespace {

/// For each line, from 0: the rules that stand on it.
using Owners = std::vector<std::vector<size_t>>;

Owners ownersOf(const formats::Inventory& inventory, const SourceText& text) {
  Owners owners(text.lines.size());
  for (size_t at = 0; at < inventory.rules.size(); ++at) {
    if (inventory.rules[at].file != text.name) continue;
    for (const uint32_t line : inventory.rules[at].lines) {
      if (line >= 1 && line <= owners.size()) owners[line - 1].push_back(at);
    }
  }
  return owners;
}

std::string lineHtml(const Chapter& chapter, const SourceText& text, const Owners& owners,
                     size_t at) {
  constexpr size_t mostMarks = 2;
  const std::vector<size_t>& rules = owners[at];
  const auto verdictOf = [&](size_t rule) { return chapter.assessment.rules[rule].verdict; };
  std::string role;
  std::string marks;
  if (!rules.empty()) {
    const Verdict verdict = verdictOf(rules[0]);
    const bool agree = std::ranges::count(rules, verdict, verdictOf) == std::ssize(rules);
    role = fmt::format(" class={}", agree ? nameOf(verdict) : "shared");
  }
  for (size_t index = 0; index < rules.size() && (at == 0 || rules != owners[at - 1]); ++index) {
    if (index == mostMarks) {
      marks += fmt::format("<span>and {} more</span>", rules.size() - index);
      break;
    }
    const std::string& id = chapter.dossier.inventory.rules[rules[index]].id;
    marks += fmt::format("<a href=\"#{}\">{}: {}</a>", escaped(chapter.anchorOf(id)), escaped(id),
                         nameOf(verdictOf(rules[index])));
  }
  return fmt::format("<div id={}{}><b>{}</b><i>{}</i><span>{}</span></div>\n",
                     chapter.anchorOf(text.name, at + 1), role, marks, at + 1,
                     escaped(trimTrailingSpaces(text.lines[at])));
}

std::string listingHtml(const Chapter& chapter, const SourceText& text, const Owners& owners) {
  constexpr size_t context = 2;
  constexpr size_t fewestFolded = 8;
  std::string html;
  const auto linesHtml = [&](size_t first, size_t end) {
    std::string lines;
    for (size_t at = first; at < end; ++at) lines += lineHtml(chapter, text, owners, at);
    return lines;
  };
  for (size_t first = 0, end = 0; first < owners.size(); first = end) {
    while (end < owners.size() && owners[end].empty() == owners[first].empty()) ++end;
    if (!owners[first].empty() || end - first < fewestFolded + context) {
      html += linesHtml(first, end);
      continue;
    }
    const size_t last = end == owners.size() ? end : end - context;
    html += fmt::format(
        "<details><summary>Lines {} to {} hold no rule<span class=\"on-paper\">, and are not "
        "printed</span></summary>\n{}</details>\n{}",
        first + 1, last, linesHtml(first, last), linesHtml(last, end));
  }
  return "<div class=\"listing\">\n" + html + "</div>\n";
}

}  // namespace

void addListings(Document& document, const Chapter& chapter) {
  for (const SourceText& text : chapter.dossier.texts) {
    document.emplace_back(Heading{3, "The source of " + text.name});
    document.emplace_back(
        Prose{"As it stands, without amendments. The margin names the rules that start on a line, "
              "each with its verdict. A bar runs down their further lines.",
              "note"});
    document.emplace_back(
        Figure{listingHtml(chapter, text, ownersOf(chapter.dossier.inventory, text))});
  }
}

}  // namespace cobeq::report
