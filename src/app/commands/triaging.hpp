// What the parallel runs add to an entry of the ledger.
#pragma once

#include "cobeq/app/commands/load.hpp"
#include "cobeq/app/commands/record_entry.hpp"

namespace cobeq::commands {

/// Sets the entry's groups and category. Throws an InputError for one that no current run has.
void addTriage(const Proposal& proposal, const formats::Suite& suite,
               const std::filesystem::path& suiteFile, const Assessor& assessor,
               formats::LedgerEntry& entry);

/// A sign-off says which runs it covers, and warns of what it leaves in the way of the gate.
void noteTraffic(formats::Ledger ledger, const Skeleton& present,
                 const std::filesystem::path& suiteFile, const Assessor& assessor,
                 formats::LedgerEntry& entry, std::vector<std::string>& warnings);

}  // namespace cobeq::commands
