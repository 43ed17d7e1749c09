// Ranks programs by their untested rules, and obstacles by the rules that they cost.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "cobeq/report/estate.hpp"

namespace cobeq::report {
namespace {

/// `WHAT (FILE:LINE)`, as both a stop of the model and an error are worded.
struct PlacedCause {
  std::string_view what;
  std::string_view place;
};

PlacedCause placedCauseOf(std::string_view text) {
  const size_t open = text.rfind(" (");
  if (open == std::string_view::npos || !text.ends_with(')')) return {text};
  const std::string_view place = text.substr(open + 2, text.size() - open - 3);
  const size_t colon = place.find_last_not_of("0123456789");
  if (colon == std::string_view::npos || place[colon] != ':') return {text};
  return {text.substr(0, open), place};
}

/// The statement at which runs stop, if the reason of an unreached rule has one.
/// The leads are those of generate/write_account.cpp.
PlacedCause stopIn(std::string_view reason) {
  for (const std::string_view lead : {"at which runs stop: ", "runs stop before it: ",
                                      "have no known result: ", "some runs stop early: "}) {
    const size_t start = reason.find(lead);
    if (start == std::string_view::npos) continue;
    const PlacedCause cause = placedCauseOf(reason.substr(start + lead.size()));
    return cause.place.empty() ? PlacedCause() : cause;
  }
  return {};
}

/// Of `copybook A was not found` and `copybooks A, B were not found`.
std::vector<std::string> copybooksIn(std::string_view what) {
  std::vector<std::string> names;
  for (const auto& [before, after] :
       {std::pair<std::string_view, std::string_view>{"copybook ", " was not found"},
        {"copybooks ", " were not found"}}) {
    const size_t end = what.find(after);
    const size_t start = what.rfind(before, end);
    if (end == std::string_view::npos || start == std::string_view::npos) continue;
    const std::string_view list = what.substr(start, end - start).substr(before.size() - 1);
    if (list.starts_with(" of the ")) continue;
    for (size_t at = 1; at < list.size();) {
      const size_t comma = std::min(list.find(", ", at), list.size());
      names.emplace_back(list.substr(at, comma - at));
      at = comma + 2;
    }
  }
  return names;
}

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
    std::vector<Obstacle> ranked;
    ranked.reserve(all_.size());
    for (const auto& one : all_) ranked.push_back(one.second.first);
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
      const PlacedCause stop = stopIn(rule.reason);
      const std::vector<std::string> names = copybooksIn(stop.what);
      for (const std::string& name : names) ++copybooks.add(name, stop.place, program).rules;
      if (names.empty() && !stop.what.empty())
        ++statements.add(std::string(stop.what), stop.place, program).rules;
    }
    ranking.decisions.push_back(rank);
  }
  for (size_t at = 0; at < leftOut.size(); ++at) {
    const PlacedCause cause = placedCauseOf(leftOut[at].reason);
    for (const std::string& name : copybooksIn(cause.what))
      ++copybooks.add(name, cause.place, decisions.size() + at).leftOut;
  }
  std::ranges::stable_sort(ranking.decisions, std::greater(), [](const Rank& rank) {
    return std::pair(rank.untested, rank.withoutFixture);
  });
  ranking.copybooks = copybooks.worstFirst();
  ranking.statements = statements.worstFirst();
  return ranking;
}

}  // namespace cobeq::report
