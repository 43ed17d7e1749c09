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
constexpr std::array<std::string_view, 4> effectKeys{"$display", "$written", "$calls",
                                                     "$returnCode"};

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

/// What a value is, by where it stands in an answer.
enum class Level : uint8_t { Answer, Written, Files, Calls, Call, Plain };

struct Spot {
  Level level = Level::Answer;
  std::string path;  ///< `$calls[3].COMMAREA.ER-CODE`.
  std::string name;  ///< As the suite describes it: `CICS LINK ERRLOG01.COMMAREA.ER-CODE`.
};

Spot memberOf(const Spot& owner, const std::string& key) {
  if (owner.level == Level::Answer) {
    const Level level = key == "$written" ? Level::Written
                        : key == "$files" ? Level::Files
                        : key == "$calls" ? Level::Calls
                                          : Level::Plain;
    return {level, key, key};
  }
  const bool isFile = owner.level == Level::Written || owner.level == Level::Files;
  return {Level::Plain, owner.path + "." + key, isFile ? key : owner.name + "." + key};
}

const std::string* nameOfCall(const Value& call) {
  const Value* name = call.as<Object>() ? suite::find(*call.as<Object>(), "call") : nullptr;
  return name ? name->as<std::string>() : nullptr;
}

/// The order of a call's options means nothing.
Value sortedOptions(const Value& options) {
  if (!options.as<List>()) return options;
  List list = *options.as<List>();
  std::ranges::sort(list, {}, suite::toJsonLine);
  return {std::move(list)};
}

class Comparison {
 public:
  /// With `unset`, the comparison is strict.
  Comparison(const FieldKinds& kinds, std::optional<std::span<const std::string>> unset)
      : kinds_(kinds), unset_(unset) {}

  void members(const Spot& spot, const Object& expected, const Object& actual) {
    std::map<std::string_view, const Value*> unmatched;
    for (const auto& [key, value] : actual) unmatched.emplace(key, &value);
    for (const auto& [key, value] : expected) {
      const auto found = unmatched.extract(key);
      const Spot member = memberOf(spot, key);
      if (found.empty()) {
        differences_.push_back({member.path, value, std::nullopt, spelledOtherwise(key, actual)});
      } else if (spot.level == Level::Call && key == "options") {
        if (sortedOptions(value) == sortedOptions(*found.mapped())) continue;
        differences_.push_back({member.path, value, *found.mapped()});
      } else {
        const auto kind = kinds_.find(member.name);
        values(member, value, *found.mapped(),
               kind == kinds_.end() ? kindByForm(value, *found.mapped()) : kind->second);
      }
    }
    for (const auto& [key, value] : actual) {
      if (unmatched.contains(key) && isUnexpected(spot, key, value)) {
        differences_.push_back({memberOf(spot, key).path, std::nullopt, value});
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

  /// Of a member that `expect` lacks.
  bool isUnexpected(const Spot& owner, const std::string& key, const Value& value) const {
    if (owner.level == Level::Answer) return tellsOfAnEffect(key, value);
    if (owner.level == Level::Files) return false;
    if (owner.level == Level::Written || (owner.level == Level::Call && key == "options")) {
      return holdsAnEntry(value);
    }
    return unset_ && !isUnset(memberOf(owner, key), value);
  }

  bool isUnset(const Spot& spot, const Value& value) const {
    if (unset_ && std::ranges::count(*unset_, spot.path) > 0) return true;
    const auto* parts = value.as<Object>();
    return parts && !parts->empty() && std::ranges::all_of(*parts, [&](const auto& part) {
             return isUnset(memberOf(spot, part.first), part.second);
           });
  }

  void entries(const Spot& spot, const List& expected, const List& actual) {
    const std::string& path = spot.path;
    const size_t shared = std::min(expected.size(), actual.size());
    for (size_t i = 0; i < shared; ++i) {
      Spot entry{Level::Plain, fmt::format("{}[{}]", path, i), spot.name};
      const std::string* call = spot.level == Level::Calls ? nameOfCall(expected[i]) : nullptr;
      if (call) {
        entry = {Level::Call, entry.path, *call};
        // Once another request has been made, those that follow are out of step.
        if (const std::string* made = nameOfCall(actual[i]); made && *made != *call) {
          differences_.push_back({entry.path + ".call", suite::text(*call), suite::text(*made)});
          return;
        }
      }
      const auto kind = kinds_.find(entry.name);
      values(entry, expected[i], actual[i],
             kind != kinds_.end()       ? kind->second
             : expected[i].as<Number>() ? FieldKind::Number
                                        : FieldKind::Text);
    }
    if (expected.size() == actual.size()) return;
    differences_.push_back(
        {.key = fmt::format("{}[{}]", path, shared),
         .note = fmt::format("the list has {} entries, not {}", actual.size(), expected.size())});
    if (shared < expected.size()) differences_.back().expected = expected[shared];
    if (shared < actual.size()) differences_.back().actual = actual[shared];
  }

  void values(const Spot& spot, const Value& expected, const Value& actual, FieldKind kind) {
    const auto differ = [&](std::string note = {}) {
      differences_.push_back({spot.path, expected, actual, std::move(note)});
    };
    const auto* expectedText = expected.as<std::string>();
    const auto* actualText = actual.as<std::string>();
    if (const auto bytes = bytesOf(expected)) {
      if (bytes != bytesOf(actual)) differ();
    } else if (expected.as<Object>() && actual.as<Object>()) {
      members(spot, *expected.as<Object>(), *actual.as<Object>());
    } else if (expected.as<List>() && actual.as<List>()) {
      entries(spot, *expected.as<List>(), *actual.as<List>());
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
  std::optional<std::span<const std::string>> unset_;
  std::vector<suite::Difference> differences_;
};

std::vector<suite::Difference> differencesOf(Comparison comparison, const Object& expect,
                                             const Object& answer) {
  if (const Value* error = suite::find(answer, "$error")) return {{"$error", std::nullopt, *error}};
  comparison.members({}, expect, answer);
  return comparison.take();
}

}  // namespace

FieldKinds kindsOf(const suite::Suite& suite) {
  FieldKinds kinds;
  for (const auto* fields : {&suite.fields, &suite.recordFields}) {
    for (const suite::FieldRecord& field : *fields) kinds.emplace(field.key, field.kind);
  }
  return kinds;
}

std::vector<suite::Difference> compare(const Object& expect, const Object& answer,
                                       const FieldKinds& kinds) {
  return differencesOf({kinds, std::nullopt}, expect, answer);
}

std::vector<suite::Difference> compareStrictly(const Object& expect, const Object& answer,
                                               const FieldKinds& kinds,
                                               std::span<const std::string> unset) {
  return differencesOf({kinds, unset}, expect, answer);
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
