// One input's run with terms, which any number of goals can query.
#pragma once

#include "cobeq/solver/query.hpp"
#include "execute/runner.hpp"

namespace cobeq::search {

struct SymbolicRun {
  explicit SymbolicRun(const Space& space) : symbols(space), solver(symbols.terms) {}

  /// Runs another input. `outputs` are needed only to expose a fault.
  void trace(Runner& runner, const Input& given, std::span<const GoalId> goals, bool wantsOutputs,
             uint64_t stepLimit = UINT64_MAX);

  Input input;
  Symbols symbols;
  solver::Solver solver;
  Trace original;
  std::vector<Ask> asks;
  std::vector<machine::Tracked> outputs;
};

/// The values of the answer that the runner's machine holds, with their terms.
std::vector<machine::Tracked> outputsOf(Runner& runner);

}  // namespace cobeq::search
