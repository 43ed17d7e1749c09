// Compiles a decision's source and callees, and links them with the driver.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/harness/compiler.hpp"
#include "gnucobol/areas.hpp"

namespace cobeq::harness::gnucobol {

struct Callee {
  std::string calledAs;
  std::string program;  ///< A PROGRAM-ID or ENTRY name.

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the generated `0` for a pointer.
  auto operator<=>(const Callee&) const = default;
};

struct Build {
  std::filesystem::path plain;
  std::filesystem::path probed;    ///< Empty if none was asked for.
  std::vector<Callee> callees;     ///< All that a CALL may reach.
  std::vector<std::string> notes;  ///< Where the plain build is not of the text as delivered.
};

struct BuildRequest {
  const Compiler& compiler;
  const analysis::Decision& decision;
  const Areas& areas;
  std::filesystem::path folder;
  size_t threads = 1;
  bool withProbes = true;
};

/// Throws an InputError with cobc's messages.
Build build(const BuildRequest& request);

}  // namespace cobeq::harness::gnucobol
