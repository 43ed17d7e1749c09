#include "cobeq/formats/omission.hpp"

#include <algorithm>

#include "cobeq/base/files.hpp"
#include "descriptions.hpp"

namespace cobeq::formats {

Description describe(Omission& omission) {
  return {{versionKey(), required("source", omission.source, "Relative to this file."),
           required("reason", omission.reason, "Why the program has no suite."),
           ifAny("rules", omission.rules, "Absent if it could not be read.").with(isPositive),
           ifAny("place", omission.place, "FILE:LINE of the error."),
           ifAny("copybooks", omission.copybooks, "The missing copybooks that are the reason.")}};
}

std::filesystem::path omissionPath(const std::filesystem::path& out, const std::string& label) {
  return out / "omitted" / (label + ".omitted.json");
}

std::vector<std::filesystem::path> omissionFiles(const std::filesystem::path& out) {
  const std::filesystem::path folder = omissionPath(out, "").parent_path();
  std::vector<std::filesystem::path> files;
  if (!std::filesystem::is_directory(folder)) return files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().string().ends_with(".omitted.json")) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

Omission readOmission(const std::filesystem::path& path) {
  return decode<Omission>(Document(path, "delete the file, and repeat `cobeq generate`").root());
}

void writeOmission(const std::filesystem::path& path, const Omission& omission) {
  writeFile(path, toJsonFile(encode(omission)));
}

}  // namespace cobeq::formats
