#include "reconcile/views.hpp"

#include <algorithm>
#include <set>

namespace cobeq::replay {
namespace {

struct Stretch {
  uint32_t offset = 0;
  uint32_t size = 0;
};

bool sharesByte(const analysis::Field& one, const analysis::Field& other) {
  return other.offset < one.offset + one.size && one.offset < other.offset + other.size;
}

bool isPrintable(const storage::CodePage& page, std::string_view bytes) {
  return std::ranges::none_of(bytes, [&](unsigned char byte) {
    const uint32_t point = page.toUnicode[byte];
    return point < 0x20 || (point >= 0x7F && point < 0xA0);
  });
}

bool isFilledBy(const RecordLayout& layout, Stretch own, std::span<const size_t> others) {
  std::vector<bool> isHeld(own.size);
  for (const size_t at : others) {
    const analysis::Field& other = layout.fields[at];
    const uint32_t first = std::max(own.offset, other.offset);
    const uint32_t end = std::min(own.offset + own.size, other.offset + other.size);
    if (first < end) std::fill_n(isHeld.begin() + (first - own.offset), end - first, true);
  }
  return std::ranges::count(isHeld, false) == 0;
}

/// Whether the whole of `view`, which starts at `offset`, lies in waived fields of what it
/// redefines. If that is a single field, any leeway of it will do.
bool isWaivedView(const RecordLayout& layout, const program::Item& view, uint32_t offset,
                  std::span<const Scrutiny> earlier) {
  const program::Program& program = *layout.program;
  std::vector<size_t> waived;
  for (size_t at = 0; at < earlier.size(); ++at) {
    program::ItemId id = layout.fields[at].item;
    if (earlier[at] != Scrutiny::Waived && (earlier[at] != Scrutiny::Loose || id != view.redefines))
      continue;
    while (id && id != view.redefines) id = program.items[id].parent;
    if (id) waived.push_back(at);
  }
  return isFilledBy(layout, {offset, view.size * view.rows()}, waived);
}

bool isInWaivedView(const RecordLayout& layout, const analysis::Field& own,
                    std::span<const Scrutiny> earlier) {
  const program::Program& program = *layout.program;
  uint32_t offset = own.offset;
  size_t tables = own.rows.size();
  for (program::ItemId id = own.item; id; id = program.items[id].parent) {
    const program::Item& item = program.items[id];
    const bool isWholeTable = id == own.item && own.size > item.size;
    if (item.occurs && tables > 0 && !isWholeTable) offset -= (own.rows[--tables] - 1) * item.size;
    if (item.redefines && isWaivedView(layout, item, offset, earlier)) return true;
    const uint32_t lead = item.parent ? item.offset - program.items[item.parent].offset : 0;
    if (lead > offset) break;
    offset -= lead;
  }
  return false;
}

}  // namespace

ViewChoice choiceOfView(const RecordLayout& layout, size_t field, std::span<const Scrutiny> earlier,
                        bool isInNewFile) {
  const analysis::Field& own = layout.fields[field];
  const View& view = *layout.viewOf(field);
  std::vector<size_t> overlapping;
  std::vector<size_t> exact;
  for (size_t at = 0; at < field; ++at) {
    if (!sharesByte(own, layout.fields[at])) continue;
    overlapping.push_back(at);
    if (earlier[at] == Scrutiny::Exact) exact.push_back(at);
  }
  // Equal numbers can have other bytes, which are other text to a view.
  if (isFilledBy(layout, {own.offset, own.size}, exact)) return {isInNewFile, std::move(exact)};
  const bool isExcused =
      (view.isRespelling && isFilledBy(layout, {own.offset, own.size}, overlapping)) ||
      isInWaivedView(layout, own, earlier);
  return {!isExcused && (isInNewFile || !view.isSpare)};
}

bool isInView(const RecordLayout& layout, size_t field) {
  return std::ranges::any_of(
      std::span(layout.fields).last(layout.views.size()),
      [&](const analysis::Field& other) { return sharesByte(layout.fields[field], other); });
}

RecordTypes::RecordTypes(const Reading& legacy, const Reading& actual,
                         std::map<std::string, Shared> fields)
    : legacy_(legacy.file.layout.value()),
      actual_(actual.file.layout.value()),
      legacyPage_(legacy.codePage),
      actualPage_(actual.codePage),
      fields_(std::move(fields)) {}

RecordTypes::Content RecordTypes::contentOf(size_t field, const formats::Value& value,
                                            std::string_view legacy) const {
  const analysis::Field& own = legacy_.fields[field];
  const bool isDecoded = value.as<formats::Object>() == nullptr && value != formats::Value();
  if (!legacy_.isCharacters(field)) return isDecoded ? Content::Coded : Content::Invalid;
  return isDecoded && isPrintable(legacyPage_, legacy.substr(own.offset, own.size))
             ? Content::Characters
             : Content::Invalid;
}

bool RecordTypes::mayBeText(size_t field, std::string_view legacy) const {
  const analysis::Field& own = legacy_.fields[field];
  return legacyPage_.name != actualPage_.name && !legacy_.isCharacters(field) &&
         legacy_.program->formats[own.format].usage != storage::Usage::Packed &&
         isPrintable(legacyPage_, legacy.substr(own.offset, own.size));
}

bool RecordTypes::isMisreading(const Shared& field, Content content, const Agreement& agreement,
                               std::string_view legacy, std::string_view actual) const {
  const analysis::Field& own = legacy_.fields[field.legacy];
  const analysis::Field& other = actual_.fields[field.actual];
  const auto agreed = std::span(agreement).subspan(own.offset, own.size);
  if (content == Content::Coded && mayBeText(field.legacy, legacy)) {
    return std::ranges::all_of(agreed, [](const auto& one) { return one == Content::Characters; });
  }
  const bool hasEqualCode = std::ranges::count(agreed, std::optional(Content::Coded)) > 0;
  // Text and a packed number in the same bytes cannot both stay the same in another code page.
  const bool yields = hasEqualCode && legacyPage_.name != actualPage_.name;
  if (content == Content::Coded || (content == Content::Characters && !yields)) return false;
  bool isExplained = false;
  for (uint32_t at = 0; at < own.size; ++at) {
    const std::optional<Content> equal = agreed[at];
    if (equal && (hasEqualCode || *equal != Content::Invalid)) {
      isExplained = true;
    } else if (own.size != other.size ||
               legacyPage_.toUnicode[static_cast<uint8_t>(legacy[own.offset + at])] !=
                   actualPage_.toUnicode[static_cast<uint8_t>(actual[other.offset + at])]) {
      return false;
    }
  }
  // Text of FILLER, read as a packed number, has other bytes in another code page.
  return isExplained || !legacy_.isCharacters(field.legacy);
}

void RecordTypes::dropMisreadings(std::vector<formats::Difference>& differences,
                                  const formats::Object& values, std::string_view legacy,
                                  std::string_view actual) const {
  // Raw bytes are one value, and so a difference's key is always that of its field.
  std::set<std::string_view> differing;
  for (const formats::Difference& one : differences) differing.insert(one.key);
  Agreement agreement(legacy_.size);
  std::map<std::string, Content> contents;
  for (const auto& [name, value] : values) {
    const auto field = fields_.find(name);
    if (field == fields_.end()) continue;
    const Content content = contentOf(field->second.legacy, value, legacy);
    if (differing.contains(name)) {
      contents.emplace(name, content);
    } else if (field->second.isExact && !mayBeText(field->second.legacy, legacy)) {
      const analysis::Field& own = legacy_.fields[field->second.legacy];
      for (std::optional<Content>& byte : std::span(agreement).subspan(own.offset, own.size))
        byte = std::max(byte.value_or(content), content);
    }
  }
  std::erase_if(differences, [&](const formats::Difference& one) {
    const auto content = contents.find(one.key);
    return content != contents.end() &&
           isMisreading(fields_.at(one.key), content->second, agreement, legacy, actual);
  });
}

}  // namespace cobeq::replay
