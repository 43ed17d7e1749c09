#include "gnucobol/trial.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <span>

#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/storage/latin1.hpp"

namespace cobeq::harness::gnucobol {
namespace {

using analysis::Field;

/// From `2024-02-29T23:59:58.12`. What is left off the end is zero, since libcob would leave it
/// running.
std::optional<std::string> clockSetting(const formats::Value& value) {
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

formats::Value inLatin1(const program::Program& program, const std::optional<Field>& field,
                        const formats::Value& value, const storage::CodePage* codePage) {
  const std::optional<storage::Bytes> bytes = bytesOf(value);
  if (!bytes || !field || codePage == nullptr ||
      program.formats[field->format].usage != storage::Usage::Display) {
    return value;
  }
  return formats::hex(storage::toLatin1(*codePage, *bytes));
}

/// Puts a fixture's inputs into the terms of one decision.
class Stager {
 public:
  Stager(const Setting& setting, Trial& trial) : setting_(setting), trial_(trial) {}

  void stage(const formats::Object& written) {
    const formats::Object given =
        setting_.codePage != nullptr
            ? withEffectsInLatin1(setting_.decision, written, *setting_.codePage)
            : written;
    const formats::Value* earlier = formats::find(given, "$before");
    const formats::List none;
    if (earlier != nullptr && earlier->as<formats::List>() == nullptr) refuse("$before is no list");
    for (const formats::Value& call :
         trial_.fault.empty() && earlier != nullptr ? *earlier->as<formats::List>() : none) {
      const auto* object = call.as<formats::Object>();
      if (object == nullptr || formats::find(*object, "$before") != nullptr) {
        return refuse("each call of $before must be an object without a $before");
      }
      addCall(*object);
    }
    addCall(given);
    if (trial_.fault.empty()) shareWithEarlierCalls();
  }

 private:
  void shareWithEarlierCalls() {
    Call& last = trial_.input.back();
    for (Call& call : std::span(trial_.input).first(trial_.input.size() - 1)) {
      if (call.clock.empty()) call.clock = last.clock;
      for (const program::FileId id : call.staged.files.ids()) {
        if (call.staged.files[id].empty()) continue;
        if (!last.staged.files[id].empty()) {
          return refuse("two calls give the records of " + keyOf(setting_.decision, id));
        }
        last.staged.files[id] = std::move(call.staged.files[id]);
      }
    }
  }

  void refuse(const std::string& why) { trial_.fault = "its `given` cannot be used: " + why; }

  void addCall(const formats::Object& given) {
    Call& call = trial_.input.emplace_back();
    formats::Object fields;
    for (const auto& [key, value] : given) {
      if (key == "$clock") {
        call.clock = clockSetting(value).value_or("");
        if (call.clock.empty()) trial_.fault = "$clock is not like 2024-02-29T23:59:58.12";
      } else if (!key.starts_with('$')) {
        addField(key, value, fields, call);
      } else if (key != "$files" && key != "$replies" && key != "$before") {
        refuse("cobeq knows no " + key);
      }
    }
    auto assignments = analysis::assignmentsOf(setting_.decision, fields);
    if (const auto* error = std::get_if<analysis::FieldError>(&assignments)) {
      return refuse(error->message);
    }
    for (analysis::Assignment& one : std::get<std::vector<analysis::Assignment>>(assignments)) {
      if (!setting_.areas.holding(one)) {
        trial_.fault = "the driver cannot put its input into " +
                       setting_.decision.program->regions[one.region].name;
      }
      call.assignments.push_back(std::move(one));
    }
    auto staged = analysis::stagedOf(setting_.decision, given);
    if (const auto* error = std::get_if<analysis::FieldError>(&staged))
      return refuse(error->message);
    call.staged = std::get<analysis::Staged>(std::move(staged));
  }

  void addField(const std::string& key, const formats::Value& value, formats::Object& fields,
                Call& call) {
    const program::Program& program = *setting_.decision.program;
    const std::optional<Field> field = setting_.keys.find(key);
    fields.emplace_back(field ? field->key : key,
                        inLatin1(program, field, value, setting_.codePage));
    if (!field || !setting_.isTarget) return;
    // Another version may leave alone a field that the suite expects back as it was given.
    auto bytes = encode(program, *field, fields.back().second);
    if (auto* held = std::get_if<storage::Bytes>(&bytes)) {
      call.assignments.push_back({field->region, field->offset, std::move(*held)});
    }
  }

  const Setting& setting_;
  Trial& trial_;
};

/// One that z/OS raises, such as S0C7, and that the program has not asked for.
bool expectsSystemAbend(const formats::Object& expect) {
  const formats::Value* abend = formats::find(expect, "$abend");
  const std::string* code = abend != nullptr ? abend->as<std::string>() : nullptr;
  if (code == nullptr || !code->starts_with('S')) return false;
  const formats::Value* calls = formats::find(expect, "$calls");
  return calls == nullptr ||
         formats::toJsonLine(*calls).find("\"CICS ABEND\"") == std::string::npos;
}

/// The outputs that an answer leaves out, which are those that nothing has set.
std::vector<std::string> absentKeys(const formats::Object& answer,
                                    const analysis::Decision& decision, const Keys& keys) {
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

Keys::Keys(const formats::Suite& suite, const analysis::Decision& decision)
    : program_(*decision.program) {
  std::map<std::string_view, const Field*> byReference;
  for (const auto* fields : {&decision.interface.outputs, &decision.interface.inputs}) {
    for (const Field& field : *fields) {
      fields_.emplace(field.key, &field);
      byReference.emplace(field.reference, &field);
    }
  }
  // The configuration may have other aliases by now.
  for (const formats::FieldRecord& record : suite.fields) {
    const auto field = byReference.find(record.reference);
    if (field != byReference.end()) fields_[record.key] = field->second;
    references_.emplace(record.key, record.reference);
  }
}

std::optional<Field> Keys::find(const std::string& key) const {
  if (const auto field = fields_.find(key); field != fields_.end()) return *field->second;
  const auto recorded = references_.find(key);
  const std::string& name = recorded != references_.end() ? recorded->second : key;
  const auto found = program::findReference(program_, name);
  const auto* reference = std::get_if<program::Reference>(&found);
  if (reference == nullptr) return std::nullopt;
  const program::Item& item = program_.items[reference->item];
  if (reference->subscripts.size() != tablesOf(program_, reference->item).size())
    return std::nullopt;
  return Field{.key = name,
               .reference = name,
               .item = reference->item,
               .region = item.region,
               .offset = reference->offset,
               .size = program_.formats[item.format].size,
               .format = item.format};
}

Trial trialOf(const formats::Fixture& fixture, const Setting& setting) {
  const auto& [decision, areas, keys, codePage, isTarget] = setting;
  Trial trial;
  Stager(setting, trial).stage(fixture.given);
  if (codePage != nullptr && fixture.platform) {
    trial.reservation = "GnuCOBOL and the mainframe answer differently";
    if (!fixture.platform->reasons.empty()) {
      trial.reservation += ": " + join(fixture.platform->reasons, "; ");
    }
    // The values are the same, and GnuCOBOL can confirm those.
    if (fixture.platform->onlySpelling && fixture.restsOn.empty()) trial.reservation.clear();
    trial.expect = fixture.platform->expect;
    trial.unset = absentKeys(trial.expect, decision, keys);
    trial.knowsUnsetMembers = false;
    if (!fixture.platform->fires.empty()) trial.fires = fixture.platform->fires;
    return trial;
  }
  if (codePage != nullptr && expectsSystemAbend(fixture.expect)) {
    trial.reservation = "it expects an abend, which only a mainframe raises";
    return trial;
  }
  if (codePage != nullptr && !fixture.restsOn.empty()) {
    trial.reservation =
        "it rests on what only a mainframe can confirm: " + join(fixture.restsOn, "; ");
  }
  trial.expect = codePage != nullptr ? withEffectsInLatin1(decision, fixture.expect, *codePage)
                                     : fixture.expect;
  for (auto& [key, value] : trial.expect) {
    // A displayed line has no layout to tell its text from its numbers.
    if (key == "$display") value = *formats::find(fixture.expect, key);
    if (!key.starts_with('$')) value = inLatin1(*decision.program, keys.find(key), value, codePage);
  }
  if (trial.expect.empty()) trial.fault = "it expects nothing";
  trial.lineCodePage = codePage;
  trial.unset = fixture.unset;
  if (listsItsRules(fixture)) trial.fires = fixture.fires;
  trial.rule = fixture.rule;
  return trial;
}

std::optional<storage::Bytes> bytesOf(const formats::Value& value) {
  const auto* object = value.as<formats::Object>();
  const formats::Value* digits = object != nullptr ? formats::find(*object, "hex") : nullptr;
  if (digits == nullptr || digits->as<std::string>() == nullptr) return std::nullopt;
  return fromHex(*digits->as<std::string>());
}

}  // namespace cobeq::harness::gnucobol
