#include "encoding.hpp"

#include <algorithm>

#include "cobeq/analysis/records.hpp"
#include "cobeq/front/storage/numbers.hpp"

namespace cobeq::batch {
namespace {

constexpr int highValue = 0xFF;

/// The byte of a code page that stands at 0xFF in the other takes the place that HIGH-VALUE leaves.
std::array<int, 256> translationOf(const storage::CodePage& from, const storage::CodePage& to) {
  const auto byteFor = [&](int byte) {
    const auto* found = std::ranges::find(to.toUnicode, from.toUnicode[byte]);
    return found == to.toUnicode.end() ? -1 : static_cast<int>(found - to.toUnicode.begin());
  };
  std::array<int, 256> bytes{};
  for (int byte = 0; byte < highValue; ++byte)
    bytes[byte] = byteFor(byte) == highValue ? byteFor(highValue) : byteFor(byte);
  bytes[highValue] = highValue;
  return bytes;
}

uint8_t signedDigitIn(const FileForm& form, int digit, bool isNegative) {
  if (form.hasAsciiSigns) return (isNegative ? 'p' : '0') + digit;
  static const storage::Dialect ebcdic = storage::ibmDialect();
  static const storage::Dialect ascii = storage::gnuCobolDialect();
  return storage::overpunch(form.codePage.isEbcdic ? ebcdic : ascii, digit, isNegative);
}

std::optional<uint32_t> punchedByteOf(const storage::Format& format) {
  if (!format.isNumeric() || !format.isSigned) return std::nullopt;
  if (format.sign == storage::SignPosition::Leading) return 0;
  return format.sign == storage::SignPosition::Trailing ? std::optional(format.size - 1)
                                                        : std::nullopt;
}

}  // namespace

Recoder::Recoder(const analysis::Decision& decision, const JobFile& file)
    : decision_(decision),
      shape_(shapeOf(decision, file.id)),
      isSame_(file.form.codePage.name == decision.program->dialect().codePage.name &&
              !file.form.hasAsciiSigns) {
  if (isSame_) return;
  const storage::Dialect& dialect = decision.program->dialect();
  out_.signs = out_.text = translationOf(dialect.codePage, file.form.codePage);
  in_.signs = in_.text = translationOf(file.form.codePage, dialect.codePage);
  for (const bool isNegative : {false, true}) {
    for (int digit = 0; digit < 10; ++digit) {
      const uint8_t own = storage::overpunch(dialect, digit, isNegative);
      const uint8_t theirs = signedDigitIn(file.form, digit, isNegative);
      // A job that wants ASCII signs would not read the other kind, so that is no sign here.
      if (file.form.hasAsciiSigns) in_.signs[signedDigitIn({}, digit, isNegative)] = highValue;
      out_.signs[own] = theirs;
      in_.signs[theirs] = own;
    }
  }
}

std::optional<storage::Bytes> Recoder::recoded(storage::ByteView bytes,
                                               const analysis::Layout* layout,
                                               const Way& way) const {
  const program::Program& program = *decision_.program;
  std::vector<const Table*> tables(bytes.size(), &way.text);
  for (size_t at = 0; layout != nullptr && !layout->isPlain && at < layout->parts.size(); ++at) {
    const analysis::Field& field = layout->parts[at].field;
    if (field.offset >= bytes.size()) break;
    const size_t size = std::min<size_t>(field.size, bytes.size() - field.offset);
    if (!analysis::isCharacters(program, field)) {
      std::fill_n(tables.begin() + field.offset, size, nullptr);
    } else if (const auto sign = punchedByteOf(program.formats[field.format]);
               sign && *sign < size) {
      tables[field.offset + *sign] = &way.signs;
    }
  }
  storage::Bytes result(bytes);
  for (size_t at = 0; at < result.size(); ++at) {
    if (tables[at] == nullptr) continue;
    const int byte = (*tables[at])[static_cast<uint8_t>(result[at])];
    if (byte < 0) return std::nullopt;
    result[at] = static_cast<char>(byte);
  }
  return result;
}

std::optional<storage::Bytes> Recoder::toFile(const analysis::Buffer& record) const {
  if (isSame_) return record.bytes;
  if (shape_ == nullptr) return recoded(record.bytes, nullptr, out_);
  return recoded(record.bytes,
                 record.layout
                     ? &shape_->layouts.at(*record.layout)
                     : &analysis::layoutOf(decision_, *shape_, {}, record.bytes, record.isSet),
                 out_);
}

std::optional<storage::Bytes> Recoder::fromFile(storage::Bytes bytes,
                                                std::optional<uint32_t> likely) const {
  if (isSame_) return bytes;
  if (shape_ == nullptr) return recoded(bytes, nullptr, in_);
  if (likely || shape_->layouts.size() == 1)
    return recoded(bytes, &shape_->layouts.at(likely.value_or(0)), in_);
  std::optional<storage::Bytes> best;
  size_t fewest = SIZE_MAX;
  for (const analysis::Layout& layout : shape_->layouts) {
    std::optional<storage::Bytes> own = recoded(bytes, &layout, in_);
    const size_t flaws = own ? analysis::flawsOf(*decision_.program, layout, *own, {}) : SIZE_MAX;
    if (flaws >= fewest) continue;
    fewest = flaws;
    best = std::move(own);
  }
  return best;
}

}  // namespace cobeq::batch
