#include "sections/chapter.hpp"

#include <fmt/core.h>

#include "cobeq/base/mapped.hpp"
#include "wording/plain_words.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

bool followsInNumber(std::string_view id, const std::string& next) {
  const uint32_t number = formats::numberOfRule(id);
  return number != 0 && next == fmt::format("R{}", number + 1);
}

/// The last conditions are the rule's own, and the first are shared by much of the program.
std::string titleOfRule(const Chapter& chapter, size_t at) {
  constexpr size_t mostBytes = 140;
  if (const std::string& name = chapter.assessment.rules[at].name; !name.empty()) return name;
  const std::vector<std::string> all =
      conditionsInWords(chapter.glossary, chapter.dossier.inventory.rules[at].when);
  if (all.empty()) {
    const formats::InventoryRule& rule = chapter.dossier.inventory.rules[at];
    return fmt::format("whenever {} runs", rule.paragraph.empty() ? "the program" : rule.paragraph);
  }
  std::span shown(all);
  while (shown.size() > 1 && join(shown, " and ").size() > mostBytes) shown = shown.subspan(1);
  return fmt::format("when {}{}", withoutAsides(join(shown, " and ")),
                     shown.size() == all.size() ? "" : ", among other conditions");
}

}  // namespace

std::string anchorOfChapter(size_t number) { return fmt::format("d{}", number); }

Chapter::Chapter(const Assessment& assessment, size_t number)
    : assessment(assessment),
      dossier(assessment.dossier),
      glossary(glossaryOf(dossier.suite, dossier.inventory)),
      anchor(anchorOfChapter(number)) {
  for (size_t at = 0; at < dossier.inventory.rules.size(); ++at) {
    const std::string& id = dossier.inventory.rules[at].id;
    indexOfRule.emplace(id, at);
    for (const std::string& fixture : assessment.rules[at].fixtures)
      rulesOfFixture[fixture].push_back(id);
  }
  for (size_t at = 0; at < dossier.suite.fixtures.size(); ++at)
    indexOfFixture.emplace(dossier.suite.fixtures[at].id, at);
  for (const Failure& failure : assessment.run.failures)
    failureOfFixture.emplace(dossier.suite.fixtures[failure.fixture].id, &failure);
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

Text Chapter::ruleInWords(const std::string& id) const {
  const auto found = indexOfRule.find(id);
  if (found == indexOfRule.end()) return faint("a rule that the suite no longer has");
  return linked(capitalised(titleOfRule(*this, found->second)), anchorOf(id)) +
         faint(" (" + id + ")");
}

std::string Chapter::withRulesInWords(std::string_view words) const {
  std::string named;
  for (const std::string_view token : tokensOf(words)) {
    const std::string_view id = token.substr(0, token.find('.'));
    const auto found = indexOfRule.find(id);
    named += found == indexOfRule.end()
                 ? std::string(token)
                 : fmt::format("{} “{}”{}", id, titleOfRule(*this, found->second),
                               token.substr(id.size()));
  }
  return named;
}

std::vector<std::string> Chapter::rulesThatAre(Verdict verdict) const {
  std::vector<std::string> ids;
  for (size_t at = 0; at < assessment.rules.size(); ++at) {
    if (assessment.rules[at].verdict == verdict) ids.push_back(dossier.inventory.rules[at].id);
  }
  return ids;
}

std::string Chapter::anchorOfFixture(size_t index) const {
  return fmt::format("{}-fixture-{}", anchor, index + 1);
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
