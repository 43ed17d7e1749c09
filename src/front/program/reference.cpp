#include "cobeq/front/program/reference.hpp"

#include <algorithm>
#include <optional>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::program {
namespace {

using Problem = ReferenceError::Kind;
using Words = std::vector<std::string>;

Words wordsOfReference(std::string_view text) { return splitWords(upperCase(text), " \t\r\n,;"); }

/// The name and its qualifiers, without OF or IN; empty if the text is not of that form.
Words namesOf(std::string_view text) {
  const Words words = wordsOfReference(text);
  Words names;
  for (size_t at = 0; at < words.size(); ++at) {
    if (at % 2 == 0) {
      names.push_back(words[at]);
    } else if ((words[at] != "OF" && words[at] != "IN") || at + 1 == words.size()) {
      return {};
    }
  }
  return names;
}

std::optional<std::vector<uint32_t>> subscriptsOf(std::string_view parenthesized) {
  std::vector<uint32_t> subscripts;
  if (parenthesized.empty()) return subscripts;
  if (!parenthesized.ends_with(')')) return std::nullopt;
  for (const std::string& word :
       wordsOfReference(parenthesized.substr(1, parenthesized.size() - 2))) {
    const std::optional<uint32_t> row = parseInteger<uint32_t>(word);
    if (!row) return std::nullopt;
    subscripts.push_back(*row);
  }
  return subscripts.empty() ? std::nullopt : std::optional(subscripts);
}

/// The names that can qualify the item, innermost first: its groups', then its file's.
std::vector<const std::string*> qualifiersOf(const Program& program, ItemId id) {
  std::vector<const std::string*> names;
  for (ItemId at = program.items[id].parent; at; at = program.items[at].parent) {
    if (!program.items[at].name.empty()) names.push_back(&program.items[at].name);
  }
  const Region& region = program.regions[program.items[id].region];
  if (region.section == Section::File) names.push_back(&region.name);
  return names;
}

bool isQualifiedBy(const Program& program, ItemId id, std::span<const std::string> qualifiers) {
  size_t matched = 0;
  for (ItemId at = program.items[id].parent; at && matched < qualifiers.size();
       at = program.items[at].parent) {
    if (program.items[at].name == qualifiers[matched]) ++matched;
  }
  const Region& region = program.regions[program.items[id].region];
  return matched == qualifiers.size() ||
         (matched + 1 == qualifiers.size() && region.section == Section::File &&
          region.name == qualifiers.back());
}

std::span<const ItemId> itemsNamed(const Program& program, const std::string& name) {
  const auto found = program.itemsByName.find(name);
  return found == program.itemsByName.end() ? std::span<const ItemId>() : found->second;
}

std::string listOf(const Program& program, std::span<const ItemId> items) {
  const auto textOf = [&](ItemId item) { return referenceText(program, item); };
  return join(mapped(items.first(std::min<size_t>(items.size(), 4)), textOf), ", ");
}

ReferenceError unknown(const Program& program, const std::string& text, const std::string& name) {
  ReferenceError error{Problem::Unknown,
                       text + " is not a data item of " + program.mainUnit().name};
  if (const std::span<const ItemId> namesakes = itemsNamed(program, name); !namesakes.empty()) {
    error.advice = "Did you mean " + listOf(program, namesakes) + "?";
    return error;
  }
  Words names;
  for (const Item& item : program.items) {
    if (!item.name.empty() && program.regions[item.region].section != Section::Hidden) {
      names.push_back(item.name);
    }
  }
  if (const auto nearest = nearestName(name, names))
    error.advice = "Did you mean " + *nearest + "?";
  return error;
}

std::variant<Reference, ReferenceError> subscripted(const Program& program, ItemId item,
                                                    std::vector<uint32_t> subscripts) {
  Reference reference{item, std::move(subscripts), program.items[item].offset};
  if (reference.subscripts.empty()) return reference;
  const std::vector<ItemId> tables = tablesOf(program, item);
  const std::string& name = program.items[item].name;
  if (tables.size() != reference.subscripts.size()) {
    return ReferenceError{Problem::BadSubscript,
                          name + " takes " + counted(tables.size(), "subscript")};
  }
  for (size_t at = 0; at < tables.size(); ++at) {
    const Item& table = program.items[tables[at]];
    const uint32_t rows = table.rows();
    const uint32_t row = reference.subscripts[at];
    if (row < 1 || row > rows) {
      return ReferenceError{Problem::BadSubscript, name + " has no row " + std::to_string(row),
                            "Its rows are 1 to " + std::to_string(rows) + "."};
    }
    reference.offset += (row - 1) * table.size;
  }
  return reference;
}

/// The innermost single name that sets the item apart, else as many from the inside as it takes.
Words neededQualifiers(const Program& program, ItemId id) {
  const Item& item = program.items[id];
  const std::span<const ItemId> namesakes = itemsNamed(program, item.name);
  const auto isUnique = [&](const Words& qualifiers) {
    return std::ranges::none_of(namesakes, [&](ItemId other) {
      return other != id && program.items[other].unit == item.unit &&
             isQualifiedBy(program, other, qualifiers);
    });
  };
  if (isUnique({})) return {};
  const std::vector<const std::string*> names = qualifiersOf(program, id);
  for (const std::string* name : names) {
    if (isUnique({*name})) return {*name};
  }
  Words qualifiers;
  for (const std::string* name : names) {
    qualifiers.push_back(*name);
    if (isUnique(qualifiers)) break;
  }
  return qualifiers;
}

}  // namespace

