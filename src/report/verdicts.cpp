#include "cobeq/report/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "words.hpp"

namespace cobeq::report {
namespace {

using suite::Status;
using Ids = std::set<std::string_view>;
/// By fixture id. A fixture whose result is stale or missing is not here.
using Statuses = std::map<std::string_view, Status>;
using SignOffs = std::map<std::string_view, const suite::RetiredFixture*>;

Check checkOf(const Dossier& dossier, const std::optional<suite::Evidence>& evidence,
              Statuses& statuses) {
  const std::vector<suite::Fixture>& fixtures = dossier.suite.fixtures;
  Check check;
  const bool isOutdated =
      evidence && evidence->kind == suite::EvidenceKind::Run && dossier.hasOtherTerms;
  if (evidence && !isOutdated && dossier.source.changed.empty()) {
    const auto results = suite::currentResults(dossier.suite, *evidence);
    for (size_t i = 0; i < fixtures.size(); ++i) {
      if (results[i] == nullptr) continue;
      statuses.emplace(fixtures[i].id, results[i]->status);
      check.standing.current.add(results[i]->status);
      if (results[i]->status == Status::Failed) check.failures.push_back({i, *results[i]});
    }
  }
  check.standing.withoutResult = fixtures.size() - check.standing.current.fixtures();
  return check;
}

Standing standingOf(const std::vector<std::string>& fixtures, const Statuses& statuses) {
  Standing standing;
  for (const std::string& id : fixtures) {
    if (const auto found = statuses.find(id); found != statuses.end()) {
      standing.current.add(found->second);
    } else {
      ++standing.withoutResult;
    }
  }
  return standing;
}

SignOffs signOffsOf(const std::vector<suite::RetiredFixture>& retired) {
  SignOffs signOffs;
  for (const suite::RetiredFixture& one : retired) signOffs[one.decidedRule] = &one;
  return signOffs;
}

std::string describe(std::string_view deed, const suite::RetiredFixture& signOff) {
  return fmt::format("{} by {} on {}: {}", deed, signOff.reviewer, signOff.date, signOff.reason);
}

class Judge {
 public:
  explicit Judge(Assessment& assessment)
      : assessment_(assessment),
        dossier_(assessment.dossier),
        exclusions_(signOffsOf(dossier_.suite.excluded)),
        amendments_(signOffsOf(dossier_.suite.superseded)) {}

  void judge() {
    assessment_.run = checkOf(dossier_, dossier_.run, run_);
    assessment_.confirmation = checkOf(dossier_, dossier_.confirmation, confirmation_);
    assessment_.mainframe = checkOf(dossier_, dossier_.mainframe, mainframe_);
    addMainframe();
    gatherFixtures();
    for (const suite::InventoryRule& rule : dossier_.inventory.rules) {
      RuleVerdict& result = assessment_.rules.emplace_back();
      result.fixtures.assign(fixturesOf_[rule.id].begin(), fixturesOf_[rule.id].end());
      result.run = standingOf(result.fixtures, run_);
      result.confirmation = standingOf(result.fixtures, confirmation_);
      result.mainframe = standingOf(result.fixtures, mainframe_);
      result.venue = venueOf(result);
      std::tie(result.verdict, result.reason) = verdictOf(rule, result);
      ++assessment_.totals.verdicts.at(static_cast<size_t>(result.verdict));
    }
    count();
  }

 private:
  /// A mainframe's refutation beats any pass. Its pass beats another compiler's different answer,
  /// if it has compared everything, but not a failure of another kind, such as a rule not fired.
  void addMainframe() {
    if (!dossier_.mainframe || mainframe_.empty()) return;
    Ids differing;
    for (const Failure& failure : assessment_.confirmation.failures) {
      if (failure.result.differences.empty()) continue;
      differing.insert(dossier_.suite.fixtures[failure.fixture].id);
    }
    const auto results = suite::currentResults(dossier_.suite, *dossier_.mainframe);
    for (size_t i = 0; i < results.size(); ++i) {
      if (results[i] == nullptr) continue;
      const std::string& id = dossier_.suite.fixtures[i].id;
      const suite::FixtureResult& result = *results[i];
      if (result.status != Status::Failed && !result.cause.empty()) {
        assessment_.mainframeGaps[fmt::format("{}: {}", nameOf(result.status), result.cause)]
            .push_back(id);
      }
      Status& status = confirmation_.emplace(id, result.status).first->second;
      const bool overrules = result.cause.empty() && differing.contains(id);
      if (result.status == Status::Failed ||
          (result.status == Status::Passed && (status != Status::Failed || overrules))) {
        status = result.status;
      }
    }
  }

