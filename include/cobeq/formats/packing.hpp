// Plain data as JSON lists without keys, for what only the same build of cobeq reads back.
//
// A struct has `auto members() { return std::tie(...); }`.
#pragma once

#include <string>
#include <tuple>
#include <type_traits>

#include "cobeq/formats/members.hpp"

namespace cobeq::formats {

template <class T>
Value pack(const T& data) {
  if constexpr (std::is_same_v<T, std::string>) {
    return text(data);
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return number(static_cast<int64_t>(data));
  } else if constexpr (requires { data.begin(); }) {
    return listOf(data, pack<typename T::value_type>);
  } else {
    List list;
    std::apply([&](const auto&... member) { (list.push_back(pack(member)), ...); },
               const_cast<T&>(data).members());
    return {std::move(list)};
  }
}

/// `value` is one that `pack` has made of a T.
template <class T>
void unpack(const Value& value, T& data) {
  if constexpr (std::is_same_v<T, std::string>) {
    data = std::get<std::string>(value.data);
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    data = static_cast<T>(std::stoll(std::get<Number>(value.data).text));
  } else if constexpr (requires { data.begin(); }) {
    const auto& list = std::get<List>(value.data);
    if constexpr (requires { data.resize(0); }) data.resize(list.size());
    for (size_t at = 0; at < data.size(); ++at) unpack(list.at(at), data[at]);
  } else {
    const auto& list = std::get<List>(value.data);
    size_t at = 0;
    std::apply([&](auto&... member) { (unpack(list.at(at++), member), ...); }, data.members());
  }
}

}  // namespace cobeq::formats
