#include "witness/effects.hpp"

#include <algorithm>

#include "cobeq/analysis/staging.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "witness/joint_run.hpp"

namespace cobeq::versions {
namespace {

using analysis::Buffer;

/// One record, line or request: what it is, and its bytes.
using Emitted = std::pair<std::string, const Buffer*>;

struct Effects {
  const analysis::Decision& decision;
  analysis::Observed observed;
  formats::Object answer;
  std::vector<std::string> unset;
};

/// A file is known outside the program by its ASSIGN, whatever its name.
std::optional<std::string> assignmentOf(const Both<Effects>& both, const std::string& name) {
  for (const Effects& one : both) {
    for (const program::FileId file : one.decision.program->files.ids()) {
      if (keyOf(one.decision, file) == name) return one.decision.program->files[file].assignment;
    }
  }
  return std::nullopt;
}

std::vector<Emitted> recordsIn(const Effects& effects, const std::string& assignment,
                               bool areFinal) {
  const program::Program& program = *effects.decision.program;
  std::vector<Emitted> all;
  for (const analysis::Change& change : effects.observed.changes) {
    if (areFinal || program.files[change.file].assignment != assignment) continue;
    all.emplace_back(std::to_string(static_cast<int>(change.verb)), &change.record);
  }
  for (const program::FileId file : effects.observed.files.ids()) {
    if (!areFinal || program.files[file].assignment != assignment) continue;
    for (const Buffer& record : effects.observed.files[file]) all.emplace_back("", &record);
  }
  return all;
}

/// The cells of a table, or the records of a CICS file.
std::vector<Emitted> cellsIn(const Effects& effects, const std::string& name) {
  std::vector<Emitted> all;
  for (const analysis::TableId id : effects.observed.tables.ids()) {
    if (effects.decision.ports->tables[id].record.name != name) continue;
    for (const analysis::Row& row : effects.observed.tables[id]) {
      for (const Buffer& cell : row) all.emplace_back("", &cell);
    }
  }
  return all;
}

std::vector<Emitted> requestsIn(const Effects& effects) {
  std::vector<Emitted> all;
  const analysis::Ports& ports = *effects.decision.ports;
  for (const analysis::Sent& sent : effects.observed.calls) {
    const analysis::Wiring& wiring = ports.wiring[sent.request];
    if (!wiring.isRecorded) continue;
    all.emplace_back(ports.all[wiring.port].name, nullptr);
    for (const Buffer& value : sent.values) all.emplace_back("", &value);
  }
  return all;
}

/// Wherever the old version has set them.
bool haveSameBytes(const std::vector<Emitted>& old, const std::vector<Emitted>& now) {
  return std::ranges::equal(old, now, [](const Emitted& a, const Emitted& b) {
    if (a.first != b.first || a.second == nullptr || b.second == nullptr) return a == b;
    const auto& [bytes, isSet] = std::tie(a.second->bytes, a.second->isSet);
    if (bytes.size() != b.second->bytes.size() || a.second->isNull != b.second->isNull)
      return false;
    for (size_t at = 0; at < bytes.size(); ++at) {
      if (bytes[at] != b.second->bytes[at] && (isSet.empty() || isSet[at])) return false;
    }
    return true;
  });
}

/// A key that only one answer has may be no more than another name for the same bytes.
bool isOnlyOfNames(const Both<Effects>& both, const formats::Difference& difference) {
  const std::string output = outputOf(difference);
  const bool isOfMember = difference.key.find("].") != std::string::npos;
  if (output == "$display") return both[older].observed.displayed == both[newer].observed.displayed;
  if (difference.key.ends_with(".options") || difference.key.find(".$") != std::string::npos)
    return false;
  if (output == "$calls") {
    return (!difference.expected || !difference.actual) &&
           haveSameBytes(requestsIn(both[older]), requestsIn(both[newer]));
  }
  const std::string name = output.substr(output.find('.') + 1);
  const std::optional<std::string> file = assignmentOf(both, name);
  if (!file) {
    const std::vector<Emitted> cells = cellsIn(both[older], name);
    return (!difference.expected || !difference.actual) &&
           (isOfMember || (!cells.empty() && haveSameBytes(cells, cellsIn(both[newer], name))));
  }
  const bool areFinal = output.starts_with("$files");
  const bool isOfLayout = !difference.expected || !difference.actual ||
                          difference.expected->data.index() != difference.actual->data.index() ||
                          isOfMember;
  return isOfLayout && haveSameBytes(recordsIn(both[older], *file, areFinal),
                                     recordsIn(both[newer], *file, areFinal));
}

formats::Object& groupIn(formats::Object& answer, const std::string& key) {
  auto found = std::ranges::find(answer, key, &formats::Object::value_type::first);
  if (found == answer.end()) found = answer.insert(found, {key, {formats::Object()}});
  return std::get<formats::Object>(found->second.data);
}

/// A version that never writes or changes what the other does leaves that as it was.
void addUntouched(const formats::Object& other, const formats::Object& given, bool hasAbended,
                  formats::Object& answer) {
  for (const auto& [key, value] : other) {
    if (value.as<formats::List>() && formats::find(answer, key) == nullptr)
      answer.emplace_back(key, formats::Value{formats::List()});
    if (!value.as<formats::Object>()) continue;
    formats::Object& own = groupIn(answer, key);
    for (const auto& [name, records] : *value.as<formats::Object>()) {
      if (formats::find(own, name) != nullptr) continue;
      // A file that one version only writes, and the other updates, shows in `$written`.
      const bool isWritten =
          key == "$files" && !target::recordsOf(answer, "$written", name).empty();
      formats::Value untouched{key == "$written" ? formats::List()
                                                 : target::givenRecordsOf(given, key, name)};
      if (isWritten || (hasAbended && key == "$files")) untouched = records;
      own.emplace_back(name, std::move(untouched));
    }
  }
}

bool hasEffects(const analysis::Decision& decision) {
  return decision.interface.displays || !decision.ports->all.empty();
}

}  // namespace

std::vector<formats::Difference> differencesOfEffects(const Both<const machine::Machine*>& machines,
                                                      const formats::Object& given,
                                                      const target::FieldKinds& kinds) {
  if (!hasEffects(machines[older]->decision()) && !hasEffects(machines[newer]->decision()))
    return {};
  Both<Effects> both{Effects{machines[older]->decision(), machines[older]->observed()},
                     Effects{machines[newer]->decision(), machines[newer]->observed()}};
  for (Effects& one : both)
    analysis::addObserved(one.decision, one.observed, one.answer, one.unset);
  if (both[older].answer == both[newer].answer) return {};
  const bool hasAbended = machines[older]->outcome().ending == machine::Ending::Abend;
  for (const size_t side : bothSides)
    addUntouched(both[otherSide(side)].answer, given, hasAbended, both[side].answer);
  std::vector<formats::Difference> differences =
      target::compareStrictly(both[older].answer, both[newer].answer, kinds, both[older].unset);
  std::erase_if(differences, [&](const auto& one) { return isOnlyOfNames(both, one); });
  return differences;
}

}  // namespace cobeq::versions
