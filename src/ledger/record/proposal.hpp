// From what a reviewer asks for to the ledger's next entry.
#pragma once

#include "cobeq/ledger/apply_ledger.hpp"
#include "cobeq/ledger/record_entry.hpp"

namespace cobeq::ledger {

/// `present` has taken in the whole ledger. The entry has no signature yet. Throws an InputError
/// for what cannot be decided.
Entry entryOf(const Proposal& proposal, const AppliedLedger& decided,
              const project::Skeleton& present, const std::filesystem::path& suiteFile,
              const Assessor& assessor, std::vector<std::string>& warnings);

}  // namespace cobeq::ledger
