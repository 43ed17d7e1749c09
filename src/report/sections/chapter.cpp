#include "sections/chapter.hpp"

#include <fmt/core.h>

#include "cobeq/base/mapped.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

bool followsInNumber(std::string_view id, const std::string& next) {
  const uint32_t number = formats::numberOfRule(id);
  return number != 0 && next == fmt::format("R{}", number + 1);
}

}  // namespace

std::string anchorOfChapter(size_t number) { return fmt::format("d{}", number); }

Chapter::Chapter(const Assessment& assessment, size_t number)
    : assessment(assessment),
      dossier(assessment.dossier),
      glossary(glossaryOf(dossier.suite, dossier.inventory)),
      anchor(anchorOfChapter(number)) {
  for (size_t at = 0; at < dossier.inventory.rules.size(); ++at) {
    indexOfRule.emplace(dossier.inventory.rules[at].id, at);
  }
}

std::string Chapter::anchorOf(std::string_view rule) const {
  return fmt::format("{}-{}", anchor, rule);
}

std::string Chapter::anchorOf(const std::string& file, uint32_t line) const {
  for (size_t at = 0; at < dossier.texts.size(); ++at) {
    if (dossier.texts[at].name == file) return fmt::format("{}.{}.{}", anchor, at, line);
  }
  return {};
}

const RuleVerdict* Chapter::verdictOf(std::string_view rule) const {
  const auto found = indexOfRule.find(rule);
  return found == indexOfRule.end() ? nullptr : &assessment.rules[found->second];
}

Text Chapter::ruleList(std::span<const std::string> ids, size_t most) const {
  const auto link = [&](const std::string& id) {
    return linked(id, indexOfRule.contains(id) ? anchorOf(id) : "");
  };
  std::vector<Text> runs;
  size_t first = 0;
  while (first < ids.size() && runs.size() < most) {
    size_t last = first;
    while (last + 1 < ids.size() && followsInNumber(ids[last], ids[last + 1])) ++last;
    if (last < first + 2) last = first;
    runs.push_back(last == first ? link(ids[first]) : link(ids[first]) + "–" + link(ids[last]));
    first = last + 1;
  }
  return joined(runs, ", ") +
         (first < ids.size() ? fmt::format(" and {} more", ids.size() - first) : "");
}

std::vector<std::string> Chapter::rulesThatAre(Verdict verdict, bool withGaps) const {
  std::vector<std::string> ids;
  for (size_t at = 0; at < assessment.rules.size(); ++at) {
    const RuleVerdict& rule = assessment.rules[at];
    if (rule.verdict == verdict && (!withGaps || !rule.gaps.empty()))
      ids.push_back(dossier.inventory.rules[at].id);
  }
  return ids;
}

Text Chapter::place(const std::string& file, std::span<const uint32_t> lines) const {
  if (lines.empty() || lines.front() == 0) return faint(file);
  const bool isSource = file == std::filesystem::path(dossier.suite.source).filename();
  const std::string words = isSource
                                ? (lines.size() == 1 ? "line " : "lines ") + linesInWords(lines)
                                : placeOf(file, lines);
  return linked(faint(words), anchorOf(file, lines.front()));
}

Text verdictInWords(const RuleVerdict& rule) {
  if (rule.needsValidData) return badge(rule.verdict) + " for valid data";
  return rule.gaps.empty() ? badge(rule.verdict) : badge(rule.verdict) + " with a gap";
}

Text conditionLines(std::span<const std::string> conditions) {
  std::vector<Text> lines;
  for (const std::string& condition : conditions) {
    lines.push_back((lines.empty() ? Text() : faint("and ")) + sentence(condition));
  }
  return stacked(lines);
}

Text actionLines(const Glossary& glossary, std::span<const std::string> then) {
  return stacked(mapped(actionsInWords(glossary, then), sentence));
}

}  // namespace cobeq::report
