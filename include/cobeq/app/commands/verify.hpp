// `cobeq verify`.
#pragma once

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/ledger/verification.hpp"

namespace cobeq::commands {

inline Outcome verify(const ledger::VerifyOptions& options, const Console& /*console*/) {
  const ledger::Verified verified = ledger::verifySuites(options);
  return {verified.holds ? ExitStatus::Holds : ExitStatus::Differs, verified.summary,
          verified.text};
}

}  // namespace cobeq::commands
