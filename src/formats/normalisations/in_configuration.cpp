// Normalisations and paths as the configuration has them.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/decimal.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "configuration/toml_reader.hpp"
#include "normalisations/mappings.hpp"

namespace cobeq::formats {
namespace {

std::string toleranceOf(TomlReader& reader, const toml::table& keys) {
  const toml::node* node = keys.get("within");
  std::optional<Decimal> within;
  if (node != nullptr) {
    within = Decimal::parse(node->is_string() ? node->as_string()->get()
                                              : reader.numberAsWritten(*node));
  }
  if (within && within->units.sign() > 0) return within->trimmed().toString();
  reader.fail(node ? *node : keys, "a tolerance needs `within`, a number above zero",
              "write the largest difference that passes with a point, as in within = 0.005");
  return {};
}

/// As `replay` reads a year of two digits.
constexpr int usualFirstYear = 1950;

/// The entries of a table that a mapping has in braces.
std::vector<TomlReader::Entry> entriesIn(TomlReader& reader, const toml::table& keys,
                                         std::string_view key, std::string_view example) {
  const toml::node* node = keys.get(key);
  std::vector<TomlReader::Entry> all = reader.entries(node ? node->as_table() : nullptr);
  if (all.empty()) {
    reader.fail(node ? *node : keys, fmt::format("this mapping needs a table of `{}`", key),
                fmt::format("write {} = {{ {} }}", key, example));
  }
  return all;
}

void readDateParts(TomlReader& reader, const toml::table& keys, WantedNormalisation& wanted) {
  constexpr std::string_view example = R"(EFF-CCYY = "YYYY", EFF-MM = "MM", EFF-DD = "DD")";
  std::vector<std::string>& parts = wanted.normalisation.parts;
  for (const TomlReader::Entry& part : entriesIn(reader, keys, "parts", example)) {
    wanted.fields.push_back(part.key);
    parts.push_back(upperCase(reader.string(part.value, part.key.text).value_or(Placed()).text));
  }
  if (!parts.empty() && !isWholeDate(parts)) {
    reader.fail(*keys.get("parts"), fmt::format("the parts {} make no date", join(parts, ", ")),
                "use YYYY, or YY with or without CC; and MM and DD, or DDD");
  }
  if (!keys.contains("key")) {
    reader.fail(wanted.place, "a date in parts needs the `key` under which the service has it",
                R"(add a line such as key = "effectiveDate")");
  }
  const Placed& key =
      wanted.key.emplace_back(reader.string(keys.get("key"), "key").value_or(Placed()));
  if (key.text.starts_with('$') || key.text.find_first_of(".[(") != std::string::npos) {
    reader.fail(key, "a date's key cannot start with $, or have a point or a bracket",
                "choose a plain name, and nest it with [decision.request] or [decision.response]");
  }
}

/// Returns the keys that it takes.
Words readIsoDate(TomlReader& reader, const toml::table& keys, WantedNormalisation& wanted) {
  std::optional<int> firstYear;
  reader.setNumber(firstYear, keys, "first_year", 1601, 9900);
  wanted.normalisation.firstYear = firstYear.value_or(usualFirstYear);
  if (keys.contains("parts")) {
    readDateParts(reader, keys, wanted);
    return {"parts", "key", "first_year"};
  }
  if (const auto format = reader.dateFormat(keys.get("format"), "format"))
    wanted.normalisation.parts = {format->text};
  return {"fields", "format", "parts", "first_year"};
}

Words readCodes(TomlReader& reader, const toml::table& keys, WantedNormalisation& wanted) {
  Normalisation& one = wanted.normalisation;
  const bool isBoolean = one.kind == NormalisationKind::Boolean;
  const auto imageOf = [&](const toml::node& node, std::string_view key) {
    if (!isBoolean) return text(reader.string(&node, key).value_or(Placed()).text);
    if (!node.is_boolean())
      reader.fail(node, fmt::format("`{}` must be true or false", key), "write it without quotes");
    return Value{node.value_or(false)};
  };
  if (isBoolean && !keys.contains("values")) {
    one.values = {{"Y", Value{true}}, {"N", Value{false}}};
    for (const auto& [code, image] : one.values)
      wanted.codes.push_back({code, wanted.place.position, wanted.place.sourceLine});
  } else {
    const char* example = isBoolean ? "Y = true, N = false" : R"(Q = "QUARTERLY", M = "MONTHLY")";
    for (const TomlReader::Entry& code : entriesIn(reader, keys, "values", example)) {
      wanted.codes.push_back(code.key);
      one.values.emplace_back(code.key.text, imageOf(*code.value, code.key.text));
    }
  }
  if (const toml::node* other = keys.get("other")) {
    wanted.other = reader.place(other->source().begin);
    one.other = imageOf(*other, "other");
  }
  return {"fields", "values", "other"};
}

Words readDefault(TomlReader& reader, const toml::table& keys, WantedNormalisation& wanted) {
  if (const toml::node* node = keys.get("value")) {
    std::string& value = wanted.normalisation.value;
    if (node->is_string()) {
      value = trimTrailingSpaces(node->as_string()->get());
    } else if (node->is_integer()) {
      value = std::to_string(node->as_integer()->get());
    } else if (node->is_floating_point() && Decimal::parse(reader.numberAsWritten(*node))) {
      value = reader.numberAsWritten(*node);
    } else {
      reader.fail(*node, "a default's `value` must be a number or text",
                  "write it as the COBOL field holds it, such as \"N\"");
    }
    wanted.codes.push_back(reader.place(node->source().begin, value));
  }
  return {"fields", "value"};
}

/// Reads the keys that depend on the kind, and returns their names.
Words readKeysOfKind(TomlReader& reader, const toml::table& keys, WantedNormalisation& wanted) {
  Normalisation& one = wanted.normalisation;
  switch (one.kind) {
    case NormalisationKind::Date:
      one.format = reader.dateFormat(keys.get("format"), "format").value_or(Placed()).text;
      return {"fields", "format"};
    case NormalisationKind::Tolerance:
      one.within = toleranceOf(reader, keys);
      return {"fields", "within"};
    case NormalisationKind::Unordered:
      wanted.key = reader.strings(keys, "key");
      return {"fields", "key"};
    case NormalisationKind::IsoDate:
      return readIsoDate(reader, keys, wanted);
    case NormalisationKind::Boolean:
    case NormalisationKind::Enum:
      return readCodes(reader, keys, wanted);
    case NormalisationKind::Default:
      return readDefault(reader, keys, wanted);
    case NormalisationKind::TrailingSpaces:
    case NormalisationKind::NullIsBlank:
    case NormalisationKind::Mask:
    case NormalisationKind::FinalState:
      break;
  }
  return {"fields"};
}

std::optional<WantedNormalisation> wantedNormalisation(TomlReader& reader,
                                                       const toml::table& keys) {
  const Names names = namesOf(NormalisationKind());
  const Words kinds(names.begin(), names.end());
  std::optional<Placed> word;
  reader.setWord(word, keys, "kind", kinds);
  if (!keys.contains("kind")) {
    reader.fail(keys, "this normalisation has no `kind`", "use one of " + join(kinds, ", "));
  }
  const auto found = word ? std::ranges::find(kinds, word->text) : kinds.end();
  if (!word || found == kinds.end()) return std::nullopt;

  const auto kind = static_cast<NormalisationKind>(found - kinds.begin());
  WantedNormalisation wanted{*word, {kind, {}}, reader.strings(keys, "fields")};
  Normalisation& one = wanted.normalisation;
  Words known = readKeysOfKind(reader, keys, wanted);
  known.insert(known.begin(), "kind");
  known.emplace_back("reason");
  reader.checkKeys(keys, known, fmt::format("in a normalisation of kind `{}`", word->text));
  one.reason = reader.string(keys.get("reason"), "reason").value_or(Placed()).text;
  if (needsReason(kind) && !keys.contains("reason")) {
    reader.fail(*word,
                fmt::format("`{}` can hide a real difference, so it needs a `reason`", *found),
                "add a line reason = \"...\", which the report prints");
  }
  if (kind == NormalisationKind::TrailingSpaces
          ? !keys.contains("fields")
          : wanted.fields.empty() && !keys.contains("parts")) {
    reader.fail(*word, "this normalisation names no `fields`", R"(add fields = ["NAME"])");
  }
  return wanted;
}

}  // namespace

std::vector<WantedNormalisation> wantedNormalisations(TomlReader& reader,
                                                      const toml::table& decision) {
  std::vector<WantedNormalisation> all;
  for (const toml::node* node : TomlReader::oneOrMore(decision.get("normalise"))) {
    if (!node->is_table()) {
      reader.fail(*node, "`normalise` must be a table",
                  "start each normalisation with the line [[decision.normalise]]");
    } else if (auto wanted = wantedNormalisation(reader, *node->as_table())) {
      all.push_back(std::move(*wanted));
    }
  }
  return all;
}

std::vector<WantedPath> wantedPaths(TomlReader& reader, const toml::table& decision,
                                    std::string_view key) {
  std::vector<WantedPath> all;
  for (const TomlReader::Entry& entry : reader.fieldEntries(decision, key)) {
    const auto path = reader.string(entry.value, entry.key.text);
    if (!path) continue;
    std::string ofFirstRow = path->text;
    replaceAll(ofFirstRow, "[]", "[0]");
    if (stepsOf(ofFirstRow)) {
      all.push_back({entry.key, *path});
    } else {
      reader.fail(*path, fmt::format("\"{}\" is no path", path->text),
                  "write names with points between them, and positions from [0] to [9999], as in "
                  "account.charges[0].amount");
    }
  }
  return all;
}

}  // namespace cobeq::formats
