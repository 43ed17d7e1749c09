#include "targets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/harness/gnucobol.hpp"
#include "cobeq/project/load.hpp"
#include "cobeq/target/command.hpp"
#include "cobeq/target/compare.hpp"
#include "cobeq/target/http.hpp"
#include "cobeq/target/mappings.hpp"
#include "cobeq/target/results.hpp"

namespace cobeq::commands {
namespace {

/// `answers` has one for each of the suite's fixtures.
formats::Evidence evidenceOfAnswers(const formats::Suite& suite, std::string name,
                                    std::span<const target::Answer> answers) {
  formats::Evidence evidence{formats::EvidenceKind::Run, suite.decision, std::move(name)};
  const std::vector<std::string> hashes = bindingsOf(suite, evidence.kind, evidence.target);
  const target::FieldKinds kinds = target::kindsOf(suite);
  evidence.notes = target::notesOnStrayValues(suite);
  for (size_t i = 0; i < answers.size(); ++i) {
    const formats::Fixture& fixture = suite.fixtures[i];
    formats::FixtureResult& result = evidence.results.emplace_back(
        formats::FixtureResult{fixture.id, hashes[i], formats::Status::Failed});
    if (const auto* silence = std::get_if<target::NoAnswer>(&answers[i])) {
      result.cause = silence->cause;
      if (!silence->wasAsked) result.status = formats::Status::Skipped;
      continue;
    }
    result.differences =
        target::compareAnswer(fixture.given, fixture.expect, std::get<formats::Object>(answers[i]),
                              kinds, suite.normalisations);
    if (!result.differences.empty()) continue;
    result.status = formats::Status::Passed;
    if (target::comparesNothing(fixture.expect, suite.normalisations)) {
      result.status = formats::Status::Skipped;
      result.cause = "the normalisations leave nothing to compare";
    }
  }
  return evidence;
}

std::vector<const formats::Object*> addressesOf(const std::vector<formats::Object>& requests) {
  return mapped(requests, [](const formats::Object& request) { return &request; });
}

void askCommand(const TargetOptions& options, std::span<project::SuiteRun> runs,
                const Console& console) {
  std::vector<formats::Object> requests;
  for (const project::SuiteRun& run : runs) {
    const target::Mappings mappings(run.chosen());
    for (const formats::Fixture& fixture : run.chosen().fixtures)
      requests.push_back(mappings.toService(fixture.given));
  }
  const target::PublicCommand command = target::publicCommandOf(options.command);
  std::vector<target::Answer> answers =
      answersOfCommand(options.command, options.timeoutSeconds, addressesOf(requests), console);
  std::span<target::Answer> left = answers;
  for (project::SuiteRun& run : runs) {
    const size_t count = run.chosen().fixtures.size();
    const target::Mappings mappings(run.chosen());
    for (target::Answer& answer : left.first(count))
      answer = mappings.fromService(std::move(answer));
    run.evidence = evidenceOfAnswers(run.chosen(), command.text, left.first(count));
    command.credentials.hideIn(run.evidence);
    left = left.subspan(count);
  }
}

target::HttpTarget serviceOf(const TargetOptions& options) {
  target::HttpTarget service{options.url, options.headers, options.caFile,
                             std::chrono::seconds(options.timeoutSeconds)};
  if (options.jobs != 0) service.requestsAtOnce = options.jobs;
  return service;
}

void askService(const TargetOptions& options, std::span<project::SuiteRun> runs,
                const Console& console) {
  target::HttpTarget service = serviceOf(options);
  for (project::SuiteRun& run : runs) {
    const formats::Suite& suite = run.chosen();
    service.onProgress = [&](size_t done) {
      console.progress(fmt::format("asked {} of {} fixtures of {}", done, suite.fixtures.size(),
                                   suite.decision));
    };
    run.evidence =
        evidenceOfAnswers(suite, publicUrlOf(service, suite), target::ask(service, suite));
    credentialsOf(service).hideIn(run.evidence);
    service.wasReached = service.wasReached || !suite.fixtures.empty();
  }
}

void readAnswers(const TargetOptions& options, std::span<project::SuiteRun> runs,
                 const Console& console) {
  std::vector<const formats::Suite*> suites;
  for (const project::SuiteRun& run : runs) suites.push_back(&run.whole.suite);
  target::Results results = target::readResults(options.results, suites, options.trustsIds);
  console.diagnoseAll(results.warnings);
  for (size_t at = 0; at < runs.size(); ++at) {
    const std::vector<formats::Fixture>& chosen = runs[at].chosen().fixtures;
    target::SuiteResults& own = results.suites[at];
    std::vector<target::Answer> answers;
    for (size_t i = 0; answers.size() < chosen.size(); ++i) {
      if (suites[at]->fixtures[i].id == chosen[answers.size()].id)
        answers.push_back(std::move(own.answers[i]));
    }
    runs[at].evidence = evidenceOfAnswers(
        runs[at].chosen(), own.files.empty() ? "no results" : "results in " + join(own.files, ", "),
        answers);
    if (own.takenOnTrust == 0) continue;
    runs[at].evidence.notes.push_back(
        fmt::format("Results that do not say what inputs they were made from were matched by "
                    "their ids alone (--trust-ids): {}.",
                    own.takenOnTrust));
  }
}

/// In a folder, the file that has the name of the suite's own source.
std::filesystem::path versionOf(const formats::Suite& suite, const std::filesystem::path& cobol) {
  if (!std::filesystem::is_directory(cobol)) return cobol;
  return cobol / std::filesystem::path(suite.source).filename();
}

/// Another version of the suite's source, and what the evidence calls it.
std::pair<project::Loaded, std::string> loadVersion(const project::LoadedSuite& stored,
                                                    const std::filesystem::path& source,
                                                    const Console& console) {
  project::Loaded version = project::loadOtherVersion(stored.suite, stored.path, source);
  console.diagnoseAll(version.warnings);
  const std::string hash =
      skeletonOf(version, formats::outFolderOf(stored.path)).suite.origin.sourceHash;
  return {std::move(version), fmt::format("{} (source hash {})", source.string(), hash)};
}

void runCobol(const TargetOptions& options, std::span<project::SuiteRun> runs,
              const Console& console) {
  const harness::gnucobol::Compiler compiler = harness::gnucobol::findCompiler();
  const harness::gnucobol::ConfirmSettings settings{
      .threads = threadCount(options.jobs),
      .processorSeconds = static_cast<uint32_t>(options.timeoutSeconds),
      .progress = console.progress};
  for (project::SuiteRun& run : runs) {
    if (run.isLeftOut()) continue;
    const std::filesystem::path source = versionOf(run.whole.suite, options.cobol);
    const auto [version, name] = loadVersion(run.whole, source, console);
    run.evidence =
        harness::gnucobol::runTarget(compiler, run.chosen(), version.decision, name, settings);
  }
}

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

ReplayTarget commandOfReplay(const TargetOptions& options, const formats::Suite& suite,
                             const Console& console) {
  const auto session = std::make_shared<target::CommandSession>(target::CommandTarget{
      options.command, std::chrono::seconds(options.timeoutSeconds), console.log});
  const auto ask = [session, mappings = target::Mappings(suite)](Questions questions) {
    const std::vector<formats::Object> requests = mapped(
        questions, [&](const replay::Question& one) { return mappings.toService(*one.given); });
    std::vector<target::Answer> answers = session->ask(addressesOf(requests));
    for (target::Answer& answer : answers) answer = mappings.fromService(std::move(answer));
    return answers;
  };
  const target::PublicCommand command = target::publicCommandOf(options.command);
  return {.name = command.text,
          .ask = ask,
          .finish = [session] { session->finish(); },
          .credentials = command.credentials};
}

ReplayTarget serviceOfReplay(const TargetOptions& options, const formats::Suite& suite) {
  const auto service = std::make_shared<target::HttpTarget>(serviceOf(options));
  const auto ask = [service, &suite](Questions questions) {
    formats::Suite batch = suiteOfQuestions(suite, questions);
    batch.normalisations = suite.normalisations;
    std::vector<target::Answer> answers = target::ask(*service, batch);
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
  auto loaded = loadVersion(stored, options.cobol, console);
  const auto version = std::make_shared<project::Loaded>(std::move(loaded.first));
  const std::string name = loaded.second + " under GnuCOBOL";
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

void checkTarget(const TargetOptions& options) {
  const std::initializer_list<bool> absent{options.command.empty(), options.url.empty(),
                                           options.results.empty(), options.cobol.empty()};
  if (std::ranges::count(absent, false) != 1) {
    throw InputError({}, "run needs one target",
                     "give one of --command CMD, --url URL, --results FILE and --cobol SOURCE");
  }
  if (options.url.empty() && (!options.headers.empty() || !options.caFile.empty())) {
    throw InputError({}, "--header and --ca-file are for --url", "leave them out");
  }
  if (options.results.empty() && options.trustsIds) {
    throw InputError({}, "--trust-ids is for --results", "leave it out");
  }
}

std::vector<target::Answer> answersOfCommand(const std::string& command, int timeoutSeconds,
                                             std::span<const formats::Object* const> givens,
                                             const Console& console) {
  const auto showProgress = [&](size_t done) {
    console.progress(fmt::format("asked {} of {} fixtures", done, givens.size()));
  };
  return target::ask({command, std::chrono::seconds(timeoutSeconds), console.log, showProgress},
                     givens);
}

void askTarget(const TargetOptions& options, std::span<project::SuiteRun> runs,
               const Console& console) {
  if (!options.command.empty()) askCommand(options, runs, console);
  if (!options.url.empty()) askService(options, runs, console);
  if (!options.results.empty()) readAnswers(options, runs, console);
  if (!options.cobol.empty()) runCobol(options, runs, console);
}

ReplayTarget replayTargetOf(const TargetOptions& options, const project::LoadedSuite& stored,
                            const Console& console) {
  if (!options.command.empty()) return commandOfReplay(options, stored.suite, console);
  if (!options.url.empty()) return serviceOfReplay(options, stored.suite);
  return options.cobol.empty() ? ReplayTarget() : cobolOfReplay(options, stored, console);
}

}  // namespace cobeq::commands
