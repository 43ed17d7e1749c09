#include "cobeq/analysis/trees.hpp"

#include <utility>

#include "cobeq/base/text.hpp"
#include "cobeq/front/source/reader.hpp"
#include "cobeq/front/syntax/parse.hpp"
#include "rules/tree_builder.hpp"

namespace cobeq::analysis {
namespace {

using formats::Tree;
using formats::TreeKind;

/// In a folder that does not exist, so that a COPY in the text finds no file.
constexpr const char* storedText = "<inventory>/text";

template <class Parse>
Tree parsedWith(Parse parse, const std::string& text, const auto&... more) {
  source::Sources sources;
  syntax::SourceFile file;
  try {
    const auto written = parse(sources, file, storedText, text);
    const Tree tree = treeOf(file, written, more...);
    return tree.kind == TreeKind::Text ? Tree{TreeKind::Text, text} : tree;
  } catch (const InputError&) {
    return {TreeKind::Text, text};
  }
}

Tree valueTree(const std::string& text) { return parsedWith(syntax::parseExpression, text); }

std::vector<source::Token> tokensOf(const std::string& text) {
  source::Sources sources;
  const source::Location start = sources.openText(storedText, text, source::FileOrigin::Given);
  return expand(sources, start, source::Format::Free).tokens;
}

/// WHEN ANY leaves a TRUE or FALSE among other conditions, which parses only as a name.
Tree treeWithConstants(const std::string& text) {
  constexpr std::string_view mark = "COBEQ-";
  std::vector<source::Token> tokens = tokensOf(text);
  for (source::Token& token : tokens) {
    if (token.isWord("TRUE") || token.isWord("FALSE")) token.text.insert(0, mark);
  }
  Tree tree = parsedWith(syntax::parseCondition, source::normalText(tokens));
  const auto restore = [&](const auto& self, Tree& node) -> void {
    if (node.text.starts_with(mark)) node = {TreeKind::Outcome, node.text.substr(mark.size())};
    for (Tree& part : node.parts) self(self, part);
  };
  restore(restore, tree);
  return tree.kind == TreeKind::Text ? Tree{TreeKind::Text, text} : tree;
}

/// An arm's outcome is a condition, or else a phrase that no condition can say.
Tree conditionTree(const std::string& text) {
  const std::string own = text.substr(text.starts_with("NOT ") ? 4 : 0);
  for (const char* phrase : {"ON SIZE ERROR", "ON OVERFLOW", "ON EXCEPTION", "AT END",
                             "INVALID KEY", "AT END-OF-PAGE", "NO EARLIER WHEN"}) {
    if (own != phrase) continue;
    const Tree outcome{TreeKind::Outcome, own};
    return own == text ? outcome : Tree{TreeKind::Not, {}, {outcome}};
  }
  if (text.starts_with("SEARCH ") && text.ends_with(" AT END") && text.size() > 14)
    return {TreeKind::Outcome, "AT END", {valueTree(text.substr(7, text.size() - 14))}};
  const Tree tree = parsedWith(syntax::parseCondition, text);
  return tree.kind == TreeKind::Text ? treeWithConstants(text) : tree;
}

/// Of `WS-AGE = 0 THRU 17 OR 21 OR 3 more`.
Tree meaningTree(const std::string& text) {
  const std::vector<source::Token> tokens = tokensOf(text);
  Tree tree{TreeKind::Values};
  for (size_t begin = 0, end = 0; end <= tokens.size(); ++end) {
    if (end < tokens.size() && !tokens[end].isSymbol("=") && !tokens[end].isWord("OR") &&
        !tokens[end].isWord("THRU"))
      continue;
    Tree value = valueTree(normalText(std::span(tokens).subspan(begin, end - begin)));
    if (value.text.ends_with(" MORE")) value.text = lowerCase(value.text);
    if (tree.parts.size() > 1 && tokens[begin - 1].isWord("THRU")) {
      if (tree.parts.back().kind == TreeKind::Range) return {TreeKind::Text, text};
      tree.parts.back() = {TreeKind::Range, {}, {tree.parts.back(), std::move(value)}};
    } else {
      tree.parts.push_back(std::move(value));
    }
    begin = end + 1;
  }
  if (tree.parts.size() < 2) return {TreeKind::Text, text};
  // A rule may have the same text as its condition.
  const bool isRelation = tree.parts.size() == 2 && tree.parts[1].kind != TreeKind::Range;
  return isRelation ? Tree{TreeKind::Relation, "=", std::move(tree.parts)} : tree;
}

struct TreeTable {
  formats::Trees& trees;
  formats::Trees earlier;
  ConditionNames names;

  void add(const std::string& text, const auto& build) {
    if (trees.contains(text)) return;
    const auto known = earlier.find(text);
    trees.emplace(text, known != earlier.end() ? std::move(known->second) : build(text));
  }
  void addStatement(const std::string& statement) {
    add(statement, [&](const auto& text) { return parsedWith(syntax::parseHead, text, names); });
  }
  void addRule(const auto& rule) {
    for (const std::string& condition : rule.when) add(condition, conditionTree);
    for (const std::string& statement : rule.then) addStatement(statement);
  }
};

}  // namespace

void addTrees(formats::Inventory& inventory) {
  TreeTable table{inventory.trees, std::exchange(inventory.trees, {})};
  for (const formats::Constant& name : inventory.conditionNames) {
    table.names.insert(name.reference);
    table.add(name.value, meaningTree);
  }
  for (const formats::InventoryRule& rule : inventory.rules) {
    table.addRule(rule);
    if (rule.legacy) table.addRule(*rule.legacy);
  }
  for (const formats::Boundary& boundary : inventory.boundaries) {
    using enum formats::BoundaryKind;
    const formats::BoundaryKind kind = boundary.kind;
    if (kind == Loop || kind == Perform) table.addStatement(boundary.text);
    if (kind == Threshold || kind == Equality || kind == Class || kind == ConditionName)
      table.add(boundary.text, conditionTree);
  }
}

void addTrees(formats::Trees& trees, const formats::RuleText& rule) {
  TreeTable{trees}.addRule(rule);
}

}  // namespace cobeq::analysis
