// Building a JSON object member by member, from plain data.
#pragma once

#include <concepts>
#include <functional>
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

}  // namespace cobeq::formats
