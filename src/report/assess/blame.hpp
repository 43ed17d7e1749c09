// The causes that still stand, and the rules in which they lie.
#pragma once

#include "cobeq/report/verdicts.hpp"

namespace cobeq::report {

/// Of the run's current failures and of fuzzing, the worst first. `assessment.run` is known.
std::vector<formats::Cause> standingCausesOf(const Assessment& assessment);

/// Tells the rules in which a cause lies from those that merely share its fixtures.
class Blame {
 public:
  explicit Blame(const Assessment& assessment);

  /// The ids of those that lie in it.
  std::vector<std::string> causesIn(const std::string& rule) const;
  /// Those of its failed fixtures, if experiments have placed each in other rules; else none.
  std::vector<std::string> causesElsewhere(const std::string& rule,
                                           const RuleVerdict& result) const;

 private:
  std::multimap<std::string_view, const formats::Cause*> byRule_;
  std::map<std::string_view, const formats::Cause*> byFixture_;  ///< Null if it is not placed.
};

}  // namespace cobeq::report
