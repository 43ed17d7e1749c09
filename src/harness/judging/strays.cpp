#include "judging/strays.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/front/program/reference.hpp"

namespace cobeq::harness {
namespace {

using analysis::Field;

constexpr size_t changesShown = 10;

/// The innermost item of the region's first record that holds the byte.
std::optional<Field> fieldAt(const program::Program& program, program::RegionId region,
                             uint32_t offset) {
  std::optional<Field> found;
  std::vector<uint32_t> rows;
  uint32_t shift = 0;
  const std::vector<program::ItemId>* candidates = &program.regions[region].records;
  while (true) {
    const auto holder = std::ranges::find_if(*candidates, [&](program::ItemId id) {
      const program::Item& item = program.items[id];
      const uint32_t start = item.offset + shift;
      return offset >= start && offset - start < item.extent();
    });
    if (holder == candidates->end()) return found;
    const program::Item& item = program.items[*holder];
    if (item.occurs) {
      rows.push_back((offset - item.offset - shift) / item.size + 1);
      shift += (rows.back() - 1) * item.size;
    }
    found = Field{.key = referenceText(program, *holder, rows),
                  .item = *holder,
                  .region = region,
                  .offset = item.offset + shift,
                  .size = std::min(item.size, program.formats[item.format].size),
                  .format = item.format};
    candidates = &item.children;
  }
}

/// Whether one of `items`, or of the items in them, keeps the sign of a zoned number in the byte.
bool holdsSign(const program::Program& program, const std::vector<program::ItemId>& items,
               uint32_t offset) {
  return std::ranges::any_of(items, [&](program::ItemId id) {
    const program::Item& item = program.items[id];
    if (offset < item.offset || offset - item.offset >= item.extent()) return false;
    const uint32_t within = (offset - item.offset) % item.size;
    if (!item.children.empty()) return holdsSign(program, item.children, item.offset + within);
    const storage::Format& format = program.formats[item.format];
    const bool leads = format.sign == storage::SignPosition::Leading ||
                       format.sign == storage::SignPosition::LeadingSeparate;
    return format.isNumeric() && format.isSigned && format.usage == storage::Usage::Display &&
           within == (leads ? 0 : format.size - 1);
  });
}

/// When libcob reads a signed zoned number, it puts the sign back in its preferred form: `5`
/// becomes `E`, and a byte that is no sign becomes that of +0. The program has written nothing.
bool isRespelledSign(const program::Program& program, program::RegionId region, uint32_t offset,
                     char before, char after) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::string_view plus = "{ABCDEFGHI";
  constexpr std::string_view minus = "}JKLMNOPQR";
  const auto isSign = [&] { return holdsSign(program, program.regions[region].records, offset); };
  if (const size_t digit = digits.find(before); digit != std::string_view::npos) {
    // A callee may read the bytes through a layout of its own.
    return after == plus[digit] && (program.units.size() > 1 || isSign());
  }
  const bool wasPunched =
      plus.find(before) != std::string_view::npos || minus.find(before) != std::string_view::npos;
  return ((after == plus.front() && !wasPunched) || (after == '+' && before != '-')) && isSign();
}

/// Reports the change at `at` in the extent: as its field if all of that was seen, and else as one
/// byte. Returns where the next can be.
size_t addChange(std::vector<formats::Difference>& changes, const program::Program& program,
                 const Extent& extent, size_t at, const char* note) {
  const program::Region& region = program.regions[extent.region];
  const auto offset = static_cast<uint32_t>(extent.offset + at);
  std::string key = fmt::format("{}({}:1)", region.name, offset + 1);
  const std::optional<Field> field = fieldAt(program, extent.region, offset);
  if (field && offset < field->offset + field->size &&
      program.items[field->item].children.empty()) {
    const size_t end = field->offset + field->size - extent.offset;
    if (program.formats[field->format].category == storage::Category::Pointer) return end;
    if (extent.holds(*field)) {
      const storage::Bytes before = extent.before.substr(end - field->size, field->size);
      const storage::Bytes after = extent.after.substr(end - field->size, field->size);
      formats::Value was = decode(program, *field, before);
      formats::Value is = decode(program, *field, after);
      // One value can have several spellings, which only the bytes tell apart.
      if (was == is) {
        was = formats::hex(before);
        is = formats::hex(after);
      }
      key = program.items[field->item].name.empty()
                ? fmt::format("{}({}:{})", region.name, field->offset + 1, field->size)
                : field->key;
      changes.push_back({key, std::move(was), std::move(is), note});
      return end;
    }
    key += ", in " + field->key;
  }
  changes.push_back({key, formats::hex(extent.before.substr(at, 1)),
                     formats::hex(extent.after.substr(at, 1)),
                     offset < region.size ? note : "it lies past the end of the record"});
  return offset < region.size ? at + 1 : extent.after.size();
}

template <class Test>
void addChanges(std::vector<formats::Difference>& changes, const program::Program& program,
                const Extent& extent, const char* note, const Test& isAllowed) {
  for (size_t at = 0; at < extent.after.size() && changes.size() < changesShown;) {
    const bool isFine = extent.before[at] == extent.after[at] || isAllowed(at);
    at = isFine ? at + 1 : addChange(changes, program, extent, at, note);
  }
}

/// The bytes of which the trial does not say that they stay as they are.
std::vector<analysis::ByteRange> changeableBytes(const Setting& setting, const Trial& trial) {
  std::vector<analysis::ByteRange> ranges = setting.decision.interface.scratch;
  const auto allow = [&](const std::string& key) {
    if (const std::optional<Field> field = setting.fieldOf(key)) {
      ranges.push_back({field->region, field->offset, field->size});
    }
  };
  for (const auto& [key, value] : trial.expect) allow(key);
  for (const std::string& key : trial.unset) allow(key);
  for (const Area& area : setting.areas.all) {
    if (area.isVisible) continue;
    ranges.push_back({area.region, 0, setting.program.regions[area.region].size});
  }
  return ranges;
}

/// Calls `visit` with each place in the extent that lies in the range, and its place in the range.
template <class Visitor>
void inOverlap(const Extent& extent, const analysis::ByteRange& range, const Visitor& visit) {
  if (range.region != extent.region) return;
  const size_t end =
      std::min<size_t>(range.offset + range.size, extent.offset + extent.after.size());
  for (size_t at = std::max(range.offset, extent.offset); at < end; ++at) {
    visit(at - extent.offset, at - range.offset);
  }
}

}  // namespace

