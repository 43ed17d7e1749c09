// Whether a suite's program is still the one that would be read today.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/front/program/build.hpp"
#include "cobeq/front/source/folder_index.hpp"
#include "cobeq/front/source/sources.hpp"
#include "cobeq/project/load.hpp"
#include "cobeq/project/suites.hpp"

namespace cobeq::project {
namespace fs = std::filesystem;
namespace {

/// The suite's folders end with those of its configuration, unless that has changed since.
void putConfiguredFoldersFirst(const LoadedSuite& loaded, source::ReadOptions& read) {
  const std::optional<formats::DecisionConfiguration> wanted = configurationOf(loaded);
  if (!wanted) return;
  std::vector<fs::path> folders;
  for (const formats::Placed& folder : wanted->settings.copybooks)
    folders.emplace_back(folder.text);
  const std::vector<std::string>& recorded = loaded.suite.origin.copybookFolders;
  const auto isSame = [&](const fs::path& folder, const std::string& was) {
    return formats::recordedPath(folder, loaded.path) == was;
  };
  if (folders.size() > recorded.size() ||
      !std::equal(folders.rbegin(), folders.rend(), recorded.rbegin(), isSame))
    read.folders.insert(read.folders.begin(), folders.begin(), folders.end());
}

/// The source, its copybooks and its callees, as they would be found now.
std::set<fs::path> filesFoundNow(const LoadedSuite& loaded, source::Lookups* lookups) {
  Request request = requestOfOrigin(loaded.suite, loaded.path);
  putConfiguredFoldersFirst(loaded, request.read);
  std::set<fs::path> files;
  try {
    const program::Bundle bundle = program::readBundle(request.source(), request.read);
    for (const source::File& file : bundle.sources->files()) {
      if (file.origin == source::FileOrigin::Disk) files.insert(file.path);
    }
  } catch (const InputError&) {
    // Any file that the reader came upon may be what it could not read.
    for (const auto& [folder, names] : request.read.index->lookups()) {
      for (const std::string& name : names) {
        if (auto file = request.read.index->find(folder, name)) files.insert(*file);
      }
    }
  }
  if (lookups != nullptr) *lookups = request.read.index->lookups();
  return files;
}

}  // namespace

std::optional<formats::DecisionConfiguration> configurationOf(const LoadedSuite& loaded) {
  if (loaded.suite.origin.configuration.empty()) return std::nullopt;
  try {
    formats::Configuration configuration = formats::readConfiguration(
        formats::resolvedPath(loaded.suite.origin.configuration, loaded.path));
    for (formats::DecisionConfiguration& one : configuration.decisions) {
      if (one.name.text == loaded.suite.decision) return std::move(one);
    }
    return formats::DecisionConfiguration{.settings = configuration.settings};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

formats::SourceState sourceStateOf(const LoadedSuite& loaded, source::Lookups* lookups) {
  const formats::Origin& origin = loaded.suite.origin;
  formats::SourceState state = checkSources(origin, loaded.path);
  if (origin.files.empty() || !state.changed.empty()) return state;
  for (const fs::path& file : filesFoundNow(loaded, lookups)) {
    if (!isRecorded(origin, file, loaded.path)) state.appeared.push_back(file);
  }
  state.changed = state.appeared;
  return state;
}

Diagnostics changesOfSource(const LoadedSuite& loaded, const formats::SourceState& state,
                            Severity severity) {
  Diagnostics all;
  for (const fs::path& file : state.changed) {
    const bool isNew = std::ranges::count(state.appeared, file) > 0;
    all.push_back(
        {severity,
         {file.string()},
         fmt::format(
             "this file {} {} was generated, so the suite's results do not count in a "
             "report",
             isNew ? "is now part of the program, which has changed since" : "has changed since",
             loaded.path.string()),
         fmt::format("write the suite again with `cobeq generate`, or {}",
                     isNew ? "take the file away" : "restore the file")});
  }
  return all;
}

void refuseChangedSource(const LoadedSuite& loaded) {
  const Diagnostics changes = changesOfSource(loaded, sourceStateOf(loaded), Severity::Error);
  if (!changes.empty()) throw InputError({changes.front()});
}

}  // namespace cobeq::project
