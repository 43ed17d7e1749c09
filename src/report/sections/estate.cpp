// The estate's section of the report, in each format.
#include <fmt/core.h>

#include "cobeq/formats/members.hpp"
#include "sections/overview.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

constexpr size_t estateRowsShown = 20;

bool isEstate(const Overview& overview) {
  return overview.shares.size() > 1 || !overview.leftOut.empty();
}

void addEstateTable(Document& document, std::string title, std::string explanation, Table table) {
  if (table.rows.empty()) return;
  table.shown = estateRowsShown;
  document.emplace_back(Heading{3, std::move(title)});
  document.emplace_back(Prose{std::move(explanation), "note"});
  document.emplace_back(std::move(table));
}

Table leftOutTable(std::span<const LeftOut> leftOut) {
  Table table{"left-out", {"File", "Rules", "Why"}};
  for (const LeftOut& one : leftOut) {
    table.rows.push_back(
        {{code(one.file), one.rules == 0 ? faint("not known") : Text(std::to_string(one.rules)),
          one.reason}});
  }
  return table;
}

Table programTable(const EstateRanking& ranking, std::span<const Share> shares) {
  std::vector<size_t> withoutFixture(shares.size());
  for (const Rank& rank : ranking.decisions) withoutFixture[rank.decision] = rank.withoutFixture;
  Table table{"programs",
              {"Decision", "Largest difference", "Different", "Untested", "Without a fixture",
               "Equal", "Changed", "All rules", "Warnings"}};
  for (const size_t at : worstFirst(shares)) {
    const Summary& summary = shares[at].summary;
    const Totals& totals = shares[at].totals;
    const std::string name = summary.page.empty()
                                 ? summary.decision
                                 : std::filesystem::path(summary.page).filename().string();
    Row& row = table.rows.emplace_back(
        Row{{signpost(name, anchorOfPart(summary)), withCommas(summary.largest.amount)}});
    for (const size_t count :
         {totals.count(Verdict::Different), totals.count(Verdict::Untested), withoutFixture[at],
          totals.count(Verdict::Equal), totals.count(Verdict::Changed), totals.rules,
          summary.warnings.size()})
      row.cells.emplace_back(std::to_string(count));
  }
  return table;
}

void addPrograms(Document& document, const EstateRanking& ranking, std::span<const Share> shares) {
  document.emplace_back(Heading{2, "The programs, worst first", anchorOfPrograms, "part"});
  Text note =
      "The counts are of rules. An untested rule with a fixture needs only a run of the new system "
      "that passes. One without needs a fixture first.";
  if (const std::filesystem::path page = shares.front().summary.page; !page.empty()) {
    note += " Each decision has its own pages, in the folder " + code(page.parent_path().string()) +
            " beside this file. Those named here are part of this report.";
  }
  size_t elsewhere = 0;
  for (const Share& share : shares) elsewhere += share.countedElsewhere();
  if (elsewhere != 0) {
    note += fmt::format(
        " Each rule counts once: with its own program, unless only another's tests have it, or "
        "show it changed or different. A decision's own pages also have the rules that it shares "
        "with others, such as those of the programs that it calls, and so have {} more in all.",
        elsewhere);
  }
  document.emplace_back(Prose{std::move(note), "note"});
  document.emplace_back(programTable(ranking, shares));
}

Table obstacleTable(std::string kind, const std::vector<Obstacle>& obstacles) {
  Table table{"obstacles", {std::move(kind), "Rules", "Programs", "For example"}};
  for (const Obstacle& one : obstacles) {
    const std::string leftOut =
        one.leftOut == 0 ? "" : " (" + std::to_string(one.leftOut) + " left out)";
    table.rows.push_back(
        {{one.name, one.rules == 0 ? faint("not known") : std::to_string(one.rules),
          std::to_string(one.programs) + faint(leftOut), code(one.example)}});
  }
  return table;
}

formats::Object obstacleMembers(const Obstacle& obstacle) {
  return formats::Members()
      .add("name", obstacle.name)
      .add("rules", obstacle.rules)
      .add("programs", obstacle.programs)
      .add("leftOut", obstacle.leftOut)
      .add("example", obstacle.example)
      .take();
}

}  // namespace

std::string troubleOf(const Share& share) {
  const Summary& summary = share.summary;
  if (!summary.largest.amount.empty())
    return "differs by up to " + withCommas(summary.largest.amount);
  if (summary.causes.count != 0) return "differs in " + counted(summary.causes.count, "way");
  if (summary.hasFailed) return "fails a check";
  const size_t open = share.totals.open();
  return open == 0 ? ""
                   : fmt::format("{} of {} left open", open, counted(share.totals.rules, "rule"));
}

void addEstate(Document& document, const Overview& overview) {
  const std::vector<Share>& shares = overview.shares;
  if (shares.empty() || (!isEstate(overview) && shares.front().summary.page.empty())) return;
  const EstateRanking ranking = rankingOf(overview);
  addPrograms(document, ranking, shares);
  const size_t before = document.size();
  document.emplace_back(Heading{2, "The estate: what is left to test", "estate", "part"});
  addEstateTable(document, "Left out",
                 "cobeq could not make or read a suite for these programs. No count includes them, "
                 "except by an older suite that is still there, or by that of a caller.",
                 leftOutTable(overview.leftOut));
  addEstateTable(document, "Missing copybooks",
                 "The rules that have no fixture since runs stop for want of each. Where any of "
                 "several could declare a name, the rule counts for all of them.",
                 obstacleTable("Copybook", ranking.copybooks));
  addEstateTable(
      document, "Statements that cobeq cannot execute",
      "The rules that have no fixture since runs stop at each. Another may lie behind it.",
      obstacleTable("What stops the runs", ranking.statements));
  if (document.size() == before + 1) document.pop_back();
}

formats::Object estateMembers(const Overview& overview) {
  if (!isEstate(overview)) return {};
  const EstateRanking ranking = rankingOf(overview);
  const auto rankMembers = [&](const Rank& rank) {
    const Share& share = overview.shares[rank.decision];
    return formats::Members()
        .add("decision", share.summary.decision)
        .add("untested", rank.untested)
        .add("withoutFixture", rank.withoutFixture)
        .add("rules", share.totals.rules)
        .addIfAny("countedElsewhere", share.countedElsewhere())
        .take();
  };
  const auto leftOutMembers = [](const LeftOut& one) {
    return formats::Members()
        .add("file", one.file)
        .add("reason", one.reason)
        .addIfAny("rules", one.rules)
        .take();
  };
  return formats::Members()
      .add("leftOut", formats::listOf(overview.leftOut, leftOutMembers))
      .add("ranking", formats::listOf(ranking.decisions, rankMembers))
      .add("copybooks", formats::listOf(ranking.copybooks, obstacleMembers))
      .add("statements", formats::listOf(ranking.statements, obstacleMembers))
      .take();
}

}  // namespace cobeq::report
