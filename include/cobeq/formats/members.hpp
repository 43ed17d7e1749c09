// Building a JSON object member by member from plain data, and reading its members.
#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/formats/value.hpp"

namespace cobeq::formats {

Value asValue(Value value);
Value asValue(Object members);
Value asValue(std::string_view words);
Value asValue(const std::string& words);
Value asValue(const char* words);
Value asValue(bool truth);

template <std::integral T>
Value asValue(T count) {
  return number(static_cast<int64_t>(count));
}

/// The list of what `convert`, which may be a pointer to a member, makes of each.
template <class Range, class Convert = std::identity>
Value listOf(const Range& all, Convert convert = {}) {
  List list;
  list.reserve(all.size());
  for (const auto& one : all) list.push_back(asValue(std::invoke(convert, one)));
  return {std::move(list)};
}

template <class T>
Value asValue(const std::vector<T>& all) {
  return listOf(all);
}

class Members {
 public:
  template <class T>
  Members& add(std::string_view key, T&& value) {
    return put(key, asValue(std::forward<T>(value)), true);
  }
  /// Leaves out an empty string, list or object, a 0 and a false.
  template <class T>
  Members& addIfAny(std::string_view key, T&& value) {
    return put(key, asValue(std::forward<T>(value)), false);
  }
  Object take() { return std::move(members_); }

 private:
  Members& put(std::string_view key, Value value, bool evenIfEmpty);

  Object members_;
};

/// Null unless the object has such a member, of that type.
template <class T>
const T* findAs(const Object& object, std::string_view key) {
  const Value* member = find(object, key);
  return member != nullptr ? member->as<T>() : nullptr;
}

/// The member, if there is one of that type; else an empty one.
template <class T>
const T& memberAs(const Object& object, std::string_view key) {
  static const T none;
  const T* member = findAs<T>(object, key);
  return member != nullptr ? *member : none;
}

/// A value that is no object has no members.
template <class T>
const T& memberAs(const Value& value, std::string_view key) {
  static const T none;
  const Value* member = value.member(key);
  return member != nullptr && member->as<T>() != nullptr ? *member->as<T>() : none;
}

/// The bytes of a `{"hex": "..."}`.
std::optional<std::string> bytesOf(const Value& value);
/// The text of a number or a string; else null.
const std::string* spellingOf(const Value& value);

}  // namespace cobeq::formats
