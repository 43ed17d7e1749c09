#include "cobeq/formats/origin.hpp"

#include <algorithm>
#include <set>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::formats {
namespace fs = std::filesystem;
namespace {

/// A checkout on Windows, or a trip through an editor there, must not make evidence stale.
std::string hashOfSource(const fs::path& path) {
  const std::string content = readFile(path);
  std::string plain;
  plain.reserve(content.size());
  for (size_t at = content.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < content.size(); ++at) {
    if (content[at] != '\r' || content[at + 1] != '\n') plain += content[at];
  }
  return sha256(plain);
}

/// Absolute and without links, so that `..` from it means what it says.
fs::path realFolderOf(const fs::path& file) {
  return fs::weakly_canonical(fs::absolute(file).parent_path());
}

}  // namespace

fs::path suitePath(const fs::path& out, const std::string& name) {
  return out / "fixtures" / (name + ".fixtures.json");
}

fs::path inventoryPath(const fs::path& out, const std::string& name) {
  return out / "rules" / (name + ".rules.json");
}

fs::path outFolderOf(const fs::path& suiteFile) {
  const bool isInFixtures =
      fs::absolute(suiteFile).lexically_normal().parent_path().filename() == "fixtures";
  return (suiteFile.parent_path() / (isInFixtures ? ".." : ".")).lexically_normal();
}

std::string nameOfSuiteFile(const fs::path& suiteFile) {
  const fs::path stem = suiteFile.stem();
  return (stem.extension() == ".fixtures" ? stem.stem() : stem).string();
}

fs::path resultPath(const fs::path& suiteFile, const std::string& ending) {
  const std::string name = nameOfSuiteFile(suiteFile) + "." + ending;
  return (outFolderOf(suiteFile) / "results" / name).lexically_normal();
}

std::string recordedPath(const fs::path& path, const fs::path& file) {
  // A file keeps its own name even if it is a link, since rules know it by that name.
  const fs::path real =
      fs::is_directory(path) ? fs::canonical(path) : realFolderOf(path) / path.filename();
  return real.lexically_relative(realFolderOf(file)).generic_string();
}

fs::path resolvedPath(const std::string& recorded, const fs::path& file) {
  const fs::path real = (realFolderOf(file) / recorded).lexically_normal();
  const fs::path near = real.lexically_proximate(fs::current_path());
  return near.native().size() < real.native().size() ? near : real;
}

void recordSources(Origin& origin, std::span<const fs::path> files, const fs::path& suiteFile) {
  origin.files.clear();
  std::set<std::string> paths;
  std::set<std::string> hashes;
  for (const fs::path& file : files) {
    std::string path = recordedPath(file, suiteFile);
    if (!paths.insert(path).second) continue;
    origin.files.push_back({std::move(path), hashOfSource(file)});
    hashes.insert(origin.files.back().hash);
  }
  origin.sourceHash = sha256(join(std::vector(hashes.begin(), hashes.end()), " "));
}

SourceState checkSources(const Origin& origin, const fs::path& suiteFile) {
  SourceState state;
  for (const SourceFile& file : origin.files) {
    const fs::path path = resolvedPath(file.path, suiteFile);
    if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
      state.missing.push_back(path);
    } else if (hashOfSource(path) != file.hash) {
      state.changed.push_back(path);
    }
  }
  return state;
}

bool isRecorded(const Origin& origin, const fs::path& file, const fs::path& suiteFile) {
  if (std::ranges::count(origin.files, recordedPath(file, suiteFile), &SourceFile::path) > 0)
    return true;
  const std::string hash = hashOfSource(file);
  return std::ranges::any_of(origin.files, [&](const SourceFile& one) {
    return one.hash == hash &&
           upperCase(fs::path(one.path).stem().string()) == upperCase(file.stem().string());
  });
}

}  // namespace cobeq::formats
