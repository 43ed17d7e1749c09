#include <algorithm>
#include <array>
#include <string_view>

#include "cobeq/base/overloaded.hpp"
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

bool readsClock(const Program& program, ExprId id) {
  if (!id) return false;
  const Expr& expr = program.exprs[id];
  return isClockFunction(expr) || readsClock(program, expr.left) ||
         readsClock(program, expr.right) ||
         std::ranges::any_of(expr.arguments, [&](ExprId one) { return readsClock(program, one); });
}

std::vector<ExprId> operandsOf(const Program& program, const Operation& operation) {
  std::vector<ExprId> all;
  std::visit(Overloaded{
                 [&](const Move& move) { all = {move.from}; },
                 [&](const Compute& compute) { all = {compute.value}; },
                 [&](const String& string) {
                   for (const StringSource& one : string.sources) {
                     all.insert(all.end(), {one.text, one.delimiter});
                   }
                 },
                 [&](const Unstring& unstring) {
                   all = {unstring.from};
                   for (const UnstringDelimiter& one : unstring.delimiters) all.push_back(one.text);
                 },
                 [&](const Inspect& inspect) {
                   all = {inspect.subject};
                   for (const InspectPhrase& one : inspect.phrases) {
                     all.insert(all.end(), {one.pattern, one.replacement, one.before, one.after});
                   }
                 },
                 [&](const Branch& branch) {
                   const Predicate& predicate = program.predicates[branch.predicate];
                   all = {predicate.left, predicate.right};
                 },
                 [&](const Call& call) {
                   for (const Argument& one : call.arguments) all.push_back(one.value);
                 },
                 [&](const Effect& effect) { all = effect.sends; },
                 [](const auto&) {},
             },
             operation);
  return all;
}

bool readsClock(const Program& program, const Operation& operation, const Accesses& accesses) {
  std::vector<ExprId> operands = operandsOf(program, operation);
  for (const std::vector<PlaceId>* places :
       {&accesses.reads, &accesses.writes, &accesses.mayWrite}) {
    for (const PlaceId id : *places) {
      const Place& place = program.places[id];
      operands.insert(operands.end(), {place.sliceStart, place.sliceLength});
      for (const Subscript& subscript : place.subscripts) operands.push_back(subscript.value);
    }
  }
  return std::ranges::any_of(operands, [&](ExprId one) { return readsClock(program, one); });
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
  // A callee's RETURN-CODE becomes its caller's.
  Store<RegionId, bool> isReturnCode(program.regions.size());
  for (const Unit& unit : program.units) {
    if (unit.returnCode) isReturnCode[program.places[unit.returnCode].region] = true;
  }
  const auto setsCode = [&](PlaceId place) { return isReturnCode[program.places[place].region]; };
  for (const InstructionId id : program.instructions.ids()) {
    if (!reached[id]) continue;
    const Operation& operation = program.instructions[id].operation;
    if (const auto* effect = std::get_if<Effect>(&operation))
      noteEffect(program, *effect, interface);
    const Accesses accesses = accessesOf(program, id);
    if (hasClockFunction && readsClock(program, operation, accesses)) interface.readsClock = true;
    const auto* call = std::get_if<Call>(&operation);
    if (call != nullptr ? call->returning && setsCode(call->returning)
                        : std::ranges::any_of(accesses.writes, setsCode) ||
                              std::ranges::any_of(accesses.mayWrite, setsCode)) {
      interface.setsReturnCode = true;
    }
  }
  std::ranges::sort(interface.writtenFiles);
}

}  // namespace cobeq::analysis
