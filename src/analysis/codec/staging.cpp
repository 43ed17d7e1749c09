#include "cobeq/analysis/staging.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "codec/records.hpp"
#include "codec/tables.hpp"
#include "ports/statuses.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;
using formats::List;
using formats::Object;
using formats::Value;

template <class T>
const T& demand(const Value& value, const std::string& path, std::string_view what) {
  if (const T* held = value.as<T>()) return *held;
  throw Refusal{fmt::format("{} must be {}", path, what)};
}

uint64_t numberIn(const Value& record, uint64_t last, const std::string& path) {
  const Value* key = record.member("$key");
  if (key == nullptr) return last + 1;
  const std::string digits = formats::toJsonLine(*key);
  if (const uint32_t number = parseInteger<uint32_t>(digits).value_or(0)) return number;
  throw Refusal{fmt::format("{}: $key is {}, and not a record number from 1 on", path, digits)};
}

/// Puts the records in the order of their keys, which must differ.
void putInKeyOrder(const Program& program, const File& file, std::vector<Buffer>& records,
                   const std::string& path) {
  const auto check = [&](std::string_view name, const auto& keyOf) {
    std::map<decltype(keyOf(records.front())), size_t> positions;
    for (size_t at = 0; at < records.size(); ++at) {
      const auto [known, isNew] = positions.emplace(keyOf(records[at]), at);
      if (isNew) continue;
      throw Refusal{fmt::format("{0}[{1}] and {0}[{2}] have the same {3}; give each its own", path,
                                known->second, at, name)};
    }
  };
  if (file.organization == Organization::Relative) {
    check("$key", [](const Buffer& record) { return record.number; });
    std::ranges::sort(records, {}, &Buffer::number);
  }
  if (file.organization != Organization::Indexed || file.keys.empty()) return;
  const auto bytesOf = [&](size_t key) {
    return [&place = program.places[file.keys[key]]](const Buffer& record) {
      return storage::ByteView(record.bytes)
          .substr(std::min<size_t>(place.offset, record.bytes.size()), place.size);
    };
  };
  for (size_t key = 0; key < file.keys.size(); ++key) {
    if (key < file.allowsDuplicates.size() && file.allowsDuplicates[key]) continue;
    check(program.places[file.keys[key]].text, bytesOf(key));
  }
  std::ranges::stable_sort(records, {}, bytesOf(0));
}

std::vector<std::string> namesOfTables(const Decision& decision, bool areFiles) {
  std::vector<std::string> names;
  for (const Table& table : decision.ports->tables) {
    if (table.record.isFile == areFiles) names.push_back(table.record.name);
  }
  return names;
}

void readRecordsOf(const Decision& decision, const std::string& name, const Value& value,
                   Staged& staged) {
  const Program& program = *decision.program;
  if (const TableId table = tableNamed(decision, name, true)) {
    staged.tables[table] = rowsIn(decision, table, value);
    return;
  }
  std::vector<std::string> names = namesOfTables(decision, true);
  for (const FileId id : program.files.ids()) {
    const ShapeId shape = decision.ports->files[id].input;
    if (!shape) continue;
    names.push_back(keyOf(decision, id));
    if (names.back() != upperCase(name)) continue;
    const File& file = program.files[id];
    const std::string path = "$files." + name;
    std::vector<Buffer>& records = staged.files[id];
    for (const Value& one : demand<List>(value, path, "a list of records")) {
      const std::string place = fmt::format("{}[{}]", path, records.size());
      Buffer record = bufferOf(program, decision.ports->shapes[shape], one, place);
      if (!file.isVariable && record.bytes.size() < file.shortest) {
        record.bytes.resize(file.shortest, static_cast<char>(program.dialect().codePage.of(' ')));
      }
      if (file.organization == Organization::Relative) {
        record.number = numberIn(one, records.empty() ? 0 : records.back().number, place);
      }
      records.push_back(std::move(record));
    }
    return putInKeyOrder(program, file, records, path);
  }
  // As with a field, what the decision does not read is no mistake.
  if (std::ranges::count(program.files, upperCase(name), &File::name) == 0) {
    throw Refusal{"$files: " + unknownName("file", name, std::move(names))};
  }
}

