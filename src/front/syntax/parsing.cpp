#include "parsing.hpp"

#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "cobeq/front/syntax/parse.hpp"

namespace cobeq::syntax {
namespace {

using enum Terminal;

/// The usual form of what starts with each terminal.
constexpr std::pair<Terminal, std::string_view> usualForms[] = {
    {MOVE, "MOVE value TO item ..."},
    {ADD, "ADD value ... TO item [ROUNDED] ..., or ADD value ... GIVING item ..."},
    {SUBTRACT, "SUBTRACT value ... FROM item [GIVING item ...]"},
    {MULTIPLY, "MULTIPLY value BY item [GIVING item ...]"},
    {DIVIDE, "DIVIDE value INTO|BY value [GIVING item ... [REMAINDER item]]"},
    {COMPUTE, "COMPUTE item [ROUNDED] ... = expression, with spaces around operators"},
    {IF, "IF condition [THEN] statement ... [ELSE statement ...] [END-IF]"},
    {EVALUATE, "EVALUATE subject [ALSO subject ...] WHEN ..."},
    {WHEN, "WHEN value [THRU value] [ALSO ...], WHEN condition, or WHEN OTHER"},
    {PERFORM,
     "PERFORM [name [THRU name]] [n TIMES | UNTIL condition | VARYING item FROM value BY "
     "value UNTIL condition]"},
    {GO, "GO TO name, or GO TO name ... DEPENDING ON item"},
    {SET, "SET item ... TO value, SET name TO TRUE, or SET index UP|DOWN BY value"},
    {STRING, "STRING value ... DELIMITED BY value|SIZE ... INTO item [POINTER item]"},
    {UNSTRING, "UNSTRING item [DELIMITED BY value [OR value ...]] INTO item ..."},
    {INSPECT,
     "INSPECT item TALLYING count FOR ALL value, REPLACING ALL value BY value, or "
     "CONVERTING value TO value"},
    {CALL, "CALL program [USING item ...] [RETURNING item]"},
    {Integer, "level name [PIC picture] [USAGE usage] [VALUE literal] ... and a period"},
    {SELECT, "SELECT file ASSIGN TO name [ORGANIZATION ...] ... and a period"},
};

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
  const Terminal first = at(piece.begin) == InlinePerform ? PERFORM : at(piece.begin);
  for (const auto& [terminal, form] : usualForms) {
    if (terminal == first) advice.push_back(fmt::format("the form is {}", form));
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
