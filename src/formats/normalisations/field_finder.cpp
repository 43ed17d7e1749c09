#include "normalisations/field_finder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"

namespace cobeq::formats {
namespace {

bool isOnSide(const FieldRecord& field, FieldSide side) { return side == nullptr || field.*side; }

}  // namespace

std::string_view withoutSubscripts(std::string_view key) { return key.substr(0, key.find('(')); }

std::string squeezed(std::string_view name) {
  std::string letters = upperCase(name);
  std::erase(letters, ' ');
  return letters;
}

bool standsFor(std::string_view name, std::string_view key) {
  const std::string wanted = squeezed(name);
  return wanted == squeezed(key) || wanted == squeezed(withoutSubscripts(key));
}

Fields FieldFinder::among(const std::vector<FieldRecord>& fields, const std::string& name,
                          FieldSide side) const {
  std::string reference = name;
  for (const Alias& alias : configuration_.aliases) {
    if (alias.key.text == name) reference = alias.field.text;
  }
  Fields found;
  for (const FieldRecord& field : fields) {
    if (!isOnSide(field, side)) continue;
    if (field.key == name) return {&field};
    if (standsFor(name, field.key) || standsFor(reference, field.reference))
      found.push_back(&field);
  }
  return found;
}

Fields FieldFinder::anywhere(const Placed& name, FieldSide side) {
  Fields found = among(suite_.fields, name.text, side);
  if (!found.empty()) return found;
  for (const FieldRecord& field : suite_.recordFields) {
    const std::string_view member = std::string_view(field.key).substr(field.key.rfind('.') + 1);
    if (isOnSide(field, side) && (standsFor(name.text, field.key) || standsFor(name.text, member)))
      found.push_back(&field);
  }
  if (found.empty()) failToFind(name, side ? "output" : "input or output", keysOf(side));
  return found;
}

std::vector<std::string> FieldFinder::keysOf(FieldSide side) const {
  std::vector<std::string> keys;
  for (const auto* fields : {&suite_.fields, &suite_.recordFields}) {
    for (const FieldRecord& field : *fields) {
      if (isOnSide(field, side)) keys.push_back(field.key);
    }
  }
  return keys;
}

std::string FieldFinder::dateFormatOf(const Placed& name, const FieldRecord& field) {
  for (const DateField& date : configuration_.dates) {
    if (standsFor(date.field.text, field.reference)) return date.format.text;
  }
  fail(name, fmt::format("`{}` has no date format", field.key),
       "add a line such as format = \"YYYYMMDD\", or list it under [decision.dates]");
  return {};
}

void FieldFinder::fail(const Placed& where, std::string message, std::string advice) {
  // A name that stands for every row of a table would have the same mistake in each.
  const auto isThere = [&](const Diagnostic& one) {
    return one.position.line == where.position.line &&
           one.position.column == where.position.column && one.advice == advice;
  };
  if (std::ranges::none_of(errors_, isThere))
    errors_.push_back(errorAt(where, std::move(message), std::move(advice)));
}

void FieldFinder::failToFind(const Placed& name, std::string_view what,
                             const std::vector<std::string>& known) {
  const auto near = nearestName(name.text, known);
  fail(name, fmt::format("`{}` is no {} of {}", name.text, what, suite_.decision),
       near ? fmt::format("did you mean `{}`?", *near)
            : "the suite lists its keys under `fields` and `recordFields`");
}

void FieldFinder::throwAnyErrors() {
  if (!errors_.empty()) throw InputError(std::move(errors_));
}

}  // namespace cobeq::formats
