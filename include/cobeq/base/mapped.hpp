// A function of each element of a range.
#pragma once

#include <functional>
#include <type_traits>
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

}  // namespace cobeq