  Venue venueOf(const RuleVerdict& result) const {
    const suite::Tally& legacy = result.confirmation.current;
    if (legacy.failed != 0 || legacy.passed == 0) return Venue::Nowhere;
    if (result.mainframe.current.passed != 0 || !dossier_.confirmation) return Venue::Mainframe;
    return dossier_.confirmation->target.starts_with("GnuCOBOL") ? Venue::GnuCobol : Venue::Driver;
  }

  /// Suite and inventory both say which fixtures a rule has, and each one's word counts: a fixture
  /// that was deleted from the suite leaves its rule untested.
  void gatherFixtures() {
    for (const suite::Fixture& fixture : dossier_.suite.fixtures) binding_.insert(fixture.id);
    Ids retired;
    for (const auto* list : {&dossier_.suite.superseded, &dossier_.suite.excluded}) {
      for (const suite::RetiredFixture& one : *list) retired.insert(one.fixture.id);
    }
    const auto keep = [&](std::string_view rule, std::string_view id) {
      if (!id.empty() && (binding_.contains(id) || !retired.contains(id))) {
        fixturesOf_[rule].insert(id);
      }
    };
    for (const suite::InventoryRule& rule : dossier_.inventory.rules) {
      for (const std::string& id : rule.fixtures) keep(rule.id, id);
    }
    std::map<std::string, std::string_view> ruleOfSide;
    for (const suite::Boundary& boundary : dossier_.inventory.boundaries) {
      for (const suite::BoundarySide& side : boundary.sides) {
        keep(boundary.rule, side.fixture);
        ruleOfSide[sideId(boundary, side)] = boundary.rule;
      }
    }
    for (const suite::Fixture& fixture : dossier_.suite.fixtures) {
      keep(fixture.rule, fixture.id);
      for (const std::string& rule : fixture.keptFor) keep(rule, fixture.id);
      for (const std::string& side : fixture.boundaries) keep(ruleOfSide[side], fixture.id);
    }
  }

  /// Empty if the target passed all of the rule's fixtures.
  std::string whyUntested(const suite::InventoryRule& rule, const RuleVerdict& result) const {
    if (rule.status != suite::RuleStatus::Covered || result.fixtures.empty()) {
      return "no fixture fires it" + (rule.reason.empty() ? "" : ": " + rule.reason);
    }
    for (const std::string& id : result.fixtures) {
      if (!binding_.contains(id)) return fmt::format("its fixture {} is not in the suite", id);
    }
    if (!dossier_.run) return "no target has been run";
    if (!dossier_.source.changed.empty()) return "the source has changed since the suite was made";
    if (dossier_.hasOtherTerms)
      return "the normalisations or paths have changed since the suite was made";
    const size_t open = result.fixtures.size() - result.run.current.passed;
    if (open == 0) return {};
    return fmt::format("the target has no current result for {}", share(open, result));
  }

  /// Empty if the legacy program confirmed the rule.
  std::string whyUnconfirmed(const RuleVerdict& result) const {
    const suite::Tally& legacy = result.confirmation.current;
    if (const size_t refuted = result.mainframe.current.failed; refuted != 0) {
      return "the mainframe refuted " + share(refuted, result);
    }
    if (legacy.failed != 0) return "the legacy program failed " + share(legacy.failed, result);
    if (legacy.passed != 0) return {};
    if (!dossier_.confirmation && !dossier_.mainframe) return "the legacy program has not been run";
    if (legacy.skipped != 0) return "the legacy check skipped " + share(legacy.skipped, result);
    return "the legacy program has no current result for its fixtures";
  }

  static std::string share(size_t part, const RuleVerdict& result) {
    return fmt::format("{} of its {}", part, counted(result.fixtures.size(), "fixture"));
  }

