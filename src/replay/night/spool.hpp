// A night's records one at a time: from a user's file, or from a scratch file of the model's.
#pragma once

#include <fstream>
#include <functional>

#include "cobeq/batch/files.hpp"

namespace cobeq::replay {

struct NightRecord {
  storage::Bytes bytes;
  std::string unset;  ///< Not zero for each byte that nothing has set. Empty if all are set.
  program::RequestId writer;
  std::optional<uint32_t> layout;  ///< If it is known without a look at the bytes.
  uint64_t number = 0;             ///< In a relative file.
  char start = 0;                  ///< The form feed or carriage return before a printed line.
};

/// Fills in the next record, or returns false. The record's `layout` comes in as the likely one.
using NightRecords = std::function<bool(NightRecord&)>;

/// Appends it to `packed`. Two records of one size take the same room if both have an `unset`.
void packRecord(const NightRecord& record, std::string& packed);
void unpackRecord(std::string_view packed, NightRecord& record);

/// `advice` is given with each error, in place of the reader's own. With `hidesValues`, no error
/// quotes the file.
NightRecords recordsIn(const analysis::Decision& decision, const batch::JobFile& file,
                       const std::filesystem::path& path, const std::string& advice,
                       bool hidesValues);
/// A record for each line of a text, in Latin-1.
NightRecords linesIn(const std::filesystem::path& path);
void writeRecords(const analysis::Decision& decision, const batch::JobFile& file,
                  const std::filesystem::path& path, const NightRecords& records);
/// Ends each line with LF, whatever it had.
void copyLines(const std::filesystem::path& from, const std::filesystem::path& to);
analysis::Buffer bufferOf(const NightRecord& record);

/// Throws an InputError once an Interruption has come.
void checkInterruption();

class Spool {
 public:
  explicit Spool(std::filesystem::path path);

  void clear();
  void append(const NightRecord& record);
  void rewind();
  bool read(NightRecord& record);
  /// The record that was last read, by one that takes the same room.
  void replace(const NightRecord& record);
  /// From the first on. It moves the same position as `read` does.
  NightRecords records();
  uint64_t size() const { return size_; }

 private:
  void check(const std::ios& stream) const;

  std::filesystem::path path_;
  std::ofstream writer_;
  std::ifstream reader_;
  std::string packed_;
  uint64_t size_ = 0;
  uint64_t lastRead_ = 0;  ///< Where that record starts, and where it ends.
  uint64_t nextRead_ = 0;
  bool hasReplaced_ = false;  ///< So the writer is not at the end.
};

}  // namespace cobeq::replay
