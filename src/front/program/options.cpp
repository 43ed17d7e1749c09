// What a program's compiler options do to it and to its callees.
#include <algorithm>

#include "build_steps.hpp"
#include "cobeq/front/source/sources.hpp"

namespace cobeq::program {
namespace {

constexpr int compatibleDigits = 18;

/// P counts as a digit.
int digitPositions(const storage::Format& format) {
  return std::max(format.digits, format.scale) - std::min(format.scale, 0);
}

UnitId outermost(const Program& program, UnitId unit) {
  while (program.units[unit].container) unit = program.units[unit].container;
  return unit;
}

bool namesArith(const Unit& unit) {
  return std::ranges::any_of(unit.dialect.options,
                             [](const std::string& option) { return option.starts_with("AR"); });
}

}  // namespace

void applyOptions(UnitContext& unit) {
  storage::Dialect& dialect = unit.dialect;
  if (unit.id != UnitId(0)) dialect.codePage = unit.context.units.front()->dialect.codePage;
  for (const source::CompilerOption& option : unit.source.options) {
    const size_t before = dialect.unmodelledOptions.size();
    storage::applyOption(dialect, option.name, option.value);
    if (dialect.unmodelledOptions.size() <= before || unit.container != nullptr) continue;
    unit.program.warnings.push_back(unit.program.sources->diagnostic(
        Severity::Warning, option.location,
        "the compiler option " + dialect.unmodelledOptions.back() + " is not modelled",
        "It may change any result, so runs stop where this program starts."));
  }
  unit.currencies = unit.source.configuration.currencies;
  if (unit.currencies.empty() && !dialect.currency.empty()) {
    unit.currencies.push_back({.sign = {.kind = syntax::ExprKind::Text, .text = dialect.currency}});
  }
  Unit& declared = unit.program.units[unit.id];
  declared.dialect = dialect;
  declared.initial = declared.initial || dialect.initial;
}

void finishOptions(Program& program) {
  for (const Unit& caller : program.units) {
    for (const InstructionId id : caller.instructions) {
      const auto* call = std::get_if<Call>(&program.instructions[id].operation);
      if (call == nullptr || program.exprs[call->name].kind != ExprKind::Text) continue;
      for (const Callee& callee : call->candidates) {
        Unit& called = program.units[callee.unit];
        if (!called.container) called.linking = std::max(called.linking, caller.dialect.linking);
      }
    }
  }
  for (const Item& item : program.items) {
    if (!item.unit || !item.format) continue;
    storage::Dialect& dialect = program.units[item.unit].dialect;
    if (dialect.nIsDbcs && program.formats[item.format].category == storage::Category::National) {
      dialect.unmodelledOptions.assign(1, "NSYMBOL(DBCS)");
    }
  }
}

void implyExtendedArithmetic(Program& program) {
  if (!program.dialect().isIbm()) return;
  std::set<UnitId> extended;
  for (const Item& item : program.items) {
    if (!item.format || !item.unit) continue;
    const storage::Format& format = program.formats[item.format];
    if (!format.picture.empty() && digitPositions(format) > compatibleDigits) {
      extended.insert(outermost(program, item.unit));
    }
  }
  for (const UnitId id : program.units.ids()) {
    Unit& unit = program.units[id];
    if (extended.contains(outermost(program, id)) && !namesArith(unit)) {
      unit.dialect.arith = storage::Arith::Extend;
    }
  }
}

}  // namespace cobeq::program
