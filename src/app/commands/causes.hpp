// The search for causes, as `run`, `fuzz` and `replay` make it.
#pragma once

#include "cobeq/app/commands/run.hpp"
#include "cobeq/ledger/apply_ledger.hpp"
#include "cobeq/search/live.hpp"

namespace cobeq::commands {

/// Both outlive the result.
search::LiveModel liveModelOf(const formats::Suite& suite, const ledger::AppliedLedger& decided);

search::CauseOptions causeOptionsOf(const TargetOptions& options, const Console& console);

/// In the suite's keys and without credentials, the worst first, numbered after `letter`.
search::FoundCauses causesOf(const project::LoadedSuite& stored,
                             const formats::Inventory& inventory,
                             const ledger::AppliedLedger& decided, const target::LiveTarget& target,
                             std::span<const search::Judged> judged,
                             const search::CauseOptions& options, char letter);

/// Each with its decision, for the `causes` of a summary.
void addToSummary(const std::string& decision, const std::vector<formats::Cause>& causes,
                  formats::List& all);

/// Gives the run's evidence its causes. Returns what the user should know of how they were found.
std::string addCauses(project::SuiteRun& run, const target::LiveTarget& target,
                      const RunOptions& options, const Console& console);

}  // namespace cobeq::commands
