#include "cobeq/report/stored_failures.hpp"

#include "cobeq/project/source_lines.hpp"
#include "cobeq/report/failures.hpp"

namespace cobeq::report {
namespace {

template <class Text>
Text explainedBy(Text (*explain)(const formats::Suite&, const formats::Inventory&,
                                 const formats::Evidence&, const LineFinder&),
                 const project::LoadedSuite& loaded, const formats::Evidence& evidence) {
  formats::Tally tally;
  tally.add(evidence);
  if (tally.failed == 0) return {};
  const formats::Inventory inventory =
      project::loadInventory(loaded).value_or(formats::Inventory());
  project::SourceLines lines(loaded);
  return explain(loaded.suite, inventory, evidence,
                 [&](const std::string& file, uint32_t line) { return lines.find(file, line); });
}

}  // namespace

std::string explainFailures(const project::LoadedSuite& loaded, const formats::Evidence& evidence) {
  return explainedBy(explainFailures, loaded, evidence);
}

std::map<std::string, std::string> explainEachFailure(const project::LoadedSuite& loaded,
                                                      const formats::Evidence& evidence) {
  return explainedBy(explainEachFailure, loaded, evidence);
}

}  // namespace cobeq::report
