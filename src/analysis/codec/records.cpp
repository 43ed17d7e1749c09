#include "codec/records.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/analysis/records.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/dialect.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "interface/views.hpp"

namespace cobeq::analysis {
namespace {

using formats::Object;
using formats::Value;
using program::Program;
using storage::Bytes;
using storage::ByteView;

char spaceOf(const Program& program) {
  return static_cast<char>(program.dialect().codePage.of(' '));
}

bool isNull(const Value& value) { return value.as<std::monostate>() != nullptr; }

/// Null for a value that stands for the whole.
const Object* fieldsOf(const Value& value) {
  return hexDigitsOf(value) || value.member("$text") ? nullptr : value.as<Object>();
}

const Part* partNamed(const Layout& layout, const std::string& key) {
  auto found = std::ranges::find(
      layout.parts, key, [](const Part& part) -> const std::string& { return part.field.key; });
  if (found == layout.parts.end()) {
    const std::string upper = upperCase(key);
    found = std::ranges::find_if(layout.parts, [&](const Part& part) {
      return part.field.key == upper || part.field.reference == upper;
    });
  }
  return found != layout.parts.end() ? &*found : nullptr;
}

std::pair<const Layout*, const Part*> partNamed(const Shape& shape, const std::string& key) {
  for (const Layout& layout : shape.layouts) {
    if (const Part* part = partNamed(layout, key)) return {&layout, part};
  }
  return {};
}

bool isIgnored(const Shape& shape, const std::string& key) {
  if (key == "$key" || key == "$verb" || key == "$length") return true;
  return std::ranges::count(shape.unread, upperCase(key)) > 0 &&
         partNamed(shape, key).second == nullptr;
}

[[noreturn]] void refuseField(const Shape& shape, const std::string& key, const std::string& path) {
  std::vector<std::string> keys;
  for (const Layout& layout : shape.layouts) {
    for (const Part& part : layout.parts) keys.push_back(part.field.key);
  }
  throw Refusal{path + ": " + unknownName("field", key, std::move(keys))};
}

[[noreturn]] void refuseFields(const Shape& shape, const Object& fields, const std::string& path) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : fields) {
    if (isIgnored(shape, key)) continue;
    if (partNamed(shape, key).second == nullptr) refuseField(shape, key, path);
    const auto hasKey = [&key = key](const Layout& one) { return partNamed(one, key) != nullptr; };
    if (!std::ranges::all_of(shape.layouts, hasKey)) keys.push_back(key);
  }
  throw Refusal{fmt::format("{}: {} are fields of different layouts; give those of one", path,
                            join(keys, ", "))};
}

Bytes encoded(const Program& program, const Shape& shape, Field field, const Value& value,
              std::string path) {
  if (shape.isMap && isNull(value)) return Bytes(field.size, '\0');
  field.key = std::move(path);
  auto bytes = encode(program, field, value);
  if (auto* error = std::get_if<FieldError>(&bytes)) throw Refusal{std::move(error->message)};
  return std::get<Bytes>(std::move(bytes));
}

size_t longestOf(const Shape& shape) {
  size_t longest = 0;
  for (const Layout& layout : shape.layouts) longest = std::max(longest, layout.blank.size());
  return longest;
}

size_t roomOf(const Shape& shape) {
  return std::max<size_t>(longestOf(shape), shape.takesMore ? longestMessage : 0);
}

/// A string or `{"hex": ...}` for all the bytes of a record.
Bytes rawBytes(const Program& program, const Value& value, size_t room, const std::string& path) {
  const std::string* digits = hexDigitsOf(value);
  const auto* text = value.as<std::string>();
  if (digits == nullptr && text == nullptr) {
    throw Refusal{fmt::format("{}: {} is neither a string nor an object of fields", path,
                              formats::toJsonLine(value))};
  }
  const storage::CodePage& codePage = program.dialect().codePage;
  std::optional<Bytes> bytes = digits != nullptr ? fromHex(*digits) : codePage.encode(*text);
  if (!bytes) {
    throw Refusal{digits != nullptr ? path + ": the hex digits are not whole bytes"
                                    : path + ": a character is not in code page " + codePage.name};
  }
  if (bytes->find_first_not_of(spaceOf(program), room) != Bytes::npos) {
    throw Refusal{
        fmt::format("{}: {} bytes are more than the {} that it holds", path, bytes->size(), room)};
  }
  bytes->resize(std::min(bytes->size(), room));
  return *std::move(bytes);
}

