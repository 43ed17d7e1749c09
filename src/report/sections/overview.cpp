#include "sections/overview.hpp"

#include <fmt/core.h>

#include <cctype>

#include "cobeq/base/mapped.hpp"

namespace cobeq::report {
namespace {

/// A path as a relative URL.
std::string addressOf(std::string_view path) {
  std::string address;
  for (const unsigned char c : path) {
    const bool isPlain = std::isalnum(c) != 0 || c == '-' || c == '.' || c == '/';
    address += isPlain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return address;
}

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
