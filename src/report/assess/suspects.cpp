// Which rule is most likely at fault for each failed fixture.
#include <algorithm>
#include <cmath>

#include "assess/hints.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::report {
namespace {

/// What a failure says of a rule that fired, beyond that it fired.
constexpr double ofFiring = 1;
constexpr double ofTestingIt = 0.25;
constexpr double ofBeingKeptForIt = 0.5;
constexpr double ofHint = 4;
/// Ochiai's measure has 0.5. A faulty rule fires in many fixtures that pass all the same, so on
/// seeded faults it comes first more often if those count for less.
constexpr double powerOfFirings = 0.25;

/// Empty if the target gave the values and they are wrong.
std::string faultOutsideRules(const formats::FixtureResult& result) {
  if (!result.cause.empty()) {
    return std::string(trim(result.cause.substr(0, result.cause.find_first_of("\":[{"))));
  }
  if (result.differences.empty()) return {};
  if (result.differences.front().key == "$error") return "the target answered with an error";
  // A record, a call or an abend that is missing is a rule's doing.
  if (result.differences.size() == 1 && result.differences.front().key == "$abend") return {};
  const auto isMissing = [](const formats::Difference& difference) {
    return !difference.actual && difference.key.find_first_of(".[") == std::string::npos;
  };
  return std::ranges::all_of(result.differences, isMissing) ? "the answer lacks outputs" : "";
}

std::set<std::string_view> rulesFiredBy(const formats::Fixture& fixture) {
  std::set<std::string_view> fired(fixture.fires.begin(), fixture.fires.end());
  fired.insert(fixture.rule);
  return fired;
}

/// Ranks rules as spectrum-based fault localisation does: a rule is suspect if failed fixtures
/// fire it and passed ones do not, and more so if those fixtures were made to test it.
class Ranking {
 public:
  void addPass(const Checked& one) {
    for (const std::string_view rule : rulesFiredBy(*one.fixture)) ++passes_[std::string(rule)];
  }

  void addFailure(const Checked& one, const std::optional<Hint>& hint) {
    const formats::Fixture& fixture = *one.fixture;
    Weights weights;
    if (hint && !hint->rule.empty()) {
      weights[hint->rule] = ofHint;
    } else {
      for (const std::string_view rule : rulesFiredBy(fixture)) {
        weights[std::string(rule)] =
            ofFiring + (rule == fixture.rule ? ofTestingIt : 0) +
            (std::ranges::count(fixture.keptFor, rule) != 0 ? ofBeingKeptForIt : 0);
      }
    }
    for (const auto& [rule, weight] : weights) tallies_[rule].add(weight, 1);
    open_.emplace_back(one, std::move(weights));
  }

  bool isDone() const { return open_.empty(); }

  /// The worst rule, with the failures that no earlier one has taken.
  Suspect next() {
    Suspect suspect;
    double highest = 0;
    for (const auto& [rule, tally] : tallies_) {
      if (tally.failures == 0) continue;
      const double score =
          tally.weight /
          std::pow(static_cast<double>(tally.failures + passes_[rule]), powerOfFirings);
      if (score <= highest) continue;
      highest = score;
      suspect = {.rule = rule, .passes = passes_[rule]};
    }
    std::vector<std::pair<double, Checked>> taken;
    std::erase_if(open_, [&](const auto& failure) {
      const auto weight = failure.second.find(suspect.rule);
      if (weight == failure.second.end()) return false;
      taken.emplace_back(weight->second, failure.first);
      for (const auto& [rule, share] : failure.second) tallies_[rule].add(-share, -1);
      return true;
    });
    // The first are shown in full, so they should be those that say most of this rule.
    std::ranges::stable_sort(taken, std::greater(), &std::pair<double, Checked>::first);
    for (const auto& [weight, failure] : taken) suspect.failures.push_back(failure);
    return suspect;
  }

 private:
  using Weights = std::map<std::string, double>;
  struct Sum {
    double weight = 0;
    size_t failures = 0;

    void add(double share, int count) {
      weight += share;
      failures += count;
    }
  };

  std::map<std::string, size_t> passes_;
  std::map<std::string, Sum> tallies_;
  std::vector<std::pair<Checked, Weights>> open_;
};

}  // namespace

std::vector<Suspect> suspectsOf(std::span<const Checked> all, const Hints& hints) {
  Ranking ranking;
  std::map<std::string, std::vector<Checked>> byFault;
  // The many fixtures of a table take one path, and would outweigh all others in the ranking.
  std::map<std::string, Suspect> byTable;
  for (const Checked& one : all) {
    const std::string& table = one.fixture->table;
    if (!one.hasFailed() && !table.empty()) {
      ++byTable[table].passes;
    } else if (!one.hasFailed()) {
      ranking.addPass(one);
    } else if (const std::string fault = faultOutsideRules(*one.result); !fault.empty()) {
      byFault[fault].push_back(one);
    } else if (!table.empty()) {
      byTable[table].failures.push_back(one);
    } else {
      ranking.addFailure(one, hints.of(one));
    }
  }
  std::vector<Suspect> suspects;
  suspects.reserve(byFault.size());
  for (auto& [fault, failures] : byFault) suspects.push_back({{}, fault, std::move(failures)});
  while (!ranking.isDone()) suspects.push_back(ranking.next());
  for (auto& [table, suspect] : byTable) {
    suspect.table = table;
    if (!suspect.failures.empty()) suspects.push_back(std::move(suspect));
  }
  const auto classOf = [](const Checked& one) { return one.fixture->fixtureClass; };
  for (Suspect& suspect : suspects) std::ranges::stable_sort(suspect.failures, {}, classOf);
  std::ranges::stable_sort(suspects, {}, [&](const Suspect& one) {
    return std::tuple(classOf(one.failures.front()), !one.table.empty(), -std::ssize(one.failures));
  });
  return suspects;
}

}  // namespace cobeq::report
