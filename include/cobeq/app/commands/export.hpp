// `cobeq export`: writes a suite in a form that runs without cobeq.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/app/commands/outcome.hpp"

namespace cobeq::commands {

struct ExportOptions {
  std::vector<std::filesystem::path> suites;
  std::string kind;  ///< One of `exportKinds`.
  std::filesystem::path output;
  std::optional<std::string> javaPackage;  ///< Of `junit`.
  bool ascii = false;                      ///< Of `zos`: a kit to rehearse under GnuCOBOL.
};

std::vector<std::string> exportKinds();

Outcome exportSuites(const ExportOptions& options, const Console& console);

}  // namespace cobeq::commands
