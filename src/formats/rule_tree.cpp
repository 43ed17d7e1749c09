#include "cobeq/formats/rule_tree.hpp"

#include <algorithm>
#include <array>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/inventory.hpp"
#include "descriptions.hpp"

namespace cobeq::formats {
namespace {

constexpr std::array<std::string_view, 22> treeKindNames{
    "text",      "number",        "literal", "reference", "function", "slice",
    "operation", "parentheses",   "and",     "or",        "not",      "relation",
    "class",     "conditionName", "outcome", "values",    "range",    "statement",
    "phrase",    "rounded",       "name",    "loopTest"};

bool isWellFormed(const Tree& tree) {
  using enum TreeKind;
  const size_t count = tree.parts.size();
  if (tree.kind == Relation) return count == 2 && std::ranges::count(relationSigns, tree.text) > 0;
  const auto isAny = [&](auto... kinds) { return ((tree.kind == kinds) || ...); };
  if (isAny(Slice, And, Or, Values, Range)) return count >= 2;
  return count >= 1 || !isAny(Operation, Parentheses, Not, Class, Rounded, LoopTest);
}

Value writeTree(const Tree& tree) {
  List list{asValue(treeKindNames.at(static_cast<size_t>(tree.kind)))};
  if (!tree.text.empty()) list.push_back(text(tree.text));
  for (const Tree& part : tree.parts) list.push_back(writeTree(part));
  return {std::move(list)};
}

Tree readTree(const Place& place) {
  constexpr std::string_view shape = "made of lists, each of a kind, any text, and its parts";
  const auto& list = place.as<List>(shape);
  if (list.empty()) place.mustBe(shape);
  Tree tree{static_cast<TreeKind>(readChoice({place.document, list[0], place.key}, treeKindNames))};
  for (size_t at = 1; at < list.size(); ++at) {
    if (const auto* words = list[at].as<std::string>(); words != nullptr && at == 1) {
      tree.text = *words;
    } else {
      tree.parts.push_back(readTree({place.document, list[at], place.key}));
    }
  }
  if (!isWellFormed(tree)) place.mustBe(shape);
  return tree;
}

struct StoredTrees {
  static Value write(const Trees& trees) {
    Object members;
    for (const auto& [cobol, tree] : trees) members.emplace_back(cobol, writeTree(tree));
    return {std::move(members)};
  }
  static void read(const Place& place, Trees& trees) {
    for (const auto& [cobol, tree] : place.as<Object>("an object"))
      trees.emplace(cobol, readTree({place.document, tree, place.key}));
  }
  static Object schema(Definitions& definitions) {
    Object tree{{"prefixItems", {List{{Object{{"enum", listOf(treeKindNames)}}}}}}};
    mergeInto(tree, R"({"description": "Its kind, its text if it has any, and then its parts.",
        "type": "array", "minItems": 1,
        "items": {"anyOf": [{"type": "string"}, {"$ref": "#/$defs/tree"}]}})");
    definitions.own.emplace_back("tree", Value{std::move(tree)});
    return {{"type", text("object")},
            {"additionalProperties", {Object{{"$ref", text("#/$defs/tree")}}}}};
  }
};

}  // namespace

Key treesKey(Inventory& inventory) {
  constexpr std::string_view meaning =
      "The tree of each condition, statement and 88-level's meaning, under its text.";
  return storedBy<Trees, StoredTrees>({Presence::IfAny, "trees", meaning, &inventory.trees});
}

std::string toCobol(std::span<const Tree> trees, std::string_view separator) {
  std::string text;
  for (const Tree& tree : trees) text.append(text.empty() ? "" : separator).append(toCobol(tree));
  return text;
}

std::string toCobol(const Tree& tree) {
  const std::span parts(tree.parts);
  switch (tree.kind) {
    case TreeKind::Reference:
    case TreeKind::ConditionName:
    case TreeKind::Function:
      return (tree.kind == TreeKind::Function ? "FUNCTION " : "") + tree.text +
             (parts.empty() ? "" : "(" + toCobol(parts, ", ") + ")");
    case TreeKind::Slice:
      return toCobol(parts[0]) + "(" + toCobol(parts[1]) + ":" + toCobol(parts.subspan(2)) + ")";
    case TreeKind::Parentheses:
      return "(" + toCobol(parts) + ")";
    case TreeKind::Rounded:
      return toCobol(parts) + " ROUNDED" + (tree.text.empty() ? "" : " MODE " + tree.text);
    case TreeKind::LoopTest:
      return tree.text;
    case TreeKind::Operation:
    case TreeKind::Relation:
      if (parts.size() == 2) return toCobol(parts, " " + tree.text + " ");
      [[fallthrough]];
    default:
      return parts.empty() ? tree.text : tree.text + " " + toCobol(parts);
  }
}

}  // namespace cobeq::formats
