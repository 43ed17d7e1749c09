// JSON values whose numbers keep their text, so that none ever passes through a double.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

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
  bool operator==(const Value& other) const;
};

Value number(int64_t value);
Value text(std::string value);
/// `{"hex": "..."}`, for bytes that are no valid value of their field.
Value hex(std::string_view bytes);

const Value* find(const Object& object, std::string_view key);
/// Returns whether it had such a member.
bool removeKey(Object& object, std::string_view key);

/// Throws an InputError with the place in `file` if `json` is not one JSON value.
Value parseJson(std::string_view json, const std::string& file);
/// On one line, without a line end.
std::string toJsonLine(const Value& value);
/// Indented for a person and a diff, with a final line end.
std::string toJsonFile(const Value& value);

}  // namespace cobeq::formats
