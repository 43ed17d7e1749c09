// From what a reviewer asks for to the ledger's next entry.
#pragma once

#include "cobeq/commands/decide.hpp"
#include "cobeq/commands/decided.hpp"

namespace cobeq::commands {

/// `present` has taken in the whole ledger. Throws an InputError for what cannot be decided.
suite::LedgerEntry entryOf(const Proposal& proposal, const Decided& decided,
                           const Skeleton& present, const std::filesystem::path& suiteFile,
                           std::vector<std::string>& warnings);

}  // namespace cobeq::commands
