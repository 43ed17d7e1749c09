// From SOURCE arguments and the configuration to decisions, and from a suite back to its decision.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/base/diagnostic.hpp"
#include "cobeq/formats/configuration.hpp"
#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/suite.hpp"
#include "cobeq/front/source/options.hpp"

namespace cobeq::program {
struct Bundle;
}

namespace cobeq::project {

/// What is given here overrides the configuration. Closed sets of words may be in any letter case.
struct SourceOptions {
  std::vector<std::filesystem::path> sources;  ///< If empty, those of the configuration.
  std::vector<std::filesystem::path> copybookFolders;
  std::optional<std::string> paragraph;
  std::optional<std::string> decision;  ///< Keeps only the decision or program of this name.
  std::optional<std::string> dialect;
  std::optional<std::string> encoding;
  std::optional<std::string> sourceFormat;
  std::optional<int> tabWidth;
  std::optional<std::string> codePage;
  std::optional<std::filesystem::path> configuration;  ///< Else cobeq.toml, if there is one.
  int jobs = 0;
  std::filesystem::path out = ".";
};

/// One decision of the configuration, or all the programs of one file.
struct Request {
  /// Its `settings` have the options in them. Its `name` is empty unless it is configured.
  formats::DecisionConfiguration wanted;
  std::filesystem::path configuration;  ///< Empty if there is none.
  source::ReadOptions read;
  /// It stands for whatever has `wanted.paragraph` or `wanted.program`, which may be nothing.
  bool isOptional = false;
  /// Other names for decisions that would share theirs with one of another file.
  std::map<std::string, std::string> names;

  std::filesystem::path source() const { return wanted.source.text; }
};

/// In the order of the arguments, and of the names in a folder and its subfolders. A source that
/// the configuration has decisions for stands for those. Throws an InputError if there is none.
std::vector<Request> findRequests(const SourceOptions& options);

/// The error for a command whose requests all turned out to stand for nothing.
InputError nothingFound(const SourceOptions& options);

/// Throws an InputError for an unknown encoding or format.
source::ReadOptions readOptionsOf(const formats::Settings& settings);
/// The dialect that the settings name, or the other one with the same options.
storage::Dialect dialectOf(const formats::Settings& settings, bool other = false);

struct LoadOptions {
  bool otherDialect = false;
  /// An OUT folder. If it has the decision's inventory, the rules keep the ids that they have
  /// there.
  std::optional<std::filesystem::path> idsFrom;
};

struct Loaded {
  analysis::Decision decision;
  /// The same decision under the other dialect, with the same rule ids and keys. If that dialect
  /// refuses the program there is none, and a warning says why.
  std::optional<analysis::Decision> otherDialect;
  Request request;
  Diagnostics warnings;
  std::shared_ptr<const program::Bundle> bundle;  ///< What the decision was built from.
};

/// What became of one program.
struct Attempt {
  std::optional<Loaded> loaded;
  Diagnostics errors;  ///< Why there is none, with the warnings that came before.
};

/// One attempt for each program that the request means, or one in all if its file cannot be read.
/// Bad input never throws. Threads may load different requests at once.
std::vector<Attempt> load(const Request& request, const LoadOptions& options = {});

/// The same program of another bundle, with the other dialect if `like` has one. Throws an
/// InputError.
Loaded loadAgain(const Loaded& like, const Request& request, const program::Bundle& bundle);

/// The one decision that `source` means; of a file with several programs, the first. Throws an
/// InputError if it fails, or if there are several.
Loaded loadOnly(const SourceOptions& source, const LoadOptions& options = {});

/// What the suite's origin says by itself, without its configuration.
Request requestOfOrigin(const formats::Suite& suite, const std::filesystem::path& suiteFile);

/// The decision as the suite's origin records it, with the rule ids of its inventory, and the
/// aliases and corrections of its configuration. It does not check that the source is unchanged.
Loaded loadOfSuite(const formats::Suite& suite, const std::filesystem::path& suiteFile,
                   bool otherDialect = false);

/// The suite's decision in another version of its source, under `gnucobol` and without aliases.
/// Copybooks and callees are looked for beside `source`, and then where the suite's were.
Loaded loadOtherVersion(const formats::Suite& suite, const std::filesystem::path& suiteFile,
                        const std::filesystem::path& source);

/// A suite without fixtures, and its inventory without statuses, with their paths as they are in
/// `formats::suitePath(out, name)` and `formats::inventoryPath(out, name)`.
struct Skeleton {
  formats::Suite suite;
  formats::Inventory inventory;
};

Skeleton skeletonOf(const Loaded& loaded, const std::filesystem::path& out);

}  // namespace cobeq::project
