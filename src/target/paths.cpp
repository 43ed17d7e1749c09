#include "paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/suite/terms.hpp"

namespace cobeq::target {
namespace {

using suite::PathStep;

std::vector<PathStep> stepsOrName(const std::string& path) {
  return suite::stepsOf(path).value_or(std::vector<PathStep>{path});
}

/// Makes the child if it is not there. Null if `parent` is already something else.
suite::Value* placeUnder(suite::Value& parent, const PathStep& step) {
  const auto* name = std::get_if<std::string>(&step);
  if (parent.as<std::monostate>())
    parent = name ? suite::Value{suite::Object()} : suite::Value{suite::List()};
  if (auto* object = std::get_if<suite::Object>(&parent.data); object && name) {
    const auto found = std::ranges::find(*object, *name, &suite::Object::value_type::first);
    return found == object->end() ? &object->emplace_back(*name, suite::Value()).second
                                  : &found->second;
  }
  auto* list = std::get_if<suite::List>(&parent.data);
  if (!list || name) return nullptr;
  const size_t position = std::get<size_t>(step);
  list->resize(std::max(list->size(), position + 1));
  return &(*list)[position];
}

const suite::Value* valueUnder(const suite::Value& parent, const PathStep& step) {
  if (const auto* name = std::get_if<std::string>(&step)) {
    const auto* object = parent.as<suite::Object>();
    return object ? suite::find(*object, *name) : nullptr;
  }
  const auto* list = parent.as<suite::List>();
  return list && std::get<size_t>(step) < list->size() ? &(*list)[std::get<size_t>(step)] : nullptr;
}

}  // namespace

suite::Object requestOf(const suite::Object& given, const suite::KeyPaths& paths) {
  if (paths.empty()) return given;
  const std::map<std::string, std::string> pathOfKey(paths.begin(), paths.end());
  suite::Value request{suite::Object()};
  for (const auto& [key, value] : given) {
    const auto path = pathOfKey.find(key);
    suite::Value* place = &request;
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
  return std::get<suite::Object>(std::move(request.data));
}

suite::Object answerOf(const suite::Object& response, const suite::KeyPaths& paths) {
  suite::Object answer = response;
  if (paths.empty()) return answer;
  const std::map<std::string, std::string> pathOfKey(paths.begin(), paths.end());
  std::erase_if(answer, [&](const auto& member) { return pathOfKey.contains(member.first); });
  const suite::Value whole{response};
  for (const auto& [key, path] : paths) {
    const suite::Value* value = &whole;
    for (const PathStep& step : stepsOrName(path)) {
      if (value) value = valueUnder(*value, step);
    }
    if (value) answer.emplace_back(key, *value);
  }
  return answer;
}

}  // namespace cobeq::target
