#include <memory>

#include "cobeq/app/commands/verify.hpp"
#include "command.hpp"

namespace cobeq::cli {

Command verifyCommand() {
  const auto options = std::make_shared<ledger::VerifyOptions>();
  return {
      .name = "verify",
      .summary = "Check that ledger, signatures, suite and evidence are as they were written",
      .example = "cobeq verify out --signers allowed_signers",
      .options = {{"SUITE", "", "A .fixtures.json file, or an OUT folder", &options->suites, true},
                  {"--signers", "FILE",
                   "Each entry must be signed with a key that this file allows for its reviewer",
                   &options->signers},
                  {"--head", "HASH", "A ledger must have an entry with this hash; may be repeated",
                   &options->heads}},
      .run = [options](const Console& console) { return commands::verify(*options, console); }};
}

}  // namespace cobeq::cli