  std::pair<Verdict, std::string> verdictOf(const suite::InventoryRule& rule,
                                            const RuleVerdict& result) const {
    if (const auto found = exclusions_.find(rule.id); found != exclusions_.end()) {
      return {Verdict::Excluded, describe("excluded", *found->second)};
    }
    if (rule.status == suite::RuleStatus::Unreachable) {
      // The proof is of the source as it was.
      if (dossier_.source.changed.empty()) return {Verdict::Unreachable, rule.reason};
      return {Verdict::Untested, "the source has changed since it was proved unreachable"};
    }
    if (const size_t failed = result.run.current.failed; failed != 0) {
      return {Verdict::Different, "the target failed " + share(failed, result)};
    }
    if (auto why = whyUntested(rule, result); !why.empty()) return {Verdict::Untested, why};
    if (const auto found = amendments_.find(rule.id); found != amendments_.end()) {
      return {Verdict::Changed, describe("amended", *found->second)};
    }
    if (!rule.observed) {
      return {Verdict::Unobserved,
              "on none of its fixtures does it make a difference to an output"};
    }
    if (auto why = whyUnconfirmed(result); !why.empty()) return {Verdict::Unconfirmed, why};
    return {Verdict::Equal, {}};
  }

  bool hasPassed(std::string_view fixture) const {
    const auto found = run_.find(fixture);
    return found != run_.end() && found->second == Status::Passed;
  }

  void count() {
    Ids fired;
    for (const suite::Fixture& fixture : dossier_.suite.fixtures) {
      if (!hasPassed(fixture.id)) continue;
      fired.insert(fixture.rule);
      fired.insert(fixture.fires.begin(), fixture.fires.end());
    }
    Totals& totals = assessment_.totals;
    totals.rules = dossier_.inventory.rules.size();
    for (size_t at = 0; at < totals.rules; ++at) {
      if (!dossier_.inventory.rules[at].isTechnical) continue;
      ++totals.technical;
      if (assessment_.rules[at].verdict == Verdict::Equal) ++totals.technicalEqual;
    }
    totals.rulesWithPassingFixture = std::ranges::count_if(
        dossier_.inventory.rules, [&](const auto& rule) { return fired.contains(rule.id); });
    totals.boundaries = dossier_.inventory.boundaries.size();
    for (const suite::Boundary& boundary : dossier_.inventory.boundaries) {
      if (!isExercised(boundary)) continue;
      ++totals.boundariesExercised;
      const auto holds = [&](const suite::BoundarySide& side) {
        return side.status != suite::SideStatus::Exercised || hasPassed(side.fixture);
      };
      if (std::ranges::all_of(boundary.sides, holds)) ++totals.boundariesPassed;
    }
  }

  Assessment& assessment_;
  const Dossier& dossier_;
  SignOffs exclusions_;
  SignOffs amendments_;
  Statuses run_;
  Statuses confirmation_;
  Statuses mainframe_;
  Ids binding_;
  std::map<std::string_view, Ids> fixturesOf_;
};

}  // namespace

std::string_view nameOf(Verdict verdict) {
  constexpr std::array<std::string_view, 8> names{"excluded",    "unreachable", "different",
                                                  "untested",    "changed",     "unobserved",
                                                  "unconfirmed", "equal"};
  return names.at(static_cast<size_t>(verdict));
}

std::string_view nameOf(Venue venue) {
  constexpr std::array<std::string_view, 4> names{"nowhere", "mainframe", "gnucobol", "driver"};
  return names.at(static_cast<size_t>(venue));
}

void Totals::add(const Totals& other) {
  technical += other.technical;
  technicalEqual += other.technicalEqual;
  rules += other.rules;
  for (size_t i = 0; i < verdicts.size(); ++i) verdicts.at(i) += other.verdicts.at(i);
  rulesWithPassingFixture += other.rulesWithPassingFixture;
  boundaries += other.boundaries;
  boundariesExercised += other.boundariesExercised;
  boundariesPassed += other.boundariesPassed;
}

Assessment assess(Dossier dossier) {
  Assessment assessment{std::move(dossier)};
  Judge(assessment).judge();
  return assessment;
}

}  // namespace cobeq::report
