#include "execute/symbolic_run.hpp"

namespace cobeq::search {

void SymbolicRun::trace(Runner& runner, const Input& given, std::span<const GoalId> goals,
                        bool wantsOutputs, uint64_t stepLimit) {
  input = given;
  symbols.clear();
  runner.trace(input, goals, original, &symbols, stepLimit);
  asks = runner.asks();
  outputs.clear();
  if (!wantsOutputs || !original.outcome.hasAnswer()) return;
  const size_t terms = symbols.terms.size();
  outputs = outputsOf(runner);
  runner.charge(4 * (symbols.terms.size() - terms));
}

std::vector<machine::Tracked> outputsOf(Runner& runner) {
  machine::Machine& machine = runner.machine();
  std::vector<machine::Tracked> values;
  for (const analysis::Field& field : machine.decision().interface.outputs)
    std::ranges::move(machine.valuesOf(field), std::back_inserter(values));
  std::ranges::move(machine.effectValues(), std::back_inserter(values));
  runner.charge(8 * values.size());
  return values;
}

}  // namespace cobeq::search
