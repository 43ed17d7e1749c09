// The C driver's source, which is compiled on the user's machine, and the kit's templates.
#pragma once

#include <map>
#include <string_view>

namespace cobeq::harness {

/// Each file's text, by its name.
inline const std::map<std::string_view, std::string_view>& embeddedFiles() {
  static const std::map<std::string_view, std::string_view> files{
#include "harness_files.inc"
  };
  return files;
}

}  // namespace cobeq::harness
