// Which of the user's files stands for each file of a batch program.
#pragma once

#include <map>

#include "cobeq/batch/files.hpp"
#include "cobeq/replay/night.hpp"

namespace cobeq::replay {

/// The names of the two streams that no SELECT has.
inline constexpr std::string_view sysinName = "SYSIN";
inline constexpr std::string_view displayName = "DISPLAY";

struct FileSet {
  std::map<program::FileId, std::filesystem::path> paths;
  std::filesystem::path stream;  ///< SYSIN among inputs, and the displayed lines among outputs.

  const std::filesystem::path* find(program::FileId file) const {
    const auto found = paths.find(file);
    return found != paths.end() ? &found->second : nullptr;
  }
};

struct NightFiles {
  std::vector<batch::JobFile> own;    ///< In the forms of the user's files.
  std::vector<batch::JobFile> ofJob;  ///< The same files, in the new job's forms.
  FileSet given;
  FileSet legacy;
  FileSet actual;
};

/// Throws an InputError for an unknown name, and for a file that is needed and not there.
NightFiles nightFilesOf(const NightJob& job);

/// `TRANIN`.
inline std::string ddNameOf(const batch::JobFile& file) { return file.variable.substr(3); }

/// What it holds at the end is a result of the night.
inline bool isResult(const analysis::Decision& decision, program::FileId file) {
  return decision.ports->files[file].output || decision.ports->files[file].isUpdated;
}

inline bool isKeyed(const program::File& file) {
  return file.organization == program::Organization::Indexed ||
         file.organization == program::Organization::Relative;
}

inline bool hasSensitiveFields(const NightJob& job) {
  return !job.handling.sensitive.empty() || !job.model.configuration.sensitive.empty();
}

}  // namespace cobeq::replay
