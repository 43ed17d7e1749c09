// Records that a copybook lays out: of fixed length, with RDWs, or as lines of text.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "cobeq/base/text.hpp"
#include "reconcile/views.hpp"
#include "records/records.hpp"
#include "records/streams.hpp"

namespace cobeq::replay {
namespace {

constexpr size_t rdwSize = 4;
constexpr int notInCodePage = -1;

/// From the file's characters to the program's. HIGH-VALUE is the same byte everywhere.
std::array<int, 256> translationOf(const storage::CodePage& from, const storage::CodePage& to) {
  std::array<int, 256> bytes{};
  for (size_t byte = 0; byte < 0xFF; ++byte) {
    const auto found = std::ranges::find(to.toUnicode, from.toUnicode[byte]) - to.toUnicode.begin();
    bytes[byte] = found < 0xFF ? static_cast<int>(found) : notInCodePage;
  }
  bytes[0xFF] = 0xFF;
  return bytes;
}

class LaidOutReader : public RecordReader {
 public:
  LaidOutReader(const Reading& reading, const RecordLayout& layout, const Columns& columns)
      : reading_(reading),
        layout_(layout),
        program_(*layout.program),
        columns_(columns),
        stream_(reading.file.path, reading.goesOn),
        translation_(translationOf(reading.codePage, program_.dialect().codePage)) {
    std::vector<std::string> names;
    for (const analysis::Field& field : layout_.fields) {
      const size_t at = names.size();
      const View* view = layout_.viewOf(at);
      names.push_back(view && view->isSpare && !reading.isOnlyCompared ? "" : field.key);
      if (reading.framing == Framing::Lines && !layout_.isCharacters(at) && !view) {
        throw InputError(
            {shownPath(reading.file.path)},
            fmt::format("{} is packed or binary, so the records cannot be lines", field.key),
            fmt::format("transfer the file in binary, and give {} fixed",
                        reading.file.formatOption));
      }
    }
    places_ = place(columns, names, {layout_.name});
    unused.insert(unused.end(), layout_.omissions.begin(), layout_.omissions.end());
    description = fmt::format(
        "{} in {}, laid out by {}",
        reading.framing == Framing::Fixed ? fmt::format("records of {} bytes", layout_.size)
        : reading.framing == Framing::Rdw ? "records with RDWs"
                                          : "lines",
        reading.codePage.isEbcdic ? "EBCDIC " + reading.codePage.name : "ASCII", layout_.name);
    advice_ =
        fmt::format("the file is read as {}; if it is not so, give {}, such as fixed:ascii or rdw",
                    description, reading.file.formatOption);
  }

  std::optional<RawRecord> next() override {
    if (reading_.framing == Framing::Lines) {
      std::optional<std::string> line = stream_.lineOrBlank();
      if (!line) return std::nullopt;
      line->resize(std::max<size_t>(trimTrailingSpaces(*line).size(), layout_.size), ' ');
      return RawRecord{++count_, {{}, stream_.lineNumber()}, std::move(*line)};
    }
    const size_t size = reading_.framing == Framing::Fixed ? layout_.size : sizeInRdw();
    std::string bytes = stream_.take(size == SIZE_MAX ? 0 : size);
    if (size == SIZE_MAX || stream_.wasStopped() ||
        (reading_.framing == Framing::Fixed && bytes.empty()))
      return std::nullopt;
    if (reading_.framing == Framing::Rdw && bytes.size() < size)
      failForRdw("the file ends inside it");
    return RawRecord{++count_, {}, std::move(bytes)};
  }

  Record decode(RawRecord raw) const override {
    Record record{raw.number, raw.row.line};
    const size_t size = sizeInUse(raw.bytes, record);
    const bool isPadded = reading_.framing != Framing::Rdw && raw.bytes.size() == layout_.size;
    if (!record.fault && raw.bytes.size() != size && !isPadded) {
      record.fault = plainFault(
          "", fmt::format("it has {} bytes, and its layout {}", raw.bytes.size(), size), advice_);
    }
    for (size_t at = 0; at < columns_.size() && !record.fault; ++at) {
      const std::optional<size_t>& field = places_[at];
      if (!field || layout_.fields[*field].offset + layout_.fields[*field].size > size) continue;
      formats::Value value = valueIn(raw.bytes, *field, columns_[at].name, record);
      // Before a call, an output's bytes are often no value yet.
      if (columns_[at].isKept && std::exchange(record.fault, std::nullopt)) continue;
      record.values.emplace_back(columns_[at].name, std::move(value));
    }
    if (!reading_.isOnlyCompared) return record;
    record.bytes = std::move(raw.bytes);
    record.bytes.resize(layout_.size);
    return record;
  }

