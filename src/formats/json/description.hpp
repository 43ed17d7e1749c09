// The one description of a stored struct, which its writer, its reader and its JSON Schema follow.
//
// A struct is described by `Description describe(T&)`, and an enum by `Names namesOf(T)`. Both
// stand in this namespace and outside any unnamed one, where the templates below can find them.
#pragma once

#include <functional>
#include <optional>
#include <type_traits>

#include "cobeq/formats/members.hpp"
#include "json/document.hpp"

namespace cobeq::formats {

struct Type;

enum class Presence : uint8_t {
  Required,  ///< Always written, and a file without it is refused.
  Always,    ///< Always written, and the schema requires it, but the reader can do without.
  Optional,  ///< Always written, but an older or hand-written file may lack it.
  IfAny,     ///< Left out if it is empty, 0, false or an optional without a value.
};

/// One key of an object. A member whose key is absent keeps its default.
struct Key {
  Presence presence = Presence::Optional;
  std::string_view name;
  std::string_view meaning;
  void* member = nullptr;
  const Type* type = nullptr;  ///< Null for a key that other code writes.
  std::string_view constraints;
  std::string_view identifier;
  const std::string* fallback = nullptr;
  int minimum = 0;
  int maximum = INT32_MAX;

  /// Adds the members of a JSON object to its schema. The reader does not check them.
  Key with(std::string_view json) const;
  Key within(int least, int most) const;
  /// Of a list: each entry has its own text, not empty, under this required key.
  Key uniqueBy(std::string_view key) const;
  /// Of a string: where it is absent, it is this earlier member. `ifAny` leaves it out if equal.
  Key orElse(const std::string& other) const;
};

struct Description {
  std::vector<Key> keys;
  /// Its name in the schema's `$defs`, which a recursive or shared struct needs.
  std::string_view name;
  /// Checks or completes what the keys have read.
  std::function<void(const Record&)> afterReading;
};

inline constexpr std::string_view isHash = R"({"$ref": "common.schema.json#/$defs/hash"})";
inline constexpr std::string_view isGiven = R"({"$ref": "common.schema.json#/$defs/given"})";
inline constexpr std::string_view isExpect = R"({"$ref": "common.schema.json#/$defs/expect"})";
inline constexpr std::string_view isPositive = R"({"minimum": 1})";

/// A value that is being read.
struct Place {
  const Document& document;
  const Value& value;
  const Key& key;
  bool isInList = false;

