// Reading and writing a file's records in its form.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "cobeq/base/large_files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/batch/files.hpp"
#include "csv_records.hpp"
#include "encoding.hpp"

namespace cobeq::batch {
namespace {

namespace fs = std::filesystem;
using program::Organization;
using storage::Bytes;

constexpr size_t rdwSize = 4;
constexpr size_t longestAfterRdw = 0xFFFF - rdwSize;
/// A relative file's empty slots take room, so a stray number must not fill the disk.
constexpr uint64_t longestGap = uint64_t{1} << 28;
/// Far more than any record with its trailing spaces.
constexpr size_t spareOfLine = size_t{1} << 16;

}  // namespace

class RecordReader::Source {
 public:
  Source(const analysis::Decision& decision, const JobFile& file, const fs::path& path)
      : file_(file),
        described_(decision.program->files[file.id]),
        shape_(shapeOf(decision, file.id)),
        name_(path.string()),
        recoder_(decision, file),
        stream_(path, std::ios::binary) {
    if (!stream_ || fs::is_directory(path))
      throw InputError({name_}, "cannot read the file", "check the path and its permissions");
    if (file.form.framing == Framing::Lines || file.form.framing == Framing::Csv)
      skipByteOrderMark();
    if (file.form.framing != Framing::Csv || shape_ == nullptr) return;
    if ((stream_ >> std::ws).peek() == EOF) return;
    columns_.emplace(decision, file.id);
    csv_.emplace(path, columns_->names());
    places_ = columns_->placesIn(*csv_);
  }

  std::optional<Record> next(std::optional<uint32_t> likely) {
    if (csv_ && columns_) {
      const std::optional<CsvRow> row = csv_->nextOfAll();
      if (!row) return std::nullopt;
      return Record{columns_->recordIn(*csv_, places_, *row, likely)};
    }
    Record record;
    std::optional<Bytes> bytes = framed();
    const bool isRelative = described_.organization == Organization::Relative;
    while (isRelative && bytes && looksLikeEmptySlot(*bytes)) bytes = framed();
    if (stream_.bad()) fail("it cannot be read");
    if (!bytes) return std::nullopt;
    if (file_.form.framing == Framing::Lines) padLine(*bytes, record.advance, likely);
    try {
      record.buffer = recoder_.fromFile(*std::move(bytes), likely);
    } catch (const Misfit& misfit) {
      fail(misfit.why);
    }
    if (isRelative) record.buffer.number = count_;
    return record;
  }

 private:
  [[noreturn]] void fail(const std::string& why) const {
    throw InputError({name_}, fmt::format("record {}: {}", count_, why),
                     fmt::format("{} is read as {}; [decision.files] can choose another form",
                                 file_.key, nameOf(file_.form)));
  }

  [[noreturn]] void failForLength(size_t size) const {
    fail(fmt::format("it has {} bytes, and a record at most {}", size, described_.longest));
  }

  void skipByteOrderMark() {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    std::string start(mark.size(), '\0');
    if (stream_.read(start.data(), std::ssize(start)) && start == mark) return;
    stream_.clear();
    stream_.seekg(0);
  }

  Bytes take(size_t size) {
    Bytes bytes(size, '\0');
    stream_.read(bytes.data(), static_cast<std::streamsize>(size));
    if (static_cast<size_t>(stream_.gcount()) < size)
      fail(fmt::format("the file ends after {} of its {} bytes", stream_.gcount(), size));
    return bytes;
  }

  std::optional<Bytes> framed() {
    if (stream_.peek() == EOF) return std::nullopt;
    ++count_;
    if (file_.form.framing == Framing::Fixed) return take(std::max(described_.longest, 1U));
    if (file_.form.framing != Framing::Rdw) return line();
    const Bytes word = take(rdwSize);
    const size_t length = static_cast<uint8_t>(word[0]) << 8 | static_cast<uint8_t>(word[1]);
    if (length < rdwSize || word[2] != 0 || word[3] != 0) fail("it does not start with an RDW");
    if (length - rdwSize > described_.longest) failForLength(length - rdwSize);
    return take(length - rdwSize);
  }

  /// Without LF or CRLF, or the Ctrl-Z that ends a file.
  std::optional<Bytes> line() {
    line_.resize(described_.longest + spareOfLine);
    stream_.getline(line_.data(), static_cast<std::streamsize>(line_.size()));
    if (stream_.fail()) fail("this line has no end");
    std::string_view text(line_.data(), stream_.gcount() - (stream_.eof() ? 0 : 1));
    if (text.ends_with('\r')) text.remove_suffix(1);
    if (text == "\x1A" && stream_.peek() == EOF) return std::nullopt;
    return Bytes(text);
  }

