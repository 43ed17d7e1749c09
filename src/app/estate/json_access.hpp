// Members of the JSON that this room wrote itself. One that is absent reads as empty.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/base/mapped.hpp"
#include "cobeq/formats/members.hpp"

namespace cobeq::estate {

template <class T>
const T& contentOf(const formats::Value* value) {
  static const T empty;
  const T* content = value == nullptr ? nullptr : value->as<T>();
  return content == nullptr ? empty : *content;
}

inline int64_t countOf(const formats::Object& object, std::string_view key) {
  const std::string& digits = formats::memberAs<formats::Number>(object, key).text;
  return digits.empty() ? 0 : std::stoll(digits);
}

inline std::vector<std::string> textsOf(const formats::Object& object, std::string_view key) {
  return mapped(formats::memberAs<formats::List>(object, key),
                [](const formats::Value& one) { return contentOf<std::string>(&one); });
}

}  // namespace cobeq::estate
