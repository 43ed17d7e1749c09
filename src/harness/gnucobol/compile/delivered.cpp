#include "gnucobol/compile/delivered.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "cobeq/base/files.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/harness/compiler.hpp"

namespace cobeq::harness::gnucobol {
namespace {

constexpr const char* mainName = "source.cob";

/// The copies that cobc is given.
struct Stage {
  std::map<std::string, const source::File*> files;  ///< By their paths in the folder.
  std::map<const source::File*, std::set<uint32_t>> optionLines;
  std::map<const source::File*, std::set<uint32_t>> copyLines;  ///< COPY and EXEC SQL INCLUDE.
};

/// A COPY gives a file's name with or without its extension; cobc is told to fold it.
std::set<std::string> pathsOf(const source::File& copybook) {
  if (copybook.origin == source::FileOrigin::BuiltIn) {
    const std::string bracketed = copybook.path.string();
    return {"copy/" + upperCase(bracketed.substr(1, bracketed.size() - 2))};
  }
  return {"copy/" + upperCase(copybook.path.filename().string()),
          "copy/" + upperCase(copybook.path.stem().string())};
}

std::variant<Stage, Refusal> stageOf(const source::Sources& sources,
                                     const syntax::SourceFile& file) {
  Stage stage;
  std::set<uint64_t> seen;
  for (const source::Token& token : file.tokens) {
    for (source::Location at = token.location; seen.insert(at.inclusion).second;) {
      const source::File* read = &sources.fileOf(at);
      at = sources.copiedAt(at);
      if (at.line == 0) {
        stage.files.emplace(mainName, read);
        break;
      }
      stage.copyLines[&sources.fileOf(at)].insert(at.line);
      for (const std::string& path : pathsOf(*read)) {
        if (stage.files.emplace(path, read).first->second == read) continue;
        return Refusal{"two of its copybooks are called " + read->path.stem().string()};
      }
    }
  }
  // A copybook of nothing but comments gave no tokens, and is copied all the same.
  for (const source::File& other : sources.files()) {
    for (const std::string& path : pathsOf(other)) stage.files.emplace(path, &other);
  }
  for (const syntax::Program& program : file.programs) {
    for (const source::CompilerOption& option : program.options) {
      stage.optionLines[&sources.fileOf(option.location)].insert(option.location.line);
    }
  }
  return stage;
}

/// cobc takes `INCLUDE name.` for a COPY, so it is enough to blank the words around it.
void unwrapInclude(std::string& text, std::string_view upper, size_t lineStart) {
  constexpr std::string_view open = "EXEC";
  constexpr std::string_view close = "END-EXEC";
  const size_t lineEnd = upper.find('\n', lineStart);
  const size_t start = upper.substr(0, lineEnd).find(open, lineStart);
  if (start == std::string_view::npos || upper.substr(start + open.size(), 1) > " ") return;
  const size_t language = upper.find("SQL", start);
  const size_t end = upper.find(close, start);
  if (end == std::string_view::npos || language > end || upper.find("INCLUDE", language) > end)
    return;
  text.replace(start, open.size(), open.size(), ' ');
  text.replace(language, 3, 3, ' ');
  text.replace(end, close.size(), close.size(), ' ');
  if (upper[upper.find_first_not_of(' ', end + close.size())] != '.') text[end] = '.';
}

std::string stagedText(const source::File& file, const std::set<uint32_t>& optionLines,
                       const std::set<uint32_t>& copyLines) {
  std::string text = file.origin == source::FileOrigin::BuiltIn ? "       >>SOURCE FREE\n" : "";
  std::vector<size_t> copies;
  for (uint32_t line = 1; line <= file.lineCount(); ++line) {
    if (copyLines.contains(line)) copies.push_back(text.size());
    if (!optionLines.contains(line)) text += toLatin1(file.line(line));
    text += '\n';
  }
  const std::string upper = upperCase(text);
  for (const size_t lineStart : copies) unwrapInclude(text, upper, lineStart);
  return text;
}

std::string formatFlag(const source::Sources& sources, const syntax::SourceFile& file) {
  constexpr uint32_t areaA = 8;
  const source::Format format = sources.options().format;
  if (format == source::Format::Free || file.tokens.front().location.column < areaA) return "-free";
  return format == source::Format::Variable ? "-ftext-column=255" : "-fixed";
}

std::variant<Listing, Refusal> wordsOf(const std::string& preprocessed, const Stage& stage) {
  Listing words;
  const source::File* file = nullptr;
  uint32_t line = 0;
  for (const std::string& text : split(preprocessed, "\n")) {
    if (!text.starts_with('#')) {
      appendWords(words, text, file, line++);
      continue;
    }
    const size_t quote = text.find('"');
    const auto named = text.starts_with("#line ") && quote != std::string::npos
                           ? stage.files.find(text.substr(quote + 1, text.size() - quote - 2))
                           : stage.files.end();
    if (named == stage.files.end()) {
      return Refusal{"cobc would apply a directive or copybook that cobeq did not"};
    }
    file = named->second;
    line = std::strtoul(text.c_str() + text.find(' '), nullptr, 10);
  }
  return words;
}

/// The places of the words that can start a request.
std::vector<size_t> requestWords(const Listing& listing) {
  std::vector<size_t> places;
  for (size_t at = 0; at < listing.size(); ++at) {
    if (isAnyAt(listing, at, {"CALL", "ACCEPT"})) places.push_back(at);
    if (!isExecAt(listing, at)) continue;
    places.push_back(at);
    at = findWords(listing, at, {"END-EXEC"});
  }
  return places;
}

/// cobc's words have no tokens, so the requests among them are told by their order.
std::variant<Listing, Refusal> withTokens(Listing words, const syntax::SourceFile& file) {
  const Listing tokens = mapped(file.tokens, [](const source::Token& token) {
    return Word{token.kind == source::TokenKind::Word ? token.text : ""};
  });
  const std::vector<size_t> ours = requestWords(tokens);
  const std::vector<size_t> theirs = requestWords(words);
  const auto isSame = [&](size_t token, size_t word) { return words[word].is(tokens[token].text); };
  if (!std::ranges::equal(ours, theirs, isSame)) {
    return Refusal{"cobc finds other CALL, ACCEPT or EXEC statements in it than cobeq does"};
  }
  for (size_t at = 0; at < ours.size(); ++at) words[theirs[at]].token = ours[at];
  return words;
}

}  // namespace

std::variant<Listing, Refusal> deliveredListing(const program::Program& program,
                                                const syntax::SourceFile& file,
                                                const std::filesystem::path& folder) {
  if (!file.missingCopybooks.empty()) {
    return Refusal{"copybook " + file.missingCopybooks.front().name + " was not found"};
  }
  if (std::ranges::any_of(file.tokens, [](const source::Token& token) {
        return token.isQuoted() && token.text.find('\t') != std::string::npos;
      })) {
    return Refusal{"cobc would turn a tab inside a literal into spaces"};
  }
  const source::Sources& sources = *program.sources;
  std::variant<Stage, Refusal> staged = stageOf(sources, file);
  if (const auto* refusal = std::get_if<Refusal>(&staged)) return *refusal;
  auto& stage = std::get<Stage>(staged);
  for (const auto& [path, read] : stage.files) {
    for (const uint32_t line : stage.copyLines[read]) {
      if (read->line(line).starts_with("-INC ")) return Refusal{"cobc does not know -INC"};
    }
    writeFile(folder / path, stagedText(*read, stage.optionLines[read], stage.copyLines[read]));
  }
  const ProcessResult result = runCobc(
      folder, {"-E", "-w", "-std=ibm", formatFlag(sources, file), "-ffold-copy=UPPER",
               fmt::format("-ftab-width={}", sources.options().tabWidth), "-I", "copy", mainName});
  if (result.end.succeeded() && result.output.size() < processOutputLimit) {
    std::variant<Listing, Refusal> words = wordsOf(result.output, stage);
    if (std::holds_alternative<Refusal>(words)) return words;
    return withTokens(std::get<Listing>(std::move(words)), file);
  }
  const Diagnostics errors = errorsIn(result.errors, {});
  return Refusal{errors.empty() ? "cobc cannot preprocess it" : errors.front().message};
}

}  // namespace cobeq::harness::gnucobol
