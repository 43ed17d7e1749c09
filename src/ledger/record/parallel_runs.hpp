// What the parallel runs add to an entry of the ledger.
#pragma once

#include "cobeq/ledger/record_entry.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::ledger {

/// Sets the entry's groups and category. Throws an InputError for one that no current run has.
void addTriage(const Proposal& proposal, const formats::Suite& suite,
               const std::filesystem::path& suiteFile, const Assessor& assessor, Entry& entry);

/// A sign-off says which runs it covers, and warns of what it leaves in the way of the gate.
void noteTraffic(Ledger ledger, const project::Skeleton& present,
                 const std::filesystem::path& suiteFile, const Assessor& assessor, Entry& entry,
                 std::vector<std::string>& warnings);

}  // namespace cobeq::ledger
