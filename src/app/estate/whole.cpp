// `cobeq estate`: from a folder of sources to the report.
#include <algorithm>

#include "cobeq/app/commands/report.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/formats/origin.hpp"
#include "json_access.hpp"
#include "steps.hpp"

namespace cobeq::estate {
namespace fs = std::filesystem;
namespace {

std::vector<fs::path> suitesOf(const commands::Outcome& generated, const fs::path& out) {
  std::vector<fs::path> suites;
  for (const formats::Value& one :
       formats::memberAs<formats::List>(generated.summary, "decisions")) {
    const auto& name = formats::memberAs<std::string>(one, "decision");
    suites.push_back(formats::suitePath(out, name).lexically_normal());
  }
  return suites;
}

}  // namespace

commands::Outcome runWhole(const WholeOptions& options, const Console& console) {
  if (options.estate.shard && !options.report.empty()) {
    throw InputError({}, "a shard writes no report",
                     "when all shards have ended, run the command once more without --shard");
  }
  const project::SourceOptions& source = options.generate.source;
  const commands::ReportOptions reporting{
      .suites = {source.out},
      .output = options.report.empty() ? source.out / "report.html" : options.report,
      .version = options.version,
      .jobs = source.jobs};
  // Neither a bad name nor a missing compiler should show only after hours.
  commands::checkReportOptions(reporting);
  const harness::gnucobol::Compiler compiler = commands::compilerToConfirmWith(console);

  Cache cache(!options.estate.ignoresCache);
  commands::Outcome whole;
  const auto add = [&](const char* step, commands::Outcome outcome) {
    whole.status = std::max(whole.status, outcome.status);
    whole.text += outcome.text;
    whole.summary.emplace_back(step, formats::Value{std::move(outcome.summary)});
  };
  commands::Outcome generated =
      generateAll(project::findRequests(source), options.generate, options.estate, cache, console);
  const std::vector<fs::path> suites = suitesOf(generated, source.out);
  add("generate", std::move(generated));
  commands::ConfirmOptions confirming = options.confirm;
  confirming.jobs = source.jobs;
  add("confirm", confirmAll(suites, compiler, confirming, options.estate, cache, console));
  if (options.estate.shard || suites.empty()) return whole;

  removeDrafts({&reporting.output, 1});
  add("report", reportAll(reporting, cache, console));
  return whole;
}

}  // namespace cobeq::estate
