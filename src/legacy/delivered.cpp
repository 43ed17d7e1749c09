#include "delivered.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <iterator>
#include <map>
#include <set>
#include <sstream>

#include "cobc.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::legacy {
namespace {

using Files = std::map<std::string, const source::File*>;

/// A COPY gives a file's name with or without its extension; cobc is told to fold it.
std::set<std::string> namesOf(const source::File& file) {
  return {upperCase(file.path.filename().string()), upperCase(file.path.stem().string())};
}

const source::File& outermostFile(const source::Sources& sources, source::Location location) {
  while (sources.copiedAt(location).line != 0) location = sources.copiedAt(location);
  return sources.fileOf(location);
}

/// The copybooks that gave `file` tokens, by each name that they may be copied under.
std::variant<Files, Refusal> copybooksOf(const source::Sources& sources,
                                         const syntax::SourceFile& file) {
  Files copybooks;
  std::set<uint64_t> seen;
  for (const source::Token& token : file.tokens) {
    for (source::Location at = token.location;
         seen.insert(at.inclusion).second && sources.copiedAt(at).line != 0;
         at = sources.copiedAt(at)) {
      const source::File* copybook = &sources.fileOf(at);
      for (const std::string& name : namesOf(*copybook)) {
        if (copybooks.emplace(name, copybook).first->second != copybook) {
          return Refusal{"two of its copybooks are called " + name};
        }
      }
    }
  }
  return copybooks;
}

std::string stagedText(const source::Sources& sources, const source::File& staged,
                       const syntax::SourceFile& file) {
  std::set<uint32_t> optionLines;
  for (const syntax::Program& program : file.programs) {
    for (const source::CompilerOption& option : program.options) {
      if (&sources.fileOf(option.location) == &staged) optionLines.insert(option.location.line);
    }
  }
  std::string text;
  for (uint32_t line = 1; line <= staged.lineCount(); ++line) {
    if (!optionLines.contains(line)) text += toLatin1(staged.line(line));
    text += '\n';
  }
  return text;
}

std::string formatFlag(const source::Sources& sources, const syntax::SourceFile& file) {
  constexpr uint32_t areaA = 8;
  const source::Format format = sources.options().format;
  if (format == source::Format::Free || file.tokens.front().location.column < areaA) return "-free";
  return format == source::Format::Variable ? "-ftext-column=255" : "-fixed";
}

class Preprocessor {
 public:
  Preprocessor(const program::Program& program, const syntax::SourceFile& file,
               std::filesystem::path folder)
      : sources_(*program.sources), file_(file), folder_(std::move(folder)) {}

  std::variant<Listing, Refusal> run(const Files& copybooks) {
    // Those that hold only comments gave no tokens, and are copied all the same.
    for (const source::File& other : sources_.files()) {
      for (const std::string& name : namesOf(other)) staged_["copy/" + name] = &other;
    }
    for (const auto& [name, copybook] : copybooks) staged_["copy/" + name] = copybook;
    for (const auto& [name, staged] : staged_) {
      writeFile(folder_ / name, stagedText(sources_, *staged, file_));
    }
    Listing listing;
    if (append(listing, outermostFile(sources_, file_.tokens.front().location), 0)) return listing;
    return refusal_;
  }

 private:
  bool append(Listing& listing, const source::File& file, uint32_t depth) {
    const std::string name = "source.cob";
    staged_[name] = &file;
    writeFile(folder_ / name, stagedText(sources_, file, file_));
    const ProcessResult result = runCobc(
        folder_, {"-E", "-w", "-std=ibm", formatFlag(sources_, file_), "-ffold-copy=UPPER",
                  fmt::format("-ftab-width={}", sources_.options().tabWidth), "-I", "copy", name});
    if (!result.end.succeeded() || result.output.size() >= processOutputLimit) {
      const std::string first = result.errors.substr(0, result.errors.find('\n'));
      const size_t message = first.find("error: ");
      refusal_.reason =
          "cobc: " + (message == std::string::npos ? first : first.substr(message + 7));
      return false;
    }
    Listing words;
    return readWords(result.output, words) && appendWithIncludes(listing, words, depth);
  }

  bool readWords(const std::string& output, Listing& words) {
    const source::File* file = nullptr;
    uint32_t line = 0;
    std::istringstream lines(output);
    for (std::string text; std::getline(lines, text);) {
      if (!text.starts_with('#')) {
        appendWords(words, text, file, line++);
        continue;
      }
      // Any other directive, or a copybook of cobc's own, would give it a meaning of its own.
      const size_t quote = text.find('"');
      const auto named = text.starts_with("#line ") && quote != std::string::npos
                             ? staged_.find(text.substr(quote + 1, text.size() - quote - 2))
                             : staged_.end();
      if (named == staged_.end()) {
        refusal_.reason = "cobc would apply a directive or copybook that cobeq did not";
        return false;
      }
      file = named->second;
      line = std::strtoul(text.c_str() + text.find(' '), nullptr, 10);
    }
    return true;
  }

  bool appendWithIncludes(Listing& listing, Listing& words, uint32_t depth) {
    for (size_t at = 0; at < words.size(); ++at) {
      if (!startsAt(words, at, {"EXEC", "SQL", "INCLUDE"}) ||
          !startsAt(words, at + 4, {"END-EXEC"})) {
        listing.push_back(std::move(words[at]));
        continue;
      }
      std::string name = upperCase(words[at + 3].text);
      std::erase_if(name, [](char character) { return character == '\'' || character == '"'; });
      const auto included = staged_.find("copy/" + name);
      if (included == staged_.end() || depth >= source::limits::copyDepth) {
        refusal_.reason = "its EXEC SQL INCLUDE of " + name + " cannot be made a COPY";
        return false;
      }
      if (!append(listing, *included->second, depth + 1)) return false;
      at += startsAt(words, at + 5, {"."}) ? 5 : 4;
    }
    return true;
  }

  const source::Sources& sources_;
  const syntax::SourceFile& file_;
  std::filesystem::path folder_;
  Files staged_;  ///< By their paths in the folder.
  Refusal refusal_;
};

}  // namespace

std::variant<Listing, Refusal> deliveredListing(const program::Program& program,
                                                const syntax::SourceFile& file,
                                                const std::filesystem::path& folder) {
  if (!file.missingCopybooks.empty()) {
    return Refusal{"copybook " + file.missingCopybooks.front().name + " was not found"};
  }
  const std::variant<Files, Refusal> copybooks = copybooksOf(*program.sources, file);
  if (const auto* refusal = std::get_if<Refusal>(&copybooks)) return *refusal;
  return Preprocessor(program, file, folder).run(std::get<Files>(copybooks));
}

}  // namespace cobeq::legacy
