#include "json/description.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "cobeq/base/text.hpp"

namespace cobeq::formats {
namespace {

std::vector<std::string_view> keysFrom(const Description& description, Presence weakest) {
  std::vector<std::string_view> names;
  for (const Key& key : description.keys) {
    if (key.presence <= weakest) names.push_back(key.name);
  }
  return names;
}

Object schemaOfKey(const Key& key, Definitions& definitions) {
  Object schema;
  if (!key.meaning.empty()) schema.emplace_back("description", asValue(key.meaning));
  if (key.type && !key.constraints.starts_with(R"({"$ref")"))
    std::ranges::move(key.type->schema(definitions), std::back_inserter(schema));
  if (key.maximum != INT32_MAX)
    mergeInto(schema, fmt::format(R"({{"minimum": {}, "maximum": {}}})", key.minimum, key.maximum));
  mergeInto(schema, key.constraints);
  return schema;
}

Object schemaOfObject(const Description& description, Definitions& definitions) {
  Members properties;
  for (const Key& key : description.keys) properties.add(key.name, schemaOfKey(key, definitions));
  return Members()
      .add("type", "object")
      .addIfAny("required", keysFrom(description, Presence::Always))
      .add("additionalProperties", false)
      .add("properties", properties.take())
      .take();
}

template <class T>
Key changed(Key key, T Key::*part, T value) {
  key.*part = value;
  return key;
}

}  // namespace

Key Key::with(std::string_view json) const { return changed(*this, &Key::constraints, json); }
Key Key::uniqueBy(std::string_view key) const { return changed(*this, &Key::identifier, key); }
Key Key::orElse(const std::string& other) const { return changed(*this, &Key::fallback, &other); }
Key Key::within(int least, int most) const {
  return changed(changed(*this, &Key::minimum, least), &Key::maximum, most);
}

Key versionKey() {
  // Document::root has read it.
  static constexpr Type type{[](const void*) { return number(formatVersion); }, [](const Place&) {},
                             [](Definitions&) {
                               return Object(1, {"const", number(formatVersion)});
                             }};
  return {Presence::Always, "formatVersion", {}, nullptr, &type};
}

Key sealKey(Presence presence) {
  return Key{presence, "seal", "A hash of the rest of the file, which shows an edit."}.with(
      R"({"type": "string"})");
}

Object writeKeys(const Description& description) {
  Object members;
  members.reserve(description.keys.size());
  for (const Key& key : description.keys) {
    if (key.type == nullptr || (key.type->hasValue && !key.type->hasValue(key.member))) continue;
    Value value = key.type->write(key.member);
    if (key.presence == Presence::IfAny && !key.type->hasValue &&
        (isEmpty(value) || (key.fallback && *key.fallback == *value.as<std::string>())))
      continue;
    members.emplace_back(key.name, std::move(value));
  }
  return members;
}

void readKeys(const Record& record, const Description& description) {
  for (const Key& key : description.keys) {
    if (key.presence == Presence::Required && !record.find(key.name))
      record.failWithout(key.name, keysFrom(description, Presence::Required));
  }
  for (const Key& key : description.keys) {
    if (const Value* value = key.type ? record.find(key.name) : nullptr) {
      key.type->read({record.document(), *value, key});
    } else if (key.fallback) {
      *static_cast<std::string*>(key.member) = *key.fallback;
    }
  }
  if (description.afterReading) description.afterReading(record);
}

Object schemaOfKeys(const Description& description, Definitions& definitions) {
  const std::string_view name = description.name;
  if (name.empty()) return schemaOfObject(description, definitions);
  const bool isCommon = find(definitions.common, name) != nullptr;
  if (!isCommon && !find(definitions.own, name)) {
    // The name is entered first, since a recursive struct comes back to it.
    const size_t at = definitions.own.size();
    definitions.own.emplace_back(name, Value());
    Object schema = schemaOfObject(description, definitions);
    definitions.own[at].second = {std::move(schema)};
  }
  return {{"$ref", text(fmt::format("{}#/$defs/{}", isCommon ? "common.schema.json" : "", name))}};
}

void mergeInto(Object& schema, std::string_view json) {
  if (json.empty()) return;
  const Value more = parseJson(json, "a schema");
  for (const auto& member : *more.as<Object>()) {
    removeKey(schema, member.first);
    schema.push_back(member);
  }
}

void Place::mustBe(std::string_view what) const {
  document.fail(value, fmt::format("`{}` must be {}", key.name, what));
}

void readPlain(const Place& place, std::string& member) {
  member = place.as<std::string>(place.isInList ? "a list of strings" : "a string");
}

void readPlain(const Place& place, bool& member) { member = place.as<bool>("true or false"); }

void readPlain(const Place& place, int& member) {
  const auto whole = parseInteger<int>(place.as<Number>("a whole number").text);
  const Key& key = place.key;
  if (!whole || *whole < key.minimum || *whole > key.maximum)
    place.mustBe(fmt::format("a whole number from {} to {}", key.minimum, key.maximum));
  member = *whole;
}

void readPlain(const Place& place, uint32_t& member) {
  int count = 0;
  readPlain(place, count);
  member = count;
}

// Only sealed files have such counts, and the seal refuses whatever is no number here.
void readPlain(const Place& place, uint64_t& member) {
  if (const auto* digits = place.value.as<Number>())
    std::from_chars(digits->text.data(), digits->text.data() + digits->text.size(), member);
}

void readPlain(const Place& place, Value& member) { member = place.value; }

size_t readChoice(const Place& place, Names names) {
  const auto found = std::ranges::find(names, std::string_view(place.as<std::string>("a string")));
  if (found == names.end())
    place.mustBe("one of " + join(std::vector<std::string>(names.begin(), names.end()), ", "));
  return found - names.begin();
}

}  // namespace cobeq::formats
