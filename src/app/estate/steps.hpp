// `generate` and `confirm` as an estate does them, however few the programs are.
#pragma once

#include <filesystem>
#include <vector>

#include "cobeq/app/estate/estate.hpp"
#include "cobeq/harness/compiler.hpp"

namespace cobeq::estate {

commands::Outcome generateAll(std::vector<project::Request> requests,
                              const commands::GenerateOptions& options, const Options& estate,
                              const Console& console);

/// All of `suites`, whatever `estate.shard` says.
commands::Outcome confirmAll(const std::vector<std::filesystem::path>& suites,
                             const harness::gnucobol::Compiler& compiler,
                             const commands::ConfirmOptions& options, const Options& estate,
                             const Console& console);

}  // namespace cobeq::estate
