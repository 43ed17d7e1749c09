#include "requests/commands.hpp"

#include <algorithm>
#include <charconv>

#include "cobeq/base/text.hpp"

namespace cobeq::program {
namespace {

void addStatuses(Command& command, const CommandGroup& group, const CommandRow& row,
                 std::string_view list, StatusKind kind) {
  for (std::string word : wordsOf(list)) {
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
                      .fetches = hasWord(row.traits, "fetches"),
                      .iterates = hasWord(row.traits, "iterates"),
                      .isRecorded = !hasWord(row.traits, "quiet"),
                      .countsRows = hasWord(row.traits, "counts"),
                      .readsTerminal = hasWord(row.traits, "reads"),
                      .writesTerminal = hasWord(row.traits, "writes")};
      if (hasWord(row.traits, "leaves")) command.leaves = Leaves::Program;
      if (hasWord(row.traits, "abends")) command.leaves = Leaves::Abend;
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
  int code = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), code);
  if (error != std::errc() || end != name.data() + name.size()) return std::nullopt;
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

const Status& defaultStatus(const Command& command) {
  const auto absent = std::ranges::find(command.statuses, StatusKind::Absent, &Status::kind);
  return command.fetches && absent != command.statuses.end() ? *absent : command.statuses.front();
}

const Parameter* measuredParameter(const Request& request) {
  const auto found = std::ranges::find_if(
      request.parameters, [](const Parameter& parameter) { return !parameter.lengthKey.empty(); });
  return found != request.parameters.end() ? &*found : nullptr;
}

std::vector<std::string> wordsOf(std::string_view list) {
  std::vector<std::string> words;
  while (!list.empty()) {
    const size_t size = std::min(list.find(' '), list.size());
    if (size != 0) words.emplace_back(list.substr(0, size));
    list.remove_prefix(std::min(size + 1, list.size()));
  }
  return words;
}

bool hasWord(std::string_view list, std::string_view word) {
  if (word.empty()) return false;
  for (size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

std::string pairedWith(std::string_view pairs, std::string_view word) {
  const std::vector<std::string> words = wordsOf(pairs);
  for (size_t at = 0; at + 1 < words.size(); at += 2) {
    if (words[at] == word) return words[at + 1];
  }
  return {};
}

}  // namespace cobeq::program
