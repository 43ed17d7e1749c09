#include "cobeq/target/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/csv.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/target/leeway.hpp"
#include "iso_dates.hpp"
#include "spots.hpp"

namespace cobeq::target {
namespace {

using formats::FieldKind;
using formats::List;
using formats::NormalisationKind;
using formats::Number;
using formats::Object;
using formats::Value;

/// An answer that lacks one of these says the same as one in which it is empty.
constexpr std::array<std::string_view, 5> effectKeys{"$display", "$written", "$files", "$tables",
                                                     "$calls"};
/// An answer may repeat its inputs.
constexpr std::array<std::string_view, 3> givenKeys{"$clock", "$replies", "$before"};

bool isNull(const Value& value) { return value.as<std::monostate>() != nullptr; }

bool holdsAnything(const Value& value) {
  if (const auto* list = value.as<List>()) return !list->empty();
  const auto* object = value.as<Object>();
  return object ? std::ranges::any_of(*object, holdsAnything, &Object::value_type::second)
                : !isNull(value);
}

bool tellsOfAnEffect(std::string_view key, const Value& value) {
  if (key == "$abend") return !isNull(value);
  if (key == "$returnCode") return !isNull(value) && decimalOf(value) != Decimal();
  return std::ranges::count(effectKeys, key) > 0 ? holdsAnything(value) : isUnknownAnswerKey(key);
}

/// The order of a call's options means nothing.
Value sortedOptions(const Value& options) {
  if (!options.as<List>()) return options;
  List list = *options.as<List>();
  std::ranges::sort(list, {}, formats::toJsonLine);
  return {std::move(list)};
}

bool isBlank(const Value& value) {
  const auto* string = value.as<std::string>();
  return string ? trimTrailingSpaces(*string).empty() : isNull(value);
}

/// Of a member that a record or call is not expected to have. FILLER is expected only where it is
/// not blank, and a plain write has no verb.
bool changesRecord(std::string_view key, const Value& value) {
  if (key.starts_with("FILLER(")) return !isBlank(value);
  return key.starts_with('$') && key != "$key" &&
         (key != "$verb" || value != formats::text("WRITE"));
}

class Comparison {
 public:
  /// With `unset`, the comparison is strict. With `given`, it is of an implementation's answer.
  Comparison(const Object& expect, const FieldKinds& kinds, Normalisations normalisations,
             std::optional<std::span<const std::string>> unset, const Object* given = nullptr)
      : expect_(expect),
        given_(given),
        kinds_(kinds),
        normalisations_(normalisations),
        omissions_(expect, normalisations),
        unset_(unset) {}

  void whole(const Object& answer) {
    std::optional<Object> ordered;
    for (const formats::Normalisation& one : normalisations_) {
      if (!one.rows.empty()) ordered = withRowsInOrder(one, expect_, ordered ? *ordered : answer);
    }
    members({}, expect_, ordered ? *ordered : answer);
  }

  std::vector<formats::Difference> take() { return std::move(differences_); }

 private:
  const formats::Normalisation* leeway(NormalisationKind kind, const Spot& spot) const {
    return leewayFor(normalisations_, kind, spot.name);
  }

  /// Whether `compare` finds no difference. Those that it finds are not kept.
  bool agrees(const std::function<void()>& compare) {
    const size_t before = differences_.size();
    compare();
    const bool isSame = differences_.size() == before;
    differences_.resize(before);
    return isSame;
  }

