// `report` over many suites, each from the cache where nothing that it reads has changed.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/packing.hpp"
#include "cobeq/ledger/entries.hpp"
#include "memo.hpp"
#include "steps.hpp"

namespace cobeq::estate {
namespace fs = std::filesystem;
namespace {

using FileNames = std::optional<std::vector<std::string>>;

/// In order. Nothing if the folder is there, and cannot be listed.
FileNames namesInFolder(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error))
    names.push_back(at->path().filename().string());
  if (error && error != std::errc::no_such_file_or_directory) return std::nullopt;
  std::ranges::sort(names);
  return names;
}

/// Where the configuration's copybook folders lead, which a link can change as well as an edit.
std::string foldersOfConfiguration(const fs::path& configuration, const fs::path& suiteFile) {
  try {
    const formats::Configuration read = formats::readConfiguration(configuration);
    std::set<std::string> folders;
    for (const formats::Placed& folder : read.settings.copybooks) folders.insert(folder.text);
    for (const formats::DecisionConfiguration& one : read.decisions) {
      for (const formats::Placed& folder : one.settings.copybooks) folders.insert(folder.text);
    }
    const auto lead = [&](const std::string& one) { return formats::recordedPath(one, suiteFile); };
    std::vector<std::string> places = mapped(folders, lead);
    std::ranges::sort(places);
    return sha256(join(places, "\n"));
  } catch (const InputError&) {
    return "unreadable";
  }
}

bool hasCacheFolder(const fs::path& out) {
  std::error_code ignored;
  return fs::is_directory(recordPath(out, "any", "report").parent_path(), ignored);
}

/// A part but for its texts, which follow it in the record.
struct KeptPart {
  report::Summary summary;
  std::vector<size_t> sizes;
  std::string configuration;  ///< As the suite records it.
  std::string folders;

  auto members() { return std::tie(summary, sizes, configuration, folders); }
};

class PartCache {
 public:
  explicit PartCache(Cache& cache) : cache_(cache) {}

  report::Part read(const report::PartRequest& request, const Console& console) {
    const fs::path& file = request.suiteFile;
    const fs::path out = formats::outFolderOf(file);
    const fs::path results = formats::resultPath(file, "any").parent_path();
    const FileNames& names = results_.get(results.string(), [&] {
      return hasCacheFolder(out) ? namesInFolder(results) : std::nullopt;
    });
    if (!names) return report::readPart(request, console);
    std::string stage = "report";
    for (const report::Format format : request.formats) stage.append("-").append(nameOf(format));
    const Slot slot{recordPath(out, file.filename().string(), stage),
                    keyOfPart(request, *names, [&](auto& one) { return cache_.stateOf(one); }),
                    file};
    if (std::optional<report::Part> part = recall(slot)) return *std::move(part);

    // A diagnostic names files as seen from the current folder, and is rare.
    bool isQuiet = true;
    const Console listener{.diagnose = [&](const Diagnostic& diagnostic) {
      isQuiet = false;
      console.diagnose(diagnostic);
    }};
    report::Part part = report::readPart(request, listener);
    const FileNames namesNow = namesInFolder(results);
    if (isQuiet && part.sources && namesNow &&
        keyOfPart(request, *namesNow, stateOfFile) == slot.key)
      keep(slot, part);
    return part;
  }

  /// Those of the records that were written.
  void removeOldDrafts() const { removeDrafts(written_); }

 private:
  /// With all that lies beside the suite: every result under its name, whichever command wrote it.
  template <class StateOf>
  static std::string keyOfPart(const report::PartRequest& request,
                               const std::vector<std::string>& results, StateOf stateOf) {
    const fs::path& suite = request.suiteFile;
    std::vector<fs::path> files{suite, project::inventoryFileOf(suite), ledger::ledgerPath(suite)};
    const fs::path start = formats::resultPath(suite, "");
    const std::string lead = start.filename().string();
    for (auto name = std::ranges::lower_bound(results, lead);
         name != results.end() && name->starts_with(lead); ++name)
      files.push_back(start.parent_path() / *name);
    std::string key = fmt::format("{} {}", request.number, request.isAlone);
    for (const report::Format format : request.formats) key.append(" ").append(nameOf(format));
    for (const fs::path& file : files)
      key += fmt::format("\n{} {}", file.filename().string(), stateOf(file));
    return key;
  }

  std::string foldersOf(const std::string& configuration, const fs::path& suiteFile) {
    if (configuration.empty()) return {};
    return folders_.get(suiteFile.parent_path().string() + '\0' + configuration, [&] {
      return foldersOfConfiguration(formats::resolvedPath(configuration, suiteFile), suiteFile);
    });
  }

  std::optional<report::Part> recall(const Slot& slot) {
    const std::optional<Kept> kept = cache_.recall(slot);
    if (!kept) return std::nullopt;
    KeptPart stored;
    formats::unpack(kept->result, stored);
    if (stored.folders != foldersOf(stored.configuration, slot.suiteFile)) return std::nullopt;
    report::Part part{std::move(stored.summary)};
    part.summary.rules.suiteFile = slot.suiteFile;
    size_t start = 0;
    for (const size_t size : stored.sizes)
      part.texts.push_back(kept->text.substr(std::exchange(start, start + size), size));
    return part;
  }

  void keep(const Slot& slot, const report::Part& part) {
    const report::SourcesRead& sources = *part.sources;
    const KeptPart stored{part.summary,
                          mapped(part.texts, [](const std::string& text) { return text.size(); }),
                          sources.configuration, foldersOf(sources.configuration, slot.suiteFile)};
    try {
      cache_.keep(slot, {.read = sources.files, .lookups = sources.lookups},
                  {formats::pack(stored), join(part.texts, "")}, began_);
    } catch (const InputError&) {
      // A report needs no right to write into OUT.
    }
    const std::scoped_lock lock(mutex_);
    written_.push_back(slot.record);
  }

  Cache& cache_;
  fs::file_time_type began_ = fs::file_time_type::clock::now();
  Memo<FileNames> results_;  ///< Nothing for an OUT whose suites are not cached.
  Memo<std::string> folders_;
  std::mutex mutex_;
  std::vector<fs::path> written_;
};

}  // namespace

commands::Outcome reportAll(const commands::ReportOptions& options, Cache& cache,
                            const Console& console) {
  PartCache parts(cache);
  const auto read = [&](const report::PartRequest& request, const Console& own) {
    return parts.read(request, own);
  };
  commands::Outcome outcome = commands::report(options, read, console);
  parts.removeOldDrafts();
  return outcome;
}

commands::Outcome reportOn(const commands::ReportOptions& options, const Options& estate,
                           const Console& console) {
  const auto isCached = [](const fs::path& argument) {
    return hasCacheFolder(argument) || hasCacheFolder(formats::outFolderOf(argument)) ||
           hasCacheFolder(formats::outFolderOf(argument / "any"));
  };
  if (std::ranges::none_of(options.suites, isCached))
    return commands::report(options, report::readPart, console);
  Cache cache(!estate.ignoresCache);
  return reportAll(options, cache, console);
}

}  // namespace cobeq::estate
