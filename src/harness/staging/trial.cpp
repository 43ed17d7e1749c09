#include "staging/trial.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/storage/dialect.hpp"

namespace cobeq::harness {
namespace {

/// What is left off the end is zero, since a run-time would leave it running. Empty for no time.
std::string wholeClock(const formats::Value& value) {
  std::string clock = "0000-00-00T00:00:00.00";
  const auto* text = value.as<std::string>();
  if (text == nullptr || text->size() < clock.find('T') || text->size() > clock.size()) return "";
  for (size_t at = 0; at < text->size(); ++at) {
    const char written = (*text)[at] == ' ' ? 'T' : (*text)[at];
    if (clock[at] == '0' ? !isDigit(written) : written != clock[at]) return "";
    clock[at] = written;
  }
  return clock;
}

void putInLatin1(formats::Value& value, const analysis::Field& field, const Setting& setting) {
  const std::optional<storage::Bytes> bytes = bytesOf(value);
  if (bytes && setting.foreignPage &&
      setting.program.formats[field.format].usage == storage::Usage::Display) {
    value = formats::hex(storage::toLatin1(*setting.foreignPage, *bytes));
  }
}

/// Puts a trial's `given` into the terms of one decision, and makes its calls.
class Stager {
 public:
  Stager(const Setting& setting, Trial& trial) : setting_(setting), trial_(trial) {}

  void stage() {
    if (setting_.isTarget) setUnusedAside();
    for (auto& [key, value] : trial_.given) {
      if (key != "$before") continue;
      auto* earlier = std::get_if<formats::List>(&value.data);
      if (earlier == nullptr) return refuse("$before is no list");
      for (formats::Value& call : *earlier) {
        auto* object = std::get_if<formats::Object>(&call.data);
        if (object == nullptr || formats::find(*object, "$before") != nullptr) {
          return refuse("each call of $before must be an object without a $before");
        }
        addCall(*object);
      }
    }
    addCall(trial_.given);
    if (trial_.refusal.empty()) shareWithEarlierCalls();
  }

 private:
  void setUnusedAside() {
    const auto isUnused = [&](const auto& list) {
      const auto isIt = [&](const formats::TableRecord& table) { return table.name == list.first; };
      return std::ranges::any_of(setting_.suite.tables, isIt) &&
             std::ranges::none_of(setting_.decision.ports->tables, isIt, &analysis::Table::record);
    };
    for (auto& [key, value] : trial_.given) {
      auto* lists = std::get_if<formats::Object>(&value.data);
      if (lists == nullptr || !isOneOf(key, "$files $tables")) continue;
      trial_.stored.emplace_back(key, value);
      std::erase_if(*lists, isUnused);
    }
  }

