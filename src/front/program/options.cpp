#include "options.hpp"

#include <algorithm>

#include "cobeq/front/source/sources.hpp"
#include "cobeq/front/storage/options.hpp"

namespace cobeq::program {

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

}  // namespace cobeq::program
