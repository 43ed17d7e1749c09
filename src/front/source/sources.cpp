#include "cobeq/front/source/sources.hpp"

#include <fmt/core.h>

#include <array>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/source/folder_index.hpp"
#include "cobeq/front/source/reader.hpp"
#include "text/characters.hpp"

namespace cobeq::source {
namespace fs = std::filesystem;
namespace {

constexpr size_t cardWidth = 80;
constexpr uint32_t largestTabWidth = 16;
constexpr size_t mostLines = 10'000'000;
constexpr size_t mostInclusions = (size_t{1} << 20) - 1;  // What a Location can count.

constexpr std::array copybookExtensions{"",     ".cpy", ".cbl", ".cob", ".cobol", ".copy",
                                        ".cpb", ".cbk", ".inc", ".dcl", ".txt"};
constexpr std::array programExtensions{".cbl", ".cob", ".cobol", "",    ".sqb",
                                       ".pco", ".ccp", ".cb2",   ".txt"};

/// Ends each line with LF, whether it had LF, CRLF, CR or the mainframe's NEL.
std::string withPlainLineEnds(std::string_view text) {
  constexpr std::string_view nextLine = "\xC2\x85";
  const bool hasFeeds = text.find('\n') != std::string_view::npos;
  std::string plain;
  plain.reserve(text.size() + 1);
  for (size_t at = 0; at < text.size();) {
    size_t end = at;
    if (hasFeeds) {
      end = std::min(text.find('\n', at), text.size());
    } else {
      while (end < text.size() && text[end] != '\r' && !text.substr(end).starts_with(nextLine)) {
        ++end;
      }
    }
    std::string_view line = text.substr(at, end - at);
    while (line.ends_with('\r')) line.remove_suffix(1);
    while (line.starts_with('\f')) line.remove_prefix(1);
    plain.append(line).push_back('\n');
    at = end + (text.substr(end).starts_with(nextLine) ? nextLine.size() : 1);
  }
  return plain;
}

/// A data set that was transferred as bytes has 80-column records and no line ends.
std::string withCardsAsLines(std::string text) {
  if (text.size() <= cardWidth + 1 || text.find('\n') != text.size() - 1) return text;
  std::string_view cards(text.data(), text.size() - 1);
  if (characterCount(cards) % cardWidth != 0) return text;
  std::string lines;
  while (!cards.empty()) {
    const size_t size = offsetAfter(cards, cardWidth);
    lines.append(cards.substr(0, size)).push_back('\n');
    cards.remove_prefix(size);
  }
  return lines;
}

File makeFile(const fs::path& path, FileOrigin origin, std::string bytes,
              const std::string& encoding) {
  File file{path, origin, std::move(bytes)};
  std::optional<std::string> converted;
  if (!encoding.empty() && !isOneOf(upperCase(encoding), "UTF-8 UTF8")) {
    converted = convertEncoding(file.bytes, encoding, "UTF-8");
    if (!converted) {
      throw InputError({path.string()}, fmt::format("cannot read the file as {}", encoding),
                       "give --encoding the file's code page, by a name that `iconv -l` lists");
    }
  }
  std::string_view text = converted ? *converted : file.bytes;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const size_t last = text.find_last_not_of(std::string_view("\x1A\r\n\0", 4));
  text = text.substr(0, std::min(text.find('\x1A', last + 1), text.find('\0', last + 1)));
  file.text = withCardsAsLines(withPlainLineEnds(text));
  file.lineStarts.push_back(0);
  for (size_t at = 0; at < file.text.size();) {
    at = file.text.find('\n', at) + 1;
    file.lineStarts.push_back(at);
    if (file.lineCount() > mostLines) {
      throw InputError({path.string()}, fmt::format("the file has over {} lines", mostLines),
                       "give the path of a COBOL source file");
    }
  }
  return file;
}

std::vector<fs::path> searchFolders(const ReadOptions& options, const fs::path& from) {
  std::vector<fs::path> folders{from.parent_path()};
  folders.insert(folders.end(), options.folders.begin(), options.folders.end());
  return folders;
}

}  // namespace

std::optional<Format> formatNamed(std::string_view name) {
  const std::string word = upperCase(name);
  if (word == "FIXED") return Format::Fixed;
  if (word == "VARIABLE") return Format::Variable;
  if (word == "FREE") return Format::Free;
  return std::nullopt;
}

std::string_view File::line(size_t number) const {
  if (number == 0 || number > lineCount()) return {};
  return std::string_view(text).substr(lineStarts[number - 1],
                                       lineStarts[number] - lineStarts[number - 1] - 1);
}

std::string File::hash() const { return sha256(bytes); }

Sources::Sources(ReadOptions options) : options_(std::move(options)) {
  if (options_.tabWidth < 1 || options_.tabWidth > largestTabWidth) {
    throw InputError({}, fmt::format("a tab cannot be {} columns wide", options_.tabWidth),
                     fmt::format("give a tab width from 1 to {}", largestTabWidth));
  }
}

const File& Sources::fileOf(Location location) const {
  return files_[inclusions_.at(location.inclusion).file];
}

Position Sources::position(Location location) const {
  if (location.inclusion >= inclusions_.size()) return {};
  return {fileOf(location).path.string(), static_cast<uint32_t>(location.line),
          static_cast<uint32_t>(location.column)};
}

Location Sources::copiedAt(Location location) const {
  if (location.inclusion >= inclusions_.size()) return {};
  return inclusions_[location.inclusion].copiedAt;
}

std::vector<Position> Sources::copiedBy(Location location) const {
  std::vector<Position> chain;
  for (Location copy = copiedAt(location); copy.line != 0; copy = copiedAt(copy)) {
    chain.push_back(position(copy));
  }
  return chain;
}

std::string Sources::lineText(Location location) const {
  if (location.inclusion >= inclusions_.size()) return {};
  return expandTabs(fileOf(location).line(location.line).substr(0, limits::lineBytes),
                    options_.tabWidth);
}

Diagnostic Sources::diagnostic(Severity severity, Location location, std::string message,
                               std::string advice) const {
  return {severity,          position(location), std::move(message),
          std::move(advice), lineText(location), copiedBy(location)};
}

Diagnostic Sources::error(Location location, std::string message, std::string advice) const {
  return diagnostic(Severity::Error, location, std::move(message), std::move(advice));
}

Diagnostic Sources::warning(Location location, std::string message, std::string advice) const {
  return diagnostic(Severity::Warning, location, std::move(message), std::move(advice));
}

std::optional<fs::path> Sources::findCopybook(std::string_view name, std::string_view library,
                                              const fs::path& from) const {
  std::vector<fs::path> stems;
  if (!library.empty()) stems.push_back(fs::path(library) / name);
  stems.emplace_back(name);
  // A program, or its executable, often shares its name with the copybook of its parameters.
  std::optional<fs::path> lastResort;
  for (const fs::path& stem : stems) {
    for (const fs::path& folder : searchFolders(options_, from)) {
      for (const char* extension : copybookExtensions) {
        auto path = options_.index->find(folder, stem.string() + extension);
        if (!path) continue;
        if (upperCase(path->extension().string()) == ".CPY") return path;
        if (classify(*path, options_) == Content::Copybook) return path;
        if (!lastResort) lastResort = path;
      }
    }
  }
  return lastResort;
}

std::optional<fs::path> Sources::findProgram(std::string_view name, const fs::path& from) const {
  for (const fs::path& folder : searchFolders(options_, from)) {
    for (const char* extension : programExtensions) {
      auto path = options_.index->find(folder, std::string(name) + extension);
      if (path && classify(*path, options_) == Content::Program) return path;
    }
  }
  return std::nullopt;
}

Location Sources::open(const fs::path& path, Location copiedAt) {
  const std::string key = path.lexically_normal().string();
  auto known = filesByPath_.find(key);
  if (known == filesByPath_.end()) {
    files_.push_back(
        makeFile(path, FileOrigin::Disk, readFile(path, limits::fileBytes), options_.encoding));
    known = filesByPath_.emplace(key, files_.size() - 1).first;
  }
  return include(known->second, copiedAt);
}

Location Sources::openText(const std::string& name, std::string text, FileOrigin origin,
                           Location copiedAt) {
  uint32_t index = files_.size();
  // No path starts with a zero byte, so no file on disk is taken for one of ours.
  if (origin == FileOrigin::BuiltIn) index = filesByPath_.emplace('\0' + name, index).first->second;
  if (index == files_.size()) files_.push_back(makeFile(name, origin, std::move(text), {}));
  return include(index, copiedAt);
}

Location Sources::include(uint32_t file, Location copiedAt) {
  if (inclusions_.size() >= mostInclusions) {
    throw InputError({error(
        copiedAt,
        fmt::format("the program and those that it calls copy over {} times", mostInclusions),
        "move some of the called programs out of the search folders")});
  }
  inclusions_.push_back({file, copiedAt});
  Location start;
  start.inclusion = inclusions_.size() - 1;
  return start;
}

}  // namespace cobeq::source
