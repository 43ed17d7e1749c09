#include "cobeq/replay/secrecy.hpp"

#include <algorithm>

#include "cobeq/base/csv.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::replay {
namespace {

using suite::List;
using suite::Object;
using suite::Value;

constexpr size_t shortestCopy = 4;

std::string bareNameOf(std::string_view name) {
  const std::string upper = upperCase(name);
  return upper.substr(
      0, std::min({upper.find_first_of("(["), upper.find(" OF "), upper.find(" IN ")}));
}

std::string_view spellingOf(const Value& value) {
  if (const auto* number = value.as<suite::Number>()) return number->text;
  const auto* text = value.as<std::string>();
  return text != nullptr ? trim(*text) : std::string_view();
}

/// A line of a file or of the screen has no fields by which its parts could be told.
bool isFreeText(std::string_view field) { return field == "$text" || field == "$error"; }

class Redaction {
 public:
  explicit Redaction(const Secrecy& secrecy) : secrecy_(secrecy) {}

  void hideCovered(Value& value, std::string_view field, bool isLine) {
    if (secrecy_.covers(field) || isFreeText(field) || (isLine && value.as<std::string>())) {
      if (spellingOf(value).size() >= shortestCopy) secrets_.emplace_back(spellingOf(value));
      value = suite::text("***");
    } else if (auto* list = std::get_if<List>(&value.data)) {
      for (Value& entry : *list) hideCovered(entry, "", true);
    } else if (auto* object = std::get_if<Object>(&value.data)) {
      for (auto& [key, member] : *object) hideCovered(member, key, false);
    }
  }

  void hideCopies(Value& value) const {
    if (auto* list = std::get_if<List>(&value.data)) {
      for (Value& entry : *list) hideCopies(entry);
    } else if (auto* object = std::get_if<Object>(&value.data)) {
      for (auto& [key, member] : *object) hideCopies(member);
    } else if (std::ranges::any_of(secrets_, [&](const std::string& secret) {
                 return spellingOf(value).find(secret) != std::string_view::npos;
               })) {
      value = suite::text("***");
    }
  }

 private:
  const Secrecy& secrecy_;
  std::vector<std::string> secrets_;
};

void eraseCovered(const Secrecy& secrecy, Value& value) {
  if (auto* list = std::get_if<List>(&value.data)) {
    for (Value& entry : *list) {
      if (entry.as<std::string>() != nullptr) entry = suite::text("");
      eraseCovered(secrecy, entry);
    }
  } else if (auto* object = std::get_if<Object>(&value.data)) {
    std::erase_if(*object, [&](const auto& member) {
      return secrecy.covers(member.first) || isFreeText(member.first);
    });
    for (auto& [key, member] : *object) eraseCovered(secrecy, member);
  }
}

}  // namespace

void Secrecy::add(std::string_view name) { names_.insert(plainHeading(bareNameOf(name))); }

bool Secrecy::addItems(const program::Program& program, std::string_view name) {
  const auto found = program.itemsByName.find(std::string(trim(bareNameOf(name))));
  if (found == program.itemsByName.end()) return false;
  for (const program::ItemId id : found->second) {
    const program::Item& own = program.items[id];
    for (const program::Item& item : program.items) {
      if (!item.name.empty() && item.region == own.region && item.offset < own.offset + own.size &&
          own.offset < item.offset + item.size)
        add(item.name);
    }
  }
  return true;
}

bool Secrecy::covers(std::string_view field) const {
  if (names_.empty()) return false;
  if (names_.contains(plainHeading(bareNameOf(field)))) return true;
  const size_t point = field.find('.');
  return point != std::string_view::npos &&
         (covers(field.substr(0, point)) || covers(field.substr(point + 1)));
}

Object Secrecy::without(Object given) const {
  if (names_.empty()) return given;
  Value whole{std::move(given)};
  eraseCovered(*this, whole);
  return std::get<Object>(std::move(whole.data));
}

suite::GroupExample Secrecy::redacted(suite::GroupExample example, std::string_view field) const {
  if (names_.empty()) return example;
  Redaction redaction(*this);
  Value given{std::move(example.given)};
  redaction.hideCovered(given, "", false);
  const bool isLine = field.ends_with(']') || field.ends_with("$text");
  for (std::optional<Value>* side : {&example.expected, &example.actual}) {
    if (*side) redaction.hideCovered(**side, field, isLine);
  }
  for (std::optional<Value>* side : {&example.expected, &example.actual}) {
    if (*side) redaction.hideCopies(**side);
  }
  redaction.hideCopies(given);
  example.given = std::get<Object>(std::move(given.data));
  example.note.clear();
  return example;
}

}  // namespace cobeq::replay
