// The report for programs, as CSV and as JSON.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cobeq/report/estate.hpp"

namespace cobeq::report {

std::string csvHeadOf(bool isAscii);
/// A row for each rule of the suite.
std::string csvRowsOf(const Assessment& assessment);
/// Those of `rows` whose rules count.
std::string countedCsvRows(std::string_view rows, const std::vector<bool>& counts);

/// The whole report, with an empty list `decisions` as its last member.
formats::Object jsonWithoutDecisions(const Overview& overview);
formats::Object jsonOfDecision(const Assessment& assessment);

/// Each cell is quoted, and none can be a formula.
std::string csvLine(std::vector<std::string> cells);

}  // namespace cobeq::report
