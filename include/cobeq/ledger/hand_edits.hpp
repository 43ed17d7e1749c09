// What has been done to a suite since `generate` wrote it, as far as shows without its COBOL.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "cobeq/project/suites.hpp"

namespace cobeq::ledger {

/// Ids of fixtures.
struct HandEdits {
  std::set<std::string> changed;   ///< Its values are not those that were generated.
  std::set<std::string> unsealed;  ///< It is in a generated suite, and was not generated.
  std::set<std::string> removed;   ///< The inventory lists it, and the suite does not have it.

  /// An error for `changed`, and a warning for each of the others.
  Diagnostics diagnostics(const std::filesystem::path& suiteFile) const;
};

/// `inventory` may be null.
HandEdits handEditsOf(const formats::Suite& suite, const formats::Inventory* inventory);

/// The suite has an inventory. One that was written by hand, with its suite, never had a seal.
bool hasEditedInventory(const project::LoadedSuite& loaded);

/// Throws an InputError if the suite's normalisations or paths are not its configuration's.
void refuseOtherNormalisations(const project::LoadedSuite& loaded);

}  // namespace cobeq::ledger
