// Where a token was written, in eight bytes.
#pragma once

#include <cstdint>

namespace cobeq::source {

struct Location {
  /// One reading of one file: a source, or a copybook as one COPY brought it. See Sources.
  uint64_t inclusion : 20 = 0;
  uint64_t line : 26 = 0;  ///< From 1; 0 if there is no place.
  uint64_t column : 18 = 0;

  bool operator==(const Location&) const = default;
};

}  // namespace cobeq::source
