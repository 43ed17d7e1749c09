// The commands that add to the ledger, and `verify`.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/app/commands/suites.hpp"
#include "cobeq/report/dossier.hpp"
#include "cobeq/report/parallel_run.hpp"

namespace cobeq::commands {

Outcome record(const ledger::Proposal& proposal, const Console& console) {
  constexpr size_t mostWarnings = 10;
  const ledger::Effect effect = ledger::applyProposal(proposal, report::assessor(), console);
  for (size_t at = 0; at < std::min(effect.warnings.size(), mostWarnings); ++at)
    console.diagnose({Severity::Warning, {}, effect.warnings[at]});
  if (effect.warnings.size() > mostWarnings) {
    console.diagnose(
        {Severity::Warning,
         {},
         fmt::format("and {} more, which --json lists", effect.warnings.size() - mostWarnings)});
  }
  return {ExitStatus::Holds, summaryOf(effect), ledger::textOfEffect(effect, proposal.dryRun)};
}

Outcome triage(const ledger::Proposal& proposal, const Console& console) {
  if (!proposal.groups.empty() || !proposal.category.empty() || !proposal.owner.empty() ||
      !proposal.reviewer.empty() || !proposal.reason.empty())
    return record(proposal, console);
  const report::Dossier dossier =
      report::assessSuite(project::loadOnlySuite(proposal.suite), console).dossier;
  const bool isMet = gateOf(dossier.parallelRuns, dossier.history).isMet();
  return {isMet ? ExitStatus::Holds : ExitStatus::Differs,
          summaryOfTriage(dossier.parallelRuns, dossier.history),
          report::triageAsPlainText(dossier.parallelRuns, dossier.history)};
}

Outcome verify(const ledger::VerifyOptions& options, const Console& /*console*/) {
  const ledger::Verified verified = ledger::verifySuites(options);
  return {verified.holds ? ExitStatus::Holds : ExitStatus::Differs, verified.summary,
          verified.text};
}

}  // namespace cobeq::commands
