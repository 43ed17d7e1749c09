#include "ports/cuts.hpp"

#include <algorithm>

#include "cobeq/base/mapped.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;
using storage::Category;

/// Shorter text is a field, whatever group it is copied to.
constexpr uint32_t shortestBuffer = 32;
/// Views of so few characters are ways to read one value, such as a date.
constexpr uint32_t longestValue = 10;

size_t usedIn(const Cut& cut) { return std::ranges::count_if(cut.slots, &Slot::isUsed); }

bool meets(const Slot& slot, uint32_t from, uint32_t to) {
  return slot.offset < to && from < slot.end();
}

void append(Cut& cut, const Cut& more) {
  cut.slots.insert(cut.slots.end(), more.slots.begin(), more.slots.end());
  cut.hasCaptions = cut.hasCaptions || more.hasCaptions;
}

/// The first way of each, and then each other way with the first of the rest.
std::vector<Cut> joined(const std::vector<std::vector<Cut>>& pieces) {
  const auto varying = [&](size_t piece, size_t way) {
    Cut cut;
    for (size_t at = 0; at < pieces.size(); ++at) append(cut, pieces[at][at == piece ? way : 0]);
    return cut;
  };
  std::vector<Cut> cuts{varying(0, 0)};
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    for (size_t way = 1; way < pieces[piece].size() && cuts.size() < Cutter::mostCuts; ++way) {
      cuts.push_back(varying(piece, way));
    }
  }
  return cuts;
}

Cut partOf(const Cut& cut, uint32_t from, uint32_t to) {
  Cut part;
  for (const Slot& slot : cut.slots) {
    if (meets(slot, from, to)) part.slots.push_back(slot);
  }
  return part;
}

Cut overlaid(Cut cut, const Cut& other, uint32_t from, uint32_t to) {
  std::erase_if(cut.slots, [&](const Slot& slot) { return meets(slot, from, to); });
  append(cut, other);
  std::ranges::sort(cut.slots, {}, &Slot::offset);
  return cut;
}

/// What is only a stretch of the record is not another kind of record.
bool canBeKind(uint32_t from, uint32_t to, const Area& area) {
  return from == 0 || 2 * (to - from) >= area.range.size;
}

bool isCaption(const Program& program, const Item& item) {
  if (program.formats[item.format].category == Category::NumericEdited) return true;
  const storage::Bytes& initial = program.regions[item.region].initial;
  if (!item.name.empty() || !item.hasValue || item.offset >= initial.size()) return false;
  const auto space = static_cast<char>(program.dialect().codePage.of(' '));
  return std::ranges::any_of(storage::ByteView(initial).substr(item.offset, item.size),
                             [&](char byte) { return byte != space && byte != '\0'; });
}

}  // namespace

bool Cutter::isText(const Slot& slot) const {
  return isDisplay(program_, slot.item) &&
         !program_.formats[program_.items[slot.item].format].isNumeric();
}

bool Cutter::hasBinary(const Cut& cut) const {
  return std::ranges::any_of(cut.slots,
                             [&](const Slot& slot) { return !isDisplay(program_, slot.item); });
}

/// `fine` cuts wherever `coarse` does, and takes no bytes for another kind of value.
bool Cutter::splits(const Cut& coarse, const Cut& fine, bool mayFillGaps) const {
  for (const Slot& whole : coarse.slots) {
    const Cut inner = partOf(fine, whole.offset, whole.end());
    if (inner.slots.empty()) {
      if (whole.isUsed) return false;
      continue;
    }
    const Slot& first = inner.slots.front();
    if (first.offset < whole.offset || inner.slots.back().end() > whole.end()) return false;
    const auto usageOf = [&](const Slot& slot) {
      return program_.formats[program_.items[slot.item].format].usage;
    };
    const bool isSame = first.size == whole.size && usageOf(first) == usageOf(whole);
    if (!isSame && !isText(whole) && (!isDisplay(program_, whole.item) || hasBinary(inner)))
      return false;
  }
  return mayFillGaps || std::ranges::all_of(fine.slots, [&](const Slot& slot) {
           return !slot.isUsed || !partOf(coarse, slot.offset, slot.end()).slots.empty();
         });
}

