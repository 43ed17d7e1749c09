#include "cobeq/replay/secrecy.hpp"

#include <algorithm>

#include "cobeq/base/csv.hpp"
#include "cobeq/base/decimal.hpp"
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
  Redaction(const Secrecy& secrecy, Secrets secrets)
      : secrecy_(secrecy), secrets_(std::move(secrets)) {}

  void hideCovered(Value& value, std::string_view field, bool isLine) {
    if (secrecy_.covers(field) || isFreeText(field) || (isLine && value.as<std::string>())) {
      secrets_.add(value);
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
    } else if (secrets_.areIn(value)) {
      value = suite::text("***");
    }
  }

 private:
  const Secrecy& secrecy_;
  Secrets secrets_;
};

void eraseCovered(const Secrecy& secrecy, const Secrets& secrets, Value& value) {
  if (auto* list = std::get_if<List>(&value.data)) {
    for (Value& entry : *list) {
      if (entry.as<std::string>() != nullptr || secrets.areIn(entry)) entry = suite::text("");
      eraseCovered(secrecy, secrets, entry);
    }
  } else if (auto* object = std::get_if<Object>(&value.data)) {
    std::erase_if(*object, [&](const auto& member) {
      return secrecy.covers(member.first) || isFreeText(member.first) ||
             secrets.areIn(member.second);
    });
    for (auto& [key, member] : *object) eraseCovered(secrecy, secrets, member);
  }
}

void collectCovered(const Secrecy& secrecy, const Value& value, Secrets& secrets) {
  if (const auto* list = value.as<List>()) {
    for (const Value& entry : *list) collectCovered(secrecy, entry, secrets);
  } else if (const auto* object = value.as<Object>()) {
    secrecy.collect(*object, secrets);
  }
}

}  // namespace

void Secrets::add(const Value& value) {
  if (const auto* list = value.as<List>()) {
    for (const Value& entry : *list) add(entry);
  } else if (const auto* object = value.as<Object>()) {
    for (const auto& member : *object) add(member.second);
  }
  const std::string_view spelling = spellingOf(value);
  if (spelling.size() < shortestCopy || spelling.find_first_not_of("0.") == std::string_view::npos)
    return;
  spellings_.emplace_back(spelling);
  // A copy of a number may have other zeros around it.
  const auto amount = Decimal::parse(spelling);
  std::string plain = amount ? amount->trimmed().toString() : "";
  if (plain.size() >= shortestCopy && plain != spelling) spellings_.push_back(std::move(plain));
}

bool Secrets::areIn(const Value& value) const {
  const std::string_view spelling = spellingOf(value);
  return std::ranges::any_of(spellings_, [&](const std::string& secret) {
    return spelling.find(secret) != std::string_view::npos;
  });
}

bool Secrets::include(const Value& value) const {
  if (!areIn(value)) return false;
  const auto amount = Decimal::parse(spellingOf(value));
  return std::ranges::any_of(spellings_, [&](const std::string& secret) {
    const auto own = Decimal::parse(secret);
    return amount && own && own->trimmed().toString() == amount->trimmed().toString();
  });
}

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

void Secrecy::collect(const Object& members, Secrets& secrets) const {
  if (names_.empty()) return;
  for (const auto& [key, value] : members) {
    if (covers(key)) {
      secrets.add(value);
    } else {
      collectCovered(*this, value, secrets);
    }
  }
}

Object Secrecy::without(Object given, const Object& outputs) const {
  if (names_.empty()) return given;
  Secrets secrets;
  collect(given, secrets);
  collect(outputs, secrets);
  Value whole{std::move(given)};
  eraseCovered(*this, secrets, whole);
  return std::get<Object>(std::move(whole.data));
}

suite::GroupExample Secrecy::redacted(suite::GroupExample example, std::string_view field,
                                      Secrets secrets) const {
  if (names_.empty()) return example;
  Redaction redaction(*this, std::move(secrets));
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
