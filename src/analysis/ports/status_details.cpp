// Statuses that differ from another only in details: an SQL warning, a count of rows, a RESP2.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/base/text.hpp"
#include "codec/records.hpp"
#include "flow/footprints.hpp"
#include "ports/statuses.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

std::string detailKeyOf(const Command& command) {
  return command.service == Service::Sql    ? "SQLERRD(3)"
         : command.service == Service::Cics ? "EIBRESP2"
                                            : "";
}

std::string warningKeyOf(uint32_t flag) { return fmt::format("SQLWARN{}", warningNames[flag]); }

/// The flags that a statement can raise, other than SQLWARN1, as in `warningNames`.
std::string_view warningsOf(const Command& command) {
  const auto is = [&](std::initializer_list<std::string_view> verbs) {
    return std::ranges::count(verbs, command.name.substr(command.name.find(' ') + 1)) > 0;
  };
  if (is({"SELECT", "FETCH", "SET", "VALUES", "CALL"})) return "236789A";
  if (is({"PREPARE", "EXECUTE"})) return "4568";
  return is({"INSERT", "UPDATE", "DELETE", "MERGE", "OPEN"}) ? "678" : "";
}

/// A positive indicator is the length of a text that was cut.
bool isTestedForLength(const Program& program, PlaceId indicator) {
  const Place& wanted = program.places[indicator];
  return std::any_of(
      program.predicates.begin(), program.predicates.end(), [&](const Predicate& test) {
        const PlaceId left = test.left ? program.exprs[test.left].place : PlaceId();
        if (!left || !test.right || program.places[left].region != wanted.region ||
            program.places[left].offset != wanted.offset) {
          return false;
        }
        const int64_t limit = constantOf(program, test.right).value_or(-1);
        return limit > 0 ||
               (limit == 0 && (test.test == Test::Greater || test.test == Test::LessOrEqual));
      });
}

/// Sets the port's `truncated`, and returns whether the program looks for that in its indicator.
bool chooseTruncated(const Program& program, Port& port) {
  for (const RequestId id : port.requests) {
    const std::vector<Parameter>& parameters = requestOf(program, id).parameters;
    for (uint32_t at = 0; at < parameters.size(); ++at) {
      const Parameter& parameter = parameters[at];
      if (!isSqlText(program, requestOf(program, id), parameter) || !parameter.repeatedKeys.empty())
        continue;
      const bool isTested = parameter.indicator && isTestedForLength(program, parameter.indicator);
      if (isTested || !port.truncated) port.truncated = at;
      if (isTested) return true;
    }
  }
  return false;
}

/// The first warning is usual, so that a replacement has to meet one.
void addWarnings(const Program& program, const std::set<uint32_t>& read, Port& port) {
  std::vector<uint32_t> possible;
  const bool testsIndicator = chooseTruncated(program, port);
  if (port.truncated) possible.push_back(truncationWarning);
  for (const char name : warningsOf(*port.command)) possible.push_back(warningNames.find(name));
  bool isFirst = true;
  for (const uint32_t flag : possible) {
    const bool isWanted = read.contains(flag) || (isFirst && (read.contains(0) || testsIndicator));
    if (!isWanted) continue;
    Status status = port.statuses.front();
    addWarning(status, flag);
    status.remark = warningKeyOf(flag);
    status.isUsual = std::exchange(isFirst, false);
    port.statuses.push_back(std::move(status));
  }
}

void addWithDetail(Port& port, Status status, int64_t detail, bool isUsual) {
  const auto isSame = [&](const Status& other) {
    return other.name == status.name && other.detail == detail;
  };
  if (detail <= 0 || detail > INT32_MAX || std::ranges::any_of(port.statuses, isSame)) return;
  status.detail = static_cast<int>(detail);
  status.remark = fmt::format("{} {}", detailKeyOf(*port.command), detail);
  status.isUsual = isUsual;
  port.statuses.push_back(std::move(status));
}

void addRowCounts(const std::set<int64_t>& named, Port& port) {
  addWithDetail(port, port.statuses.front(), 2, true);
  for (const int64_t count : named) {
    for (const int64_t near : {count - 1, count, count + 1}) {
      addWithDetail(port, port.statuses.front(), near, false);
    }
  }
}

/// The table has one RESP2 for each condition. Another that the program names is taken to go with
/// a condition that it names too, or with INVREQ, which has dozens.
void addReasons(const std::set<int64_t>& named, Port& port) {
  const std::vector<Status> known = port.statuses;
  for (const int64_t reason : named) {
    if (std::ranges::count(known, reason, &Status::detail) > 0) continue;
    for (const Status& status : known) {
      if (status.number != 0 && (status.isUsual || status.name == "INVREQ")) {
        addWithDetail(port, status, reason, false);
      }
    }
  }
}

}  // namespace

void addDetailedStatuses(const Program& program, NamedStatuses& named, const IsRead& isRead,
                         Port& port) {
  const Command& command = *port.command;
  if (detailKeyOf(command).empty()) return;
  std::set<uint32_t> flags;
  std::set<int64_t> details;
  bool readsDetail = false;
  for (const RequestId id : port.requests) {
    const Request& request = requestOf(program, id);
    for (const StatusPlace& place : request.statusPlaces) {
      if (place.facet == Facet::Warning && isRead(request, place.place)) flags.insert(place.index);
      if (place.facet != Facet::Detail || !isRead(request, place.place)) continue;
      readsDetail = true;
      details.merge(named.numbersComparedWith(place.place));
    }
  }
  if (command.service == Service::Cics) return addReasons(details, port);
  addWarnings(program, flags, port);
  if (readsDetail && command.countsRows) addRowCounts(details, port);
}

bool readDetail(const Port& port, const std::string& key, const formats::Value& value,
                const std::string& path, Status& status) {
  const bool isSql = port.command->service == Service::Sql;
  const std::string name = upperCase(key);
  const auto* text = value.as<std::string>();
  if (const std::optional<uint32_t> flag = isSql ? warningNamed(name) : std::nullopt) {
    if (text == nullptr || (*text != "W" && !trim(*text).empty())) {
      throw Refusal{path + " must be \"W\" or blank"};
    }
    if (*text == "W") addWarning(status, *flag);
  } else if (isSql && name == "SQLSTATE") {
    if (text == nullptr || text->size() != status.text.size()) {
      throw Refusal{path + " must be a string of five characters"};
    }
    status.text = *text;
  } else if (!name.empty() && name == detailKeyOf(*port.command)) {
    status.detail = wholeNumberIn(value, INT32_MIN, INT32_MAX, path);
  } else {
    return false;
  }
  return true;
}

void addDetails(const Port& port, const Status& status, formats::Object& reply) {
  const auto known = std::ranges::find(port.statuses, status.name, &Status::name);
  Status plain = known != port.statuses.end()
                     ? *known
                     : findStatus(*port.command, status.name).value_or(status);
  for (uint32_t flag = 0; flag < warningNames.size(); ++flag) {
    if ((status.warnings >> flag & 1) == 0) continue;
    addWarning(plain, flag);
    reply.emplace_back(warningKeyOf(flag), formats::text("W"));
  }
  if (status.text != plain.text) reply.emplace_back("SQLSTATE", formats::text(status.text));
  if (status.detail != plain.detail) {
    reply.emplace_back(detailKeyOf(*port.command), formats::number(status.detail));
  }
}

}  // namespace cobeq::analysis
