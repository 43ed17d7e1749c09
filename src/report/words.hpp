// Phrases that the report's formats and the account of a failure share.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cobeq/suite/evidence.hpp"
#include "cobeq/suite/inventory.hpp"

namespace cobeq::report {

/// `1 fixture`, `2 fixtures`.
std::string counted(size_t count, std::string_view noun);
/// `FEES.cbl:12-14, 20`.
std::string placeOf(const std::string& file, std::span<const uint32_t> lines);
std::string placeOf(const std::string& file, uint32_t line);
/// `tier = "P"` for each member.
std::vector<std::string> assignments(const suite::Object& values);
/// A failed result's cause, then each of its differences.
std::vector<std::string> faultsOf(const suite::FixtureResult& result);

}  // namespace cobeq::report
