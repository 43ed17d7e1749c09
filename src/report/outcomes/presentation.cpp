#include "outcomes/presentation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

constexpr size_t quotedComments = 2;

Text quotationOf(std::span<const std::string> comments) {
  if (comments.empty()) return {};
  const auto quoted =
      mapped(comments.first(std::min(comments.size(), quotedComments)),
             [](const std::string& one) { return "“" + shortened(one, 200) + "”"; });
  return faint("The source's comments say: " + join(quoted, ", "));
}

Text conditionsOf(std::string_view lead, const std::vector<std::string>& when) {
  return when.empty() ? Text() : Text(fmt::format("{} {}.", lead, join(when, ", and ")));
}

Text linesOf(std::vector<Text> lines) {
  std::erase_if(lines, [](const Text& one) { return one.spans.empty(); });
  return stacked(lines);
}

void addTable(Document& document, const DecisionTable& table, const std::string& number,
              const OutcomeLayout& layout) {
  Text action = strong(number + table.action + ".");
  if (table.columns.empty() && !table.rows.front().rules.empty())
    action += " " + layout.rules(table.rows.front().rules);
  const char* lead = table.columns.empty() ? "When" : "In each row:";
  document.emplace_back(Prose{
      linesOf({action, conditionsOf(lead, table.when), quotationOf(table.comments)}), "step"});
  if (table.columns.empty()) return;
  Table own{"cases", table.columns};
  own.columns.emplace_back("Rules");
  for (const CaseRow& row : table.rows) {
    own.rows.push_back({{row.cells.begin(), row.cells.end()}});
    own.rows.back().cells.push_back(layout.rules(row.rules));
  }
  document.emplace_back(std::move(own));
}

}  // namespace

std::string countsInWords(const RuleCounts& counts) {
  std::vector<std::string> folded;
  size_t all = counts.shown;
  for (const auto& [count, what] : {std::pair(counts.steering, "only choose among the steps"),
                                    {counts.idle, "do nothing"},
                                    {counts.technical, "only handle a technical failure"},
                                    {counts.dead, "can never apply"},
                                    {counts.unseen, "change nothing that is shown here"}}) {
    all += count;
    if (count != 0) folded.push_back(fmt::format("{} ({})", what, count));
  }
  return fmt::format(
      "The steps below are those of {} of {}.{}", counts.shown, counted(all, "rule"),
      folded.empty() ? "" : " Folded away are those that " + enumerated(folded, "or") + ".");
}

std::string_view guideToOutcomes() {
  return "Each output is followed by the working values that it uses. Their steps and rows apply "
         "from top to bottom, so a later one "
         "can change what an earlier one has set. A letter in a step stands for the value in that "
         "column. A result that is not "
         "rounded is cut to its field's decimals. The steps take it that no file or database "
         "fails. Comments are the source's own words, which "
         "nobody has checked.";
}

void addOutcomeTables(Document& document, const Outcomes& reading, const OutcomeLayout& layout) {
  document.emplace_back(Prose{countsInWords(reading.counts)});
  document.emplace_back(Prose{std::string(guideToOutcomes())});
  if (!reading.common.empty())
    document.emplace_back(Prose{conditionsOf("The common conditions are that", reading.common)});
  if (!reading.isComplete)
    document.emplace_back(
        Prose{"The program is too large or too tangled to follow in full, so steps are missing.",
              "warning"});
  for (const Outcome& outcome : reading.all) {
    document.emplace_back(
        Heading{outcome.isWorkingValue ? 5 : 4, outcome.name,
                fmt::format("{}-{}", layout.anchor, &outcome - reading.all.data())});
    document.emplace_back(Prose{linesOf({outcome.about, quotationOf(outcome.comments),
                                         conditionsOf("In each step:", outcome.when)}),
                                "about"});
    for (size_t at = 0; at < outcome.tables.size(); ++at)
      addTable(document, outcome.tables[at],
               outcome.tables.size() == 1 ? "" : fmt::format("{}. ", at + 1), layout);
  }
  for (const ValueTable& table : reading.constants) {
    document.emplace_back(Heading{4, "The table " + table.name});
    Table own{"cases", table.columns, {}, layout.mostValueRows};
    for (const std::vector<std::string>& row : table.rows)
      own.rows.push_back({{row.begin(), row.end()}});
    document.emplace_back(std::move(own));
  }
}

}  // namespace cobeq::report
