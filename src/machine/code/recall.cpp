#include "code/recall.hpp"

#include <algorithm>

#include "ops/word_codec.hpp"
#include "run.hpp"

namespace cobeq::machine {
namespace {

using program::ExprKind;
using program::InstructionId;

bool dependsOnArgumentsAlone(std::string_view function) {
  constexpr std::array<std::string_view, 14> functions{
      "DATE-OF-INTEGER", "INTEGER-OF-DATE", "LENGTH",      "LOWER-CASE",    "MOD",  "NUMVAL",
      "NUMVAL-C",        "REVERSE",         "TEST-NUMVAL", "TEST-NUMVAL-C", "TRIM", "TRIM-LEADING",
      "TRIM-TRAILING",   "UPPER-CASE"};
  return std::ranges::count(functions, function) > 0;
}

bool isSlowAndPure(const program::Program& program, InstructionId id) {
  const program::Operation& operation = program.instructions[id].operation;
  bool isSlow = std::holds_alternative<program::Inspect>(operation) ||
                std::holds_alternative<program::String>(operation) ||
                std::holds_alternative<program::Unstring>(operation);
  if (!isSlow && !std::holds_alternative<program::Compute>(operation) &&
      !std::holds_alternative<program::Move>(operation) &&
      !std::holds_alternative<program::Branch>(operation))
    return false;
  for (const program::ExprId part : program::exprsOf(program, id)) {
    const program::Expr& expr = program.exprs[part];
    if (expr.kind == ExprKind::Length || expr.kind == ExprKind::Address ||
        (expr.kind == ExprKind::Function && !dependsOnArgumentsAlone(expr.function)))
      return false;
    isSlow = isSlow || expr.kind >= ExprKind::Multiply;
  }
  return isSlow;
}

/// Returns false if the place is no Spot.
bool findSpot(const program::Program& program, program::PlaceId id, Spot& spot) {
  const auto siteOf = [&](const program::Place& one) {
    return Site{one.region, one.offset, one.size, &program.formats[one.format]};
  };
  const program::Place& place = program.places[id];
  if (!place.movedBy.empty() || !place.shortenedBy.empty() || place.sliceStart ||
      place.subscripts.size() > 1)
    return false;
  static_cast<Site&>(spot) = siteOf(place);
  if (place.subscripts.empty()) return true;
  const program::Subscript& subscript = place.subscripts.front();
  const program::Expr& row = program.exprs[subscript.value];
  if (row.kind != program::ExprKind::Read || !program.places[row.place].isFixed() ||
      !isWordFormat(program.formatOf(row.place)) || program.formatOf(row.place).scale != 0)
    return false;
  spot.row = siteOf(program.places[row.place]);
  spot.stride = subscript.stride;
  spot.rows = subscript.count;
  return true;
}

bool locate(const Run& run, const Site& site, uint32_t offset, Extent& extent) {
  const Binding& binding = run.bindings[site.region];
  extent = {binding.address + offset, site.size};
  return uint64_t{binding.address} + offset + site.size <= binding.end;
}

/// Returns false where the general operation would meet a hazard.
bool locate(const Run& run, const Spot& spot, Extent& extent) {
  int64_t row = 1;
  if (spot.rows > 0 &&
      (!locate(run, spot.row, spot.row.offset, extent) || !run.memory.isSet(extent) ||
       !readWord(*spot.row.format, run.dialect(), run.memory.view(extent).data(), row) || row < 1 ||
       row > spot.rows))
    return false;
  return locate(run, spot, spot.offset + static_cast<uint32_t>(row - 1) * spot.stride, extent);
}

}  // namespace

std::shared_ptr<Recall> Recall::of(const program::Program& program, InstructionId id) {
  if (!isSlowAndPure(program, id)) return nullptr;
  const program::Accesses accesses = program::accessesOf(program, id);
  auto recall = std::make_shared<Recall>();
  recall->written_ = accesses.writes.size() + accesses.mayWrite.size();
  size_t bytes = 0;
  for (const auto* places : {&accesses.writes, &accesses.mayWrite, &accesses.reads}) {
    for (const program::PlaceId place : *places) {
      Spot& spot = recall->spots_.emplace_back();
      // A later operand's subscript could be an earlier receiver.
      if (!findSpot(program, place, spot) || (spot.rows > 0 && recall->written_ > 1))
        return nullptr;
      bytes += spot.size;
    }
  }
  return recall->spots_.size() <= mostSpots && bytes <= mostBytes ? std::move(recall) : nullptr;
}

bool Recall::take(Run& run, InstructionId& next, const std::function<InstructionId()>& perform) {
  if (run.options.otherReadings || !run.spoiledLiterals.empty() || run.memory.hasTerms())
    return false;
  std::array<Extent, mostSpots> extents;
  std::array<char, 2 * mostBytes + 4 * mostSpots + 1> buffer;  // NOLINT(*-member-init)
  char* end = buffer.data();
  *end++ = run.raised.isTrue() ? 1 : 0;
  for (size_t at = 0; at < spots_.size(); ++at) {
    if (!locate(run, spots_[at], extents[at])) return false;
    end = std::copy_n(reinterpret_cast<const char*>(&extents[at].address), 4, end);
    end = std::copy_n(run.memory.view(extents[at]).data(), extents[at].size, end);
    if (!run.memory.isSet(extents[at]))
      end = std::copy_n(run.memory.flagsOf(extents[at]).data(), extents[at].size, end);
  }
  const std::string_view before(buffer.data(), end - buffer.data());
  const std::span<const Extent> written(extents.data(), written_);
  Known& known = known_[std::hash<std::string_view>()(before) % known_.size()];
  if (known.before == before) {
    ++hits_;
    const char* from = known.after.data();
    for (const Extent extent : written) {
      std::copy_n(from, extent.size, run.memory.overwrite(extent).data());
      from += extent.size;
    }
    run.raised = known.raised;
    run.doubted = false;
    next = known.next;
    return true;
  }
  ++misses_;
  const uint64_t noted = run.noted;
  next = perform();
  if (run.noted != noted || !run.spoiledLiterals.empty() ||
      !std::ranges::all_of(written, [&](Extent extent) { return run.memory.isSet(extent); }))
    return true;
  known.before = before;
  known.after.clear();
  for (const Extent extent : written) known.after += run.memory.view(extent);
  known.next = next;
  known.raised = run.raised.isTrue();
  return true;
}

}  // namespace cobeq::machine
