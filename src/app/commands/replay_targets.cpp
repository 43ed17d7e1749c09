#include "replay_targets.hpp"

#include <fmt/core.h>

#include "cobeq/base/parallel.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/harness/gnucobol.hpp"
#include "cobeq/target/command.hpp"
#include "cobeq/target/http.hpp"

namespace cobeq::commands {
namespace {

using Questions = std::span<const replay::Question>;

/// The targets that speak to a suite get one whose fixtures are the records.
formats::Suite suiteOfQuestions(const formats::Suite& suite, Questions questions) {
  formats::Suite batch{suite.decision, suite.source, suite.origin, suite.fields};
  batch.recordFields = suite.recordFields;
  batch.sql = suite.sql;
  batch.paths = suite.paths;
  for (const replay::Question& one : questions) {
    batch.fixtures.push_back({.id = fmt::format("record-{}", batch.fixtures.size() + 1),
                              .given = *one.given,
                              .expect = *one.expect});
  }
  return batch;
}

ReplayTarget commandOfReplay(const TargetOptions& options, const Console& console) {
  const auto session = std::make_shared<target::CommandSession>(target::CommandTarget{
      options.command, std::chrono::seconds(options.timeoutSeconds), console.log});
  const auto ask = [session](Questions questions) {
    std::vector<const formats::Object*> givens;
    givens.reserve(questions.size());
    for (const replay::Question& one : questions) givens.push_back(one.given);
    return session->ask(givens);
  };
  const target::PublicCommand command = target::publicCommandOf(options.command);
  return {.name = command.text,
          .ask = ask,
          .finish = [session] { session->finish(); },
          .credentials = command.credentials};
}

ReplayTarget serviceOfReplay(const TargetOptions& options, const formats::Suite& suite) {
  const auto service = std::make_shared<target::HttpTarget>(target::HttpTarget{
      options.url, options.headers, options.caFile, std::chrono::seconds(options.timeoutSeconds)});
  if (options.jobs != 0) service->requestsAtOnce = options.jobs;
  const auto ask = [service, &suite](Questions questions) {
    std::vector<target::Answer> answers = target::ask(*service, suiteOfQuestions(suite, questions));
    service->wasReached = true;
    return answers;
  };
  return {.name = publicUrlOf(*service, suite), .ask = ask, .credentials = credentialsOf(*service)};
}

target::Answer answerInResult(const formats::FixtureResult& result, const formats::Object& expect) {
  if (result.status == formats::Status::Passed) return expect;
  std::optional<formats::Object> answer =
      result.differences.empty() ? std::nullopt : formats::answerIn(result, expect);
  if (answer) return *std::move(answer);
  return target::NoAnswer{result.differences.empty()
                              ? result.cause
                              : "it differs in " + result.differences.front().key};
}

ReplayTarget cobolOfReplay(const TargetOptions& options, const project::LoadedSuite& stored,
                           const Console& console) {
  // Each batch is a build.
  constexpr size_t recordsOfBuild = 20'000;
  const auto version = std::make_shared<project::Loaded>(
      project::loadOtherVersion(stored.suite, stored.path, options.cobol));
  console.diagnoseAll(version->warnings);
  const std::string name =
      fmt::format("{} (source hash {}) under GnuCOBOL", options.cobol.string(),
                  skeletonOf(*version, formats::outFolderOf(stored.path)).suite.origin.sourceHash);
  const harness::gnucobol::ConfirmSettings settings{
      .threads = threadCount(options.jobs),
      .processorSeconds = static_cast<uint32_t>(options.timeoutSeconds)};
  const auto ask = [version, settings, name, &stored,
                    compiler = harness::gnucobol::findCompiler()](Questions questions) {
    const formats::Evidence evidence = harness::gnucobol::runTarget(
        compiler, suiteOfQuestions(stored.suite, questions), version->decision, name, settings);
    std::vector<target::Answer> answers;
    answers.reserve(questions.size());
    for (const replay::Question& one : questions)
      answers.push_back(answerInResult(evidence.results.at(answers.size()), *one.expect));
    return answers;
  };
  return {.name = name, .ask = ask, .batch = recordsOfBuild};
}

}  // namespace

ReplayTarget replayTargetOf(const TargetOptions& options, const project::LoadedSuite& stored,
                            const Console& console) {
  if (!options.command.empty()) return commandOfReplay(options, console);
  if (!options.url.empty()) return serviceOfReplay(options, stored.suite);
  return options.cobol.empty() ? ReplayTarget() : cobolOfReplay(options, stored, console);
}

}  // namespace cobeq::commands
