#include "versions/calls.hpp"

#include <algorithm>

#include "cobeq/analysis/calling.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/core/cases.hpp"
#include "cobeq/core/numbers.hpp"
#include "versions/execution.hpp"

namespace cobeq::prove::versions {
namespace {

/// It is not modelled here, so no run may come to it.
void refuse(Side& side, const State& state, program::InstructionId at) {
  side.r.enter(state.way);
  if (!side.holds(Formulas::never, Stake::Step)) side.stick(Obstacle::Kind::Unmodelled, at);
}

/// Throws Inexact for an argument whose layout the compiler chooses, and for an INITIAL program
/// with files, which it closes.
void enterProgram(Execution& run, const program::Call& operation, const program::Callee& callee) {
  const program::Program& program = run.program;
  const program::Unit& unit = program.units[callee.unit];
  const auto hasFile = [&](const program::File& it) {
    return analysis::isWithin(program, it.unit, callee.unit);
  };
  if (operation.returning || unit.entries[callee.entry].returning ||
      (unit.initial && std::ranges::any_of(program.files, hasFile)))
    throw Inexact{};
  for (const auto& [argument, parameter] : analysis::passedTo(program, operation, callee)) {
    if (argument.passing == program::Passing::Omitted) continue;
    const program::Expr& expr = program.exprs[argument.value];
    if (argument.passing == program::Passing::Reference && expr.kind == program::ExprKind::Read)
      continue;
    const Extent home = run.side.layout.homes[parameter].extent;
    Chars text = charsOf(run, argument.value);
    if (expr.kind == program::ExprKind::Number || !run.f.isConstant(text.length) ||
        text.bytes.size() < home.size())
      throw Inexact{};
    run.state.storage.write(home.begin, std::span(text.bytes).first(home.size()));
  }
  if (run.isRegular != Formulas::always) throw Inexact{};
  for (const auto& [truth, abend] : run.halts)
    abend ? run.side.abend(run.state, truth, abend)
          : run.side.leaveUndefined(run.state, truth, run.at);
  for (const program::RegionId id : program.regions.ids()) {
    const program::Region& region = program.regions[id];
    const bool restores =
        unit.initial ? analysis::isWithin(program, region.unit, callee.unit) && !region.external
                     : region.unit == callee.unit && region.section == program::Section::Local;
    if (restores && region.section != program::Section::Linkage)
      run.state.storage.write(run.side.layout.homes[id].extent.begin, run.side.firstBytesOf(id));
  }
}

FormulaId isNamed(Execution& run, const program::Call& operation, const program::Callee& callee) {
  const Chars name = charsOf(run, operation.name);
  if (!run.f.isConstant(name.length) ||
      !run.program.places[run.program.exprs[operation.name].place].isFixed())
    throw Inexact{};
  if (callee.name.size() > name.bytes.size()) return Formulas::never;
  const Chars own{mapped(callee.name, Formulas::ofByte), run.f.constant(callee.name.size())};
  return run.r.decided(run.compare(Operator::Equal, name, own));
}

uint32_t addressOf(const Side& side, program::PlaceId id) {
  const program::Place& place = side.program.places[id];
  return side.layout.homes[place.region].extent.begin + place.offset;
}

}  // namespace

std::vector<std::pair<BlockId, State>> call(Side& side, State state, const Block& block) {
  const auto& operation = std::get<program::Call>(side.program.instructions[block.last].operation);
  const analysis::Callees callees = analysis::calleesOf(side.program, operation);
  const bool isLiteral = side.program.exprs[operation.name].kind == program::ExprKind::Text;
  std::vector<std::pair<BlockId, State>> states;
  try {
    for (size_t at = 0; at < callees.possible.size(); ++at) {
      Execution run(side, state, block.activation, block.last);
      const FormulaId truth = isLiteral ? side.r.f.constant(callees.isCertain)
                                        : isNamed(run, operation, callees.possible[at]);
      if (truth == Formulas::never) continue;
      if (truth != Formulas::always) {
        run.state.way = side.r.ways.half(state.way, truth);
        state.way = side.r.ways.half(state.way, side.r.f.negation(truth));
      }
      enterProgram(run, operation, callees.possible[at]);
      states.emplace_back(block.next[at], std::move(run.state));
      if (truth == Formulas::always) return states;
    }
  } catch (const Inexact&) {
    side.stick(Obstacle::Kind::Unmodelled, block.last);
  }
  execute(side, state, block.activation, block.last);
  states.emplace_back(block.next.back(), std::move(state));
  return states;
}

void handBack(Side& side, State& state, const Block& block, bool stops) {
  const Activation& ended = side.graph.activations[block.activation];
  const program::Unit& unit = side.unitOf(block.activation);
  if (!ended.caller) {
    const bool fallsOff = !side.program.instructions[block.last].statement;
    if (!stops && fallsOff && unit.dialect.isIbm() && unit.isMain() && !side.decision.first) {
      const std::string code = side.program.isUnderCics() ? core::abendUnderCics("U4038") : "U4038";
      side.abend(state, Formulas::always,
                 Execution(side, state, block.activation, block.last).abendNamed(code));
    }
    return;
  }
  const program::Unit& to = stops ? side.program.mainUnit() : side.unitOf(ended.caller);
  const storage::Format& format = side.program.formatOf(unit.returnCode);
  if (!core::haveOneLayout(format, side.program.formatOf(to.returnCode)))
    refuse(side, state, block.last);
  state.storage.write(addressOf(side, to.returnCode),
                      state.storage.read(addressOf(side, unit.returnCode), format.size));
  state.registers[raisedRegister] = Formulas::never;
}

void cancel(Side& side, const State& state, program::InstructionId at) {
  if (!std::get<program::Cancel>(side.program.instructions[at].operation).candidates.empty())
    refuse(side, state, at);
}

}  // namespace cobeq::prove::versions
