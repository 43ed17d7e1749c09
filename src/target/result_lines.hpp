// The lines of a results file, whatever its format, before they are matched with fixtures.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::target {

struct ResultLine {
  Position position;
  std::string decision;  ///< May be empty, as may `givenHash`.
  std::string id;
  std::string givenHash;
  /// Its answer, given the suite that it turns out to be for.
  std::function<formats::Object(const formats::Suite&)> answer;
};

void readCsvResults(const std::filesystem::path& path,
                    std::span<const formats::Suite* const> suites,
                    const std::function<void(const ResultLine&)>& take);

}  // namespace cobeq::target
