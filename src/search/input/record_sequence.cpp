#include "input/record_sequence.hpp"

#include <algorithm>

namespace cobeq::search {
namespace {

size_t lengthOf(const Sequence& sequence, const Input& input) {
  if (!sequence.hasLength()) return sequence.columns.front().rows;
  if (sequence.count) return input[*sequence.count];
  return std::ranges::find_if(sequence.statuses,
                              [&](uint32_t status) { return input[status] != 0; }) -
         sequence.statuses.begin();
}

void copyRow(const Sequence& sequence, const Column& column, const Row& row, size_t place,
             const Input& plain, Input& input) {
  // As the stub world takes them: a file repeats its last record, and a cursor starts again.
  const size_t index =
      sequence.count ? std::min<size_t>(row.index, column.rows - 1) : row.index % column.rows;
  for (size_t at = column.first; at < column.first + column.width; ++at) {
    const size_t from = at + index * column.width;
    const size_t to = at + place * column.width;
    const int64_t value = (*row.input)[from];
    input[to] = row.isRenumbered && value == plain[from] ? plain[to] : value;
  }
}

}  // namespace

std::vector<Row> rowsIn(const Sequence& sequence, const Input& input) {
  std::vector<Row> rows(lengthOf(sequence, input), {&input});
  for (size_t at = 0; at < rows.size(); ++at) rows[at].index = at;
  return rows;
}

Input withRows(const Sequence& sequence, const std::vector<Row>& rows, const Input& plain,
               Input input) {
  const size_t length = lengthOf(sequence, input);
  const bool isCursor = !sequence.statuses.empty();
  const size_t most = isCursor ? sequence.statuses.size() - 1 : sequence.columns.front().rows;
  if (sequence.hasLength() && std::max(rows.size(), length) > most) return input;
  for (const Column& column : sequence.columns) {
    for (size_t place = 0; place < std::min<size_t>(rows.size(), column.rows); ++place)
      copyRow(sequence, column, rows[place], place, plain, input);
  }
  if (sequence.count) input[*sequence.count] = static_cast<int64_t>(rows.size());
  if (isCursor) {
    const int64_t ending = input[sequence.statuses[length]];
    for (size_t at = 0; at <= std::max(length, rows.size()); ++at)
      input[sequence.statuses[at]] = at < rows.size() ? 0 : sequence.end;
    input[sequence.statuses[rows.size()]] = ending;
  }
  return input;
}

void insertRow(std::vector<Row>& rows, size_t place, Row row) {
  for (size_t at = place; at < rows.size(); ++at) rows[at].isRenumbered = true;
  rows.insert(rows.begin() + static_cast<std::ptrdiff_t>(place), row);
}

}  // namespace cobeq::search
