// The files of a replay, read in step: the inputs, the legacy's outputs and the new system's.
#pragma once

#include "cobeq/replay/replay.hpp"
#include "cobeq/target/compare.hpp"
#include "dates.hpp"
#include "records/stray_answers.hpp"

namespace cobeq::replay {

struct RawRecords {
  RawRecord inputs;
  RawRecord outputs;
  RawRecord results;
};

/// One record of each file.
struct Exchange {
  Record record;             ///< The inputs; or, if it has a fault, the record that is bad.
  formats::Object recorded;  ///< By their keys: the outputs that the legacy program gave.
  formats::Object results;
  const RecordReader* reader = nullptr;  ///< That of `record`.
  std::vector<std::string> ignored;      ///< Names of JSON members that nothing took.
};

/// Throws an InputError unless `reader` has each input, or `handling` lets it lack some. Returns
/// what a reader should know of how its names were taken.
std::vector<std::string> checkInputs(const RecordReader& reader, const Columns& columns,
                                     const Model& model, const Handling& handling);

class Traffic {
 public:
  /// `goesOn` is that of a ByteStream.
  Traffic(const ReplayJob& job, std::function<bool()> goesOn);

  /// Throws an InputError if one file ends before another.
  std::optional<RawRecords> next();
  /// Threads may call it at once.
  Exchange decode(RawRecords raw) const;

  const Secrecy& secrecy() const { return secrecy_; }
  DateTally& dates() { return dates_; }
  /// Adds the files to the facts, and what they lack or have besides to the notes.
  void describe(formats::ParallelRun& run) const;

 private:
  std::unique_ptr<RecordReader> openBeside(const std::optional<RecordedFile>& file,
                                           const Columns& outputs);
  /// Throws an InputError for a heading under which an answer would go unread.
  void checkHeadings() const;
  std::optional<Fault> faultOfStrays(const Record& record, const Record& outputs,
                                     const formats::Object& recorded) const;

  const ReplayJob& job_;
  target::FieldKinds kinds_;
  target::Mappings mappings_;
  Framing resultsFraming_ = Framing::Fixed;  ///< Records with a layout are the COBOL's own.
  Columns inputColumns_;
  Columns outputColumns_;
  DateTally dates_;
  Secrecy secrecy_;
  std::unique_ptr<StrayAnswers> strays_;
  bool areOutputsWithInputs_ = false;
  std::vector<std::string> notes_;
  std::unique_ptr<RecordReader> inputs_;
  std::unique_ptr<RecordReader> outputs_;
  std::unique_ptr<RecordReader> results_;
};

}  // namespace cobeq::replay
