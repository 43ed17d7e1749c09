#include "causes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/harness/gnucobol.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/report/failures.hpp"
#include "cobeq/target/symptoms.hpp"
#include "scripts.hpp"

namespace cobeq::commands {
namespace {

std::string checkInWords(const formats::Fixture& fixture, const formats::FixtureResult& result) {
  if (result.status == formats::Status::Failed) {
    return "GnuCOBOL does not give the model's answer, so the expected value is in doubt: " +
           (result.differences.empty() ? result.cause
                                       : target::describe(result.differences.front()));
  }
  if (fixture.platform && fixture.platform->expect.empty()) return "GnuCOBOL cannot check it";
  return fixture.platform && !fixture.platform->onlySpelling
             ? "GnuCOBOL gives the answer that the model has for GnuCOBOL; only a mainframe can "
               "confirm the expected one"
         : result.status == formats::Status::Passed
             ? "GnuCOBOL gives the expected answer"
             : "GnuCOBOL agrees as far as it can tell; only a mainframe can confirm it";
}

/// Runs the legacy program on each input that rests on a working rule or on the platform.
void checkUnderGnuCobol(const search::LiveModel& model, const ledger::AppliedLedger& decided,
                        std::span<formats::Cause> causes) {
  std::vector<formats::Cause*> doubtful;
  for (formats::Cause& cause : causes) {
    if (!cause.restsOn.empty()) doubtful.push_back(&cause);
  }
  if (doubtful.empty()) return;
  const auto sayOfAll = [&](const std::string& check) {
    for (formats::Cause* cause : doubtful) cause->check = check;
  };
  const project::Loaded& legacy = decided.legacy;
  if (decided.amended)
    return sayOfAll("GnuCOBOL cannot check it, since the source lacks the amendments");
  if (legacy.decision.program->dialect().isIbm() && !legacy.otherDialect)
    return sayOfAll("GnuCOBOL cannot check it, since it refuses the source");
  formats::Suite suite = frameOf(model.suite);
  suite.fixtures = fixturesOf(model, mapped(doubtful, &formats::Cause::given));
  try {
    const analysis::Decision& compiled =
        legacy.otherDialect ? *legacy.otherDialect : legacy.decision;
    const formats::Evidence evidence =
        harness::gnucobol::confirm(harness::gnucobol::findCompiler(), suite, compiled,
                                   {.checksRules = false, .scripts = scriptsOf(compiled)});
    for (size_t at = 0; at < doubtful.size(); ++at)
      doubtful[at]->check = checkInWords(suite.fixtures[at], evidence.results[at]);
  } catch (const InputError& error) {
    sayOfAll("GnuCOBOL cannot check it: " + error.diagnostics().front().message);
  }
}

/// Where the target gives the answer of the source without its amendments.
void noteSupersededAnswers(const formats::Suite& suite, const ledger::AppliedLedger& decided,
                           std::span<formats::Cause> causes) {
  if (!decided.amended || decided.reach.empty()) return;
  machine::Machine legacy(decided.legacy.decision);
  for (formats::Cause& cause : causes) {
    if (cause.differences.empty() ||
        machine::loadGiven(legacy, legacyInputsOf(decided, cause.given)) ||
        !legacy.run().hasAnswer() ||
        !target::answeredAs({.differences = cause.differences}, machine::answerOf(legacy).expect,
                            suite))
      continue;
    uint32_t number = decided.reach.rbegin()->first;
    for (const auto& [entry, rules] : decided.reach) {
      if (std::ranges::find_first_of(cause.fires, rules) != cause.fires.end()) number = entry;
    }
    const ledger::Entry& entry = decided.entry(number);
    cause.hint = target::hintOfSuperseded(entry.reviewer, entry.rules.front().id, entry.date(),
                                          entry.reason);
  }
}

std::vector<search::Judged> judgedIn(const project::SuiteRun& run) {
  std::vector<search::Judged> judged;
  const std::vector<formats::Fixture>& fixtures = run.chosen().fixtures;
  for (size_t at = 0; at < fixtures.size(); ++at) {
    const formats::FixtureResult& result = run.evidence.results[at];
    // The model does not have the answer of these.
    if (fixtures[at].isAdopted || isEditedByHand(fixtures[at]) || fixtures[at].seal.empty())
      continue;
    const bool needsBefore = at > 0 && result.status == formats::Status::Failed;
    judged.push_back(
        {fixtures[at].given, result, 1, needsBefore ? fixtures[at - 1].given : formats::Object()});
  }
  return judged;
}

/// Only those that experiments have found. Throws an InputError if the model cannot be had.
uint64_t addTestedCauses(project::SuiteRun& run, const target::LiveTarget& target,
                         const search::CauseOptions& options) {
  if (!run.inventory) throw InputError({}, "the suite's inventory is missing");
  if (formats::isOfEarlierModel(run.whole.suite))
    throw InputError({}, "an earlier cobeq generated the suite");
  const ledger::AppliedLedger decided = ledger::applyLedgerOf(run.whole, true);
  search::FoundCauses found =
      causesOf(run.whole, *run.inventory, decided, target, judgedIn(run), options, 'C');
  std::erase_if(found.causes, [](const formats::Cause& cause) { return !cause.isTested; });
  run.evidence.causes = std::move(found.causes);
  return found.requests;
}

}  // namespace

search::LiveModel liveModelOf(const formats::Suite& suite, const ledger::AppliedLedger& decided) {
  const project::Loaded& loaded = decided.model();
  search::LiveModel model{suite, decided.legacy.request.wanted, loaded.decision,
                          loaded.otherDialect ? &*loaded.otherDialect : nullptr};
  for (const auto& [rule, entry] : decided.exclusions) model.excluded.insert(rule);
  for (const auto& [excluded, entry] : decided.excludedClasses)
    model.excludedClasses.insert(excluded);
  return model;
}

search::CauseOptions causeOptionsOf(const TargetOptions& options, const Console& console) {
  return {.mostRequests = options.seeksNoCauses
                              ? 0
                              : static_cast<uint64_t>(options.causeRequests.value_or(
                                    options.batch.empty() ? defaultCauseRequests
                                                          : defaultCauseRequestsOfBatch)),
          .progress = console.progress};
}

search::FoundCauses causesOf(const project::LoadedSuite& stored,
                             const formats::Inventory& inventory,
                             const ledger::AppliedLedger& decided, const target::LiveTarget& target,
                             std::span<const search::Judged> judged,
                             const search::CauseOptions& options, char letter) {
  const search::LiveModel model = liveModelOf(stored.suite, decided);
  search::FoundCauses found = search::findCauses(model, target, judged, options);
  if (options.goesOn()) checkUnderGnuCobol(model, decided, found.causes);
  report::putInSuiteKeys(stored.suite, inventory, found.causes);
  noteSupersededAnswers(stored.suite, decided, found.causes);
  for (formats::Cause& cause : found.causes) target.credentials.hideIn(cause);
  target::rankCauses(found.causes, letter);
  return found;
}

void addToSummary(const std::string& decision, const std::vector<formats::Cause>& causes,
                  formats::List& all) {
  formats::Value values = formats::toValue(causes);
  for (formats::Value& value : std::get<formats::List>(values.data)) {
    auto& members = std::get<formats::Object>(all.emplace_back(std::move(value)).data);
    members.emplace(members.begin(), "decision", formats::text(decision));
  }
}

std::string addCauses(project::SuiteRun& run, const target::LiveTarget& target,
                      const RunOptions& options, const Console& console) {
  std::vector<target::Failure> failures = target::failuresOf(run.chosen(), run.evidence);
  if (failures.empty()) return {};
  search::CauseOptions limits = causeOptionsOf(options.target, console);
  // Whoever runs one fixture is debugging it, and wants no other request.
  if (!options.choice.fixtures.empty() && !options.target.causeRequests) limits.mostRequests = 0;
  std::string note;
  try {
    if (target.judge && limits.mostRequests > 0) {
      note = fmt::format("the search for causes made {}",
                         counted(addTestedCauses(run, target, limits), "further request"));
      target.finish();
    }
  } catch (const InputError& error) {
    note = "no experiments were made to find causes: " + error.diagnostics().front().message;
  }
  std::vector<formats::Cause>& causes = run.evidence.causes;
  std::set<std::string_view> explained;
  for (const formats::Cause& cause : causes)
    explained.insert(cause.fixtures.begin(), cause.fixtures.end());
  std::erase_if(failures,
                [&](const target::Failure& one) { return explained.contains(one.fixture->id); });
  std::ranges::move(target::groupFailures(failures, run.whole.suite), std::back_inserter(causes));
  target::rankCauses(causes, 'C');
  return note;
}

}  // namespace cobeq::commands