bool hasNumberedStatuses(const Command& command) {
  return command.service == Service::Sql || command.service == Service::Mq;
}

Status statusIn(const Port& port, const Value& value, const std::string& path) {
  const std::string name =
      value.as<std::string>() != nullptr ? *value.as<std::string>() : formats::toJsonLine(value);
  const auto own = std::ranges::find(port.statuses, name, &Status::name);
  if (own != port.statuses.end()) return *own;
  if (std::optional<Status> status = findStatus(*port.command, name)) return *std::move(status);
  throw Refusal{path + ": " + unknownName("status", name, mapped(port.statuses, &Status::name))};
}

/// The program gives a place for it, or has it in a control block, and never reads that again.
bool isUnread(const Program& program, const Port& port, const std::string& key) {
  const auto isNamed = [&](const auto& self, ItemId id) -> bool {
    const Item& item = program.items[id];
    return item.name == upperCase(key.substr(0, key.find('('))) ||
           std::ranges::any_of(item.children, [&](ItemId child) { return self(self, child); });
  };
  return std::ranges::any_of(port.requests, [&](RequestId id) {
    const Request& request = requestOf(program, id);
    return std::ranges::any_of(request.parameters,
                               [&](const Parameter& parameter) {
                                 return parameter.place &&
                                        upperCase(parameter.key) == upperCase(key);
                               }) ||
           std::ranges::any_of(request.blocks, [&](PlaceId block) {
             const bool isStatus =
                 std::ranges::any_of(request.statusPlaces, [&](const StatusPlace& status) {
                   return program.places[status.place].text == upperCase(key);
                 });
             const Place& place = program.places[block];
             return !isStatus && program.regions[place.region].section != Section::Register &&
                    isNamed(isNamed, place.item);
           });
  });
}

void readMember(const Decision& decision, const Port& port, uint32_t at, const Value& value,
                const std::string& path, Reply& reply) {
  const Member& member = port.receives[at];
  const Shape& shape = decision.ports->shapes[member.shape];
  if (value.as<std::monostate>() != nullptr) {
    // It is the null that the status is about.
    if (!member.isNullable && reply.status.yield == Yield::Partial) return;
    if (!member.isNullable) throw Refusal{path + " is null, but has no indicator variable"};
    reply.pieces.push_back(
        {at, 0, {.bytes = shape.layouts.front().blank, .layout = 0, .isNull = true}});
  } else if (member.isPatch) {
    std::ranges::move(piecesOf(*decision.program, shape, at, value, path),
                      std::back_inserter(reply.pieces));
  } else {
    reply.pieces.push_back({at, 0, bufferOf(*decision.program, shape, value, path)});
    if (port.command->service == Service::Sql &&
        reply.pieces.back().buffer.bytes.size() > shape.layouts.front().blank.size()) {
      addWarning(reply.status, truncationWarning);
    }
  }
}

/// Db2 assigns no value behind the first that it cannot assign.
void dropUnassigned(const Port& port, std::vector<Piece>& pieces) {
  uint32_t refused = 0;
  while (refused < port.receives.size() &&
         (port.receives[refused].isNullable ||
          std::ranges::count(pieces, refused, &Piece::member) > 0)) {
    ++refused;
  }
  std::erase_if(pieces, [&](const Piece& piece) {
    return piece.member > refused && !port.receives[piece.member].isField;
  });
}

Reply replyIn(const Decision& decision, const Port& port, const Object& object,
              const std::string& path) {
  const Value* status = find(object, "status");
  Reply reply{status != nullptr ? statusIn(port, *status, path) : port.statuses.front()};
  for (const auto& [key, value] : object) {
    if (key == "status") continue;
    const std::string name = upperCase(key);
    const std::string inner = fmt::format("{}.{}", path, key);
    const bool isLength = !key.empty() && name == upperCase(port.lengthKey);
    if (isLength) reply.length = wholeNumberIn(value, 0, INT32_MAX, inner);
    const auto member = std::ranges::find_if(
        port.receives, [&](const Member& one) { return upperCase(one.key) == name; });
    if (member != port.receives.end()) {
      readMember(decision, port, member - port.receives.begin(), value, inner, reply);
    } else if (!isLength && !readDetail(port, key, value, inner, reply.status) &&
               !isUnread(*decision.program, port, key)) {
      std::vector<std::string> keys{"status"};
      for (const Member& one : port.receives) keys.push_back(one.key);
      if (!port.lengthKey.empty()) keys.push_back(port.lengthKey);
      throw Refusal{path + ": " + unknownName("key", key, std::move(keys))};
    }
  }
  if (reply.status.yield == Yield::Partial) dropUnassigned(port, reply.pieces);
  std::ranges::stable_sort(reply.pieces, {}, &Piece::member);
  return reply;
}

