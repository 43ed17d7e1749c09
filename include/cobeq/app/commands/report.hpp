// `cobeq report`: a verdict for each rule, from the inventory and the evidence.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/project/suites.hpp"
#include "cobeq/report/dossier.hpp"

namespace cobeq::commands {

struct ReportOptions {
  std::vector<std::filesystem::path> suites;
  /// `html`, `markdown`, `csv` or `json`; if empty, `output`'s name decides.
  std::string format;
  std::filesystem::path output;  ///< Empty for standard output.
  std::string version;           ///< cobeq's own.
  int jobs = 0;
  bool wantsPages = false;    ///< A file for each decision, which a large estate gets anyway.
  bool wantsDetails = false;  ///< It prints the whole report as a line of JSON.
};

report::Imprint imprintOfToday(const std::string& version);

/// Throws an InputError if no report can go by the name of `options.output`.
void checkReportOptions(const ReportOptions& options);
Outcome report(const ReportOptions& options, const report::PartReader& read,
               const Console& console);

}  // namespace cobeq::commands
