#include "cobeq/analysis/trees.hpp"

#include <gtest/gtest.h>

namespace cobeq::analysis {
namespace {

using formats::Tree;
using Kind = formats::TreeKind;

Tree item(const char* name) { return {Kind::Reference, name}; }
Tree numeral(const char* digits) { return {Kind::Number, digits}; }

Tree treeOfRule(const formats::RuleText& rule) {
  formats::Inventory inventory{.rules = {{.when = rule.when, .then = rule.then}},
                               .conditionNames = {{"DONE", "FLAG = 'Y'"}}};
  addTrees(inventory);
  return inventory.trees.at(rule.when.empty() ? rule.then[0] : rule.when[0]);
}

TEST(Trees, FollowCobolsPrecedence) {
  const Tree product{Kind::Operation, "*", {item("B OF R"), numeral("2")}};
  const Tree relation{
      Kind::Relation, "<>", {{Kind::Operation, "+", {item("A"), product}}, numeral("0")}};
  const Tree named{Kind::Not, {}, {{Kind::ConditionName, "OPEN-DAY", {item("I")}}}};
  const Tree classTest{
      Kind::Class, "NUMERIC", {{Kind::Slice, {}, {item("C"), numeral("1"), numeral("2")}}}};
  EXPECT_EQ(treeOfRule({{"A + B OF R * 2 NOT = 0 OR NOT OPEN-DAY(I) AND C(1:2) IS NUMERIC"}}),
            (Tree{Kind::Or, {}, {relation, {Kind::And, {}, {named, classTest}}}}));
}

TEST(Trees, KeepEachOperandUnderItsKeyword) {
  EXPECT_EQ(treeOfRule({{}, {"DIVIDE A INTO 9 GIVING B ROUNDED MODE IS TRUNCATION REMAINDER C"}}),
            (Tree{Kind::Statement,
                  "DIVIDE",
                  {item("A"),
                   {Kind::Phrase, "INTO", {numeral("9")}},
                   {Kind::Phrase, "GIVING", {{Kind::Rounded, "TRUNCATION", {item("B")}}}},
                   {Kind::Phrase, "REMAINDER", {item("C")}}}}));
}

TEST(Trees, SpellOutALoopsAbbreviationsButGuessAtNoName) {
  const Tree loop = treeOfRule({{}, {"PERFORM UNTIL A > 1 OR 2 OR DONE OR B OR A NEGATIVE"}});
  EXPECT_EQ(loop.parts.at(0).parts.at(0).parts.at(0).parts,
            (std::vector<Tree>{{Kind::Relation, ">", {item("A"), numeral("1")}},
                               {Kind::Relation, ">", {item("A"), numeral("2")}},
                               {Kind::ConditionName, "DONE"},
                               {Kind::Text, "B"},
                               {Kind::Relation, "<", {item("A"), {Kind::Literal, "ZERO"}}}}));
}

TEST(Trees, LoseNothingOfAStatement) {
  std::string deep = "COMPUTE A = B";
  for (int count = 0; count < 80; ++count) deep += " + 1";
  for (const std::string& text :
       std::vector<std::string>{"COMPUTE A ROUNDED = - ((B + 1)) ** FUNCTION MAX(C, T(I, J - 1))",
                                "MOVE FUNCTION TRIM(A, TRAILING)(2:) TO B IN C",
                                "MOVE ALL 'IT''S' TO A", "CALL 'P' USING BY CONTENT LENGTH OF A B",
                                "SEARCH ALL T", "GO TO A B DEPENDING ON C", deep}) {
    const Tree tree = treeOfRule({{}, {text}});
    EXPECT_EQ(tree.kind, Kind::Statement) << text;
    EXPECT_EQ(toCobol(tree), text);
  }
}

TEST(Trees, KeepWhatDoesNotParseAsText) {
  for (const char* text : {"", "the fee is waived", "A = (", "COPY FEES.", "EXEC SQL"}) {
    EXPECT_EQ(treeOfRule({{text}}), (Tree{Kind::Text, text}));
    EXPECT_EQ(treeOfRule({{}, {text}}), (Tree{Kind::Text, text}));
  }
}

}  // namespace
}  // namespace cobeq::analysis