void readReplies(const Decision& decision, const std::string& name, const Value& value,
                 Staged& staged) {
  const Store<PortId, Port>& ports = decision.ports->all;
  auto port = std::ranges::find(ports, name, &Port::name);
  if (port == ports.end()) {
    port = std::ranges::find_if(
        ports, [&](const Port& one) { return upperCase(one.name) == upperCase(name); });
  }
  if (port == ports.end())
    throw Refusal{"$replies: " + unknownName("request", name, mapped(ports, &Port::name))};
  std::vector<Reply>& replies = staged.replies[PortId(port - ports.begin())];
  for (const Value& one : demand<List>(value, "$replies." + name, "a list of replies")) {
    const std::string path = fmt::format("$replies.{}[{}]", name, replies.size());
    replies.push_back(replyIn(decision, *port, demand<Object>(one, path, "an object"), path));
  }
}

/// The pieces of one member, on their layout's blank. `isSet` tells what they cover.
Buffer merged(const Shape& shape, const std::vector<const Piece*>& pieces) {
  const Piece& first = *pieces.front();
  const bool isKnown = first.buffer.layout && *first.buffer.layout < shape.layouts.size();
  Buffer whole{.bytes = shape.layouts[isKnown ? *first.buffer.layout : 0].blank,
               .layout = first.buffer.layout};
  whole.isSet.resize(whole.bytes.size());
  for (const Piece* piece : pieces) {
    const storage::Bytes& bytes = piece->buffer.bytes;
    whole.bytes.resize(std::max(whole.bytes.size(), piece->offset + bytes.size()));
    whole.bytes.replace(piece->offset, bytes.size(), bytes);
    whole.isSet.resize(whole.bytes.size());
    std::fill_n(whole.isSet.begin() + piece->offset, bytes.size(), true);
  }
  return whole;
}

Value patchValue(const Decision& decision, const Shape& shape,
                 const std::vector<const Piece*>& pieces) {
  Object fields;
  for (const Piece* piece : pieces) {
    const Buffer whole = merged(shape, {piece});
    const auto isCovered = [&](const Part& part) {
      return part.field.offset >= piece->offset &&
             part.field.offset + part.field.size <= piece->offset + piece->buffer.bytes.size();
    };
    std::vector<uint32_t> candidates;
    for (uint32_t at = 0; at < shape.layouts.size(); ++at) {
      if (std::ranges::any_of(shape.layouts[at].parts, isCovered)) candidates.push_back(at);
    }
    for (const Part& part : layoutFor(decision, shape, whole, candidates).parts) {
      if (!isCovered(part)) continue;
      removeKey(fields, part.field.key);
      fields.emplace_back(
          part.field.key,
          valueOf(*decision.program, shape, part,
                  storage::ByteView(whole.bytes).substr(part.field.offset, part.field.size)));
    }
  }
  return {std::move(fields)};
}

Value givenValue(const Decision& decision, const Shape& shape, Buffer buffer) {
  buffer.isSet.clear();
  std::vector<std::string> unset;
  return valueOf(*decision.program, shape, layoutFor(decision, shape, buffer, {}), buffer, true,
                 unset);
}

