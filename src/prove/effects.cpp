// Instructions of which only what they can write is known, and calls.
#include <algorithm>

#include "scope.hpp"

namespace cobeq::prove {
namespace {

using program::PlaceId;

/// From the place's start, or from its record's if it is not fixed, to the record's end.
void forgetRest(Scope& scope, PlaceId id) {
  const program::Place& place = scope.program.places[id];
  auto record = extentOf(scope.graph, scope.layout, scope.program, scope.activation, place.region);
  if (!record) return forget(scope, {});
  if (place.isFixed()) record->begin += std::min(place.offset, record->size());
  scope.memory.forget(scope.state.memory, *record);
}

/// One place's subscript may be another that the same statement writes.
void forgetAll(Scope& scope, const std::vector<PlaceId>& places) {
  std::vector<PlaceId> moving;
  for (const PlaceId place : places) {
    if (scope.program.places[place].isFixed()) {
      forget(scope, locate(scope, place));
    } else {
      moving.push_back(place);
    }
  }
  for (const PlaceId place : moving) {
    if (moving.size() == 1) {
      forget(scope, locate(scope, place));
    } else {
      forgetRest(scope, place);
    }
  }
}

/// What code that is not at hand can reach without being given it.
void forgetShared(Scope& scope) {
  if (scope.layout.usesPointers) return forget(scope, {});
  for (const Extent& extent : scope.layout.externals)
    scope.memory.forget(scope.state.memory, extent);
}

void forgetResult(Scope& scope, const program::Call& operation) {
  const program::Unit& caller = scope.program.units[scope.graph.activations[scope.activation].unit];
  if (caller.returnCode) forget(scope, locate(scope, caller.returnCode));
  if (operation.returning) forget(scope, locate(scope, operation.returning));
  scope.state.raised = {};
}

bool isWithin(const program::Program& program, program::UnitId unit, program::UnitId outer) {
  while (unit && unit != outer) unit = program.units[unit].container;
  return unit == outer;
}

void passCopy(Scope& scope, const program::Argument& argument, Extent home) {
  const program::Expr& expr = scope.expr(argument.value);
  const bool isRead = expr.kind == program::ExprKind::Read;
  if (isRead && argument.passing == program::Passing::Reference) return;
  Pieces pieces;
  if (isRead || expr.kind == program::ExprKind::Text) {
    pieces = textOf(scope, expr, isRead ? locate(scope, expr.place) : Location(), true).pieces;
  }
  scope.memory.forget(scope.state.memory, home);
  scope.memory.write(scope.state.memory, home.begin, partOf(pieces, 0, home.size()));
}

}  // namespace

void forgetWrites(Scope& scope) {
  program::Accesses accesses = program::accessesOf(scope.program, scope.at);
  accesses.writes.insert(accesses.writes.end(), accesses.mayWrite.begin(), accesses.mayWrite.end());
  forgetAll(scope, accesses.writes);
  scope.state.raised = {};
}

void perform(Scope& scope, const program::Inspect& operation) {
  const program::Expr& subject = scope.expr(operation.subject);
  const bool tallies =
      std::ranges::all_of(operation.phrases, [&](const program::InspectPhrase& it) {
        return it.counter && scope.program.places[it.counter].isFixed();
      });
  const Location from =
      subject.kind == program::ExprKind::Read ? locate(scope, subject.place) : Location();
  if (!tallies || !from.hasSize()) return forgetWrites(scope);
  for (const program::InspectPhrase& phrase : operation.phrases) {
    const storage::Format& format = scope.program.formatOf(phrase.counter);
    const Location counter = locate(scope, phrase.counter);
    Number count = readNumber(scope, counter, format);
    if (count.units) {
      count = cutTo(scope, count, 0);
      count.units = scope.make(Operator::Add, count.units, scope.nodes.unknown({0, from.size}));
    }
    store(scope, count, counter, format, {});
  }
}

void perform(Scope& scope, const program::Effect& operation) {
  std::vector<PlaceId> places = operation.receives;
  if (operation.diversion) places.push_back(operation.diversion);
  if (operation.file) {
    const program::File& file = scope.program.files[operation.file];
    if (file.status) places.push_back(file.status);
    if (file.region)
      scope.memory.forget(scope.state.memory, scope.layout.homes[file.region].extent);
  }
  if (operation.kind >= program::EffectKind::Sql) forgetShared(scope);
  forgetAll(scope, places);
  scope.state.raised = {};
}

void perform(Scope& scope, const program::Cancel& operation) {
  if (!operation.candidates.empty()) forget(scope, {});
}

void enterCallee(Scope& scope, const program::Call& operation, const Activation& callee) {
  const program::Program& program = scope.program;
  const program::Unit& unit = program.units[callee.unit];
  const program::Entry& entry = unit.entries[callee.entry];
  for (size_t at = 0; at < std::min(entry.parameters.size(), operation.arguments.size()); ++at) {
    if (operation.arguments[at].passing == program::Passing::Omitted) continue;
    passCopy(scope, operation.arguments[at], scope.layout.homes[entry.parameters[at]].extent);
  }
  if (entry.returning) {
    scope.memory.forget(scope.state.memory, scope.layout.homes[entry.returning].extent);
  }
  scope.budget.spend(program.regions.size() / 4);
  for (const program::RegionId id : program.regions.ids()) {
    const program::Region& region = program.regions[id];
    const bool restores =
        unit.initial ? isWithin(program, region.unit, callee.unit) && !region.external
                     : region.unit == callee.unit && region.section == program::Section::Local;
    if (restores && region.section != program::Section::Linkage) {
      scope.memory.restore(scope.state.memory, id);
    }
  }
  scope.state.raised = {};
}

void leaveCallee(Scope& scope) {
  const Activation& ended = scope.graph.activations[scope.activation];
  scope.activation = ended.caller;
  forgetResult(scope, std::get<program::Call>(scope.program.instructions[ended.call].operation));
}

void callAbsent(Scope& scope, const program::Call& operation) {
  forgetShared(scope);
  for (const program::Argument& argument : operation.arguments) {
    if (argument.passing != program::Passing::Reference) continue;
    const program::Expr& expr = scope.expr(argument.value);
    if (expr.kind == program::ExprKind::Read) forgetRest(scope, expr.place);
  }
  forgetResult(scope, operation);
}

}  // namespace cobeq::prove
