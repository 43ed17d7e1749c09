#include "cache.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/origin.hpp"
#include "json_access.hpp"

namespace cobeq::estate {
namespace fs = std::filesystem;
namespace {

bool wasWrittenSince(const fs::path& file, fs::file_time_type began) {
  std::error_code error;
  const fs::file_time_type written = fs::last_write_time(file, error);
  return !error && written >= began && written <= fs::file_time_type::clock::now();
}

}  // namespace

fs::path recordPath(const fs::path& out, const std::string& label, const std::string& stage) {
  return out / ".cobeq-cache" / fmt::format("{}.{}", label, stage);
}

std::string hashOfProgram() { return sha256(readFile("/proc/self/exe")); }

void keep(const fs::path& record, const std::string& key, const Dependencies& dependencies,
          const formats::Value& result, fs::file_time_type began) {
  const auto recorded = [&](const fs::path& path) {
    return formats::recordedPath(path.empty() ? "." : path, record);
  };
  // Folders that are spelled in two ways are one here.
  std::map<std::string, std::set<std::string>> namesByFolder;
  for (const auto& [folder, names] : dependencies.lookups)
    namesByFolder[recorded(folder)].insert(names.begin(), names.end());
  formats::Members lookups;
  for (const auto& [folder, names] : namesByFolder) lookups.add(folder, formats::listOf(names));
  formats::Object content = formats::Members()
                                .add("written", formats::listOf(dependencies.written, recorded))
                                .add("read", formats::listOf(dependencies.read, recorded))
                                .add("lookups", lookups.take())
                                .add("result", result)
                                .take();
  std::vector<fs::path> files;
  const std::string digest = Snapshot().digestOf(record, key, content, files);
  const auto isNewer = [&](const fs::path& file) { return wasWrittenSince(file, began); };
  if (std::ranges::any_of(std::span(files).subspan(dependencies.written.size()), isNewer)) return;
  const formats::Value whole{
      formats::Members().add("digest", digest).add("content", std::move(content)).take()};
  writeFile(record, formats::toJsonLine(whole) + "\n");
}

std::optional<formats::Value> Snapshot::recall(const fs::path& record, const std::string& key) {
  if (std::error_code ignored; !fs::exists(record, ignored)) return std::nullopt;
  try {
    const formats::Value whole = formats::parseJson(readFile(record), record.string());
    const auto& content = formats::memberAs<formats::Object>(whole, "content");
    const formats::Value* result = formats::find(content, "result");
    std::vector<fs::path> files;
    if (result != nullptr &&
        digestOf(record, key, content, files) == formats::memberAs<std::string>(whole, "digest"))
      return *result;
  } catch (const InputError&) {
    // The work is done again, and says what is wrong with its own input.
  }
  return std::nullopt;
}

std::string Snapshot::digestOf(const fs::path& record, const std::string& key,
                               const formats::Object& content, std::vector<fs::path>& files) {
  std::string state = key + "\n" + formats::toJsonLine({content});
  const auto add = [&](const fs::path& file) {
    state += fmt::format("{} {}", file.filename().string(), hashOfFile(file));
    files.push_back(file);
  };
  for (const char* list : {"written", "read"}) {
    for (const std::string& path : textsOf(content, list)) add(formats::resolvedPath(path, record));
  }
  const auto& lookups = formats::memberAs<formats::Object>(content, "lookups");
  for (const auto& member : lookups) {
    const fs::path folder = formats::resolvedPath(member.first, record);
    for (const std::string& name : textsOf(lookups, member.first)) {
      if (const auto file = index_->find(folder, name)) add(*file);
      state += '\n';
    }
  }
  return sha256(state);
}

std::string Snapshot::hashOfFile(const fs::path& file) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = hashes_.find(file.string()); known != hashes_.end())
      return known->second;
  }
  std::string hash;
  try {
    hash = sha256(readFile(file));
  } catch (const InputError&) {
    hash = fs::exists(file) ? "unreadable" : "absent";
  }
  const std::scoped_lock lock(mutex_);
  return hashes_[file.string()] = hash;
}

}  // namespace cobeq::estate
