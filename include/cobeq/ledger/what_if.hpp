// One input through the model, as the source has it and as the ledger amends it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/ledger/apply_ledger.hpp"

namespace cobeq::ledger {

/// A rule that a run entered.
struct PathStep {
  std::string rule;
  std::vector<std::string> when;  ///< Its own condition, without those that lead to it.
  std::vector<std::string> then;
  std::string file;
  uint32_t line = 0;
  uint32_t times = 1;
};

struct ModelRun {
  std::string problem;  ///< Why there is no answer; empty if there is one.
  formats::Object expect;
  std::vector<std::string> unset;
  std::vector<PathStep> path;                   ///< In the order in which each was first entered.
  std::vector<formats::Provenance> arithmetic;  ///< For each output that the run wrote.
};

struct WhatIf {
  ModelRun legacy;
  ModelRun decided;  ///< With the amendments and adoptions in force; `legacy` if there are none.
  std::vector<uint32_t> entries;     ///< The ledger's entries that make the two answers differ.
  std::vector<uint32_t> exclusions;  ///< Those that take a rule of the path out of scope.
};

/// Throws an InputError if the suite or its source cannot be loaded, or `given` is refused.
WhatIf whatIf(const std::filesystem::path& suiteFile, const formats::Object& given);
WhatIf whatIfOf(const AppliedLedger& decided, const formats::Suite& suite,
                const formats::Object& given);

/// `legacy` and `decided`, each with `problem`, `expect`, `path` and `arithmetic`; `entries` and
/// `exclusions`.
formats::Object summaryOf(const WhatIf& result);

/// What an observed output amounts to.
struct Judgement {
  std::string verdict;
  std::string text;
  bool holds = true;
  std::vector<uint32_t> entries;
};

Judgement judgementOf(const WhatIf& result, const formats::Object& observed,
                      const formats::Suite& suite);

}  // namespace cobeq::ledger
