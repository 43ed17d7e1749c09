// Normalisations and paths as the configuration has them.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/decimal.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "configuration/toml_reader.hpp"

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
  Words known{"kind", "fields", "reason"};
  if (kind == NormalisationKind::Date) {
    known.emplace_back("format");
    one.format = reader.dateFormat(keys.get("format"), "format").value_or(Placed()).text;
  } else if (kind == NormalisationKind::Tolerance) {
    known.emplace_back("within");
    one.within = toleranceOf(reader, keys);
  } else if (kind == NormalisationKind::Unordered) {
    known.emplace_back("key");
    wanted.key = reader.strings(keys, "key");
  }
  reader.checkKeys(keys, known, fmt::format("in a normalisation of kind `{}`", word->text));
  one.reason = reader.string(keys.get("reason"), "reason").value_or(Placed()).text;
  if (needsReason(kind) && !keys.contains("reason")) {
    reader.fail(*word,
                fmt::format("`{}` can hide a real difference, so it needs a `reason`", *found),
                "add a line reason = \"...\", which the report prints");
  }
  if (kind == NormalisationKind::TrailingSpaces ? !keys.contains("fields")
                                                : wanted.fields.empty()) {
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
    if (stepsOf(path->text)) {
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
