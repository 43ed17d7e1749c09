#include "strategy/readers.hpp"

namespace cobeq::search {

using program::InstructionId;

Readers::Readers(const analysis::Decision& decision) : program_(*decision.program) {
  for (const InstructionId id : program_.instructions.ids()) {
    if (!decision.connected[id]) continue;
    for (const program::PlaceId place : program::accessesOf(program_, id).reads)
      reads_[program_.places[place].region].emplace_back(reachOf(program_.places[place]), id);
  }
}

void Readers::addThoseOf(InstructionId writer, std::set<InstructionId>& readers) const {
  const program::Accesses accesses = program::accessesOf(program_, writer);
  for (const auto* places : {&accesses.writes, &accesses.mayWrite}) {
    for (const program::PlaceId place : *places) {
      const Span written = reachOf(program_.places[place]);
      const auto reads = reads_.find(written.region);
      if (reads == reads_.end()) continue;
      for (const auto& [span, reader] : reads->second) {
        if (span.overlaps(written)) readers.insert(reader);
      }
    }
  }
}

}  // namespace cobeq::search
