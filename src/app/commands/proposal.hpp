// From what a reviewer asks for to the ledger's next entry.
#pragma once

#include "cobeq/app/commands/decided.hpp"
#include "cobeq/app/commands/record_entry.hpp"

namespace cobeq::commands {

/// `present` has taken in the whole ledger. Throws an InputError for what cannot be decided.
formats::LedgerEntry entryOf(const Proposal& proposal, const Decided& decided,
                             const Skeleton& present, const std::filesystem::path& suiteFile,
                             const Assessor& assessor, std::vector<std::string>& warnings);

}  // namespace cobeq::commands
