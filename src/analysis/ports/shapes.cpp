#include "ports/shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "cobeq/front/program/reference.hpp"
#include "interface/inference.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;
using storage::Category;

constexpr int varcharLevel = 49;

std::string positionText(const Field& field) {
  return fmt::format("({}:{})", field.offset + 1, field.size);
}

bool holdsSame(const Program& program, const Field& a, const Field& b) {
  const auto kind = [&](const Field& field) {
    const storage::Format& format = program.formats[field.format];
    return std::tuple(field.offset, field.size, format.category, format.usage, format.digits,
                      format.scale, format.isSigned, format.sign, format.fillsBytes);
  };
  return kind(a) == kind(b);
}

void addSeats(const Area& area, const std::vector<Image>& images, Shape& shape) {
  for (const Image& image : images) {
    const Seat seat{image.range.region, image.range.offset, image.origin - area.range.offset,
                    image.range.size};
    if (std::ranges::count(shape.seats, seat) == 0) shape.seats.push_back(seat);
  }
}

/// Where one key would stand for different bytes, each of them gets `longer`'s.
void separateKeys(const Program& program, Shape& shape,
                  const std::function<std::string(const Field&)>& longer) {
  std::map<std::string, std::pair<const Field*, bool>> byKey;
  for (const Layout& layout : shape.layouts) {
    if (layout.isPlain) continue;
    for (const Part& part : layout.parts) {
      auto& [first, clashes] = byKey.try_emplace(part.field.key, &part.field, false).first->second;
      clashes = clashes || !holdsSame(program, *first, part.field);
    }
  }
  for (Layout& layout : shape.layouts) {
    if (layout.isPlain) continue;
    for (Part& part : layout.parts) {
      if (byKey[part.field.key].second) part.field.key = longer(part.field);
    }
  }
}

}  // namespace

Area areaOf(const Program& program, PlaceId id) {
  const Place& place = program.places[id];
  const uint32_t start = startOf(program, place).value_or(place.offset);
  uint32_t size = place.offset + place.size - start;
  const std::optional<int64_t> length = constantOf(program, place.sliceLength);
  if (length && program.formats[place.format].category != Category::National) {
    size = std::clamp<int64_t>(*length, 0, size);
  }
  return {{place.region, start, size}, place.item};
}

uint32_t addLayout(const Program& program, Shape& shape, Layout layout) {
  const auto isSame = [&](const Layout& known) {
    return known.blank.size() == layout.blank.size() && known.isPlain == layout.isPlain &&
           std::ranges::equal(known.parts, layout.parts, [&](const Part& a, const Part& b) {
             return holdsSame(program, a.field, b.field) &&
                    (layout.isPlain || a.field.key == b.field.key);
           });
  };
  const size_t at = std::ranges::find_if(shape.layouts, isSame) - shape.layouts.begin();
  if (at == shape.layouts.size()) {
    shape.layouts.push_back(std::move(layout));
    return at;
  }
  for (size_t part = 0; part < layout.parts.size(); ++part) {
    Part& known = shape.layouts[at].parts[part];
    known.isExamined = known.isExamined || layout.parts[part].isExamined;
    known.isOptional = known.isOptional && layout.parts[part].isOptional;
  }
  return at;
}

bool Shaper::isExamined(const Area& area, uint32_t offset, uint32_t size) const {
  return area.isReceived &&
         usage_.isExamined({area.range.region, area.range.offset + offset, size}, 0);
}

Part Shaper::partOf(const Slot& slot, const Area& area) {
  const Item& item = program_.items[slot.item];
  Field field{.item = slot.item,
              .offset = slot.offset,
              .size = slot.size,
              .format = slot.isWholeTable ? formats_.text(slot.size) : item.format,
              .rows = slot.rows};
  if (item.name.empty()) {
    field.key = field.reference = "FILLER" + positionText(field);
  } else {
    field.key = item.name;
    if (!slot.rows.empty()) field.key += fmt::format("({})", fmt::join(slot.rows, ", "));
    field.reference = referenceText(program_, slot.item, slot.rows);
  }
  const bool isPadding =
      !slot.isWholeTable && slot.size >= shortestPadding && !usage_.isNamed(slot.item);
  return {std::move(field), isExamined(area, slot.offset, slot.size), isPadding};
}

Part Shaper::gapOf(uint32_t from, uint32_t to, const Area& area) {
  Field field{.offset = from, .size = to - from, .format = formats_.text(to - from)};
  field.key = field.reference = "FILLER" + positionText(field);
  return {std::move(field), isExamined(area, from, to - from), true};
}

void Shaper::addBlank(Layout& layout, uint32_t size) const {
  layout.blank.assign(size, '\0');
  for (const Part& part : layout.parts) initializeField(program_, part.field, layout.blank);
}

Layout Shaper::layoutOf(const Cut& cut, const Area& area) {
  Layout layout;
  uint32_t end = 0;
  for (const Slot& slot : cut.slots) {
    if (slot.offset > end) layout.parts.push_back(gapOf(end, slot.offset, area));
    end = slot.end();
    if (program_.formats[program_.items[slot.item].format].category == Category::Pointer) continue;
    layout.parts.push_back(partOf(slot, area));
  }
  if (end < area.range.size) layout.parts.push_back(gapOf(end, area.range.size, area));
  addBlank(layout, area.range.size);
  return layout;
}

