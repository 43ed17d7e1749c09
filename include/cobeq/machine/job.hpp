// A run on a batch job's whole files, whose records pass through the machine and are not kept.
#pragma once

#include <optional>

#include "cobeq/analysis/staging.hpp"

namespace cobeq::machine {

/// Its views hold until the next call.
struct JobRecord {
  storage::ByteView bytes;
  /// Not zero for each byte that nothing has set. Empty if all are set.
  storage::ByteView unset;
  program::RequestId writer;  ///< None if the run has not written it.
  uint64_t number = 0;        ///< In a relative file.
};

/// The files of a job. An exception from here ends the run, and the machine then needs a reset.
class JobFiles {
 public:
  virtual ~JobFiles() = default;

  /// The next `read` gives the file's first record.
  virtual void rewind(program::FileId file) = 0;
  /// A keyed file is read once, as a whole, and is then the machine's.
  virtual std::optional<JobRecord> read(program::FileId file) = 0;
  /// Two records of a keyed file, counted from 1, have one value of a unique key.
  [[noreturn]] virtual void refuseTwins(program::FileId file, uint32_t key, uint64_t first,
                                        uint64_t second) = 0;

  /// Empties a sequential file.
  virtual void clear(program::FileId file) = 0;
  virtual void append(program::FileId file, const JobRecord& record,
                      const analysis::Advance& advance) = 0;
  /// Replaces the record of a sequential file that was last read, with one of the same size.
  virtual void replace(program::FileId file, const JobRecord& record) = 0;
  /// Once the run has finished: each record of each keyed file that it can change, by key.
  virtual void leave(program::FileId file, const JobRecord& record) = 0;

  virtual void display(storage::ByteView line) = 0;
  /// The next line of SYSIN.
  virtual std::optional<storage::ByteView> accept() = 0;
  /// Called many times a second.
  virtual void tick() = 0;
};

}  // namespace cobeq::machine
