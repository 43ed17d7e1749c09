#include "interface/keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;
using Resolved = std::variant<std::optional<Field>, FieldError>;

template <class Test>
const Field* findField(const Interface& interface, const Test& test) {
  for (const std::vector<Field>* fields : {&interface.inputs, &interface.outputs}) {
    const auto found = std::ranges::find_if(*fields, test);
    if (found != fields->end()) return &*found;
  }
  return nullptr;
}

FieldError unknownKey(const Interface& interface, const std::string& key,
                      const ReferenceError& error) {
  std::vector<std::string> keys;
  for (const std::vector<Field>* fields : {&interface.inputs, &interface.outputs}) {
    for (const Field& field : *fields) keys.push_back(field.key);
  }
  const bool isUnknown =
      error.kind == ReferenceError::Kind::Unknown || error.kind == ReferenceError::Kind::Malformed;
  if (const auto nearest = isUnknown ? nearestName(key, keys) : std::nullopt) {
    return {fmt::format("unknown key {}; did you mean {}?", key, *nearest)};
  }
  return {error.advice.empty() ? error.message : error.message + "; " + error.advice};
}

/// LINKAGE is the caller's throughout, but other records also hold constants and scratch items.
bool isInInterface(const Decision& decision, const Field& field) {
  if (std::ranges::count(decision.interface.visible, field.region) == 0) return false;
  if (decision.program->regions[field.region].section == Section::Linkage) return true;
  return findField(decision.interface, [&](const Field& other) {
           return other.region == field.region && other.offset < field.offset + field.size &&
                  field.offset < other.offset + other.size;
         }) != nullptr;
}

Resolved resolve(const Decision& decision, const std::string& key) {
  const Program& program = *decision.program;
  const std::string upper = upperCase(key);
  if (const Field* same = findField(decision.interface, [&](const Field& field) {
        return field.reference == upper ||
               (field.key.size() == key.size() && upperCase(field.key) == upper);
      })) {
    return *same;
  }
  const auto found = findReference(program, key);
  if (const auto* error = std::get_if<ReferenceError>(&found)) {
    return unknownKey(decision.interface, key, *error);
  }
  const auto& reference = std::get<Reference>(found);
  if (const Field* borrowed = findField(decision.interface, [&](const Field& field) {
        return field.buffer && field.item == reference.item && field.rows == reference.subscripts;
      })) {
    return *borrowed;
  }
  const Item& item = program.items[reference.item];
  const Field field{key,       key,         reference.item,      item.region, reference.offset,
                    item.size, item.format, reference.subscripts};
  const size_t dimensions = tablesOf(program, reference.item).size();
  const bool isWholeTable = reference.subscripts.size() < dimensions;
  if (isWholeTable ? std::ranges::count(decision.interface.visible, item.region) == 0
                   : !isInInterface(decision, field)) {
    return std::nullopt;
  }
  if (!item.unmodelled.empty()) return FieldError{fmt::format("{}: {}", key, item.unmodelled)};
  if (!item.children.empty()) {
    return FieldError{key + " is a group; give its elementary items, each under its own key"};
  }
  if (isWholeTable) {
    const std::vector<uint32_t> first(dimensions, 1);
    return FieldError{fmt::format("{} is in a table; give each row a key, such as {}", key,
                                  referenceText(program, reference.item, first))};
  }
  return field;
}

/// The positions of two assignments that put different bytes in one place.
std::optional<std::pair<size_t, size_t>> findContradiction(const std::vector<Assignment>& all) {
  const auto start = [&](size_t at) { return std::pair(all[at].region, all[at].offset); };
  const auto end = [&](size_t at) {
    return std::pair(all[at].region, static_cast<uint32_t>(all[at].offset + all[at].bytes.size()));
  };
  size_t apart = 1;
  while (apart < all.size() && end(apart - 1) <= start(apart)) ++apart;
  if (apart >= all.size()) return std::nullopt;

  std::vector<size_t> order(all.size());
  for (size_t at = 0; at < order.size(); ++at) order[at] = at;
  std::ranges::stable_sort(order, {}, start);
  size_t farthest = order.front();
  for (const size_t at : order) {
    if (start(at) < end(farthest)) {
      const storage::ByteView held =
          storage::ByteView(all[farthest].bytes).substr(all[at].offset - all[farthest].offset);
      if (!held.starts_with(all[at].bytes) && !all[at].bytes.starts_with(held)) {
        return std::pair(farthest, at);
      }
    }
    if (end(at) > end(farthest)) farthest = at;
  }
  return std::nullopt;
}

}  // namespace

KeyIndex::KeyIndex(const Interface& interface) {
  for (const std::vector<Field>* fields : {&interface.inputs, &interface.outputs}) {
    for (const Field& field : *fields) {
      fields_.insert_or_assign(field.key, field);
      fields_.try_emplace(field.reference, field);
    }
  }
}

std::variant<const Field*, FieldError> KeyIndex::find(const Decision& decision,
                                                      const std::string& key) const {
  if (const auto found = fields_.find(key); found != fields_.end()) return &found->second;
  const auto pointer = [](const std::optional<Field>& field) { return field ? &*field : nullptr; };
  {
    const std::shared_lock lock(othersMutex_);
    if (const auto found = others_.find(key); found != others_.end()) return pointer(found->second);
  }
  Resolved resolved = resolve(decision, key);
  if (auto* error = std::get_if<FieldError>(&resolved)) return std::move(*error);
  const std::scoped_lock lock(othersMutex_);
  return pointer(others_.try_emplace(key, std::get<0>(std::move(resolved))).first->second);
}

std::variant<std::vector<Assignment>, FieldError> assignmentsOf(const Decision& decision,
                                                                const formats::Object& given) {
  std::vector<Assignment> assignments;
  std::vector<const std::string*> keys;
  assignments.reserve(given.size());
  keys.reserve(given.size());
  for (const auto& [key, value] : given) {
    if (key.starts_with('$')) continue;
    auto found = decision.keys->find(decision, key);
    if (auto* error = std::get_if<FieldError>(&found)) return std::move(*error);
    const Field* field = std::get<const Field*>(found);
    if (field == nullptr) continue;
    auto bytes = encode(*decision.program, *field, value);
    if (auto* error = std::get_if<FieldError>(&bytes)) return std::move(*error);
    assignments.push_back({field->region, field->offset, std::get<0>(std::move(bytes))});
    keys.push_back(&key);
  }
  if (const auto clash = findContradiction(assignments)) {
    return FieldError{fmt::format("{} and {} give different values to the same bytes",
                                  *keys[clash->first], *keys[clash->second])};
  }
  return assignments;
}

}  // namespace cobeq::analysis
