#include "execute/data_flow.hpp"

#include <algorithm>

#include "cobeq/base/mixed.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

uint64_t marksOf(const Span& span) {
  constexpr uint32_t block = 8;
  if (span.size > 64 * block) return ~uint64_t{0};
  uint64_t marks = 0;
  const uint64_t start = mixed(span.region.index, 0);
  for (uint32_t at = span.offset / block; at * block < span.offset + span.size; ++at)
    marks |= uint64_t{1} << (start + at) % 64;
  return marks;
}

bool meet(const std::vector<Span>& some, const std::vector<Span>& others) {
  return std::ranges::any_of(some, [&](const Span& span) {
    return std::ranges::any_of(others, [&](const Span& other) { return other.overlaps(span); });
  });
}

}  // namespace

DataFlow::DataFlow(const analysis::Decision& decision)
    : footprints_(decision.program->instructions.size()) {
  const program::Program& program = *decision.program;
  std::set<program::RegionId> seen(decision.interface.visible.begin(),
                                   decision.interface.visible.end());
  for (const analysis::Field& field : decision.interface.outputs) seen.insert(field.region);
  for (const InstructionId id : program.instructions.ids()) {
    if (!decision.connected[id]) continue;
    const program::Operation& operation = program.instructions[id].operation;
    const program::Accesses accesses = program::accessesOf(program, id);
    Footprint& footprint = footprints_[id];
    for (const auto* places : {&accesses.reads, &accesses.blocks}) {
      for (const program::PlaceId place : *places) {
        const Span span = footprint.reads.emplace_back(reachOf(program.places[place]));
        footprint.readMarks |= marksOf(span);
        if (places == &accesses.reads) reads_[span.region].emplace_back(span, id);
      }
    }
    const bool moves = std::holds_alternative<program::Move>(operation);
    const auto* compute = std::get_if<program::Compute>(&operation);
    footprint.isPrivate = moves || (compute != nullptr && !compute->guarded);
    for (const auto* places : {&accesses.writes, &accesses.mayWrite}) {
      for (const program::PlaceId place : *places) {
        const Span span = footprint.writes.emplace_back(reachOf(program.places[place]));
        footprint.writeMarks |= marksOf(span);
        writes_[span.region].emplace_back(span, id);
        if (moves && program.places[place].isFixed()) footprint.overwrites.push_back(span);
        const program::Region& region = program.regions[span.region];
        footprint.isPrivate = footprint.isPrivate && !seen.contains(span.region) &&
                              region.section == program::Section::Working && !region.external;
      }
    }
  }
}

void DataFlow::addUsers(const Uses& uses, const std::vector<Span>& spans,
                        std::set<InstructionId>& users) {
  for (const Span& own : spans) {
    const auto inRegion = uses.find(own.region);
    if (inRegion == uses.end()) continue;
    for (const auto& [span, user] : inRegion->second) {
      if (span.overlaps(own)) users.insert(user);
    }
  }
}

void DataFlow::addReadersOf(InstructionId writer, std::set<InstructionId>& readers) const {
  addUsers(reads_, footprints_[writer].writes, readers);
}

void DataFlow::addWritersOf(InstructionId reader, std::set<InstructionId>& writers) const {
  addUsers(writes_, footprints_[reader].reads, writers);
}

std::optional<size_t> DataFlow::lastWriter(std::span<const InstructionId> path, size_t step) const {
  const Footprint& reader = footprints_[path[step]];
  while (step-- > 0) {
    const Footprint& other = footprints_[path[step]];
    if ((other.writeMarks & reader.readMarks) != 0 && meet(other.writes, reader.reads)) return step;
  }
  return std::nullopt;
}

std::vector<Span> DataFlow::sourcesOf(std::span<const InstructionId> path, size_t step) const {
  constexpr size_t most = 64;
  std::vector<Span> sources = footprints_[path[step]].reads;
  uint64_t marks = footprints_[path[step]].readMarks;
  while (step-- > 0 && sources.size() < most) {
    const Footprint& other = footprints_[path[step]];
    if ((other.writeMarks & marks) == 0 || !meet(other.writes, sources)) continue;
    marks |= other.readMarks;
    for (const Span& span : other.reads) {
      if (std::ranges::count(sources, span) == 0) sources.push_back(span);
    }
  }
  return sources;
}

bool DataFlow::isDead(std::span<const InstructionId> path, size_t step) const {
  const Footprint& writer = footprints_[path[step]];
  if (!writer.isPrivate) return false;
  for (const InstructionId id : path.subspan(step + 1)) {
    const Footprint& other = footprints_[id];
    if ((other.readMarks & writer.writeMarks) != 0 && meet(other.reads, writer.writes))
      return false;
    if ((other.writeMarks & writer.writeMarks) == 0 || writer.writes.size() != 1) continue;
    const auto covers = [&](const Span& span) { return span.contains(writer.writes.front()); };
    if (std::ranges::any_of(other.overwrites, covers)) return true;
  }
  return true;
}

}  // namespace cobeq::search
