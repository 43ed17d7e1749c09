#include "paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/formats/normalisations.hpp"

namespace cobeq::target {
namespace {

using formats::PathStep;

std::vector<PathStep> stepsOrName(const std::string& path) {
  return formats::stepsOf(path).value_or(std::vector<PathStep>{path});
}

/// Makes the child if it is not there. Null if `parent` is already something else.
formats::Value* placeUnder(formats::Value& parent, const PathStep& step) {
  const auto* name = std::get_if<std::string>(&step);
  if (parent.as<std::monostate>())
    parent = name ? formats::Value{formats::Object()} : formats::Value{formats::List()};
  if (auto* object = std::get_if<formats::Object>(&parent.data); object && name) {
    const auto found = std::ranges::find(*object, *name, &formats::Object::value_type::first);
    return found == object->end() ? &object->emplace_back(*name, formats::Value()).second
                                  : &found->second;
  }
  auto* list = std::get_if<formats::List>(&parent.data);
  if (!list || name) return nullptr;
  const size_t position = std::get<size_t>(step);
  list->resize(std::max(list->size(), position + 1));
  return &(*list)[position];
}

const formats::Value* valueUnder(const formats::Value& parent, const PathStep& step) {
  if (const auto* name = std::get_if<std::string>(&step)) return parent.member(*name);
  const auto* list = parent.as<formats::List>();
  return list && std::get<size_t>(step) < list->size() ? &(*list)[std::get<size_t>(step)] : nullptr;
}

}  // namespace

formats::Object requestOf(const formats::Object& given, const formats::KeyPaths& paths) {
  if (paths.empty()) return given;
  const std::map<std::string, std::string> pathOfKey(paths.begin(), paths.end());
  formats::Value request{formats::Object()};
  for (const auto& [key, value] : given) {
    const auto path = pathOfKey.find(key);
    formats::Value* place = &request;
    for (const PathStep& step :
         path == pathOfKey.end() ? std::vector<PathStep>{key} : stepsOrName(path->second)) {
      if (place) place = placeUnder(*place, step);
    }
    if (!place || !place->as<std::monostate>()) {
      throw InputError({},
                       fmt::format("the place of `{}` in the request is taken by another key", key),
                       "give each input a place of its own under [decision.request]");
    }
    *place = value;
  }
  return std::get<formats::Object>(std::move(request.data));
}

formats::Object answerOf(const formats::Object& response, const formats::KeyPaths& paths) {
  formats::Object answer = response;
  if (paths.empty()) return answer;
  const std::map<std::string, std::string> pathOfKey(paths.begin(), paths.end());
  std::erase_if(answer, [&](const auto& member) { return pathOfKey.contains(member.first); });
  const formats::Value whole{response};
  for (const auto& [key, path] : paths) {
    const formats::Value* value = &whole;
    for (const PathStep& step : stepsOrName(path)) {
      if (value) value = valueUnder(*value, step);
    }
    if (value) answer.emplace_back(key, *value);
  }
  return answer;
}

}  // namespace cobeq::target
