// Instructions of which only what they can write is known, and calls.
#include <algorithm>

#include "cobeq/core/precision.hpp"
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
  const program::Expr& expr = scope.program.exprs[argument.value];
  const bool isRead = expr.kind == program::ExprKind::Read;
  if (isRead && argument.passing == program::Passing::Reference) return;
  Pieces pieces;
  if (isRead) {
    const Location from = locate(scope, expr.place);
    if (from.hasSize()) pieces = read(scope, from);
  } else if (expr.kind == program::ExprKind::Text && !expr.national && !expr.bytes.empty()) {
    pieces = {scope.memory.literal(expr.bytes, expr.bytes.size())};
  }
  scope.memory.forget(scope.state.memory, home);
  scope.memory.write(scope.state.memory, home.begin, partOf(pieces, 0, home.size()));
}

void addToTally(Scope& scope, PlaceId place, uint32_t most) {
  const storage::Format& format = scope.program.formatOf(place);
  const Location counter = locate(scope, place);
  const NodeId valid = scope.constant(1);
  const auto putAny = [&] { putAnyNumber(scope, counter, format, valid); };
  if (!format.isNumeric() || format.scale != 0) return putAny();
  const NodeId before = readNumber(scope, counter, format).units;
  const NodeId sum = scope.make(Operator::Add, before, scope.nodes.unknown({0, most}));
  const storage::UnitRange range = storage::storedRange(format);
  scope.when(
      scope.isWithin(sum, range.low, range.high),
      [&] { putNumber(scope, counter, format, sum, valid, false); }, putAny);
}

void forgetReceiver(Scope& scope, const program::Compute& operation,
                    const program::Receiver& receiver) {
  const storage::Format& format = scope.program.formatOf(receiver.place);
  const Location to = locate(scope, receiver.place);
  scope.mayHalt = scope.mayHalt || !scope.program.places[receiver.place].isFixed();
  // GnuCOBOL goes on after a zero divisor, and writes nothing when it adds zero.
  const bool mayStay = operation.guarded ||
                       (!scope.isIbm() && (receiver.combine != program::Combine::Replace ||
                                           core::dividesOrRaises(scope.program, operation.value)));
  const bool maySpill = isSum(receiver) && hasSpareDigit(scope, format);
  scope.when(mayStay ? scope.nodes.unknownTruth() : scope.constant(1), [&] {
    putAnyNumber(scope, to, format, maySpill ? scope.nodes.unknownTruth() : scope.constant(1));
  });
}

}  // namespace

void forgetResults(Scope& scope, const program::Operation& operation, bool isText) {
  uint32_t count = 0;
  if (const auto* filling = std::get_if<program::Fill>(&operation)) {
    forget(scope, locate(scope, filling->to));
  } else if (const auto* move = std::get_if<program::Move>(&operation)) {
    for (const PlaceId place : move->to) {
      const Location to = locate(scope, place);
      // A mutant of its subscript would write elsewhere.
      scope.mayHalt = scope.mayHalt || !scope.program.places[place].isFixed();
      noteOffer(scope, count++, {});
      if (isText && scope.premises.validity == Validity::OfNumbers && to.hasSize()) {
        write(scope, to, {scope.memory.unknownText(to.size)});
      } else {
        forget(scope, to);
      }
    }
  } else if (const auto* compute = std::get_if<program::Compute>(&operation)) {
    std::vector<program::Receiver> receivers = compute->receivers;
    if (compute->remainder) receivers.push_back({compute->remainder});
    for (const program::Receiver& receiver : receivers) {
      noteOffer(scope, count++, {});
      forgetReceiver(scope, *compute, receiver);
    }
    scope.state.raised = {};
  }
}

bool isHarmlessMove(Scope& scope, const program::Operation& operation) {
  const auto* move = std::get_if<program::Move>(&operation);
  if (move == nullptr || !scope.isIbm()) return false;
  const program::Expr& from = scope.program.exprs[move->from];
  if (from.kind != program::ExprKind::Read)
    return formOf(from.kind) == Form::Literal && !from.national;
  const storage::Format& format = scope.program.formatOf(from.place);
  return scope.program.places[from.place].isFixed() && format.usage == storage::Usage::Display &&
         locate(scope, from.place).hasSize();
}

void forgetWrites(Scope& scope) {
  program::Accesses accesses = program::accessesOf(scope.program, scope.at);
  accesses.writes.insert(accesses.writes.end(), accesses.mayWrite.begin(), accesses.mayWrite.end());
  forgetAll(scope, accesses.writes);
  scope.state.raised = {};
}

void perform(Scope& scope, const program::Inspect& operation) {
  const program::Expr& subject = scope.program.exprs[operation.subject];
  const bool tallies =
      std::ranges::all_of(operation.phrases, [&](const program::InspectPhrase& it) {
        return it.counter && scope.program.places[it.counter].isFixed();
      });
  const Location from =
      subject.kind == program::ExprKind::Read ? locate(scope, subject.place) : Location();
  if (!tallies || !from.hasSize()) return forgetWrites(scope);
  for (const program::InspectPhrase& phrase : operation.phrases) {
    addToTally(scope, phrase.counter, from.size);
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
    const program::Expr& expr = scope.program.exprs[argument.value];
    if (expr.kind == program::ExprKind::Read) forgetRest(scope, expr.place);
  }
  forgetWrites(scope);
  forgetResult(scope, scope.at);
}

}  // namespace cobeq::prove
