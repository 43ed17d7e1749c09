// Cuts the bytes that a decision reads and writes into fields that do not overlap.
#pragma once

#include <vector>

#include "cobeq/base/diagnostic.hpp"
#include "flow/usage.hpp"

namespace cobeq::analysis {

struct LayoutRequest {
  std::vector<program::RegionId> regions;
  Set inputs = 0;
  Set outputs = 0;
  std::vector<program::ItemId> preferred;
};

struct LaidField {
  Field field;  ///< Without `key`. It has no `format` if it is text of no item's own size.
  bool isInput = false;
  bool isOutput = false;
};

/// In the order of storage, with references that differ.
std::vector<LaidField> layOut(Footprints& footprints, const Usage& usage,
                              const LayoutRequest& request, Diagnostics& warnings);

/// Of an item in its region. Tables that `rows` has no subscript for are at their first row.
uint32_t offsetOf(const program::Program& program, program::ItemId item,
                  const std::vector<uint32_t>& rows);

}  // namespace cobeq::analysis