  void padLine(Bytes& text, analysis::Advance& advance, std::optional<uint32_t> likely) const {
    if (file_.isPrinted && (text.starts_with('\f') || text.starts_with('\r'))) {
      advance = {.lines = 0, .toPage = text.front() == '\f'};
      text.erase(0, 1);
    }
    size_t size = described_.longest;
    if (shape_ != nullptr && shape_->keepsLength) {
      size = text.size();
    } else if (shape_ != nullptr && likely && described_.shortest != described_.longest) {
      size = shape_->layouts.at(*likely).blank.size();
    }
    text.resize(std::max(size, trimTrailingSpaces(text).size()), ' ');
    if (text.size() > described_.longest) failForLength(text.size());
  }

  const JobFile& file_;
  const program::File& described_;
  const analysis::Shape* shape_;
  std::string name_;
  Recoder recoder_;
  std::ifstream stream_;
  std::string line_;
  uint64_t count_ = 0;
  std::optional<CsvColumns> columns_;
  std::optional<CsvReader> csv_;
  std::vector<size_t> places_;
};

class RecordWriter::Sink {
 public:
  Sink(const analysis::Decision& decision, const JobFile& file, const fs::path& path)
      : file_(file),
        described_(decision.program->files[file.id]),
        position_{path.string()},
        recoder_(decision, file),
        draft_(path) {
    if (file.form.framing != Framing::Csv || shapeOf(decision, file.id) == nullptr) return;
    draft_.append(columns_.emplace(decision, file.id).header());
  }

  void write(const analysis::Buffer& record, const analysis::Advance& advance) {
    ++written_;
    try {
      columns_ ? draft_.append(columns_->rowOf(record)) : frame(record, advance);
    } catch (const Misfit& misfit) {
      const Organization organization = described_.organization;
      throw InputError(
          position_,
          fmt::format("record {}{}: {}",
                      organization == Organization::Relative ? record.number : written_,
                      organization == Organization::Indexed ? " in key order" : "", misfit.why));
    }
  }

  void finish() { draft_.commit(true); }

 private:
  void frame(const analysis::Buffer& record, const analysis::Advance& advance) {
    Bytes bytes = recoder_.toFile(record);
    if (described_.organization == Organization::Relative) {
      if (looksLikeEmptySlot(bytes)) fail("a record of all zero bytes, which is an empty slot");
      const uint64_t gap = record.number - std::min(record.number, count_ + 1);
      if (gap * described_.longest > longestGap) fail("so high a record number");
      for (uint64_t slot = 0; slot < gap; ++slot) append({}, '\0');
    }
    if (file_.isPrinted) draft_.append(carriage_.leadOf(advance));
    const bool isTrimmed =
        file_.isPrinted || described_.organization == Organization::LineSequential;
    if (isTrimmed && file_.form.framing == Framing::Lines)
      bytes.resize(trimTrailingSpaces(bytes).size());
    append(std::move(bytes), static_cast<char>(file_.form.codePage.of(' ')));
  }

  [[noreturn]] void fail(std::string_view what) const {
    throw Misfit{fmt::format("the form {} cannot hold {}", nameOf(file_.form), what)};
  }

  void append(Bytes bytes, char padding) {
    ++count_;
    if (file_.form.framing == Framing::Fixed) {
      if (bytes.size() > described_.longest) fail("a record of another length");
      bytes.resize(described_.longest, padding);
    } else if (file_.form.framing == Framing::Rdw) {
      if (bytes.size() > longestAfterRdw) fail("so long a record");
      const size_t length = bytes.size() + rdwSize;
      bytes.insert(0, {static_cast<char>(length >> 8), static_cast<char>(length), '\0', '\0'});
    } else {
      if (bytes.find_first_of("\n\r") != Bytes::npos) fail("a line end inside a record");
      bytes += '\n';
    }
    draft_.append(bytes);
  }

  const JobFile& file_;
  const program::File& described_;
  Position position_;
  Recoder recoder_;
  DraftFile draft_;
  analysis::Carriage carriage_;
  uint64_t written_ = 0;
  uint64_t count_ = 0;  ///< With the empty slots.
  std::optional<CsvColumns> columns_;
};

RecordReader::RecordReader(const analysis::Decision& decision, const JobFile& file,
                           const fs::path& path)
    : source_(std::make_unique<Source>(decision, file, path)) {}
RecordReader::~RecordReader() = default;

std::optional<Record> RecordReader::next(std::optional<uint32_t> likely) {
  return source_->next(likely);
}

RecordWriter::RecordWriter(const analysis::Decision& decision, const JobFile& file,
                           const fs::path& path)
    : sink_(std::make_unique<Sink>(decision, file, path)) {}
RecordWriter::~RecordWriter() = default;

void RecordWriter::write(const analysis::Buffer& record, const analysis::Advance& advance) {
  sink_->write(record, advance);
}

void RecordWriter::finish() { sink_->finish(); }

}  // namespace cobeq::batch
