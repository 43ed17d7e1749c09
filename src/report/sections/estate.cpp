// The estate's section of the report, in each format.
#include "cobeq/formats/members.hpp"
#include "sections/overview.hpp"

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

Table rankTable(const EstateRanking& ranking, std::span<const Share> shares) {
  Table table{"ranking", {"Decision", "Untested", "Without a fixture", "All rules"}};
  for (const Rank& rank : ranking.decisions) {
    if (rank.untested == 0) continue;
    const Share& share = shares[rank.decision];
    table.rows.push_back({{linked(share.summary.decision, anchorOfPart(share.summary)),
                           std::to_string(rank.untested), std::to_string(rank.withoutFixture),
                           std::to_string(share.totals.rules)}});
  }
  return table;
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

void addEstate(Document& document, const Overview& overview) {
  if (!isEstate(overview)) return;
  const EstateRanking ranking = rankingOf(overview);
  const size_t before = document.size();
  document.emplace_back(Heading{2, "The estate: what is left to test", "estate", "chapter"});
  addEstateTable(document, "Left out",
                 "cobeq could not make or read a suite for these programs. No count includes them, "
                 "except by an older suite that is still there, or by that of a caller.",
                 leftOutTable(overview.leftOut));
  addEstateTable(document, "Programs by untested rules",
                 "A rule with a fixture needs only a run of the new system. One without needs a "
                 "fixture first.",
                 rankTable(ranking, overview.shares));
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
