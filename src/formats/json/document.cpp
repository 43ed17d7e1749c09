#include "json/document.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "json/description.hpp"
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

const Object& membersOf(const Document& document, const Value& value) {
  const auto* members = value.as<Object>();
  if (members == nullptr) document.fail(value, "an object, in braces, must stand here");
  return *members;
}

}  // namespace

Record::Record(const Document& document, const Value& value)
    : document_(document), value_(value), members_(membersOf(document, value)) {}

std::string Record::text(std::string_view key) const {
  std::string words;
  if (const Value* value = find(key)) readPlain({document_, *value, {.name = key}}, words);
  return words;
}

void Record::checkUnique(std::string_view key, std::set<std::string>& seen) const {
  const std::string name = text(key);
  if (name.empty()) fail(key, fmt::format("`{}` is empty", key));
  if (!seen.insert(name).second) {
    fail(key, fmt::format("the {} {} is used twice", key, toJsonLine(formats::text(name))));
  }
}

void Record::failWithout(std::string_view key, std::span<const std::string_view> known) const {
  std::vector<std::string> others;
  for (const auto& [other, value] : members_) {
    if (std::ranges::find(known, other) == known.end()) others.push_back(other);
  }
  const auto near = nearestName(key, others);
  fail(key, fmt::format("this object has no `{}`", key),
       near ? fmt::format("is `{}` meant to be `{}`?", *near, key) : "");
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

Document::Document(const std::filesystem::path& path, std::string_view key,
                   const std::function<void(const Record&)>& read)
    : file_(path.string()) {
  const auto readEntry = [&](const Value& entry) { read(Record(*this, entry)); };
  std::optional<Value> root = parseQuickly(readFile(path), {key, readEntry});
  if (!root) throw InputError({file_}, "the file must be read as a whole");
  root_ = *std::move(root);
}

Record Document::root() const {
  Record record(*this, root_);
  int version = 0;
  readKeys(record, {{required("formatVersion", version).within(1, INT32_MAX)}});
  if (version > formatVersion) {
    record.fail("formatVersion",
                fmt::format("the file has format {}, and this cobeq reads format {}", version,
                            formatVersion),
                "use the newer cobeq that wrote it");
  }
  return record;
}

void Document::fail(const Value& at, std::string message, std::string advice) const {
  if (json_.empty()) throw InputError({file_}, std::move(message));
  size_t ordinal = 0;
  countUpTo(root_, at, ordinal);
  if (advice.empty()) advice = remedy_;
  throw InputError(
      Diagnostics{errorAtValue(json_, file_, ordinal, std::move(message), std::move(advice))});
}

Value withSeal(Value whole) {
  std::string line;
  appendSorted(line, whole);
  std::get<Object>(whole.data).emplace_back("seal", text(shortHashOfLine(line)));
  return whole;
}

bool matchesSeal(const Record& root) {
  std::string line;
  appendSorted(line, root.members(), "seal");
  return root.text("seal") == shortHashOfLine(line);
}

}  // namespace cobeq::formats