  void shareWithEarlierCalls() {
    Call& last = trial_.calls.back();
    for (Call& call : std::span(trial_.calls).first(trial_.calls.size() - 1)) {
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

  void refuse(const std::string& why) { trial_.refusal = "its `given` cannot be used: " + why; }

  void addCall(formats::Object& given) {
    Call& call = trial_.calls.emplace_back();
    for (auto& [key, value] : given) {
      if (key == "$clock") {
        call.clock = wholeClock(value);
        if (call.clock.empty()) trial_.refusal = "$clock is not like 2024-02-29T23:59:58.12";
      } else if (!key.starts_with('$')) {
        addField(key, value, call);
      } else if (!isOneOf(key, "$files $tables $replies $before")) {
        refuse("cobeq knows no " + key);
      }
    }
    auto assignments = analysis::assignmentsOf(setting_.decision, given);
    if (const auto* error = std::get_if<analysis::FieldError>(&assignments)) {
      return refuse(error->message);
    }
    for (analysis::Assignment& one : std::get<0>(assignments)) {
      if (setting_.areas.holding(one.region, one.offset, one.bytes.size()) == nullptr) {
        trial_.refusal = "the driver cannot fill " + setting_.program.regions[one.region].name;
      }
      call.assignments.push_back(std::move(one));
    }
    auto staged = analysis::stagedOf(setting_.decision, given);
    if (const auto* error = std::get_if<analysis::FieldError>(&staged)) {
      return refuse(error->message);
    }
    call.staged = std::get<analysis::Staged>(std::move(staged));
  }

  void addField(std::string& key, formats::Value& value, Call& call) const {
    const std::optional<analysis::Field> field = setting_.fieldOf(key);
    if (!field) return;
    key = field->key;
    putInLatin1(value, *field, setting_);
    if (!setting_.isTarget) return;
    // Another version may leave alone a field that the suite expects back as it was given.
    auto bytes = encode(setting_.program, *field, value);
    auto* held = std::get_if<storage::Bytes>(&bytes);
    if (held != nullptr && setting_.areas.holding(field->region, field->offset, held->size())) {
      call.assignments.push_back({field->region, field->offset, std::move(*held)});
    }
  }

  const Setting& setting_;
  Trial& trial_;
};

/// The outputs that an answer leaves out, which are those that nothing has set.
std::vector<std::string> absentKeys(const formats::Object& answer, const Setting& setting) {
  std::set<std::string> present;
  for (const auto& [key, value] : answer) {
    if (const auto field = setting.fieldOf(key)) present.insert(field->key);
  }
  std::vector<std::string> absent;
  for (const analysis::Field& output : setting.decision.interface.outputs) {
    if (!present.contains(output.key)) absent.push_back(output.key);
  }
  return absent;
}

/// What GnuCOBOL must answer to a fixture that was written for a mainframe.
void expectOfGnuCobol(Trial& trial, const formats::Fixture& fixture, const Setting& setting,
                      const storage::CodePage& codePage) {
  // If only DISPLAY's spelling differs, GnuCOBOL can confirm the fixture's own values.
  const formats::Value* respelled =
      fixture.platform && fixture.platform->onlySpelling && fixture.restsOn.empty()
          ? formats::find(fixture.platform->expect, "$display")
          : nullptr;
  if (fixture.platform && respelled == nullptr) {
    trial.reservation = "GnuCOBOL and the mainframe answer differently";
    trial.expect = fixture.platform->expect;
    trial.unset = absentKeys(trial.expect, setting);
    trial.isKeptAnswer = true;
    return;
  }
  if (!fixture.restsOn.empty()) trial.reservation = restsOnMainframe;
  trial.expect = withEffectsInLatin1(setting.decision, fixture.expect, codePage);
  for (auto& [key, value] : trial.expect) {
    // A displayed line has no layout to tell its text from its numbers.
    if (key == "$display")
      value = *(respelled != nullptr ? respelled : formats::find(fixture.expect, key));
    if (const auto field = setting.fieldOf(key)) putInLatin1(value, *field, setting);
  }
}

}  // namespace

Setting::Setting(const formats::Suite& suite, const analysis::Decision& decision, Areas areas,
                 bool isTarget)
    : suite(suite),
      decision(decision),
      program(*decision.program),
      areas(std::move(areas)),
      isTarget(isTarget) {
  std::map<std::string_view, const analysis::Field*> byReference;
  for (const auto* fields : {&decision.interface.outputs, &decision.interface.inputs}) {
    for (const analysis::Field& field : *fields) {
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
  const formats::DialectRecord& dialect = suite.origin.dialect;
  if (dialect.name != "ibm" || program.dialect().isIbm()) return;
  foreignPage = storage::findCodePage(dialect.codePage);
  if (!foreignPage) {
    throw InputError({}, "the suite names an unknown code page, " + dialect.codePage,
                     "generate it again");
  }
}

std::optional<analysis::Field> Setting::fieldOf(const std::string& key) const {
  if (key.starts_with('$')) return std::nullopt;
  if (const auto field = fields_.find(key); field != fields_.end()) return *field->second;
  const auto recorded = references_.find(key);
  const std::string& name = recorded != references_.end() ? recorded->second : key;
  const auto found = program::findReference(program, name);
  const auto* reference = std::get_if<program::Reference>(&found);
  if (reference == nullptr ||
      reference->subscripts.size() != tablesOf(program, reference->item).size()) {
    return std::nullopt;
  }
  const program::Item& item = program.items[reference->item];
  return analysis::Field{.key = name,
                         .reference = name,
                         .item = reference->item,
                         .region = item.region,
                         .offset = reference->offset,
                         .size = program.formats[item.format].size,
                         .format = item.format};
}

const std::string* Setting::unwatchedKey(const formats::Object& expect) const {
  for (const auto& [key, value] : expect) {
    if (key.starts_with('$')) continue;
    const std::optional<analysis::Field> field = fieldOf(key);
    if (!field || !areas.holding(field->region, field->offset, field->size)) return &key;
  }
  return nullptr;
}

Trial trialOf(const formats::Fixture& fixture, const Setting& setting) {
  Trial trial{.given = fixture.given, .expect = fixture.expect, .unset = fixture.unset};
  if (setting.foreignPage) {
    trial.given = withEffectsInLatin1(setting.decision, fixture.given, *setting.foreignPage);
    expectOfGnuCobol(trial, fixture, setting, *setting.foreignPage);
  }
  Stager(setting, trial).stage();
  return trial;
}

}  // namespace cobeq::harness
