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
Task surveyTask(const project::Request& request, const commands::GenerateOptions& options);

/// All but files that decides how the request is read, and how its suites would find their source.
std::string keyOf(const project::Request& request, const project::SourceOptions& options);

/// A copy that looks for files afresh, so that its index knows what it alone has asked for.
project::Request withOwnIndex(project::Request request);
/// Of such a copy, once it has been loaded.
Dependencies dependenciesOf(const project::Request& request);

}  // namespace cobeq::estate
