#include "strategy/random_mutation.hpp"

#include <algorithm>

#include "cobeq/base/calendar.hpp"

namespace cobeq::search {

void RandomMutator::borrow(Input& input, const Input& donor, size_t most) {
  differing_.clear();
  for (const Slot* slot : slots_) {
    if (context_.space.differ(*slot, input, donor)) differing_.push_back(slot);
  }
  for (size_t count = 0; count < most && !differing_.empty(); ++count) {
    const Slot& slot = *differing_[below(differing_.size())];
    std::copy_n(donor.begin() + slot.first, slot.count, input.begin() + slot.first);
  }
}

/// What is valid in one row of a table usually is in the others.
void RandomMutator::borrowRow(Input& input) {
  const Slot& from = *slots_[below(slots_.size())];
  if (from.field == nullptr || (from.field->rows.empty() && !from.row)) return;
  const bool toAll = below(2) == 0;
  for (const Slot* to : slots_) {
    if (to->kind != from.kind || to->count != from.count || to->field->item != from.field->item ||
        to == &from)
      continue;
    if (toAll || below(3) == 0)
      std::copy_n(input.begin() + from.first, from.count, input.begin() + to->first);
  }
}

/// Repeats, drops or swaps a record of a file or a row of a cursor, or puts in one of the donor's.
void RandomMutator::rearrange(Input& input, const Input& donor) {
  const std::vector<Sequence>& sequences = context_.space.supplies().sequences;
  if (sequences.empty()) return;
  const Sequence& sequence = sequences[below(sequences.size())];
  std::vector<Row> rows = rowsIn(sequence, input);
  const std::vector<Row> others = rowsIn(sequence, donor);
  if (rows.empty()) return;
  const size_t row = below(rows.size());
  const size_t kind = below(6);
  if (kind == 0) {
    rows.erase(rows.begin() + static_cast<std::ptrdiff_t>(row));
  } else if (kind == 1 && row > 0) {
    std::swap(rows[row - 1], rows[row]);
    rows[row - 1].isRenumbered = rows[row].isRenumbered = below(2) == 0;
  } else if (kind <= 3 && !others.empty()) {
    insertRow(rows, row + below(2), {&donor, below(others.size()), below(4) > 0});
  } else {
    insertRow(rows, row + 1, {&input, row, below(2) == 0});
  }
  input = withRows(sequence, rows, context_.space.plainInputs().front(), input);
}

void RandomMutator::step(Input& input) {
  const Slot& slot = *slots_[below(slots_.size())];
  const solver::Variable& variable = context_.space.variable(slot.first);
  int64_t& value = input[slot.first + (slot.kind == SlotKind::Text ? below(slot.count) : 0)];
  const int64_t sign = below(2) == 0 ? 1 : -1;
  if (slot.kind == SlotKind::Text) {
    value = static_cast<uint8_t>(
        variable.alphabet[below(std::min<size_t>(variable.alphabet.size(), 42))]);
    return;
  }
  Integer moved =
      value + sign * (below(2) == 0 ? 1 + below(3) : 1 + std::abs(value) / 64 * below(64));
  if (slot.kind == SlotKind::Date || slot.kind == SlotKind::Clock) {
    const int64_t day = dayNumberOfDate(value).value_or(lastDayNumber / 20);
    const auto days = static_cast<int64_t>(1 + below(below(2) == 0 ? 40 : 4000));
    moved = dateOfDayNumber(std::clamp<int64_t>(day + sign * days, 1, lastDayNumber));
  }
  value = std::clamp(moved, variable.low, variable.high).toInt64();
}

Input RandomMutator::shuffled(Input input) {
  for (size_t changes = slots_.empty() ? 0 : 1 + below(4) / 2; changes > 0; --changes) {
    const bool isNear = !donors_.empty() && below(2) == 0;
    const Input& donor = isNear ? pool_.samples[donors_[below(donors_.size())]].input : anySample();
    const size_t kind = below(context_.space.supplies().isEmpty ? 10 : 14);
    if (kind >= 11) {
      rearrange(input, donor);
    } else if (kind < 4) {
      borrow(input, donor, 1);
    } else if (kind == 4) {
      borrow(input, donor, 2 + below(6));
    } else if (kind == 5) {
      borrow(input, context_.space.plainInputs().front(), 1 + below(2));
    } else if (kind == 6 || kind == 10) {
      borrowRow(input);
    } else {
      step(input);
    }
  }
  runner_.settle(input);
  return input;
}

}  // namespace cobeq::search