/// The program uses as text in one cut what is packed or binary in the other. In a file those are
/// two kinds of record, since only the text changes with the file's encoding.
bool Cutter::clash(const Cut& one, const Cut& other, const Area* area) const {
  if (area == nullptr || !area->isFileRecord) return false;
  const auto hides = [&](const Cut& texts, const Cut& numbers) {
    return std::ranges::any_of(texts.slots, [&](const Slot& slot) {
      const auto isKey = [&](PlaceId key) {
        return program_.places[key].offset == slot.offset && program_.places[key].size == slot.size;
      };
      return slot.isUsed && isText(slot) && slot.size < area->range.size &&
             std::ranges::none_of(area->keys, isKey) &&
             hasBinary(partOf(numbers, slot.offset, slot.end()));
    });
  };
  // An item that redefines just one number is a way to test or fill that number.
  return one.slots.size() + other.slots.size() > 2 && (hides(one, other) || hides(other, one));
}

/// Of items that redefine each other, best first: the real alternatives, or else the best.
std::vector<Cut> Cutter::ofViews(std::vector<ItemId> views, const Frame& frame) {
  if (views.empty()) return {Cut()};
  const auto named = std::ranges::find_if(
      views, [&](ItemId view) { return isWithin(program_, frame.focus, view); });
  if (named != views.end() && (*named != frame.focus || frame.isOnlyFocus)) views = {*named};
  if (views.size() == 1) return ofItem(views.front(), frame);

  std::vector<Cut> best;
  std::vector<Cut> real;
  for (const ItemId view : views) {
    std::vector<Cut> cuts = ofItem(view, frame);
    const Cut& cut = cuts.front();
    const bool isBetter =
        best.empty() || (usedIn(best.front()) == 0 &&
                         (usedIn(cut) > 0 || view == frame.focus || best.front().slots.empty()));
    if (isBetter) best = cuts;
    const Item& item = program_.items[view];
    if (usedIn(cut) == 0) continue;
    const auto clashes = [&](const Cut& kept) { return clash(kept, cut, frame.area); };
    if (item.children.empty() && isText(cut.slots.front()) && std::ranges::none_of(real, clashes))
      continue;
    const auto isRefinement = [&](const Cut& kept) {
      if (clashes(kept)) return false;
      return (item.extent() <= longestValue && !hasBinary(cut) && !hasBinary(kept)) ||
             splits(kept, cut, false) || splits(cut, kept, false);
    };
    if (std::ranges::none_of(real, isRefinement)) real.insert(real.end(), cuts.begin(), cuts.end());
  }
  real.resize(std::min(real.size(), mostCuts));
  return real.size() > best.size() ? real : best;
}

std::vector<Cut> Cutter::ofItem(ItemId id, const Frame& frame) {
  const Item& item = program_.items[id];
  const int64_t from = frame.shift + item.offset;
  const int64_t to = from + static_cast<int64_t>(item.extent());
  if (to <= frame.from || from >= frame.to || from == to) return {Cut()};
  if (!item.occurs) return ofRow(id, frame);

  const int64_t first = (std::max<int64_t>(from, frame.from) - from) / item.size;
  const int64_t last = (std::min<int64_t>(to, frame.to) - from - 1) / item.size;
  const auto inRow = [&](int64_t row) {
    Frame inner = frame;
    inner.shift += row * item.size;
    if (first != last || to - from == item.size) inner.rows.push_back(row + 1);
    return ofRow(id, inner);
  };
  std::vector<Cut> cuts = inRow(first);
  if (first == last) return cuts;
  cuts.resize(1);
  Cut& cut = cuts.front();
  if (views_.isOpaque(id) ||
      std::max<size_t>(cut.slots.size(), 1) * (last - first + 1) > keysOfTable) {
    cut.slots.clear();
    if (from >= frame.from && to <= frame.to && !item.name.empty()) {
      cut.slots.push_back(
          {id, frame.rows, static_cast<uint32_t>(from), static_cast<uint32_t>(to - from), true});
    }
    return cuts;
  }
  for (int64_t row = first + 1; row <= last; ++row) append(cut, inRow(row).front());
  return cuts;
}

