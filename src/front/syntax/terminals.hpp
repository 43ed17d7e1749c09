// Which terminal of the grammar each token is.
#pragma once

#include <cstdint>
#include <string_view>

namespace cobeq::syntax {

enum class Terminal : uint16_t {
  None = 0,  ///< Past the end.
#define COBEQ_TERMINAL(name, number) name = (number),
#include "terminals.inc"
#undef COBEQ_TERMINAL
};

template <class... Terminals>
constexpr bool isAny(Terminal terminal, Terminals... candidates) {
  return ((terminal == candidates) || ...);
}

/// Its name in the grammar.
std::string_view nameOf(Terminal terminal);
bool isVerb(Terminal terminal);
bool endsOperand(Terminal terminal);

struct Parsing;
/// Gives terminals to the tokens that have none yet.
void assignTerminals(Parsing& parsing);
/// The tokens of an EXEC block are Embedded; this makes COBOL of those in a command's argument.
void assignArgumentTerminals(Parsing& parsing, uint32_t begin, uint32_t end);

}  // namespace cobeq::syntax
