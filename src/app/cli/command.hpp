// A command as plain data: its words, its options, and the call that does its work.
//
// A command is a function in arguments/ that returns its Command, and an entry in `allCommands`.
// Only parser.cpp includes CLI11.
#pragma once

#include <climits>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::cli {

/// The values that an option takes.
struct Allowed {
  int minimum = 0;  ///< For a number.
  int maximum = INT_MAX;
  std::vector<std::string> choices;  ///< In lower case; any letter case is accepted.
};

inline Allowed atLeast(int minimum) { return {minimum}; }
inline Allowed between(int minimum, int maximum) { return {minimum, maximum}; }
inline Allowed oneOf(std::vector<std::string> choices) { return {.choices = std::move(choices)}; }

struct Option {
  /// `--jobs` or `-I,--copybooks`; a name without a dash, such as `SUITE`, is positional.
  std::string names;
  std::string valueName;  ///< `N`, `FILE`; empty for a flag or a positional argument.
  std::string help;
  /// Keeps its value if the option is not given. A bool is a flag, and a vector repeats.
  std::variant<bool*, int*, uint32_t*, std::optional<int>*, std::string*,
               std::optional<std::string>*, std::vector<std::string>*, std::filesystem::path*,
               std::optional<std::filesystem::path>*, std::vector<std::filesystem::path>*>
      field;
  Allowed allowed;
  bool isRequired = false;

  /// What the help and the man page show after its names.
  std::string shownValue() const {
    return allowed.choices.empty() ? valueName : join(allowed.choices, "|");
  }
};

struct Command {
  std::string name;
  std::string summary;  ///< One line.
  std::string example;  ///< A whole command line.
  /// `--json` is added to them. Their fields live in a shared_ptr that `run` holds.
  std::vector<Option> options;
  std::function<commands::Outcome(const Console&)> run;
  bool* wantsJson = nullptr;  ///< Set before `run`, for a command that needs to know.
};

/// In the order of the help.
std::vector<Command> allCommands();

struct Invocation {
  const Command* command = nullptr;  ///< Null if the user asked for `text` and nothing else.
  bool wantsJson = false;
  std::string text;  ///< The help or the version.
};

/// `arguments` come after the program's name. Throws an InputError for wrong usage.
Invocation parseArguments(std::span<const std::string> arguments,
                          std::span<const Command> commands);

/// In roff.
std::string manualPage(std::span<const Command> commands, std::string_view description);

}  // namespace cobeq::cli
