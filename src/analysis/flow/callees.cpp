#include "flow/callees.hpp"

#include <algorithm>
#include <optional>

namespace cobeq::analysis {
namespace {

using namespace program;

/// For each region, the places in it that are written, or whose address is taken.
using Written = Store<RegionId, std::vector<PlaceId>>;

Written findWritten(const Program& program) {
  Written written(program.regions.size());
  const auto add = [&](PlaceId place) { written[program.places[place].region].push_back(place); };
  for (const InstructionId id : program.instructions.ids()) {
    const Accesses accesses = accessesOf(program, id);
    std::ranges::for_each(accesses.writes, add);
    std::ranges::for_each(accesses.mayWrite, add);
  }
  for (const Expr& expr : program.exprs) {
    if (expr.kind == ExprKind::Address && expr.place) add(expr.place);
  }
  return written;
}

/// The name that the place holds throughout every run, if it does.
std::optional<storage::ByteView> constantName(const Program& program, const Place& place,
                                              const Written& written) {
  const Region& region = program.regions[place.region];
  const bool isOwn = region.section == Section::Working || region.section == Section::Local;
  if (!isOwn || region.external || !place.isFixed()) return std::nullopt;
  const bool canChange = std::ranges::any_of(written[place.region], [&](PlaceId id) {
    const Place& other = program.places[id];
    return !other.isFixed() ||
           (other.offset < place.offset + place.size && place.offset < other.offset + other.size);
  });
  if (canChange) return std::nullopt;
  const storage::ByteView name = storage::ByteView(region.initial).substr(place.offset, place.size);
  const auto space = static_cast<char>(program.dialect().codePage.of(' '));
  return name.substr(0, name.find_last_not_of(space) + 1);
}

}  // namespace

Store<InstructionId, Callees> findCallees(const Program& program) {
  Store<InstructionId, Callees> callees(program.instructions.size());
  Written written;
  for (const InstructionId id : program.instructions.ids()) {
    const auto* call = std::get_if<Call>(&program.instructions[id].operation);
    if (call == nullptr || call->candidates.empty()) continue;
    const Expr& name = program.exprs[call->name];
    callees[id] = {call->candidates, call->candidates.size() == 1 && name.kind == ExprKind::Text};
    if (name.kind != ExprKind::Read) continue;
    if (written.empty()) written = findWritten(program);
    const auto constant = constantName(program, program.places[name.place], written);
    for (const Callee& callee : call->candidates) {
      if (callee.name == constant) callees[id] = {{&callee, 1}, true};
    }
  }
  return callees;
}

}  // namespace cobeq::analysis
