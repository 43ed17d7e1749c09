#include "cobeq/target/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/decimal.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::target {
namespace {

using suite::FieldKind;
using suite::List;
using suite::Number;
using suite::Object;
using suite::Value;

/// What these say has happened is a difference even where `expect` does not have the key.
constexpr std::array<std::string_view, 3> effectKeys{"$display", "$written", "$returnCode"};

bool isNull(const Value& value) { return value.as<std::monostate>() != nullptr; }

std::optional<Decimal> decimalOf(const Value& value) {
  if (const auto* numeral = value.as<Number>()) return Decimal::parse(numeral->text);
  const auto* string = value.as<std::string>();
  return string ? Decimal::parse(*string) : std::nullopt;
}

std::optional<std::string> bytesOf(const Value& value) {
  const auto* object = value.as<Object>();
  if (!object || object->size() != 1 || object->front().first != "hex") return std::nullopt;
  const auto* digits = object->front().second.as<std::string>();
  return digits ? fromHex(*digits) : std::nullopt;
}

bool holdsAnEntry(const Value& value) {
  if (const auto* list = value.as<List>()) return !list->empty();
  const auto* object = value.as<Object>();
  return object && std::ranges::any_of(*object, holdsAnEntry, &Object::value_type::second);
}

bool tellsOfAnEffect(std::string_view key, const Value& value) {
  if (key == "$abend") return !isNull(value);
  if (std::ranges::count(effectKeys, key) == 0) return false;
  const auto code = decimalOf(value);
  return code ? !code->units.isZero() : holdsAnEntry(value);
}

/// For a key that the suite does not describe. A string counts as a number only against a JSON
/// number, and only if a suite would write that number so: "12.00", but not "007".
FieldKind kindByForm(const Value& expected, const Value& actual) {
  if (expected.as<Number>()) return FieldKind::Number;
  const auto* string = expected.as<std::string>();
  const auto decimal = decimalOf(expected);
  const bool isWrittenNumber = string && decimal && decimal->toString() == *string &&
                               (decimal->scale > 0 || decimal->units.digitCount() > 15);
  return isWrittenNumber && actual.as<Number>() ? FieldKind::Number : FieldKind::Text;
}

class Comparison {
 public:
  explicit Comparison(const FieldKinds& kinds) : kinds_(kinds) {}

  /// `path` is empty for the whole answer.
  void members(const std::string& path, const Object& expected, const Object& actual) {
    std::map<std::string_view, const Value*> unmatched;
    for (const auto& [key, value] : actual) unmatched.emplace(key, &value);
    const auto pathTo = [&](const std::string& key) {
      return path.empty() ? key : path + "." + key;
    };
    for (const auto& [key, value] : expected) {
      const auto found = unmatched.extract(key);
      if (found.empty()) {
        differences_.push_back({pathTo(key), value, std::nullopt, spelledOtherwise(key, actual)});
        continue;
      }
      const auto kind = kinds_.find(key);
      values(pathTo(key), value, *found.mapped(),
             kind == kinds_.end() ? kindByForm(value, *found.mapped()) : kind->second);
    }
    for (const auto& [key, value] : actual) {
      if (!unmatched.contains(key)) continue;
      if (path.empty() ? tellsOfAnEffect(key, value) : holdsAnEntry(value)) {
        differences_.push_back({pathTo(key), std::nullopt, value});
      }
    }
  }

  std::vector<suite::Difference> take() { return std::move(differences_); }

 private:
  /// Only the first few get a hint, since each costs a pass over the answer.
  std::string spelledOtherwise(const std::string& key, const Object& actual) const {
    if (differences_.size() >= 10) return {};
    const auto plain = [](std::string_view name) {
      std::string letters = upperCase(name);
      std::erase_if(letters, [](char c) { return c == '-' || c == '_' || c == ' '; });
      return letters;
    };
    const std::string wanted = plain(key);
    for (const auto& [other, value] : actual) {
      if (plain(other) == wanted) return "the answer has " + suite::toJsonLine(suite::text(other));
    }
    return {};
  }

  void entries(const std::string& path, const List& expected, const List& actual) {
    const size_t shared = std::min(expected.size(), actual.size());
    for (size_t i = 0; i < shared; ++i) {
      values(fmt::format("{}[{}]", path, i), expected[i], actual[i],
             expected[i].as<Number>() ? FieldKind::Number : FieldKind::Text);
    }
    if (expected.size() == actual.size()) return;
    differences_.push_back(
        {.key = fmt::format("{}[{}]", path, shared),
         .note = fmt::format("the list has {} entries, not {}", actual.size(), expected.size())});
    if (shared < expected.size()) differences_.back().expected = expected[shared];
    if (shared < actual.size()) differences_.back().actual = actual[shared];
  }

  void values(const std::string& path, const Value& expected, const Value& actual, FieldKind kind) {
    const auto differ = [&](std::string note = {}) {
      differences_.push_back({path, expected, actual, std::move(note)});
    };
    const auto* expectedText = expected.as<std::string>();
    const auto* actualText = actual.as<std::string>();
    if (const auto bytes = bytesOf(expected)) {
      if (bytes != bytesOf(actual)) differ();
    } else if (expected.as<Object>() && actual.as<Object>()) {
      members(path, *expected.as<Object>(), *actual.as<Object>());
    } else if (expected.as<List>() && actual.as<List>()) {
      entries(path, *expected.as<List>(), *actual.as<List>());
    } else if (const auto wanted = decimalOf(expected); wanted && kind == FieldKind::Number) {
      const auto got = decimalOf(actual);
      if (!got) {
        differ("that is not a number");
      } else if (*got != *wanted) {
        differ();
      }
    } else if (expectedText && actualText) {
      if (trimTrailingSpaces(*expectedText) != trimTrailingSpaces(*actualText)) differ();
    } else if (expected != actual) {
      differ(expectedText ? "the field is text" : "");
    }
  }

  const FieldKinds& kinds_;
  std::vector<suite::Difference> differences_;
};

}  // namespace

FieldKinds kindsOf(std::span<const suite::FieldRecord> fields) {
  FieldKinds kinds;
  for (const suite::FieldRecord& field : fields) kinds.emplace(field.key, field.kind);
  return kinds;
}

std::vector<suite::Difference> compare(const Object& expect, const Object& answer,
                                       const FieldKinds& kinds) {
  if (const Value* error = suite::find(answer, "$error")) return {{"$error", std::nullopt, *error}};
  Comparison comparison(kinds);
  comparison.members({}, expect, answer);
  return comparison.take();
}

std::string excerptOf(const Value& value) {
  size_t length = 200;
  std::string line = suite::toJsonLine(value);
  if (line.size() <= length) return line;
  while ((static_cast<unsigned char>(line[length]) & 0xC0) == 0x80) --length;
  return line.substr(0, length) + "...";
}

std::string describe(const suite::Difference& difference) {
  const auto shown = [](const std::optional<Value>& value) {
    return value ? excerptOf(*value) : "nothing";
  };
  return fmt::format("{}: expected {}, got {}{}", difference.key, shown(difference.expected),
                     shown(difference.actual),
                     difference.note.empty() ? "" : " (" + difference.note + ")");
}

}  // namespace cobeq::target
