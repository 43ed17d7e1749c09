// EXEC blocks: their command, and the COBOL data that they name.
#include <algorithm>

#include "pieces.hpp"

namespace cobeq::syntax {
namespace {

bool isName(const Parsing& parsing, uint32_t at, uint32_t end) {
  return at < end && parsing.tokens[at].kind == source::TokenKind::Word;
}

/// Reads `:NAME` or `:GROUP.NAME` at `at`, and moves past it.
std::optional<Expr> takeHostName(const Parsing& parsing, uint32_t& at, uint32_t end) {
  if (parsing.word(at) != ":" || !isName(parsing, at + 1, end)) return std::nullopt;
  Expr item{.tokens = {at + 1, at}};
  do {
    if (!item.text.empty()) item.qualifiers.push_back(std::move(item.text));
    item.text = parsing.word(at + 1);
    at += 2;
  } while (parsing.word(at) == "." && isName(parsing, at + 1, end));
  std::ranges::reverse(item.qualifiers);
  item.tokens.end = at;
  return item;
}

std::vector<HostVariable> hostVariablesIn(const Parsing& parsing, const Exec& exec) {
  std::vector<HostVariable> variables;
  const bool assigns = exec.command == "SET" || exec.command == "GET";
  const uint32_t end = exec.body.end;
  bool inIntoList = false;
  bool afterEquals = false;
  int depth = 0;
  for (uint32_t at = exec.body.begin; at < end;) {
    if (std::optional<Expr> item = takeHostName(parsing, at, end)) {
      if (parsing.word(at) == "INDICATOR") ++at;
      std::optional<Expr> indicator = takeHostName(parsing, at, end);
      const bool assigned =
          assigns && (exec.command == "GET" ? parsing.word(at) == "=" : !afterEquals);
      variables.push_back({std::move(*item), std::move(indicator), inIntoList || assigned});
      continue;
    }
    const std::string_view word = parsing.word(at++);
    depth += word == "(" ? 1 : word == ")" ? -1 : 0;
    if (word != ",") inIntoList = word == "INTO";
    if (depth == 0 && (word == "=" || word == ",")) afterEquals = word == "=";
  }
  return variables;
}

std::optional<Expr> argumentIn(Parsing& parsing, TokenRange inside) {
  assignArgumentTerminals(parsing, inside.begin, inside.end);
  try {
    return expressionIn(parsing, inside);
  } catch (const Mismatch&) {
    return std::nullopt;  // A label, or a DLI qualification.
  }
}

std::vector<ExecOption> optionsIn(Parsing& parsing, TokenRange body) {
  std::vector<ExecOption> options;
  for (uint32_t at = body.begin; at < body.end;) {
    if (!isName(parsing, at++, body.end)) continue;
    ExecOption& option = options.emplace_back(ExecOption{std::string(parsing.word(at - 1))});
    option.inside = {at, at};
    if (parsing.word(at) != "(") continue;
    const uint32_t open = at++;
    for (int depth = 1; depth > 0; ++at) {
      if (at == body.end) {
        parsing.error(open, "this parenthesis is not closed", "close it before END-EXEC");
        return options;
      }
      depth += parsing.word(at) == "(" ? 1 : parsing.word(at) == ")" ? -1 : 0;
    }
    option.inside = {open + 1, at - 1};
    option.argument = argumentIn(parsing, option.inside);
  }
  return options;
}

}  // namespace

uint32_t execEnd(const Parsing& parsing, uint32_t begin) {
  uint32_t at = begin + 1;
  while (at < parsing.size() && parsing.tokens[at].embedded) ++at;
  return parsing.word(at) == "END-EXEC" ? at + 1 : at;
}

Exec execIn(Parsing& parsing, TokenRange block, Program& program) {
  if (block.end - block.begin < 4) {
    parsing.error(block.begin, "the EXEC block has no command",
                  "write EXEC SQL, EXEC CICS or EXEC DLI, a command, and END-EXEC");
    return {};
  }
  Exec exec{.language = std::string(parsing.word(block.begin + 1)),
            .command = std::string(parsing.word(block.begin + 2)),
            .body = {block.begin + 2, block.end - 1}};
  if (exec.language.starts_with("SQL")) {
    exec.hostVariables = hostVariablesIn(parsing, exec);
  } else {
    exec.options = optionsIn(parsing, exec.body);
  }
  program.usesCics = program.usesCics || exec.language == "CICS";
  program.usesDli = program.usesDli || exec.language == "DLI";
  return exec;
}

}  // namespace cobeq::syntax
