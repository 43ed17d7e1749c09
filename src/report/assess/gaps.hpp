// What passing tests leave open, of a rule and of a decision.
#pragma once

#include "cobeq/report/verdicts.hpp"

namespace cobeq::report {

/// Once the rules have their verdicts: sets their `gaps`, the `limits`, and the totals of those.
void findGaps(Assessment& assessment);

/// `2 of its 5 fixtures`.
std::string shareOfFixtures(size_t part, const RuleVerdict& result);
/// `paragraph 2000-FEE` or `entry point QUOTE`; empty if the decision is a whole program.
std::string partInWords(const formats::Origin& origin);
std::set<std::string> maskedKeysOf(const formats::Suite& suite);

}  // namespace cobeq::report
