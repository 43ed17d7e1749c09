#include "staged_targets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/batch/job_target.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/ledger/apply_ledger.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/target/command.hpp"
#include "cobeq/target/compare.hpp"
#include "cobeq/target/database.hpp"
#include "cobeq/target/mappings.hpp"

namespace cobeq::commands {
namespace {

/// The suite's own; or, since these settings change no fixture, the one in the current folder.
formats::Configuration configurationOfTarget(const project::LoadedSuite& stored) {
  const std::string& own = stored.suite.origin.configuration;
  const std::filesystem::path path =
      own.empty() ? "cobeq.toml" : formats::resolvedPath(own, stored.path);
  std::error_code ignored;
  return std::filesystem::exists(path, ignored) ? formats::readConfiguration(path)
                                                : formats::Configuration();
}

std::vector<formats::WantedForm> formsIn(const formats::Configuration& configuration,
                                         const formats::Suite& suite) {
  for (const formats::DecisionConfiguration& one : configuration.decisions) {
    if (one.name.text == suite.decision) return one.forms;
  }
  return {};
}

/// Null without --database.
std::shared_ptr<target::Database> databaseOf(const TargetOptions& options,
                                             const formats::Configuration& configuration,
                                             const formats::Suite& suite) {
  if (options.database.empty()) return nullptr;
  return std::make_shared<target::Database>(
      target::DatabaseOptions{options.database, configuration.database,
                              std::chrono::seconds(options.timeoutSeconds), options.batch.empty()},
      suite);
}

/// For a target that logs how it connects.
Console hidingConnection(Console console, const target::Database* database) {
  if (database == nullptr) return console;
  console.log = [log = console.log, credentials = database->credentials()](std::string_view text) {
    std::string shown(text);
    credentials.hideIn(shown);
    log(shown);
  };
  return console;
}

}  // namespace

target::LiveTarget judgingItsAnswers(target::LiveTarget live, const formats::Suite& suite) {
  live.judge = [ask = live.ask, kinds = target::kindsOf(suite), &suite](Fixtures fixtures) {
    const std::vector<target::Answer> answers =
        ask(mapped(fixtures, [](const formats::Fixture* one) {
          return target::Question{&one->given, &one->expect};
        }));
    std::vector<formats::FixtureResult> results;
    results.reserve(fixtures.size());
    for (const formats::Fixture* one : fixtures)
      results.push_back(target::resultOf(*one, answers.at(results.size()), suite, kinds));
    return results;
  };
  return live;
}

target::LiveTarget onDatabase(const TargetOptions& options, const project::LoadedSuite& stored,
                              const Console& console,
                              const std::function<target::LiveTarget(const Console&)>& reach) {
  const auto database = databaseOf(options, configurationOfTarget(stored), stored.suite);
  target::LiveTarget live = reach(hidingConnection(console, database.get()));
  // Below 0 once the target has done anything but hang.
  const auto hangs = std::make_shared<int>(0);
  live.ask = [ask = live.ask, database, hangs](Questions questions) {
    return mapped(questions, [&](const target::Question& one) -> target::Answer {
      if (*hangs >= target::hangsBeforeGivingUp) return target::givenUp();
      return database->around(*one.given, *one.expect, [&](const formats::Object& request) {
        const target::Question question{&request, one.expect};
        target::Answer answer = std::move(ask({&question, 1}).front());
        const auto* silence = std::get_if<target::NoAnswer>(&answer);
        *hangs =
            *hangs >= 0 && silence && silence->mishap == formats::Mishap::Hung ? *hangs + 1 : -1;
        return answer;
      });
    });
  };
  live.finish = [finish = live.finish, database] {
    finish();
    database->disconnect();
  };
  live.notes = database->notes();
  live.credentials.add(database->credentials());
  return judgingItsAnswers(std::move(live), stored.suite);
}

target::LiveTarget liveJob(const TargetOptions& options, const project::LoadedSuite& stored,
                           const Console& console) {
  const auto decision =
      std::make_shared<const analysis::Decision>(ledger::applyLedgerOf(stored).model().decision);
  // Jobs are judged on several threads, so each question gets a machine.
  const auto model = [decision](const formats::Object& given) -> std::optional<formats::Object> {
    machine::Machine machine(*decision);
    if (machine::loadGiven(machine, given) || !machine.run().hasAnswer()) return std::nullopt;
    return machine::answerOf(machine).expect;
  };
  const formats::Configuration configuration = configurationOfTarget(stored);
  const auto database = databaseOf(options, configuration, stored.suite);
  target::LiveTarget live = batch::liveTargetOf(
      {.command = options.batch,
       .limit = std::chrono::seconds(options.timeoutSeconds),
       .jobsAtOnce = static_cast<size_t>(std::max(options.jobs, 1)),
       .decision = decision,
       .files = batch::jobFilesOf(*decision, formsIn(configuration, stored.suite)),
       .database = database,
       .model = model,
       .onErrors = hidingConnection(console, database.get()).log},
      stored.suite);
  if (database) live.credentials.add(database->credentials());
  return live;
}

std::vector<formats::WantedForm> formsOfJob(const project::LoadedSuite& stored) {
  return formsIn(configurationOfTarget(stored), stored.suite);
}

formats::Evidence evidenceOfJudging(const target::LiveTarget& live, const formats::Suite& suite,
                                    size_t atOnce, const Console& console) {
  formats::Evidence evidence{formats::EvidenceKind::Run, suite.decision, live.name, live.notes};
  if (live.ask) std::ranges::move(target::notesOnStrayValues(suite), back_inserter(evidence.notes));
  const std::vector<std::string> hashes = bindingsOf(suite, evidence.kind, evidence.target);
  const auto all = mapped(suite.fixtures, [](const formats::Fixture& one) { return &one; });
  std::vector<formats::FixtureResult>& results = evidence.results;
  while (results.size() < all.size()) {
    const Fixtures part =
        Fixtures(all).subspan(results.size(), std::min(atOnce, all.size() - results.size()));
    for (formats::FixtureResult& result : live.judge(part)) {
      result.id = all[results.size()]->id;
      result.hash = hashes[results.size()];
      results.push_back(std::move(result));
    }
    console.progress(
        fmt::format("asked {} of {} fixtures of {}", results.size(), all.size(), suite.decision));
  }
  live.finish();
  live.credentials.hideIn(evidence);
  return evidence;
}

}  // namespace cobeq::commands
