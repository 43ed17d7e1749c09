#include "input/sites.hpp"

#include <algorithm>

namespace cobeq::search {
namespace {

/// Each slot that the buffer, which lies at `start` of its record, has all of.
void visitBuffer(const Space& space, Site site, const analysis::Buffer& buffer, uint32_t start,
                 const SiteVisitor& visit) {
  const uint32_t layout = buffer.layout.value_or(0);
  if (buffer.isNull || layout >= site.parcel->views.size()) return;
  const auto visitSlot = [&](const Slot& slot) {
    site.slot = &slot;
    site.offset = slot.span.offset - start;
    if (slot.span.offset >= start && site.offset + slot.span.size <= buffer.bytes.size() &&
        (buffer.isSet.empty() || buffer.isSet[site.offset]))
      visit(site, buffer.bytes);
  };
  const Parcel::View& view = site.parcel->views[layout];
  for (const uint32_t index : view.slots) visitSlot(space.slots()[index]);
  std::ranges::for_each(view.unexamined, visitSlot);
}

}  // namespace

std::vector<analysis::Assignment> contiguous(std::vector<analysis::Assignment> start) {
  std::ranges::stable_sort(start, {},
                           [](const auto& one) { return std::pair(one.region, one.offset); });
  std::vector<analysis::Assignment> runs;
  for (analysis::Assignment& one : start) {
    if (runs.empty() || runs.back().region != one.region ||
        runs.back().offset + runs.back().bytes.size() < one.offset) {
      runs.push_back(std::move(one));
    } else {
      runs.back().bytes.replace(one.offset - runs.back().offset, one.bytes.size(), one.bytes);
    }
  }
  return runs;
}

void visitInterface(const Space& space, std::span<const analysis::Assignment> start,
                    const SiteVisitor& visit) {
  for (const Slot& slot : space.interfaceSlots()) {
    const Span span = slot.kind == SlotKind::Clock
                          ? Span{machine::clockRegion, 0, machine::clockSize}
                          : slot.span;
    const auto after =
        std::ranges::upper_bound(start, std::pair(span.region, span.offset), {},
                                 [](const auto& one) { return std::pair(one.region, one.offset); });
    if (after == start.begin()) continue;
    const analysis::Assignment& run = *std::prev(after);
    if (!Span{run.region, run.offset, static_cast<uint32_t>(run.bytes.size())}.contains(span))
      continue;
    visit({.slot = &slot,
           .list = static_cast<uint32_t>(&run - start.data()),
           .offset = span.offset - run.offset},
          run.bytes);
  }
}

void visitReplies(const analysis::Decision& decision, const Space& space,
                  const analysis::Staged& staged, const SiteVisitor& visit) {
  const ReplyVariables& supplies = space.supplies();
  for (const analysis::PortId id : staged.replies.ids()) {
    const ReplySupply& supply =
        supplies.replies[supplies.replyOf[decision.ports->all[id].requests.front()]];
    Site site{.holder = Site::Holder::Reply, .list = id.index};
    for (const analysis::Reply& reply : staged.replies[id]) {
      for (site.piece = 0; site.piece < reply.pieces.size(); ++site.piece) {
        const analysis::Piece& piece = reply.pieces[site.piece];
        if (piece.member >= supply.values.size() || !supply.values[piece.member]) continue;
        site.parcel = &supplies.parcels[supply.values[piece.member]];
        visitBuffer(space, site, piece.buffer, piece.offset, visit);
      }
      ++site.row;
    }
  }
}

void visitRow(const Space& space, analysis::TableId table, uint32_t position,
              const analysis::Row& row, const SiteVisitor& visit) {
  for (uint32_t at = 0; at < row.size(); ++at) {
    const ParcelId parcel = space.supplies().columns[table][at];
    if (!parcel) continue;
    visitBuffer(space,
                {.holder = Site::Holder::Row,
                 .list = table.index,
                 .row = position,
                 .piece = at,
                 .parcel = &space.supplies().parcels[parcel]},
                row[at], 0, visit);
  }
}

void visitRecords(const Space& space, const analysis::Staged& staged, const SiteVisitor& visit) {
  for (const analysis::TableId id : staged.tables.ids()) {
    for (uint32_t at = 0; at < staged.tables[id].size(); ++at)
      visitRow(space, id, at, staged.tables[id][at], visit);
  }
  for (const program::FileId id : staged.files.ids()) {
    Site site{.holder = Site::Holder::Record, .list = id.index, .parcel = parcelOf(space, id)};
    for (; site.parcel != nullptr && site.row < staged.files[id].size(); ++site.row)
      visitBuffer(space, site, staged.files[id][site.row], 0, visit);
  }
}

const Parcel* parcelOf(const Space& space, program::FileId file) {
  const FileSupply& supply = space.supplies().files[file];
  const ParcelId id = supply.records ? supply.records : supply.offers;
  return id ? &space.supplies().parcels[id] : nullptr;
}

}  // namespace cobeq::search
