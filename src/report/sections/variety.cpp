// The rows of constant tables and the pairs of rules that the fixtures show, and those left open.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/text.hpp"
#include "sections/chapter.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using formats::SideStatus;

constexpr size_t mostOpenRowsPrinted = 15;

/// What is left open comes before what is proved.
constexpr std::array statusesForReaders{SideStatus::Unreached, SideStatus::Exercised,
                                        SideStatus::Unreachable};

Text withReason(const Text& state, const std::string& reason) {
  return state + faint(reason.empty() ? "" : ": " + reason);
}

Row rowOfTable(const Chapter& chapter, const formats::ConstantTable& table) {
  const formats::Suite& suite = chapter.dossier.suite;
  const formats::TableTotals totals = totalsOfTables(suite, {&table, 1});
  formats::Tally tally;
  for (size_t at = 0; at < suite.fixtures.size(); ++at) {
    const std::optional<formats::Status> status = chapter.assessment.run.statuses[at];
    if (status && suite.fixtures[at].table == table.name) tally.add(*status);
  }
  Text results = fmt::format("{} of {}", tally.passed, totals.fixtures);
  if (tally.failed != 0) results += ", " + strong(fmt::format("{} failed", tally.failed));
  return {{stacked({code(table.name), chapter.place(table.file, {&table.line, 1})}),
           fmt::format("{} of {}", totals.rowsUsed, totals.rows),
           fmt::format("{} of {}", totals.cellsShown, totals.cells),
           totals.fixtures == 0 ? faint("has none of its own") : results}};
}

/// One for the rows that have a column and a reason in common.
void addGapsOfTable(const formats::ConstantTable& table, Table& gaps) {
  constexpr size_t mostRuns = 8;
  std::map<std::pair<std::string, std::string>, std::vector<uint32_t>> groups;
  for (const formats::TableGap& gap : table.gaps) {
    const bool hasSameKey = gap.reason.kind == formats::ReasonKind::SameKey;
    groups[{gap.column, hasSameKey ? "another row has the same key" : gistOf(gap.reason)}]
        .push_back(gap.row);
  }
  for (auto& [what, rows] : groups) {
    const auto& [column, reason] = what;
    std::ranges::sort(rows);
    std::vector<std::string> runs = split(linesInWords(rows), ", ");
    if (runs.size() > mostRuns) {
      runs.resize(mostRuns);
      runs.emplace_back("…");
    }
    const std::string listed = join(runs, ", ");
    const std::string count = rows.size() < 3 ? "" : " (" + counted(rows.size(), "row") + ")";
    gaps.rows.push_back({{code(table.name), column.empty() ? Text("whole row") : code(column),
                          rows.front() == 0 ? Text("all") : listed + faint(count),
                          withReason(strong(column.empty() ? "not used" : "not shown"), reason)}});
  }
}

void addOpenPairs(const Chapter& chapter, SideStatus status, Table& table) {
  // The second rules of the pairs that have their first rule and their reason in common.
  std::map<std::tuple<uint32_t, std::string, std::string>, std::vector<std::string>> groups;
  for (const formats::OpenPair& pair : chapter.dossier.inventory.openPairs) {
    if (pair.status == status)
      groups[{formats::numberOfRule(pair.first), pair.first, gistOf(pair.reason)}].push_back(
          pair.second);
  }
  const Text state = status == SideStatus::Unreachable ? Text("impossible")
                     : status == SideStatus::Unreached ? strong("not reached")
                                                       : strong("both apply, but not both show");
  for (const auto& [what, seconds] : groups) {
    const auto& [number, first, reason] = what;
    table.rows.push_back(
        {{chapter.rule(first), chapter.ruleList(seconds), withReason(state, reason)}});
  }
}

/// `; 2 impossible, 1 not reached`, without those that are 0.
std::string othersInWords(std::initializer_list<std::pair<size_t, const char*>> counts) {
  std::string text;
  for (const auto& [count, state] : counts) {
    if (count != 0) text += fmt::format("{} {} {}", text.empty() ? ";" : ",", count, state);
  }
  return text;
}

}  // namespace

std::string rowsInWords(const formats::TableTotals& totals) {
  return fmt::format("{} of {} used", totals.rowsUsed, counted(totals.rows, "row")) +
         othersInWords({{totals.rowsWithSameKey, "hidden by a row with the same key"},
                        {totals.rowsPastLimit, "past the limit on rows"},
                        {totals.rowsExcluded, "excluded"},
                        {totals.rowsUnreached(), "not reached"}});
}

std::string pairsInWords(const formats::PairTotals& totals) {
  return fmt::format("{} of {} of rules shown together", totals.shown,
                     counted(totals.pairs(), "pair")) +
         othersInWords({{totals.impossible, "impossible"},
                        {totals.notShown, "reached but not shown"},
                        {totals.unreached, "not reached"}});
}

void addTables(Document& document, const Chapter& chapter) {
  std::vector<formats::ConstantTable> tables = chapter.dossier.inventory.tables;
  if (tables.empty()) return;
  std::ranges::stable_sort(tables, std::greater(), &formats::ConstantTable::rows);
  Table all{
      "tables", {"Table", "Rows used", "Cells shown", "Fixtures passed"}, {}, mostOpenRowsPrinted};
  for (const formats::ConstantTable& table : tables) all.rows.push_back(rowOfTable(chapter, table));
  Table gaps{"table-gaps", {"Table", "Column", "Rows", "State"}, {}, mostOpenRowsPrinted};
  for (const formats::ConstantTable& table : tables) addGapsOfTable(table, gaps);
  document.emplace_back(Heading{3, "Constant tables"});
  document.emplace_back(Prose{
      strong(rowsInWords(chapter.assessment.totals.fixtures.tables) + ".") +
      " A cell is shown if another value in it would fail a fixture. The cells are those of the "
      "rows that are used, in the columns that the program reads."});
  document.emplace_back(std::move(all));
  document.emplace_back(std::move(gaps));
}

void addPairs(Document& document, const Chapter& chapter) {
  const formats::PairTotals& totals = chapter.assessment.totals.fixtures.pairs;
  if (totals.pairs() == 0) return;
  Table table{"pairs", {"Rule", "Together with", "State"}, {}, mostOpenRowsPrinted};
  for (const SideStatus status : statusesForReaders) addOpenPairs(chapter, status, table);
  document.emplace_back(Heading{3, "Pairs of rules"});
  document.emplace_back(Prose{
      strong(pairsInWords(totals) + ".") +
      " Where two rules feed one output, a mistake may show only when both apply. A pair is shown "
      "if both rules change the outputs of one ordinary fixture."});
  document.emplace_back(std::move(table));
}

}  // namespace cobeq::report
