#include "parsing.hpp"

#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "cobeq/front/syntax/parse.hpp"

namespace cobeq::syntax {
namespace {

using enum Terminal;

/// The usual form of what starts with this terminal.
std::string_view formOf(Terminal first) {
  switch (first) {
    case MOVE:
      return "MOVE value TO item ...";
    case ADD:
      return "ADD value ... TO item [ROUNDED] ..., or ADD value ... GIVING item ...";
    case SUBTRACT:
      return "SUBTRACT value ... FROM item [GIVING item ...]";
    case MULTIPLY:
      return "MULTIPLY value BY item [GIVING item ...]";
    case DIVIDE:
      return "DIVIDE value INTO|BY value [GIVING item ... [REMAINDER item]]";
    case COMPUTE:
      return "COMPUTE item [ROUNDED] ... = expression, with spaces around operators";
    case IF:
      return "IF condition [THEN] statement ... [ELSE statement ...] [END-IF]";
    case EVALUATE:
      return "EVALUATE subject [ALSO subject ...] WHEN ...";
    case WHEN:
      return "WHEN value [THRU value] [ALSO ...], WHEN condition, or WHEN OTHER";
    case PERFORM:
    case InlinePerform:
      return "PERFORM [name [THRU name]] [n TIMES | UNTIL condition | VARYING item FROM value BY "
             "value UNTIL condition]";
    case GO:
      return "GO TO name, or GO TO name ... DEPENDING ON item";
    case SET:
      return "SET item ... TO value, SET name TO TRUE, or SET index UP|DOWN BY value";
    case STRING:
      return "STRING value ... DELIMITED BY value|SIZE ... INTO item [POINTER item]";
    case UNSTRING:
      return "UNSTRING item [DELIMITED BY value [OR value ...]] INTO item ...";
    case INSPECT:
      return "INSPECT item TALLYING count FOR ALL value, REPLACING ALL value BY value, or "
             "CONVERTING value TO value";
    case CALL:
      return "CALL program [USING item ...] [RETURNING item]";
    case Integer:
      return "level name [PIC picture] [USAGE usage] [VALUE literal] ... and a period";
    case SELECT:
      return "SELECT file ASSIGN TO name [ORGANIZATION ...] ... and a period";
    default:
      return {};
  }
}

bool isReservedWord(const Parsing& parsing, uint32_t token) {
  return token < parsing.size() && parsing.tokens[token].kind == source::TokenKind::Word &&
         parsing.at(token) != Word;
}

bool runsPastMargin(const Parsing& parsing, uint32_t token) {
  constexpr size_t margin = 72;
  const std::string line = parsing.sources.lineText(parsing.tokens[token].location);
  return parsing.sources.options().format == source::Format::Fixed && line.size() > margin &&
         line[margin] != ' ' && line[margin - 1] != ' ';
}

}  // namespace

source::Location Parsing::locationOf(uint32_t token) const {
  if (tokens.empty()) return {};
  return tokens[std::min<size_t>(token, tokens.size() - 1)].location;
}

std::string Parsing::describe(uint32_t token) const {
  constexpr size_t longest = 60;
  if (token >= size()) return "the end of the text";
  if (at(token) == Period) return "a period";
  if (tokens[token].text.size() > longest) return "this text";
  return source::normalText(std::span(tokens).subspan(token, 1));
}

void Parsing::error(uint32_t token, std::string message, std::string advice) {
  if (++errors_ == source::limits::errors) refuse(token, std::move(message), std::move(advice));
  diagnostics.push_back(sources.error(locationOf(token), std::move(message), std::move(advice)));
}

void Parsing::warn(uint32_t token, std::string message, std::string advice) {
  if (++warnings_ > source::limits::errors) return;
  diagnostics.push_back(sources.warning(locationOf(token), std::move(message), std::move(advice)));
}

void Parsing::assumePeriodAfter(uint32_t token) {
  if (at(token) == Missing) return;
  warn(token, fmt::format("no period follows {}; one is assumed", describe(token)), "add one");
}

void Parsing::refuse(uint32_t token, std::string message, std::string advice) {
  diagnostics.push_back(sources.error(locationOf(token), std::move(message), std::move(advice)));
  throw InputError(std::move(diagnostics));
}

void Parsing::count(uint32_t token, size_t pieces) {
  pieces_ += pieces;
  if (pieces_ <= limits::pieces) return;
  refuse(token, fmt::format("the source has over {} statements and entries", limits::pieces),
         "split it into several programs");
}

void Parsing::report(const Mismatch& mismatch, TokenRange piece) {
  const bool atEnd = mismatch.token >= piece.end;
  const uint32_t token = atEnd ? piece.end - 1 : mismatch.token;
  const std::string message =
      mismatch.expected.empty()
          ? (atEnd ? fmt::format("something is missing after {}", describe(token))
                   : fmt::format("did not expect {} here", describe(token)))
          : (atEnd ? fmt::format("expected {} after {}", mismatch.expected, describe(token))
                   : fmt::format("expected {}, but found {}", mismatch.expected, describe(token)));
  std::vector<std::string> advice;
  if (at(token) == Times && tokens[token].startsLine) {
    advice.emplace_back("a comment starts with * in column 7, or with *> anywhere");
  }
  if (const std::string_view form = formOf(at(piece.begin)); !form.empty()) {
    advice.push_back(fmt::format("the form is {}", form));
  }
  if (!atEnd && isReservedWord(*this, token)) {
    advice.push_back(fmt::format("{} is a reserved word, so it names nothing", describe(token)));
  }
  if (runsPastMargin(*this, token))
    advice.emplace_back(
        "text ends at column 72, unless --source-format or --tab-width says otherwise");
  if (advice.empty()) advice.emplace_back("look for a misspelt word or a missing period near it");
  error(token, message, join(advice, "; "));
}

}  // namespace cobeq::syntax
