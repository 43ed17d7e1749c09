// `confirm` over many suites.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/files.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/harness/postgres.hpp"
#include "cobeq/project/suites.hpp"
#include "json_access.hpp"
#include "shards.hpp"
#include "steps.hpp"

namespace cobeq::estate {
namespace fs = std::filesystem;
namespace {

/// In bytes of a suite: compiling the program takes longer than most suites do.
constexpr uint64_t weightOfBuild = 4'000'000;

/// Only a confirmation without a failure is kept, or cobc's refusal of the source: any other end
/// may be the machine's fault.
Done doneOf(const commands::Confirmed& confirmed, const fs::path& file) {
  Done done{{confirmed.status, toSummary(confirmed.tally), confirmed.text}};
  done.outcome.summary.emplace_back("failures", formats::text(confirmed.failures));
  const bool holds = confirmed.status == commands::ExitStatus::Holds && confirmed.tally.failed == 0;
  if (!holds && !confirmed.isRefused) return done;
  done.whenSkipped = done.outcome;
  done.dependencies = dependenciesOf(confirmed.request);
  done.dependencies.read.push_back(file);
  done.dependencies.read.push_back(project::inventoryFileOf(file));
  done.dependencies.written = {formats::evidencePath(file, formats::EvidenceKind::Confirm)};
  return done;
}

commands::Confirmed confirmedOf(const commands::Outcome& outcome) {
  const auto count = [&](std::string_view key) {
    return static_cast<size_t>(countOf(outcome.summary, key));
  };
  return {.status = outcome.status,
          .tally = {count("passed"), count("failed"), count("skipped")},
          .failures = formats::memberAs<std::string>(outcome.summary, "failures"),
          .text = outcome.text};
}

Task confirmTask(const fs::path& file, const harness::gnucobol::Compiler& compiler,
                 const commands::ConfirmOptions& options) {
  return {.subject = file,
          .slot = {recordPath(formats::outFolderOf(file), file.filename().string(), "confirm"),
                   fmt::format("{} {} {} {}", compiler.version, options.timeoutSeconds,
                               options.strict, harness::postgres::findPrograms().string())},
          .weight = weightOf(file) + weightOfBuild,
          .work =
              [&](int threads, const Console& console) {
                commands::ConfirmOptions own = options;
                own.jobs = threads;
                return doneOf(commands::confirmOne(file, compiler, own, console), file);
              },
          .prepare = [&] { compiler.reservedWords.get(); }};
}

}  // namespace

commands::Outcome confirmAll(const std::vector<fs::path>& suites,
                             const harness::gnucobol::Compiler& compiler,
                             const commands::ConfirmOptions& options, const Options& estate,
                             Cache& cache, const Console& console) {
  std::vector<Task> tasks;
  std::vector<fs::path> evidence;
  for (const fs::path& file : suites) {
    tasks.push_back(confirmTask(file, compiler, options));
    evidence.push_back(formats::evidencePath(file, formats::EvidenceKind::Confirm));
  }
  removeDrafts(evidence);
  Stages stages(estate, options.jobs, cache, console);
  const std::vector<Result> results = stages.run("confirming", tasks);
  std::vector<commands::Confirmed> all;
  for (const Result& result : results) {
    stages.say(result);
    all.push_back(confirmedOf(result.outcome));
  }
  commands::Outcome outcome = commands::sumUp(all, options, console);
  const int64_t unchecked =
      std::ranges::count(all, commands::ExitStatus::BadInput, &commands::Confirmed::status);
  const int64_t unchanged = std::ranges::count(results, true, &Result::isSkipped);
  outcome.summary.emplace_back("suites", formats::asValue(suites.size()));
  outcome.summary.emplace_back("unchecked", formats::number(unchecked));
  outcome.summary.emplace_back("unchanged", formats::number(unchanged));
  if (unchanged != 0) {
    outcome.text += fmt::format("  {} of {} suites are unchanged, and were not run again\n",
                                unchanged, suites.size());
  }
  return outcome;
}

commands::Outcome confirm(const commands::ConfirmOptions& options, const Options& estate,
                          const Console& console) {
  const bool asksForEstate = estate.shard || estate.megabytes;
  if (options.isElsewhere()) {
    if (!asksForEstate) return commands::confirm(options, console);
    throw InputError({}, "--shard and --memory are for confirming under GnuCOBOL",
                     "with --results or --command, name the suites that you mean");
  }
  const std::vector<fs::path> files = project::suiteFiles(options.suites);
  if (files.size() == 1 && !asksForEstate) return commands::confirm(options, console);
  std::vector<fs::path> own;
  for (const size_t at : shareOf(files, parseShard(estate.shard))) own.push_back(files[at]);
  Cache cache(!estate.ignoresCache);
  return confirmAll(own, commands::compilerToConfirmWith(console), options, estate, cache, console);
}

}  // namespace cobeq::estate
