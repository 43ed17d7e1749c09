#include "targets.hpp"

#include "scripts.hpp"
#include "staged_targets.hpp"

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
    formats::FixtureResult& result =
        evidence.results.emplace_back(target::resultOf(fixture, answers[i], suite, kinds));
    result.id = fixture.id;
    result.hash = hashes[i];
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

/// Another version of the suite's source, which is built once.
class CobolTarget {
 public:
  CobolTarget(const TargetOptions& options, const project::LoadedSuite& stored,
              const Console& console)
      : compiler_(harness::gnucobol::findCompiler()),
        source_(versionOf(stored.suite, options.cobol)),
        version_(project::loadOtherVersion(stored.suite, stored.path, source_)),
        name_(fmt::format(
            "{} (source hash {})", source_.string(),
            skeletonOf(version_, formats::outFolderOf(stored.path)).suite.origin.sourceHash)),
        settings_{.threads = threadCount(options.jobs),
                  .processorSeconds = static_cast<uint32_t>(options.timeoutSeconds),
                  .kept = harness::gnucobol::newKeptBuild(),
                  .scripts = scriptsOfVersion(stored, version_.decision, notes_)} {
    console.diagnoseAll(version_.warnings);
  }

  const std::string& name() const { return name_; }
  formats::Evidence run(const formats::Suite& suite, const Console& console = {}) {
    settings_.progress = console.progress;
    formats::Evidence evidence =
        harness::gnucobol::runTarget(compiler_, suite, version_.decision, name_, settings_);
    std::ranges::copy(notes_, std::back_inserter(evidence.notes));
    return evidence;
  }

 private:
  harness::gnucobol::Compiler compiler_;
  std::filesystem::path source_;
  project::Loaded version_;
  std::string name_;
  std::vector<std::string> notes_;
  harness::gnucobol::ConfirmSettings settings_;
};

/// The targets that speak to a suite get one whose fixtures are the questions.
formats::Suite suiteOfQuestions(const formats::Suite& suite, Questions questions) {
  formats::Suite batch = frameOf(suite);
  for (const target::Question& one : questions) {
    batch.fixtures.push_back({.id = fmt::format("record-{}", batch.fixtures.size() + 1),
                              .given = *one.given,
                              .expect = *one.expect});
  }
  return batch;
}

target::LiveTarget liveCommand(const TargetOptions& options, const formats::Suite& suite,
                               const Console& console, bool isForgiving) {
  const auto session = std::make_shared<target::CommandSession>(
      target::CommandTarget{.command = options.command,
                            .limit = std::chrono::seconds(options.timeoutSeconds),
                            .onErrors = console.log,
                            .blamesLastInput = isForgiving});
  const auto ask = [session, mappings = target::Mappings(suite)](Questions questions) {
    if (mappings.keys().empty()) return session->ask(mapped(questions, &target::Question::given));
    const std::vector<formats::Object> requests = mapped(
        questions, [&](const target::Question& one) { return mappings.toService(*one.given); });
    std::vector<target::Answer> answers = session->ask(addressesOf(requests));
    for (target::Answer& answer : answers) answer = mappings.fromService(std::move(answer));
    return answers;
  };
  const target::PublicCommand command = target::publicCommandOf(options.command);
  const auto finish = [session] { session->finish(); };
  return judgingItsAnswers({.name = command.text,
                            .ask = ask,
                            .restart = finish,
                            .finish = finish,
                            .credentials = command.credentials},
                           suite);
}