Object replyValue(const Decision& decision, const Port& port, const Reply& reply) {
  Object object;
  if (port.statuses.size() > 1 || port.command->service == Service::Cics) {
    object.emplace_back("status", hasNumberedStatuses(*port.command)
                                      ? formats::number(reply.status.number)
                                      : formats::text(reply.status.name));
  }
  addDetails(port, reply.status, object);
  bool showsLength = false;
  for (uint32_t at = 0; at < port.receives.size(); ++at) {
    std::vector<const Piece*> pieces;
    for (const Piece& piece : reply.pieces) {
      if (piece.member == at) pieces.push_back(&piece);
    }
    const Member& member = port.receives[at];
    if (pieces.empty() ||
        (member.isField ? pieces.front()->buffer.isNull : !reply.status.hasData()))
      continue;
    const Shape& shape = decision.ports->shapes[member.shape];
    const Piece& first = *pieces.front();
    showsLength = showsLength || member.key == port.lengthKey ||
                  (shape.takesMore && reply.length == first.buffer.bytes.size());
    if (first.buffer.isNull) {
      object.emplace_back(member.key, Value());
    } else if (member.isPatch && shape.form == Form::Record) {
      object.emplace_back(member.key, patchValue(decision, shape, pieces));
    } else {
      const bool isWhole = pieces.size() == 1 && first.offset == 0;
      object.emplace_back(
          member.key, givenValue(decision, shape, isWhole ? first.buffer : merged(shape, pieces)));
    }
  }
  if (reply.length && port.readsLength && (!showsLength || reply.status.yield == Yield::Cut)) {
    object.emplace_back(port.lengthKey, formats::number(*reply.length));
  }
  return object;
}

}  // namespace

std::variant<Staged, FieldError> stagedOf(const Decision& decision, const Object& given) {
  Staged staged{Store<FileId, std::vector<Buffer>>(decision.ports->files.size()),
                Store<PortId, std::vector<Reply>>(decision.ports->all.size()),
                Store<TableId, std::vector<Row>>(decision.ports->tables.size())};
  try {
    if (const Value* tables = find(given, "$tables")) {
      for (const auto& [name, rows] : demand<Object>(*tables, "$tables", "an object of tables")) {
        const TableId id = tableNamed(decision, name, false);
        if (!id)
          throw Refusal{"$tables: " + unknownName("table", name, namesOfTables(decision, false))};
        staged.tables[id] = rowsIn(decision, id, rows);
      }
    }
    if (const Value* files = find(given, "$files")) {
      for (const auto& [name, records] : demand<Object>(*files, "$files", "an object of files")) {
        readRecordsOf(decision, name, records, staged);
      }
    }
    if (const Value* replies = find(given, "$replies")) {
      for (const auto& [name, list] :
           demand<Object>(*replies, "$replies", "an object of requests")) {
        readReplies(decision, name, list, staged);
      }
    }
  } catch (Refusal& refusal) {
    return FieldError{std::move(refusal.message)};
  }
  return staged;
}

void addStaged(const Decision& decision, const Staged& staged, Object& given) {
  const Ports& ports = *decision.ports;
  Object files;
  for (const FileId id : staged.files.ids()) {
    if (!ports.files[id].input) continue;
    List records;
    for (const Buffer& record : staged.files[id]) {
      Object marks;
      if (decision.program->files[id].organization == Organization::Relative) {
        marks.emplace_back("$key", formats::number(static_cast<int64_t>(record.number)));
      }
      records.push_back(withMembers(
          std::move(marks), givenValue(decision, ports.shapes[ports.files[id].input], record)));
    }
    files.emplace_back(keyOf(decision, id), Value{std::move(records)});
  }
  if (!files.empty()) given.emplace_back("$files", Value{std::move(files)});
  addTableRows(decision, staged.tables, given, nullptr);

  Object replies;
  for (const PortId id : staged.replies.ids()) {
    const Port& port = ports.all[id];
    List list;
    size_t telling = 0;
    for (const Reply& reply : staged.replies[id]) {
      Object object = replyValue(decision, port, reply);
      const bool hasData =
          std::ranges::any_of(object, [](const auto& one) { return one.first != "status"; });
      list.push_back({std::move(object)});
      if (hasData || reply.status.name != port.defaultStatus().name) telling = list.size();
    }
    list.resize(telling);
    if (!list.empty()) replies.emplace_back(port.name, Value{std::move(list)});
  }
  if (!replies.empty()) given.emplace_back("$replies", Value{std::move(replies)});
}

}  // namespace cobeq::analysis
