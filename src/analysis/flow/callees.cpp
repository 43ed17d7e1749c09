// Which programs each CALL can run, once it is known which items keep their VALUE.
#include <algorithm>

#include "flow/graph.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

/// Some callee's record is longer than the argument that it is given.
bool canOverrun(const Program& program, const Instruction& instruction) {
  const auto* call = std::get_if<Call>(&instruction.operation);
  if (call == nullptr) return false;
  for (const Callee& callee : call->candidates) {
    for (const auto& [argument, parameter] : passedTo(program, *call, callee)) {
      if (argument.passing == Passing::Reference &&
          program.regions[parameter].size >
              program.places[program.exprs[argument.value].place].size)
        return true;
    }
  }
  return false;
}

/// For each region, the bytes in it that are written, or whose address is taken.
using Written = Store<RegionId, std::vector<Span>>;

Written findWritten(const Program& program) {
  Written written(program.regions.size());
  const auto add = [&](PlaceId id, bool runsOn) {
    const Place& place = program.places[id];
    const uint32_t end = place.isFixed() && !runsOn ? place.offset + place.size : UINT32_MAX;
    written[place.region].push_back({place.isFixed() ? place.offset : 0, end});
  };
  // The callee that overruns may have its argument at second hand.
  const bool overruns = std::ranges::any_of(
      program.instructions, [&](const Instruction& it) { return canOverrun(program, it); });
  for (const InstructionId id : program.instructions.ids()) {
    const Accesses accesses = accessesOf(program, id);
    const bool isCall = std::holds_alternative<Call>(program.instructions[id].operation);
    for (const PlaceId place : accesses.writes) add(place, false);
    for (const PlaceId place : accesses.mayWrite) add(place, isCall && overruns);
  }
  for (const Expr& expr : program.exprs) {
    if (expr.kind == ExprKind::Address && expr.place) add(expr.place, false);
  }
  return written;
}

/// The name that the place holds throughout every run, if it does.
std::optional<storage::ByteView> constantName(const Program& program, const Place& place,
                                              const Written& written) {
  const Region& region = program.regions[place.region];
  const bool isOwn = region.section == Section::Working || region.section == Section::Local;
  if (!isOwn || region.external || !place.isFixed()) return std::nullopt;
  const bool canChange = std::ranges::any_of(written[place.region], [&](Span other) {
    return other.from < place.offset + place.size && place.offset < other.to;
  });
  if (canChange) return std::nullopt;
  return storage::ByteView(region.initial).substr(place.offset, place.size);
}

}  // namespace

Store<InstructionId, Callees> findCallees(const Program& program) {
  Store<InstructionId, Callees> callees(program.instructions.size());
  Written written;
  for (const InstructionId id : program.instructions.ids()) {
    const auto* call = std::get_if<Call>(&program.instructions[id].operation);
    if (call == nullptr || call->candidates.empty()) continue;
    const Expr& name = program.exprs[call->name];
    const bool isItem = name.kind == ExprKind::Read;
    if (isItem && written.empty()) written = findWritten(program);
    callees[id] = calleesOf(
        program, *call,
        isItem ? constantName(program, program.places[name.place], written) : std::nullopt);
  }
  return callees;
}

}  // namespace cobeq::analysis
