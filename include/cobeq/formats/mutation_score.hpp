// What `mutate` measured, as it is kept for the report.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/formats/suite.hpp"

namespace cobeq::formats {

struct MutantCounts {
  uint32_t caught = 0;
  uint32_t equivalent = 0;  ///< Proved to be no fault.
  uint32_t missed = 0;

  bool operator==(const MutantCounts&) const = default;
};

struct MissedMutant {
  std::string rule;
  std::string kind;
  std::string text;
  std::string file;
  uint32_t line = 0;

  bool operator==(const MissedMutant&) const = default;
};

struct MutationScore {
  MutantCounts counts;
  std::vector<MissedMutant> misses;

  bool operator==(const MutationScore&) const = default;
};

/// To OUT/results/NAME.mutation.json.
void writeMutationScore(const MutationScore& score, const Suite& suite,
                        const std::filesystem::path& suiteFile);
/// Nothing if there is none, or if it was measured on other source or fixtures. Throws an
/// InputError if it is malformed or edited.
std::optional<MutationScore> readMutationScore(const Suite& suite,
                                               const std::filesystem::path& suiteFile);

}  // namespace cobeq::formats
