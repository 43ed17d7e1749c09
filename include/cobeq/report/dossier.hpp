// Assesses stored suites, from all the files that lie beside them.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "cobeq/base/console.hpp"
#include "cobeq/ledger/record_entry.hpp"
#include "cobeq/project/suites.hpp"
#include "cobeq/report/estate.hpp"
#include "cobeq/report/render.hpp"

namespace cobeq::report {

/// Reads all that lies beside the suite. Throws an InputError if its inventory is missing, or if a
/// file is malformed or the ledger broken.
Assessment assessSuite(project::LoadedSuite loaded, const Console& console);

/// One suite's place in a report. See `textOfPart`.
struct PartRequest {
  std::filesystem::path suiteFile;
  std::vector<Format> formats;
  size_t number = 1;
  bool isAlone = true;
};

/// What an assessment has read, besides the suite, its inventory, its ledger and its results.
struct SourcesRead {
  std::vector<std::filesystem::path> files;  ///< Whether they exist or not.
  source::Lookups lookups;
  std::string configuration;  ///< As the suite records it.
};

struct Part {
  Summary summary;
  std::vector<std::string> texts;      ///< One for each format.
  std::optional<SourcesRead> sources;  ///< Nothing if they are not all known.
};

/// Throws as `assessSuite` does.
Part readPart(const PartRequest& request, const Console& console);
/// That, or what gives the same. It is called from any thread.
using PartReader = std::function<Part(const PartRequest&, const Console&)>;

struct AssessedEstate {
  std::vector<Summary> decisions;
  std::vector<size_t> places;  ///< Of each of them among the requests.
  /// The suites that could not be read, and the programs that an OUT folder has no suite for.
  std::vector<LeftOut> leftOut;
  bool hasBadInput = false;
};

/// `onEach` gets a request's place and its part, on any thread, and only the summary is kept after
/// that. `folders` are searched for notes of programs without a suite. Throws an InputError if no
/// suite can be read.
AssessedEstate assessEstate(std::span<const PartRequest> requests,
                            std::span<const std::filesystem::path> folders, size_t threads,
                            const PartReader& read,
                            const std::function<void(size_t, Part&)>& onEach,
                            const Console& console);

/// What ledger entries quote of the report.
ledger::Assessor assessor();

}  // namespace cobeq::report
