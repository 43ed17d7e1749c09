#include "cobeq/base/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <map>
#include <set>

#include "cobeq/base/diagnostic.hpp"

namespace cobeq {
namespace fs = std::filesystem;
namespace {

std::error_code lastError() { return {errno, std::generic_category()}; }

std::error_code writeAndSync(const fs::path& path, std::string_view content) {
  const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) return lastError();
  std::error_code error;
  while (!content.empty() && !error) {
    const ssize_t written = ::write(file, content.data(), content.size());
    if (written >= 0) {
      content.remove_prefix(written);
    } else if (errno != EINTR) {
      error = lastError();
    }
  }
  if (!error && ::fsync(file) != 0) error = lastError();
  ::close(file);
  return error;
}

}  // namespace

std::string readFile(const fs::path& path, uint64_t limit) {
  const auto fail = [&](const std::error_code& error) {
    return InputError({path.string()}, "cannot read the file: " + error.message(),
                      "check the path and its permissions");
  };
  std::error_code error;
  const uint64_t size = fs::file_size(path, error);
  if (error) throw fail(error);
  if (size > limit) {
    throw InputError({path.string()},
                     fmt::format("the file has {} bytes, and the limit is {}", size, limit));
  }
  std::string content(size, '\0');
  std::ifstream stream(path, std::ios::binary);
  if (!stream.read(content.data(), static_cast<std::streamsize>(size))) throw fail(lastError());
  return content;
}

void writeFile(const fs::path& path, std::string_view content) {
  const fs::path draft =
      path.parent_path() / fmt::format(".{}.{}.tmp", path.filename().string(), ::gettid());
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (!error) error = writeAndSync(draft, content);
  if (!error) fs::rename(draft, path, error);
  if (!error) return;
  std::error_code ignored;
  fs::remove(draft, ignored);
  throw InputError({path.string()}, "cannot write the file: " + error.message(),
                   "check the folder's permissions and the free space");
}

void removeDrafts(std::span<const fs::path> files) {
  std::map<fs::path, std::set<fs::path>> namesByFolder;
  for (const fs::path& file : files)
    namesByFolder[fs::absolute(file).parent_path()].insert("." + file.filename().string());
  for (const auto& [folder, names] : namesByFolder) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
      const fs::path& path = entry.path();
      if (path.extension() == ".tmp" && names.contains(path.stem().stem()))
        fs::remove(path, ignored);
    }
  }
}

ScratchFolder::ScratchFolder() {
  std::error_code error;
  std::string pattern = (fs::temp_directory_path(error) / "cobeq-XXXXXX").string();
  if (error || ::mkdtemp(pattern.data()) == nullptr) {
    throw InputError({}, "cannot make a scratch folder: " + (error ? error : lastError()).message(),
                     "set TMPDIR to a folder that you can write");
  }
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace cobeq