  Object withRowsInOrder(const formats::Normalisation& table, const Object& expect,
                         const Object& answer) {
    const auto& rows = table.rows;
    const auto matches = [&](size_t wanted, size_t got) {
      for (size_t column = 0; column < rows.front().size(); ++column) {
        const Value* expected = formats::find(expect, rows[wanted][column]);
        if (!expected || std::ranges::count(table.key, rows.front()[column]) == 0) continue;
        const Value* actual = formats::find(answer, rows[got][column]);
        const Spot spot = memberOf({}, rows[wanted][column]);
        if (!actual || !agrees([&] { field(spot, *expected, *actual); })) return false;
      }
      return true;
    };
    const std::vector<size_t> order = matchedOrder(rows.size(), rows.size(), matches);
    std::map<std::string_view, std::string_view> moves;
    for (size_t row = 0; row < rows.size(); ++row) {
      for (size_t column = 0; column < rows[row].size(); ++column) {
        moves.emplace(rows[order[row]][column], rows[row][column]);
      }
    }
    Object ordered = answer;
    for (auto& [key, value] : ordered) {
      if (const auto move = moves.find(key); move != moves.end()) key = move->second;
    }
    return ordered;
  }

  List inOrder(const Spot& spot, const std::vector<std::string>& key, const List& expected,
               const List& actual) {
    const auto matches = [&](size_t wanted, size_t got) {
      Value keyed = expected[wanted];
      const auto* all = keyed.as<Object>();
      Value other = actual[got];
      if (all && !bytesOf(keyed) && !key.empty()) {
        const auto isNoKey = [&](const auto& one) {
          return std::ranges::count(key, one.first) == 0;
        };
        for (Value* side : {&keyed, &other}) {
          if (auto* object = std::get_if<Object>(&side->data)) std::erase_if(*object, isNoKey);
        }
      }
      return agrees([&] { entry(entryOf(spot, wanted, expected[wanted]), keyed, other); });
    };
    return mapped(matchedOrder(expected.size(), actual.size(), matches),
                  [&](size_t at) { return actual[at]; });
  }

  void field(const Spot& spot, const Value& expected, const Value& actual) {
    const auto kind = kinds_.find(spot.name);
    values(spot, expected, actual,
           kind == kinds_.end() ? kindByForm(expected, actual) : kind->second);
  }

  void entry(const Spot& spot, const Value& expected, const Value& actual) {
    const auto kind = kinds_.find(spot.name);
    values(spot, expected, actual,
           kind != kinds_.end()    ? kind->second
           : expected.as<Number>() ? FieldKind::Number
                                   : FieldKind::Text);
  }

  void members(const Spot& spot, const Object& expected, const Object& actual) {
    std::map<std::string_view, const Value*> unmatched;
    for (const auto& [key, value] : actual) unmatched.emplace(key, &value);
    for (const auto& [key, value] : expected) {
      const auto found = unmatched.extract(key);
      const Spot member = memberOf(spot, key);
      if (omissions_.has(spot, member)) continue;
      if (found.empty()) {
        if (value.as<Object>() && omissions_.hasAllOf(member, *value.as<Object>())) continue;
        differences_.push_back({member.path, value, std::nullopt, spelledOtherwise(key, actual)});
      } else if (spot.level == Level::Call && key == "options") {
        if (sortedOptions(value) == sortedOptions(*found.mapped())) continue;
        differences_.push_back({member.path, value, *found.mapped()});
      } else {
        field(member, value, *found.mapped());
      }
    }
    for (const auto& [key, value] : actual) {
      if (!unmatched.contains(key) || !isUnexpected(spot, key, value)) continue;
      const Spot member = memberOf(spot, key);
      const Level level = spot.level == Level::Answer ? member.level : spot.level;
      differences_.push_back({member.path, std::nullopt, value,
                              level == Level::Files    ? "the program leaves such a file as it was"
                              : level == Level::Tables ? "the program leaves such a table as it was"
                              : spot.level == Level::Answer && isUnknownAnswerKey(key)
                                  ? "an answer has no such key"
                                  : ""});
    }
  }

  /// Only the first few get a hint, since each costs a pass over the answer.
  std::string spelledOtherwise(const std::string& key, const Object& actual) const {
    if (differences_.size() >= 10) return {};
    const std::string wanted = plainHeading(key);
    for (const auto& [other, value] : actual) {
      if (plainHeading(other) == wanted)
        return "the answer has " + formats::toJsonLine(formats::text(other));
    }
    return {};
  }

