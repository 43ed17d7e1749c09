// Mapping values to others: each of a range by a function, or one by a short table.
#pragma once

#include <functional>
#include <initializer_list>
#include <type_traits>
#include <utility>
#include <vector>

namespace cobeq {

/// The results in order. `function` may be a pointer to a member.
template <class Range, class Function>
auto mapped(const Range& range, Function function) {
  std::vector<std::decay_t<std::invoke_result_t<Function&, decltype(*range.begin())>>> results;
  results.reserve(range.size());
  for (const auto& element : range) results.push_back(std::invoke(function, element));
  return results;
}

/// What `table` pairs with `key`, else `otherwise`.
template <class Key, class Value>
Value valueFor(Key key, std::initializer_list<std::pair<Key, Value>> table, Value otherwise) {
  for (const auto& [listed, value] : table) {
    if (listed == key) return value;
  }
  return otherwise;
}

}  // namespace cobeq
