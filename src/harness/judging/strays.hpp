// The storage that a driver has seen, and its bytes that changed outside every output.
#pragma once

#include <span>
#include <vector>

#include "cobeq/formats/evidence.hpp"
#include "staging/trial.hpp"

namespace cobeq::harness {

/// A run of an area's bytes. A driver may leave out unchanged bytes that hold no expected field.
struct Extent {
  program::RegionId region;
  uint32_t offset = 0;
  storage::Bytes before;  ///< With the inputs in it.
  storage::Bytes after;

  bool holds(const analysis::Field& field) const {
    return field.region == region && field.offset >= offset &&
           field.offset + field.size <= offset + after.size();
  }
};

/// The first few changes to visible bytes that the trial neither expects nor leaves unset.
std::vector<formats::Difference> straysOf(const Setting& setting, const Trial& trial,
                                          std::span<const Extent> extents);

/// The first few of the assigned bytes that were otherwise when the call began.
std::vector<formats::Difference> lostInputsOf(const program::Program& program,
                                              std::span<const analysis::Assignment> assignments,
                                              std::span<const Extent> extents);

}  // namespace cobeq::harness
