#include "normalisations/in_suite.hpp"

#include <fmt/core.h>

#include <charconv>

#include "cobeq/base/decimal.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/normalisations.hpp"

namespace cobeq::formats {
namespace {

constexpr size_t mostSteps = 32;
constexpr size_t highestPosition = 9999;

std::vector<std::vector<std::string>> readRows(const Record& record) {
  const Value* value = record.find("rows");
  if (value == nullptr) return {};
  const auto fail = [&] { record.fail("rows", "`rows` must be lists of keys, all of one length"); };
  if (!value->as<List>()) fail();
  std::vector<std::vector<std::string>> rows;
  for (const Value& row : *value->as<List>()) {
    if (!row.as<List>()) fail();
    rows.emplace_back();
    for (const Value& key : *row.as<List>()) {
      if (!key.as<std::string>()) fail();
      rows.back().push_back(*key.as<std::string>());
    }
    if (rows.back().size() != rows.front().size()) fail();
  }
  return rows;
}

Normalisation readNormalisation(const Record& record) {
  record.require({"kind", "fields"});
  Normalisation one{static_cast<NormalisationKind>(record.choice("kind", normalisationNames)),
                    record.texts("fields"),
                    record.text("format"),
                    record.text("within"),
                    record.texts("key"),
                    readRows(record),
                    record.text("reason")};
  if (needsReason(one.kind) && trim(one.reason).empty()) {
    record.fail("reason", "this normalisation needs a `reason`");
  }
  if (one.kind == NormalisationKind::Date) record.require({"format"});
  if (one.kind == NormalisationKind::Tolerance && !Decimal::parse(one.within)) {
    record.fail("within", "`within` must be a decimal number");
  }
  return one;
}

KeyPaths readKeyPaths(const Record& paths, std::string_view side) {
  const Value* value = paths.find(side);
  if (value == nullptr) return {};
  const Record record = paths.child(*value);
  KeyPaths all;
  for (const auto& [key, path] : record.members()) {
    all.emplace_back(key, record.text(key));
    if (!stepsOf(all.back().second)) record.fail(key, "this is no path");
  }
  return all;
}

}  // namespace

std::string_view nameOf(NormalisationKind kind) {
  return normalisationNames.at(static_cast<size_t>(kind));
}

std::vector<Normalisation> readNormalisations(const Record& suite) {
  if (!suite.find("normalisations")) return {Normalisation()};
  return suite.each("normalisations", readNormalisation);
}

ServicePaths readPaths(const Record& suite) {
  const Value* value = suite.find("paths");
  if (value == nullptr) return {};
  const Record paths = suite.child(*value);
  return {readKeyPaths(paths, "request"), readKeyPaths(paths, "response")};
}

Value toValue(const std::vector<Normalisation>& normalisations) {
  return listOf(normalisations, [](const Normalisation& one) {
    return Members()
        .add("kind", nameOf(one.kind))
        .add("fields", one.fields)
        .addIfAny("format", one.format)
        .addIfAny("within", one.within)
        .addIfAny("key", one.key)
        .addIfAny("rows", listOf(one.rows, [](const auto& row) { return asValue(row); }))
        .addIfAny("reason", one.reason)
        .take();
  });
}

Object toObject(const KeyPaths& paths) {
  Object object;
  for (const auto& [key, path] : paths) object.emplace_back(key, text(path));
  return object;
}

Object toObject(const ServicePaths& paths) {
  return Members()
      .addIfAny("request", toObject(paths.request))
      .addIfAny("response", toObject(paths.response))
      .take();
}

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