std::vector<Cut> Cutter::ofRow(ItemId id, const Frame& frame) {
  const Item& item = program_.items[id];
  if (item.children.empty()) {
    const int64_t from = frame.shift + item.offset;
    if (from < frame.from || from + item.size > frame.to || !item.unmodelled.empty()) {
      return {Cut()};
    }
    Cut cut{.hasCaptions = isCaption(program_, item)};
    const bool isPointer = program_.formats[item.format].category == Category::Pointer;
    if (!item.name.empty() || usage_.isNamed(id) || isPointer) {
      cut.slots.push_back({id, frame.rows, static_cast<uint32_t>(from), item.size, false,
                           usage_.isNamed(id) && !views_.isOpaque(id)});
    }
    return {cut};
  }
  // The views are sorted, so only the items' own order tells where each set of them ends.
  const std::vector<ItemId>& sorted = views_.childrenOf(id);
  std::vector<std::vector<Cut>> pieces;
  for (size_t first = 0, last = 1; first < sorted.size(); first = last++) {
    while (last < sorted.size() && program_.items[item.children[last]].redefines) ++last;
    pieces.push_back(ofViews({sorted.begin() + static_cast<std::ptrdiff_t>(first),
                              sorted.begin() + static_cast<std::ptrdiff_t>(last)},
                             frame));
  }
  return joined(pieces);
}

void Cutter::addAllViews(ItemId id, const Frame& frame, std::vector<Slot>& slots) const {
  const Item& item = program_.items[id];
  const uint32_t rows = item.occurs ? std::min<uint32_t>(item.occurs->maximum, keysOfTable) : 1;
  for (uint32_t row = 0; row < rows; ++row) {
    Frame inner = frame;
    inner.shift += int64_t{row} * item.size;
    if (item.occurs) inner.rows.push_back(row + 1);
    const int64_t from = inner.shift + item.offset;
    if (from >= frame.to || from + item.size <= frame.from) continue;
    for (const ItemId child : item.children) addAllViews(child, inner, slots);
    if (item.children.empty() && !item.name.empty() && item.unmodelled.empty() &&
        from >= frame.from && from + item.size <= frame.to) {
      slots.push_back(
          {id, inner.rows, static_cast<uint32_t>(from), item.size, false, usage_.isNamed(id)});
    }
  }
}

std::vector<Slot> Cutter::slotsOfAllViews(const ByteRange& range) const {
  std::vector<Slot> slots;
  for (const ItemId record : program_.regions[range.region].records) {
    addAllViews(record, {.shift = -int64_t{range.offset}, .to = range.size}, slots);
  }
  return slots;
}

/// So numbers that lie under a text field there are those of another kind of record, and not what
/// the program has put together to be moved as that text.
bool Cutter::comesFromOutside(const ByteRange& range) const {
  const auto isOfFile = [&](const Image& image) {
    return std::ranges::count(program_.files, image.range.region, &File::region) > 0;
  };
  return !usage_.isFilled(range) ||
         std::ranges::any_of(usage_.imagesOf(range, Link::Shared | Link::CopiedFrom), isOfFile);
}

/// Longest first, and among those the most used.
std::vector<Cutter::Borrowed> Cutter::borrow(const Area& area, Cuts& cuts) {
  std::vector<Borrowed> all;
  for (const Link link : {Link::CopiedTo, Link::CopiedFrom}) {
    if (link == Link::CopiedTo ? !area.isReceived : !area.isSent) continue;
    for (const Image& image : usage_.imagesOf(area.range, Link::Shared | link)) {
      if (std::ranges::count(cuts.images, image.range, &Image::range) > 0) continue;
      cuts.images.push_back(image);
      if (image.range == area.range || image.isOneRow) continue;
      // The names in our own programs mean nothing to users.
      if (program_.units[program_.regions[image.range.region].unit].isBuiltIn) continue;
      const uint32_t from = image.origin - area.range.offset;
      const uint32_t to = from + image.range.size;
      Frame frame{int64_t{from} - image.range.offset, from, to};
      // The kinds of another record are none of this one's, if the two share only a field.
      if (2 * (to - from) >= area.range.size) frame.area = &area;
      const bool mayBeText = area.isFileRecord && link == Link::CopiedFrom && image.isTextField &&
                             to - from < area.range.size && comesFromOutside(image.range);
      // A long text that is most of its record can also carry the other kinds as they are.
      const bool isBody = to - from >= shortestBuffer &&
                          2 * (to - from) >= program_.regions[image.range.region].size;
      for (Cut& cut : ofViews(views_.recordsOf(image.range.region), frame)) {
        const bool isBinary = hasBinary(cut);
        if (isBinary && mayBeText && !isBody) continue;
        if (cut.hasCaptions && !isBinary && !area.isReceived) {
          cuts.isForPeople = cuts.isForPeople || (from == 0 && 2 * to >= area.range.size);
        } else if (cut.slots.size() > 1 || isBinary ||
                   (usedIn(cut) > 0 && cut.slots.front().size < to - from)) {
          all.push_back({std::move(cut), from, to, isBinary && mayBeText});
        }
      }
    }
  }
  std::ranges::stable_sort(all, std::greater<>(), [](const Borrowed& one) {
    return std::pair(one.to - one.from, usedIn(one.cut));
  });
  return all;
}

