// What the tests of all decisions leave out, as one table for the first page.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "render/fitting.hpp"
#include "sections/overview.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using Shares = std::span<const Share>;
/// Rows of one kind, the weightiest first.
using Kind = std::vector<Row>;

struct SharedReason {
  size_t rules = 0;
  Text example;
};

Kind reasonsFor(Shares shares, std::span<const size_t> order, Verdict verdict) {
  std::map<std::string_view, SharedReason> all;
  for (const size_t place : order) {
    const Summary& summary = shares[place].summary;
    for (size_t at = 0; at < summary.groups.size(); ++at) {
      const size_t rules = shares[place].rulesInGroup[at];
      if (summary.groups[at].traits.verdict != verdict || rules == 0) continue;
      for (const std::string& reason : summary.groups[at].reasons) {
        SharedReason& shared = all[reason];
        if (std::exchange(shared.rules, shared.rules + rules) != 0) continue;
        shared.example = (shares.size() == 1 ? Text() : nameWithLink(summary) + ": ") +
                         relinked(summary.exampleOfGroup[at], summary);
      }
    }
  }
  std::vector<std::pair<std::string_view, SharedReason>> reasons(all.begin(), all.end());
  std::ranges::stable_sort(reasons, std::greater(),
                           [](const auto& one) { return one.second.rules; });
  const bool ofGaps = std::ranges::count(unprovenVerdicts, verdict) == 0;
  Kind rows;
  for (const auto& [reason, shared] : reasons) {
    rows.push_back(
        {{counted(shared.rules, "rule") + " " + badge(verdict) + (ofGaps ? " with a gap" : ""),
          asSentence(reason) + faint(shared.rules == 1 ? " The rule: " : " One of them: ") +
              shared.example}});
  }
  return rows;
}

std::vector<Kind> limitsOfAll(Shares shares, std::span<const size_t> order) {
  constexpr size_t mostOfKind = 2;
  std::map<Limit::Kind, Kind> kinds;
  for (const size_t place : order) {
    const Summary& summary = shares[place].summary;
    for (const Limit& limit : summary.limits) {
      kinds[limit.kind].push_back(
          {{"Scope",
            (shares.size() == 1 ? Text() : nameWithLink(summary) + ": ") + limit.sentence}});
    }
  }
  std::vector<Kind> all;
  for (auto& [kind, rows] : kinds) {
    if (shares.size() > 1 && rows.size() > mostOfKind) {
      rows.front().cells.back() +=
          faint(fmt::format(" The like holds for {} more.", rows.size() - 1));
      rows.resize(1);
    }
    all.push_back(std::move(rows));
  }
  return all;
}

}  // namespace

Table omissionsOf(const Overview& overview) {
  const Shares shares = overview.shares;
  const std::vector<size_t> order = worstFirst(shares);
  std::vector<Kind> kinds;
  if (!overview.leftOut.empty()) {
    std::vector<std::string> files;
    for (const LeftOut& one : overview.leftOut) files.push_back(one.file);
    kinds.push_back({{{strong(counted(files.size(), "program")),
                       "cobeq could not make or read their tests, so the counts " +
                           linked("leave out " + counted(files.size(), "program"), "estate") +
                           ": " + fewAsCode(files)}}});
  }
  for (const Verdict verdict : {Verdict::Excluded, Verdict::Untested, Verdict::Unconfirmed})
    kinds.push_back(reasonsFor(shares, order, verdict));
  std::ranges::move(limitsOfAll(shares, order), std::back_inserter(kinds));
  for (const Verdict verdict :
       {Verdict::Unobserved, Verdict::Equal, Verdict::Changed, Verdict::Different})
    kinds.push_back(reasonsFor(shares, order, verdict));
  return {.columns = {"What", "Why"}, .rows = inTurns(std::move(kinds)), .widths = {22, 78}};
}

}  // namespace cobeq::report
