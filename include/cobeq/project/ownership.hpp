// Which suite of an estate a rule counts in, since a suite also has the rules of its callees.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::project {

/// What one suite shows of a rule. Each says more than the one before.
enum class RuleResult : uint8_t {
  Unreachable,
  UnreachableForValidData,
  Excluded,
  Unreached,
  Covered,
  Unobserved,
  Unconfirmed,
  Equal,
  Changed,
  Different,
};

/// As much of a suite as it takes to find its rules in other suites.
struct SuiteRules {
  struct Program {
    std::string name;
    std::string file;  ///< Relative to `suiteFile`.

    auto members() { return std::tie(name, file); }
    bool operator==(const Program&) const = default;
  };
  struct Rule {
    uint64_t key = 0;  ///< A hash of its anchor.
    uint32_t program = 0;
    RuleResult result = RuleResult::Unreached;
    bool isTechnical = false;

    auto members() { return std::tie(key, program, result, isTechnical); }
  };

  std::vector<Program> programs;  ///< The decision's own comes first.
  std::vector<Rule> rules;        ///< One for each of the inventory's.
  bool isWhole = true;            ///< The decision is no paragraph or ENTRY.
  /// It is not packed, so that a record holds wherever the suite and its sources lie together.
  std::filesystem::path suiteFile;

  auto members() { return std::tie(programs, rules, isWhole); }
};

/// With the results that the inventory gives, which go up to `Covered`.
SuiteRules rulesOfSuite(const formats::Suite& suite, const formats::Inventory& inventory,
                        const std::filesystem::path& suiteFile);

/// For each rule of each suite, whether it counts there. Each rule counts once: in a suite that
/// shows it changed or different, else in its own program's suite, else in the caller's that shows
/// most of it. So it is unreachable only by a proof for its whole program, or in every suite, and
/// never if a suite covers it.
std::vector<std::vector<bool>> countOnce(std::span<const SuiteRules* const> suites);

}  // namespace cobeq::project