Cutter::Fit Cutter::fitOf(const Borrowed& other, const Cut& cut, const Area& area,
                          const Cut& own) const {
  const Cut under = partOf(cut, other.from, other.to);
  if (under.slots.empty()) return Fit::FillsGap;
  const auto isBuffer = [&](const Slot& slot) {
    return isText(slot) &&
           (slot.size >= shortestBuffer || (area.isFileRecord && slot.size == area.range.size));
  };
  const Slot& first = under.slots.front();
  if (first.offset <= other.from && first.end() >= other.to) {
    return isBuffer(first) || (isText(first) && hasBinary(other.cut)) ? Fit::Adds : Fit::Repeats;
  }
  if (canBeKind(other.from, other.to, area) && clash(under, other.cut, &area)) return Fit::Differs;
  const Slot& last = under.slots.back();
  const bool cutsNumber =
      (first.offset < other.from && !isText(first)) || (last.end() > other.to && !isText(last));
  if (cutsNumber && usedIn(under) > 0 && usedIn(other.cut) > 0) return Fit::Differs;
  const bool isOwn = under.slots == partOf(own, other.from, other.to).slots;
  const bool isMoreUsed = usedIn(other.cut) > usedIn(under);
  if (splits(under, other.cut, isOwn)) {
    const bool opensBuffer = std::ranges::any_of(under.slots, [&](const Slot& slot) {
      const Cut inner = partOf(other.cut, slot.offset, slot.end());
      return (isBuffer(slot) && inner.slots.size() > 1) || (isText(slot) && hasBinary(inner));
    });
    return isMoreUsed || opensBuffer ? Fit::Adds : Fit::Repeats;
  }
  if (isMoreUsed && usedIn(under) == 0 && !hasBinary(under)) return Fit::Adds;
  return usedIn(other.cut) == 0 || splits(other.cut, under, false) ? Fit::Repeats : Fit::Differs;
}

void Cutter::place(const Borrowed& other, const Area& area, const Cut& own,
                   std::vector<Cut>& cuts) const {
  const auto fits = mapped(cuts, [&](const Cut& cut) { return fitOf(other, cut, area, own); });
  if (std::ranges::count(fits, Fit::Repeats) > 0) return;
  const auto best = std::ranges::min_element(fits);
  if (*best == Fit::Differs || other.mayBeText) {
    if (cuts.size() < mostCuts && (other.mayBeText || canBeKind(other.from, other.to, area))) {
      cuts.push_back(overlaid(own, other.cut, other.from, other.to));
    }
    return;
  }
  const std::vector<Slot> under = partOf(cuts[best - fits.begin()], other.from, other.to).slots;
  for (Cut& cut : cuts) {
    if (partOf(cut, other.from, other.to).slots != under) continue;
    cut = overlaid(std::move(cut), other.cut, other.from, other.to);
  }
}

Cuts Cutter::cutsOf(const Area& area) {
  const Frame frame{
      -int64_t{area.range.offset}, 0, area.range.size, area.item, area.isOnlyItem, {}, &area};
  Cuts cuts{ofViews(views_.recordsOf(area.range.region), frame)};
  // A key is named to look a record up, whatever layout the record is then read through.
  for (const PlaceId id : area.keys) {
    const Place& key = program_.places[id];
    for (Slot& slot : cuts.all.front().slots) {
      if (cuts.all.size() == 1 && meets(slot, key.offset, key.offset + key.size))
        slot.isUsed = false;
    }
  }
  const Cut own = cuts.all.front();
  const bool hasCaptions = std::ranges::any_of(cuts.all, &Cut::hasCaptions);
  for (const Borrowed& other : borrow(area, cuts)) {
    if (!hasCaptions || area.isReceived) place(other, area, own, cuts.all);
  }
  cuts.isForPeople = (cuts.isForPeople || hasCaptions) && !area.isReceived &&
                     std::ranges::none_of(cuts.all, [&](const Cut& cut) { return hasBinary(cut); });
  std::ranges::stable_sort(cuts.all, std::greater<>(), usedIn);
  return cuts;
}

}  // namespace cobeq::analysis
