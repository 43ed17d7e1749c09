#include "cobeq/target/mappings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/target/compare.hpp"
#include "iso_dates.hpp"

namespace cobeq::target {
namespace {

using formats::FieldRecord;
using formats::List;
using formats::NormalisationKind;
using formats::Object;
using formats::Value;

bool holdsNumber(const FieldRecord& field) { return field.kind == formats::FieldKind::Number; }

/// A value of the field, from the way that the configuration spells it.
Value valueOfField(const FieldRecord& field, const std::string& spelling) {
  if (!holdsNumber(field)) return formats::text(spelling);
  const Decimal number = Decimal::parse(spelling).value_or(Decimal());
  return {formats::Number{number.toString()}};
}

bool isSameValue(const FieldRecord& field, const Value& one, const Value& other) {
  if (holdsNumber(field)) return decimalOf(one) && decimalOf(one) == decimalOf(other);
  const auto* first = one.as<std::string>();
  const auto* second = other.as<std::string>();
  return first && second && trimTrailingSpaces(*first) == trimTrailingSpaces(*second);
}

/// Empty if the value is neither text nor a whole number without a sign.
std::string charactersOfPart(const FieldRecord& field, const Value& value, size_t width) {
  if (!holdsNumber(field)) {
    const auto* text = value.as<std::string>();
    return text ? std::string(trimTrailingSpaces(*text)) : "";
  }
  const auto number = decimalOf(value);
  const std::string digits = number ? number->trimmed().toString() : "-";
  return allDigits(digits) ? fmt::format("{:0>{}}", digits, width) : "";
}

/// What the mapping makes of the fields' values; nothing if it has no form for them.
std::optional<Value> imageOf(const MappedKey& key, const List& values) {
  const formats::Normalisation& form = *key.form;
  if (form.kind != NormalisationKind::IsoDate) {
    for (const auto& [code, image] : form.values) {
      if (isSameValue(key.fields[0], values[0], formats::text(code))) return image;
    }
    return values[0] == Value() ? std::nullopt : form.other;
  }
  std::string date;
  for (size_t at = 0; at < values.size(); ++at) {
    const std::string part = charactersOfPart(key.fields[at], values[at], form.parts[at].size());
    if (part.size() != form.parts[at].size()) return std::nullopt;
    date += part;
  }
  const auto iso = isoOfDate(date, join(form.parts, ""), form.firstYear);
  return iso ? std::optional(formats::text(*iso)) : std::nullopt;
}

/// The fields' values that have this image, if there are such.
std::optional<List> preimageOf(const MappedKey& key, const Value& image) {
  const formats::Normalisation& form = *key.form;
  if (form.kind != NormalisationKind::IsoDate) {
    const auto found = std::ranges::find(form.values, image, &Object::value_type::second);
    if (found == form.values.end()) return std::nullopt;
    return List{valueOfField(key.fields[0], found->first)};
  }
  const auto* iso = image.as<std::string>();
  const auto date = iso ? dateOfIso(*iso, join(form.parts, ""), form.firstYear) : std::nullopt;
  if (!date) return std::nullopt;
  List values;
  for (size_t at = 0, start = 0; at < form.parts.size(); start += form.parts[at++].size())
    values.push_back(valueOfField(key.fields[at], date->substr(start, form.parts[at].size())));
  return values;
}

Value markedUnmapped(const Value& value) { return {Object{{"unmapped", value}}}; }

MappedValue mappedValueOf(const MappedKey& key, const List& values) {
  bool isDefault = !key.defaults.empty();
  for (size_t at = 0; at < values.size() && isDefault; ++at)
    isDefault = isSameValue(key.fields[at], values[at], key.defaults[at]);
  if (isDefault) return {&key};
  if (!key.form) return {&key, values[0]};
  if (auto image = imageOf(key, values)) {
    const bool isDate = key.form->kind == NormalisationKind::IsoDate;
    const bool isStray = isDate && !isCalendarDate(*image->as<std::string>());
    return {&key, std::move(image), isStray};
  }
  const Value plain = values.size() == 1 ? values[0] : Value{values};
  // As it is, the service would take it for another value.
  return {&key, preimageOf(key, plain) ? markedUnmapped(plain) : plain, plain != Value()};
}

List fieldValuesOf(const MappedKey& key, const Value& answered) {
  if (!key.form) return {answered};
  if (auto values = preimageOf(key, answered)) return *std::move(values);
  const List* list = answered.as<List>();
  List plain = key.fields.size() > 1 && list ? *list : List{answered};
  if (plain.size() == key.fields.size() && !imageOf(key, plain)) return plain;
  plain.assign(key.fields.size(), markedUnmapped(answered));
  return plain;
}

/// Is handed the start of the members' names, as `TRAN-FILE.`; that is empty at the top.
using VisitMembers = std::function<void(const std::string& owner, Object& members)>;

void visitRecord(const std::string& name, Value& record, const VisitMembers& visit) {
  auto* members = std::get_if<Object>(&record.data);
  if (!members || formats::hexDigitsOf(record)) return;
  for (auto& [key, member] : *members) visitRecord(fmt::format("{}.{}", name, key), member, visit);
  visit(name + ".", *members);
}

/// The top of a `given` or an answer, and each of its records, replies and calls.
void visitObjects(Object& whole, const VisitMembers& visit) {
  const auto entriesOf = [](Value& value) {
    auto* list = std::get_if<List>(&value.data);
    return list ? std::span(*list) : std::span<Value>();
  };
  for (auto& [key, value] : whole) {
    auto* lists = std::get_if<Object>(&value.data);
    if (lists && isOneOf(key, "$files $tables $written $replies")) {
      for (auto& [name, list] : *lists) {
        for (Value& record : entriesOf(list)) visitRecord(name, record, visit);
      }
    }
    for (Value& entry : entriesOf(value)) {
      auto* members = std::get_if<Object>(&entry.data);
      if (members && key == "$before") visitObjects(*members, visit);
      if (key == "$calls")
        visitRecord(std::string(memberAs<std::string>(entry, "call")), entry, visit);
    }
  }
  visit("", whole);
}

bool belongsTo(const MappedKey& key, const std::string& owner) {
  return key.isInRecord != owner.empty() && key.key.starts_with(owner);
}

/// Takes the members that the key or its fields name out, and puts `others` where the first was.
void replaceMembers(Object& members, const MappedKey& key, size_t start, Object others) {
  const auto isNamed = [&](const Object::value_type& member) {
    const auto names = [&](std::string_view name) { return name.substr(start) == member.first; };
    return names(key.key) || std::ranges::any_of(key.fields, names, &FieldRecord::key);
  };
  const auto place = std::ranges::find_if(members, isNamed) - members.begin();
  std::erase_if(members, isNamed);
  members.insert(members.begin() + place, std::make_move_iterator(others.begin()),
                 std::make_move_iterator(others.end()));
}

}  // namespace

Mappings::Mappings(const formats::Suite& suite) {
  if (std::ranges::none_of(suite.normalisations, formats::isMapping, &formats::Normalisation::kind))
    return;
  std::map<std::string_view, std::pair<const FieldRecord*, bool>> described;
  for (const auto* fields : {&suite.fields, &suite.recordFields}) {
    for (const FieldRecord& field : *fields)
      described.try_emplace(field.key, &field, fields == &suite.recordFields);
  }
  std::map<std::string_view, size_t> keyOfField;
  const auto add = [&](std::span<const std::string> names, const std::string& key) -> MappedKey& {
    MappedKey& one = keys_.emplace_back(MappedKey{key});
    for (const std::string& name : names) {
      const auto [field, isInRecord] = described[name];
      one.fields.push_back(field ? *field : FieldRecord{name});
      one.isInRecord = isInRecord;
      keyOfField[name] = keys_.size() - 1;
    }
    return one;
  };
  std::map<std::string_view, const std::string*> defaults;
  for (const formats::Normalisation& one : suite.normalisations) {
    const size_t count = std::max<size_t>(one.parts.size(), 1);
    for (size_t at = 0; formats::isMapping(one.kind) && at < one.fields.size(); at += count) {
      if (one.kind == NormalisationKind::Default) {
        defaults[one.fields[at]] = &one.value;
      } else {
        add({&one.fields[at], count}, one.key.empty() ? one.fields[at] : one.key.at(at / count))
            .form = &one;
      }
    }
  }
  for (const formats::Normalisation& one : suite.normalisations) {
    for (const std::string& name : one.fields) {
      if (one.kind == NormalisationKind::Default && !keyOfField.contains(name))
        add({&name, 1}, name);
    }
  }
  for (MappedKey& key : keys_) {
    for (const FieldRecord& field : key.fields) {
      if (const auto found = defaults.find(field.key); found != defaults.end())
        key.defaults.push_back(valueOfField(field, *found->second));
    }
    if (key.defaults.size() != key.fields.size()) key.defaults.clear();
  }
}

Object Mappings::translated(Object values, bool isGiven, std::vector<MappedValue>& seen) const {
  if (keys_.empty()) return values;
  visitObjects(values, [&](const std::string& owner, Object& members) {
    for (const MappedKey& key : keys_) {
      if (!belongsTo(key, owner)) continue;
      List own;
      size_t present = 0;
      for (const FieldRecord& field : key.fields) {
        const Value* value = formats::find(members, field.key.substr(owner.size()));
        own.push_back(value ? *value : valueOfField(field, ""));
        present += value ? 1 : 0;
      }
      // An input that `given` leaves out is zero or spaces, which the service must be told.
      const bool isImplied = isGiven && owner.empty() && key.fields[0].isInput &&
                             (present != 0 || !key.defaults.empty());
      if (present != own.size() && !isImplied) continue;
      const MappedValue& mapped = seen.emplace_back(mappedValueOf(key, own));
      replaceMembers(
          members, key, owner.size(),
          mapped.value ? Object{{key.key.substr(owner.size()), *mapped.value}} : Object());
    }
  });
  return values;
}

Object Mappings::toService(const Object& given) const {
  std::vector<MappedValue> seen;
  return translated(given, true, seen);
}

Object Mappings::expectedOfService(const Object& expect) const {
  std::vector<MappedValue> seen;
  return translated(expect, false, seen);
}

std::vector<MappedValue> Mappings::valuesIn(const Object& values) const {
  std::vector<MappedValue> seen;
  if (!keys_.empty()) translated(values, false, seen);
  return seen;
}

Object Mappings::fromService(Object answer) const {
  if (keys_.empty()) return answer;
  visitObjects(answer, [&](const std::string& owner, Object& members) {
    for (const MappedKey& key : keys_) {
      if (!belongsTo(key, owner)) continue;
      const auto memberOf = [&](const std::string& name) {
        return formats::find(members, name.substr(owner.size()));
      };
      const Value* answered = memberOf(key.key);
      // A date that is answered in parts is missing, and is not left out.
      const bool isLeftOut = answered
                                 ? *answered == Value()
                                 : std::ranges::none_of(key.fields, memberOf, &FieldRecord::key);
      List values = isLeftOut ? key.defaults : List();
      if (values.empty() && answered) values = fieldValuesOf(key, *answered);
      Object fields;
      for (size_t at = 0; at < values.size(); ++at)
        fields.emplace_back(key.fields[at].key.substr(owner.size()), std::move(values[at]));
      replaceMembers(members, key, owner.size(), std::move(fields));
    }
  });
  return answer;
}

Answer Mappings::fromService(Answer answer) const {
  if (auto* members = std::get_if<Object>(&answer)) *members = fromService(std::move(*members));
  return answer;
}

Object Mappings::fromCells(Object cells) const {
  for (const MappedKey& key : keys_) {
    const auto cell = std::ranges::find(cells, key.key, &Object::value_type::first);
    if (cell == cells.end() || !cell->second.as<std::string>() || !key.form) continue;
    const std::string word = lowerCase(trim(*cell->second.as<std::string>()));
    if (word.empty() && !key.defaults.empty()) cell->second = Value();
    if (key.form->kind == NormalisationKind::Boolean && (word == "true" || word == "false"))
      cell->second = Value{word == "true"};
  }
  return fromService(std::move(cells));
}

std::vector<std::string> notesOnStrayValues(const formats::Suite& suite) {
  const Mappings mappings(suite);
  std::vector<std::string> ids;
  std::vector<std::string> keys;
  for (const formats::Fixture& fixture : suite.fixtures) {
    for (const Object* values : {&fixture.given, &fixture.expect}) {
      for (const MappedValue& one : mappings.valuesIn(*values)) {
        if (!one.isStray) continue;
        if (ids.empty() || ids.back() != fixture.id) ids.push_back(fixture.id);
        if (std::ranges::count(keys, one.key->key) == 0) keys.push_back(one.key->key);
      }
    }
  }
  if (ids.empty()) return {};
  return {
      fmt::format("In {} ({}), a value is no date, or is not listed in its mapping: {}. The "
                  "service was held to those values too.",
                  counted(ids.size(), "fixture"), fewOf(ids), fewOf(keys))};
}

}  // namespace cobeq::target
