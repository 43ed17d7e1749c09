// Instructions of which only what they can write is known, and calls.
#include <algorithm>

#include "cobeq/front/program/request.hpp"
#include "graph/sharing.hpp"
#include "interpret/scope.hpp"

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

bool isRunning(const Scope& scope, program::UnitId outer) {
  for (ActivationId id = scope.activation; id; id = scope.graph.activations[id].caller) {
    if (isWithin(scope.program, scope.graph.activations[id].unit, outer)) return true;
  }
  return false;
}

/// What code that is not at hand can reach without being given it now. It can call our callees too.
void forgetShared(Scope& scope) {
  if (scope.layout.usesPointers) return forget(scope, {});
  const Memory::Havoc havoc = scope.memory.havoc();
  for (const Extent& extent : scope.layout.shared)
    scope.memory.apply(scope.state.memory, havoc, extent);
  for (const auto& [unit, extent] : scope.layout.ofCallees) {
    if (!isRunning(scope, unit)) scope.memory.apply(scope.state.memory, havoc, extent);
  }
}

/// Of the unit that has the instruction.
void forgetReturnCode(Scope& scope, program::InstructionId at) {
  const program::Program& program = scope.program;
  const program::Unit& unit =
      program.units[program.paragraphs[program.instructions[at].paragraph].unit];
  if (unit.returnCode) forget(scope, locate(scope, unit.returnCode));
}

void forgetResult(Scope& scope, program::InstructionId call) {
  forgetReturnCode(scope, call);
  const auto& operation = std::get<program::Call>(scope.program.instructions[call].operation);
  if (operation.returning) forget(scope, locate(scope, operation.returning));
  scope.state.raised = {};
}

void forgetFile(Scope& scope, program::FileId id) {
  if (!id) return;
  const program::File& file = scope.program.files[id];
  if (file.region) scope.memory.forget(scope.state.memory, scope.layout.homes[file.region].extent);
  if (file.status) forget(scope, locate(scope, file.status));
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
  forgetFile(scope, operation.file);
  switch (partyOf(operation.kind)) {
    case Party::Device:
    case Party::File:
      break;
    case Party::Sorter:
      if (operation.request)
        forgetFile(scope, requestOf(scope.program, operation.request).sortFile);
      break;
    case Party::Service:
      forgetShared(scope);
      // A translator turns the request into a CALL.
      forgetReturnCode(scope, scope.at);
      break;
  }
  // First, since they may hold the subscript of another place.
  for (const PlaceId place : overrunPlaces(scope.program, operation)) forgetRest(scope, place);
  std::vector<PlaceId> places = operation.receives;
  if (operation.diversion) places.push_back(operation.diversion);
  forgetAll(scope, places);
  scope.state.raised = {};
}

void perform(Scope& scope, const program::Cancel& operation) {
  const program::Program& program = scope.program;
  for (const program::Callee& callee : operation.candidates) {
    scope.budget.spend(program.regions.size() / 4);
    for (const program::RegionId id : program.regions.ids()) {
      if (isWithin(program, program.regions[id].unit, callee.unit))
        scope.memory.forget(scope.state.memory, scope.layout.homes[id].extent);
    }
  }
}

void enterCallee(Scope& scope, const program::Call& operation, const Activation& callee) {
  const program::Program& program = scope.program;
  const program::Unit& unit = program.units[callee.unit];
  const program::Entry& entry = unit.entries[callee.entry];
  for (const auto& [argument, parameter] :
       analysis::passedTo(program, operation, {{}, callee.unit, callee.entry})) {
    if (argument.passing != program::Passing::Omitted)
      passCopy(scope, argument, scope.layout.homes[parameter].extent);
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
  forgetResult(scope, ended.call);
}

void callAbsent(Scope& scope, const program::Call& operation) {
  forgetShared(scope);
  for (const program::Argument& argument : operation.arguments) {
    if (argument.passing != program::Passing::Reference) continue;
    const program::Expr& expr = scope.expr(argument.value);
    if (expr.kind == program::ExprKind::Read) forgetRest(scope, expr.place);
  }
  forgetWrites(scope);
  forgetResult(scope, scope.at);
}

}  // namespace cobeq::prove
