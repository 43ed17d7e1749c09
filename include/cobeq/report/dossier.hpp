// Assesses stored suites, from all the files that lie beside them.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "cobeq/base/console.hpp"
#include "cobeq/ledger/record_entry.hpp"
#include "cobeq/project/suites.hpp"
#include "cobeq/report/estate.hpp"
#include "cobeq/report/verdicts.hpp"

namespace cobeq::report {

/// Reads all that lies beside the suite. Throws an InputError if its inventory is missing, or if a
/// file is malformed or the ledger broken.
Assessment assessSuite(project::LoadedSuite loaded, const Console& console);

struct AssessedEstate {
  std::vector<Assessment> decisions;
  /// The suites that could not be read, and the programs that an OUT folder has no suite for.
  std::vector<LeftOut> leftOut;
  bool hasBadInput = false;
};

/// `onEach` gets a file's place and its assessment, on any thread. `folders` are searched for notes
/// of programs without a suite. Throws an InputError if no suite can be read.
AssessedEstate assessEstate(std::span<const std::filesystem::path> files,
                            std::span<const std::filesystem::path> folders, size_t threads,
                            const std::function<void(size_t, Assessment&)>& onEach,
                            const Console& console);

/// What ledger entries quote of the report.
ledger::Assessor assessor();

}  // namespace cobeq::report
