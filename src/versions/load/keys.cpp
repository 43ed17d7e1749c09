#include "load/keys.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "words.hpp"

namespace cobeq::versions {
namespace {

using analysis::Field;

/// Each named field of one record before `end` has a field of its size, or FILLER, in its place in
/// the other.
bool liesOver(const program::Program& own, program::RegionId ownRegion,
              const program::Program& other, program::RegionId otherRegion, uint32_t end) {
  return std::ranges::all_of(own.items, [&](const program::Item& item) {
    if (item.region != ownRegion || item.name.empty() || !item.children.empty() ||
        item.offset >= end)
      return true;
    return std::ranges::any_of(other.items, [&](const program::Item& its) {
      const bool holdsIt =
          its.offset <= item.offset && item.offset + item.size <= its.offset + its.extent();
      return its.region == otherRegion && holdsIt &&
             (its.size == item.size || (its.name.empty() && its.children.empty()));
    });
  });
}

/// The item of the other version's like parameter that has the same bytes and format, if neither
/// version has the other's name for it. Behind a field that has moved, a place means nothing.
program::ItemId itemInPlaceOf(const Pair& pair, size_t side, program::ItemId id) {
  const program::Program& own = pair.program(side);
  const program::Program& other = pair.program(otherSide(side));
  const program::Item& item = own.items[id];
  const auto& parameters = own.mainUnit().entries[pair.decision(side).entry].parameters;
  const auto& others = other.mainUnit().entries[pair.decision(otherSide(side)).entry].parameters;
  const size_t position = std::ranges::find(parameters, item.region) - parameters.begin();
  if (position >= std::min(parameters.size(), others.size())) return {};
  const auto shapeOf = [](const program::Program& program, program::ItemId its) {
    storage::Format format = program.formats[program.items[its].format];
    format.picture.clear();
    return std::tuple(program.items[its].offset, format, tablesOf(program, its).size());
  };
  const auto isNamedIn = [](const program::Program& program, const std::string& reference) {
    return program::findReference(program, reference).index() == 0;
  };
  if (isNamedIn(other, referenceText(own, id))) return {};
  for (const program::ItemId its : other.items.ids()) {
    if (other.items[its].region == others[position] && !other.items[its].name.empty() &&
        shapeOf(other, its) == shapeOf(own, id) && !isNamedIn(own, referenceText(other, its))) {
      const bool isAligned = liesOver(own, item.region, other, others[position], item.offset) &&
                             liesOver(other, others[position], own, item.region, item.offset);
      return isAligned ? its : program::ItemId();
    }
  }
  return {};
}

/// The other version's reference to the field; empty if it has none.
std::string counterpartOf(const Pair& pair, size_t side, const Field& field) {
  const analysis::Decision& other = pair.decision(otherSide(side));
  if (const auto same = fieldNamed(other, field.reference)) return same->reference;
  const program::Program& program = pair.program(side);
  if (!field.item || field.buffer || field.size != program.items[field.item].size) return {};
  const program::ItemId item = itemInPlaceOf(pair, side, field.item);
  std::string inPlace = item ? referenceText(*other.program, item, field.rows) : "";
  const auto renamed = fieldNamed(other, Renamer(pair.source.renamings, side)(field.reference));
  if (!renamed || other.program->formats[renamed->format].isNumeric() !=
                      program.formats[field.format].isNumeric())
    return inPlace;
  return inPlace.empty() || inPlace == renamed->reference ? renamed->reference : "";
}

}  // namespace

std::vector<const Field*> interfaceOf(const analysis::Decision& decision) {
  std::vector<const Field*> all;
  for (const auto* fields : {&decision.interface.inputs, &decision.interface.outputs}) {
    for (const Field& field : *fields) all.push_back(&field);
  }
  return all;
}

std::optional<Field> fieldNamed(const analysis::Decision& decision, const std::string& key) {
  for (const auto* fields : {&decision.interface.inputs, &decision.interface.outputs}) {
    for (const Field& field : *fields) {
      if (field.key == key || field.reference == key) return field;
    }
  }
  const program::Program& program = *decision.program;
  const auto found = program::findReference(program, key);
  const auto* reference = std::get_if<program::Reference>(&found);
  if (reference == nullptr) return std::nullopt;
  const program::Item& item = program.items[reference->item];
  if (!item.children.empty() || !item.unmodelled.empty() ||
      reference->subscripts.size() != tablesOf(program, reference->item).size())
    return std::nullopt;
  const std::string text = referenceText(program, reference->item, reference->subscripts);
  return Field{text,      text,        reference->item,      item.region, reference->offset,
               item.size, item.format, reference->subscripts};
}

std::vector<formats::Alias> aliasesToMatch(const Pair& pair, size_t side) {
  const analysis::Decision& other = pair.decision(otherSide(side));
  std::set<std::string> keys;
  for (const Field* field : interfaceOf(pair.decision(side))) keys.insert(field->key);
  std::vector<formats::Alias> aliases;
  std::set<std::string> seen;
  for (const Field* field : interfaceOf(pair.decision(side))) {
    if (field->key != field->reference || !seen.insert(field->key).second) continue;
    const std::string reference = counterpartOf(pair, side, *field);
    const std::optional<Field> like = fieldNamed(other, reference);
    if (!like) continue;
    // The old version's names prevail, but for an alias, or a field that only the new one uses.
    const bool isUsed = std::ranges::count(interfaceOf(other), like->key, &Field::key) > 0;
    const bool prevails = like->key != like->reference || side == newer || !isUsed;
    if (prevails && (isUsed || side == newer) && keys.insert(like->key).second)
      aliases.push_back({{field->reference}, {like->key}});
  }
  return aliases;
}

std::string inNewNames(const Pair& pair, const std::string& condition) {
  std::vector<analysis::Renaming> names = pair.source.renamings;
  const Both<const program::Program*> programs{&pair.program(older), &pair.program(newer)};
  for (const std::string& word : cobolWordsOf(condition)) {
    const auto found = programs[older]->itemsByName.find(word);
    if (found == programs[older]->itemsByName.end()) continue;
    const std::optional<Field> field = fieldNamed(pair.decision(older), word);
    const auto like = field ? fieldNamed(pair.decision(newer), field->key) : std::nullopt;
    const program::ItemId item =
        like ? like->item : itemInPlaceOf(pair, older, found->second.front());
    if (item) names.insert(names.begin(), {word, programs[newer]->items[item].name});
  }
  return Renamer(names, older)(condition);
}

}  // namespace cobeq::versions
