// Finding, reading and writing places whose subscripts and lengths may be unknown.
#include <algorithm>

#include "interpret/scope.hpp"

namespace cobeq::prove {
namespace {

using Kind = Location::Kind;

constexpr int64_t farthest = INT32_MAX;
constexpr int64_t mostRowsRead = 4096;
constexpr int64_t mostRowsWritten = 16;

class Locator {
 public:
  Locator(Scope& scope, const core::Locate& step, Extent record)
      : scope_(scope), step_(step), record_(record) {
    location_.address = int64_t{record.begin} + step.base;
  }

  Location locate(std::span<const NodeId> indexes, NodeId size) {
    std::tie(shortest_, longest_) = boundsOf(size);
    const program::Place& place = scope_.program.places[step_.place];
    for (size_t at = 0; at < indexes.size(); ++at) {
      const core::Stride& stride = step_.strides[at];
      const bool isStart = place.sliceStart && at + 1 == indexes.size();
      const int64_t further = isStart && place.sliceLength ? shortest_ / stride.bytes - 1 : 0;
      addDimension(indexes[at], stride.low, stride.high - further, stride.bytes);
      if (!isStart || place.sliceLength) continue;
      // The later it starts, the shorter it is.
      const auto [low, high] = boundsOf(indexes[at]);
      highest_ -= (high - low) * stride.bytes;
    }
    return finish();
  }

 private:
  std::pair<int64_t, int64_t> boundsOf(NodeId node) const {
    const ValueSet& values = scope_.valuesOf(node);
    return {std::clamp(values.low().toInt64(), -farthest, farthest),
            std::clamp(values.high().toInt64(), -farthest, farthest)};
  }

  void addDimension(NodeId index, int64_t first, int64_t last, uint32_t stride) {
    const auto [low, high] = boundsOf(index);
    if (low == high) {
      scope_.mayHalt = scope_.mayHalt || low < first || high > last;
      location_.address += low * stride;
      return;
    }
    lowest_ += low * stride;
    highest_ += high * stride;
    isVague_ = isVague_ || std::max(low, first) > std::min(high, last);
    location_.dimensions.push_back(
        {index, std::max(low, first), std::min(high, last), stride, low < first || high > last});
  }

  Location finish() {
    const auto inRecord = [&](int64_t address) {
      return static_cast<uint32_t>(std::clamp<int64_t>(address, record_.begin, record_.end));
    };
    const int64_t address = location_.address;
    location_.reach = {inRecord(address + lowest_), inRecord(address + highest_ + longest_)};
    int64_t first = address;
    int64_t last = address;
    for (const Dimension& it : location_.dimensions) {
      first += it.low * it.stride;
      last += it.high * it.stride;
    }
    const bool fits = first >= record_.begin && last + longest_ <= record_.end;
    if (shortest_ < 1 || (shortest_ == longest_ && !fits)) location_.reach = record_;
    if (isVague_ || shortest_ != longest_ || shortest_ < 1 || !fits) {
      location_.kind = Kind::Vague;
    } else {
      location_.kind = location_.dimensions.empty() ? Kind::Exact : Kind::Indexed;
      location_.size = longest_;
    }
    return std::move(location_);
  }

  Scope& scope_;
  const core::Locate& step_;
  Extent record_;
  Location location_;
  int64_t shortest_ = 0;
  int64_t longest_ = 0;
  int64_t lowest_ = 0;  ///< The least and most that the dimensions add, in or out of their tables.
  int64_t highest_ = 0;
  bool isVague_ = false;
};

int64_t rowsOf(const Location& location) {
  int64_t rows = 1;
  for (const Dimension& it : location.dimensions) {
    rows = std::min(rows * (it.high - it.low + 1), mostRowsRead + 1);
  }
  return rows;
}

}  // namespace

Location anywhereInRecord(Scope& scope, program::PlaceId id) {
  scope.mayHalt = true;
  const auto record = extentOf(scope.graph, scope.layout, scope.program, scope.activation,
                               scope.program.places[id].region);
  return record ? Location{.kind = Kind::Vague, .reach = *record} : Location();
}

Location locationOfStep(Scope& scope, const core::Locate& step, std::span<const NodeId> indexes,
                        NodeId size) {
  const program::Place& place = scope.program.places[step.place];
  const auto record =
      extentOf(scope.graph, scope.layout, scope.program, scope.activation, place.region);
  Location location = record ? Locator(scope, step, *record).locate(indexes, size) : Location();
  const storage::Category category = scope.program.formats[place.format].category;
  scope.mayHalt = scope.mayHalt || !location.hasSize() || category == storage::Category::National ||
                  category >= storage::Category::Float ||
                  std::ranges::any_of(location.dimensions, &Dimension::mayLeave);
  return location;
}

Pieces read(Scope& scope, const Location& from) {
  if (from.kind == Kind::Exact)
    return scope.memory.read(scope.state.memory, from.address, from.size);
  if (rowsOf(from) > (scope.budget.isTight() ? mostRowsWritten : mostRowsRead)) {
    return {scope.memory.unknownBytes(from.size)};
  }
  return {scope.memory.row(scope.state.memory, from.address, from.size, from.dimensions)};
}

void write(Scope& scope, const Location& to, const Pieces& pieces, View view) {
  const auto put = [&](int64_t address) {
    const auto begin = static_cast<uint32_t>(address);
    scope.memory.write(scope.state.memory, begin, pieces);
    scope.written.push_back({{begin, begin + to.size}, view});
  };
  if (to.kind == Kind::Exact) return put(to.address);
  if (to.kind != Kind::Indexed || to.dimensions.size() > 1 || to.dimensions.front().mayLeave ||
      rowsOf(to) > mostRowsWritten || scope.budget.isTight()) {
    return forget(scope, to);
  }
  const Dimension& it = to.dimensions.front();
  for (int64_t row = it.low; row <= it.high; ++row) {
    scope.when(scope.make(Operator::Equal, it.index, row),
               [&] { put(to.address + row * it.stride); });
  }
}

void forget(Scope& scope, const Location& location) {
  if (location.kind == Kind::Anywhere) {
    scope.state.memory = scope.memory.unknown();
  } else {
    scope.memory.forget(scope.state.memory, location.reach);
  }
}

}  // namespace cobeq::prove
