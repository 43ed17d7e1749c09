#include "messages.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "cobeq/analysis/trees.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::review {
namespace {

using Rewording = std::pair<std::string_view, std::string_view>;

/// Advice that starts so is replaced whole.
constexpr auto adviceOnPage = std::to_array<Rewording>({
    {"`cobeq rules`", "choose one from the list of rules"},
    {"`cobeq withdraw SUITE", "withdraw that entry in the overview to bring it back"},
    {"`cobeq verify` lists", "the overview lists the entries"},
    {"`cobeq triage SUITE`", "the page of the parallel run lists the groups as they are now"},
    {"to change both, amend twice", "type it; for a rule that is to do nothing, write Do nothing"},
    {"amend one statement at a time", "choose one of its steps under “What changes”"},
    {"withdraw that one, or amend", "withdraw that one, or choose “What the rule does”"},
    {"give the group's id", "choose a category"},
    {"hold the target to the suite", "ask for the new system to be tested first"},
    {"the ledger must have it", ""},
    {"the suite lists the fields", ""},
});

constexpr auto fieldsOnPage = std::to_array<Rewording>({
    {"amend needs either --then or --when", "“New text” is empty"},
    {"the input is refused: ", ""},
    {"--then", "“New text”"},
    {"--when", "“New text”"},
    {"--reviewer", "“Reviewer”"},
    {"--reason", "“Reason”"},
    {"--owner", "“Owner”"},
    {"the name is missing", "“Business name” is missing"},
});

std::string adviceForPage(const std::string& advice) {
  for (const auto& [start, own] : adviceOnPage) {
    if (advice.starts_with(start)) return std::string(own);
  }
  const bool needsTerminal = advice.find("`cobeq ") != std::string::npos;
  return needsTerminal ? "tell whoever started this page, who can mend it" : messageForPage(advice);
}

}  // namespace

std::string messageForPage(std::string message) {
  for (const auto& [flag, field] : fieldsOnPage) replaceAll(message, flag, field);
  return message;
}

std::string messageForPage(const InputError& error) {
  std::vector<std::string> lines;
  for (const Diagnostic& one : error.diagnostics()) {
    if (one.severity != Severity::Error) continue;
    const std::string advice = adviceForPage(one.advice);
    lines.push_back(messageForPage(one.message) + (advice.empty() ? "" : "; " + advice));
  }
  return join(lines, "\n");
}

InputError errorInKeys(const InputError& error, const formats::Suite& suite) {
  Diagnostics all = error.diagnostics();
  for (Diagnostic& one : all) {
    std::vector<std::string> words = split(one.message, " ");
    for (const formats::FieldRecord& field : suite.fields)
      std::ranges::replace(words, field.reference, field.key);
    one.message = join(words, " ");
  }
  return InputError(std::move(all));
}

std::string summaryForPage(report::Glossary& glossary, ledger::Entry entry) {
  if (entry.kind != ledger::EntryKind::Amend) return summaryOf(entry);
  const bool isCondition = !entry.when.empty();
  for (std::string* text : {&entry.when, &entry.then, &entry.was}) {
    if (text->empty()) continue;
    formats::RuleText rule;
    (isCondition ? rule.when : rule.then).push_back(*text);
    analysis::addTrees(glossary.trees, rule);
    // The tree of an action is that of its first statement.
    const formats::Tree tree = glossary.treeOf(*text);
    const bool isWhole =
        tree.kind != formats::TreeKind::Text && (isCondition || toCobol(tree) == upperCase(*text));
    *text = "“" +
            report::withoutAsides(!isWhole      ? namesInWords(glossary, *text)
                                  : isCondition ? conditionInWords(glossary, tree)
                                                : actionInWords(glossary, *text)) +
            "”";
  }
  return summaryOf(entry);
}

}  // namespace cobeq::review