  /// Of a member that `expect` lacks.
  bool isUnexpected(const Spot& owner, const std::string& key, const Value& value) {
    const Spot spot = memberOf(owner, key);
    if (omissions_.has(owner, spot)) return false;
    if (isStoredData(spot.level) && value.as<Object>()) {
      return std::ranges::any_of(*value.as<Object>(), [&](const auto& file) {
        return isUnexpected(spot, file.first, file.second);
      });
    }
    if (owner.level == Level::Answer) return tellsOfAnEffect(key, value);
    if (isStoredData(owner.level)) return changesFile(owner, spot, value);
    if (owner.level == Level::Written || (owner.level == Level::Call && key == "options")) {
      return holdsAnything(value);
    }
    return unset_ ? !isUnset(spot, value) : given_ && changesRecord(key, value);
  }

  /// Of a file or table that the program does not update: it ends as it was given, with or in place
  /// of which it has what is written. After an abend, no such file has a final state.
  bool changesFile(const Spot& owner, const Spot& file, const Value& records) {
    if (!given_ || isNull(records) || formats::find(expect_, "$abend")) return false;
    const List* actual = records.as<List>();
    if (!actual) return true;
    List last = file.level == Level::File ? recordsOf(expect_, "$written", file.name) : List();
    if (last.empty() || last.size() != actual->size()) {
      const List& first = givenRecordsOf(*given_, owner.name, file.name);
      last.insert(last.begin(), first.begin(), first.end());
    }
    return !agrees([&] { rows(file, last, *actual); });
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
      const Spot place = entryOf(spot, i, expected[i]);
      const std::string* made = place.level == Level::Call ? nameOfCall(actual[i]) : nullptr;
      // Once another request has been made, those that follow are out of step.
      if (made && *made != place.name) {
        differences_.push_back(
            {place.path + ".call", formats::text(place.name), formats::text(*made)});
        return;
      }
      entry(place, expected[i], actual[i]);
    }
    if (expected.size() == actual.size()) return;
    differences_.push_back(
        {.key = fmt::format("{}[{}]", path, shared),
         .note = fmt::format("the list has {} entries, not {}", actual.size(), expected.size())});
    if (shared < expected.size()) differences_.back().expected = expected[shared];
    if (shared < actual.size()) differences_.back().actual = actual[shared];
  }

  bool isKeyed(const Spot& spot, const List& records) const {
    return spot.level == Level::File &&
           (kinds_.keys.contains(spot.name) || (!records.empty() && records[0].member("$key")));
  }

  /// Nothing if the two have another key and differ in most columns, and so are different rows.
  std::optional<size_t> distanceOf(const Spot& row, const Value& expected, const Value& actual) {
    const auto* columns = expected.as<Object>();
    if (!columns || !actual.as<Object>()) return std::nullopt;
    size_t keys = 0;
    size_t sameKeys = 0;
    size_t different = 0;
    for (const auto& column : *columns) {
      const Spot spot = memberOf(row, column.first);
      const Value* got = actual.member(column.first);
      const bool isMasked = omissions_.has(row, spot);
      const bool isSame = !isMasked && got && agrees([&] { field(spot, column.second, *got); });
      const bool isKey = column.first == "$key" || kinds_.keys.contains(spot.name);
      keys += isKey ? 1 : 0;
      sameKeys += isKey && isSame ? 1 : 0;
      different += isSame || isMasked ? 0 : 1;
    }
    if (keys != 0 && keys == sameKeys) return 0;
    return 2 * different <= columns->size() ? std::optional(1 + different) : std::nullopt;
  }

