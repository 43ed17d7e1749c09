// Normalisations and paths as the suite file has them.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "cobeq/base/decimal.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "descriptions.hpp"

namespace cobeq::formats {
namespace {

constexpr std::array<std::string_view, 7> normalisationNames{
    "trailing-spaces", "date", "null-is-blank", "mask", "unordered", "tolerance", "final-state"};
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

}  // namespace

Names namesOf(NormalisationKind /*any*/) { return normalisationNames; }

Description describe(Normalisation& one) {
  const auto check = [&](const Record& record) {
    if (needsReason(one.kind) && trim(one.reason).empty())
      record.fail("reason", "this normalisation needs a `reason`");
    if (one.kind == NormalisationKind::Date && !record.find("format")) record.failWithout("format");
    if (one.kind == NormalisationKind::Tolerance && !Decimal::parse(one.within))
      record.fail("within", "`within` must be a decimal number");
  };
  return {{required("kind", one.kind),
           required("fields", one.fields, "Keys, names of files, `$` keys, or `*` for all."),
           ifAny("format", one.format, "Of a date."),
           ifAny("within", one.within, "Of a tolerance: the largest difference that passes."),
           ifAny("key", one.key, "What tells the entries of an unordered list apart."),
           storedBy<Rows, RowsOfKeys>(ifAny("rows", one.rows, "The keys of an unordered table.")),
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