Buffer plainBuffer(const Program& program, const Shape& shape, const Value& value,
                   const std::string& path) {
  const Layout& first = shape.layouts.front();
  if (first.isVarchar && hexDigitsOf(value) == nullptr) {
    const Field& length = first.parts.front().field;
    const Bytes text = rawBytes(program, value, first.parts.back().field.size, path);
    Bytes bytes = encoded(program, shape, length, formats::number(text.size()), path) + text;
    bytes.resize(first.blank.size(), spaceOf(program));
    return {.bytes = std::move(bytes), .layout = 0};
  }
  if (first.isPlain && shape.form == Form::Scalar &&
      program.formats[first.parts.front().field.format].category !=
          storage::Category::Alphanumeric) {
    return {.bytes = encoded(program, shape, first.parts.front().field, value, path), .layout = 0};
  }
  if (first.isPlain && value.as<std::string>() == nullptr && hexDigitsOf(value) == nullptr) {
    throw Refusal{fmt::format("{}: {} is not a string", path, formats::toJsonLine(value))};
  }
  Buffer buffer{rawBytes(program, value, roomOf(shape), path)};
  if (!shape.keepsLength) {
    const size_t used = buffer.bytes.find_last_not_of(spaceOf(program)) + 1;
    buffer.bytes.resize(std::max(longestOf(shape), used), spaceOf(program));
  }
  if (shape.layouts.size() == 1) buffer.layout = 0;
  return buffer;
}

/// The string that a VARCHAR holds; nothing if its length is wrong, or more than that is stored.
std::optional<Value> varcharValue(const Program& program, const Layout& layout,
                                  const Buffer& buffer, bool isGiven) {
  const Field& count = layout.parts.front().field;
  if (buffer.bytes.size() != layout.blank.size() || !isAllSet(buffer, 0, count.size)) return {};
  const Integer length = storage::decodeNumber(program.formats[count.format], program.dialect(),
                                               ByteView(buffer.bytes).substr(0, count.size))
                             .units;
  if (length < 0 || length > layout.parts.back().field.size) return {};
  const auto size = static_cast<uint32_t>(length.toInt64());
  if (!isAllSet(buffer, count.size, size)) return {};
  if (isGiven &&
      buffer.bytes.find_first_not_of(spaceOf(program), count.size + size) != Bytes::npos) {
    return {};
  }
  Value text = lineValue(program.dialect().codePage, buffer.bytes.substr(count.size, size), false);
  return text.as<std::string>() != nullptr ? std::optional(std::move(text)) : std::nullopt;
}

/// Converts the characters among bytes that start at `offset` of the layout.
Value hexInLatin1(const Program& program, const Layout& layout, uint32_t offset, const Value& value,
                  const storage::CodePage& codePage) {
  const std::string* digits = hexDigitsOf(value);
  const std::optional<Bytes> bytes = digits != nullptr ? fromHex(*digits) : std::nullopt;
  if (!bytes) return value;
  Bytes converted = storage::toLatin1(codePage, *bytes);
  for (const Part& part : layout.parts) {
    const Field& field = part.field;
    if (field.offset < offset || field.offset - offset >= bytes->size()) continue;
    if (isCharacters(program, field)) continue;
    bytes->copy(&converted[field.offset - offset], field.size, field.offset - offset);
  }
  return formats::hex(converted);
}

