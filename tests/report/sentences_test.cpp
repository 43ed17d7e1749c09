#include "cobeq/report/sentences.hpp"

#include <gtest/gtest.h>

#include "cobeq/analysis/trees.hpp"
#include "wording/plain_words.hpp"

namespace cobeq::report {
namespace {

using Phrases = std::vector<std::pair<std::string_view, std::string_view>>;

using Lines = std::vector<std::string>;

formats::Suite suiteWithAliases() {
  return {
      .fields = {{.key = "age", .reference = "WS-AGE"}, {.key = "tier", .reference = "WS-TIER"}}};
}

formats::Inventory inventoryWith(const Lines& when, const Lines& then) {
  formats::Inventory inventory{
      .constants = {{"MINIMUM", "1500.00"}, {"RATE", "a table of 3 rows", true}},
      .rules = {{.when = when, .then = then}},
      .conditionNames = {{"BASIC", "WS-TIER = 'B'"},
                         {"PLUS", "WS-TIER = 'P'"},
                         {"YOUNG", "WS-AGE = 0 THRU 17 OR 21"},
                         {"ODD", "N = 1 OR 3 OR 5 more"}}};
  analysis::addTrees(inventory);
  return inventory;
}

Glossary sampleGlossary(const Lines& when, const Lines& then = {}) {
  return glossaryOf(suiteWithAliases(), inventoryWith(when, then));
}

TEST(Sentences, PutConditionsInWords) {
  for (const auto& [cobol, words] : Phrases{
           {"WS-AGE < 18 OR WS-AGE > 64", "age is less than 18 or more than 64"},
           {"NOT (A < MINIMUM AND B = ZERO)", "A is at least 1500.00 [MINIMUM] or B is not zero"},
           {"NOT (A NOT = 1 OR (B <= 2 AND C >= 3))",
            "A is 1 and (B is more than 2 or C is less than 3)"},
           {"(A + B) * 2 > RATE(I, 2)", "(A + B) × 2 is more than RATE(I, 2)"},
           {"A = 'B OR NOT < WS-AGE'", "A is 'B OR NOT < WS-AGE'"},
           {"MINIMUM(1:2) = SPACES", "MINIMUM(1:2) is blank"},
           {"NOT BASIC", "tier is not 'B' [BASIC]"},
           {"NOT YOUNG", "age is none of 0 to 17, 21 [YOUNG]"},
           {"WS-TIER = 'B'", "tier is 'B'"},
           {"ODD(I)", "N(I) is one of 1, 3, 5 more [ODD]"},
           {"SEARCH RATE AT END", "no row of RATE matches"},
           {"(A = 2 AND B = 'TRUE') OR TRUE", "(A is 2 and B is 'TRUE') or always"},
           {"FALSE", "never"},
           {"NOT UNKNOWN", "UNKNOWN does not hold"},
           {"NOT (A IS NOT NUMERIC)", "A is a valid number"},
           {"NOT AT END", "a record is read"}}) {
    EXPECT_EQ(conditionInWords(sampleGlossary({std::string(cobol)}), cobol), words);
  }
}

TEST(Sentences, LeaveOutOnlyWhatTheNextConditionImplies) {
  const auto lines = [](const Lines& when) {
    return conditionsInWords(sampleGlossary(when), when);
  };
  EXPECT_EQ(lines({"D <= 2020", "D <= 2019", "D > 2018"}),
            Lines{"D is more than 2018 and at most 2019"});
  EXPECT_EQ(lines({"NOT BASIC", "PLUS"}), Lines{"tier is 'P' [PLUS]"});
  EXPECT_EQ(lines({"D <= 2019", "D <= 2020"}).size(), 2U);
  EXPECT_EQ(lines({"RC NOT = 0", "RC = 0.0"}).size(), 2U);
  EXPECT_EQ(lines({"A NOT = B", "A = C"}).size(), 2U);
  EXPECT_EQ(lines({"A = 1", "B = 1 OR C = 1"}), (Lines{"A is 1", "(B is 1 or C is 1)"}));
}

TEST(Sentences, PutActionsInWords) {
  for (const auto& [cobol, words] : Phrases{
           {"MOVE 'TO' TO A OF R B", "Set A of R and B to 'TO'"},
           {"COMPUTE A ROUNDED = (B ** 2) / MINIMUM",
            "Set A to (B to the power of 2) ÷ 1500.00 [MINIMUM], rounded"},
           {"COMPUTE A B ROUNDED = C", "Set A and B (rounded) to C"},
           {"COMPUTE A ROUNDED MODE NEAREST-EVEN = C", "COMPUTE A ROUNDED MODE NEAREST-EVEN = C"},
           {"SUBTRACT A FROM B GIVING C", "Set C to B less A"},
           {"DIVIDE A INTO B GIVING C REMAINDER D", "Set C to B ÷ A, and D to the remainder"},
           {"DIVIDE A INTO B", "Divide B by A"},
           {"SET YOUNG TO TRUE", "Set age to 0 [YOUNG]"},
           {"PERFORM P THRU P-EXIT", "Carry out P"},
           {"PERFORM P THRU Q", "Carry out P to Q"},
           {"PERFORM P UNTIL I > 5", "Repeat P until I is more than 5"},
           {"PERFORM UNTIL I > 5 OR BASIC", "Repeat the next steps until I > 5 OR BASIC"},
           {"SET ADDRESS OF A TO P", "Find A at P"},
           {"CLOSE F WITH LOCK", "Close F WITH LOCK"},
           {"EXEC SQL COMMIT END-EXEC", "Ask the database: COMMIT"},
           {"INSPECT WS-TIER CONVERTING 'a' TO 'A'", "INSPECT tier CONVERTING 'a' TO 'A'"}}) {
    EXPECT_EQ(actionInWords(sampleGlossary({}, {std::string(cobol)}), cobol), words);
  }
}

TEST(PlainWords, PutActionsAsAssignments) {
  for (const auto& [cobol, words] :
       Phrases{{"MOVE 'TO' TO WS-TIER B", "tier B = 'TO'"},
               {"COMPUTE A ROUNDED = B * 2", "A = B * 2, rounded half up"},
               {"COMPUTE A B ROUNDED = C", "A B ROUNDED = C"},
               {"SET BASIC TO TRUE", "SET BASIC TO TRUE [tier = 'B']"},
               {"MOVE CORR A TO B", "MOVE CORR A TO B"}}) {
    const PlainWords plain(suiteWithAliases(), inventoryWith({}, {std::string(cobol)}));
    EXPECT_EQ(plain.action(cobol), words);
  }
}

TEST(Sentences, TakeNoBracketOfALiteralForAnAside) {
  EXPECT_EQ(withoutAsides("A is ' [x]' [NAME] or 2"), "A is ' [x]' or 2");
}

}  // namespace
}  // namespace cobeq::report
