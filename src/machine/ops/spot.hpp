// A place that can be found again and again without the general machinery.
#pragma once

#include "cobeq/front/program/program.hpp"

namespace cobeq::machine {

/// A fixed place.
struct Site {
  program::RegionId region;
  uint32_t offset = 0;
  uint32_t size = 0;
  const storage::Format* format = nullptr;
};

/// A place with at most one subscript, which is a fixed item. Without a region it is a literal.
struct Spot : Site {
  Site row;
  uint32_t stride = 0;
  uint32_t rows = 0;
};

/// Returns false if the place is no Spot.
inline bool findSpot(const program::Program& program, program::PlaceId id, Spot& spot) {
  const auto siteOf = [&](const program::Place& one) {
    return Site{one.region, one.offset, one.size, &program.formats[one.format]};
  };
  const program::Place& place = program.places[id];
  if (!place.movedBy.empty() || !place.shortenedBy.empty() || place.sliceStart ||
      place.subscripts.size() > 1)
    return false;
  static_cast<Site&>(spot) = siteOf(place);
  if (place.subscripts.empty()) return true;
  const program::Subscript& subscript = place.subscripts.front();
  const program::Expr& row = program.exprs[subscript.value];
  if (row.kind != program::ExprKind::Read || !program.places[row.place].isFixed() ||
      program.formatOf(row.place).scale != 0)
    return false;
  spot.row = siteOf(program.places[row.place]);
  spot.stride = subscript.stride;
  spot.rows = subscript.count;
  return true;
}

}  // namespace cobeq::machine
