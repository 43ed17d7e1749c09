// From SUITE arguments to suites, for the commands that take them.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/formats/configuration.hpp"
#include "cobeq/formats/evidence.hpp"
#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/formats/suite.hpp"
#include "cobeq/front/source/folder_index.hpp"

namespace cobeq::project {

struct LoadedSuite {
  std::filesystem::path path;
  formats::Suite suite;
};

/// Each argument is a suite file, or an OUT folder for all of its suites in the order of their
/// names. Throws an InputError for one that is neither.
std::vector<std::filesystem::path> suiteFiles(std::span<const std::filesystem::path> arguments);
/// Reads those. Throws an InputError for a malformed suite too.
std::vector<LoadedSuite> loadSuites(std::span<const std::filesystem::path> arguments);

/// The same, each as the legacy program must answer it: see formats::asLegacy.
std::vector<LoadedSuite> loadLegacySuites(std::span<const std::filesystem::path> arguments);
/// Throws an InputError too if a folder has several.
LoadedSuite loadOnlySuite(const std::filesystem::path& argument);

std::filesystem::path inventoryFileOf(const std::filesystem::path& suiteFile);
/// For a suite that was generated with effort 0.
Diagnostic firstLookWarning(const std::filesystem::path& suiteFile);
/// Empty unless an earlier model generated the suite.
Diagnostics warningsOfAge(const LoadedSuite& loaded);
/// Throws an InputError if its fixtures have no classes.
void requireClasses(const formats::Suite& suite, const std::filesystem::path& suiteFile);

/// The inventory that was generated with the suite; nothing if its file is not there. Throws an
/// InputError if it is malformed, or was generated from other source.
std::optional<formats::Inventory> loadInventory(const LoadedSuite& loaded);

/// What its configuration says of the decision now. Nothing if that is gone or cannot be read.
std::optional<formats::DecisionConfiguration> configurationOf(const LoadedSuite& loaded);

/// Reads the program again, since a copybook or callee that is found anew changes it too. `lookups`
/// gets the places where those were looked for.
formats::SourceState sourceStateOf(const LoadedSuite& loaded, source::Lookups* lookups = nullptr);
/// One for each changed file.
Diagnostics changesOfSource(const LoadedSuite& loaded, const formats::SourceState& state,
                            Severity severity);
/// Throws the first of those as an InputError.
void refuseChangedSource(const LoadedSuite& loaded);

}  // namespace cobeq::project
