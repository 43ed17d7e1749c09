// The records of a file or the rows of a cursor, as a list that the search can rearrange.
#pragma once

#include <optional>
#include <vector>

#include "slot.hpp"

namespace cobeq::generate {

/// `rows` runs of `width` variables each, one behind the other.
struct Column {
  uint32_t first = 0;
  uint32_t width = 0;
  uint32_t rows = 0;
};

struct Sequence {
  std::optional<uint32_t> count;   ///< Of a file: the variable that counts its records.
  std::vector<uint32_t> statuses;  ///< Of a cursor, which ends at the first that is not 0.
  int64_t end = 0;                 ///< The status that says that there is no more.
  std::vector<Column> columns;
};

size_t lengthOf(const Sequence& sequence, const Input& input);
/// Each does nothing where it would need more rows than the sequence has variables for.
void repeatRow(const Sequence& sequence, size_t row, Input& input);
void dropRow(const Sequence& sequence, size_t row, Input& input);
void swapRows(const Sequence& sequence, size_t row, size_t other, Input& input);

}  // namespace cobeq::generate
