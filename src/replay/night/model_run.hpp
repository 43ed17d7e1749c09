// The model's run of a night, with the files that it leaves in scratch.
#pragma once

#include "cobeq/base/files.hpp"
#include "cobeq/base/large_files.hpp"
#include "cobeq/machine/job.hpp"
#include "cobeq/machine/outcome.hpp"
#include "night/file_sets.hpp"
#include "night/spool.hpp"

namespace cobeq::replay {

/// The records of one of the user's files, in its `own` form.
NightRecords ownRecordsIn(const NightJob& job, const batch::JobFile& file,
                          const std::filesystem::path& path);

/// None if the file was not given.
NightRecords givenRecordsOf(const NightJob& job, const NightFiles& files,
                            const batch::JobFile& file);

/// `2024-02-29` as `2024-02-29T00:00:00.00`.
std::string wholeClock(std::string clock);

class ModelRun final : private machine::JobFiles {
 public:
  /// Runs it. `decision` is the model's legacy or amended one.
  ModelRun(const NightJob& job, const NightFiles& files, const analysis::Decision& decision);

  const analysis::Decision& decision() const { return decision_; }
  const machine::Outcome& outcome() const { return outcome_; }
  int64_t returnCode() const { return returnCode_; }
  /// For each of the decision's rules.
  std::vector<uint64_t> hits() const;
  /// How far it has read the file that it was given.
  uint64_t recordsRead(program::FileId file) const { return files_[file].mostRead; }
  /// Of a file that `isResult`.
  Spool& spoolOf(program::FileId file) { return *files_[file].spool; }
  /// The displayed lines, in UTF-8.
  std::filesystem::path displayPath() const { return folder_.path() / "display"; }

 private:
  struct Flow {
    const batch::JobFile* file = nullptr;
    std::unique_ptr<Spool> spool;
    bool readsSpool = false;  ///< It is sequential, and the program can change it.
    NightRecords given;
    uint64_t read = 0;
    uint64_t mostRead = 0;
    analysis::Carriage carriage;
  };

  void prepare(const batch::JobFile& file);
  void openGiven(Flow& flow);
  bool readGiven(Flow& flow);
  /// Sets `record_`, but for its `start`.
  void take(program::FileId file, const machine::JobRecord& record);
  void spoolRecord(program::FileId file);

  void rewind(program::FileId file) override;
  std::optional<machine::JobRecord> read(program::FileId file) override;
  [[noreturn]] void refuseTwins(program::FileId file, uint32_t key, uint64_t first,
                                uint64_t second) override;
  void clear(program::FileId file) override;
  void append(program::FileId file, const machine::JobRecord& record,
              const analysis::Advance& advance) override;
  void replace(program::FileId file, const machine::JobRecord& record) override;
  void leave(program::FileId file, const machine::JobRecord& record) override;
  void display(storage::ByteView line) override;
  std::optional<storage::ByteView> accept() override;
  void tick() override;

  const NightJob& job_;
  const NightFiles& named_;
  const analysis::Decision& decision_;
  ScratchFolder folder_;
  Store<program::FileId, Flow> files_;
  DraftFile display_;
  NightRecords sysin_;
  NightRecord record_;
  uint64_t read_ = 0;
  uint64_t ticks_ = 0;
  std::vector<uint64_t> counts_;
  machine::Outcome outcome_;
  int64_t returnCode_ = 0;
};

}  // namespace cobeq::replay