  [[noreturn]] void mustBe(std::string_view what) const;
  template <class T>
  const T& as(std::string_view what) const {
    if (!value.as<T>()) mustBe(what);
    return *value.as<T>();
  }
};

/// The `$defs` of the schema that is being made, and those that common.schema.json has.
struct Definitions {
  Object own;
  Object common;
};

/// As `Members::addIfAny` takes it.
bool isEmpty(const Value& value);
Object writeKeys(const Description& description);
void readKeys(const Record& record, const Description& description);
Object schemaOfKeys(const Description& description, Definitions& definitions);
/// Adds the members of the JSON object `json`, each in the place of one with its name.
void mergeInto(Object& schema, std::string_view json);

void readPlain(const Place& place, std::string& member);
void readPlain(const Place& place, bool& member);
void readPlain(const Place& place, int& member);
void readPlain(const Place& place, uint32_t& member);
void readPlain(const Place& place, uint64_t& member);
void readPlain(const Place& place, Value& member);
size_t readChoice(const Place& place, Names names);

/// How a C++ type is written, read and shown in a schema. This one is for described structs.
template <class T>
struct Codec {
  // A description only points at the members, and the writer changes none.
  static Value write(const T& whole) { return {writeKeys(describe(const_cast<T&>(whole)))}; }
  static void read(const Place& place, T& whole) {
    readKeys(Record(place.document, place.value), describe(whole));
  }
  static Object schema(Definitions& definitions) {
    T blank;
    return schemaOfKeys(describe(blank), definitions);
  }
};

template <class T>
concept Plain = std::is_integral_v<T> || std::is_same_v<T, std::string> || std::is_same_v<T, Value>;
template <class T>
concept Enumeration = std::is_enum_v<T>;

template <Plain T>
struct Codec<T> {
  static Value write(const T& member) { return asValue(member); }
  static void read(const Place& place, T& member) { readPlain(place, member); }
  static Object schema(Definitions& /*definitions*/) {
    if (std::is_same_v<T, Value>) return {};
    if (std::is_same_v<T, std::string>) return {{"type", text("string")}};
    if (std::is_same_v<T, bool>) return {{"type", text("boolean")}};
    return {{"type", text("integer")}, {"minimum", number(0)}};
  }
};

template <Enumeration T>
struct Codec<T> {
  static Value write(T member) { return asValue(nameOf(member)); }
  static void read(const Place& place, T& member) {
    member = static_cast<T>(readChoice(place, namesOf(member)));
  }
  static Object schema(Definitions& /*definitions*/) { return {{"enum", listOf(namesOf(T()))}}; }
};

template <class T>
struct Codec<std::vector<T>> {
  static Value write(const std::vector<T>& all) { return listOf(all, Codec<T>::write); }
  static void read(const Place& place, std::vector<T>& all) {
    const auto& list = place.as<List>("a list");
    all = std::vector<T>(list.size());
    std::set<std::string> seen;
    for (size_t i = 0; i < list.size(); ++i) {
      Codec<T>::read({place.document, list[i], place.key, true}, all[i]);
      if (place.key.identifier.empty()) continue;
      Record(place.document, list[i]).checkUnique(place.key.identifier, seen);
    }
  }
  static Object schema(Definitions& definitions) {
    return {{"type", text("array")}, {"items", {Codec<T>::schema(definitions)}}};
  }
};

/// An object whose keys are data.
template <class T>
struct Codec<std::vector<std::pair<std::string, T>>> {
  using Named = std::vector<std::pair<std::string, T>>;
  static Value write(const Named& all) {
    if constexpr (std::is_same_v<T, Value>) return {all};
    Object members;
    members.reserve(all.size());
    for (const auto& [name, one] : all) members.emplace_back(name, Codec<T>::write(one));
    return {std::move(members)};
  }
  static void read(const Place& place, Named& all) {
    if constexpr (std::is_same_v<T, Value>) {
      all = place.as<Object>("an object");
    } else {
      const Record record(place.document, place.value);
      for (const auto& [name, value] : record.members())
        Codec<T>::read({place.document, value, {.name = name}}, all.emplace_back(name, T()).second);
    }
  }
  static Object schema(Definitions& definitions) {
    return {{"type", text("object")}, {"additionalProperties", {Codec<T>::schema(definitions)}}};
  }
};

template <class T>
struct Codec<std::optional<T>> : Codec<T> {
  static Value write(const std::optional<T>& one) { return one ? Codec<T>::write(*one) : Value(); }
  static void read(const Place& place, std::optional<T>& one) {
    Codec<T>::read(place, one.emplace(T()));
  }
};

/// A Codec without its C++ type, so that keys of all types fit in one list.
struct Type {
  Value (*write)(const void* member);
  void (*read)(const Place& place);
  Object (*schema)(Definitions& definitions);
  bool (*hasValue)(const void* member) = nullptr;  ///< Only of an optional.
};

template <class T, class Chosen>
constexpr Type makeType() {
  Type type{[](const void* member) { return Chosen::write(*static_cast<const T*>(member)); },
            [](const Place& place) { Chosen::read(place, *static_cast<T*>(place.key.member)); },
            Chosen::schema};
  if constexpr (requires(T one) { one.has_value(); })
    type.hasValue = [](const void* member) { return static_cast<const T*>(member)->has_value(); };
  return type;
}
template <class T, class Chosen = Codec<T>>
inline constexpr Type typeOf = makeType<T, Chosen>();

template <class T>
Key required(std::string_view name, T& member, std::string_view meaning = {}) {
  return {Presence::Required, name, meaning, &member, &typeOf<T>};
}
template <class T>
Key always(std::string_view name, T& member, std::string_view meaning = {}) {
  return {Presence::Always, name, meaning, &member, &typeOf<T>};
}
template <class T>
Key optional(std::string_view name, T& member, std::string_view meaning = {}) {
  return {Presence::Optional, name, meaning, &member, &typeOf<T>};
}
template <class T>
Key ifAny(std::string_view name, T& member, std::string_view meaning = {}) {
  return {Presence::IfAny, name, meaning, &member, &typeOf<T>};
}
/// `key`, stored in another way than is usual for its member's type.
template <class T, class Chosen>
Key storedBy(Key key) {
  key.type = &typeOf<T, Chosen>;
  return key;
}

Key versionKey();
/// For the schema alone: `withSeal` writes it.
Key sealKey(Presence presence);

template <class T>
Value encode(const T& whole) {
  return Codec<T>::write(whole);
}
template <class T>
T decode(const Record& record) {
  T whole;
  readKeys(record, describe(whole));
  return whole;
}

}  // namespace cobeq::formats
