// `cobeq verify`: whether ledger, signatures, suite and evidence are still as they were written.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/app/commands/outcome.hpp"

namespace cobeq::commands {

struct VerifyOptions {
  std::vector<std::filesystem::path> suites;
  /// An allowed_signers file. With it, each entry must be signed by its reviewer.
  std::filesystem::path signers;
  std::vector<std::string> heads;  ///< Hashes of entries that some ledger must have.
};

Outcome verify(const VerifyOptions& options, const Console& console);

}  // namespace cobeq::commands
