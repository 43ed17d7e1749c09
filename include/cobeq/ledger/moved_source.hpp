// What has changed in the source since a suite was generated, and whether fixtures test that.
#pragma once

#include <string>
#include <vector>

#include "cobeq/analysis/changes.hpp"
#include "cobeq/formats/inventory.hpp"

namespace cobeq::ledger {

struct MovedLine {
  analysis::SourceChange change;
  std::string rule;  ///< The id that its rule has now.
  bool isNewRule = false;
  std::string untested;  ///< Why no fixture of a suite that was just written tests it.
};

struct MovedSource {
  std::vector<MovedLine> lines;
  std::vector<analysis::Renaming> renamings;
  /// Else the inventory had no outline, and only its rules and constants were compared.
  bool isWhole = true;
};

/// For a terminal; empty if nothing has changed.
std::string describe(const MovedSource& moved);
/// One object for each line.
formats::List summaryOf(const MovedSource& moved, const std::string& decision);

}  // namespace cobeq::ledger
