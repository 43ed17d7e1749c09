// `cobeq replay`, of a batch program's whole files.
#include <fmt/core.h>

#include "cobeq/base/interruption.hpp"
#include "cobeq/base/text.hpp"
#include "parallel_run.hpp"
#include "staged_targets.hpp"

namespace cobeq::commands {
namespace {

constexpr int secondsOfNight = 86400;

void checkNight(const ReplayOptions& options) {
  const TargetOptions& target = options.target;
  const ParallelRunOptions& common = options.common;
  const std::vector<std::pair<const char*, bool>> others{
      {"--inputs", !common.inputs.path.empty()},
      {"--format", !common.inputs.format.empty()},
      {"--layout", !common.inputs.layout.empty()},
      {"--outputs", !options.outputs.path.empty()},
      {"--command", !target.command.empty()},
      {"--url", !target.url.empty()},
      {"--cobol", !target.cobol.empty()},
      {"--results", !target.results.empty()},
      {"--map", !common.names.empty()},
      {"--date", !common.handling.dateField.empty()},
      {"--ignore", !options.ignored.empty()},
      {"--shadow", options.isShadow},
      {"--sample", options.sample.has_value()},
      {"--seeds", !options.seeds.empty()},
      {"--promote", !options.promote.empty()},
      {"--record", !options.promoted.empty()}};
  for (const auto& [name, isGiven] : others) {
    if (!isGiven) continue;
    throw InputError(
        {}, fmt::format("{} is for single records, and not for a job's files", name),
        "a night takes --files and --form, and --batch, --new-files or --legacy-files");
  }
  if (!target.batch.empty() && !options.night.newFiles.empty())
    throw InputError({}, "replay takes one target, or none", "keep --batch or --new-files");
  if (options.night.newStatus && options.night.newFiles.empty())
    throw InputError({}, "--new-status is for --new-files", "leave it out");
}

}  // namespace

bool isNight(const ReplayOptions& options) {
  return !options.target.batch.empty() || options.night != replay::Night();
}

Outcome replayNight(const ReplayOptions& options, const Console& console) {
  checkNight(options);
  const ModelledSuite modelled(options.common.suite, console);
  const target::PublicCommand command = target::publicCommandOf(options.target.batch);
  const auto begin = [&](std::vector<std::filesystem::path> read,
                         std::vector<std::filesystem::path> written) {
    checkOutputs(options.common, &modelled, std::move(read), std::move(written));
    beginRun({.command = "replay", .counts = {{"records", 0}}}, options.common, &modelled);
  };
  // Copies of production's files are in scratch folders, which Ctrl-C must not leave behind.
  const Interruption interruption;
  formats::ParallelRun run =
      replay::replayNight({.model = modelled.model,
                           .inventory = modelled.inventory,
                           .handling = handlingOf(options.common, 1, console),
                           .night = options.night,
                           .command = options.target.batch,
                           .formsOfJob = formsOfJob(modelled.stored),
                           .limit = std::chrono::seconds(options.timeout.value_or(secondsOfNight)),
                           .begin = begin,
                           .onErrors = console.log});
  const bool hasNewSystem = !options.target.batch.empty() || !options.night.newFiles.empty();
  run.facts.emplace_back("New system", !options.target.batch.empty() ? "the job " + command.text
                                       : hasNewSystem
                                           ? "the files " + join(options.night.newFiles, ", ")
                                           : "none was asked");
  for (formats::DifferenceGroup& group : run.groups) hideCredentials(command.credentials, group);
  return concludeRun(std::move(run), options.common, &modelled, hasNewSystem);
}

}  // namespace cobeq::commands
