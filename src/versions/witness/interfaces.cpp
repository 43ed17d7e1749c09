#include "witness/interfaces.hpp"

#include <algorithm>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/analysis/staging.hpp"
#include "load/keys.hpp"

namespace cobeq::versions {
namespace {

using formats::List;
using formats::Object;
using formats::Value;

/// The keys that only one version has, by what another key must share to be the same one renamed.
using Strays = Both<std::multimap<std::string, std::string>>;

std::set<std::string> doubtfulAmong(const Strays& strays) {
  std::set<std::string> keys;
  for (const size_t side : bothSides) {
    for (const auto& [kind, key] : strays[side]) {
      if (strays[otherSide(side)].contains(kind)) keys.insert(key);
    }
  }
  return keys;
}

/// Returns whether it has removed any. `path` is that of `value`.
bool removePaths(Value& value, const std::string& path, const std::set<std::string>& paths) {
  bool hasRemoved = false;
  if (auto* list = std::get_if<List>(&value.data)) {
    for (Value& entry : *list) hasRemoved = removePaths(entry, path, paths) || hasRemoved;
  } else if (auto* members = std::get_if<Object>(&value.data)) {
    const auto pathOf = [&](const std::string& key) {
      return path.empty() ? key.starts_with('$') ? "" : key : path + "." + key;
    };
    hasRemoved = std::erase_if(*members, [&](const auto& one) {
                   return paths.contains(pathOf(one.first));
                 }) > 0;
    for (auto& [key, member] : *members) {
      if (!member.as<std::string>())
        hasRemoved = removePaths(member, pathOf(key), paths) || hasRemoved;
    }
  }
  return hasRemoved;
}

std::optional<Object> without(const Object& given, const std::set<std::string>& paths) {
  if (paths.empty()) return std::nullopt;
  Value whole{given};
  if (!removePaths(whole, "", paths)) return std::nullopt;
  return std::get<Object>(std::move(whole.data));
}

/// The files, tables and requests that an input can have a list for, each with its kind.
std::map<std::string, std::string> listsOf(const analysis::Decision& decision) {
  std::map<std::string, std::string> lists;
  for (const program::FileId file : decision.ports->files.ids()) {
    if (decision.ports->files[file].input) lists.emplace(keyOf(decision, file), "$files");
  }
  for (const analysis::Table& table : decision.ports->tables)
    lists.emplace(table.record.name, table.record.isFile ? "$files" : "$tables");
  for (const analysis::Port& port : decision.ports->all)
    lists.emplace(port.name, "$replies " + port.name.substr(0, port.name.find(' ')));
  return lists;
}

}  // namespace

Interfaces::Interfaces(const Pair& pair) : pair_(pair) {
  Both<std::vector<formats::FieldRecord>> recordFields;
  formats::Suite frame;
  for (const size_t side : bothSides) {
    recordFields[side] = analysis::describeRecordFields(pair.decision(side));
    std::ranges::copy(recordFields[side], std::back_inserter(frame.recordFields));
  }
  kinds_ = target::kindsOf(frame);
  matchFields();
  matchRecords(recordFields);
}

void Interfaces::matchFields() {
  Strays inputs;
  Strays outputs;
  for (const size_t side : bothSides) {
    const analysis::Decision& own = pair_.decision(side);
    const analysis::Decision& other = pair_.decision(otherSide(side));
    const auto likeOf = [&](const analysis::Field& field, Strays& strays) {
      std::optional<analysis::Field> like = fieldNamed(other, field.key);
      if (like) return like;
      const bool isNumeric = own.program->formats[field.format].isNumeric();
      strays[side].emplace(isNumeric ? "number" : "text", field.key);
      unmatched_[side].insert(field.key);
      lacked_[otherSide(side)].insert(field.key);
      return like;
    };
    for (const analysis::Field& field : own.interface.inputs) likeOf(field, inputs);
    for (const analysis::Field& field : own.interface.outputs) {
      if (side == newer && std::ranges::count(outputs_, field.key, &JointOutput::key) > 0) continue;
      JointOutput& output = outputs_.emplace_back(JointOutput{field.key});
      output.fields[side] = field;
      std::optional<analysis::Field> like = likeOf(field, outputs);
      if (like && std::ranges::count(other.interface.visible, like->region) > 0)
        output.fields[otherSide(side)] = like;
      // Outside LINKAGE, an item that one version lacks or hides may only be its scratch.
      output.isDoubtful =
          !output.fields[otherSide(side)] &&
          (like || own.program->regions[field.region].section != program::Section::Linkage);
    }
  }
  doubtful_ = doubtfulAmong(inputs);
  const std::set<std::string> renamed = doubtfulAmong(outputs);
  for (JointOutput& output : outputs_)
    output.isDoubtful = output.isDoubtful || renamed.contains(output.key);
}

void Interfaces::matchRecords(const Both<std::vector<formats::FieldRecord>>& fields) {
  const Both<std::map<std::string, std::string>> lists{listsOf(pair_.decision(older)),
                                                       listsOf(pair_.decision(newer))};
  Strays strays;
  for (const size_t side : bothSides) {
    const size_t other = otherSide(side);
    const auto addStray = [&](const std::string& kind, const std::string& path) {
      strays[side].emplace(kind, path);
      lacked_[other].insert(path);
    };
    for (const auto& [name, kind] : lists[side]) {
      if (!lists[other].contains(name)) addStray(kind, name);
    }
    std::set<std::string_view> known;
    for (const formats::FieldRecord& field : fields[other]) known.insert(field.key);
    for (const formats::FieldRecord& field : fields[side]) {
      const size_t point = field.key.rfind('.');
      if (!field.isInput || known.contains(field.key) || point == std::string::npos ||
          lacked_[other].contains(field.key.substr(0, field.key.find('.'))))
        continue;
      const std::string name = field.key.substr(point + 1);
      if (pair_.program(other).itemsByName.contains(name.substr(0, name.find_first_of(" ("))))
        continue;
      addStray(field.key.substr(0, point), field.key);
      unmatched_[side].insert(field.key);
    }
  }
  doubtful_.merge(doubtfulAmong(strays));
}

Object Interfaces::withoutDoubts(Object given) const {
  std::optional<Object> fewer = without(given, doubtful_);
  return fewer ? *std::move(fewer) : std::move(given);
}

std::optional<Object> Interfaces::narrowed(size_t side, const Object& given) const {
  return without(given, lacked_[side]);
}

std::optional<Object> Interfaces::spelledFor(size_t side, const Object& given) const {
  Object own = narrowed(side, given).value_or(given);
  const auto respell = [&](Object& call) {
    for (auto& [key, value] : call) {
      const auto field =
          key.starts_with('$') ? std::nullopt : fieldNamed(pair_.decision(side), key);
      if (field && pair_.hasBorrowedKeys[side]) key = field->reference;
    }
  };
  respell(own);
  for (auto& [key, value] : own) {
    if (key != "$before") continue;
    for (Value& call : std::get<List>(value.data)) respell(std::get<Object>(call.data));
  }
  return own == given ? std::nullopt : std::optional(std::move(own));
}

}  // namespace cobeq::versions
