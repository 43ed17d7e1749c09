#include "cobeq/commands/export.hpp"

#include <map>

#include "cobeq/base/text.hpp"
#include "export_tests.hpp"
#include "mainframe.hpp"

namespace cobeq::commands {
namespace {

using Exporter = Outcome (*)(const ExportOptions&, const Console&);

std::map<std::string, Exporter> exporters() {
  std::map<std::string, Exporter> byKind;
  byKind["zos"] = exportKit;
  for (const char* framework : {"junit", "pytest", "jest"}) byKind[framework] = exportTests;
  return byKind;
}

}  // namespace

std::vector<std::string> exportKinds() {
  std::vector<std::string> kinds;
  for (const auto& [kind, exporter] : exporters()) kinds.push_back(kind);
  return kinds;
}

Outcome exportSuites(const ExportOptions& options, const Console& console) {
  const std::map<std::string, Exporter> byKind = exporters();
  const auto exporter = byKind.find(lowerCase(options.kind));
  if (exporter == byKind.end()) {
    throw InputError({}, "cobeq exports nothing of the kind " + options.kind,
                     "give --to one of " + join(exportKinds(), ", "));
  }
  std::error_code ignored;
  if (exists(options.output, ignored) && !is_directory(options.output, ignored)) {
    throw InputError({options.output.string()}, "this is a file, and -o names a folder",
                     "name a folder, which need not exist");
  }
  return exporter->second(options, console);
}

}  // namespace cobeq::commands