Layout Shaper::lineOf(uint32_t size) {
  Layout layout{.parts = {{{.key = "TEXT", .size = size, .format = formats_.text(size)}}},
                .isPlain = true};
  addBlank(layout, size);
  return layout;
}

Layout Shaper::numberOf(int scale) {
  const FormatId format = formats_.number(scale);
  const uint32_t size = program_.formats[format].size;
  Layout layout{.parts = {{{.key = "VALUE", .size = size, .format = format}}}, .isPlain = true};
  addBlank(layout, size);
  return layout;
}

Layout Shaper::scalarOf(const Area& area, FormatId format, Shape& shape) {
  addSeats(area, usage_.imagesOf(area.range, Link::Shared | Link::CopiedTo), shape);
  Layout layout{.parts = {partOf({.item = area.item, .size = area.range.size}, area)},
                .isPlain = true};
  layout.parts.front().field.format = format;
  layout.parts.front().isFiller = false;
  addBlank(layout, area.range.size);
  return layout;
}

std::vector<Layout> Shaper::layoutsOf(const Area& area, Shape& shape) {
  const Cuts cuts = cutter_.cutsOf(area);
  addSeats(area, cuts.images, shape);
  std::vector<Layout> layouts;
  if (!cuts.isForPeople) {
    for (const Cut& cut : cuts.all) layouts.push_back(layoutOf(cut, area));
  }
  const bool hasOnePart = layouts.size() == 1 && layouts.front().parts.size() == 1 &&
                          layouts.front().parts.front().field.size == area.range.size;
  if (hasOnePart) {
    Part& part = layouts.front().parts.front();
    const bool isText =
        cuts.all.front().slots.empty() ||
        (isDisplay(program_, part.field.item) && !program_.formats[part.field.format].isNumeric());
    layouts.front().isPlain = isText || !area.isFileRecord;
    part.isFiller = false;
  }
  if (layouts.empty()) layouts.push_back(lineOf(area.range.size));
  return layouts;
}

std::optional<Layout> Shaper::mapOf(const Area& area, Shape& shape) {
  const std::vector<Slot> slots = cutter_.slotsOfAllViews(area.range);
  const auto isData = [&](const Slot& slot) {
    return program_.items[slot.item].name.ends_with(area.isReceived ? 'I' : 'O');
  };
  if (std::ranges::none_of(slots, isData)) return std::nullopt;
  Layout layout;
  std::vector<bool> isTaken(area.range.size);
  const auto take = [&](const Slot& slot) {
    const auto first = isTaken.begin() + slot.offset;
    if (std::find(first, first + slot.size, true) != first + slot.size) return;
    std::fill_n(first, slot.size, true);
    layout.parts.push_back(partOf(slot, area));
  };
  for (const Slot& slot : slots) {
    if (isData(slot)) take(slot);
  }
  for (const Slot& slot : slots) {
    if (slot.isUsed && (!area.isReceived || isExamined(area, slot.offset, slot.size))) take(slot);
  }
  std::ranges::sort(layout.parts, {}, [](const Part& part) { return part.field.offset; });
  addBlank(layout, area.range.size);
  addSeats(area, usage_.imagesOf(area.range, Link::Shared | Link::CopiedTo), shape);
  shape.isMap = true;
  return layout;
}

std::optional<Layout> Shaper::varcharOf(const Area& area, Shape& shape) {
  const std::vector<ItemId>& children = program_.items[area.item].children;
  if (children.size() != 2) return std::nullopt;
  const Item& length = program_.items[children.front()];
  const Item& text = program_.items[children.back()];
  if (length.level != varcharLevel || !program_.formats[length.format].isBinary() ||
      program_.formats[text.format].category != Category::Alphanumeric ||
      length.size + text.size != area.range.size) {
    return std::nullopt;
  }
  addSeats(area, usage_.imagesOf(area.range, Link::Shared | Link::CopiedTo), shape);
  Layout layout = layoutOf(
      {{{children.front(), {}, 0, length.size}, {children.back(), {}, length.size, text.size}}},
      area);
  layout.parts.back().isFiller = false;
  layout.isVarchar = true;
  return layout;
}

void Shaper::finish(Shape& shape, bool isReceived) const {
  const auto isText = [&](const Layout& layout) {
    return layout.isPlain &&
           program_.formats[layout.parts.front().field.format].category == Category::Alphanumeric;
  };
  const bool isAllText = std::ranges::all_of(shape.layouts, isText);
  // One value alone would not tell which layout a reply has.
  if (isReceived && shape.layouts.size() > 1 && !(isAllText && shape.form == Form::Line)) {
    for (Layout& layout : shape.layouts) layout.isPlain = false;
  }
  if (!std::ranges::all_of(shape.layouts, &Layout::isPlain)) {
    shape.form = Form::Record;
  } else if (shape.form != Form::Line || !isAllText) {
    shape.form = Form::Scalar;
  }
  separateKeys(program_, shape, [](const Field& field) {
    return field.reference.empty() ? field.key : field.reference;
  });
  separateKeys(program_, shape, [](const Field& field) { return field.key + positionText(field); });
  separateKeys(program_, shape, [&](const Field& field) {
    return fmt::format("{} #{}", field.key, field.item.index);
  });
}

}  // namespace cobeq::analysis
