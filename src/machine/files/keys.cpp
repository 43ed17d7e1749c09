// Comparing the keys of records, byte by byte, with terms that keep a number whole.
#include <utility>
#include <vector>

#include "cobeq/front/storage/numbers.hpp"
#include "files/records.hpp"

namespace cobeq::machine {
namespace {

using Segments = std::vector<std::pair<Tracked, Tracked>>;

/// The keys side by side, cut where either holds a number.
Segments segmentsOf(Run& run, Extent a, Extent b) {
  const auto numberFrom = [&](uint32_t at) {
    const Cell* cell = run.memory.cellFrom({a.address + at, a.size - at});
    if (cell == nullptr) cell = run.memory.cellFrom({b.address + at, b.size - at});
    return cell != nullptr && cell->format->isNumeric() ? cell->format : nullptr;
  };
  Segments segments;
  for (uint32_t at = 0; at < a.size;) {
    if (const storage::Format* format = numberFrom(at)) {
      const auto left = unitsAt(run, {{a.address + at, format->size}, format});
      const auto right = unitsAt(run, {{b.address + at, format->size}, format});
      if (left && right) {
        segments.emplace_back(*left, *right);
        at += format->size;
        continue;
      }
    }
    uint32_t size = 1;
    while (size < Memory::packLimit && at + size < a.size && numberFrom(at + size) == nullptr) {
      ++size;
    }
    Tracked left = run.memory.packedAt({a.address + at, size});
    segments.emplace_back(std::move(left), run.memory.packedAt({b.address + at, size}));
    at += size;
  }
  return segments;
}

}  // namespace

Tracked isSameKey(Run& run, Extent a, Extent b) {
  const bool isSame = run.memory.view(a) == run.memory.view(b);
  if (!run.memory.isSymbolic(a) && !run.memory.isSymbolic(b)) return isSame;
  Tracked truth = 1;
  for (const auto& [left, right] : segmentsOf(run, a, b)) truth = both(truth, equal(left, right));
  return truth.isTrue() == isSame ? truth : Tracked(isSame);
}

Tracked isLowerKey(Run& run, Extent a, Extent b) {
  const bool isLower = run.memory.view(a) < run.memory.view(b);
  if (!run.memory.isSymbolic(a) && !run.memory.isSymbolic(b)) return isLower;
  const Segments segments = segmentsOf(run, a, b);
  Tracked truth = 0;
  for (auto at = segments.rbegin(); at != segments.rend(); ++at) {
    const Tracked tied = both(equal(at->first, at->second), truth);
    truth = either(less(at->first, at->second), tied);
  }
  // The bytes of a signed number are not in the order of its values.
  return truth.isTrue() == isLower ? truth : Tracked(isLower);
}

std::optional<Tracked> unitsAt(Run& run, const Ref& ref) {
  const ByteView bytes = run.memory.view(ref.extent);
  const storage::DecodedNumber number =
      storage::decodeNumber(*ref.format, run.program.dialect(), bytes);
  if (!number.valid) return std::nullopt;
  if (!run.memory.isSymbolic(ref.extent)) return number.units;
  const Cell* cell = run.memory.cellAt(ref.extent);
  if (cell != nullptr && cell->units.value == number.units) return cell->units;
  if (ref.format->usage == storage::Usage::Display && isAllDigits(run, bytes)) {
    return run.memory.digitsAt(ref.extent);
  }
  return number.units;
}

}  // namespace cobeq::machine
