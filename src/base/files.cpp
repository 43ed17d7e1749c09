#include "cobeq/base/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <set>
#include <utility>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/large_files.hpp"

namespace cobeq {
namespace fs = std::filesystem;
namespace {

std::error_code lastError() { return {errno, std::generic_category()}; }

constexpr size_t draftBufferSize = 256 << 10;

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

DraftFile::DraftFile(fs::path path)
    : path_(std::move(path)),
      draft_(path_.parent_path() /
             fmt::format(".{}.{}.tmp", path_.filename().string(), ::gettid())) {
  std::error_code error;
  if (path_.has_parent_path()) fs::create_directories(path_.parent_path(), error);
  if (error) fail(error);
  file_ = ::open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file_ < 0) fail(lastError());
}

DraftFile::~DraftFile() {
  if (file_ >= 0) ::close(file_);
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void DraftFile::append(std::string_view content) {
  if (buffer_.size() + content.size() > draftBufferSize) {
    write(buffer_);
    buffer_.clear();
  }
  if (content.size() > draftBufferSize) return write(content);
  buffer_ += content;
}

void DraftFile::commit(bool mayBeTorn) {
  write(buffer_);
  if (!mayBeTorn && ::fsync(file_) != 0) fail(lastError());
  if (::close(std::exchange(file_, -1)) != 0) fail(lastError());
  if (::rename(draft_.c_str(), path_.c_str()) != 0) fail(lastError());
  draft_.clear();
}

void DraftFile::write(std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(file_, content.data(), content.size());
    if (written < 0 && errno != EINTR) fail(lastError());
    if (written > 0) content.remove_prefix(written);
  }
}

void DraftFile::fail(const std::error_code& error) const {
  throw InputError({path_.string()}, "cannot write the file: " + error.message(),
                   "check the folder's permissions and the free space");
}

void writeFile(const fs::path& path, std::string_view content) {
  DraftFile draft(path);
  draft.append(content);
  draft.commit();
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
