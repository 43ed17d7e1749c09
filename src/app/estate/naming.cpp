#include "naming.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/origin.hpp"

namespace cobeq::estate {
namespace fs = std::filesystem;
namespace {

using project::Request;

constexpr std::string_view inventoryEnding = ".rules.json";

/// As any inventory of OUT would record it.
std::string sourceAsRecorded(const Request& request, const fs::path& out) {
  return formats::recordedPath(request.source(), formats::inventoryPath(out, "any"));
}

/// From the first lines of an inventory as `generate` writes it; else nothing.
std::optional<std::string> sourceInFirstLines(const fs::path& file) {
  constexpr int linesUpToSource = 4;
  std::ifstream stream(file);
  std::string head;
  std::string line;
  for (int count = 0; count < linesUpToSource && std::getline(stream, line); ++count) head += line;
  if (!line.starts_with(R"(  "source": ")") || !line.ends_with(R"(",)")) return std::nullopt;
  head.back() = '}';
  return formats::memberAs<std::string>(formats::parseJson(head, file.string()), "source");
}

/// Empty if there is no such inventory. One that is malformed is for `generate` to report.
std::string sourceOfInventory(const fs::path& file) {
  try {
    if (std::optional<std::string> source = sourceInFirstLines(file)) return *std::move(source);
    return formats::readInventory(file).source;
  } catch (const InputError&) {
    return {};
  }
}

/// The file's name without its extension, after so many of its folders.
std::string tailOf(const Request& request, size_t folders) {
  fs::path path = fs::absolute(request.source()).lexically_normal();
  std::string tail = path.stem().string();
  for (path = path.parent_path(); folders > 0 && path.has_filename(); --folders) {
    tail.insert(0, path.filename().string() + "-");
    path = path.parent_path();
  }
  const auto isUnfit = [](unsigned char letter) {
    return std::isalnum(letter) == 0 && letter != '-';
  };
  std::ranges::replace_if(tail, isUnfit, '_');
  return tail;
}

/// The fewest folders that tell the namesakes apart as well as any number does.
size_t foldersNeeded(std::span<Request* const> namesakes) {
  constexpr size_t mostFolders = 4;
  const auto distinct = [&](size_t folders) {
    std::set<std::string> tails;
    for (const Request* request : namesakes) tails.insert(upperCase(tailOf(*request, folders)));
    return tails.size();
  };
  size_t folders = 0;
  while (distinct(folders) < distinct(mostFolders)) ++folders;
  return folders;
}

void nameNamesakes(const std::string& name, std::span<Request* const> namesakes,
                   const fs::path& out) {
  const bool isConfigured = std::ranges::any_of(
      namesakes, [](const Request* request) { return !request->wanted.name.text.empty(); });
  const std::string holder =
      isConfigured ? "" : sourceOfInventory(formats::inventoryPath(out, name));
  std::set<std::string> taken;
  for (const Request* request : namesakes) {
    if (request->names.contains(name)) taken.insert(upperCase(request->names.at(name)));
  }
  const size_t folders = foldersNeeded(namesakes);
  for (Request* request : namesakes) {
    if (!request->wanted.name.text.empty() || request->names.contains(name) ||
        sourceAsRecorded(*request, out) == holder)
      continue;
    const std::string wanted = fmt::format("{}@{}", name, tailOf(*request, folders));
    std::string own = wanted;
    for (int number = 2; !taken.insert(upperCase(own)).second; ++number)
      own = fmt::format("{}-{}", wanted, number);
    request->names[name] = own;
  }
}

}  // namespace

void keepEarlierNames(std::span<Request> requests, const fs::path& out) {
  const fs::path folder = formats::inventoryPath(out, "any").parent_path();
  if (std::error_code ignored; !fs::is_directory(folder, ignored)) return;
  std::map<std::string, std::set<std::string>> namesBySource;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string file = entry.path().filename().string();
    if (!file.ends_with(inventoryEnding) || file.find('@') == std::string::npos) continue;
    namesBySource[sourceOfInventory(entry.path())].insert(
        file.substr(0, file.size() - inventoryEnding.size()));
  }
  if (namesBySource.empty()) return;
  for (Request& request : requests) {
    if (!request.wanted.name.text.empty()) continue;
    for (const std::string& name : namesBySource[sourceAsRecorded(request, out)])
      request.names.emplace(name.substr(0, name.rfind('@')), name);
  }
}

void nameApart(std::span<Request> requests, std::span<const std::vector<std::string>> plainNames,
               const fs::path& out) {
  std::map<std::string, std::vector<Request*>> requestsByName;
  for (size_t at = 0; at < requests.size(); ++at) {
    for (const std::string& name : std::set(plainNames[at].begin(), plainNames[at].end()))
      requestsByName[name].push_back(&requests[at]);
  }
  for (const auto& [name, namesakes] : requestsByName) {
    if (namesakes.size() > 1) nameNamesakes(name, namesakes, out);
  }
}

}  // namespace cobeq::estate