std::variant<Reference, ReferenceError> findReference(const Program& program, std::string_view text,
                                                      UnitId unit) {
  text = trim(text);
  const size_t open = std::min(text.find('('), text.size());
  const Words names = namesOf(text.substr(0, open));
  auto subscripts = subscriptsOf(text.substr(open));
  if (names.empty() || !subscripts) {
    return ReferenceError{Problem::Malformed, "'" + std::string(text) + "' is not a data reference",
                          "Write NAME, NAME OF GROUP or NAME(2, 5)."};
  }
  std::vector<ItemId> own;
  std::vector<ItemId> others;
  for (const ItemId item : itemsNamed(program, names.front())) {
    if (!isQualifiedBy(program, item, std::span(names).subspan(1))) continue;
    (program.items[item].unit == unit ? own : others).push_back(item);
  }
  const std::vector<ItemId>& found = own.empty() ? others : own;
  const std::string spelled = join(names, " OF ");
  if (found.empty()) return unknown(program, spelled, names.front());
  if (found.size() > 1) {
    return ReferenceError{Problem::Ambiguous, spelled + " is ambiguous",
                          "Say which is meant: " + listOf(program, found) + "."};
  }
  return subscripted(program, found.front(), std::move(*subscripts));
}

std::string referenceText(const Program& program, ItemId item,
                          std::span<const uint32_t> subscripts) {
  std::string text = program.items[item].nameOrFiller();
  for (const std::string& qualifier : neededQualifiers(program, item)) text += " OF " + qualifier;
  for (size_t at = 0; at < subscripts.size(); ++at) {
    text += (at == 0 ? "(" : ", ") + std::to_string(subscripts[at]);
  }
  return subscripts.empty() ? text : text + ")";
}

std::vector<ItemId> tablesOf(const Program& program, ItemId item) {
  std::vector<ItemId> tables;
  for (ItemId at = item; at; at = program.items[at].parent) {
    if (program.items[at].occurs) tables.push_back(at);
  }
  std::ranges::reverse(tables);
  return tables;
}

std::vector<ParagraphId> findParagraphs(const Program& program, std::string_view text,
                                        UnitId unit) {
  const Words names = namesOf(text);
  std::vector<ParagraphId> found;
  if (names.empty() || names.size() > 2) return found;
  for (const ParagraphId id : program.units[unit].paragraphs) {
    const Paragraph& paragraph = program.paragraphs[id];
    if (paragraph.name == names.front() &&
        (names.size() == 1 ||
         (paragraph.section && program.paragraphs[paragraph.section].name == names.back()))) {
      found.push_back(id);
    }
  }
  return found;
}

}  // namespace cobeq::program
