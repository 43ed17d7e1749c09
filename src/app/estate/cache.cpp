// A record has a line with its digest, a line of JSON, and then any text.
#include "cache.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <map>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/large_files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/origin.hpp"
#include "json_access.hpp"
#include "memo.hpp"

namespace cobeq::estate {
namespace fs = std::filesystem;
namespace {

bool wasWrittenSince(const fs::path& file, fs::file_time_type began) {
  std::error_code error;
  const fs::file_time_type written = fs::last_write_time(file, error);
  return !error && written >= began && written <= fs::file_time_type::clock::now();
}

}  // namespace

class Cache::Snapshot {
 public:
  /// The real folder from which the slot's record names its files.
  const fs::path& baseOf(const Slot& slot) {
    const fs::path folder = (slot.suiteFile.empty() ? slot.record : slot.suiteFile).parent_path();
    return bases_.get(folder.string(),
                      [&] { return fs::weakly_canonical(fs::absolute(folder / ".")); });
  }

  std::string stateOf(const fs::path& file) {
    struct stat status {};
    if (::stat(file.c_str(), &status) != 0) return stateOfFile(file);
    // The steps spell one file's path in different ways.
    return states_.get(fmt::format("{} {}", status.st_dev, status.st_ino),
                       [&] { return stateOfFile(file); });
  }

  /// Of the files that a record's `content` names, which are added to `files`.
  std::string stateOfAll(const Slot& slot, const formats::Object& content,
                         std::vector<fs::path>* files = nullptr) {
    const fs::path& base = baseOf(slot);
    std::string state;
    const auto add = [&](const Seen& seen) {
      state.append(seen.state).push_back('\n');
      if (files != nullptr && !seen.file.empty()) files->push_back(seen.file);
    };
    for (const char* list : {"written", "read"}) {
      for (const std::string& path : textsOf(content, list))
        add(see((base / path).lexically_normal()));
    }
    for (const auto& [path, names] : formats::memberAs<formats::Object>(content, "lookups")) {
      const fs::path folder = (base / path).lexically_normal();
      for (const formats::Value& entry : contentOf<formats::List>(&names)) {
        const auto& name = contentOf<std::string>(&entry);
        add(lookups_.get(folder.native() + '\0' + name, [&] {
          const std::optional<fs::path> file = index_.find(folder, name);
          return file ? see(*file) : Seen();
        }));
      }
    }
    return state;
  }

 private:
  struct Seen {
    fs::path file;
    std::string state;
  };

  Seen see(const fs::path& file) { return {file, file.filename().string() + " " + stateOf(file)}; }

  source::FolderIndex index_;
  Memo<fs::path> bases_;
  Memo<std::string> states_;
  Memo<Seen> lookups_;
};

fs::path recordPath(const fs::path& out, const std::string& label, const std::string& stage) {
  return out / ".cobeq-cache" / fmt::format("{}.{}", label, stage);
}

std::string stateOfFile(const fs::path& file) {
  std::error_code error;
  const fs::file_type type = fs::status(file, error).type();
  if (type == fs::file_type::not_found) return "absent";
  try {
    if (type == fs::file_type::regular) return sha256OfFile(file);
  } catch (const InputError&) {
    // The work says why.
  }
  return "unreadable";
}

Cache::Cache(bool isTrusted)
    : isTrusted_(isTrusted),
      program_(sha256OfFile("/proc/self/exe")),
      snapshot_(std::make_unique<Snapshot>()) {}

Cache::~Cache() = default;

std::optional<Kept> Cache::recall(const Slot& slot) {
  if (std::error_code ignored; !isTrusted_ || !fs::exists(slot.record, ignored)) return {};
  try {
    std::string whole = readFile(slot.record);
    const size_t start = whole.find('\n') + 1;
    const size_t end = whole.find('\n', start);
    if (end == std::string::npos) return {};
    const std::string_view body = std::string_view(whole).substr(start);
    formats::Value content = formats::parseJson(body.substr(0, end - start), slot.record.string());
    auto* members = std::get_if<formats::Object>(&content.data);
    if (members == nullptr || members->empty()) return {};
    const std::string state = snapshot_->stateOfAll(slot, *members);
    if (!whole.starts_with(sha256(program_ + sha256(body) + state + slot.key) + "\n")) return {};
    return Kept{std::move(members->back().second), std::move(whole.erase(0, end + 1))};
  } catch (const InputError&) {
    // The work is done again, and says what is wrong with its own input.
    return {};
  }
}

void Cache::keep(const Slot& slot, const Dependencies& dependencies, const Kept& kept,
                 fs::file_time_type began) const {
  Snapshot now;
  const auto recorded = [&](const fs::path& spelled) {
    const fs::path path = spelled.empty() ? "." : spelled;
    if (slot.suiteFile.empty()) return formats::recordedPath(path, slot.record);
    return fs::absolute(path).lexically_normal().lexically_relative(now.baseOf(slot)).string();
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
                                .add("result", kept.result)
                                .take();
  std::vector<fs::path> files;
  const std::string state = now.stateOfAll(slot, content, &files);
  const auto isNewer = [&](const fs::path& file) { return wasWrittenSince(file, began); };
  if (std::ranges::any_of(std::span(files).subspan(dependencies.written.size()), isNewer)) return;
  const std::string body = formats::toJsonLine({std::move(content)}) + "\n" + kept.text;
  DraftFile record(slot.record);
  record.append(sha256(program_ + sha256(body) + state + slot.key) + "\n");
  record.append(body);
  record.commit(true);
}

std::string Cache::stateOf(const fs::path& file) { return snapshot_->stateOf(file); }

void Cache::forget() { snapshot_ = std::make_unique<Snapshot>(); }

}  // namespace cobeq::estate
