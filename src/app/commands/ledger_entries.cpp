// The commands that add to the ledger, and `verify`.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/app/commands/suites.hpp"
#include "cobeq/app/commands/verdict_changes.hpp"
#include "cobeq/report/dossier.hpp"
#include "cobeq/report/parallel_run.hpp"

namespace cobeq::commands {

void addVerdictChanges(const report::Assessment& before, ledger::Effect& effect) {
  if (effect.fixtures.empty() && effect.rules.empty()) return;
  report::Dossier dossier = before.dossier;
  dossier.suite = std::move(effect.after.suite);
  dossier.inventory = std::move(effect.after.inventory);
  ledger::Ledger entries;
  for (const ledger::EntryStanding& one : dossier.history) entries.push_back(one.entry);
  // A colleague's entry has come between, so `before` is not what this one follows.
  if (ledger::headOf(entries).hash != effect.entry.previous) return;
  entries.push_back(effect.entry);
  dossier.history = ledger::historyOf(entries, dossier.suite, dossier.inventory);
  const report::Assessment after = report::assess(std::move(dossier));
  std::map<std::string_view, report::Verdict> verdicts;
  for (size_t at = 0; at < before.rules.size(); ++at)
    verdicts[before.dossier.inventory.rules[at].id] = before.rules[at].verdict;
  for (size_t at = 0; at < after.rules.size(); ++at) {
    const std::string& id = after.dossier.inventory.rules[at].id;
    const auto was = verdicts.find(id);
    if (was == verdicts.end() || was->second == after.rules[at].verdict) continue;
    effect.verdicts.push_back(
        {id, std::string(nameOf(was->second)), std::string(nameOf(after.rules[at].verdict))});
  }
}

Outcome record(const ledger::Proposal& proposal, const Console& console) {
  constexpr size_t mostWarnings = 10;
  ledger::Effect effect = ledger::applyProposal(proposal, report::assessor(), console);
  if (proposal.dryRun)
    addVerdictChanges(report::assessSuite(project::loadOnlySuite(proposal.suite), {}), effect);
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