target::LiveTarget liveService(target::HttpTarget described, const formats::Suite& suite) {
  const auto service = std::make_shared<target::HttpTarget>(std::move(described));
  const auto ask = [service, &suite](Questions questions) {
    std::vector<target::Answer> answers = target::ask(*service, suiteOfQuestions(suite, questions));
    service->wasReached = true;
    return answers;
  };
  return judgingItsAnswers(
      {.name = publicUrlOf(*service, suite), .ask = ask, .credentials = credentialsOf(*service)},
      suite);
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

target::LiveTarget liveCobol(const std::shared_ptr<CobolTarget>& cobol,
                             const formats::Suite& suite) {
  const auto ask = [cobol, &suite](Questions questions) {
    formats::Suite batch = suiteOfQuestions(suite, questions);
    // Replay compares the answers itself, and so needs all of their values.
    batch.normalisations = {formats::Normalisation()};
    const formats::Evidence evidence = cobol->run(batch);
    std::vector<target::Answer> answers;
    answers.reserve(questions.size());
    for (const target::Question& one : questions)
      answers.push_back(answerInResult(evidence.results.at(answers.size()), *one.expect));
    return answers;
  };
  const auto judge = [cobol, &suite](Fixtures fixtures) {
    formats::Suite batch = frameOf(suite);
    for (const formats::Fixture* one : fixtures) batch.fixtures.push_back(*one);
    std::vector<formats::FixtureResult> results = cobol->run(batch).results;
    for (formats::FixtureResult& result : results) {
      if (result.status == formats::Status::Skipped) result.cause = "only a mainframe can tell";
    }
    return results;
  };
  return {
      .name = cobol->name() + " under GnuCOBOL", .ask = ask, .judge = judge, .isCompiled = true};
}

}  // namespace

void checkTarget(const TargetOptions& options) {
  const std::initializer_list<bool> absent{options.command.empty(), options.url.empty(),
                                           options.results.empty(), options.cobol.empty(),
                                           options.batch.empty()};
  if (std::ranges::count(absent, false) != 1) {
    throw InputError(
        {}, "run needs one target",
        "give one of --command CMD, --url URL, --batch CMD, --results FILE and --cobol SOURCE");
  }
  if (!options.database.empty() && (!options.results.empty() || !options.cobol.empty())) {
    throw InputError({}, "--database is for --command, --url and --batch", "leave it out");
  }
  if (options.url.empty() && (!options.headers.empty() || !options.caFile.empty())) {
    throw InputError({}, "--header and --ca-file are for --url", "leave them out");
  }
  if (options.seeksNoCauses && options.causeRequests) {
    throw InputError({}, "--no-causes allows no further request", "leave out --cause-requests");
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

std::vector<target::LiveTarget> askTarget(const TargetOptions& options,
                                          std::span<project::SuiteRun> runs,
                                          const Console& console) {
  const bool isStaged = !options.batch.empty() || !options.database.empty();
  if (!isStaged && !options.command.empty()) askCommand(options, runs, console);
  if (!isStaged && !options.url.empty()) askService(options, runs, console);
  if (!options.results.empty()) readAnswers(options, runs, console);
  std::vector<target::LiveTarget> targets;
  for (project::SuiteRun& run : runs) {
    target::LiveTarget& live = targets.emplace_back();
    if (run.isLeftOut()) continue;
    if (isStaged) {
      live = liveTargetOf(options, run.whole, console, false);
      run.evidence =
          evidenceOfJudging(live, run.chosen(), 4 * size_t(std::max(options.jobs, 1)), console);
      if (options.batch.empty()) live = liveTargetOf(options, run.whole, {}, true);
      live.finish();
    } else if (!options.cobol.empty()) {
      const auto cobol = std::make_shared<CobolTarget>(options, run.whole, console);
      run.evidence = cobol->run(run.chosen(), console);
      live = liveCobol(cobol, run.whole.suite);
    } else if (!options.url.empty()) {
      target::HttpTarget service = serviceOf(options);
      service.wasReached = true;
      live = liveService(std::move(service), run.whole.suite);
    } else {
      // It has shown its errors once, and would repeat them for each experiment.
      live = liveTargetOf(options, run.whole, {}, true);
    }
  }
  return targets;
}

target::LiveTarget liveTargetOf(const TargetOptions& options, const project::LoadedSuite& stored,
                                const Console& console, bool isForgiving) {
  if (!options.batch.empty()) return liveJob(options, stored, console);
  if (!options.command.empty() || !options.url.empty()) {
    const auto reach = [&](const Console& own) {
      return options.url.empty() ? liveCommand(options, stored.suite, own, isForgiving)
                                 : liveService(serviceOf(options), stored.suite);
    };
    return options.database.empty() ? reach(console) : onDatabase(options, stored, console, reach);
  }
  if (options.cobol.empty()) return {};
  return liveCobol(std::make_shared<CobolTarget>(options, stored, console), stored.suite);
}

}  // namespace cobeq::commands
