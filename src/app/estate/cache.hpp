// Results that are kept with a hash of all that they depend on, and count only while that holds.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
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

/// The hash of the running program, since another build may answer otherwise.
std::string hashOfProgram();

/// Writes a record, unless a file that was read has been written since the work began. Its paths
/// are relative to it, so it has the same bytes wherever OUT and the sources lie together.
void keep(const std::filesystem::path& record, const std::string& key,
          const Dependencies& dependencies, const formats::Value& result,
          std::filesystem::file_time_type began);

/// Sees each file and folder once, so it is for one moment. Threads may share it.
class Snapshot {
 public:
  /// Nothing if the record is missing or damaged, has another key, or if anything has changed.
  std::optional<formats::Value> recall(const std::filesystem::path& record, const std::string& key);

  /// Of `key`, a record's `content` and the files that it names, which are added to `files`.
  std::string digestOf(const std::filesystem::path& record, const std::string& key,
                       const formats::Object& content, std::vector<std::filesystem::path>& files);

 private:
  std::string hashOfFile(const std::filesystem::path& file);

  std::shared_ptr<source::FolderIndex> index_ = std::make_shared<source::FolderIndex>();
  std::mutex mutex_;
  std::map<std::string, std::string> hashes_;
};

}  // namespace cobeq::estate
