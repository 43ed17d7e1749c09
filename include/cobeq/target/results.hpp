// A target that has already run: files of its answers, in JSON Lines or CSV.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "cobeq/base/csv.hpp"
#include "cobeq/base/diagnostic.hpp"
#include "cobeq/formats/suite.hpp"
#include "cobeq/target/answer.hpp"

namespace cobeq::target {

struct SuiteResults {
  std::vector<Answer> answers;     ///< One for each fixture.
  std::vector<std::string> files;  ///< Those that had any of them, each with its hash.
  size_t takenOnTrust = 0;         ///< Results that do not say what their inputs were.
};

struct Results {
  std::vector<SuiteResults> suites;
  Diagnostics warnings;
};

/// Each path is a file, or a folder for its .jsonl and .csv files. Throws an InputError if one is
/// malformed, or has a result that was made from other inputs than its fixture's. One that does
/// not say is refused too, unless `trustsIds`.
Results readResults(std::span<const std::filesystem::path> paths,
                    std::span<const formats::Suite* const> suites, bool trustsIds);

/// Of a CSV file. What should be a number and is none stays text. Throws an InputError if a number
/// has lost digits or has two readings, or if the cell of a `$` key is not JSON.
formats::Value valueOfCell(const std::string& key, std::string cell, bool isNumber,
                           const DecimalPoint& point, const Position& position);

}  // namespace cobeq::target
