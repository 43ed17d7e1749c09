// The commands that read COBOL, the steps of `estate`, and `doctor`.
#include "cobeq/app/commands/sources.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>

#include "arguments/commands.hpp"
#include "cobeq/app/commands/diff.hpp"
#include "cobeq/app/estate/estate.hpp"

namespace cobeq::cli {
namespace {

/// The options of every command that reads COBOL, followed by its `own`.
std::vector<Option> sourceOptions(project::SourceOptions& options, std::vector<Option> own = {}) {
  std::vector<Option> all{
      {"SOURCE", "", "A COBOL file, or a folder of them (default: the configuration's decisions)",
       &options.sources},
      {"-I,--copybooks", "DIR", "A folder of copybooks and CALLed programs; may be repeated",
       &options.copybookFolders},
      {"--paragraph", "NAME", "Take a paragraph, a section or 'FIRST THRU LAST' as the decision",
       &options.paragraph},
      {"--decision", "NAME", "Take only the decision or program of this name", &options.decision},
      {"--dialect", "DIALECT", "The compiler to model (default ibm)", &options.dialect,
       oneOf({"ibm", "gnucobol"})},
      {"--encoding", "NAME", "The source files' encoding, such as IBM037 (default UTF-8)",
       &options.encoding},
      {"--source-format", "FORMAT", "The source's reference format (default fixed)",
       &options.sourceFormat, oneOf({"fixed", "free", "variable"})},
      {"--tab-width", "N", "Columns from one tab stop to the next (default 8)", &options.tabWidth,
       between(1, 16)},
      {"--code-page", "NAME", "The code page of the program's storage under ibm (default 037)",
       &options.codePage},
      {"--config", "FILE", "The configuration (default cobeq.toml, if there is one)",
       &options.configuration},
      threadsOption(options.jobs),
      {"--out", "OUT", "The folder for rules/ and fixtures/ (default: the current one)",
       &options.out}};
  all.insert(all.end(), std::make_move_iterator(own.begin()), std::make_move_iterator(own.end()));
  return all;
}

/// The command's `own`, followed by those for many programs at once.
std::vector<Option> withEstateOptions(estate::Options& options, std::vector<Option> own) {
  own.push_back(
      {"--shard", "I/N", "Do only the Ith of N even shares of the programs", &options.shard});
  own.push_back({"--memory", "MB",
                 fmt::format("The most memory for one program of many (default {})",
                             estate::defaultMegabytes),
                 &options.megabytes, atLeast(1)});
  own.push_back(
      {"--no-cache", "", "Check again the programs that have not changed", &options.ignoresCache});
  return own;
}

Option effortOption(commands::GenerateOptions& options) {
  return {"--effort", "N", "Multiplies the search's limits (default 1); 0 is a quick first look",
          &options.effort, between(0, 1000)};
}

Option updateOption(commands::GenerateOptions& options) {
  return {"--update", "", "Allow expected values to change, and fixtures to be dropped",
          &options.update};
}

Option strictOption(commands::ConfirmOptions& options) {
  return {"--strict", "", "Fail if a fixture can only be confirmed on a mainframe",
          &options.strict};
}

Option timeoutOption(commands::ConfirmOptions& options) {
  return {"--timeout", "SECONDS", "The processor time after which one fixture has hung (default 5)",
          &options.timeoutSeconds, between(1, 3600)};
}

}  // namespace

Command initCommand() {
  const auto options = std::make_shared<project::SourceOptions>();
  std::vector<Option> all = sourceOptions(*options);
  std::erase_if(all, [](const Option& option) { return option.names == "--out"; });
  for (Option& option : all) {
    if (option.names == "SOURCE") {
      option.help = "A COBOL file, or a folder of them";
      option.isRequired = true;
    } else if (option.names == "--config") {
      option.names = "-o,--config";
      option.help = "The file to write (default cobeq.toml)";
    }
  }
  return {.name = "init",
          .summary = "Write a commented cobeq.toml from what the source shows",
          .example = "cobeq init cobol/",
          .options = std::move(all),
          .run = calling(commands::init, options)};
}

Command rulesCommand() {
  const auto options = std::make_shared<commands::RulesOptions>();
  if (winsize size{}; ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    options->width = size.ws_col;
  }
  return {
      .name = "rules",
      .summary = "Print each decision's inputs, outputs and rules, without solving",
      .example = "cobeq rules DDAFEE01.cbl --paragraph 2000-MONTHLY-FEE",
      .options = sourceOptions(
          options->source,
          {{"--width", "N", "The tables' width (default: the terminal's, or 100)", &options->width,
            atLeast(60)},
           {"--by-outcome", "", "Tell how each output comes about, in words and decision tables",
            &options->isByOutcome},
           {"--find", "WORDS", "By outcome, and only those with all these words, in comments too",
            &options->find},
           {"--csv", "FILE", "By outcome, and write the tables to this file too", &options->csv}}),
      .run = calling(commands::rules, options)};
}

Command generateCommand() {
  const auto options = std::make_shared<commands::GenerateOptions>();
  const auto many = std::make_shared<estate::Options>();
  std::vector<Option> own{
      effortOption(*options),
      {"--check", "", "Write nothing, and fail if a suite and its source have parted",
       &options->check},
      updateOption(*options),
      {"--fresh", "", "With --update: choose all inputs anew, but for your own", &options->fresh},
      {"--add", "FILE", "Add your own inputs, one JSON object on each line", &options->add}};
  return {
      .name = "generate",
      .summary = "Solve each rule and boundary into fixtures, and write the inventory and suite",
      .example = "cobeq generate FEES.cbl --paragraph 2000-MONTHLY-FEE --out out",
      .options = sourceOptions(options->source, withEstateOptions(*many, std::move(own))),
      .run = [options, many](const Console& console) {
        return estate::generate(*options, *many, console);
      }};
}

Command evalCommand() {
  const auto options = std::make_shared<project::SourceOptions>();
  const auto isAmended = std::make_shared<bool>();
  return {
      .name = "eval",
      .summary = "Run the model: answer each line of JSON inputs with a line of outputs",
      .example = "echo '{\"WS-AVG-BAL\": \"4999.99\"}' | cobeq eval FEES.cbl --paragraph 2000-FEE",
      .options = sourceOptions(
          *options,
          {{"--amended", "", "Answer as the ledger in OUT has decided, and not as the source does",
            isAmended.get()}}),
      .run = [options, isAmended](const Console& console) {
        std::ios::sync_with_stdio(false);
        return commands::eval(*options, *isAmended, std::cin, console);
      }};
}

Command diffCommand() {
  const auto options = std::make_shared<commands::DiffOptions>();
  versions::PairOptions& pairs = options->pairs;
  std::vector<Option> all = sourceOptions(
      pairs.source,
      {{"--old-copybooks", "DIR", "A folder of copybooks for OLD alone; may be repeated",
        &pairs.ownCopybookFolders[versions::older]},
       {"--new-copybooks", "DIR", "A folder of copybooks for NEW alone; may be repeated",
        &pairs.ownCopybookFolders[versions::newer]},
       {"--assume", "COND",
        "Compare only inputs that meet this condition, in OLD's names; may be repeated",
        &pairs.assumptions},
       {"--effort", "N", "Multiplies the limits of the proof and the search (default 1)",
        &options->effort, between(0, 1000)},
       {"--no-confirm", "", "Do not run the witnesses under GnuCOBOL", &options->skipsConfirmation},
       {"--all", "", "Print every change, and not only the first of many", &options->listsAll},
       {"--html", "FILE", "Write the release note as a page too", &options->html}});
  std::erase_if(all, [](const Option& option) { return isOneOf(option.names, "SOURCE --out"); });
  all.insert(
      all.begin(),
      {required({"OLD", "", "A COBOL file, or a folder of them", &pairs.paths[versions::older]}),
       required({"NEW", "", "Another version of it", &pairs.paths[versions::newer]})});
  return {.name = "diff",
          .summary = "Prove two versions of a program the same, or show the inputs that part them",
          .example = "cobeq diff release1/FEES.cbl release2/FEES.cbl",
          .options = std::move(all),
          .run = calling(commands::diff, options)};
}

Command confirmCommand() {
  const auto options = std::make_shared<commands::ConfirmOptions>();
  const auto many = std::make_shared<estate::Options>();
  std::vector<Option> own{
      suitesArgument(options->suites),
      {"--results", "FILE", "Read what a mainframe kit has brought back", &options->results},
      {"--command", "CMD", "Ask a driver of your own, which speaks as `cobeq eval` does",
       &options->command},
      {"--mainframe", "", "Say that the driver of --command runs on a mainframe",
       &options->isMainframe},
      strictOption(*options),
      {"--jobs", "N", "How many builds and runs go on at once (default: one for each core)",
       &options->jobs, between(1, 1024)},
      timeoutOption(*options)};
  return {.name = "confirm",
          .summary = "Hold the fixtures to the legacy program, under GnuCOBOL or on a mainframe",
          .example = "cobeq confirm out",
          .options = withEstateOptions(*many, std::move(own)),
          .run = [options, many](const Console& console) {
            return estate::confirm(*options, *many, console);
          }};
}

Command estateCommand() {
  const auto options = std::make_shared<estate::WholeOptions>();
  options->version = COBEQ_VERSION;
  std::vector<Option> own{
      effortOption(options->generate),
      updateOption(options->generate),
      strictOption(options->confirm),
      timeoutOption(options->confirm),
      {"--report", "FILE", "Where the report goes (default OUT/report.html)", &options->report}};
  return {.name = "estate",
          .summary = "Generate, confirm and report on a whole folder, skipping what is done",
          .example = "cobeq estate sources -I copybooks --out out",
          .options = sourceOptions(options->generate.source,
                                   withEstateOptions(options->estate, std::move(own))),
          .run = calling(estate::runWhole, options)};
}

Command dumpCommand() {
  const auto options = std::make_shared<commands::DumpOptions>();
  return {
      .name = "dump",
      .summary = "Show a program's expanded source, record layouts or instructions",
      .example = "cobeq dump DDAFEE01.cbl --layout",
      .options = sourceOptions(
          options->source,
          {{"--source", "", "The source after COPY and REPLACE", &options->expandedSource},
           {"--layout", "", "Each record's items, with their offsets and sizes", &options->layout},
           {"--ir", "", "The instructions that the model runs", &options->instructions}}),
      .run = calling(commands::dump, options)};
}

Command doctorCommand() {
  return {.name = "doctor",
          .summary = "Try what cobeq needs of this computer, and say what is missing",
          .example = "cobeq doctor",
          .run = [](const Console&) { return commands::doctor(); }};
}

}  // namespace cobeq::cli
