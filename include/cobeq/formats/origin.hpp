// Where a decision's files lie, and whether the source is still what a suite was generated from.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "cobeq/formats/suite.hpp"

namespace cobeq::formats {

/// OUT/fixtures/NAME.fixtures.json and OUT/rules/NAME.rules.json.
std::filesystem::path suitePath(const std::filesystem::path& out, const std::string& name);
std::filesystem::path inventoryPath(const std::filesystem::path& out, const std::string& name);
/// The OUT of a suite file: the folder above `fixtures`, or else the file's own.
std::filesystem::path outFolderOf(const std::filesystem::path& suiteFile);
/// The NAME of a suite file.
std::string nameOfSuiteFile(const std::filesystem::path& suiteFile);
/// OUT/results/NAME.ENDING.
std::filesystem::path resultPath(const std::filesystem::path& suiteFile, const std::string& ending);

/// `path` as `file`, a suite or an inventory, records it. Neither need exist.
std::string recordedPath(const std::filesystem::path& path, const std::filesystem::path& file);
/// The way back: a path that `file` records, as seen from the current folder.
std::filesystem::path resolvedPath(const std::string& recorded, const std::filesystem::path& file);

/// Reads `files` and fills `origin.files` and `origin.sourceHash`. The hash depends on their
/// content alone: not on their folders, their order, repeats, or CRLF for LF.
void recordSources(Origin& origin, std::span<const std::filesystem::path> files,
                   const std::filesystem::path& suiteFile);

struct SourceState {
  std::vector<std::filesystem::path> changed;  ///< Since the suite was generated.
  std::vector<std::filesystem::path> missing;
  /// Those of `changed` that were no part of the program, and would now be read with it.
  std::vector<std::filesystem::path> appeared;
};

/// Of the files that `origin` records, and so without `appeared`.
SourceState checkSources(const Origin& origin, const std::filesystem::path& suiteFile);
/// Whether `origin` records this file, or the same text under the same name in another folder.
bool isRecorded(const Origin& origin, const std::filesystem::path& file,
                const std::filesystem::path& suiteFile);

}  // namespace cobeq::formats
