// Ranks programs by their untested rules, and obstacles by the rules that they cost.
#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "cobeq/base/decimal.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/report/estate.hpp"

namespace cobeq::report {
namespace {

class ObstacleTally {
 public:
  Obstacle& add(const std::string& name, std::string_view place, size_t program) {
    auto& [obstacle, programs] = all_[name];
    if (programs.empty()) obstacle = {.name = name, .example = std::string(place)};
    programs.insert(program);
    obstacle.programs = programs.size();
    return obstacle;
  }

  std::vector<Obstacle> worstFirst() const {
    auto ranked = mapped(all_, [](const auto& one) { return one.second.first; });
    // A whole program costs more rules than can be counted.
    std::ranges::stable_sort(ranked, std::greater(), [](const Obstacle& one) {
      return std::tuple(one.leftOut, one.rules, one.programs);
    });
    return ranked;
  }

 private:
  std::map<std::string, std::pair<Obstacle, std::set<size_t>>> all_;
};

}  // namespace

std::vector<size_t> worstFirst(std::span<const Share> shares) {
  std::vector<size_t> places(shares.size());
  std::iota(places.begin(), places.end(), 0);
  const auto keys = mapped(shares, [](const Share& share) {
    const Summary& summary = share.summary;
    return std::tuple(summary.hasFailed, Decimal::parse(summary.largest.amount).value_or(Decimal()),
                      share.totals.count(Verdict::Different), share.totals.open(),
                      share.totals.withGaps);
  });
  std::ranges::stable_sort(places, [&](size_t a, size_t b) { return keys[a] > keys[b]; });
  return places;
}

EstateRanking rankingOf(const Overview& overview) {
  EstateRanking ranking;
  ObstacleTally copybooks;
  ObstacleTally statements;
  for (size_t program = 0; program < overview.shares.size(); ++program) {
    const Share& share = overview.shares[program];
    Rank rank{program, share.totals.count(Verdict::Untested)};
    for (size_t at = 0; at < share.rulesInGroup.size(); ++at) {
      const RuleGroup& group = share.summary.groups[at];
      const size_t rules = share.rulesInGroup[at];
      if (rules == 0 || !group.lacksFixture) continue;
      rank.withoutFixture += rules;
      if (group.placeOfStop.empty()) continue;
      for (const std::string& name : group.copybooks)
        copybooks.add(name, group.placeOfStop, program).rules += rules;
      if (group.copybooks.empty())
        statements.add(group.stop, group.placeOfStop, program).rules += rules;
    }
    ranking.decisions.push_back(rank);
  }
  size_t program = overview.shares.size();
  for (const LeftOut& one : overview.leftOut) {
    for (const std::string& name : one.copybooks) ++copybooks.add(name, one.place, program).leftOut;
    ++program;
  }
  std::ranges::stable_sort(ranking.decisions, std::greater(), [](const Rank& rank) {
    return std::pair(rank.untested, rank.withoutFixture);
  });
  ranking.copybooks = copybooks.worstFirst();
  ranking.statements = statements.worstFirst();
  return ranking;
}

}  // namespace cobeq::report
