#include "stage.hpp"

#include <fmt/core.h>

#include <mutex>

#include "cobeq/base/files.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/progress.hpp"
#include "cobeq/formats/packing.hpp"
#include "json_access.hpp"
#include "workers.hpp"

namespace cobeq::estate {
namespace fs = std::filesystem;
namespace {

/// A batch job has no terminal, so its log gets the progress line this often.
constexpr std::chrono::minutes logInterval{1};

void note(Result& result, const Diagnostic& diagnostic) {
  result.diagnostics.push_back(render(diagnostic));
  if (diagnostic.severity != Severity::Error || !result.firstError.what.empty()) return;
  const Position& at = diagnostic.position;
  const std::string place = fmt::format("{}:{}", fs::path(at.file).filename().string(), at.line);
  result.firstError = {diagnostic.message, at.line == 0 ? "" : place, diagnostic.missingCopybooks};
}

formats::Value packed(const commands::Outcome& outcome, const Result& said) {
  return {formats::Members()
              .add("status", static_cast<int>(outcome.status))
              .add("summary", outcome.summary)
              .add("text", outcome.text)
              .add("diagnostics", said.diagnostics)
              .add("firstError", said.firstError.what)
              .add("place", said.firstError.place)
              .add("copybooks", said.firstError.copybooks)
              .add("suites", formats::pack(said.suites))
              .take()};
}

Result unpacked(const formats::Value& value) {
  const auto& members = contentOf<formats::Object>(&value);
  Result result{{static_cast<commands::ExitStatus>(countOf(members, "status")),
                 formats::memberAs<formats::Object>(members, "summary"),
                 formats::memberAs<std::string>(members, "text")},
                textsOf(members, "diagnostics"),
                {formats::memberAs<std::string>(members, "firstError"),
                 formats::memberAs<std::string>(members, "place"), textsOf(members, "copybooks")}};
  formats::unpack(*formats::find(members, "suites"), result.suites);
  return result;
}

/// What a worker does.
std::string perform(const Task& task, const Cache& cache, size_t threads) {
  Result result{{commands::ExitStatus::BadInput}};
  std::mutex mutex;
  const Console console{.diagnose = [&](const Diagnostic& diagnostic) {
    const std::scoped_lock lock(mutex);
    note(result, diagnostic);
  }};
  try {
    const auto began = fs::file_time_type::clock::now();
    Done done = task.work(static_cast<int>(threads), console);
    result.suites = std::move(done.suites);
    if (done.whenSkipped && task.isOurs && !task.slot.record.empty())
      cache.keep(task.slot, done.dependencies, {packed(*done.whenSkipped, result)}, began);
    result.outcome = std::move(done.outcome);
  } catch (const InputError& error) {
    console.diagnoseAll(error.diagnostics());
  } catch (const fs::filesystem_error& error) {
    console.diagnose({Severity::Error,
                      {error.path1().string()},
                      error.code().message(),
                      "check the path and its permissions"});
  }
  return formats::toJsonLine(packed(result.outcome, result));
}

Result resultOf(const Task& task, const std::string& verb, const JobEnd& end) {
  if (end.failure.empty()) return unpacked(formats::parseJson(end.reply, task.subject.string()));
  Result result{{commands::ExitStatus::BadInput}};
  note(result, {Severity::Error,
                {task.subject.string()},
                fmt::format("the process that was {} it {}", verb, end.failure),
                end.lacksMemory
                    ? "raise --memory, or take a paragraph at a time; the other programs go on"
                    : "unless it was killed from outside, this is a fault in cobeq; please report "
                      "it with this file"});
  return result;
}

}  // namespace

Stages::Stages(const Options& options, int jobs, Cache& cache, const Console& console)
    : options_(options), threads_(threadCount(jobs)), cache_(cache), console_(console) {}

std::vector<Result> Stages::run(const std::string& verb, std::span<const Task> tasks,
                                const std::function<void(size_t, const Result&)>& onEnd) const {
  std::vector<Result> results(tasks.size());
  parallelFor(tasks.size(), threads_, [&](size_t at, size_t) {
    if (const auto kept = cache_.recall(tasks[at].slot)) {
      results[at] = unpacked(kept->result);
      results[at].isSkipped = true;
    }
  });
  std::vector<size_t> places;
  std::vector<Job> jobs;
  std::vector<fs::path> records;
  uint64_t weight = 0;
  for (size_t at = 0; at < tasks.size(); ++at) {
    const Task& task = tasks[at];
    if (task.isOurs && !task.slot.record.empty()) records.push_back(task.slot.record);
    if (results[at].isSkipped) {
      if (onEnd) onEnd(at, results[at]);
      continue;
    }
    if (task.prepare) task.prepare();
    places.push_back(at);
    jobs.push_back(
        {task.weight, [this, &task](size_t threads) { return perform(task, cache_, threads); }});
    weight += task.weight;
  }
  removeDrafts(records);
  if (jobs.empty()) return results;
  cache_.forget();

  Progress progress(verb, jobs.size(), weight);
  auto nextLog = Progress::Clock::now() + logInterval;
  const auto finish = [&](size_t job, const JobEnd& end) {
    const size_t at = places[job];
    results[at] = resultOf(tasks[at], verb, end);
    progress.finishOne(tasks[at].weight);
    if (onEnd) onEnd(at, results[at]);
  };
  const auto show = [&] {
    console_.progress(progress.line());
    if (Progress::Clock::now() < nextLog) return;
    console_.log(progress.line() + "\n");
    nextLog = Progress::Clock::now() + logInterval;
  };
  const auto megabytes = static_cast<uint64_t>(options_.megabytes.value_or(defaultMegabytes));
  runInWorkers(jobs, {threads_, megabytes}, finish, show);
  return results;
}

void Stages::say(const Result& result) {
  for (const std::string& diagnostic : result.diagnostics) {
    if (said_.insert(diagnostic).second) console_.log(diagnostic);
  }
}

}  // namespace cobeq::estate
