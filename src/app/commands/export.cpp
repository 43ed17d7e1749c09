#include "cobeq/app/commands/export.hpp"

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "export_tests.hpp"
#include "mainframe.hpp"

namespace cobeq::commands {

std::vector<std::string> exportKinds() { return {"jest", "junit", "pytest", "zos"}; }

Outcome exportSuites(const ExportOptions& options, const Console& console) {
  const std::string kind = lowerCase(options.kind);
  if (std::ranges::count(exportKinds(), kind) == 0) {
    throw InputError({}, "cobeq exports nothing of the kind " + options.kind,
                     "give --to one of " + join(exportKinds(), ", "));
  }
  std::error_code ignored;
  if (exists(options.output, ignored) && !is_directory(options.output, ignored)) {
    throw InputError({options.output.string()}, "this is a file, and -o names a folder",
                     "name a folder, which need not exist");
  }
  return kind == "zos" ? exportKit(options, console) : exportTests(options, console);
}

}  // namespace cobeq::commands
