// What fuzzing has found, and which of it reviewers have decided since.
#pragma once

#include "cobeq/formats/fuzz_run.hpp"
#include "cobeq/ledger/entries.hpp"

namespace cobeq::ledger {

/// The one beside the suite, with its `isStale` set. Throws an InputError if it is malformed.
std::optional<formats::FuzzRun> readFuzzRunOf(const formats::Suite& suite,
                                              const std::filesystem::path& suiteFile);

/// A cause stands, even in a stale run, until its class or one of its rules is excluded, or such a
/// rule is amended after the run. Only a later run can show that it is mended.
std::vector<formats::Cause> openCausesOf(const formats::FuzzRun& run, const History& history);

}  // namespace cobeq::ledger
