#include "requests/commands.hpp"

#include <algorithm>

#include "cobeq/base/text.hpp"

namespace cobeq::program {
namespace {

void addStatuses(Command& command, const CommandGroup& group, const CommandRow& row,
                 std::string_view list, StatusKind kind) {
  for (std::string word : splitWords(list)) {
    Status status{.kind = kind, .isUsual = word.ends_with('*')};
    if (status.isUsual) word.pop_back();
    const size_t colon = word.find(':');
    status.name = word.substr(0, colon);
    if (colon != std::string::npos) status.detail = std::stoi(word.substr(colon + 1));
    group.describe(row, status);
    command.statuses.push_back(std::move(status));
  }
}

std::vector<KnownCommand> readTable() {
  std::vector<CommandGroup> groups = otherCommands();
  groups.push_back(sqlCommands());
  groups.push_back(cicsCommands());
  std::vector<KnownCommand> table;
  for (const CommandGroup& group : groups) {
    for (const CommandRow& row : group.rows) {
      Command command{.service = group.service,
                      .name = std::string(row.name),
                      .fetches = isOneOf("fetches", row.traits),
                      .iterates = isOneOf("iterates", row.traits),
                      .isRecorded = !isOneOf("quiet", row.traits),
                      .countsRows = isOneOf("counts", row.traits),
                      .readsTerminal = isOneOf("reads", row.traits),
                      .writesTerminal = isOneOf("writes", row.traits),
                      .takesLock = isOneOf("locks", row.traits),
                      .freesLock = isOneOf("frees", row.traits)};
      if (isOneOf("leaves", row.traits)) command.leaves = Leaves::Program;
      if (isOneOf("abends", row.traits)) command.leaves = Leaves::Abend;
      addStatuses(command, group, row, row.successes, StatusKind::Success);
      addStatuses(command, group, row, row.absences, StatusKind::Absent);
      addStatuses(command, group, row, row.failures, StatusKind::Failure);
      table.push_back({std::move(command), &row});
    }
  }
  return table;
}

std::optional<Status> sqlStatus(const Command& command, std::string_view name) {
  if (name.starts_with('+')) name.remove_prefix(1);
  const std::optional<int> parsed = parseInteger<int>(name);
  if (!parsed) return std::nullopt;
  const int code = *parsed;
  const auto listed = std::ranges::find(command.statuses, code, &Status::number);
  if (listed != command.statuses.end()) return *listed;
  Status status{.name = std::to_string(code)};
  if (code < 0) status.kind = StatusKind::Failure;
  if (code == 100) status.kind = StatusKind::Absent;
  sqlCommands().describe(*knownCommand(command.name)->row, status);
  return status;
}

}  // namespace

std::span<const KnownCommand> knownCommands() {
  static const std::vector<KnownCommand> table = readTable();
  return table;
}

const KnownCommand* knownCommand(std::string_view name, std::string_view variant) {
  const KnownCommand* general = nullptr;
  for (const KnownCommand& known : knownCommands()) {
    if (known.row->name != name) continue;
    if (known.row->variant == variant) return &known;
    if (known.row->variant.empty()) general = &known;
  }
  return general;
}

const Command* findCommand(std::string_view name) {
  const KnownCommand* known = knownCommand(name);
  return known == nullptr ? nullptr : &known->command;
}

std::optional<Status> findStatus(const Command& command, std::string_view name) {
  if (command.service == Service::Sql) return sqlStatus(command, trim(name));
  const auto found = std::ranges::find(command.statuses, upperCase(trim(name)), &Status::name);
  return found == command.statuses.end() ? std::nullopt : std::optional(*found);
}

bool isFailureOfService(const Command& command, const Status& status) {
  if (command.service == Service::File) return status.name != command.statuses.front().name;
  return status.kind == StatusKind::Failure && status.yield != Yield::Cut &&
         !isOneOf(status.name, "DUPREC II -530 -532 -545 ITEMERR");
}

const Status& defaultStatus(const Command& command) {
  const auto absent = std::ranges::find(command.statuses, StatusKind::Absent, &Status::kind);
  return command.fetches && absent != command.statuses.end() ? *absent : command.statuses.front();
}

const Parameter* measuredParameter(const Request& request) {
  const auto found = std::ranges::find_if(
      request.parameters, [](const Parameter& parameter) { return !parameter.lengthKey.empty(); });
  return found != request.parameters.end() ? &*found : nullptr;
}

const Parameter* parameterOf(const Request& request, std::string_view key) {
  const auto found = std::ranges::find(request.parameters, key, &Parameter::key);
  return found != request.parameters.end() ? &*found : nullptr;
}

std::vector<uint32_t> receiversOf(const Request& request) {
  std::vector<uint32_t> receivers;
  for (uint32_t at = 0; at < request.parameters.size(); ++at) {
    if (request.parameters[at].place && !request.parameters[at].unsaid) receivers.push_back(at);
  }
  return receivers;
}

bool hasOption(const Request& request, std::string_view option) {
  return std::ranges::find(request.options, option) != request.options.end();
}

std::string pairedWith(std::string_view pairs, std::string_view word) {
  const std::vector<std::string> words = splitWords(pairs);
  for (size_t at = 0; at + 1 < words.size(); at += 2) {
    if (words[at] == word) return words[at + 1];
  }
  return {};
}

}  // namespace cobeq::program
