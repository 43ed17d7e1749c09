// JSON values whose numbers keep their text, so that none ever passes through a double.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "cobeq/base/diagnostic.hpp"

namespace cobeq::formats {

struct Value;
using List = std::vector<Value>;
/// Members in the order in which they are written. `given` and `expect` are Objects.
using Object = std::vector<std::pair<std::string, Value>>;

/// A JSON number as written: `12`, `12.0`, `1.2e1`.
struct Number {
  std::string text;
  bool operator==(const Number&) const = default;
};

struct Value {
  /// Strings are UTF-8. Without the braces, clang 14 needs an Object's members before it has them.
  std::variant<std::monostate, bool, Number, std::string, List, Object> data{};

  template <class T>
  const T* as() const {
    return std::get_if<T>(&data);
  }
  /// Null unless it is an Object with such a member.
  const Value* member(std::string_view key) const;
  bool operator==(const Value& other) const;
};

Value number(int64_t value);
Value text(std::string value);
/// `{"hex": "..."}`, for bytes that are no valid value of their field.
Value hex(std::string_view bytes);
/// Null unless it is such an object.
const std::string* hexDigitsOf(const Value& value);

const Value* find(const Object& object, std::string_view key);
/// Returns whether it had such a member.
bool removeKey(Object& object, std::string_view key);

/// Throws an InputError with the place in `file` if `json` is not one JSON value.
Value parseJson(std::string_view json, const std::string& file);
/// A value for each line that is not empty. Throws likewise, and past 64 MiB.
std::vector<std::pair<Value, Position>> readJsonLines(const std::filesystem::path& path);
/// On one line, without a line end.
std::string toJsonLine(const Value& value);
/// Indented for a person and a diff, with a final line end.
std::string toJsonFile(const Value& value);

/// The same whatever the order of keys.
std::string shortHashOf(Value value);

/// The words that files have for an enum's values, in their order. `namesOf(T)` gives them.
using Names = std::span<const std::string_view>;

template <class T>
auto nameOf(T value) -> typename decltype(namesOf(value))::value_type {
  return namesOf(value)[static_cast<size_t>(value)];
}

}  // namespace cobeq::formats
