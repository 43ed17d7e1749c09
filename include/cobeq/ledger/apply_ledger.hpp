// A decision as its reviewers want it: the source, with the ledger's entries applied.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cobeq/ledger/entries.hpp"
#include "cobeq/project/load.hpp"
#include "cobeq/project/suites.hpp"

namespace cobeq::ledger {

struct AppliedLedger {
  project::Loaded legacy;
  std::optional<project::Loaded>
      amended;  ///< With the same rule ids; nothing without an amendment.
  Ledger ledger;
  /// For each amendment in force, by its number, the rules that it can make fire or do otherwise.
  std::map<uint32_t, std::set<std::string>> reach;
  std::map<std::string, uint32_t> exclusions;  ///< For each rule out of scope, the entry.
  std::vector<uint32_t> adoptions;             ///< The entries that are not withdrawn.
  std::map<formats::FixtureClass, uint32_t> excludedClasses;  ///< Each with its entry.

  const project::Loaded& model() const { return amended ? *amended : legacy; }
  const Entry& entry(uint32_t number) const { return ledger.at(number - 1); }
};

/// Leaves out what is stale or withdrawn. `earlier`, which may be empty, gives ids to the rules
/// that only an amendment has. Throws an InputError if an amendment does not fit.
AppliedLedger applyLedger(project::Loaded legacy, Ledger ledger, const formats::Inventory& earlier);

/// With the entries that the suite has taken in. Throws an InputError if the source has changed.
AppliedLedger applyLedgerOf(const project::LoadedSuite& stored, bool otherDialect = false);

/// Throws an InputError if the suite's ledger is broken, or has entries that the suite has not
/// taken in. A suite that was handed over without any ledger passes.
void refuseLaggingSuite(const project::LoadedSuite& stored);

/// The skeleton of the model, with the ledger's head and with what binds each rule to it.
project::Skeleton skeletonOf(const AppliedLedger& decided, const std::filesystem::path& out);

/// Without the inputs that only an amendment reads.
formats::Object legacyInputsOf(const AppliedLedger& decided, const formats::Object& given);

/// Gives each of the suite's fixtures the model's answer again, or the one adopted for it.
void applyAdoptions(const AppliedLedger& decided, formats::Suite& suite);

}  // namespace cobeq::ledger
