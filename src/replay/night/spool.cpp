#include "night/spool.hpp"

#include <cstring>

#include "cobeq/base/interruption.hpp"
#include "cobeq/base/large_files.hpp"
#include "cobeq/base/text.hpp"
#include "records/streams.hpp"

namespace cobeq::replay {
namespace {

/// Stands before a record's bytes, and their `unset`.
struct RecordHead {
  uint64_t number = 0;
  uint32_t size = 0;
  uint32_t writer = 0;
  uint32_t layout = 0;
  uint16_t hasUnset = 0;
  uint16_t start = 0;

  size_t packedSize() const { return sizeof(RecordHead) + size_t{size} * (hasUnset != 0 ? 2 : 1); }
};

RecordHead headOf(std::string_view packed) {
  RecordHead head;
  std::memcpy(&head, packed.data(), sizeof head);
  return head;
}

}  // namespace

void packRecord(const NightRecord& record, std::string& packed) {
  const RecordHead head{record.number,
                        static_cast<uint32_t>(record.bytes.size()),
                        record.writer.index,
                        record.layout.value_or(UINT32_MAX),
                        static_cast<uint16_t>(record.unset.empty() ? 0 : 1),
                        static_cast<uint8_t>(record.start)};
  packed.append(reinterpret_cast<const char*>(&head), sizeof head);
  packed.append(record.bytes).append(record.unset);
}

void unpackRecord(std::string_view packed, NightRecord& record) {
  const RecordHead head = headOf(packed);
  record.bytes = packed.substr(sizeof head, head.size);
  record.unset = packed.substr(sizeof head + head.size);
  record.writer = program::RequestId(head.writer);
  record.layout = head.layout != UINT32_MAX ? std::optional(head.layout) : std::nullopt;
  record.number = head.number;
  record.start = static_cast<char>(head.start);
}

NightRecords recordsIn(const analysis::Decision& decision, const batch::JobFile& file,
                       const std::filesystem::path& path, const std::string& advice,
                       bool hidesValues) {
  return [&decision, &file, path, advice, hidesValues,
          reader = std::shared_ptr<batch::RecordReader>()](NightRecord& record) mutable {
    std::optional<batch::Record> next;
    try {
      if (!reader) reader = std::make_shared<batch::RecordReader>(decision, file, path);
      next = reader->next(record.layout);
    } catch (const InputError& error) {
      const Diagnostic& own = error.diagnostics().front();
      const bool mayQuote = hidesValues && file.form.framing == batch::Framing::Csv;
      throw InputError(own.position, mayQuote ? "this row is no record" : own.message,
                       file.key + " is read as " + nameOf(file.form) + "; " + advice);
    }
    if (!next) return false;
    record.bytes = std::move(next->buffer.bytes);
    record.unset.clear();
    record.writer = {};
    record.layout = next->buffer.layout;
    record.number = next->buffer.number;
    record.start = next->advance.toPage ? '\f' : next->advance.lines == 0 ? '\r' : '\0';
    return true;
  };
}

NightRecords linesIn(const std::filesystem::path& path) {
  return [stream = std::make_shared<ByteStream>(path, nullptr)](NightRecord& record) {
    std::optional<std::string> line = stream->lineOrBlank();
    if (!line) return false;
    if (std::ranges::any_of(*line, [](uint8_t byte) { return byte >= 0x80; }))
      line = convertEncoding(*line, "UTF-8", "ISO-8859-1").value_or(*line);
    record = {*std::move(line)};
    return true;
  };
}

analysis::Buffer bufferOf(const NightRecord& record) {
  analysis::Buffer buffer{.bytes = record.bytes, .layout = record.layout, .number = record.number};
  for (const char flag : record.unset) buffer.isSet.push_back(flag == 0);
  return buffer;
}

void writeRecords(const analysis::Decision& decision, const batch::JobFile& file,
                  const std::filesystem::path& path, const NightRecords& records) {
  batch::RecordWriter writer(decision, file, path);
  for (NightRecord record; records(record); record.layout.reset()) {
    checkInterruption();
    writer.write(bufferOf(record),
                 {.lines = record.start == '\r' ? 0U : 1U, .toPage = record.start == '\f'});
  }
  writer.finish();
}

void copyLines(const std::filesystem::path& from, const std::filesystem::path& to) {
  ByteStream source(from, nullptr);
  DraftFile draft(to);
  while (const std::optional<std::string> line = source.lineOrBlank()) draft.append(*line + "\n");
  draft.commit();
}

void checkInterruption() {
  if (Interruption::hasCome())
    throw InputError({}, "the night was interrupted", "its run is unfinished until you repeat it");
}

Spool::Spool(std::filesystem::path path) : path_(std::move(path)) { clear(); }

void Spool::check(const std::ios& stream) const {
  if (stream) return;
  throw InputError({path_.parent_path().string()},
                   "cannot use a scratch file: " + std::generic_category().message(errno),
                   "set TMPDIR to a folder with room for a copy of the files");
}

void Spool::clear() {
  writer_ = std::ofstream(path_, std::ios::binary);
  check(writer_);
  size_ = 0;
  hasReplaced_ = false;
}

void Spool::append(const NightRecord& record) {
  if (std::exchange(hasReplaced_, false)) writer_.seekp(0, std::ios::end);
  packed_.clear();
  packRecord(record, packed_);
  check(writer_.write(packed_.data(), std::ssize(packed_)));
  size_ += packed_.size();
}

void Spool::rewind() {
  check(writer_.flush());
  reader_ = std::ifstream(path_, std::ios::binary);
  check(reader_);
  nextRead_ = 0;
}

bool Spool::read(NightRecord& record) {
  constexpr size_t headSize = sizeof(RecordHead);
  if (nextRead_ == size_) return false;
  packed_.resize(headSize);
  check(reader_.read(packed_.data(), headSize));
  packed_.resize(headOf(packed_).packedSize());
  check(reader_.read(packed_.data() + headSize, std::ssize(packed_) - std::streamsize{headSize}));
  lastRead_ = std::exchange(nextRead_, nextRead_ + packed_.size());
  unpackRecord(packed_, record);
  return true;
}

void Spool::replace(const NightRecord& record) {
  packed_.clear();
  packRecord(record, packed_);
  hasReplaced_ = true;
  check(writer_.seekp(static_cast<std::streamoff>(lastRead_))
            .write(packed_.data(), std::ssize(packed_)));
}

NightRecords Spool::records() {
  rewind();
  return [this](NightRecord& record) { return read(record); };
}

}  // namespace cobeq::replay
