// Results that are kept with a hash of all that they depend on, and count only while that holds.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/formats/value.hpp"
#include "cobeq/front/source/folder_index.hpp"

namespace cobeq::estate {

struct Dependencies {
  std::vector<std::filesystem::path> read;     ///< Whether they exist or not.
  std::vector<std::filesystem::path> written;  ///< By the work itself.
  source::Lookups lookups;
};

/// OUT/.cobeq-cache/LABEL.STAGE.
std::filesystem::path recordPath(const std::filesystem::path& out, const std::string& label,
                                 const std::string& stage);

/// The place of one result, and all that it depends on but for files and cobeq itself.
struct Slot {
  std::filesystem::path record;  ///< Empty if it may have none.
  std::string key;
  /// Where it is a suite that names the files, they are found from that suite as it finds them:
  /// through whatever links there are at the time.
  std::filesystem::path suiteFile;
};

struct Kept {
  formats::Value result;
  std::string text;  ///< What is too long to be worth quoting in JSON.
};

/// Sees each file and folder once, until it is told to forget. Threads may share it.
class Cache {
 public:
  /// One that is not trusted recalls nothing, and still keeps.
  explicit Cache(bool isTrusted);
  ~Cache();

  /// Nothing if the record is missing or damaged, has another key, or if anything has changed.
  std::optional<Kept> recall(const Slot& slot);
  /// Writes a record, unless a file that was read has been written since the work began. Its paths
  /// are relative, so it has the same bytes wherever OUT and the sources lie together.
  void keep(const Slot& slot, const Dependencies& dependencies, const Kept& kept,
            std::filesystem::file_time_type began) const;

  /// As `stateOfFile` gave it when the file was first seen.
  std::string stateOf(const std::filesystem::path& file);
  /// For when files have been written. No other thread may be using it.
  void forget();

 private:
  class Snapshot;

  bool isTrusted_;
  std::string program_;  ///< The hash of the running one, since another build may answer otherwise.
  std::unique_ptr<Snapshot> snapshot_;
};

/// Its hash, `absent` or `unreadable`.
std::string stateOfFile(const std::filesystem::path& file);

}  // namespace cobeq::estate
