// The lines of a suite's source files, as far as they are at hand and unchanged.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cobeq/front/source/sources.hpp"
#include "cobeq/project/suites.hpp"

namespace cobeq::project {

class SourceLines {
 public:
  explicit SourceLines(const LoadedSuite& loaded);

  /// `name` is without folders. Empty if the file is not at hand.
  const std::vector<std::string>& linesOf(const std::string& name);
  /// The start of one line, or nothing.
  std::string find(const std::string& file, uint32_t line);

 private:
  source::Sources sources_;
  std::map<std::string, std::filesystem::path> paths_;
  std::map<std::string, std::vector<std::string>> lines_;
};

}  // namespace cobeq::project
