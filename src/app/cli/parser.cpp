// From the command line to a command whose options are filled in.
#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/overloaded.hpp"
#include "cobeq/base/text.hpp"
#include "command.hpp"

namespace cobeq::cli {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view whatItDoes =
    "cobeq reads COBOL into rules, solves a fixture for each rule and boundary, confirms them\n"
    "against the compiled program, and holds a new implementation to them.\n";

std::string overview(std::span<const Command> commands) {
  std::string text = fmt::format("{}\nUsage: cobeq COMMAND [OPTIONS]\n\nCommands:\n", whatItDoes);
  for (const Command& command : commands) {
    text += fmt::format("  {:11}{}\n", command.name, command.summary);
  }
  return text +
         "\n`cobeq COMMAND --help` lists a command's options; `cobeq --version` prints the "
         "version.\nExit status: 0 all holds; 1 a difference; 2 bad input or usage.\n";
}

std::string helpAdvice(const Command& command) {
  return fmt::format("for example `{}`; see `cobeq {} --help`", command.example, command.name);
}

std::string longName(const Option& option) {
  return option.names.substr(option.names.rfind(',') + 1);
}

CLI::Option* declare(CLI::App& app, const Option& option) {
  if (std::holds_alternative<bool*>(option.field)) {
    return app.add_flag(option.names)->description(option.help)->disable_flag_override();
  }
  CLI::Option* declared = app.add_option(option.names)->description(option.help);
  declared->required(option.isRequired);
  declared->type_name(option.shownValue());
  if (std::holds_alternative<Words*>(option.field) ||
      std::holds_alternative<std::vector<std::filesystem::path>*>(option.field)) {
    declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (!option.names.starts_with('-')) declared->expected(1, -1)->allow_extra_args();
  }
  return declared;
}

std::string checkedWord(const Option& option, const std::string& word) {
  if (word.empty()) throw InputError({}, longName(option) + " cannot be empty");
  if (option.allowed.choices.empty()) return word;
  std::string choice = lowerCase(word);
  if (std::ranges::count(option.allowed.choices, choice) != 0) return choice;
  throw InputError({}, fmt::format("{} cannot be `{}`", longName(option), word),
                   "use one of " + join(option.allowed.choices, ", "));
}

int checkedNumber(const Option& option, const std::string& word) {
  const Allowed& allowed = option.allowed;
  const std::optional<int> value = parseInteger<int>(word);
  if (value && *value >= allowed.minimum && *value <= allowed.maximum) return *value;
  throw InputError(
      {}, fmt::format("{} cannot be `{}`", longName(option), word),
      fmt::format("use a whole number from {} to {}", allowed.minimum, allowed.maximum));
}

/// An option that repeats and has choices.
bool takesSeveralChoices(const Option& option) {
  return std::holds_alternative<Words*>(option.field) && !option.allowed.choices.empty();
}

/// `--class a b` as `--class a --class b`. A word that is no choice may be a positional argument.
Words withChoicesApart(const Command& command, std::span<const std::string> arguments) {
  Words words;
  const Option* open = nullptr;
  for (const std::string& word : arguments) {
    const bool isFirstValue = open != nullptr && words.back() == longName(*open);
    if (open != nullptr && !isFirstValue &&
        std::ranges::count(open->allowed.choices, lowerCase(word)) != 0) {
      words.push_back(longName(*open));
    } else if (!isFirstValue) {
      const auto named =
          std::ranges::find(command.options, word.substr(0, word.find('=')), longName);
      open = named != command.options.end() && takesSeveralChoices(*named) ? &*named : nullptr;
    }
    words.push_back(word);
  }
  return words;
}

void assign(const Option& option, const std::string& word) {
  std::visit(Overloaded{[](bool* flag) { *flag = true; },
                        [&]<std::integral T>(T* number) { *number = checkedNumber(option, word); },
                        [&](std::optional<int>* number) { *number = checkedNumber(option, word); },
                        [&]<class T>(std::vector<T>* all) {
                          for (const std::string& one :
                               takesSeveralChoices(option) ? split(word, ",") : Words{word})
                            all->emplace_back(checkedWord(option, one));
                        },
                        [&](auto* one) { *one = checkedWord(option, word); }},
             option.field);
}

void refuseUnknown(const Command& command, const Words& unknown) {
  const auto first = std::ranges::find_if(unknown, [](const auto& word) { return word != "--"; });
  if (first == unknown.end()) return;
  Words known{"--json", "--help"};
  for (const Option& option : command.options) known.push_back(longName(option));
  const bool isOption = first->starts_with('-');
  const auto near =
      isOption ? nearestName(first->substr(0, first->find('=')), known) : std::nullopt;
  throw InputError({},
                   fmt::format("`cobeq {}` {} `{}`", command.name,
                               isOption ? "has no option" : "does not expect", *first),
                   near ? fmt::format("did you mean `{}`?", *near) : helpAdvice(command));
}

Invocation parseOptions(const Command& command, std::span<const std::string> arguments) {
  CLI::App app(command.summary + ".", "cobeq " + command.name);
  app.allow_extras();
  app.footer("Example: " + command.example);
  const auto declared =
      mapped(command.options, [&](const Option& one) { return declare(app, one); });
  const CLI::Option* json = app.add_flag("--json")->description("Print one JSON summary");
  try {
    const Words words = withChoicesApart(command, arguments);
    app.parse(Words(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return {.text = app.help()};
  } catch (const CLI::ParseError& error) {
    refuseUnknown(command, app.remaining());
    throw InputError({}, error.what(), helpAdvice(command));
  }
  refuseUnknown(command, app.remaining());
  for (size_t i = 0; i < declared.size(); ++i) {
    for (const std::string& word : declared[i]->results()) assign(command.options[i], word);
  }
  return {&command, json->count() != 0};
}

const Command& findCommand(const std::string& name, std::span<const Command> commands) {
  const auto found = std::ranges::find(commands, name, &Command::name);
  if (found != commands.end()) return *found;
  const Words names = mapped(commands, &Command::name);
  const auto near = nearestName(name, names);
  throw InputError({}, fmt::format("`{}` is not a command", name),
                   near ? fmt::format("did you mean `{}`?", *near)
                        : "start with one of " + join(names, ", ") + "; see `cobeq --help`");
}

}  // namespace

Invocation parseArguments(std::span<const std::string> arguments,
                          std::span<const Command> commands) {
  if (arguments.empty()) throw InputError({}, "a command is needed", "see `cobeq --help`");
  const std::string& first = arguments.front();
  if (first == "--version") return {.text = "cobeq " COBEQ_VERSION "\n"};
  if (first == "--man") return {.text = manualPage(commands, whatItDoes)};
  if (first == "--json" && arguments.size() > 1 && arguments[1] != "--json") {
    Invocation invocation = parseArguments(arguments.subspan(1), commands);
    invocation.wantsJson = true;
    return invocation;
  }
  if (first == "--help" || first == "-h" || first == "help") {
    if (arguments.size() == 1) return {.text = overview(commands)};
    return parseOptions(findCommand(arguments[1], commands), Words{"--help"});
  }
  return parseOptions(findCommand(first, commands), arguments.subspan(1));
}

}  // namespace cobeq::cli
