// The table of commands, with what lowering needs to know of each row.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/front/program/request.hpp"

namespace cobeq::program {

/// A row as it is written. Each list is of words with spaces between them.
struct CommandRow {
  std::string_view name;
  /// Of `fetches`, `iterates`, `quiet`, `leaves`, `abends`, `counts`, `reads` and `writes`.
  std::string_view traits;
  /// Statuses, as `NAME`, or `NAME:detail`; with `*` behind those that are usual.
  std::string_view successes;
  std::string_view absences;
  std::string_view failures;
  std::string_view resource;  ///< The CICS option that names it.
  std::string_view sends;     ///< CICS options, or a routine's parameters.
  std::string_view receives;  ///< Likewise; `*` is any other option.
  std::string_view order;     ///< A routine's parameters, as it is called with them.
  std::string_view variant;   ///< Tells rows of one name apart. The general one has none.
};

struct KnownCommand {
  Command command;
  const CommandRow* row = nullptr;
};

std::span<const KnownCommand> knownCommands();
/// That variant if there is one, else the general row; null if the table has neither.
const KnownCommand* knownCommand(std::string_view name, std::string_view variant = {});

/// The rows of one service, and what its manual says of a status.
struct CommandGroup {
  Service service = Service::File;
  std::span<const CommandRow> rows;
  void (*describe)(const CommandRow& row, Status& status) = nullptr;
};

/// The two bytes of EIBFN; empty if they are not known.
storage::Bytes cicsFunctionCode(std::string_view command);

CommandGroup cicsCommands();
CommandGroup sqlCommands();
std::vector<CommandGroup> otherCommands();

/// The word after `word` in a list of pairs; empty if it has none.
std::string pairedWith(std::string_view pairs, std::string_view word);

}  // namespace cobeq::program
