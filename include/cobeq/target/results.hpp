// A target that has already run: a file of its answers, in JSON Lines or CSV.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/suite/suite.hpp"
#include "cobeq/target/answer.hpp"

namespace cobeq::target {

struct Results {
  std::vector<std::vector<Answer>> answers;  ///< For each suite, one for each fixture.
  size_t takenOnTrust = 0;                   ///< Results that do not say what their inputs were.
  Diagnostics warnings;
};

/// Throws an InputError if the file is malformed, or has a result that was made from other inputs
/// than its fixture's. One that does not say is refused too, unless `trustsIds`.
Results readResults(const std::filesystem::path& path, std::span<const suite::Suite* const> suites,
                    bool trustsIds);

}  // namespace cobeq::target
