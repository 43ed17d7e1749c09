// Where a spot is in this run. Each returns false where the general operation would meet a hazard.
#pragma once

#include "ops/int64_fast_path.hpp"
#include "ops/spot.hpp"

namespace cobeq::machine {

inline bool locate(const Run& run, const Site& site, uint32_t offset, Extent& extent) {
  const Binding& binding = run.bindings[site.region];
  extent = {binding.address + offset, site.size};
  return uint64_t{binding.address} + offset + site.size <= binding.end;
}

inline bool locate(const Run& run, const Spot& spot, Extent& extent) {
  if (spot.rows == 0) return locate(run, spot, spot.offset, extent);
  Word row;
  return locate(run, spot.row, spot.row.offset, extent) &&
         WordReader(run).read({extent, spot.row.format}, row) && row.units >= 1 &&
         row.units <= spot.rows &&
         locate(run, spot, spot.offset + static_cast<uint32_t>(row.units - 1) * spot.stride,
                extent);
}

}  // namespace cobeq::machine
