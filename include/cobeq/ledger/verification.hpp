// Whether ledger, signatures, suite and evidence are still as they were written.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/formats/value.hpp"

namespace cobeq::ledger {

struct VerifyOptions {
  std::vector<std::filesystem::path> suites;
  /// An allowed_signers file. With it, each entry must be signed by its reviewer.
  std::filesystem::path signers;
  std::vector<std::string> heads;  ///< Hashes of entries that some ledger must have.
};

struct Verified {
  bool holds = false;
  formats::Object summary;
  std::string text;
};

Verified verifySuites(const VerifyOptions& options);

}  // namespace cobeq::ledger
