#include "cobeq/formats/json_lines.hpp"

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::formats {

std::vector<std::pair<Value, Position>> readJsonLines(const std::filesystem::path& path) {
  std::vector<std::pair<Value, Position>> values;
  Position place{path.string()};
  for (const std::string& line : splitLines(readFile(path, uint64_t{64} << 20))) {
    ++place.line;
    if (trim(line).empty()) continue;
    try {
      values.emplace_back(parseJson(line, place.file), place);
    } catch (const InputError& error) {
      throw InputError(place, error.diagnostics().front().message,
                       "write one JSON object on each line");
    }
  }
  return values;
}

}  // namespace cobeq::formats
