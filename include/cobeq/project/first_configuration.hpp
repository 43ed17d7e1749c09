// A first cobeq.toml, from what the source shows.
#pragma once

#include <filesystem>

#include "cobeq/base/console.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::project {

struct FirstConfiguration {
  std::filesystem::path file;
  size_t programs = 0;
  size_t failed = 0;  ///< Those of `programs` that could not be read, and are left out.
};

/// `options.configuration` is the file to write. One that exists is never replaced.
FirstConfiguration writeFirstConfiguration(const SourceOptions& options, const Console& console);

}  // namespace cobeq::project
