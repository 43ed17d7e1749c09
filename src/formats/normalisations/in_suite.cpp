// Normalisations and paths as the suite file has them.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "cobeq/base/decimal.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "descriptions.hpp"
#include "normalisations/mappings.hpp"

namespace cobeq::formats {
namespace {

constexpr std::array<std::string_view, 11> normalisationNames{
    "trailing-spaces", "date",     "null-is-blank", "mask", "unordered", "tolerance",
    "final-state",     "iso-date", "boolean",       "enum", "default"};
constexpr size_t mostSteps = 32;
constexpr size_t highestPosition = 9999;

using Rows = std::vector<std::vector<std::string>>;

struct RowsOfKeys : Codec<Rows> {
  static void read(const Place& place, Rows& rows) {
    constexpr std::string_view shape = "lists of keys, all of one length";
    const auto isKey = [](const Value& key) { return key.as<std::string>() != nullptr; };
    const auto& list = place.as<List>(shape);
    for (const Value& row : list) {
      const auto* keys = row.as<List>();
      if (!keys || !std::ranges::all_of(*keys, isKey) || keys->size() != list[0].as<List>()->size())
        place.mustBe(shape);
    }
    Codec::read(place, rows);
  }
};

struct CheckedPaths : Codec<KeyPaths> {
  static void read(const Place& place, KeyPaths& paths) {
    Codec::read(place, paths);
    for (const auto& [key, path] : paths) {
      if (!stepsOf(path)) Record(place.document, place.value).fail(key, "this is no path");
    }
  }
};

void checkIsoDate(const Normalisation& one, const Record& record) {
  if (!record.find("parts")) record.failWithout("parts");
  if (!isWholeDate(one.parts)) record.fail("parts", "these parts make no date");
  if (one.key.empty() ? one.parts.size() != 1
                      : one.key.size() * one.parts.size() != one.fields.size())
    record.fail("fields", "`fields` must have each of the `parts` for each `key`");
  if (lacksCentury(one.parts) && !record.find("firstYear")) record.failWithout("firstYear");
}

std::string meaningOfIsoDate(const Normalisation& one) {
  return fmt::format("the service has {} as one date, YYYY-MM-DD{}{}", join(one.parts, ", "),
                     one.key.empty() ? "" : ", under " + fewOf(one.key),
                     lacksCentury(one.parts) ? fmt::format(", with the years from {} to {}",
                                                           one.firstYear, one.firstYear + 99)
                                             : "");
}

std::string meaningOfCodes(const Normalisation& one) {
  std::vector<std::string> pairs;
  bool isLossy = one.other.has_value();
  for (const auto& [code, image] : one.values) {
    pairs.push_back(fmt::format("{} for {}", toJsonLine(image), toJsonLine(text(code))));
    isLossy = isLossy || std::ranges::count(one.values, image, &Object::value_type::second) > 1;
  }
  if (one.other) pairs.push_back(toJsonLine(*one.other) + " for any other value");
  return "the service has " + join(pairs, ", ") +
         (isLossy ? ", so it cannot tell some values of this input apart" : "");
}

}  // namespace

Names namesOf(NormalisationKind /*any*/) { return normalisationNames; }

Description describe(Normalisation& one) {
  const auto check = [&](const Record& record) {
    if (needsReason(one.kind) && trim(one.reason).empty())
      record.fail("reason", "this normalisation needs a `reason`");
    if (one.kind == NormalisationKind::Date && !record.find("format")) record.failWithout("format");
    if (one.kind == NormalisationKind::Tolerance && !Decimal::parse(one.within))
      record.fail("within", "`within` must be a decimal number");
    if (one.kind == NormalisationKind::IsoDate) checkIsoDate(one, record);
  };
  return {{required("kind", one.kind),
           required("fields", one.fields, "Keys, names of files, `$` keys, or `*` for all."),
           ifAny("format", one.format, "Of a date."),
           ifAny("within", one.within, "Of a tolerance: the largest difference that passes."),
           ifAny("key", one.key,
                 "What tells the entries of an unordered list apart. Of dates in parts: the key of "
                 "each."),
           storedBy<Rows, RowsOfKeys>(ifAny("rows", one.rows, "The keys of an unordered table.")),
           ifAny("parts", one.parts, "The format of each part of an ISO date."),
           ifAny("firstYear", one.firstYear, "The first year of a date without a century.")
               .within(1601, 9900),
           ifAny("values", one.values, "What the service has for each value of the field."),
           ifAny("other", one.other, "What it gets for any other input."),
           ifAny("value", one.value, "A default, if that is not zero or spaces."),
           ifAny("reason", one.reason)},
          "normalisation",
          check};
}

Description describe(ServicePaths& paths) {
  return {{storedBy<KeyPaths, CheckedPaths>(ifAny("request", paths.request)),
           storedBy<KeyPaths, CheckedPaths>(ifAny("response", paths.response))}};
}

Value toValue(const std::vector<Normalisation>& normalisations) { return encode(normalisations); }

std::string meaningOf(const Normalisation& normalisation) {
  switch (normalisation.kind) {
    case NormalisationKind::TrailingSpaces:
      return "trailing spaces are ignored";
    case NormalisationKind::Date:
      return fmt::format("a date may be YYYY-MM-DD in place of {}{}", normalisation.format,
                         normalisation.format.find("YYYY") == std::string::npos
                             ? ", and its century is not compared"
                             : "");
    case NormalisationKind::NullIsBlank:
      return "null equals blank text";
    case NormalisationKind::Mask:
      return "not compared";
    case NormalisationKind::Unordered:
      return "in any order" +
             (normalisation.key.empty() ? "" : ", matched by " + join(normalisation.key, " and "));
    case NormalisationKind::Tolerance:
      return "may differ by up to " + normalisation.within;
    case NormalisationKind::FinalState:
      return "only the final state of an updated file is compared, not its writes";
    case NormalisationKind::IsoDate:
      return meaningOfIsoDate(normalisation);
    case NormalisationKind::Boolean:
    case NormalisationKind::Enum:
      return meaningOfCodes(normalisation);
    case NormalisationKind::Default:
      return fmt::format(
          "{} is left out of a request, and is taken for a value that an answer lacks or has as "
          "null",
          normalisation.value.empty() ? "zero or blank" : toJsonLine(text(normalisation.value)));
  }
  return {};
}

std::optional<std::vector<PathStep>> stepsOf(std::string_view path) {
  std::vector<PathStep> steps;
  while (!path.empty() && steps.size() < mostSteps) {
    if (path.starts_with('[') && !steps.empty()) {
      size_t position = 0;
      const char* end = path.data() + path.size();
      const auto [stop, error] = std::from_chars(path.data() + 1, end, position);
      if (error != std::errc() || stop == end || *stop != ']' || position > highestPosition) break;
      steps.emplace_back(position);
      path.remove_prefix(stop + 1 - path.data());
      continue;
    }
    const size_t start = steps.empty() ? 0 : 1;
    if (start == 1 && !path.starts_with('.')) break;
    const size_t stop = std::min(path.find_first_of(".[]", start), path.size());
    if (stop == start) break;
    steps.emplace_back(std::string(path.substr(start, stop - start)));
    path.remove_prefix(stop);
  }
  if (!path.empty() || steps.empty()) return std::nullopt;
  return steps;
}

}  // namespace cobeq::formats
