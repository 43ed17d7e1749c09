#include "flow/footprints.hpp"

#include <algorithm>

#include "cobeq/analysis/analyse.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;
using storage::Category;

constexpr Set unknown = UINT32_MAX;
/// How long a chain of records, each based on the one before, is followed byte by byte.
constexpr int pointerDepth = 4;

std::vector<uint64_t> startsOf(const Program& program) {
  std::vector<uint64_t> starts{0};
  for (const Region& region : program.regions) starts.push_back(starts.back() + region.size);
  return starts;
}

}  // namespace

bool isLiteral(const Expr& expr) {
  return expr.kind == ExprKind::Number || expr.kind == ExprKind::Text ||
         expr.kind == ExprKind::Repeat || expr.kind == ExprKind::Zero;
}

std::optional<int64_t> constantOf(const Program& program, ExprId id) {
  if (!id) return std::nullopt;
  const Expr& expr = program.exprs[id];
  if (expr.kind == ExprKind::Zero) return 0;
  if (expr.kind == ExprKind::Number) {
    return std::clamp<Integer>(expr.number.cutTo(0).units, INT32_MIN, INT32_MAX).toInt64();
  }
  const bool isSum = expr.kind == ExprKind::Add || expr.kind == ExprKind::Subtract;
  if (!isSum && expr.kind != ExprKind::Negate) return std::nullopt;
  const std::optional<int64_t> right = constantOf(program, isSum ? expr.right : expr.left);
  const std::optional<int64_t> left = isSum && right ? constantOf(program, expr.left) : 0;
  if (!left || !right) return std::nullopt;
  return expr.kind == ExprKind::Add ? *left + *right : *left - *right;
}

std::optional<uint32_t> startOf(const Program& program, const Place& place) {
  if (!place.movedBy.empty()) return std::nullopt;
  if (!place.sliceStart) return place.offset;
  const std::optional<int64_t> start = constantOf(program, place.sliceStart);
  if (!start) return std::nullopt;
  const int64_t width = program.formats[place.format].category == Category::National ? 2 : 1;
  const int64_t skipped = *start - 1;
  if (skipped < 0 || skipped * width >= place.size) return std::nullopt;
  return place.offset + skipped * width;
}

bool copiesBytes(const Program& program, const Place& from, const Place& to) {
  const storage::Format& sender = program.formats[from.format];
  const storage::Format& receiver = program.formats[to.format];
  if (receiver.justified) return false;
  return sender.category == Category::Group || receiver.category == Category::Group ||
         (sender.category == Category::Alphanumeric && receiver.category == Category::Alphanumeric);
}

Set moved(BitSets& sets, Set set, Span from, Span to) {
  std::vector<Span> runs = sets.runs(set, {from.from, std::min(from.to, from.from + to.size())});
  for (Span& run : runs) run = {run.from - from.from + to.from, run.to - from.from + to.from};
  return sets.ofAll(runs);
}

Footprints::Footprints(const FlowGraph& graph)
    : graph_(graph),
      program_(graph.program()),
      starts_(startsOf(program_)),
      sets_(starts_.back()),
      targets_(program_.regions.size()),
      places_(program_.places.size(), unknown),
      instructions_(program_.instructions.size()) {
  findTargets();
}

void Footprints::findTargets() {
  // A pointer variable can hold any address that the program takes, and be stepped from there.
  std::map<RegionId, PlaceId> addressed;
  for (const Expr& expr : program_.exprs) {
    if (expr.kind != ExprKind::Address || !expr.place) continue;
    addressed.emplace(program_.places[expr.place].region, expr.place);
  }
  Store<RegionId, bool> goesAnywhere(program_.regions.size());
  for (const InstructionId id : program_.instructions.ids()) {
    const auto* bind = std::get_if<Bind>(&program_.instructions[id].operation);
    if (bind == nullptr || !graph_.reached()[id]) continue;
    const Expr& pointer = program_.exprs[bind->pointer];
    std::vector<Target>& targets = targets_[bind->region];
    if (pointer.kind == ExprKind::Address) {
      targets.push_back({pointer.place, pointer.place && program_.places[pointer.place].isFixed()});
    } else if (!goesAnywhere[bind->region]) {
      goesAnywhere[bind->region] = true;
      targets.emplace_back();
      for (const auto& [region, place] : addressed) targets.push_back({place, false});
    }
  }
}

