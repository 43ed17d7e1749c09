#include "cobeq/project/source_lines.hpp"

#include <algorithm>

namespace cobeq::project {

SourceLines::SourceLines(const LoadedSuite& loaded)
    : sources_({.encoding =
                    loaded.suite.origin.encoding == "UTF-8" ? "" : loaded.suite.origin.encoding}) {
  const formats::SourceState state = checkSources(loaded.suite.origin, loaded.path);
  std::vector<std::string> recorded{loaded.suite.source};
  for (const formats::SourceFile& file : loaded.suite.origin.files) recorded.push_back(file.path);
  for (const std::string& one : recorded) {
    const std::filesystem::path path = formats::resolvedPath(one, loaded.path);
    std::error_code ignored;
    if (is_regular_file(path, ignored) && std::ranges::count(state.changed, path) == 0)
      paths_.emplace(path.filename().string(), path);
  }
}

const std::vector<std::string>& SourceLines::linesOf(const std::string& name) {
  const auto [known, isNew] = lines_.try_emplace(name);
  if (const auto path = paths_.find(name); isNew && path != paths_.end()) {
    const source::File& file = sources_.fileOf(sources_.open(path->second));
    for (size_t line = 1; line <= file.lineCount(); ++line)
      known->second.emplace_back(file.line(line));
  }
  return known->second;
}

std::string SourceLines::find(const std::string& file, uint32_t line) {
  constexpr size_t longestShown = 160;
  const std::vector<std::string>& lines = linesOf(file);
  return line >= 1 && line <= lines.size() ? lines[line - 1].substr(0, longestShown) : "";
}

}  // namespace cobeq::project
