// From COBOL text to its tree. Bad input throws InputError, with all the errors that were found.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/front/source/sources.hpp"
#include "cobeq/front/syntax/tree.hpp"

namespace cobeq::syntax {

/// No tree is deeper than these allow, so it may be walked recursively.
namespace limits {
inline constexpr uint32_t statementDepth = 500;
inline constexpr uint32_t parentheses = 100;
inline constexpr uint32_t expressionDepth = 500;  ///< `A + B + C` is three deep.
inline constexpr uint32_t statementTokens = 100'000;
inline constexpr uint32_t pieces = 1'000'000;  ///< Statements, WHENs and entries in one source.
inline constexpr uint32_t programs = 1'000;
}  // namespace limits

/// The result has at least one program. Several threads may parse at once, each with its Sources.
SourceFile parseFile(source::Sources& sources, const std::filesystem::path& path);

/// As if `text` were the content of a file called `name`.
SourceFile parseText(source::Sources& sources, const std::string& name, std::string text);

/// The same for one of our own programs. See `source::builtInProgram`.
SourceFile parseBuiltIn(source::Sources& sources, const std::string& name, std::string text);

/// `file` once more, from its `tokens` with some of a procedure division's replaced.
SourceFile parseAgain(source::Sources& sources, const SourceFile& file,
                      std::vector<source::Token> tokens);

/// These four read free-format text with `.` as its point, and add its tokens to those of `file`,
/// which the result's ranges then index. `name` stands for the file in diagnostics.
Condition parseCondition(source::Sources& sources, SourceFile& file, const std::string& name,
                         std::string text);
Expr parseExpression(source::Sources& sources, SourceFile& file, const std::string& name,
                     std::string text);
std::vector<Statement> parseStatements(source::Sources& sources, SourceFile& file,
                                       const std::string& name, std::string text);
/// One statement without its arms, phrases or body, as `SEARCH T` or `PERFORM UNTIL DONE`.
Statement parseHead(source::Sources& sources, SourceFile& file, const std::string& name,
                    std::string text);

/// The expanded source in free format, with a comment wherever another file's lines start.
std::string expandedText(const source::Sources& sources, const SourceFile& file);

}  // namespace cobeq::syntax