Span Footprints::spanOf(RegionId region) const {
  return {starts_[region.index], starts_[region.index + 1]};
}

Span Footprints::spanOf(const ByteRange& range) const {
  const Span whole = spanOf(range.region);
  const uint64_t from = std::min(whole.to, whole.from + range.offset);
  return {from, std::min(whole.to, from + range.size)};
}

std::vector<ByteRange> Footprints::rangesOf(Set set) const {
  std::vector<ByteRange> ranges;
  for (Span run : sets_.runs(set, {0, starts_.back()})) {
    while (run.size() > 0) {
      const RegionId region(std::ranges::upper_bound(starts_, run.from) - starts_.begin() - 1);
      const uint64_t end = std::min(run.to, spanOf(region).to);
      ranges.push_back({region, static_cast<uint32_t>(run.from - spanOf(region).from),
                        static_cast<uint32_t>(end - run.from)});
      run.from = end;
    }
  }
  return ranges;
}

Set Footprints::rowsOf(const Place& place, uint32_t size) {
  const Span region = spanOf(place.region);
  const uint32_t start = startOf(program_, place).value_or(place.offset);
  uint64_t slack = 0;
  for (const Shrink& table : place.movedBy) slack += uint64_t{table.stride} * table.maximum;
  Span first{region.from + start - std::min<uint64_t>(slack, start),
             region.from + std::min(start + size, place.offset + place.size)};

  std::vector<uint64_t> shape{first.from, first.to};
  for (const Subscript& subscript : place.subscripts) {
    shape.insert(shape.end(), {subscript.stride, subscript.count});
  }
  const auto [known, isNew] = shapes_.try_emplace(std::move(shape));
  if (!isNew) return known->second;

  std::vector<uint64_t> shifts{0};
  for (const Subscript& subscript : place.subscripts) {
    const size_t outerRows = shifts.size();
    if (subscript.count == 0) continue;
    if (subscript.stride <= first.size() || outerRows * subscript.count > limits::keysOfTable) {
      first.to += uint64_t{subscript.stride} * (subscript.count - 1);
      continue;
    }
    for (size_t at = 0; at < outerRows * (subscript.count - 1); ++at) {
      shifts.push_back(shifts[at] + subscript.stride);
    }
  }
  std::ranges::sort(shifts);
  std::vector<Span> rows;
  for (const uint64_t shift : shifts) {
    const uint64_t from = std::max(first.from + shift, rows.empty() ? 0 : rows.back().to);
    const uint64_t to = std::min(region.to, first.to + shift);
    if (from < to) rows.push_back({from, to});
  }
  known->second = sets_.ofAll(rows);
  return known->second;
}

void Footprints::throughPointers(RegionId region, Set own, int depth, Set& all) {
  for (const Target& target : targets_[region]) {
    if (!target.place) continue;
    const Place& place = program_.places[target.place];
    const Set there =
        target.isExact && depth < pointerDepth
            ? moved(sets_, own, spanOf(region), spanOf({place.region, place.offset, UINT32_MAX}))
            : sets_.of(spanOf(place.region));
    if (sets_.isSubset(there, all)) continue;
    all = sets_.unite(all, there);
    throughPointers(place.region, there, depth + 1, all);
  }
}

Set Footprints::of(const Place& place, uint32_t size) {
  Set all = rowsOf(place, size);
  throughPointers(place.region, all, 0, all);
  return all;
}

