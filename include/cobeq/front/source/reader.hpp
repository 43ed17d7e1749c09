// From a source file to its tokens: reference format, COPY and REPLACE.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/front/source/sources.hpp"
#include "cobeq/front/source/token.hpp"

namespace cobeq::source {

/// One option of a CBL or PROCESS line, in upper case: `TRUNC(BIN)` is {"TRUNC", "BIN"}.
/// Abbreviations stay as written.
struct CompilerOption {
  std::string name;
  std::string value;
  Location location;
  uint32_t beforeProgram = 0;  ///< How many of the file's programs start before it.
};

/// The options in the text of such a line, after its first word.
std::vector<CompilerOption> compilerOptionsIn(std::string_view text);

struct MissingCopybook {
  std::string name;
  Location location;
  uint32_t token = 0;  ///< The Missing token that stands for it.
};

struct Expansion {
  std::vector<Token> tokens;
  std::vector<CompilerOption> options;
  std::vector<MissingCopybook> missing;
  Diagnostics diagnostics;
};

/// Expands the file that `start` opened. Passing a limit throws InputError; other faults are
/// among the diagnostics. `format` overrides that of the options.
Expansion expand(Sources& sources, Location start, std::optional<Format> format = std::nullopt);

/// Our own free-format declaration of SQLCA, SQLDA, DFHEIBLK, DFHAID, DFHBMSCA or DLIDIB. A COPY
/// takes it when no file has that name.
std::optional<std::string> builtInCopybook(std::string_view name);
/// Our own COBOL for one of Language Environment's date services, such as CEEDAYS, without COPY
/// statements. Its first line makes it free-format. It has DISPLAY and STOP RUN only where a case
/// is not modelled, which the DISPLAY names.
std::optional<std::string> builtInProgram(std::string_view name);

enum class Content : uint8_t { Program, Copybook, Jcl, Other };

/// What a file holds, whatever its name. A program has a PROGRAM-ID or an IDENTIFICATION DIVISION
/// header outside comments. A file that cannot be read or decoded is Other.
Content classify(const std::filesystem::path& path, const ReadOptions& options);
Content classify(const File& file, const ReadOptions& options);

}  // namespace cobeq::source
