// The commands that take real records: `replay` and `reconcile`.
#include <algorithm>

#include "arguments/commands.hpp"
#include "cobeq/app/commands/parallel_run.hpp"

namespace cobeq::cli {
namespace {

constexpr const char* formatHelp =
    "jsonl, csv, or fixed, rdw or lines with :ascii, :ebcdic or :CODEPAGE (default: by its name)";
constexpr const char* layoutHelp = "COPYBOOK, COPYBOOK:RECORD, or a record of the suite's program";

void addFileOptions(std::vector<Option>& all, const std::string& start, const std::string& which,
                    commands::RecordedFileOptions& file) {
  all.push_back({start + "format", "FORMAT", "Of " + which + ": " + formatHelp, &file.format});
  all.push_back({start + "layout", "LAYOUT", "Of " + which + ": " + layoutHelp, &file.layout});
}

void addCommonOptions(std::vector<Option>& all, commands::ParallelRunOptions& options) {
  replay::Handling& handling = options.handling;
  all.insert(
      all.end(),
      {{"--map", "NAME=FIELD", "A file's name for a field; may be repeated", &options.names},
       {"--sensitive", "FIELD", "Never show or keep its values; may be repeated",
        &handling.sensitive},
       {"--date", "FIELD[=FORMAT]", "The field with each record's business date",
        &handling.dateField},
       {"--as-of", "YYYY-MM-DD", "The business date of all the records", &handling.asOf},
       {"--allow-missing", "",
        "An input that the file lacks is zero or spaces, and a file that is not given is empty",
        &handling.allowsMissing},
       {"--allow-invalid", "", "Give the model a number's invalid bytes as they are",
        &handling.allowsInvalid},
       {"--label", "WORD", "Keeps this run beside others; one with the same label is replaced",
        &options.label},
       {"--build", "LABEL", "The new system's version, for the report", &options.build},
       {"--keep-values", "", "Keep the examples' production values for the report",
        &options.keepsValues},
       {"--list", "FILE", "Write every difference, with its values, as JSON Lines", &handling.list},
       {"-o,--output", "FILE", "Write a report of this run: .html, .md or .json",
        &options.output}});
}

std::vector<Option> targetOptionsOfReplay(commands::ReplayOptions& options) {
  std::vector<Option> all = optionsOfTarget(options.target);
  std::erase_if(all, [](const Option& one) { return one.names == "--trust-ids"; });
  for (Option& one : all) {
    if (one.names == "--results")
      one.help = "The new system's answers, one for each input and in their order";
    if (one.names == "--jobs") one.help = "Threads for the model, and requests at once for --url";
    if (one.names != "--timeout") continue;
    one.help = "How long to wait for one answer (default 10), or for --batch (default 86400)";
    one.field = &options.timeout;
  }
  return all;
}

std::vector<Option> optionsOfNight(commands::ReplayOptions& options) {
  replay::Night& night = options.night;
  return {{"--files", "FILES",
           "A batch program's input files, for one run: a folder, or NAME=PATH; may be repeated",
           &night.files},
          {"--form", "[NAME=]FORM",
           "Of those files, such as fixed:ebcdic or lines:ascii; may be repeated", &night.forms},
          {"--clock", "TIME", "The time of that run, as 2024-02-29T23:59:58.12", &night.clock},
          {"--parm", "TEXT", "The PARM of that run", &night.parm},
          {"--batch", "CMD", "The new job, which is started once, on copies of the files",
           &options.target.batch},
          {"--new-files", "FILES", "Or the files that the new job has left; may be repeated",
           &night.newFiles},
          {"--new-status", "N", "With --new-files: the job's exit status", &night.newStatus,
           between(0, 255)},
          {"--legacy-files", "FILES", "The files that the legacy program left; may be repeated",
           &night.legacyFiles},
          {"--legacy-status", "CODE", "Its return code, or its abend", &night.legacyStatus},
          {"--write-files", "DIR", "Write the files that the model leaves, for the next step",
           &night.written},
          {"--million-steps", "N",
           "The model's limit between two records of a sequential file (default 50)",
           &night.millionSteps, atLeast(1)}};
}

}  // namespace

Command replayCommand() {
  const auto options = std::make_shared<commands::ReplayOptions>();
  commands::ParallelRunOptions& common = options->common;
  std::vector<Option> all{
      suiteArgument(common.suite),
      {"--inputs", "FILE", "The recorded inputs; - for standard input", &common.inputs.path}};
  addFileOptions(all, "--", "the inputs", common.inputs);
  all.push_back({"--outputs", "FILE",
                 "The legacy's recorded outputs, one for each input and in their order",
                 &options->outputs.path});
  addFileOptions(all, "--outputs-", "the outputs", options->outputs);
  std::ranges::move(targetOptionsOfReplay(*options), std::back_inserter(all));
  addFileOptions(all, "--results-", "the results", options->results);
  std::ranges::move(optionsOfNight(*options), std::back_inserter(all));
  addCommonOptions(all, common);
  all.insert(
      all.end(),
      {{"--ignore", "NAME", "A name in the files that is no recorded answer; may be repeated",
        &options->ignored},
       {"--shadow", "", "Follow a live stream on standard input, until it ends or Ctrl-C",
        &options->isShadow},
       {"--sample", "N",
        "Ask the target N records of each rule, then ever fewer; 0 for all (default 1000 "
        "with --shadow, else 0)",
        &options->sample},
       {"--every", "SECONDS", "Between two running summaries of --shadow (default 10)",
        &options->summarySeconds, between(0, 86400)},
       {"--seeds", "FILE", "Write the first input to reach each rule and boundary",
        &options->seeds},
       {"--promote", "FILE", "Write the first record of each group, for `generate --add`",
        &options->promote},
       {"--record", "N", "With --promote: write this record instead; may be repeated",
        &options->promoted}});
  return {.name = "replay",
          .summary = "Run recorded inputs through the model and a new implementation",
          .example = "cobeq replay out --inputs accounts.csv --command 'python3 fee_service.py'",
          .options = std::move(all),
          .run = calling(commands::replay, options)};
}

Command reconcileCommand() {
  const auto options = std::make_shared<commands::ReconcileOptions>();
  commands::ParallelRunOptions& common = options->common;
  std::vector<Option> all{
      required({"LEGACY", "", "The file or table export that the legacy system left",
                &options->legacy.path}),
      required({"NEW", "", "That of the new system", &options->actual.path}),
      required({"--key", "FIELD", "What tells the records apart; may be repeated", &options->keys}),
      {"--layout", "LAYOUT", std::string("Of both files: ") + layoutHelp, &options->legacy.layout},
      {"--legacy-format", "FORMAT", std::string("Of LEGACY: ") + formatHelp,
       &options->legacy.format}};
  addFileOptions(all, "--new-", "NEW", options->actual);
  all.insert(
      all.end(),
      {{"--ignore", "FIELD", "Do not compare it; may be repeated", &options->ignored},
       {"--number", "FIELD", "Compare it by value, not as text; may be repeated",
        &options->numbers},
       {"--sum", "FIELD", "Total it, besides those with decimals; may be repeated", &options->sums},
       {"--by", "FIELD", "Give the totals for each of its values too; may be repeated",
        &options->groupedBy},
       {"--watermark", "FIELD=VALUE", "Leave out each key that has a later record",
        &options->watermark},
       {"--suite", "SUITE", "Use its normalisations, and keep the result for its triage and report",
        &common.suite},
       {"--inputs", "FILE",
        "With --suite: the inputs with their keys, to name each difference's rule",
        &common.inputs.path},
       {"--source-format", "FORMAT", "Of a copybook, without --suite (default fixed)",
        &options->sourceFormat, oneOf({"fixed", "free", "variable"})},
       threadsOption(options->jobs)});
  addFileOptions(all, "--inputs-", "the inputs", common.inputs);
  addCommonOptions(all, common);
  return {.name = "reconcile",
          .summary = "Compare the files or tables that two systems left behind, by key",
          .example = "cobeq reconcile ACCOUNTS.dat accounts.csv --layout DDAACCT.cpy --key ACCT-NO",
          .options = std::move(all),
          .run = calling(commands::reconcile, options)};
}

}  // namespace cobeq::cli