Set Footprints::of(PlaceId place) {
  if (places_[place] == unknown) {
    places_[place] = of(program_.places[place], program_.places[place].size);
  }
  return places_[place];
}

Set Footprints::of(const std::vector<PlaceId>& places) {
  Set all = 0;
  for (const PlaceId place : places) all = sets_.unite(all, of(place));
  return all;
}

std::optional<ByteRange> Footprints::passedAt(const Argument& argument) const {
  if (!argument.value || program_.exprs[argument.value].kind != ExprKind::Read) return std::nullopt;
  const Place& place = program_.places[program_.exprs[argument.value].place];
  const std::optional<uint32_t> start = startOf(program_, place);
  if (!start || !place.subscripts.empty() || isBased(place.region)) return std::nullopt;
  if (argument.passing == Passing::Value) return std::nullopt;
  // By reference, a callee whose record is longer sees the bytes behind the argument too.
  const uint32_t end = argument.passing == Passing::Reference ? program_.regions[place.region].size
                                                              : place.offset + place.size;
  return ByteRange{place.region, *start, end - std::min(end, *start)};
}

Accesses Footprints::ownAccesses(InstructionId instruction) const {
  Accesses accesses = accessesOf(program_, instruction);
  const auto* call = std::get_if<Call>(&program_.instructions[instruction].operation);
  if (call == nullptr) return accesses;
  for (const Argument& argument : call->arguments) {
    if (!argument.value || program_.exprs[argument.value].kind != ExprKind::Read) continue;
    const PlaceId place = program_.exprs[argument.value].place;
    std::erase(accesses.reads, place);
    std::erase(accesses.mayWrite, place);
    if (graph_.calleesOf(instruction).isCertain && passedAt(argument)) continue;
    accesses.reads.push_back(place);
    if (argument.passing == Passing::Reference) accesses.mayWrite.push_back(place);
  }
  return accesses;
}

Set Footprints::ofFill(const Fill& fill) {
  Place part = program_.places[fill.to];
  if (!part.movedBy.empty() || part.sliceStart) return of(fill.to);
  Set all = 0;
  for (const ByteRange& range : filledBy(program_, fill)) {
    part.offset = range.offset;
    part.size = range.size;
    all = sets_.unite(all, of(part, part.size));
  }
  return all;
}

Footprint Footprints::of(InstructionId instruction) {
  if (const std::optional<Footprint>& known = instructions_[instruction]) return *known;
  const Operation& operation = program_.instructions[instruction].operation;
  Accesses accesses = ownAccesses(instruction);
  Footprint footprint;
  for (const ByteRange& range : overwrittenBy(program_, operation, accesses)) {
    if (!isBased(range.region))
      footprint.surelyWrites = sets_.with(footprint.surelyWrites, spanOf(range));
  }
  const auto* move = std::get_if<Move>(&operation);
  if (move != nullptr && program_.exprs[move->from].kind == ExprKind::Read) {
    // A copy reads no more of a long buffer than its receivers have room for.
    const PlaceId sent = program_.exprs[move->from].place;
    const Place& from = program_.places[sent];
    uint32_t size = 0;
    for (const PlaceId to : move->to) {
      const Place& receiver = program_.places[to];
      size = std::max(size, copiesBytes(program_, from, receiver) ? receiver.size : from.size);
    }
    if (size < from.size && startOf(program_, from)) {
      std::erase(accesses.reads, sent);
      footprint.reads = of(from, size);
    }
  }
  footprint.reads = sets_.unite(footprint.reads, of(accesses.reads));
  if (const auto* fill = std::get_if<Fill>(&operation)) {
    footprint.writes = footprint.surelyWrites != 0 ? footprint.surelyWrites : ofFill(*fill);
  } else {
    footprint.writes = sets_.unite(of(accesses.writes), of(accesses.mayWrite));
  }
  return instructions_[instruction].emplace(footprint);
}

}  // namespace cobeq::analysis
