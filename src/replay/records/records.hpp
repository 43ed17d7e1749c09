// A file's records one at a time, whatever its format, as the values of the wanted columns.
#pragma once

#include <memory>

#include "cobeq/base/csv.hpp"
#include "records/columns.hpp"

namespace cobeq::replay {

struct RawRecord {
  uint64_t number = 0;  ///< From 1.
  CsvRow row;           ///< Its `line` is that of any text file.
  std::string bytes;
};

/// Why a record is bad.
struct Fault {
  std::string field;  ///< Empty if it is the whole record.
  std::string message;
  std::string advice;
  bool mayQuote = true;  ///< Whether `message` can have a value of the record in it.
};

/// One whose message has no value of the record in it.
inline Fault plainFault(std::string field, std::string message, std::string advice = "") {
  return {std::move(field), std::move(message), std::move(advice), false};
}

struct Record {
  uint64_t number = 0;
  uint32_t line = 0;
  formats::Object values;  ///< By the names of the columns. An empty cell of a number is null.
  formats::Object others;  ///< The members of a JSON record that are no column.
  std::optional<Fault> fault;
  formats::Object unread;                 ///< The members that cannot stand for an input.
  std::vector<std::string> inputsUnread;  ///< Outputs that stand under `given`.
  bool hasGiven = false;
  std::string bytes;  ///< Of a record that is laid out and only compared, at its layout's size.
};

/// What the first records of a file show of one of its fields.
struct Sighting {
  enum class Form : uint8_t { Unclear, Number, Text };

  std::string name;
  Form form = Form::Unclear;
  bool isDeclared = false;  ///< By a layout.
  bool hasDecimals = false;

  /// Of a value that is not blank.
  void see(const formats::Value& value);
};

class RecordReader {
 public:
  virtual ~RecordReader() = default;

  /// Throws an InputError if the rest of the file cannot be told into records.
  virtual std::optional<RawRecord> next() = 0;
  /// Threads may call it at once.
  virtual Record decode(RawRecord raw) const = 0;

  std::string name;
  std::string description;  ///< Its path and format.
  /// For each column, what the file calls it; empty if it lacks it. Nothing if only each record can
  /// say.
  std::optional<std::vector<std::string>> headings;
  std::vector<std::string> unused;  ///< The file's other names.

 protected:
  uint64_t count_ = 0;
  /// Sets `headings` and `unused`, and returns the place of each column among `names`.
  std::vector<std::optional<size_t>> place(const Columns& columns,
                                           std::span<const std::string> names,
                                           const Position& position);
};

enum class Framing : uint8_t { JsonLines, Csv, Fixed, Rdw, Lines };

/// How a file is read, once its name and its options have been weighed.
struct Reading {
  const RecordedFile& file;
  Framing framing = Framing::JsonLines;
  storage::CodePage codePage;  ///< Of records that are laid out.
  bool refusesInvalidNumbers = false;
  std::function<bool()> goesOn;  ///< See ByteStream.
  bool isOnlyCompared = false;   ///< With another file, so that no model needs its very bytes.

  bool isLaidOut() const { return framing >= Framing::Fixed; }
};

/// Throws an InputError for a format that is unknown, or that lacks its layout.
Reading readingOf(const RecordedFile& file);
std::unique_ptr<RecordReader> openRecords(const Reading& reading, const Columns& columns);
/// Reads the first records. A CSV file's header is the row that has most of `someNames`.
std::vector<Sighting> sightingsIn(const Reading& reading, std::span<const std::string> someNames);

/// The error for a bad record, which quotes no value if any field is sensitive.
Diagnostic diagnosticOf(const RecordReader& reader, const Record& record, const Fault& fault,
                        const Secrecy& secrecy);
/// `a, b, c and 4 more`.
std::string firstFewOf(const std::vector<std::string>& names);

inline constexpr size_t recordsSighted = 10'000;

std::unique_ptr<RecordReader> openJsonLines(const Reading& reading, const Columns& columns);
std::unique_ptr<RecordReader> openCsv(const Reading& reading, const Columns& columns);
std::unique_ptr<RecordReader> openLaidOut(const Reading& reading, const RecordLayout& layout,
                                          const Columns& columns);
std::vector<Sighting> sightingsInJsonLines(const Reading& reading);
std::vector<Sighting> sightingsInCsv(const Reading& reading,
                                     std::span<const std::string> someNames);
std::vector<Sighting> sightingsInLayout(const RecordLayout& layout);

}  // namespace cobeq::replay
