#include "assess/blame.hpp"

#include <algorithm>

#include "cobeq/target/symptoms.hpp"

namespace cobeq::report {

std::vector<formats::Cause> standingCausesOf(const Assessment& assessment) {
  const Dossier& dossier = assessment.dossier;
  std::map<std::string_view, target::Failure> failures;
  for (const Failure& failure : assessment.run.failures) {
    const formats::Fixture& fixture = dossier.suite.fixtures[failure.fixture];
    failures[fixture.id] = {&fixture, &failure.result};
  }
  std::vector<formats::Cause> causes;
  for (size_t at = 0;
       dossier.run && !assessment.run.failures.empty() && at < dossier.run->causes.size(); ++at) {
    formats::Cause cause = dossier.run->causes[at];
    std::erase_if(cause.fixtures, [&](const std::string& id) { return failures.erase(id) == 0; });
    const bool hadFixtures = std::exchange(cause.count, cause.fixtures.size()) != 0;
    if (!hadFixtures || cause.count != 0) causes.push_back(std::move(cause));
  }
  // Evidence of an earlier release has no causes.
  std::vector<target::Failure> others;
  others.reserve(failures.size());
  for (const auto& [id, failure] : failures) others.push_back(failure);
  std::vector<formats::Cause> groups = target::groupFailures(others, dossier.suite);
  target::rankCauses(groups, causes.empty() ? 'C' : 'G');
  std::ranges::move(groups, std::back_inserter(causes));
  if (dossier.fuzzRun)
    std::ranges::move(openCausesOf(*dossier.fuzzRun, dossier.history), std::back_inserter(causes));
  target::sortCauses(causes);
  return causes;
}

Blame::Blame(const Assessment& assessment) {
  for (const formats::Cause& cause : assessment.causes) {
    // A group of like failures has only a guess at its rule, and its fixtures speak for it.
    const bool isPlaced = (cause.isTested || cause.id.starts_with('F')) && !cause.rules.empty();
    for (const std::string& id : cause.fixtures) byFixture_[id] = isPlaced ? &cause : nullptr;
    for (size_t at = 0; isPlaced && at < cause.rules.size(); ++at)
      byRule_.emplace(cause.rules[at], &cause);
  }
}

std::vector<std::string> Blame::causesIn(const std::string& rule) const {
  std::vector<std::string> ids;
  for (auto [one, end] = byRule_.equal_range(rule); one != end; ++one)
    ids.push_back(one->second->id);
  return ids;
}

std::vector<std::string> Blame::causesElsewhere(const std::string& rule,
                                                const RuleVerdict& result) const {
  std::set<std::string> ids;
  for (const std::string& fixture : result.fixtures) {
    const auto found = byFixture_.find(fixture);
    if (found == byFixture_.end()) continue;
    if (found->second == nullptr || byRule_.contains(rule)) return {};
    ids.insert(found->second->id);
  }
  return {ids.begin(), ids.end()};
}

}  // namespace cobeq::report
