#include "trial.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "cobeq/base/text.hpp"
#include "cobeq/program/reference.hpp"
#include "cobeq/storage/latin1.hpp"

namespace cobeq::legacy {
namespace {

using decision::Field;

/// From `2024-02-29T23:59:58.12`. What is left off the end is zero, since libcob would leave it
/// running.
std::optional<std::string> clockSetting(const suite::Value& value) {
  constexpr std::string_view shape = "0000-00-00T00:00:00.00";
  constexpr std::string_view setting = "0000/00/00 00:00:00.00";
  const auto* text = value.as<std::string>();
  if (text == nullptr || text->size() < shape.find('T') || text->size() > shape.size()) {
    return std::nullopt;
  }
  std::string result(setting);
  for (size_t at = 0; at < text->size(); ++at) {
    const char written = (*text)[at] == ' ' ? 'T' : (*text)[at];
    const bool isDigit = std::isdigit(static_cast<unsigned char>(written)) != 0;
    if (shape[at] == '0' ? !isDigit : written != shape[at]) return std::nullopt;
    if (isDigit) result[at] = written;
  }
  return result;
}

suite::Value inLatin1(const program::Program& program, const std::optional<Field>& field,
                      const suite::Value& value, const storage::CodePage* codePage) {
  const std::optional<storage::Bytes> bytes = bytesOf(value);
  if (!bytes || !field || codePage == nullptr ||
      program.formats[field->format].usage != storage::Usage::Display) {
    return value;
  }
  return suite::hex(storage::toLatin1(*codePage, *bytes));
}

void stage(Trial& trial, const suite::Object& given, const decision::Decision& decision,
           const Keys& keys, const storage::CodePage* codePage) {
  suite::Object fields;
  for (const auto& [key, value] : given) {
    if (key == "$clock") {
      trial.input.clock = clockSetting(value).value_or("");
      if (trial.input.clock.empty()) trial.fault = "$clock is not like 2024-02-29T23:59:58.12";
    } else if (key.starts_with('$')) {
      trial.fault = "confirm cannot give the legacy program " + key;
    } else {
      const std::optional<Field> field = keys.find(key);
      fields.emplace_back(field ? field->key : key,
                          inLatin1(*decision.program, field, value, codePage));
    }
  }
  auto assignments = decision::assignmentsOf(decision, fields);
  if (const auto* error = std::get_if<decision::FieldError>(&assignments)) {
    trial.fault = "its `given` cannot be used: " + error->message;
  } else {
    trial.input.assignments = std::get<std::vector<decision::Assignment>>(std::move(assignments));
  }
}

/// The outputs that an answer leaves out, which are those that nothing has set.
std::vector<std::string> absentKeys(const suite::Object& answer, const decision::Decision& decision,
                                    const Keys& keys) {
  std::set<std::string> present;
  for (const auto& [key, value] : answer) {
    if (const std::optional<Field> field = keys.find(key)) present.insert(field->key);
  }
  std::vector<std::string> absent;
  for (const Field& output : decision.interface.outputs) {
    if (!present.contains(output.key)) absent.push_back(output.key);
  }
  return absent;
}

}  // namespace

Keys::Keys(const suite::Suite& suite, const decision::Decision& decision)
    : program_(*decision.program) {
  std::map<std::string_view, const Field*> byReference;
  for (const auto* fields : {&decision.interface.outputs, &decision.interface.inputs}) {
    for (const Field& field : *fields) {
      fields_.emplace(field.key, &field);
      byReference.emplace(field.reference, &field);
    }
  }
  // The configuration may have other aliases by now.
  for (const suite::FieldRecord& record : suite.fields) {
    const auto field = byReference.find(record.reference);
    if (field != byReference.end()) fields_[record.key] = field->second;
  }
}

std::optional<Field> Keys::find(const std::string& key) const {
  if (const auto field = fields_.find(key); field != fields_.end()) return *field->second;
  const auto found = program::findReference(program_, key);
  const auto* reference = std::get_if<program::Reference>(&found);
  if (reference == nullptr) return std::nullopt;
  const program::Item& item = program_.items[reference->item];
  if (reference->subscripts.size() != tablesOf(program_, reference->item).size())
    return std::nullopt;
  return Field{.key = key,
               .reference = key,
               .item = reference->item,
               .region = item.region,
               .offset = reference->offset,
               .size = program_.formats[item.format].size,
               .format = item.format};
}

Trial trialOf(const suite::Fixture& fixture, const decision::Decision& decision, const Keys& keys,
              const storage::CodePage* codePage) {
  Trial trial;
  stage(trial, fixture.given, decision, keys, codePage);
  if (codePage != nullptr && fixture.platform) {
    trial.reservation = "GnuCOBOL and the mainframe answer differently";
    if (!fixture.platform->reasons.empty()) {
      trial.reservation += ": " + join(fixture.platform->reasons, "; ");
    }
    trial.expect = fixture.platform->expect;
    trial.unset = absentKeys(trial.expect, decision, keys);
    trial.fires = fixture.platform->fires;
    return trial;
  }
  if (codePage != nullptr && suite::find(fixture.expect, "$abend") != nullptr) {
    trial.reservation = "it expects an abend, which only a mainframe raises";
    return trial;
  }
  if (codePage != nullptr && !fixture.restsOn.empty()) {
    trial.reservation =
        "it rests on what only a mainframe can confirm: " + join(fixture.restsOn, "; ");
  }
  for (const auto& [key, value] : fixture.expect) {
    trial.expect.emplace_back(
        key, key.starts_with('$') ? value
                                  : inLatin1(*decision.program, keys.find(key), value, codePage));
  }
  if (trial.expect.empty()) trial.fault = "it expects nothing";
  trial.recordCodePage = codePage;
  trial.unset = fixture.unset;
  trial.fires = fixture.fires;
  trial.rule = fixture.rule;
  return trial;
}

std::optional<storage::Bytes> bytesOf(const suite::Value& value) {
  const auto* object = value.as<suite::Object>();
  const suite::Value* digits = object != nullptr ? suite::find(*object, "hex") : nullptr;
  if (digits == nullptr || digits->as<std::string>() == nullptr) return std::nullopt;
  return fromHex(*digits->as<std::string>());
}

}  // namespace cobeq::legacy
