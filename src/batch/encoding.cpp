#include "encoding.hpp"

#include <fmt/core.h>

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

bool overlaps(const analysis::Field& field, uint32_t offset, uint32_t size) {
  return field.offset < offset + size && offset < field.offset + field.size;
}

[[noreturn]] void refuseToGuess(const std::string& one, const std::string& other) {
  throw Misfit{fmt::format(
      "its bytes do not tell whether it has {} or {}, and so it cannot be converted", one, other)};
}

/// `one` and `other` are what the two layouts make of the same record.
void requireSame(const std::optional<storage::Bytes>& one, const analysis::Layout& ofOne,
                 const std::optional<storage::Bytes>& other, const analysis::Layout& ofOther) {
  if (!one || !other || *one == *other) return;
  const auto at = static_cast<uint32_t>(std::ranges::mismatch(*one, *other).in1 - one->begin());
  const auto keyIn = [&](const analysis::Layout& layout) -> std::string {
    const auto part = std::ranges::find_if(
        layout.parts, [&](const analysis::Part& any) { return overlaps(any.field, at, 1); });
    return part != layout.parts.end() ? part->field.key : "FILLER";
  };
  refuseToGuess(keyIn(ofOne), keyIn(ofOther));
}

std::vector<const program::Place*> hiddenTextsOf(const program::Program& program,
                                                 const program::File& file,
                                                 const analysis::Shape& shape) {
  std::vector<const program::Place*> texts;
  for (const program::Place& place : program.places) {
    if (place.region != file.region || !place.item || !program.items[place.item].parent ||
        program.formats[program.items[place.item].format].category !=
            storage::Category::Alphanumeric)
      continue;
    const auto hasIt = [&](const analysis::Layout& layout) {
      return std::ranges::any_of(layout.parts, [&](const analysis::Part& part) {
        return part.field.offset <= place.offset &&
               place.offset + place.size <= part.field.offset + part.field.size &&
               analysis::isCharacters(program, part.field);
      });
    };
    if (std::ranges::none_of(shape.layouts, hasIt)) texts.push_back(&place);
  }
  return texts;
}

}  // namespace

std::vector<const analysis::Layout*> likeliestLayoutsOf(const program::Program& program,
                                                        const analysis::Shape& shape,
                                                        const analysis::Buffer& record) {
  if (record.layout || shape.layouts.size() == 1)
    return {&shape.layouts.at(record.layout.value_or(0))};
  std::vector<const analysis::Layout*> best;
  std::pair fewest(true, SIZE_MAX);
  for (const analysis::Layout& layout : shape.layouts) {
    const std::pair flaws(!layout.isPlain && layout.blank.size() < record.bytes.size(),
                          analysis::flawsOf(program, layout, record.bytes, record.isSet));
    if (flaws > fewest) continue;
    if (flaws < fewest) best.clear();
    fewest = flaws;
    best.push_back(&layout);
  }
  return best;
}

void requireSameText(const program::Program& program, const analysis::Layout& one,
                     const analysis::Layout& other) {
  for (const analysis::Part& left : one.parts) {
    for (const analysis::Part& right : other.parts) {
      if (overlaps(left.field, right.field.offset, right.field.size) &&
          analysis::isCharacters(program, left.field) !=
              analysis::isCharacters(program, right.field))
        refuseToGuess(left.field.key, right.field.key);
    }
  }
}

Recoder::Recoder(const analysis::Decision& decision, const JobFile& file)
    : decision_(decision),
      shape_(shapeOf(decision, file.id)),
      isSame_(file.form.codePage.name == decision.program->dialect().codePage.name &&
              !file.form.hasAsciiSigns) {
  if (isSame_) return;
  if (shape_ != nullptr)
    hiddenTexts_ = hiddenTextsOf(*decision.program, decision.program->files[file.id], *shape_);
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

/// Bytes that are no number may be the text that the program reads there.
void Recoder::refuseHiddenText(storage::ByteView own, const analysis::Layout& layout) const {
  const program::Program& program = *decision_.program;
  for (const program::Place* text : hiddenTexts_) {
    for (const analysis::Part& part : layout.parts) {
      const analysis::Field& field = part.field;
      if (!overlaps(field, text->offset, text->size) || field.offset + field.size > own.size() ||
          analysis::isCharacters(program, field))
        continue;
      const auto isKept = [&](uint8_t byte) { return out_.text[byte] == byte; };
      if (!std::ranges::all_of(own.substr(field.offset, field.size), isKept) &&
          analysis::flawsOf(program, {{part}, storage::Bytes(own)}, own, {}) > 0)
        refuseToGuess(field.key, program.items[text->item].name);
    }
  }
}

storage::Bytes Recoder::toFile(const analysis::Buffer& record) const {
  if (isSame_) return record.bytes;
  std::vector<const analysis::Layout*> layouts{nullptr};
  if (shape_ != nullptr) layouts = likeliestLayoutsOf(*decision_.program, *shape_, record);
  std::optional<storage::Bytes> bytes = recoded(record.bytes, layouts.front(), out_);
  if (!bytes) throw Misfit{"it has a character that the file's encoding lacks"};
  for (size_t at = 1; at < layouts.size(); ++at)
    requireSame(bytes, *layouts.front(), recoded(record.bytes, layouts[at], out_), *layouts[at]);
  if (shape_ != nullptr && std::ranges::count(record.isSet, false) == 0)
    refuseHiddenText(record.bytes, *layouts.front());
  return *std::move(bytes);
}

analysis::Buffer Recoder::fromFile(storage::Bytes bytes, std::optional<uint32_t> likely) const {
  if (isSame_) return {std::move(bytes)};
  const auto refuseCharacter = [] {
    return Misfit{"it has a character that the program's code page lacks"};
  };
  if (shape_ == nullptr || likely || shape_->layouts.size() == 1) {
    const analysis::Layout* layout =
        shape_ != nullptr ? &shape_->layouts.at(likely.value_or(0)) : nullptr;
    std::optional<storage::Bytes> own = recoded(bytes, layout, in_);
    if (!own) throw refuseCharacter();
    if (layout != nullptr && !likely) refuseHiddenText(*own, *layout);
    return {*std::move(own)};
  }
  std::vector<std::pair<storage::Bytes, const analysis::Layout*>> best;
  size_t fewest = SIZE_MAX;
  for (const analysis::Layout& layout : shape_->layouts) {
    std::optional<storage::Bytes> own = recoded(bytes, &layout, in_);
    if (!own) continue;
    const size_t flaws = analysis::flawsOf(*decision_.program, layout, *own, {});
    if (flaws > fewest) continue;
    if (flaws < fewest) best.clear();
    fewest = flaws;
    best.emplace_back(*std::move(own), &layout);
  }
  if (best.empty()) throw refuseCharacter();
  auto& [own, layout] = best.front();
  for (const auto& [other, ofOther] : best) requireSame(own, *layout, other, *ofOther);
  refuseHiddenText(own, *layout);
  analysis::Buffer record{std::move(own)};
  if (best.size() == 1 && layout->blank.size() >= record.bytes.size())
    record.layout = layout - shape_->layouts.data();
  return record;
}

}  // namespace cobeq::batch
