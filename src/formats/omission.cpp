#include "cobeq/formats/omission.hpp"

#include <algorithm>

#include "cobeq/base/files.hpp"
#include "cobeq/formats/members.hpp"
#include "json/document.hpp"

namespace cobeq::formats {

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
  const Document document(path, "delete the file, and repeat `cobeq generate`");
  const Record root = document.root();
  root.require({"source", "reason"});
  return {root.text("source"), root.text("reason"), root.count("rules")};
}

void writeOmission(const std::filesystem::path& path, const Omission& omission) {
  writeFile(path, toJsonFile({Members()
                                  .add("formatVersion", formatVersion)
                                  .add("source", omission.source)
                                  .add("reason", omission.reason)
                                  .addIfAny("rules", omission.rules)
                                  .take()}));
}

}  // namespace cobeq::formats
