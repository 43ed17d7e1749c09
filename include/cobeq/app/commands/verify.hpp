// `cobeq verify`.
#pragma once

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/app/commands/verification.hpp"

namespace cobeq::commands {

inline Outcome verify(const VerifyOptions& options, const Console& /*console*/) {
  const Verified verified = verifySuites(options);
  return {verified.holds ? ExitStatus::Holds : ExitStatus::Differs, verified.summary,
          verified.text};
}

}  // namespace cobeq::commands
