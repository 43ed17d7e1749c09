// What `fuzz` found on fresh inputs: results/NAME.fuzz.json.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cobeq/formats/causes.hpp"

namespace cobeq::formats {

struct FuzzRun {
  std::string decision;
  std::string target;
  std::string build;
  std::string basis;     ///< See `ledger::basisOf`.
  uint32_t entries = 0;  ///< Of the ledger, when it ran.
  uint64_t seed = 0;
  std::vector<FixtureClass> classes;
  uint64_t runs = 0;  ///< The inputs that were compared.
  uint64_t different = 0;
  std::vector<std::pair<std::string, uint64_t>> rules;  ///< How many of them fired each.
  std::vector<Cause> causes;
  std::vector<std::string> notes;
  bool isUnfinished = false;  ///< It was interrupted.
  bool isStale = false;       ///< Set by reading: its `basis` is not the suite's.
};

std::filesystem::path fuzzRunPath(const std::filesystem::path& suiteFile);
/// Nothing if there is no such file. Throws an InputError if it is malformed or edited.
std::optional<FuzzRun> readFuzzRun(const std::filesystem::path& suiteFile);
void writeFuzzRun(const std::filesystem::path& suiteFile, const FuzzRun& run);
std::string sealOf(const FuzzRun& run);

}  // namespace cobeq::formats
