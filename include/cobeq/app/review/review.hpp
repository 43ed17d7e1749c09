// `cobeq review`: the sign-off view, served on loopback until the process is told to stop.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/app/commands/outcome.hpp"

namespace cobeq::review {

struct ReviewOptions {
  std::vector<std::filesystem::path> suites;
  int port = 0;               ///< 0 for any that is free.
  std::filesystem::path key;  ///< An SSH key that signs each entry, if any.
  int jobs = 0;
  std::string version;            ///< cobeq's own.
  bool keepsOutputClear = false;  ///< The page's address goes to standard error instead.
};

commands::Outcome review(const ReviewOptions& options, const Console& console);

}  // namespace cobeq::review
