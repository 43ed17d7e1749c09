// What the parts of the parser share: the tokens, their terminals and the diagnostics.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/front/source/sources.hpp"
#include "cobeq/front/syntax/tree.hpp"
#include "terminals.hpp"

namespace cobeq::syntax {

class Engine;

/// A piece does not fit the grammar.
struct Mismatch {
  uint32_t token = 0;    ///< The first that does not fit, or the piece's end.
  std::string expected;  ///< In words; empty if there are many possibilities.
};

struct Parsing {
  Parsing(const source::Sources& sources, const std::vector<source::Token>& tokens);
  ~Parsing();
  Parsing(const Parsing&) = delete;
  Parsing& operator=(const Parsing&) = delete;

  const source::Sources& sources;
  const std::vector<source::Token>& tokens;
  std::vector<Terminal> terminals;
  Diagnostics diagnostics;
  std::unique_ptr<Engine> engine;
  /// Those that the REPOSITORY paragraph lets the program name without FUNCTION.
  std::set<std::string, std::less<>> intrinsicFunctions;

  uint32_t size() const { return terminals.size(); }
  Terminal at(uint32_t token) const { return token < size() ? terminals[token] : Terminal::None; }
  /// Empty for a literal, and past the end.
  std::string_view word(uint32_t token) const {
    return token < size() && !tokens[token].isQuoted() ? tokens[token].text : std::string_view();
  }
  /// The token as a message shows it.
  std::string describe(uint32_t token) const;

  /// Throws InputError once there are too many.
  void error(uint32_t token, std::string message, std::string advice);
  void warn(uint32_t token, std::string message, std::string advice);
  void assumePeriodAfter(uint32_t token);
  [[noreturn]] void refuse(uint32_t token, std::string message, std::string advice);
  void report(const Mismatch& mismatch, TokenRange piece);
  /// Counts pieces against their limit, which bounds the tree's size.
  void count(uint32_t token, size_t pieces = 1);

 private:
  source::Location locationOf(uint32_t token) const;

  size_t pieces_ = 0;
  uint32_t errors_ = 0;
  uint32_t warnings_ = 0;
};

}  // namespace cobeq::syntax
