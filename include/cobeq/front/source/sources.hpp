// The files that a program and its callees were read from, and the way back from a Location.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/front/source/location.hpp"
#include "cobeq/front/source/options.hpp"

namespace cobeq::source {

enum class FileOrigin : uint8_t {
  Disk,
  BuiltIn,  ///< One of our own copybooks, such as SQLCA.
  Given,    ///< Text from the configuration or the command line.
};

struct File {
  std::filesystem::path path;  ///< As given or found; only a name unless it is from Disk.
  FileOrigin origin = FileOrigin::Disk;
  std::string bytes;  ///< As stored.
  std::string text;   ///< In UTF-8, without a byte order mark or Ctrl-Z, lines ended by LF.
  std::vector<uint32_t> lineStarts;  ///< In `text`, with one more for its end.

  size_t lineCount() const { return lineStarts.size() - 1; }
  std::string_view line(size_t number) const;  ///< From 1.
  std::string hash() const;                    ///< SHA-256 of `bytes`.
};

/// One thread fills it; after that, any number may read it.
class Sources {
 public:
  explicit Sources(ReadOptions options = {});

  const ReadOptions& options() const { return options_; }
  /// Each file once, in the order in which they were first read.
  const std::deque<File>& files() const { return files_; }

  const File& fileOf(Location location) const;
  Position position(Location location) const;
  /// The COPY statement that brought the line; it has line 0 if none did.
  Location copiedAt(Location location) const;
  /// All the COPY statements that brought the line, innermost first.
  std::vector<Position> copiedBy(Location location) const;
  /// With tabs expanded, so that columns count in it.
  std::string lineText(Location location) const;

  Diagnostic diagnostic(Severity severity, Location location, std::string message,
                        std::string advice = {}) const;
  Diagnostic error(Location location, std::string message, std::string advice = {}) const;
  Diagnostic warning(Location location, std::string message, std::string advice = {}) const;

  /// Looks beside `from`, the program that is being read, then in each folder of the options.
  /// `library` is the name after OF or IN, and is tried as a subfolder first.
  std::optional<std::filesystem::path> findCopybook(std::string_view name, std::string_view library,
                                                    const std::filesystem::path& from) const;
  /// The same for a CALLed program. Files that hold no program are passed over.
  std::optional<std::filesystem::path> findProgram(std::string_view name,
                                                   const std::filesystem::path& from) const;

  /// Starts a reading of a file, and gives its line 0. Throws InputError if it cannot be read.
  Location open(const std::filesystem::path& path, Location copiedAt = {});
  Location openText(const std::string& name, std::string text, FileOrigin origin,
                    Location copiedAt = {});

 private:
  struct Inclusion {
    uint32_t file = 0;
    Location copiedAt;
  };
  Location include(uint32_t file, Location copiedAt);

  ReadOptions options_;
  std::deque<File> files_;
  std::map<std::string, uint32_t> filesByPath_;
  std::vector<Inclusion> inclusions_;
};

}  // namespace cobeq::source
