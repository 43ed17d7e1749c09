// A batch job's files: their names and forms, and their records read and written one at a time.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/analysis/staging.hpp"
#include "cobeq/formats/configuration.hpp"

namespace cobeq::batch {

enum class Framing : uint8_t { Fixed, Rdw, Lines, Csv };

struct FileForm {
  Framing framing = Framing::Fixed;
  storage::CodePage codePage;  ///< Of its text and zoned numbers. CSV is always UTF-8.
  bool hasAsciiSigns = false;  ///< A zoned digit is plain if positive, and `p` to `y` if negative.
};

/// `fixed`, `lines:ascii`, `rdw:037`.
std::string nameOf(const FileForm& form);

struct JobFile {
  program::FileId id;
  std::string key;         ///< As under `$files` and `$written`.
  std::string variable;    ///< `DD_TRANIN`.
  bool isPrinted = false;  ///< Its lines show how the paper moves.
  FileForm form;
};

/// Each file of the program but the sort files, in its default form unless `wanted` has another. Of
/// two entries for one file, the later counts. Throws an InputError for an unknown file or form, or
/// a form that cannot hold the file's records.
std::vector<JobFile> jobFilesOf(const analysis::Decision& decision,
                                std::span<const formats::WantedForm> wanted);

/// Null if the decision neither reads nor writes the file's records.
const analysis::Shape* shapeOf(const analysis::Decision& decision, program::FileId file);

struct Record {
  /// In the program's code page. Of a relative file, with its `number`.
  analysis::Buffer buffer;
  /// Of a printed file: one line, or a new page, or none. A skipped line is a record of spaces.
  analysis::Advance advance;
};

/// The decision and the file must outlive it. Failures are InputErrors that name the record.
class RecordReader {
 public:
  RecordReader(const analysis::Decision& decision, const JobFile& file,
               const std::filesystem::path& path);
  ~RecordReader();

  /// `likely` is the record's layout if that is known. It settles what the form leaves open: the
  /// length of a line, and which bytes are text.
  std::optional<Record> next(std::optional<uint32_t> likely = {});

 private:
  class Source;
  std::unique_ptr<Source> source_;
};

/// The file takes its place at `finish`. Throws an InputError for a record that the form cannot
/// hold, such as a line feed in a line.
class RecordWriter {
 public:
  RecordWriter(const analysis::Decision& decision, const JobFile& file,
               const std::filesystem::path& path);
  ~RecordWriter();

  /// `advance` counts only in a printed file. A relative file's numbers must ascend.
  void write(const analysis::Buffer& record, const analysis::Advance& advance = {});
  void finish();

 private:
  class Sink;
  std::unique_ptr<Sink> sink_;
};

}  // namespace cobeq::batch
