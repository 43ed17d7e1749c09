// From text words to tokens, once COPY and REPLACE are done.
#pragma once

#include <span>

#include "copy/reading.hpp"

namespace cobeq::source {

/// Joins words that replacing left side by side, splits operators and numbers out of them, and
/// finds PICTURE strings and EXEC blocks. It empties `words` into the reading's result.
void tokenize(Reading& reading, std::span<Token> words);

}  // namespace cobeq::source
