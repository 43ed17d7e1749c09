// The commands that take suites, and add nothing to their ledgers.
#include "cobeq/app/commands/suites.hpp"

#include "arguments/commands.hpp"
#include "cobeq/app/commands/fuzz.hpp"
#include "cobeq/app/estate/estate.hpp"
#include "cobeq/app/review/review.hpp"
#include "cobeq/formats/fixture_classes.hpp"

namespace cobeq::cli {
namespace {

std::vector<Option> optionsOfSuiteTarget(commands::TargetOptions& target) {
  std::vector<Option> all = optionsOfTarget(target);
  all.insert(std::ranges::find(all, "--header", [](const Option& one) { return one.names; }),
             {{"--batch", "CMD", "A batch job, which is started once for each input with its files",
               &target.batch},
              {"--database", "VARIABLE",
               "An environment variable with the ODBC connection to the target's test database",
               &target.database}});
  for (Option& one : all) {
    if (one.names == "--jobs") one.help += ", or jobs at once for --batch (default 1)";
    if (one.names == "--cause-requests")
      one.help = "The most such requests for each suite (default 10000, or 500 for --batch)";
  }
  return all;
}

}  // namespace

Command runCommand() {
  const auto options = std::make_shared<commands::RunOptions>();
  std::vector<Option> all = optionsOfSuiteTarget(options->target);
  all.insert(
      all.end(),
      {suitesArgument(options->suites),
       {"--rule", "ID", "Run only this rule's fixtures; may be repeated", &options->choice.rules},
       {"--fixture", "ID", "Run only this fixture; may be repeated", &options->choice.fixtures},
       {"--class", "NAME", "Run only the fixtures of these classes", &options->choice.classes,
        oneOf(formats::namesOfClasses())},
       {"--build", "LABEL", "The target's version, for the evidence and the report",
        &options->build},
       {"--junit", "FILE", "Write the results as JUnit XML too", &options->junit},
       {"--min-rule-coverage", "PERCENT",
        "Fail unless the target passes all fixtures of this share of the rules",
        &options->leastRuleCoverage},
       {"--min-boundary-coverage", "PERCENT",
        "Fail unless the target passes every side of this share of the boundaries",
        &options->leastBoundaryCoverage}});
  return {.name = "run",
          .summary = "Hold a new implementation to the fixtures",
          .example = "cobeq run out --command 'python3 fee_service.py'",
          .options = std::move(all),
          .run = calling(commands::run, options)};
}

Command fuzzCommand() {
  const auto options = std::make_shared<commands::FuzzOptions>();
  std::vector<Option> all = optionsOfSuiteTarget(options->target);
  std::erase_if(all, [](const Option& one) { return isOneOf(one.names, "--results --trust-ids"); });
  all.insert(
      all.end(),
      {suitesArgument(options->suites),
       {"--runs", "N", "How many fresh inputs for each suite (default 20000, or 200 for --batch)",
        &options->runs, atLeast(1)},
       {"--seed", "N", "Another number gives other inputs (default 1)", &options->seed},
       {"--class", "NAME", "The classes of input (default ordinary); may be repeated",
        &options->classes, oneOf(formats::namesOfClasses())},
       {"--literals", "PATH",
        "The new system's source or data, whose values are tried; may be repeated",
        &options->literals},
       {"--build", "LABEL", "The target's version, for the evidence and the report",
        &options->build}});
  return {.name = "fuzz",
          .summary = "Hold a new implementation to the model on fresh inputs",
          .example = "cobeq fuzz out --command 'python3 fee_service.py' --literals fee_service.py",
          .options = std::move(all),
          .run = calling(commands::fuzz, options)};
}

Command keepCommand() {
  const auto options = std::make_shared<commands::KeepOptions>();
  return {
      .name = "keep",
      .summary = "Add the inputs of causes that run or fuzz found to the suite",
      .example = "cobeq keep out --cause F1",
      .options = {suitesArgument(options->suites),
                  {"--cause", "ID", "Only this cause's input; may be repeated", &options->causes},
                  threadsOption(options->jobs)},
      .run = calling(commands::keep, options)};
}

Command mutateCommand() {
  const auto options = std::make_shared<commands::MutateOptions>();
  return {.name = "mutate",
          .summary = "Measure which seeded faults the suite catches",
          .example = "cobeq mutate out --min-score 95",
          .options = {suitesArgument(options->suites),
                      {"--min-score", "PERCENT", "Fail if a smaller share of the mutants is caught",
                       &options->minimumScore, between(0, 100)},
                      {"--jobs", "N", "Threads to use (default: all cores)", &options->jobs,
                       between(1, 1024)}},
          .run = calling(commands::mutate, options)};
}

Command exportCommand() {
  const auto options = std::make_shared<commands::ExportOptions>();
  return {
      .name = "export",
      .summary = "Write a suite in a form that runs without cobeq",
      .example = "cobeq export out --to zos -o kit",
      .options = {suitesArgument(options->suites),
                  required({"--to", "KIND", "What to write", &options->kind,
                            oneOf(commands::exportKinds())}),
                  required({"-o,--output", "DIR", "The folder to write into", &options->output}),
                  {"--package", "NAME", "For junit: the Java package (default acceptance)",
                   &options->javaPackage},
                  {"--ascii", "", "For zos: a kit in Latin-1, with a script that runs it here",
                   &options->ascii}},
      .run = calling(commands::exportSuites, options)};
}

Command verifyCommand() {
  const auto options = std::make_shared<ledger::VerifyOptions>();
  return {
      .name = "verify",
      .summary = "Check that ledger, signatures, suite and evidence are as they were written",
      .example = "cobeq verify out --signers allowed_signers",
      .options = {suitesArgument(options->suites),
                  {"--signers", "FILE",
                   "Each entry must be signed with a key that this file allows for its reviewer",
                   &options->signers},
                  {"--head", "HASH", "A ledger must have an entry with this hash; may be repeated",
                   &options->heads}},
      .run = calling(commands::verify, options)};
}

Command explainCommand() {
  const auto options = std::make_shared<commands::ExplainOptions>();
  return {
      .name = "explain",
      .summary = "Show an input's path and arithmetic, and judge an output that was observed",
      .example = R"(cobeq explain out --given '{"tier": "R", "age": 40}' --observed '{"fee": 0}')",
      .options = {suiteArgument(options->suite),
                  {"--given", "JSON", "The input: an object, or a file that holds one",
                   &options->given},
                  {"--fixture", "ID", "Take this fixture's input", &options->fixture},
                  {"--observed", "JSON", "All or some outputs: an object, or a file that holds one",
                   &options->observed}},
      .run = calling(commands::explain, options)};
}

Command reviewCommand() {
  const auto options = std::make_shared<review::ReviewOptions>();
  options->version = COBEQ_VERSION;
  return {
      .name = "review",
      .summary = "Serve a page on this computer for reading rules and recording decisions",
      .example = "cobeq review out",
      .options = {suitesArgument(options->suites),
                  {"--port", "N", "The port on 127.0.0.1; by default any that is free",
                   &options->port, between(0, 65535)},
                  {"--sign", "KEY", "Sign each decision with this SSH key", &options->key},
                  {"--jobs", "N", "Threads for making fixtures again; by default one for each core",
                   &options->jobs, atLeast(1)}},
      .run = calling(review::review, options),
      .wantsJson = &options->keepsOutputClear};
}

Command reportCommand() {
  const auto options = std::make_shared<commands::ReportOptions>();
  const auto many = std::make_shared<estate::Options>();
  options->version = COBEQ_VERSION;
  return {
      .name = "report",
      .summary = "Give each rule a verdict from what confirm and run found",
      .example = "cobeq report out -o report.html",
      .options = {suitesArgument(options->suites),
                  {"--format", "FORMAT", "By default that of FILE's extension, or else markdown",
                   &options->format, oneOf({"html", "markdown", "csv", "json"})},
                  {"-o,--output", "FILE", "Write the report here, and not on standard output",
                   &options->output},
                  {"--pages", "",
                   "With FILE: each decision in a file of its own, in a folder beside it",
                   &options->wantsPages},
                  {"--jobs", "N", "How many suites are read at once (default: one for each core)",
                   &options->jobs, between(1, 1024)},
                  {"--no-cache", "", "Read again the suites that have not changed",
                   &many->ignoresCache}},
      .run = [options,
              many](const Console& console) { return estate::reportOn(*options, *many, console); },
      .wantsJson = &options->wantsDetails};
}

}  // namespace cobeq::cli
