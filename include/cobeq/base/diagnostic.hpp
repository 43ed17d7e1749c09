// What is wrong with a user's input, where it is, and what to do about it.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <vector>

namespace cobeq {

enum class Severity : uint8_t { Warning, Error };

/// A place in a file that the user can open. Parts that are unknown are empty or 0.
struct Position {
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;

  bool operator==(const Position&) const = default;
};

struct Diagnostic {
  Severity severity = Severity::Error;
  Position position;
  std::string message;
  std::string advice;              ///< What to do about it.
  std::string sourceLine;          ///< The text of the line at `position`.
  std::vector<Position> copiedBy;  ///< The COPY statements that brought the line, innermost first.
  std::vector<std::string> missingCopybooks;  ///< Those whose absence is the cause.
  bool makesCalleeAbsent = false;  ///< It is an error, in a called program that is done without.
};

using Diagnostics = std::vector<Diagnostic>;

bool hasErrors(const Diagnostics& diagnostics);

/// `file:line:column: error: message`, then the source line, the COPY chain and the advice.
std::string render(const Diagnostic& diagnostic);

/// Bad input that ends the work on one file or command. It becomes exit status 2.
class InputError : public std::exception {
 public:
  explicit InputError(Diagnostics diagnostics);
  InputError(Position position, std::string message, std::string advice = {});

  const Diagnostics& diagnostics() const { return diagnostics_; }
  const char* what() const noexcept override { return text_.c_str(); }

 private:
  Diagnostics diagnostics_;
  std::string text_;
};

}  // namespace cobeq