/// Any bytes are a binary number, but text is seldom one that fits its PICTURE.
size_t flawsOfNumber(const Program& program, const storage::Format& format, ByteView bytes) {
  const auto number = storage::decodeNumber(format, program.dialect(), bytes);
  if (!number.valid) return 2;
  return format.isBinary() && !format.fillsBytes &&
                 static_cast<int>(number.units.digitCount()) > static_cast<int>(format.digits)
             ? 1
             : 0;
}

}  // namespace

size_t flawsOf(const Program& program, const Layout& layout, ByteView bytes,
               const std::vector<bool>& isSet) {
  size_t flaws = layout.blank.size() == bytes.size() ? 0 : 2;
  for (const Part& part : layout.parts) {
    const Field& field = part.field;
    if (field.offset >= bytes.size()) break;
    const ByteView held = bytes.substr(field.offset, field.size);
    if (!isSet.empty()) {
      const auto first = isSet.begin() + field.offset;
      const size_t set = std::count(first, first + static_cast<std::ptrdiff_t>(held.size()), true);
      // What is set of it would be left out with the rest.
      if (set < held.size()) {
        flaws += set > 0 ? 2 : 0;
        continue;
      }
    }
    const storage::Format& format = program.formats[field.format];
    if (format.isNumeric()) {
      flaws += held.size() == field.size ? flawsOfNumber(program, format, held) : 2;
    } else if (held.find_first_not_of(held.front()) != ByteView::npos) {
      const auto isBelowSpace = [&](uint8_t byte) {
        return program.dialect().codePage.toUnicode[byte] < ' ';
      };
      flaws += std::ranges::any_of(held, isBelowSpace) ? 2 : part.isFiller ? 1 : 0;
    }
  }
  return flaws;
}

bool isCharacters(const Program& program, const Field& field) {
  return program.formats[field.format].usage == storage::Usage::Display &&
         (!field.item || isDisplay(program, field.item));
}

