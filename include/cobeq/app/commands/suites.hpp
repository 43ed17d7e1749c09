// The commands that measure, export or explain a suite, and those that keep its ledger.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/ledger/record_entry.hpp"
#include "cobeq/ledger/verification.hpp"

namespace cobeq::commands {

struct MutateOptions {
  std::vector<std::filesystem::path> suites;
  int jobs = 0;
  int minimumScore = 0;  ///< In percent of the mutants that are not proved equivalent.
};

/// `cobeq mutate`: measures which seeded faults each suite catches.
Outcome mutate(const MutateOptions& options, const Console& console);

struct ExportOptions {
  std::vector<std::filesystem::path> suites;
  std::string kind;  ///< One of `exportKinds`.
  std::filesystem::path output;
  std::optional<std::string> javaPackage;  ///< Of `junit`.
  bool ascii = false;                      ///< Of `zos`: a kit to rehearse under GnuCOBOL.
};

std::vector<std::string> exportKinds();

/// `cobeq export`: writes a suite in a form that runs without cobeq.
Outcome exportSuites(const ExportOptions& options, const Console& console);

struct ExplainOptions {
  std::filesystem::path suite;
  std::string given;     ///< A JSON object, or the name of a file that holds one.
  std::string fixture;   ///< Instead of `given`.
  std::string observed;  ///< As `given`; may be empty.
};

/// `cobeq explain`: one input through the model, and what an observed output amounts to.
Outcome explain(const ExplainOptions& options, const Console& console);

/// `cobeq amend`, `exclude`, `triage` and their kin, which add an entry to the ledger.
Outcome record(const ledger::Proposal& proposal, const Console& console);

/// Records the proposal if it names a group, a category or an owner. Else it lists the groups, and
/// holds if the gate is met.
Outcome triage(const ledger::Proposal& proposal, const Console& console);

Outcome verify(const ledger::VerifyOptions& options, const Console& console);

}  // namespace cobeq::commands
