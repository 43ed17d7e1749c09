// What the stages of one source's expansion share.
#pragma once

#include <map>
#include <span>
#include <string>

#include "cobeq/front/source/reader.hpp"

namespace cobeq::source {

struct Reading {
  Sources& sources;
  Expansion result;

  bool debuggingMode = false;
  bool betweenPrograms = true;  ///< Only there is a CBL or PROCESS line one.
  bool inIdentification = false;
  uint32_t programsSeen = 0;
  uint32_t programsEnded = 0;
  std::map<std::string, std::string> compilationVariables;  ///< Of >>DEFINE.

  /// Throws InputError once there are too many.
  void error(Location location, std::string message, std::string advice);
  void warn(Location location, std::string message, std::string advice);
  [[noreturn]] void refuse(Location location, std::string message, std::string advice);

  /// Counts work, roughly in bytes, so that no COPY or REPLACE multiplies it without end.
  void spend(size_t amount, Location location) {
    spent += amount;
    if (spent > budget) refuseSize(location);
  }
  void spend(const Token& token) { spend(sizeof(Token) + token.text.size(), token.location); }
  [[noreturn]] void refuseSize(Location location);

  static constexpr size_t budget = size_t{100} * limits::tokens;
  size_t spent = 0;
  uint32_t errors = 0;
  uint32_t warnings = 0;
};

/// Joins words that replacing left side by side, splits operators and numbers out of them, and
/// finds PICTURE strings and EXEC blocks. It empties `words` into the reading's result.
void tokenize(Reading& reading, std::span<Token> words);

}  // namespace cobeq::source
