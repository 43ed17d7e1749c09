// The records of a file or the rows of a cursor, as a list that the search can rearrange.
#pragma once

#include <optional>
#include <vector>

#include "input/slot.hpp"

namespace cobeq::search {

/// `rows` runs of `width` variables each, one behind the other.
struct Column {
  uint32_t first = 0;
  uint32_t width = 0;
  uint32_t rows = 0;
};

/// With neither `count` nor `statuses`, it is the records that are offered for keys, in turn.
struct Sequence {
  std::optional<uint32_t> count;   ///< Of a file: the variable that counts its records.
  std::vector<uint32_t> statuses;  ///< Of a cursor, which ends at the first that is not 0.
  int64_t end = 0;                 ///< The status that says that there is no more.
  std::vector<Column> columns;

  bool hasLength() const { return count || !statuses.empty(); }
};

/// A row of some input. Renumbered, it has the plain values of its new place where it had those of
/// its old one, so that keys go on ascending.
struct Row {
  const Input* input = nullptr;
  size_t index = 0;
  bool isRenumbered = false;
};

std::vector<Row> rowsIn(const Sequence& sequence, const Input& input);
/// `input` with these rows; as it is, if the sequence has too few variables for them.
Input withRows(const Sequence& sequence, const std::vector<Row>& rows, const Input& plain,
               Input input);
/// Puts a row in before `place`. Those behind it are renumbered.
void insertRow(std::vector<Row>& rows, size_t place, Row row);

}  // namespace cobeq::search
