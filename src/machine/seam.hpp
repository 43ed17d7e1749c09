// What files and requests share: spare storage, and asking the World.
#pragma once

#include <span>

#include "ops/operand.hpp"

namespace cobeq::machine {

/// A copy in spare storage, with terms and unset bytes. It is cut or padded with spaces to `size`.
Extent keep(Run& run, const Text& text, uint32_t size);
inline Extent keep(Run& run, Extent extent) { return keep(run, {nullptr, extent}, extent.size); }
/// Spare storage that is to be written in full.
Extent reserve(Run& run, size_t size);

inline Extent extentOf(const Run& run, const Held& held) {
  return {run.memory.size() + held.offset, held.size};
}
inline Held heldOf(const Run& run, Extent extent) {
  return {extent.address - run.memory.size(), extent.size};
}
/// Halts a run that has done more than any answer could list.
void checkTraffic(Run& run);
void arrive(Run& run, uint32_t offset);

Stock stockOf(Run& run, program::FileId file);

struct Asked {
  const analysis::Port* port = nullptr;
  Response response;

  const program::Status& status() const { return *response.status; }
  /// `valueOf` the status, with a term that follows the World's choice of it.
  template <class Function>
  Tracked overStatuses(const Function& valueOf) const {
    if (!response.choice.isSymbolic()) return valueOf(status());
    const Tracked plain = valueOf(port->statuses.front());
    Tracked value = plain;
    for (size_t at = 1; at < port->statuses.size(); ++at) {
      const Tracked other = valueOf(port->statuses[at]);
      if (areConcrete(other, plain) && other.value == plain.value) continue;
      value = choose(equal(response.choice, at), other, value);
    }
    return value;
  }
  Tracked succeeds() const {
    return overStatuses(
        [](const program::Status& one) { return one.kind == program::StatusKind::Success; });
  }
};

/// Takes the next reply of the request's port. `values` are those of `sent`, for the tables.
Asked ask(Run& run, program::RequestId request, std::span<const Held> sent, const Room& room = {},
          std::span<const SentValue> values = {});

/// Stores a number that a service returns, which no mutant or boundary has a part in.
void putInteger(Run& run, program::PlaceId place, const Tracked& value);
/// Likewise, from a service that knows nothing of the PICTURE of a binary item.
void putReturned(Run& run, program::PlaceId place, const Tracked& value);

}  // namespace cobeq::machine
