#include "cobeq/app/commands/stored_failures.hpp"

#include "cobeq/app/commands/source_lines.hpp"
#include "cobeq/report/failures.hpp"

namespace cobeq::commands {
namespace {

template <class Text>
Text explainedBy(Text (*explain)(const formats::Suite&, const formats::Inventory&,
                                 const formats::Evidence&, const report::LineFinder&),
                 const LoadedSuite& loaded, const formats::Evidence& evidence) {
  formats::Tally tally;
  tally.add(evidence);
  if (tally.failed == 0) return {};
  const formats::Inventory inventory = loadInventory(loaded).value_or(formats::Inventory());
  SourceLines lines(loaded);
  return explain(loaded.suite, inventory, evidence,
                 [&](const std::string& file, uint32_t line) { return lines.find(file, line); });
}

}  // namespace

std::string explainFailures(const LoadedSuite& loaded, const formats::Evidence& evidence) {
  return explainedBy(report::explainFailures, loaded, evidence);
}

std::map<std::string, std::string> explainEachFailure(const LoadedSuite& loaded,
                                                      const formats::Evidence& evidence) {
  return explainedBy(report::explainEachFailure, loaded, evidence);
}

}  // namespace cobeq::commands
