#include "flow/usage.hpp"

#include <algorithm>

namespace cobeq::analysis {

using namespace program;

Usage::Usage(Footprints& footprints)
    : footprints_(footprints),
      program_(footprints.program()),
      named_(program_.items.size()),
      overlays_(program_.regions.size()) {
  for (const InstructionId id : program_.instructions.ids()) {
    if (footprints.graph().reached()[id]) note(id);
  }
}

bool Usage::isWholeGroup(PlaceId place) const {
  return program_.formatOf(place).category == storage::Category::Group;
}

bool Usage::isTextField(const Place& place) const {
  return place.item && program_.items[place.item].parent &&
         program_.formats[place.format].category == storage::Category::Alphanumeric &&
         program_.items[place.item].children.empty();
}

void Usage::addOverlay(Link link, const ByteRange& from, const ByteRange& to,
                       const std::vector<Subscript>& rows, bool isTextField) {
  const Span here = footprints_.spanOf(from);
  const Span there = footprints_.spanOf(to);
  const auto size = static_cast<uint32_t>(std::min(here.size(), there.size()));
  if (!knownOverlays_.emplace(link, here.from, there.from, size, rows.size()).second) return;
  overlays_[from.region].push_back(
      {link, from.offset, {to.region, to.offset, size}, rows, isTextField});
}

void Usage::share(const ByteRange& outer, RegionId inner) {
  const ByteRange whole{inner, 0, program_.regions[inner].size};
  addOverlay(Link::Shared, outer, whole);
  addOverlay(Link::Shared, whole, outer);
}

/// False if it cannot be told where each byte lands.
bool Usage::noteCopy(const Place& from, const Place& to) {
  const std::optional<uint32_t> source = startOf(program_, from);
  const std::optional<uint32_t> target = startOf(program_, to);
  if (!source || !target || !copiesBytes(program_, from, to)) return false;
  // The first row stands for the others, which is fair only if the layouts are alike.
  if (!to.subscripts.empty() && from.size != to.size) return false;
  const ByteRange sent{from.region, *source, from.offset + from.size - *source};
  const ByteRange received{to.region, *target, to.offset + to.size - *target};
  addOverlay(Link::CopiedTo, sent, received, from.subscripts, isTextField(to));
  if (from.subscripts.empty())
    addOverlay(Link::CopiedFrom, received, sent, to.subscripts, isTextField(from));
  return true;
}

/// Takes out of `accesses` what the MOVE only copies or pads.
void Usage::noteMove(const Move& move, Accesses& accesses) {
  const Expr& from = program_.exprs[move.from];
  bool isCopied = from.kind == ExprKind::Read;
  for (const PlaceId id : move.to) {
    const Place& to = program_.places[id];
    if (from.kind == ExprKind::Read && !noteCopy(program_.places[from.place], to)) isCopied = false;
    if (!isWholeGroup(id)) continue;
    uint32_t valued = to.size;
    if (from.kind == ExprKind::Repeat || from.kind == ExprKind::Zero) valued = 0;
    if (from.kind == ExprKind::Text) valued = from.bytes.size();
    if (from.kind == ExprKind::Read) {
      valued = isWholeGroup(from.place) ? 0 : program_.places[from.place].size;
    }
    if (valued > 0 && (valued >= to.size || !to.isFixed())) continue;
    filled_ = footprints_.sets().with(filled_, footprints_.spanOf({to.region, to.offset, valued}));
    std::erase(accesses.writes, id);
    std::erase(accesses.mayWrite, id);
  }
  if (isCopied) std::erase(accesses.reads, from.place);
}

void Usage::noteCall(const Call& call, const Callees& callees) {
  for (const Callee& callee : callees.possible) {
    for (const auto& [argument, parameter] : passedTo(program_, call, callee)) {
      if (const auto range = footprints_.passedAt(argument)) share(*range, parameter);
    }
  }
}

void Usage::note(InstructionId instruction) {
  const Operation& operation = program_.instructions[instruction].operation;
  const Accesses all = accessesOf(program_, instruction);
  for (const std::vector<PlaceId>* places : {&all.reads, &all.writes, &all.mayWrite}) {
    for (const PlaceId id : *places) {
      const ItemId item = program_.places[id].item;
      if (item && !named_[item]) insistOn(item, 0);
    }
  }

  Accesses accesses = footprints_.ownAccesses(instruction);
  const auto* call = std::get_if<Call>(&operation);
  if (const auto* move = std::get_if<Move>(&operation)) {
    noteMove(*move, accesses);
  } else if (const auto* bind = std::get_if<Bind>(&operation)) {
    const Expr& pointer = program_.exprs[bind->pointer];
    if (pointer.kind == ExprKind::Address && pointer.place &&
        program_.places[pointer.place].isFixed()) {
      const Place& place = program_.places[pointer.place];
      share({place.region, place.offset, UINT32_MAX}, bind->region);
    }
  } else if (call != nullptr || std::holds_alternative<Effect>(operation) ||
             std::holds_alternative<Fill>(operation) ||
             std::holds_alternative<Unsupported>(operation)) {
    for (std::vector<PlaceId>* places : {&accesses.reads, &accesses.writes, &accesses.mayWrite}) {
      std::erase_if(*places, [&](PlaceId place) { return isWholeGroup(place); });
    }
  }
  if (call != nullptr) noteCall(*call, footprints_.graph().calleesOf(instruction));
  BitSets& sets = footprints_.sets();
  examined_ = sets.unite(examined_, footprints_.of(accesses.reads));
  filled_ = sets.unite(filled_, footprints_.of(accesses.writes));
  filled_ = sets.unite(filled_, footprints_.of(accesses.mayWrite));
}

void Usage::insistOn(ItemId id, Set bytes) {
  const Item& item = program_.items[id];
  named_[id] = true;
  if (item.children.empty()) {
    itemShapes_.emplace(footprints_.spanOf(item.region).from + item.offset, item.size);
  }
  examined_ = footprints_.sets().unite(examined_, bytes);
  filled_ = footprints_.sets().unite(filled_, bytes);
}

std::vector<Image> Usage::imagesOf(const ByteRange& range, Link links) const {
  std::vector<Image> images{{range, range.offset}};
  for (size_t at = 0; at < images.size() && images.size() < imageLimit; ++at) {
    const Image image = images[at];
    for (const Overlay& overlay : overlays_[image.range.region]) {
      if ((overlay.link | links) != links) continue;
      uint64_t start = overlay.offset;
      for (const Subscript& rows : overlay.rows) {
        if (image.range.offset < start || rows.stride == 0 || rows.count == 0) break;
        const uint64_t row = (image.range.offset - start) / rows.stride;
        start += std::min<uint64_t>(row, rows.count - 1) * rows.stride;
      }
      const uint64_t from = std::max<uint64_t>(start, image.range.offset);
      const uint64_t to = std::min<uint64_t>(start + overlay.other.size,
                                             uint64_t{image.range.offset} + image.range.size);
      if (from >= to) continue;
      const Image next{
          {overlay.other.region, static_cast<uint32_t>(overlay.other.offset + from - start),
           static_cast<uint32_t>(to - from)},
          static_cast<uint32_t>(image.origin + from - image.range.offset),
          image.isOneRow || !overlay.rows.empty(),
          overlay.isTextField || (image.isTextField && to - from < overlay.other.size)};
      const bool isKnown = std::ranges::any_of(
          images, [&](const Image& known) { return known.range == next.range; });
      if (!isKnown && images.size() < imageLimit) images.push_back(next);
    }
  }
  return images;
}

bool Usage::isSeenAsItem(const ByteRange& range) const {
  const auto isItem = [&](const Image& image) {
    return image.range.size == range.size &&
           itemShapes_.contains({footprints_.spanOf(image.range).from, range.size});
  };
  const std::vector<Image> images =
      imagesOf(range, Link::Shared | Link::CopiedTo | Link::CopiedFrom);
  return std::any_of(images.begin() + 1, images.end(), isItem);
}

bool Usage::isExamined(const ByteRange& range, Set alsoIn) const {
  const std::vector<Image> images = imagesOf(range, Link::Shared | Link::CopiedTo);
  return images.size() >= imageLimit || std::ranges::any_of(images, [&](const Image& image) {
           const Span span = footprints_.spanOf(image.range);
           return footprints_.sets().meets(examined_, span) ||
                  (image.range != range && footprints_.sets().meets(alsoIn, span));
         });
}

bool Usage::isFilled(const ByteRange& range) const {
  const std::vector<Image> images = imagesOf(range, Link::Shared);
  return images.size() >= imageLimit || std::ranges::any_of(images, [&](const Image& image) {
           return footprints_.sets().meets(filled_, footprints_.spanOf(image.range));
         });
}

}  // namespace cobeq::analysis
