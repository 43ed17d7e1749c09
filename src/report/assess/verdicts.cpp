#include "cobeq/report/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "assess/blame.hpp"
#include "assess/classes.hpp"
#include "assess/gaps.hpp"
#include "cobeq/base/text.hpp"
#include "sections/chapter.hpp"

namespace cobeq::report {
namespace {

using formats::Status;
using Ids = std::set<std::string_view>;
/// By fixture id. A fixture whose result is stale or missing is not here.
using Statuses = std::map<std::string_view, Status>;
using SignOffs = std::map<std::string_view, SignOff>;

struct Ruling {
  Verdict verdict = Verdict::Equal;
  std::string reason;
  std::string gist;  ///< Empty if it is the reason.
};

bool isEdited(const Dossier& dossier, const formats::Fixture& fixture) {
  return dossier.editedFixtures.contains(fixture.id);
}

bool isBehindLedger(const Dossier& dossier) {
  return !dossier.history.empty() && dossier.history.back().state == ledger::EntryState::Pending;
}

Check checkOf(const Dossier& dossier, const std::optional<formats::Evidence>& evidence,
              Statuses& statuses) {
  const std::vector<formats::Fixture>& fixtures = dossier.suite.fixtures;
  Check check;
  check.statuses.resize(fixtures.size());
  const bool isOutdated = evidence && evidence->kind == formats::EvidenceKind::Run &&
                          (dossier.hasOtherNormalisations || isBehindLedger(dossier));
  if (evidence && !isOutdated && dossier.source.changed.empty()) {
    const auto results = formats::currentResults(dossier.suite, *evidence);
    for (size_t i = 0; i < fixtures.size(); ++i) {
      if (results[i] == nullptr) continue;
      const Status status = results[i]->status;
      if (status == Status::Passed && isEdited(dossier, fixtures[i])) continue;
      statuses.emplace(fixtures[i].id, status);
      check.statuses[i] = status;
      check.standing.current.add(status);
      if (status == Status::Failed) check.failures.push_back({i, *results[i]});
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

SignOffs signOffsOf(const Dossier& dossier, ledger::EntryKind kind) {
  SignOffs signOffs;
  if (dossier.history.empty()) {
    const formats::Suite& suite = dossier.suite;
    for (const auto& one : kind == ledger::EntryKind::Exclude ? suite.excluded : suite.superseded) {
      if (isDulyRetired(suite, one))
        signOffs[one.decidedRule] = {one.reviewer, one.date, one.reason};
    }
  }
  for (const ledger::EntryStanding& standing : dossier.history) {
    const ledger::Entry& entry = standing.entry;
    if (standing.state != ledger::EntryState::InForce || entry.kind != kind) continue;
    for (const std::string& rule : standing.rules) {
      signOffs[rule] = {entry.reviewer, entry.date(), entry.reason};
    }
  }
  return signOffs;
}

std::string describeSignOff(std::string_view deed, const SignOff& signOff) {
  return fmt::format("{} by {} on {}: {}", deed, signOff.reviewer, signOff.date, signOff.reason);
}

/// A run that fires a rule refutes its proof, whatever data that run had.
void withdrawRefutedProofs(Assessment& assessment) {
  Dossier& dossier = assessment.dossier;
  for (formats::InventoryRule& rule : dossier.inventory.rules) {
    if (rule.status != formats::RuleStatus::Unreachable) continue;
    for (const formats::Fixture& fixture : dossier.suite.fixtures) {
      if (std::ranges::count(fixture.fires, rule.id) > 0) rule.fixtures.push_back(fixture.id);
    }
    const bool isInTraffic = std::ranges::any_of(dossier.parallelRuns, [&](const auto& run) {
      const auto found = std::ranges::find(run.rules, rule.id, &formats::RuleHits::rule);
      return !run.isStale && found != run.rules.end() && found->hits > 0;
    });
    const bool isFuzzed =
        dossier.fuzzRun && !dossier.fuzzRun->isStale &&
        std::ranges::count(dossier.fuzzRun->rules, rule.id,
                           [](const auto& one) -> const std::string& { return one.first; }) > 0;
    if (rule.fixtures.empty() && !isInTraffic && !isFuzzed) continue;
    assessment.refutedProofs.emplace(rule.id, rule.needsValidData);
    withdrawProof(dossier.inventory, rule,
                  !rule.fixtures.empty() ? formats::ReasonKind::FiredByFixture
                  : isInTraffic          ? formats::ReasonKind::FiredByReplay
                                         : formats::ReasonKind::FiredByFreshInput);
  }
}

class Judge {
 public:
  explicit Judge(Assessment& assessment)
      : assessment_(assessment),
        dossier_(assessment.dossier),
        exclusions_(signOffsOf(dossier_, ledger::EntryKind::Exclude)),
        amendments_(signOffsOf(dossier_, ledger::EntryKind::Amend)) {}

  void judge() {
    assessment_.run = checkOf(dossier_, dossier_.run, run_);
    assessment_.confirmation = checkOf(dossier_, dossier_.confirmation, confirmation_);
    assessment_.mainframe = checkOf(dossier_, dossier_.mainframe, mainframe_);
    addMainframe();
    assessment_.causes = standingCausesOf(assessment_);
    const Blame blame(assessment_);
    std::map<std::string_view, uint64_t> freshInputs;
    if (dossier_.fuzzRun && !dossier_.fuzzRun->isStale && !dossier_.fuzzRun->isUnfinished)
      freshInputs.insert(dossier_.fuzzRun->rules.begin(), dossier_.fuzzRun->rules.end());
    for (const auto& [id, status] : confirmation_) assessment_.legacy.add(status);
    gatherFixtures();
    gatherOtherArms();
    for (const formats::InventoryRule& rule : dossier_.inventory.rules) {
      RuleVerdict& result = assessment_.rules.emplace_back();
      result.fixtures.assign(fixturesOf_[rule.id].begin(), fixturesOf_[rule.id].end());
      result.run = standingOf(result.fixtures, run_);
      result.confirmation = standingOf(result.fixtures, confirmation_);
      result.mainframe = standingOf(result.fixtures, mainframe_);
      result.venue = venueOf(result);
      result.amendedFixtures = std::ranges::count_if(
          result.fixtures, [&](const std::string& id) { return amended_.contains(id); });
      if (const auto other = otherArms_.find(rule.id); other != otherArms_.end()) {
        const ledger::Entry& entry = other->second->entry;
        result.signOff = {entry.reviewer, entry.date(), entry.reason};
      }
      for (const SignOffs* signOffs : {&amendments_, &exclusions_}) {
        if (signOffs->contains(rule.id)) result.signOff = signOffs->at(rule.id);
      }
      if (const ExcludedClass* excluded = excludedClassOf(rule)) result.signOff = excluded->signOff;
      result.causes = blame.causesIn(rule.id);
      result.freshInputs = freshInputs[rule.id];
      const Ruling ruling = rulingOf(rule, result, blame);
      result.verdict = ruling.verdict;
      result.reason = ruling.reason;
      result.gist = ruling.gist.empty() ? ruling.reason : ruling.gist;
      result.needsValidData = result.verdict == Verdict::Unreachable && rule.needsValidData;
    }
    addEntries();
    count();
  }

 private:
  void gatherOtherArms() {
    for (const ledger::EntryStanding& standing : dossier_.history) {
      for (const std::string& id : otherArmsOf(dossier_.inventory, standing))
        otherArms_[id] = &standing;
    }
  }

  void addEntries() {
    std::map<std::string_view, RuleVerdict*> results;
    for (size_t at = 0; at < assessment_.rules.size(); ++at) {
      results[dossier_.inventory.rules[at].id] = &assessment_.rules[at];
    }
    for (size_t at = 0; at < dossier_.history.size(); ++at) {
      const ledger::EntryStanding& standing = dossier_.history[at];
      for (const std::string& rule : standing.rules) {
        if (standing.state != ledger::EntryState::InForce || !results.contains(rule)) continue;
        results[rule]->entries.push_back(at);
        if (standing.entry.kind == ledger::EntryKind::Name)
          results[rule]->name = standing.entry.name;
      }
    }
  }

  /// A mainframe's refutation beats any pass. Its pass beats another compiler's different answer,
  /// if it has compared everything, but not a failure of another kind, such as a rule not fired.
  void addMainframe() {
    if (!dossier_.mainframe || mainframe_.empty()) return;
    Ids differing;
    for (const Failure& failure : assessment_.confirmation.failures) {
      if (failure.result.differences.empty()) continue;
      differing.insert(dossier_.suite.fixtures[failure.fixture].id);
    }
    const auto results = formats::currentResults(dossier_.suite, *dossier_.mainframe);
    for (size_t i = 0; i < results.size(); ++i) {
      if (!assessment_.mainframe.statuses[i]) continue;
      const std::string& id = dossier_.suite.fixtures[i].id;
      const formats::FixtureResult& result = *results[i];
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
    const formats::Tally& legacy = result.confirmation.current;
    if (legacy.failed != 0 || legacy.passed == 0) return Venue::Nowhere;
    if (result.mainframe.current.passed != 0 || !dossier_.confirmation) return Venue::Mainframe;
    return dossier_.confirmation->target.starts_with(formats::gnuCobolTarget) ? Venue::GnuCobol
                                                                              : Venue::Driver;
  }

  /// Suite and inventory both say which fixtures a rule has, and each one's word counts: a fixture
  /// that was deleted from the suite leaves its rule untested.
  void gatherFixtures() {
    for (const formats::Fixture& fixture : dossier_.suite.fixtures) {
      binding_.insert(fixture.id);
      if (expectsOtherThanLegacy(fixture) && !fixture.isAdopted) amended_.insert(fixture.id);
      if (!isEdited(dossier_, fixture)) continue;
      edited_.insert(fixture.id);
      assessment_.editedFixtures.push_back(fixture.id);
    }
    Ids retired;
    for (const auto* list : {&dossier_.suite.superseded, &dossier_.suite.excluded}) {
      for (const formats::RetiredFixture& one : *list) {
        if (isDulyRetired(dossier_.suite, one)) retired.insert(one.fixture.id);
      }
    }
    const auto keep = [&](std::string_view rule, std::string_view id) {
      if (!id.empty() && (binding_.contains(id) || !retired.contains(id))) {
        fixturesOf_[rule].insert(id);
      }
    };
    for (const formats::InventoryRule& rule : dossier_.inventory.rules) {
      for (const std::string& id : rule.fixtures) keep(rule.id, id);
    }
    std::map<std::string, std::string_view> ruleOfSide;
    for (const formats::Boundary& boundary : dossier_.inventory.boundaries) {
      for (const formats::BoundarySide& side : boundary.sides) {
        keep(boundary.rule, side.fixture);
        ruleOfSide[sideId(boundary, side)] = boundary.rule;
      }
    }
    for (const formats::Fixture& fixture : dossier_.suite.fixtures) {
      keep(fixture.rule, fixture.id);
      for (const std::string& rule : fixture.keptFor) keep(rule, fixture.id);
      for (const std::string& side : fixture.boundaries) keep(ruleOfSide[side], fixture.id);
    }
  }

  /// Nothing if no cause lies in the rule, and the target failed none of its fixtures.
  static std::optional<Ruling> asDifferent(const formats::InventoryRule& rule,
                                           const RuleVerdict& result, const Blame& blame) {
    const size_t failed = result.run.current.failed;
    const std::string failure =
        failed == 0 ? "" : "the new system failed " + shareOfFixtures(failed, result);
    if (!result.causes.empty()) {
      return Ruling{Verdict::Different, fmt::format("{}{}cause {} lies in it", failure,
                                                    failed == 0 ? "" : "; ", fewOf(result.causes))};
    }
    if (failed == 0) return std::nullopt;
    const std::vector<std::string> others = blame.causesElsewhere(rule.id, result);
    if (others.empty()) return Ruling{Verdict::Different, failure};
    return Ruling{
        Verdict::Untested,
        fmt::format("{}, for a cause that lies in another rule: {}", failure, fewOf(others)),
        "some of its fixtures fail for a cause that lies in another rule"};
  }

  /// Nothing if the target passed all of the rule's fixtures.
  std::optional<Ruling> asUntested(const formats::InventoryRule& rule,
                                   const RuleVerdict& result) const {
    const auto because = [](std::string reason, std::string gist = {}) {
      return Ruling{Verdict::Untested, std::move(reason), std::move(gist)};
    };
    if (assessment_.refutedProofs.contains(rule.id)) return because(rule.reason.text);
    if (rule.status != formats::RuleStatus::Covered || result.fixtures.empty()) {
      const std::string lead =
          rule.reason.text.empty() ? "no fixture fires it" : "no fixture fires it: ";
      return because(lead + rule.reason.text, lead + gistOf(rule.reason));
    }
    for (const std::string& id : result.fixtures) {
      if (binding_.contains(id) && !edited_.contains(id)) continue;
      const char* fate = edited_.contains(id) ? "was edited by hand" : "is not in the suite";
      return because(fmt::format("its fixture {} {}", id, fate), fmt::format("a fixture {}", fate));
    }
    if (!dossier_.run) return because("the new system has not been run");
    if (!dossier_.source.changed.empty()) {
      return because("the source has changed since the suite was made");
    }
    if (dossier_.hasOtherNormalisations) {
      return because("the normalisations or paths have changed since the suite was made");
    }
    if (isBehindLedger(dossier_)) return because("the suite has not taken in the whole ledger");
    const size_t open = result.fixtures.size() - result.run.current.passed;
    if (open == 0) return std::nullopt;
    return because("the new system has no current result for " + shareOfFixtures(open, result),
                   "the new system has no current result for some of its fixtures");
  }

  /// Nothing if the legacy program confirmed the rule.
  std::optional<Ruling> asUnconfirmed(const RuleVerdict& result) const {
    const auto because = [&](const std::string& deed, size_t fixtures) {
      return Ruling{Verdict::Unconfirmed, deed + shareOfFixtures(fixtures, result),
                    deed + "some or all of its fixtures"};
    };
    const formats::Tally& legacy = result.confirmation.current;
    if (const size_t refuted = result.mainframe.current.failed; refuted != 0) {
      return because("the mainframe refuted ", refuted);
    }
    if (legacy.failed != 0) return because("the legacy program failed ", legacy.failed);
    if (legacy.passed != 0) return std::nullopt;
    if (legacy.skipped != 0) return because("the legacy check had to skip ", legacy.skipped);
    return Ruling{Verdict::Unconfirmed,
                  dossier_.confirmation || dossier_.mainframe
                      ? "the legacy program has no current result for its fixtures"
                      : "the legacy program has not been run"};
  }

  /// Null unless every fixture that fires the rule has gone with that class.
  const ExcludedClass* excludedClassOf(const formats::InventoryRule& rule) const {
    for (const ExcludedClass& one : assessment_.excludedClasses) {
      if (formats::excludedClassOf(rule) == one.fixtureClass) return &one;
    }
    return nullptr;
  }

  Ruling rulingOf(const formats::InventoryRule& rule, const RuleVerdict& result,
                  const Blame& blame) const {
    if (exclusions_.contains(rule.id)) {
      return {Verdict::Excluded, describeSignOff("excluded", result.signOff)};
    }
    if (dossier_.hasEditedInventory && result.run.current.failed == 0) {
      return {Verdict::Untested, "the inventory of rules was edited by hand"};
    }
    if (const ExcludedClass* excluded = excludedClassOf(rule);
        excluded != nullptr && !dossier_.hasEditedInventory) {
      return {Verdict::Excluded,
              describeSignOff(fmt::format("only {} fixtures show it, and those were excluded",
                                          formats::nameOf(excluded->fixtureClass)),
                              result.signOff)};
    }
    if (rule.status == formats::RuleStatus::Unreachable && !dossier_.hasEditedInventory) {
      // The proof is of the source as it was.
      if (!dossier_.source.changed.empty()) {
        return {Verdict::Untested, "the source has changed since it was proved unreachable"};
      }
      return {Verdict::Unreachable, rule.reason.text,
              rule.needsValidData ? "for valid data it is proved that it cannot apply; a number "
                                    "that holds something other than digits may still make it"
                                  : "it is proved that no input can make it apply"};
    }
    if (auto ruling = asDifferent(rule, result, blame)) return *ruling;
    if (auto ruling = asUntested(rule, result)) return *ruling;
    if (amendments_.contains(rule.id))
      return {Verdict::Changed, describeSignOff("amended", result.signOff)};
    if (const auto other = otherArms_.find(rule.id); other != otherArms_.end()) {
      return {Verdict::Changed,
              describeSignOff("amended with " + other->second->rules.front(), result.signOff)};
    }
    if (rule.legacy && *rule.legacy == formats::RuleText()) {
      return {Verdict::Changed, "an amendment of another rule has brought it"};
    }
    if (rule.setsOnlyRemoved) {
      return {Verdict::Unobserved,
              "all that it sets is removed from the comparison: " + fewOf(rule.setsRemoved)};
    }
    if (formats::excludedClassOf(rule.reason)) return {Verdict::Unobserved, rule.reason.text};
    if (!rule.observed) {
      return {Verdict::Unobserved,
              "its fixtures would pass without it: there it changes no output that is compared"};
    }
    return asUnconfirmed(result).value_or(Ruling());
  }

  bool hasPassed(std::string_view fixture) const {
    const auto found = run_.find(fixture);
    return found != run_.end() && found->second == Status::Passed;
  }

  void count() {
    Ids fired;
    for (const formats::Fixture& fixture : dossier_.suite.fixtures) {
      if (!hasPassed(fixture.id)) continue;
      fired.insert(fixture.rule);
      fired.insert(fixture.fires.begin(), fixture.fires.end());
    }
    for (size_t at = 0; at < assessment_.rules.size(); ++at)
      assessment_.rules[at].hasPassingFixture = fired.contains(dossier_.inventory.rules[at].id);
    Totals& totals = assessment_.totals;
    totals.boundaries = dossier_.inventory.boundaries.size();
    for (const formats::Boundary& boundary : dossier_.inventory.boundaries) {
      if (!isExercised(boundary)) continue;
      ++totals.boundariesExercised;
      const auto holds = [&](const formats::BoundarySide& side) {
        return side.status != formats::SideStatus::Exercised || hasPassed(side.fixture);
      };
      if (std::ranges::all_of(boundary.sides, holds)) ++totals.boundariesPassed;
    }
  }

  Assessment& assessment_;
  const Dossier& dossier_;
  SignOffs exclusions_;
  SignOffs amendments_;
  std::map<std::string, const ledger::EntryStanding*> otherArms_;  ///< By rule id.
  Statuses run_;
  Statuses confirmation_;
  Statuses mainframe_;
  Ids binding_;
  Ids amended_;
  Ids edited_;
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

bool expectsOtherThanLegacy(const formats::Fixture& fixture) {
  return fixture.legacy && fixture.legacy->expect != fixture.expect;
}

Assessment assess(Dossier dossier) {
  for (const formats::Fixture& fixture : dossier.suite.fixtures) {
    if (!dossier.areSealsChecked && isEditedByHand(fixture))
      dossier.editedFixtures.insert(fixture.id);
  }
  Assessment assessment{std::move(dossier)};
  withdrawRefutedProofs(assessment);
  assessment.excludedClasses = excludedClassesOf(assessment.dossier);
  Judge(assessment).judge();
  countClasses(assessment);
  findGaps(assessment);
  for (size_t at = 0; at < assessment.rules.size(); ++at)
    assessment.totals.add(traitsOf(assessment.dossier.inventory.rules[at], assessment.rules[at]));
  return assessment;
}

}  // namespace cobeq::report