  /// In any order. A difference has the position of the expected row, and extra rows follow those.
  void rows(const Spot& spot, const List& expected, const List& actual) {
    const auto rowAt = [&](size_t at) { return entryOf(spot, at, {}); };
    const std::vector<std::optional<size_t>> partners = pairedRows(
        expected.size(), actual.size(),
        [&](size_t at, size_t got) {
          return agrees([&] { entry(rowAt(at), expected[at], actual[got]); });
        },
        [&](size_t at, size_t got) { return distanceOf(rowAt(at), expected[at], actual[got]); });
    std::vector<bool> isTaken(actual.size());
    for (size_t at = 0; at < expected.size(); ++at) {
      if (const std::optional<size_t>& got = partners[at]) {
        isTaken[*got] = true;
        entry(rowAt(at), expected[at], actual[*got]);
      } else {
        differences_.push_back({rowAt(at).path, expected[at], std::nullopt, "it is missing"});
      }
    }
    for (size_t got = 0, at = expected.size(); got < actual.size(); ++got) {
      if (!isTaken[got])
        differences_.push_back({rowAt(at++).path, std::nullopt, actual[got], "it is extra"});
    }
  }

  void values(const Spot& spot, const Value& expected, const Value& actual, FieldKind kind) {
    const auto* list = expected.as<List>();
    if (const auto bytes = bytesOf(expected)) {
      if (bytes != bytesOf(actual)) differences_.push_back({spot.path, expected, actual});
    } else if (expected.as<Object>() && actual.as<Object>()) {
      members(spot, *expected.as<Object>(), *actual.as<Object>());
    } else if (list && actual.as<List>() && (spot.level == Level::Table || isKeyed(spot, *list))) {
      rows(spot, *list, *actual.as<List>());
    } else if (list && actual.as<List>()) {
      const auto* unordered = leeway(NormalisationKind::Unordered, spot);
      entries(spot, *list,
              unordered ? inOrder(spot, unordered->key, *list, *actual.as<List>())
                        : *actual.as<List>());
    } else if (auto note = faultOf(spot, expected, withLegacyDate(spot, actual), kind)) {
      differences_.push_back({spot.path, expected, actual, std::move(*note)});
    }
  }

  Value withLegacyDate(const Spot& spot, const Value& actual) const {
    const auto* date = leeway(NormalisationKind::Date, spot);
    const auto* iso = actual.as<std::string>();
    const auto converted = date && iso ? dateInFormat(*iso, date->format) : std::nullopt;
    return converted ? formats::text(*converted) : actual;
  }

  /// Nothing if two plain values are equal; else a note on the difference, which may be empty.
  std::optional<std::string> faultOf(const Spot& spot, const Value& expected, const Value& actual,
                                     FieldKind kind) const {
    const auto unless = [](bool isEqual, std::string note = {}) {
      return isEqual ? std::nullopt : std::optional(std::move(note));
    };
    if (actual.member("unmapped")) return "its mapping has no such value";
    if (isBlank(expected) && isBlank(actual) && leeway(NormalisationKind::NullIsBlank, spot)) {
      return std::nullopt;
    }
    if (const auto wanted = decimalOf(expected); wanted && kind == FieldKind::Number) {
      const auto got = decimalOf(actual);
      if (!got) return "that is not a number";
      const auto* tolerance = leeway(NormalisationKind::Tolerance, spot);
      if (tolerance == nullptr) return unless(*got == *wanted);
      const Decimal within = Decimal::parse(tolerance->within).value_or(Decimal());
      return unless(*got - *wanted <= within && *wanted - *got <= within,
                    "the tolerance is " + tolerance->within);
    }
    const auto* expectedText = expected.as<std::string>();
    const auto* actualText = actual.as<std::string>();
    if (!expectedText || !actualText) {
      return unless(expected == actual, expectedText ? "the field is text" : "");
    }
    if (kinds_.times.contains(spot.name))
      return unless(canonicalTime(*expectedText) == canonicalTime(*actualText));
    if (!leeway(NormalisationKind::TrailingSpaces, spot))
      return unless(*expectedText == *actualText);
    return unless(trimTrailingSpaces(*expectedText) == trimTrailingSpaces(*actualText));
  }

