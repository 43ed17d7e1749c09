// `cobeq replay`, of a file or of a live stream.
#include <fmt/core.h>

#include <chrono>

#include "causes.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/interruption.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/replay/replay.hpp"
#include "cobeq/report/failures.hpp"
#include "cobeq/report/parallel_run.hpp"
#include "cobeq/search/sides.hpp"
#include "parallel_run.hpp"
#include "targets.hpp"

namespace cobeq::commands {
namespace {

constexpr int shadowSample = 1000;

size_t targetsNamed(const TargetOptions& target) {
  return !target.command.empty() + !target.url.empty() + !target.cobol.empty() +
         target.results.size();
}

void checkReplay(const ReplayOptions& options) {
  const TargetOptions& target = options.target;
  const size_t targets = targetsNamed(target);
  if (targets > 1) throw InputError({}, "replay takes one target, or none", "keep one of them");
  if (targets == 1) checkTarget(target);
  if (options.common.inputs.path.empty() && !options.isShadow)
    throw InputError(
        {}, "replay needs --inputs FILE",
        "or give --shadow, to follow standard input, or --files, for a batch program's night");
  if (options.isShadow &&
      (!target.results.empty() || !target.cobol.empty() || !options.outputs.path.empty())) {
    throw InputError({}, "--shadow follows one stream, and asks a --command or a --url",
                     "put the legacy's outputs in each record, under `expect`");
  }
  if (!options.promoted.empty() && options.promote.empty())
    throw InputError({}, "--record says what --promote FILE writes", "give that too");
}

std::set<uint64_t> recordNumbersOf(const std::vector<std::string>& words) {
  std::set<uint64_t> numbers;
  for (const std::string& word : splitNames(words)) {
    const uint64_t number = parseInteger<uint64_t>(word).value_or(0);
    if (number == 0)
      throw InputError({}, fmt::format("--record cannot be `{}`", word), "records count from 1");
    numbers.insert(number);
  }
  return numbers;
}

void addFiles(const ReplayOptions& options, const ModelledSuite& modelled, replay::ReplayJob& job) {
  RecordedFileOptions inputs = options.common.inputs;
  if (inputs.path.empty()) inputs.path = "-";
  job.inputs = recordedFileOf(inputs, "--format", &modelled);
  if (!options.outputs.path.empty())
    job.outputs = recordedFileOf(options.outputs, "--outputs-format", &modelled);
  if (options.target.results.empty()) return;
  RecordedFileOptions results = options.results;
  results.path = options.target.results.front();
  job.results = recordedFileOf(results, "--results-format", &modelled);
}

void nameTarget(const target::LiveTarget& target, const ReplayOptions& options,
                formats::ParallelRun& run) {
  if (options.target.results.empty())
    run.facts.emplace_back("New system", target.ask ? target.name : "none was asked");
  for (formats::DifferenceGroup& group : run.groups) hideCredentials(target.credentials, group);
}

/// Keeps the evidence current, so that a shadow that is killed has lost little.
auto runningSummary(const ReplayOptions& options, const ModelledSuite& modelled,
                    const target::LiveTarget& target, const Console& console) {
  using Clock = std::chrono::steady_clock;
  return [&, last = Clock::now(),
          told = uint64_t{0}](const std::function<formats::ParallelRun()>& findings) mutable {
    if (Clock::now() - last < std::chrono::seconds(options.summarySeconds))
      return !Interruption::hasCome();
    last = Clock::now();
    formats::ParallelRun run = findings();
    const size_t hit =
        std::ranges::count_if(run.rules, [](const auto& one) { return one.hits > 0; });
    if (std::exchange(told, run.counts.front().second) != run.counts.front().second) {
      nameTarget(target, options, run);
      markUnfinished(run);
      keepRun(run, options.common, &modelled);
    }
    console.log(fmt::format("{}; {} of {} rules hit; groups of differences: {}\n",
                            report::headline(run), hit, run.rules.size(), run.groups.size()));
    return !Interruption::hasCome();
  };
}

/// Why an answer is in doubt, and what GnuCOBOL made of it, is told with the values in between.
void hideIntermediates(formats::Cause& cause) {
  if (cause.restsOn.empty()) return;
  cause.restsOn = {"a working rule, or a way in which the platforms differ"};
  cause.check = cause.check.substr(0, cause.check.find(": "));
}

/// Returns them in words.
std::string addCausesOfReplay(const ReplayOptions& options, const ModelledSuite& modelled,
                              const target::LiveTarget& target, const search::JudgedSample& sample,
                              replay::Replayed& replayed, const Console& console) {
  if (!sample.hasFailures()) return {};
  // The findings are safe before the experiments, which may be interrupted.
  formats::ParallelRun kept = replayed.run;
  keepRun(kept, options.common, &modelled);
  // An experiment mixes records, and so parts a copy from the value by which it is known.
  for (const search::Judged& one : sample.all()) {
    if (!replayed.secrecy.isEmpty()) replayed.secrecy.addCopiesIn(one.given);
  }
  search::CauseOptions limits = causeOptionsOf(options.target, console);
  limits.isSecret = [&](std::string_view name) {
    // A line or a FILLER has no fields by which its parts could be told.
    return replayed.secrecy.covers(name) ||
           (!replayed.secrecy.isEmpty() && (name == "$text" || name == "FILLER"));
  };
  const target::LiveTarget forgiving =
      target.restart ? liveTargetOf(options.target, modelled.stored, {}, true) : target;
  search::FoundCauses found =
      causesOf(modelled.stored, modelled.inventory, ledger::applyLedgerOf(modelled.stored, true),
               forgiving, sample.all(), limits, 'P');
  forgiving.finish();
  for (formats::Cause& cause : found.causes) {
    if (!replayed.secrecy.isEmpty()) hideIntermediates(cause);
    replayed.run.causes.push_back(replayed.secrecy.redacted(std::move(cause)));
  }
  replayed.run.notes.push_back("the search for causes made " +
                               counted(found.requests, "further request"));
  return report::explainCauses(modelled.stored, modelled.inventory, replayed.run.causes, "record");
}

std::string writeInputs(const std::filesystem::path& path,
                        const std::vector<formats::Object>& inputs, std::string_view use) {
  if (path.empty()) return "";
  std::string lines;
  for (const formats::Object& one : inputs) lines += formats::toJsonLine({one}) + "\n";
  writeFile(path, lines);
  return fmt::format("Wrote {}, with {} of the inputs, for {}\n", path.string(), inputs.size(),
                     use);
}

Outcome replayRecords(const ReplayOptions& options, const Console& console) {
  checkReplay(options);
  const ModelledSuite modelled(options.common.suite, console);
  std::vector<std::filesystem::path> read = options.target.results;
  read.push_back(options.outputs.path);
  checkOutputs(options.common, &modelled, read, {options.seeds, options.promote});
  const target::LiveTarget target = liveTargetOf(options.target, modelled.stored, console, false);
  replay::ReplayJob job{
      .model = modelled.model,
      .inventory = modelled.inventory,
      .handling = handlingOf(options.common, options.target.jobs, console),
      .ignored = splitNames(options.ignored),
      .ask = target.ask,
      .sample = static_cast<uint64_t>(options.sample.value_or(options.isShadow ? shadowSample : 0)),
      .promoted = recordNumbersOf(options.promoted)};
  addFiles(options, modelled, job);
  job.newSideWatch = search::sideWatchesOf({.decision = modelled.model.decided(),
                                            .configuration = modelled.model.configuration,
                                            .earlier = &modelled.inventory});
  std::optional<Interruption> interruption;
  search::JudgedSample sample(true);
  if (options.isShadow) {
    interruption.emplace();
    job.goesOn = runningSummary(options, modelled, target, console);
  } else if (target.ask && !options.target.seeksNoCauses) {
    job.onJudged = [&sample, before = formats::Object()](const formats::Object& given,
                                                         formats::FixtureResult result) mutable {
      sample.add(given, std::move(result), before);
      if (sample.wantsBefore()) before = given;
    };
  }

  beginRun({.command = "replay", .counts = {{"records", 0}}}, options.common, &modelled);
  replay::Replayed replayed = replay::replay(job);
  target.finish();
  nameTarget(target, options, replayed.run);
  const std::string causes =
      addCausesOfReplay(options, modelled, target, sample, replayed, console);
  Outcome outcome = concludeRun(std::move(replayed.run), options.common, &modelled,
                                targetsNamed(options.target) > 0);
  outcome.text.insert(0, causes);
  outcome.text += writeInputs(options.seeds, replayed.seeds, "`seeds` in the configuration");
  outcome.text += writeInputs(options.promote, replayed.promoted, "`cobeq generate --add`");
  for (std::string& warning : replayed.promotionWarnings) {
    if (!options.promote.empty()) console.diagnose({Severity::Warning, {}, std::move(warning)});
  }
  return outcome;
}

}  // namespace

Outcome replay(const ReplayOptions& options, const Console& console) {
  if (isNight(options)) return replayNight(options, console);
  ReplayOptions timed = options;
  timed.target.timeoutSeconds = options.timeout.value_or(options.target.timeoutSeconds);
  return replayRecords(timed, console);
}

}  // namespace cobeq::commands
