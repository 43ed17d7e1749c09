// The survey, `generate`, `confirm` and `report` as an estate does them, however few the programs
// are.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/harness/compiler.hpp"
#include "stage.hpp"

namespace cobeq::estate {

/// Reads the request's programs, and solves nothing. The summary of its result has `programs`,
/// `failed`, `rules` and the decisions' `names`. Its `suites` have no rules, and only the programs
/// of the request's own file, without a path.
Task surveyTask(const project::Request& request, const commands::GenerateOptions& options);

/// All but files that decides how the request is read, and how its suites would find their source.
std::string keyOf(const project::Request& request, const project::SourceOptions& options);

/// A copy that looks for files afresh, so that its index knows what it alone has asked for.
project::Request withOwnIndex(project::Request request);
/// Of such a copy, once it has been loaded.
Dependencies dependenciesOf(const project::Request& request);

commands::Outcome generateAll(std::vector<project::Request> requests,
                              const commands::GenerateOptions& options, const Options& estate,
                              Cache& cache, const Console& console);

/// All of `suites`, whatever `estate.shard` says.
commands::Outcome confirmAll(const std::vector<std::filesystem::path>& suites,
                             const harness::gnucobol::Compiler& compiler,
                             const commands::ConfirmOptions& options, const Options& estate,
                             Cache& cache, const Console& console);

commands::Outcome reportAll(const commands::ReportOptions& options, Cache& cache,
                            const Console& console);

}  // namespace cobeq::estate