  const Object& expect_;
  const Object* given_;
  const FieldKinds& kinds_;
  Normalisations normalisations_;
  Omissions omissions_;
  std::optional<std::span<const std::string>> unset_;
  std::vector<formats::Difference> differences_;
};

std::vector<formats::Difference> differencesOf(Comparison comparison, const Object& answer) {
  if (const Value* error = formats::find(answer, "$error"))
    return {{"$error", std::nullopt, *error}};
  comparison.whole(answer);
  return comparison.take();
}

}  // namespace

std::optional<Decimal> decimalOf(const Value& value) {
  const std::string* spelling = spellingOf(value);
  return spelling ? Decimal::parse(*spelling) : std::nullopt;
}

const List& recordsOf(const Object& values, std::string_view key, std::string_view file) {
  return memberAs<List>(memberAs<Object>(values, key), file);
}

const List& givenRecordsOf(const Object& given, std::string_view key, std::string_view file) {
  const List* records = &recordsOf(given, key, file);
  for (const Value& call : memberAs<List>(given, "$before")) {
    if (records->empty()) records = &memberAs<List>(memberAs<Object>(call, key), file);
  }
  return *records;
}

FieldKind kindByForm(const Value& expected, const Value& actual) {
  if (expected.as<Number>()) return FieldKind::Number;
  const auto* string = expected.as<std::string>();
  const auto decimal = decimalOf(expected);
  const bool isWrittenNumber = string && decimal && decimal->toString() == *string &&
                               (decimal->scale > 0 || decimal->units.digitCount() > 15);
  return isWrittenNumber && actual.as<Number>() ? FieldKind::Number : FieldKind::Text;
}

bool isUnknownAnswerKey(std::string_view key) {
  return key.starts_with('$') && key != "$abend" && key != "$returnCode" && key != "$error" &&
         std::ranges::count(effectKeys, key) + std::ranges::count(givenKeys, key) == 0;
}

FieldKinds kindsOf(const formats::Suite& suite) {
  FieldKinds kinds;
  for (const auto* fields : {&suite.fields, &suite.recordFields}) {
    for (const formats::FieldRecord& field : *fields) {
      kinds.emplace(field.key, field.kind);
      if (field.isKey) kinds.keys.insert({field.key, field.key.substr(0, field.key.find('.'))});
      if (field.usage.starts_with("TIME")) kinds.times.insert(field.key);
    }
  }
  return kinds;
}

std::vector<formats::Difference> compare(const Object& expect, const Object& answer,
                                         const FieldKinds& kinds, Normalisations normalisations) {
  return differencesOf({expect, kinds, normalisations, std::nullopt}, answer);
}

std::vector<formats::Difference> compareAnswer(const Object& given, const Object& expect,
                                               const Object& answer, const FieldKinds& kinds,
                                               Normalisations normalisations) {
  return differencesOf({expect, kinds, normalisations, std::nullopt, &given}, answer);
}

std::vector<formats::Difference> compareStrictly(const Object& expect, const Object& answer,
                                                 const FieldKinds& kinds,
                                                 std::span<const std::string> unset,
                                                 Normalisations normalisations) {
  return differencesOf({expect, kinds, normalisations, unset}, answer);
}

bool comparesNothing(const Object& expect, Normalisations normalisations) {
  return Omissions(expect, normalisations).hasAllOf({}, expect);
}

Normalisations defaultNormalisations() {
  static const std::array<formats::Normalisation, 1> usual{};
  return usual;
}

std::string excerptOf(const Value& value) {
  size_t length = 200;
  std::string line = formats::toJsonLine(value);
  if (line.size() <= length) return line;
  while ((static_cast<unsigned char>(line[length]) & 0xC0) == 0x80) --length;
  return line.substr(0, length) + "...";
}

std::string describe(const formats::Difference& difference) {
  const auto shown = [](const std::optional<Value>& value) {
    return value ? excerptOf(*value) : "nothing";
  };
  return fmt::format("{}: expected {}, got {}{}", difference.key, shown(difference.expected),
                     shown(difference.actual),
                     difference.note.empty() ? "" : " (" + difference.note + ")");
}

}  // namespace cobeq::target
