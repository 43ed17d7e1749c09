// The first look at an estate: what each file's decisions are called, and how large they are.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cobeq/app/commands/generate.hpp"
#include "stage.hpp"

namespace cobeq::estate {

/// Reads the request's programs, and solves nothing. The summary of its result has `programs`,
/// `failed`, `rules` and the decisions' `names`.
Task surveyTask(const commands::Request& request, const commands::GenerateOptions& options);

/// All but files that decides how the request is read, and how its suites would find their source.
std::string keyOf(const commands::Request& request, const commands::SourceOptions& options);

/// A copy that looks for files afresh, so that its index knows what it alone has asked for.
commands::Request withOwnIndex(commands::Request request);
/// Of such a copy, once it has been loaded.
Dependencies dependenciesOf(const commands::Request& request);

}  // namespace cobeq::estate
