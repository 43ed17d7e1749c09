// `cobeq diff`: what has changed between two versions of a program, or of a folder of programs.
#pragma once

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/versions/pairs.hpp"

namespace cobeq::commands {

struct DiffOptions {
  versions::PairOptions pairs;
  std::optional<int> effort;
  bool skipsConfirmation = false;
  bool listsAll = false;
  std::filesystem::path html;
};

/// `Holds` only if the versions are proved the same.
Outcome diff(const DiffOptions& options, const Console& console);

}  // namespace cobeq::commands