std::optional<Buffer> recordFrom(const Program& program, const Shape& shape, const Value& value) {
  try {
    return bufferOf(program, shape, value, {});
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

std::string unknownName(std::string_view what, const std::string& name,
                        std::vector<std::string> names) {
  constexpr size_t listed = 8;
  if (const auto nearest = nearestName(name, names)) {
    return fmt::format("unknown {} {}; did you mean {}?", what, name, *nearest);
  }
  if (names.empty()) return fmt::format("unknown {} {}; there are none", what, name);
  const bool hasMore = names.size() > listed;
  names.resize(std::min(names.size(), listed));
  return fmt::format("unknown {} {}; use one of {}{}", what, name, join(names, ", "),
                     hasMore ? ", ..." : "");
}

int wholeNumberIn(const Value& value, int least, int most, const std::string& what) {
  const auto* number = value.as<formats::Number>();
  const auto whole = number != nullptr ? parseInteger<int>(number->text) : std::nullopt;
  if (whole && *whole >= least && *whole <= most) return *whole;
  throw Refusal{fmt::format("{} is {}, and not a whole number from {} to {}", what,
                            formats::toJsonLine(value), least, most)};
}

const Layout* layoutNamedBy(const Shape& shape, const Value& value) {
  const Object* fields = fieldsOf(value);
  if (fields == nullptr) return nullptr;
  const Layout* first = nullptr;
  for (const Layout& layout : shape.layouts) {
    if (layout.isPlain) continue;
    std::ptrdiff_t named = 0;
    const bool hasAll = std::ranges::all_of(*fields, [&](const auto& member) {
      const Part* part = partNamed(layout, member.first);
      if (part != nullptr && !part->isFiller) ++named;
      return part != nullptr || isIgnored(shape, member.first);
    });
    if (!hasAll) continue;
    if (named == std::ranges::count(layout.parts, false, &Part::isFiller)) return &layout;
    if (first == nullptr) first = &layout;
  }
  return first;
}

Buffer bufferOf(const Program& program, const Shape& shape, const Value& value,
                const std::string& path) {
  const Object* fields = fieldsOf(value);
  if (fields == nullptr || shape.form != Form::Record) {
    const Value* text = value.member("$text");
    return plainBuffer(program, shape, text != nullptr ? *text : value, path);
  }
  const Layout* layout = layoutNamedBy(shape, value);
  if (layout == nullptr) refuseFields(shape, *fields, path);
  Buffer buffer{.bytes = layout->blank, .layout = layout - shape.layouts.data()};
  for (const auto& [key, one] : *fields) {
    const Part* part = partNamed(*layout, key);
    if (part == nullptr) continue;
    buffer.bytes.replace(
        part->field.offset, part->field.size,
        encoded(program, shape, part->field, one, fmt::format("{}.{}", path, key)));
  }
  if (const Value* length = find(*fields, "$length")) {
    buffer.bytes.resize(
        wholeNumberIn(*length, 0, static_cast<int>(roomOf(shape)), path + ": $length"),
        spaceOf(program));
  }
  return buffer;
}

std::vector<Piece> piecesOf(const Program& program, const Shape& shape, uint32_t member,
                            const Value& value, const std::string& path) {
  const Object* fields = fieldsOf(value);
  if (fields == nullptr || shape.form != Form::Record) {
    return {{member, 0, plainBuffer(program, shape, value, path)}};
  }
  std::vector<Piece> pieces;
  const Layout* common = layoutNamedBy(shape, value);
  for (const auto& [key, one] : *fields) {
    if (isIgnored(shape, key)) continue;
    const auto [layout, part] =
        common != nullptr ? std::pair(common, partNamed(*common, key)) : partNamed(shape, key);
    if (part == nullptr) refuseField(shape, key, path);
    pieces.push_back(
        {member,
         part->field.offset,
         {.bytes = encoded(program, shape, part->field, one, fmt::format("{}.{}", path, key)),
          .layout = layout - shape.layouts.data()}});
  }
  return pieces;
}

const Layout& layoutOf(const Decision& decision, const Shape& shape,
                       std::span<const uint32_t> candidates, ByteView bytes,
                       const std::vector<bool>& isSet) {
  const auto holds = [&](const Layout& layout) {
    return layout.isPlain || layout.blank.size() >= bytes.size();
  };
  if (shape.layouts.size() == 1) return shape.layouts.front();
  if (candidates.size() == 1 && holds(shape.layouts[candidates.front()])) {
    return shape.layouts[candidates.front()];
  }
  const Layout* best = &shape.layouts.front();
  std::tuple<bool, bool, size_t> fewest{true, true, SIZE_MAX};
  for (uint32_t at = 0; at < shape.layouts.size(); ++at) {
    const Layout& layout = shape.layouts[at];
    const bool isOther = !candidates.empty() && std::ranges::count(candidates, at) == 0;
    const std::tuple flaws(!holds(layout), isOther,
                           flawsOf(*decision.program, layout, bytes, isSet));
    if (flaws >= fewest) continue;
    fewest = flaws;
    best = &layout;
  }
  return *best;
}

const Layout& layoutFor(const Decision& decision, const Shape& shape, const Buffer& buffer,
                        std::span<const uint32_t> candidates) {
  if (buffer.layout && *buffer.layout < shape.layouts.size()) {
    const Layout& own = shape.layouts[*buffer.layout];
    if (own.blank.size() >= buffer.bytes.size()) return own;
  }
  return layoutOf(decision, shape, candidates, buffer.bytes, buffer.isSet);
}

bool isAllSet(const Buffer& buffer, uint32_t offset, uint32_t size) {
  const auto at = [&](size_t position) {
    return buffer.isSet.begin() +
           static_cast<std::ptrdiff_t>(std::min(position, buffer.isSet.size()));
  };
  return std::find(at(offset), at(size_t{offset} + size), false) == at(size_t{offset} + size);
}

Value lineValue(const storage::CodePage& codePage, ByteView bytes, bool trims) {
  const auto isControlByte = [&](uint8_t byte) { return isControl(codePage.toUnicode[byte]); };
  if (std::ranges::any_of(bytes, isControlByte)) return formats::hex(bytes);
  const std::string text = codePage.decode(bytes);
  return formats::text(trims ? std::string(trimTrailingSpaces(text)) : text);
}

Value valueOf(const Program& program, const Shape& shape, const Part& part, ByteView bytes) {
  const bool isText = !program.formats[part.field.format].isNumeric();
  if (shape.isMap && isText && bytes.find_first_not_of('\0') == ByteView::npos) return {};
  return decode(program, part.field, bytes);
}

Value valueOf(const Program& program, const Shape& shape, const Layout& layout,
              const Buffer& buffer, bool isGiven, std::vector<std::string>& unset) {
  const ByteView bytes = buffer.bytes;
  if (layout.isVarchar) {
    if (std::optional<Value> text = varcharValue(program, layout, buffer, isGiven)) return *text;
  }
  if (layout.isPlain) {
    const Field& field = layout.parts.front().field;
    const bool isText = program.formats[field.format].category == storage::Category::Alphanumeric;
    if (!isText)
      return bytes.size() == field.size ? decode(program, field, bytes) : formats::hex(bytes);
    // HIGH-VALUE is a letter in Latin-1, which only a printed line can mean it as.
    if ((isGiven || shape.form != Form::Line) && bytes.find('\xFF') != ByteView::npos) {
      return formats::hex(bytes);
    }
    return lineValue(program.dialect().codePage, bytes, !shape.keepsLength);
  }
  if (bytes.size() > layout.blank.size()) return formats::hex(bytes);
  Bytes whole = layout.blank;
  whole.replace(0, bytes.size(), bytes);
  Object fields;
  fields.reserve(layout.parts.size());
  if (bytes.size() < whole.size()) fields.emplace_back("$length", formats::number(bytes.size()));
  for (const Part& part : layout.parts) {
    const Field& field = part.field;
    if (field.offset >= bytes.size()) break;
    const ByteView held = ByteView(whole).substr(field.offset, field.size);
    if (!isAllSet(buffer, field.offset, field.size)) {
      unset.push_back(field.key);
    } else if (!part.isFiller || held != ByteView(layout.blank).substr(field.offset, field.size)) {
      fields.emplace_back(field.key, valueOf(program, shape, part, held));
    }
  }
  return {std::move(fields)};
}

std::string keyOf(const Decision& decision, program::FileId id) {
  const Program& program = *decision.program;
  const program::File& file = program.files[id];
  for (const program::FileId other : IdRange<program::FileId>{0, id.index}) {
    const FilePort& port = decision.ports->files[other];
    if (program.files[other].name != file.name || (!port.input && !port.output)) continue;
    return file.name + " OF " + program.units[file.unit].name;
  }
  return file.name;
}

Value withMembers(Object members, Value record) {
  if (members.empty()) return record;
  if (const Object* fields = fieldsOf(record)) {
    members.insert(members.end(), fields->begin(), fields->end());
  } else {
    members.emplace_back("$text", std::move(record));
  }
  return {std::move(members)};
}

Value inLatin1(const Program& program, const Shape& shape, const Value& value,
               const storage::CodePage& codePage) {
  const auto* object = value.as<Object>();
  if (object == nullptr) return value;
  if (const std::string* digits = hexDigitsOf(value)) {
    const auto fits = std::ranges::find_if(shape.layouts, [&](const Layout& layout) {
      return layout.isPlain && 2 * layout.blank.size() == digits->size();
    });
    return hexInLatin1(program, fits != shape.layouts.end() ? *fits : shape.layouts.front(), 0,
                       value, codePage);
  }
  Object fields = *object;
  for (auto& [key, one] : fields) {
    if (hexDigitsOf(one) == nullptr) continue;
    if (key == "$text") one = inLatin1(program, shape, one, codePage);
    const auto [layout, part] = partNamed(shape, key);
    if (part != nullptr) one = hexInLatin1(program, *layout, part->field.offset, one, codePage);
  }
  return {std::move(fields)};
}

}  // namespace cobeq::analysis