std::vector<formats::Difference> straysOf(const Setting& setting, const Trial& trial,
                                          std::span<const Extent> extents) {
  const program::Program& program = setting.program;
  const std::vector<analysis::ByteRange> changeable = changeableBytes(setting, trial);
  std::vector<formats::Difference> strays;
  for (const Extent& extent : extents) {
    if (extent.before == extent.after) continue;
    std::vector<bool> mayChange(extent.after.size());
    for (const analysis::ByteRange& range : changeable) {
      inOverlap(extent, range, [&](size_t at, size_t) { mayChange[at] = true; });
    }
    addChanges(strays, program, extent, "`expect` does not list it, so it must not change",
               [&](size_t at) {
                 return mayChange[at] ||
                        (!program.dialect().isIbm() &&
                         isRespelledSign(program, extent.region, extent.offset + at,
                                         extent.before[at], extent.after[at]));
               });
  }
  return strays;
}

std::vector<formats::Difference> lostInputsOf(const program::Program& program,
                                              std::span<const analysis::Assignment> assignments,
                                              std::span<const Extent> extents) {
  std::vector<formats::Difference> lost;
  for (const Extent& seen : extents) {
    Extent extent{seen.region, seen.offset, seen.before, seen.before};
    for (const analysis::Assignment& one : assignments) {
      inOverlap(extent, {one.region, one.offset, static_cast<uint32_t>(one.bytes.size())},
                [&](size_t at, size_t from) { extent.before[at] = one.bytes[from]; });
    }
    addChanges(lost, program, extent, "that is before the call", [](size_t) { return false; });
  }
  return lost;
}

}  // namespace cobeq::harness
