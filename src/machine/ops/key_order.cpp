// SEARCH ALL has a result only if its table is in the order of its keys.
#include <algorithm>

#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

/// The keys of a table's rows, where they are now.
class Rows {
 public:
  Rows(Run& run, const program::CheckOrder& operation) : run_(run), operation_(operation) {
    const RunOptions watched = std::exchange(run.options, {});
    current_ = integerOf(run, operation.row).value.toInt64();
    for (const program::OrderedKey& key : operation.keys) keys_.push_back(resolve(run, key.place));
    run.options = watched;
  }

  int64_t current() const { return current_; }

  /// From the first row's first key to the last row's last.
  Extent span(int64_t count) const {
    uint32_t begin = UINT32_MAX;
    uint32_t end = 0;
    for (size_t key = 0; key < keys_.size(); ++key) {
      begin = std::min(begin, at(key, 1).extent.address);
      end = std::max(end, at(key, count).extent.address + keys_[key].extent.size);
    }
    return {begin, end - begin};
  }

  /// Negative if the row belongs before the next one, and 0 if their keys are equal.
  Tracked order(int64_t row) const {
    Tracked order;
    for (size_t key = keys_.size(); key-- > 0;) {
      const Tracked one = orderOfKeys(run_, at(key, row), at(key, row + 1));
      order = choose(equal(one, 0), order, operation_.keys[key].ascending ? one : -one);
    }
    return order;
  }

 private:
  Ref at(size_t key, int64_t row) const {
    Ref ref = keys_[key];
    ref.extent.address += (row - current_) * operation_.stride;
    return ref;
  }

  Run& run_;
  const program::CheckOrder& operation_;
  int64_t current_ = 0;
  std::vector<Ref> keys_;
};

void requireOrder(Run& run, const Rows& rows, int64_t count) {
  const Extent span = rows.span(count);
  // A table is seldom changed between two searches, and comparing its bytes is quicker.
  storage::Bytes& known = run.orderedTables[run.outcome.at];
  const bool isPlain = run.memory.isSetAndConcrete(span);
  if (isPlain && known == run.memory.view(span)) return;
  for (int64_t row = 1; row < count; ++row) {
    if (!run.decide(Assumption::Safe, lessOrEqual(rows.order(row), 0))) {
      run.undefined(Hazard::KeyOrder, "row " + std::to_string(row + 1) + " belongs before row " +
                                          std::to_string(row));
    }
  }
  if (isPlain) known = run.memory.view(span);
}

}  // namespace

void perform(Run& run, const program::CheckOrder& operation) {
  const int64_t count = run.pin(integerOf(run, operation.count));
  if (count > 1) {
    const Rows rows(run, operation);
    const Extent span = rows.span(count);
    if (span.address + span.size >
        run.bindings[run.program.places[operation.keys[0].place].region].end) {
      run.undefined(Hazard::OutsideRecord, "the table's last row is outside its record");
    }
    if (!run.memory.isSet(span) && run.isIbm) run.note(Hazard::UnsetStorage);
    requireOrder(run, rows, count);
    for (const int64_t row : {rows.current() - 1, rows.current()}) {
      if (!operation.isFound || !run.isIbm || row < 1 || row >= count) continue;
      if (run.decide(Assumption::Safe, equal(rows.order(row), 0))) run.restOn(Hazard::EqualKeys);
    }
  }
  // Where IBM leaves the index after AT END is not known.
  if (!operation.isFound && run.isIbm) {
    run.memory.mark(resolve(run, run.program.exprs[operation.row].place).extent, false);
  }
}

}  // namespace cobeq::machine
