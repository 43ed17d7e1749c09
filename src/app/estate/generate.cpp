// `generate` over many programs.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/files.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/omission.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/ledger/entries.hpp"
#include "json_access.hpp"
#include "naming.hpp"
#include "omissions.hpp"
#include "shards.hpp"
#include "steps.hpp"

namespace cobeq::estate {
namespace fs = std::filesystem;
namespace {

using commands::ExitStatus;
using commands::GenerateOptions;
using commands::Outcome;
using project::Request;

/// In rules: even the smallest program takes its time, and the search of a huge one has its limits.
constexpr uint64_t weightOfProgram = 40;
constexpr uint32_t mostRulesWeighed = 1500;

/// One of the shard's requests.
struct Subject {
  Request request;
  std::vector<std::string> names;  ///< Of its suites.
  uint32_t rules = 0;
  Result result;  ///< The survey's, until it is generated.
};

std::vector<fs::path> outputsOf(const Subject& subject, const fs::path& out) {
  std::vector<fs::path> files;
  for (const std::string& name : subject.names) {
    files.push_back(formats::suitePath(out, name));
    files.push_back(formats::inventoryPath(out, name));
  }
  return files;
}

Done generateSubject(const Subject& subject, const GenerateOptions& options,
                     const Console& console) {
  const Request request = withOwnIndex(subject.request);
  commands::Generated made = commands::generate({&request, 1}, options, console);
  Done done{std::move(made.outcome), std::move(made.whenUpToDate), dependenciesOf(request),
            std::move(made.suites)};
  done.dependencies.written = outputsOf(subject, options.source.out);
  for (const std::string& name : subject.names)
    done.dependencies.read.push_back(
        ledger::ledgerPath(formats::suitePath(options.source.out, name)));
  return done;
}

Task generateTask(const Subject& subject, const GenerateOptions& options) {
  const fs::path& out = options.source.out;
  const bool isRepeatable = !options.check && !options.fresh && !options.add;
  return {.subject = subject.request.source(),
          .slot = {isRepeatable ? recordPath(out, labelOf(subject.request, out), "generate") : "",
                   fmt::format("{} {} {}", keyOf(subject.request, options.source),
                               options.effort.value_or(-1),
                               formats::toJsonLine(formats::asValue(subject.names)))},
          .weight = std::min(subject.rules, mostRulesWeighed) + weightOfProgram,
          .work = [&](int threads, const Console& console) {
            GenerateOptions own = options;
            own.source.jobs = threads;
            return generateSubject(subject, own, console);
          }};
}

/// Every shard reads every file, since a name depends on who else has it. `others` gets the suites
/// that other shards make.
std::vector<Subject> subjectsOf(std::vector<Request> requests, const GenerateOptions& options,
                                Shard shard, const Stages& stages,
                                std::vector<project::SuiteRules>& others) {
  std::vector<fs::path> sources;
  std::vector<Task> tasks;
  for (const Request& request : requests) {
    sources.push_back(request.source());
    tasks.push_back(surveyTask(request, options));
    tasks.back().isOurs = false;
  }
  const std::vector<size_t> share = shareOf(sources, shard);
  for (const size_t at : share) tasks[at].isOurs = true;
  std::vector<Result> results = stages.run("reading", tasks);
  const auto isNothing = [](const Result& result) {
    return result.firstError.what.empty() && countOf(result.outcome.summary, "programs") == 0;
  };
  if (std::ranges::all_of(results, isNothing)) throw project::nothingFound(options.source);

  for (size_t at = 0; at < tasks.size(); ++at) {
    if (tasks[at].isOurs) continue;
    for (project::SuiteRules& suite : results[at].suites) {
      const fs::path& file = suite.suiteFile = formats::suitePath(options.source.out, "any");
      for (auto& program : suite.programs) program.file = formats::recordedPath(sources[at], file);
      others.push_back(std::move(suite));
    }
  }

  auto names =
      mapped(results, [](const Result& one) { return textsOf(one.outcome.summary, "names"); });
  keepEarlierNames(requests, options.source.out);
  nameApart(requests, names, options.source.out);
  std::vector<Subject> subjects;
  for (const size_t at : share) {
    if (isNothing(results[at])) {
      if (!options.check) clearOmission(requests[at], options.source.out);
      continue;
    }
    for (std::string& name : names[at]) {
      if (requests[at].names.contains(name)) name = requests[at].names.at(name);
    }
    const auto rules = static_cast<uint32_t>(countOf(results[at].outcome.summary, "rules"));
    subjects.push_back(
        {std::move(requests[at]), std::move(names[at]), rules, std::move(results[at])});
  }
  return subjects;
}

/// Notes what has no suite before any work, so that a run that is cut short shows in a report.
void prepareOut(const std::vector<Subject>& subjects, const fs::path& out) {
  std::vector<fs::path> files;
  for (const Subject& subject : subjects) {
    std::ranges::move(outputsOf(subject, out), std::back_inserter(files));
    files.push_back(formats::omissionPath(out, labelOf(subject.request, out)));
  }
  removeDrafts(files);
  pruneOmissions(out);
  const auto hasSuite = [&](const std::string& name) {
    return fs::exists(formats::suitePath(out, name));
  };
  for (const Subject& subject : subjects) {
    if (!subject.result.firstError.what.empty()) {
      noteOmission(subject.request, out, subject.result.firstError, 0);
    } else if (!std::ranges::all_of(subject.names, hasSuite)) {
      noteOmission(subject.request, out, {"`cobeq generate` has not come to it yet"},
                   subject.rules);
    }
  }
}

/// Adds up the counts, and joins the lists.
void addSummary(formats::Object& totals, const formats::Object& part) {
  for (auto& [key, total] : totals) {
    if (auto* list = std::get_if<formats::List>(&total.data)) {
      std::ranges::copy(formats::memberAs<formats::List>(part, key), std::back_inserter(*list));
    } else if (auto* members = std::get_if<formats::Object>(&total.data)) {
      addSummary(*members, formats::memberAs<formats::Object>(part, key));
    } else {
      total = formats::number(countOf(totals, key) + countOf(part, key));
    }
  }
}

/// A subject that was not generated to its end has failed, with all of its programs.
Outcome outcomeOf(const Subject& subject) {
  const Outcome& outcome = subject.result.outcome;
  if (!subject.names.empty() && !outcome.summary.empty()) return outcome;
  const int64_t programs = std::max<int64_t>(
      {1, countOf(outcome.summary, "programs"), static_cast<int64_t>(subject.names.size())});
  return {ExitStatus::BadInput,
          formats::Members().add("programs", programs).add("failed", programs).take()};
}

Outcome totalOf(std::vector<Subject> subjects, std::vector<project::SuiteRules> others,
                const GenerateOptions& options) {
  Outcome total = commands::generate({}, options, {}).outcome;
  int64_t unchanged = 0;
  formats::List failures;
  std::vector<project::SuiteRules> suites;
  for (Subject& subject : subjects) {
    const Outcome outcome = outcomeOf(subject);
    if (formats::find(outcome.summary, "decisions") != nullptr)
      std::ranges::move(subject.result.suites, std::back_inserter(suites));
    total.status = std::max(total.status, outcome.status);
    total.text += outcome.text;
    addSummary(total.summary, outcome.summary);
    if (subject.result.isSkipped) unchanged += static_cast<int64_t>(subject.names.size());
    if (countOf(outcome.summary, "failed") != 0)
      failures.push_back(formats::text(subject.request.source().string()));
  }
  for (project::SuiteRules& suite : suites)
    suite.suiteFile = formats::suitePath(options.source.out, "any");
  std::ranges::move(others, std::back_inserter(suites));
  commands::countRulesOnce(total, suites);
  total.summary.emplace_back("unchanged", formats::number(unchanged));
  total.summary.emplace_back("failures", formats::Value{std::move(failures)});
  return total;
}

Outcome withCount(Outcome outcome) {
  const int64_t programs = countOf(outcome.summary, "programs");
  const int64_t unchanged = countOf(outcome.summary, "unchanged");
  if (programs == 1) return outcome;
  outcome.text +=
      fmt::format("{} programs, {} failed{}\n", programs, countOf(outcome.summary, "failed"),
                  unchanged == 0 ? "" : fmt::format(", {} unchanged", unchanged));
  std::vector<std::string> classes;
  const auto& counts = formats::memberAs<formats::Object>(outcome.summary, "classes");
  for (const auto& [name, count] : counts) {
    if (countOf(counts, name) != 0) classes.push_back(formats::toJsonLine(count) + " " + name);
  }
  if (!classes.empty()) outcome.text += fmt::format("  classes: {}\n", join(classes, ", "));
  return outcome;
}

Outcome generateAlone(Request request, const GenerateOptions& options, const Console& console) {
  keepEarlierNames({&request, 1}, options.source.out);
  auto [outcome, whenUpToDate, suites] = commands::generate({&request, 1}, options, console);
  commands::countRulesOnce(outcome, suites);
  if (countOf(outcome.summary, "programs") == 0) throw project::nothingFound(options.source);
  if (outcome.status == ExitStatus::Holds && !options.check)
    clearOmission(request, options.source.out);
  return withCount(std::move(outcome));
}

}  // namespace

Outcome generateAll(std::vector<Request> requests, const GenerateOptions& options,
                    const Options& estate, Cache& cache, const Console& console) {
  const fs::path& out = options.source.out;
  Stages stages(estate, options.source.jobs, cache, console);
  std::vector<project::SuiteRules> others;
  std::vector<Subject> subjects =
      subjectsOf(std::move(requests), options, parseShard(estate.shard), stages, others);
  std::vector<Subject*> readable;
  std::vector<Task> tasks;
  for (Subject& subject : subjects) {
    stages.say(subject.result);
    if (subject.names.empty()) continue;
    readable.push_back(&subject);
    tasks.push_back(generateTask(subject, options));
  }
  if (!options.check) prepareOut(subjects, out);
  stages.run("generating", tasks, [&](size_t at, const Result& result) {
    Subject& subject = *readable[at];
    subject.result = result;
    if (options.check) return;
    if (result.firstError.what.empty()) return clearOmission(subject.request, out);
    const auto made = static_cast<uint32_t>(countOf(result.outcome.summary, "rules"));
    noteOmission(subject.request, out, result.firstError,
                 subject.rules - std::min(made, subject.rules));
  });
  for (const Subject* subject : readable) stages.say(subject->result);
  return withCount(totalOf(std::move(subjects), std::move(others), options));
}

Outcome generate(const GenerateOptions& options, const Options& estate, const Console& console) {
  std::vector<Request> requests = project::findRequests(options.source);
  const bool hasFolder = std::ranges::any_of(
      options.source.sources, [](const fs::path& path) { return fs::is_directory(path); });
  if (requests.size() == 1 && !hasFolder && !estate.shard && !estate.megabytes)
    return generateAlone(std::move(requests.front()), options, console);
  Cache cache(!estate.ignoresCache);
  return generateAll(std::move(requests), options, estate, cache, console);
}

}  // namespace cobeq::estate
