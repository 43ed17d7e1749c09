#include "json/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "json/json.hpp"

namespace cobeq::formats {
namespace {

/// Counts the values that start before `wanted`. True once it is found.
bool countUpTo(const Value& value, const Value& wanted, size_t& ordinal) {
  if (&value == &wanted) return true;
  ++ordinal;
  const auto holdsIt = [&](const Value& child) { return countUpTo(child, wanted, ordinal); };
  if (const auto* list = value.as<List>()) return std::ranges::any_of(*list, holdsIt);
  const auto* object = value.as<Object>();
  return object && std::ranges::any_of(*object, holdsIt, &Object::value_type::second);
}

template <class T>
const T& as(const Document& document, const Value& value, std::string_view key,
            std::string_view kind) {
  const T* typed = value.as<T>();
  if (typed == nullptr) document.fail(value, fmt::format("`{}` must be {}", key, kind));
  return *typed;
}

const Object& membersOf(const Document& document, const Value& value) {
  const auto* members = value.as<Object>();
  if (members == nullptr) document.fail(value, "an object, in braces, must stand here");
  return *members;
}

}  // namespace

Record::Record(const Document& document, const Value& value)
    : document_(document), value_(value), members_(membersOf(document, value)) {}

const Record& Record::require(std::initializer_list<std::string_view> keys) const {
  for (const std::string_view key : keys) {
    if (find(key)) continue;
    std::vector<std::string> others;
    for (const auto& [other, value] : members_) {
      if (std::ranges::find(keys, other) == keys.end()) others.push_back(other);
    }
    const auto near = nearestName(key, others);
    fail(key, fmt::format("this object has no `{}`", key),
         near ? fmt::format("is `{}` meant to be `{}`?", *near, key) : "");
  }
  return *this;
}

std::string Record::text(std::string_view key, std::string_view otherwise) const {
  const Value* value = find(key);
  return value ? as<std::string>(document_, *value, key, "a string") : std::string(otherwise);
}

std::string Record::unique(std::string_view key, std::set<std::string>& seen) const {
  std::string name = require({key}).text(key);
  if (name.empty()) fail(key, fmt::format("`{}` is empty", key));
  if (!seen.insert(name).second) {
    fail(key, fmt::format("the {} {} is used twice", key, toJsonLine(formats::text(name))));
  }
  return name;
}

bool Record::flag(std::string_view key) const {
  const Value* value = find(key);
  return value && as<bool>(document_, *value, key, "true or false");
}

int Record::integerOf(const Value& value, std::string_view key, int minimum, int maximum) const {
  const std::string& digits = as<Number>(document_, value, key, "a whole number").text;
  const char* end = digits.data() + digits.size();
  int result = 0;
  const auto read = std::from_chars(digits.data(), end, result);
  if (read.ec != std::errc() || read.ptr != end || result < minimum || result > maximum) {
    document_.fail(value,
                   fmt::format("`{}` must be a whole number from {} to {}", key, minimum, maximum));
  }
  return result;
}

int Record::integer(std::string_view key, int minimum, int maximum, int otherwise) const {
  const Value* value = find(key);
  return value ? integerOf(*value, key, minimum, maximum) : otherwise;
}

size_t Record::choice(std::string_view key, std::span<const std::string_view> words) const {
  const auto found = std::ranges::find(words, std::string_view(require({key}).text(key)));
  if (found == words.end()) {
    const std::vector<std::string> all(words.begin(), words.end());
    fail(key, fmt::format("`{}` must be one of {}", key, join(all, ", ")));
  }
  return found - words.begin();
}

Object Record::object(std::string_view key) const {
  const Value* value = find(key);
  return value ? as<Object>(document_, *value, key, "an object") : Object();
}

std::span<const Value> Record::list(std::string_view key) const {
  const Value* value = find(key);
  if (value == nullptr) return {};
  return as<List>(document_, *value, key, "a list");
}

std::vector<std::string> Record::texts(std::string_view key) const {
  std::vector<std::string> all;
  for (const Value& value : list(key)) {
    all.push_back(as<std::string>(document_, value, key, "a list of strings"));
  }
  return all;
}

std::vector<uint32_t> Record::counts(std::string_view key) const {
  std::vector<uint32_t> all;
  for (const Value& value : list(key)) all.push_back(integerOf(value, key, 0, INT32_MAX));
  return all;
}

void Record::fail(std::string_view key, std::string message, std::string advice) const {
  const Value* value = find(key);
  document_.fail(value ? *value : value_, std::move(message), std::move(advice));
}

Document::Document(const std::filesystem::path& path, std::string remedy)
    : file_(path.string()), remedy_(std::move(remedy)), json_(readFile(path)) {
  if (trim(json_).empty()) throw InputError({file_}, "the file is empty", remedy_);
  root_ = parseJson(json_, file_);
}

Record Document::root() const {
  Record record(*this, root_);
  const int version = record.require({"formatVersion"}).integer("formatVersion", 1, INT32_MAX);
  if (version > formatVersion) {
    record.fail("formatVersion",
                fmt::format("the file has format {}, and this cobeq reads format {}", version,
                            formatVersion),
                "use the newer cobeq that wrote it");
  }
  return record;
}

void Document::fail(const Value& at, std::string message, std::string advice) const {
  size_t ordinal = 0;
  countUpTo(root_, at, ordinal);
  if (advice.empty()) advice = remedy_;
  throw InputError(
      Diagnostics{errorAtValue(json_, file_, ordinal, std::move(message), std::move(advice))});
}

}  // namespace cobeq::formats
