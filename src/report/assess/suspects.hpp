// Which rule is most likely at fault for each failed fixture.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "assess/hints.hpp"

namespace cobeq::report {

struct Suspect {
  std::string rule;   ///< Empty if the fault is in no rule.
  std::string fault;  ///< What these have in common, if it is no rule.
  std::vector<Checked> failures;
  size_t passes = 0;  ///< Fixtures that fire the rule, and passed.
};

/// Each failure is under one suspect, and the suspect with the most comes first.
std::vector<Suspect> suspectsOf(std::span<const Checked> all, const Hints& hints);

}  // namespace cobeq::report
