// Many programs at once: each in a process of its own, none done twice, split over shards.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cobeq/app/commands/confirm.hpp"
#include "cobeq/app/commands/generate.hpp"
#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/app/commands/report.hpp"

namespace cobeq::estate {

inline constexpr int defaultMegabytes = 4096;

struct Options {
  std::optional<std::string> shard;  ///< `I/N`, with I from 1.
  std::optional<int> megabytes;      ///< The most memory that one program's process may hold.
  bool ignoresCache = false;
};

/// One file, or one configured decision, is done in this process unless `estate` asks for more.
commands::Outcome generate(const commands::GenerateOptions& options, const Options& estate,
                           const Console& console);
/// Likewise for one suite.
commands::Outcome confirm(const commands::ConfirmOptions& options, const Options& estate,
                          const Console& console);
/// It uses the cache of each OUT folder that has one, and makes none.
commands::Outcome reportOn(const commands::ReportOptions& options, const Options& estate,
                           const Console& console);

struct WholeOptions {
  commands::GenerateOptions generate;
  commands::ConfirmOptions confirm;  ///< Its suites and jobs follow from `generate`.
  Options estate;
  std::filesystem::path report;  ///< If empty, OUT/report.html.
  std::string version;           ///< cobeq's own.
};

/// `cobeq estate`: generates, confirms what it has generated and, unless it is a shard, reports.
commands::Outcome runWhole(const WholeOptions& options, const Console& console);

}  // namespace cobeq::estate