 private:
  [[noreturn]] void failForRdw(const std::string& why) const {
    throw InputError(
        {name}, fmt::format("record {}, before byte {}: {}", count_ + 1, stream_.offset(), why),
        "transfer the file in binary with its RDWs and without BDWs, as `quote site rdw` does");
  }

  /// SIZE_MAX at the end of the file.
  size_t sizeInRdw() {
    const std::string word = stream_.take(rdwSize);
    if (word.empty() || stream_.wasStopped()) return SIZE_MAX;
    if (word.size() < rdwSize) failForRdw("the file ends inside its RDW");
    const size_t length = static_cast<uint8_t>(word[0]) << 8 | static_cast<uint8_t>(word[1]);
    if (length < rdwSize || word[2] != 0 || word[3] != 0)
      failForRdw("it does not start with the RDW of a whole record");
    return length - rdwSize;
  }

  /// Without the rows of an OCCURS DEPENDING table that its count leaves out.
  size_t sizeInUse(const std::string& bytes, Record& record) const {
    if (!layout_.count) return layout_.size;
    const analysis::Field& field = layout_.fields[*layout_.count];
    if (bytes.size() < layout_.tableOffset) return layout_.tableOffset;
    const formats::Value count = valueIn(bytes, *layout_.count, field.key, record);
    const auto* digits = count.as<formats::Number>();
    const Integer rows = digits != nullptr ? Integer::parse(digits->text).value_or(-1) : -1;
    const Integer size = rows * layout_.rowSize + layout_.tableOffset;
    if (rows >= 0 && size <= layout_.size) return size.toInt64();
    record.fault = {field.key, formats::toJsonLine(count) + " is no count of its table's rows",
                    advice_};
    return 0;
  }

  /// Nothing if the program's code page lacks one of them.
  std::optional<storage::Bytes> translated(storage::ByteView characters) const {
    storage::Bytes bytes(characters);
    for (char& byte : bytes) {
      const int own = translation_[static_cast<uint8_t>(byte)];
      if (own == notInCodePage) return std::nullopt;
      byte = static_cast<char>(own);
    }
    return bytes;
  }

  formats::Value valueIn(const std::string& all, size_t at, const std::string& column,
                         Record& record) const {
    const analysis::Field& field = layout_.fields[at];
    const storage::ByteView stored = storage::ByteView(all).substr(field.offset, field.size);
    const storage::Format& format = program_.formats[field.format];
    const bool isView = layout_.viewOf(at) != nullptr;
    const std::optional<storage::Bytes> bytes =
        layout_.isCharacters(at) ? translated(stored) : storage::Bytes(stored);
    if (!bytes && !isView && !(reading_.isOnlyCompared && isInView(layout_, at)))
      record.fault = {column, "it has a character that the program's code page lacks", advice_};
    formats::Value value = bytes ? analysis::decode(program_, field, *bytes) : formats::hex(stored);
    // In a record of another type they are most likely text, which is the same in any code page.
    if (isView && !layout_.isCharacters(at) && value.as<formats::Object>() != nullptr &&
        reading_.isOnlyCompared)
      value = formats::hex(translated(stored).value_or(storage::Bytes(stored)));
    if (reading_.refusesInvalidNumbers && format.isNumeric() &&
        value.as<formats::Object>() != nullptr) {
      record.fault = {
          column,
          fmt::format("the bytes {} are no number of PIC {}", toHex(stored), format.picture),
          advice_};
    }
    return value;
  }

  Reading reading_;
  const RecordLayout& layout_;
  const program::Program& program_;
  Columns columns_;
  ByteStream stream_;
  std::array<int, 256> translation_;
  std::vector<std::optional<size_t>> places_;
  std::string advice_;
};

}  // namespace

std::unique_ptr<RecordReader> openLaidOut(const Reading& reading, const RecordLayout& layout,
                                          const Columns& columns) {
  return std::make_unique<LaidOutReader>(reading, layout, columns);
}

std::vector<Sighting> sightingsInLayout(const RecordLayout& layout) {
  std::vector<Sighting> sightings;
  for (const analysis::Field& field : layout.fields) {
    const storage::Format& format = layout.program->formats[field.format];
    // Only some of the records have an amount there, so its sum means nothing.
    const bool isView = layout.viewOf(sightings.size()) != nullptr;
    const bool isNumber = format.isNumeric() || format.category == storage::Category::Float;
    sightings.push_back({field.key, isNumber ? Sighting::Form::Number : Sighting::Form::Text, true,
                         format.isNumeric() && format.scale > 0 && !isView});
  }
  return sightings;
}

}  // namespace cobeq::replay
