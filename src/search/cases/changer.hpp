// Changes to a whole case: of its cells, of its records, and toward a value that it computes.
#pragma once

#include "cases/values.hpp"

namespace cobeq::search {

class Changer {
 public:
  Changer(CaseRunner& runner, uint64_t seed)
      : runner_(runner), dice_(seed), drawer_(runner, dice_) {}

  Dice& dice() { return dice_; }
  ValueDrawer& drawer() { return drawer_; }

  /// Each returns whether it has changed the input. `kind` is the worst class that is wanted.
  bool changeOneCell(Case& input, FixtureClass kind);
  /// One change of any sort. `donor` gives values and records.
  bool change(Case& input, const Case& donor, FixtureClass kind);

  /// Runs the input. Where a test for equality held in `parent` and no longer does, it first gives
  /// a cell the value that is now compared with it, as a trailer's total or a check digit needs.
  std::optional<CaseRun> runMended(Case& input, const Case& parent, const CaseRun& parentRun);

  /// What a run has made of a quantity; nothing if it has not come to that.
  using Measure = std::function<std::optional<int64_t>(const Case&, const CaseRun&)>;
  /// Moves one number or date until the measure is `target`, or as near as it gets.
  bool approach(Case& input, const Measure& measure, int64_t target);

 private:
  bool borrowCells(Case& input, const Case& donor);
  bool rearrange(Case& input, const Case& donor);
  bool mendEquality(Case& input, const CaseRun& run, const Case& parent, const CaseRun& parentRun);
  std::optional<int64_t> measured(Case input, const Measure& measure);

  CaseRunner& runner_;
  Dice dice_;
  ValueDrawer drawer_;
};

/// The lists of `$files` and `$replies`, and `$before`, each with its path.
std::vector<std::pair<std::string, formats::List*>> listsIn(formats::Object& given);

}  // namespace cobeq::search
