#include "masking.hpp"

#include <fmt/core.h>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/base/text.hpp"
#include "load/keys.hpp"

namespace cobeq::versions {
namespace {

/// Returns whether either version has a field or a column of that name.
bool addSensitive(const Pair& pair, const std::string& name, replay::Secrecy& secrecy) {
  bool isKnown = false;
  secrecy.add(name);
  for (const size_t side : bothSides) {
    const std::optional<analysis::Field> field = fieldNamed(pair.decision(side), name);
    isKnown = secrecy.addItems(pair.program(side), field ? field->reference : name) || isKnown;
    for (const formats::FieldRecord& one : analysis::describeRecordFields(pair.decision(side)))
      isKnown = isKnown || upperCase(one.key).ends_with("." + upperCase(name));
  }
  return isKnown;
}

}  // namespace

replay::Secrecy secrecyOf(const Pair& pair) {
  replay::Secrecy secrecy;
  for (const project::Loaded& loaded : pair.loaded) {
    for (const formats::Placed& name : loaded.request.wanted.sensitive) {
      if (addSensitive(pair, name.text, secrecy)) continue;
      throw InputError(
          {formats::errorAt(name, fmt::format("the sensitive field {} is unknown", name.text),
                            "check its spelling, or it would hide nothing")});
    }
  }
  for (const analysis::Renaming& one : pair.matched) {
    if (secrecy.covers(one.from)) secrecy.addItems(pair.program(newer), one.to);
    if (secrecy.covers(one.to)) secrecy.addItems(pair.program(older), one.from);
  }
  for (const size_t side : bothSides) {
    for (const analysis::Field* field : interfaceOf(pair.decision(side))) {
      if (secrecy.covers(field->reference)) secrecy.add(field->key);
    }
  }
  return secrecy;
}

void mask(const replay::Secrecy& secrecy, Witness& witness) {
  if (secrecy.isEmpty()) return;
  std::vector<formats::Object*> all{&witness.given, &witness.answers[older],
                                    &witness.answers[newer]};
  for (std::optional<formats::Object>& own : witness.ownGiven) {
    if (own) all.push_back(&*own);
  }
  replay::Secrets secrets;
  for (const formats::Object* values : all) secrecy.collect(*values, secrets);
  for (formats::Difference& one : witness.differences) {
    const formats::GroupExample shown =
        secrecy.redacted({0, witness.given, one.expected, one.actual}, one.key, secrets);
    one = {secrecy.shownPath(one.key, secrets), shown.expected, shown.actual};
  }
  for (formats::Object* values : all)
    *values = secrecy.redacted({.given = std::move(*values)}, "", secrets).given;
}

}  // namespace cobeq::versions
