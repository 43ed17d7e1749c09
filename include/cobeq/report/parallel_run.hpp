// Replays and reconciliations for a reader: on a terminal, or as a page of their own.
#pragma once

#include <span>
#include <string>

#include "cobeq/ledger/triage.hpp"

namespace cobeq::report {

std::string toPlainText(const formats::ParallelRun& run, const ledger::History& history);
std::string toMarkdown(const formats::ParallelRun& run, const ledger::History& history);
std::string toHtml(const formats::ParallelRun& run, const ledger::History& history);

/// The gate, its owner and the month end, then each run's groups.
std::string triageAsPlainText(std::span<const formats::ParallelRun> runs,
                              const ledger::History& history);

/// What it is, in a few words: `the new system gives another value`.
std::string_view meaningOf(formats::GroupKind kind);
/// `12 differences in fee on R4, in all 0.12: the new system gives another value`.
std::string describe(const formats::DifferenceGroup& group);
/// `record 7: expected "18.00", got "18.01"; tier = "P"`, as far as it has values.
std::string describe(const formats::GroupExample& example);
/// `1,000 records: 990 same, 10 different`.
std::string headline(const formats::ParallelRun& run);
/// `yes`, `no`, or why that is not known.
std::string_view monthEndInWords(const ledger::TriageGate& gate);

}  // namespace cobeq::report
