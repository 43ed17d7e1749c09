#include "sections/overview.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::report {
namespace {

Share shareOfSummary(const Summary& summary, std::vector<bool> counts) {
  Share share{summary, std::move(counts), std::vector<size_t>(summary.groups.size())};
  for (size_t at = 0; at < share.counts.size(); ++at) {
    if (!share.counts[at]) continue;
    const uint32_t group = summary.groupOfRule.at(at);
    ++share.rulesInGroup.at(group);
    share.totals.add(summary.groups[group].traits);
  }
  share.totals.boundaries = summary.boundaries;
  share.totals.boundariesExercised = summary.boundariesExercised;
  share.totals.boundariesPassed = summary.boundariesPassed;
  share.totals.fixtures = summary.fixtures;
  return share;
}

}  // namespace

std::string addressOf(std::string_view path) {
  std::string address;
  for (const unsigned char c : path) {
    const bool isPlain = std::isalnum(c) != 0 || c == '-' || c == '.' || c == '/';
    address += isPlain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return address;
}

std::string titleOfPart(const std::string& decision) { return "Appendix: " + decision; }

std::string anchorOfPart(const Summary& summary) {
  return summary.page.empty() ? anchorOfChapter(summary.number)
                              : addressOf(summary.page) + "#" + anchorOfChapter(1);
}

Text relinked(Text text, const Summary& summary) {
  for (Span& span : text.spans) {
    if (!span.link.empty()) span.link.replace(0, anchorOfChapter(1).size(), anchorOfPart(summary));
  }
  return text;
}

Text nameWithLink(const Summary& summary) {
  return linked(summary.decision, anchorOfPart(summary));
}

std::string subjectOf(std::span<const Share> shares) {
  if (shares.size() == 1) return shares[0].summary.decision;
  const bool areWhole =
      std::ranges::all_of(shares, [](const Share& share) { return share.summary.part.empty(); });
  return counted(shares.size(), areWhole ? "program" : "decision");
}

Text fewAsCode(const std::vector<std::string>& all) {
  constexpr size_t mostShown = 3;
  std::vector<std::string> shown;
  std::set<std::string_view> seen;
  for (const std::string& one : all) {
    if (seen.insert(one).second && shown.size() < mostShown) shown.push_back(one);
  }
  const size_t others = seen.size() - shown.size();
  return codeList(shown) + (others == 0 ? "" : fmt::format(" and {} more", others));
}

Text buildsOf(std::span<const Share> shares) {
  std::vector<std::string> builds;
  size_t runs = 0;
  for (const Share& share : shares) {
    runs += share.summary.grounds.hasRun ? 1 : 0;
    if (!share.summary.build.empty()) builds.push_back(share.summary.build);
  }
  if (builds.empty()) return runs == 0 ? "no build tested" : "build not named";
  return "build " + fewAsCode(builds) +
         (builds.size() < runs ? ", not named for " + counted(runs - builds.size(), "decision")
                               : "");
}

Overview overviewOf(std::span<const Summary> decisions, std::span<const LeftOut> leftOut) {
  std::vector<std::vector<bool>> counts =
      project::countOnce(mapped(decisions, [](const Summary& one) { return &one.rules; }));
  Overview overview{.leftOut = leftOut};
  Grounds grounds;
  for (size_t at = 0; at < decisions.size(); ++at) {
    overview.shares.push_back(shareOfSummary(decisions[at], std::move(counts[at])));
    overview.totals.add(overview.shares.back().totals);
    grounds.add(decisions[at].grounds);
  }
  overview.conclusion = conclusionOf(grounds, overview.totals, leftOut.size());
  return overview;
}

}  // namespace cobeq::report
