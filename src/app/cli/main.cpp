#include <malloc.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <new>

#include "cobeq/base/text.hpp"
#include "command.hpp"
#include "terminal.hpp"

namespace cobeq::cli {
namespace {

using commands::ExitStatus;

std::string problem(std::string message, std::string advice = {}, std::string file = {}) {
  return render({Severity::Error, {std::move(file)}, std::move(message), std::move(advice)});
}

ExitStatus execute(const std::vector<std::string>& arguments, Terminal& terminal) {
  std::string failure;
  try {
    const std::vector<Command> commands = allCommands();
    const Invocation invocation = parseArguments(arguments, commands);
    if (invocation.command == nullptr) {
      terminal.print(invocation.text);
      return ExitStatus::Holds;
    }
    if (bool* wantsJson = invocation.command->wantsJson) *wantsJson = invocation.wantsJson;
    commands::Outcome outcome = invocation.command->run(terminal.console());
    if (outcome.isPrinted) return outcome.status;
    terminal.print(invocation.wantsJson ? formats::toJsonLine({std::move(outcome.summary)}) + "\n"
                                        : std::move(outcome.text));
    return outcome.status;
  } catch (const InputError& error) {
    failure = error.what();
  } catch (const std::filesystem::filesystem_error& error) {
    failure = problem(error.code().message(), "check the path and its permissions",
                      error.path1().string());
  } catch (const std::bad_alloc&) {
    failure = problem("out of memory", "use fewer --jobs, or take fewer sources at a time");
  } catch (const std::exception& error) {
    failure = problem(std::string("internal error: ") + error.what(),
                      "this is a fault in cobeq; please report it with the command and its input");
  }
  terminal.log(failure);
  if (std::ranges::count(arguments, "--json") != 0) {
    const formats::Object summary{{"error", formats::text(std::string(trim(failure)))}};
    terminal.print(formats::toJsonLine({summary}) + "\n");
  }
  return ExitStatus::BadInput;
}

int run(const std::vector<std::string>& arguments) {
  // A closed pipe or a file size limit must be a failed write, not the end of the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // If our parent ignores it, we could never learn how a child ended.
  std::signal(SIGCHLD, SIG_DFL);
  // The search copies inputs of megabytes, and would have the system clear new pages for each.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  Terminal terminal;
  ExitStatus status = execute(arguments, terminal);
  // A reader that has seen enough, as `head` has, is no failure.
  if (const int error = terminal.outputError(); error != 0 && error != EPIPE) {
    terminal.log(
        problem("cannot write standard output: " + std::generic_category().message(error)));
    status = ExitStatus::BadInput;
  }
  return static_cast<int>(status);
}

}  // namespace
}  // namespace cobeq::cli

int main(int count, char** arguments) {
  try {
    return cobeq::cli::run({arguments + std::min(count, 1), arguments + count});
  } catch (...) {
    return static_cast<int>(cobeq::commands::ExitStatus::BadInput);
  }
}
