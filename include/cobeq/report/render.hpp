// The report, for people and for programs.
#pragma once

#include <span>
#include <string>

#include "cobeq/report/verdicts.hpp"

namespace cobeq::report {

std::string toMarkdown(std::span<const Assessment> decisions);
suite::Object toJson(std::span<const Assessment> decisions);

Totals totalsOf(std::span<const Assessment> decisions);
/// On one line: `6 rules: 5 equal, 1 different`.
std::string headline(const Totals& totals);

}  // namespace cobeq::report
