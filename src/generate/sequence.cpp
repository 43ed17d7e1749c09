#include "sequence.hpp"

#include <algorithm>

namespace cobeq::generate {
namespace {

Input::iterator startOfRow(const Column& column, size_t row, Input& input) {
  return input.begin() + column.first + column.width * std::min<size_t>(row, column.rows);
}

}  // namespace

size_t lengthOf(const Sequence& sequence, const Input& input) {
  if (sequence.count) return input[*sequence.count];
  return std::ranges::find_if(sequence.statuses,
                              [&](uint32_t status) { return input[status] != 0; }) -
         sequence.statuses.begin();
}

void repeatRow(const Sequence& sequence, size_t row, Input& input) {
  const size_t length = lengthOf(sequence, input);
  if (length >= (sequence.count ? sequence.columns.front().rows : sequence.statuses.size() - 1))
    return;
  for (const Column& column : sequence.columns) {
    if (row + 1 >= column.rows) continue;
    std::copy_backward(startOfRow(column, row, input), startOfRow(column, column.rows - 1, input),
                       startOfRow(column, column.rows, input));
  }
  if (sequence.count) {
    ++input[*sequence.count];
  } else {
    input[sequence.statuses[length + 1]] = std::exchange(input[sequence.statuses[length]], 0);
  }
}

void dropRow(const Sequence& sequence, size_t row, Input& input) {
  const size_t length = lengthOf(sequence, input);
  for (const Column& column : sequence.columns) {
    std::rotate(startOfRow(column, row, input), startOfRow(column, row + 1, input),
                startOfRow(column, column.rows, input));
  }
  if (sequence.count) {
    --input[*sequence.count];
  } else {
    input[sequence.statuses[length - 1]] = sequence.end;
  }
}

void swapRows(const Sequence& sequence, size_t row, size_t other, Input& input) {
  for (const Column& column : sequence.columns) {
    if (std::max(row, other) >= column.rows) continue;
    std::swap_ranges(startOfRow(column, row, input), startOfRow(column, row + 1, input),
                     startOfRow(column, other, input));
  }
}

}  // namespace cobeq::generate
