#include "arguments/commands.hpp"

namespace cobeq::cli {

std::vector<Command> allCommands() {
  std::vector<Command> all{initCommand(),    rulesCommand(), generateCommand(), evalCommand(),
                           confirmCommand(), runCommand(),   fuzzCommand(),     keepCommand(),
                           mutateCommand(),  exportCommand()};
  for (Command& command : ledgerCommands()) all.push_back(std::move(command));
  all.insert(all.end(), {replayCommand(), reconcileCommand(), triageCommand(), verifyCommand(),
                         explainCommand(), reviewCommand(), reportCommand(), estateCommand(),
                         diffCommand(), dumpCommand(), doctorCommand()});
  return all;
}

Option required(Option option) {
  option.isRequired = true;
  return option;
}

Option suitesArgument(std::vector<std::filesystem::path>& suites) {
  return required({"SUITE", "", "A .fixtures.json file, or an OUT folder", &suites});
}

Option suiteArgument(std::filesystem::path& suite) {
  return required({"SUITE", "", "A .fixtures.json file, or an OUT folder with one suite", &suite});
}

Option threadsOption(int& jobs) {
  return {"-j,--jobs", "N", "How many threads to use (default: one for each core)", &jobs,
          between(0, 1024)};
}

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
      {"--jobs", "N",
       "Requests at once for --url (default 4), or builds and runs for --cobol (default: "
       "one for each core)",
       &target.jobs, between(1, 1024)},
      {"--timeout", "SECONDS", "How long to wait for one answer (default 10)",
       &target.timeoutSeconds, between(1, 86400)},
      {"--no-causes", "", "Make no further request to find out why the target differs",
       &target.seeksNoCauses},
      {"--cause-requests", "N", "The most such requests for each suite (default 10000)",
       &target.causeRequests, atLeast(0)}};
}

}  // namespace cobeq::cli
