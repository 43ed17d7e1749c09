#include <memory>

#include "arguments/target_options.hpp"
#include "cobeq/app/commands/run.hpp"

namespace cobeq::cli {

std::vector<Option> optionsOfTarget(commands::TargetOptions& target) {
  return {
      {"--command", "CMD",
       "A shell command that answers each line of JSON inputs with a line of outputs",
       &target.command},
      {"--url", "URL", "A service that answers a POST of JSON inputs with the outputs",
       &target.url},
      {"--results", "FILE",
       "Answers that were made earlier, in JSON Lines or CSV, or a folder of them; may be repeated",
       &target.results},
      {"--cobol", "SOURCE", "Another version of the COBOL, which is compiled by GnuCOBOL",
       &target.cobol},
      {"--header", "NAME=VARIABLE",
       "A header for --url, with the value of an environment variable; may be repeated",
       &target.headers},
      {"--ca-file", "FILE", "The certificate authorities to trust for --url, in PEM form",
       &target.caFile},
      {"--trust-ids", "", "Take --results that do not say what inputs they were made from",
       &target.trustsIds},
      {.names = "--jobs",
       .valueName = "N",
       .help = "Requests at once for --url (default 4), or builds and runs for --cobol (default: "
               "one for each core)",
       .field = &target.jobs,
       .minimum = 1,
       .maximum = 1024},
      {.names = "--timeout",
       .valueName = "SECONDS",
       .help = "How long to wait for one answer (default 10)",
       .field = &target.timeoutSeconds,
       .minimum = 1,
       .maximum = 86400}};
}

Command runCommand() {
  const auto options = std::make_shared<commands::RunOptions>();
  std::vector<Option> all = optionsOfTarget(options->target);
  all.insert(
      all.end(),
      {{"SUITE", "", "A .fixtures.json file, or an OUT folder", &options->suites, true},
       {"--rule", "ID", "Run only this rule's fixtures; may be repeated", &options->choice.rules},
       {"--fixture", "ID", "Run only this fixture; may be repeated", &options->choice.fixtures},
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
          .run = [options](const Console& console) { return commands::run(*options, console); }};
}

}  // namespace cobeq::cli
