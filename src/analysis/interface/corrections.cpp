#include "interface/corrections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cobeq/base/mapped.hpp"
#include "interface/views.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

Diagnostic warningAt(const formats::Placed& where, std::string message, std::string advice) {
  Diagnostic warning = formats::errorAt(where, std::move(message), std::move(advice));
  warning.severity = Severity::Warning;
  return warning;
}

std::string subscriptText(const std::vector<uint32_t>& rows) {
  return rows.empty() ? "" : fmt::format("({})", fmt::join(rows, ", "));
}

}  // namespace

Corrections::Corrections(Footprints& footprints, const formats::DecisionConfiguration& wanted)
    : footprints_(footprints),
      program_(footprints.program()),
      wanted_(wanted),
      moreInputs_(resolve(wanted.inputs.add)),
      moreOutputs_(resolve(wanted.outputs.add)),
      fewerInputs_(resolve(wanted.inputs.remove)),
      fewerOutputs_(resolve(wanted.outputs.remove)) {
  for (const formats::Alias& alias : wanted.aliases) {
    aliased_.push_back(resolve(alias.field));
    const ItemId item = aliased_.back().reference.item;
    if (item && !program_.items[item].children.empty()) {
      errors_.push_back(formats::errorAt(alias.field,
                                         alias.field.text + " is a group, and so has no key",
                                         "give the alias to one of its elementary items"));
    }
  }
  if (!errors_.empty()) throw InputError(errors_);
  for (const Named& added : moreOutputs_) {
    addedOutputs_ = footprints_.sets().unite(addedOutputs_, added.bytes);
  }
}

std::vector<Corrections::Named> Corrections::resolve(const std::vector<formats::Placed>& texts) {
  return mapped(texts, [this](const formats::Placed& text) { return resolve(text); });
}

Corrections::Named Corrections::resolve(const formats::Placed& text) {
  const auto found = findReference(program_, text.text);
  if (const auto* error = std::get_if<ReferenceError>(&found)) {
    errors_.push_back(formats::errorAt(text, error->message, error->advice));
    return {};
  }
  const auto& reference = std::get<Reference>(found);
  const Item& item = program_.items[reference.item];
  Place place{.region = item.region, .offset = reference.offset, .size = item.size};
  for (const ItemId table : tablesOf(program_, reference.item)) {
    const std::optional<Occurs>& occurs = program_.items[table].occurs;
    if (occurs && reference.subscripts.empty()) {
      place.subscripts.push_back({.stride = program_.items[table].size, .count = occurs->maximum});
    }
  }
  return {&text, reference, footprints_.of(place, place.size)};
}

void Corrections::widen(LayoutRequest& request, Usage& usage) const {
  for (const auto& [added, bytes] :
       {std::pair(&moreInputs_, &request.inputs), std::pair(&moreOutputs_, &request.outputs)}) {
    for (const Named& named : *added) {
      const Item& item = program_.items[named.reference.item];
      *bytes = footprints_.sets().unite(*bytes, named.bytes);
      usage.insistOn(named.reference.item, item.children.empty() ? named.bytes : 0);
      request.preferred.push_back(named.reference.item);
      if (std::ranges::count(request.regions, item.region) == 0) {
        request.regions.push_back(item.region);
      }
    }
  }
  for (const Named& named : aliased_) request.preferred.push_back(named.reference.item);
}

void Corrections::remove(const std::vector<Named>& removed, bool LaidField::*role,
                         std::vector<LaidField>& fields, Diagnostics& warnings) const {
  for (const Named& named : removed) {
    bool isFound = false;
    for (LaidField& laid : fields) {
      const Field& field = laid.field;
      if (footprints_.sets().meets(named.bytes, footprints_.spanOf(field.range())) ||
          (field.buffer && isWithin(program_, field.item, named.reference.item))) {
        isFound = std::exchange(laid.*role, false) || isFound;
      }
    }
    if (isFound) continue;
    warnings.push_back(warningAt(*named.text,
                                 fmt::format("{} is not an {} of the decision", named.text->text,
                                             role == &LaidField::isInput ? "input" : "output"),
                                 "take it out of the list; `cobeq rules` shows the interface"));
  }
}

void Corrections::giveAliases(std::vector<LaidField>& fields, Diagnostics& warnings) const {
  std::multimap<ItemId, Field*> byItem;
  std::map<std::string, const Field*> byKey;
  for (LaidField& laid : fields) {
    byKey.emplace(laid.field.reference, &laid.field);
    if (laid.field.format) byItem.emplace(laid.field.item, &laid.field);
  }
  for (size_t at = 0; at < aliased_.size(); ++at) {
    const Reference& reference = aliased_[at].reference;
    const formats::Alias& alias = wanted_.aliases[at];
    bool isFound = false;
    for (auto [next, last] = byItem.equal_range(reference.item); next != last; ++next) {
      Field& field = *next->second;
      if (!reference.subscripts.empty() && reference.subscripts != field.rows) continue;
      if (field.buffer && isFound) continue;
      isFound = true;
      field.key = alias.key.text + (reference.subscripts.empty() ? subscriptText(field.rows) : "");
      const auto [other, isNew] = byKey.emplace(field.key, &field);
      if (isNew || other->second == &field) continue;
      throw InputError({formats::errorAt(
          alias.key,
          fmt::format("the alias {} is also the key of {}", field.key, other->second->reference),
          "choose another alias")});
    }
    if (isFound) continue;
    warnings.push_back(warningAt(
        alias.field,
        fmt::format("{} is not an input or output of the decision, so its alias is not used",
                    alias.field.text),
        "take the alias out, or add the field to the decision's inputs or outputs"));
  }
}

void Corrections::apply(std::vector<LaidField>& fields, Diagnostics& warnings) const {
  remove(fewerInputs_, &LaidField::isInput, fields, warnings);
  remove(fewerOutputs_, &LaidField::isOutput, fields, warnings);
  std::erase_if(fields, [](const LaidField& laid) { return !laid.isInput && !laid.isOutput; });
  for (LaidField& laid : fields) laid.field.key = laid.field.reference;
  if (!aliased_.empty()) giveAliases(fields, warnings);
}

}  // namespace cobeq::analysis
