// Ranks programs by their untested rules, and obstacles by the rules that they cost.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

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

EstateRanking rankingOf(std::span<const Assessment> decisions, std::span<const LeftOut> leftOut) {
  EstateRanking ranking;
  ObstacleTally copybooks;
  ObstacleTally statements;
  for (size_t program = 0; program < decisions.size(); ++program) {
    const Assessment& assessment = decisions[program];
    Rank rank{program, assessment.totals.count(Verdict::Untested)};
    for (size_t at = 0; at < assessment.rules.size(); ++at) {
      const formats::InventoryRule& rule = assessment.dossier.inventory.rules[at];
      if (assessment.rules[at].verdict != Verdict::Untested ||
          rule.status != formats::RuleStatus::Unreached)
        continue;
      ++rank.withoutFixture;
      const formats::Stop& stop = rule.reason.stop;
      // What stops a single call is not known to be what stops a sequence.
      if (stop.place.empty() || rule.reason.callsTried != 0) continue;
      for (const std::string& name : stop.copybooks)
        ++copybooks.add(name, stop.place, program).rules;
      if (stop.copybooks.empty()) ++statements.add(stop.what, stop.place, program).rules;
    }
    ranking.decisions.push_back(rank);
  }
  for (size_t at = 0; at < leftOut.size(); ++at) {
    for (const std::string& name : leftOut[at].copybooks)
      ++copybooks.add(name, leftOut[at].place, decisions.size() + at).leftOut;
  }
  std::ranges::stable_sort(ranking.decisions, std::greater(), [](const Rank& rank) {
    return std::pair(rank.untested, rank.withoutFixture);
  });
  ranking.copybooks = copybooks.worstFirst();
  ranking.statements = statements.worstFirst();
  return ranking;
}

}  // namespace cobeq::report
