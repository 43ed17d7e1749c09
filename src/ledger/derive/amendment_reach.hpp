// Proves and runs a decision without amendments and with them.
#pragma once

#include "cobeq/ledger/amendment_reach.hpp"
#include "cobeq/ledger/apply_ledger.hpp"

namespace cobeq::ledger {

/// Of the last entry of `after`, an amendment. The fixtures of both suites are run.
AmendmentReach reachOfLastEntry(const AppliedLedger& before, const AppliedLedger& after,
                                const formats::Suite& earlier, const formats::Suite& later);

/// The numbers of the amendments in force.
std::vector<uint32_t> amendmentsOf(const AppliedLedger& decided);
/// Of all those together, against the source; nothing if there is none.
std::optional<formats::AmendmentProof> proofOfAmendments(const AppliedLedger& decided,
                                                         const formats::Suite& suite);

}  // namespace cobeq::ledger
