#include <algorithm>
#include <array>
#include <string_view>

#include "cobeq/front/program/program.hpp"
#include "interface/inference.hpp"
#include "ports/file_ports.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

/// The last three choose a century by today's date.
constexpr std::array<std::string_view, 6> clockFunctions = {
    "CURRENT-DATE",     "FORMATTED-CURRENT-DATE", "SECONDS-PAST-MIDNIGHT",
    "DATE-TO-YYYYMMDD", "DAY-TO-YYYYDDD",         "YEAR-TO-YYYY"};

bool isClockFunction(const Expr& expr) {
  return expr.kind == ExprKind::Function && std::ranges::count(clockFunctions, expr.function) > 0;
}

void noteEffect(const Program& program, const Effect& effect, Interface& interface) {
  if (effect.request && requestOf(program, effect.request).command->name == "CICS ASKTIME") {
    interface.readsClock = true;
  }
  if (effect.kind == EffectKind::Clock) interface.readsClock = true;
  if (effect.kind == EffectKind::Display) interface.displays = true;
  if (changesFile(effect) && std::ranges::count(interface.writtenFiles, effect.file) == 0) {
    interface.writtenFiles.push_back(effect.file);
  }
}

}  // namespace

void findEffects(const Program& program, const Store<InstructionId, bool>& reached,
                 Interface& interface) {
  const bool hasClockFunction =
      std::any_of(program.exprs.begin(), program.exprs.end(), isClockFunction);
  const auto readsClock = [&](ExprId expr) { return isClockFunction(program.exprs[expr]); };
  // A callee's RETURN-CODE becomes its caller's.
  Store<RegionId, bool> isReturnCode(program.regions.size());
  for (const Unit& unit : program.units) {
    if (unit.returnCode) isReturnCode[program.places[unit.returnCode].region] = true;
  }
  const auto isCode = [&](PlaceId place) { return isReturnCode[program.places[place].region]; };
  bool readsCode = false;
  bool callsAbsent = false;
  for (const InstructionId id : program.instructions.ids()) {
    if (!reached[id]) continue;
    const Operation& operation = program.instructions[id].operation;
    if (const auto* effect = std::get_if<Effect>(&operation))
      noteEffect(program, *effect, interface);
    const Accesses accesses = accessesOf(program, id);
    if (hasClockFunction && std::ranges::any_of(exprsOf(program, id), readsClock))
      interface.readsClock = true;
    const auto* call = std::get_if<Call>(&operation);
    if (call != nullptr ? call->returning && isCode(call->returning)
                        : std::ranges::any_of(accesses.writes, isCode) ||
                              std::ranges::any_of(accesses.mayWrite, isCode)) {
      interface.setsReturnCode = true;
    }
    readsCode = readsCode || std::ranges::any_of(accesses.reads, isCode);
    callsAbsent = callsAbsent || (call != nullptr && call->request && !call->returning);
  }
  // An absent program's reply has a code if the program reads it, and the run can end with it.
  if (readsCode && callsAbsent && !program.isUnderCics()) interface.setsReturnCode = true;
  std::ranges::sort(interface.writtenFiles);
}

}  // namespace cobeq::analysis
