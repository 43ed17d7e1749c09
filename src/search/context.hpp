// What every part of the search reads, and none changes while threads run.
#pragma once

#include "cobeq/analysis/flow.hpp"
#include "execute/classes.hpp"
#include "execute/data_flow.hpp"
#include "execute/normalised_difference.hpp"
#include "goals/plan.hpp"
#include "goals/properties.hpp"
#include "input/dictionary.hpp"
#include "input/tails.hpp"

namespace cobeq::search {

struct Context {
  Context(const analysis::Decision& decision, const analysis::Decision* otherDialect,
          const formats::DecisionConfiguration& configuration)
      : decision(decision),
        program(*decision.program),
        otherDialect(program.dialect().isIbm() ? otherDialect : nullptr),
        effort(std::max(configuration.settings.effort.value_or(1), 1)),
        isFirstLook(configuration.settings.effort == 0),
        usage(findUsage(decision)),
        space(decision, usage, configuration),
        prover(decision),
        influence(decision),
        dataFlow(decision),
        dictionary(decision),
        pairs(pairsOf(decision, configuration)),
        tableRows(configuration.settings.tableRows.value_or(defaultTableRows)),
        plan(makePlan(decision, usage, space, prover, pairs.size(), tableRows)),
        tails(space.streams().size()) {}

  static constexpr int defaultTableRows = 10'000;

  const analysis::Decision& decision;
  const program::Program& program;
  /// Under GnuCOBOL, which has to confirm what it can of an `ibm` suite.
  const analysis::Decision* otherDialect;
  uint32_t effort;
  bool isFirstLook;  ///< Only rules are sought. Boundaries count where runs happen to meet them.
  Usage usage;
  Space space;
  prove::Prover prover;
  analysis::Influence influence;
  DataFlow dataFlow;
  Dictionary dictionary;
  std::vector<Pair> pairs;
  uint32_t tableRows;
  Plan plan;
  Tails tails;
  NormalisedDifference normalised;
  std::vector<analysis::RuleId> excluded;  ///< Out of scope, in order.
  MeantLosses meantLosses;
  std::vector<Input> seeds;  ///< Further inputs to start from.
  /// By single calls or sequences of them; empty unless those were searched.
  Store<program::InstructionId, bool> reachedInCalls;
  /// A rule that a run has fired against a proof that should have held, and that proof.
  std::optional<std::pair<analysis::RuleId, std::string>> refuted;
};

}  // namespace cobeq::search
