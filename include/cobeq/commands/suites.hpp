// From SUITE arguments to suites, for the commands that take them.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/suite/evidence.hpp"
#include "cobeq/suite/inventory.hpp"
#include "cobeq/suite/suite.hpp"

namespace cobeq::commands {

struct LoadedSuite {
  std::filesystem::path path;
  suite::Suite suite;
};

/// Each argument is a suite file, or an OUT folder for all of its suites in the order of their
/// names. Throws an InputError for one that is neither, and for a malformed suite.
std::vector<LoadedSuite> loadSuites(std::span<const std::filesystem::path> arguments);

/// The inventory that was generated with the suite; nothing if its file is not there.
std::optional<suite::Inventory> loadInventory(const LoadedSuite& loaded);

/// The failed results, grouped by rule: the rule in words, the inputs, both values, the COBOL
/// lines and the arithmetic. Empty if none failed.
std::string explainFailures(const LoadedSuite& loaded, const suite::Evidence& evidence);

}  // namespace cobeq::commands
