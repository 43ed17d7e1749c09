// What changed between two versions of a source.
#include "cobeq/analysis/changes.hpp"

#include "analysis/support.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::analysis {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using TextEdits = std::vector<std::pair<std::string, std::string>>;

const std::string feesProgram = programText(
    R"(01 LIMIT-AMT PIC 999 VALUE 100.
01 WORK.
05 SUM-A PIC 999.
05 SUM-B PIC 999.
01 RATES.
05 FILLER PIC X(3) VALUE 'A10'.
05 FILLER PIC X(3) VALUE 'C30'.
05 FILLER PIC X(3) VALUE 'D40'.
01 RATE-TABLE REDEFINES RATES.
05 RATE-ROW OCCURS 3.
10 RATE-CODE PIC X.
10 RATE PIC 99.)",
    R"(01 REC.
05 AMT PIC 999.
88 IS-BIG VALUE 500 THRU 999.
05 ROW-NO PIC 9.
05 FEE PIC 999.)",
    R"(TOP-P. PERFORM FIRST-P PERFORM SECOND-P GOBACK.
FIRST-P. MOVE AMT TO SUM-A
IF SUM-A > LIMIT-AMT
MOVE 1 TO FEE
ELSE
MOVE 2 TO FEE
END-IF
ADD 5 TO FEE.
SECOND-P. MOVE RATE(ROW-NO) TO SUM-B
IF IS-BIG
MOVE 1 TO FEE
END-IF.
)");

std::string editedFees(const TextEdits& edits, std::string text = feesProgram) {
  for (const auto& [from, to] : edits) {
    EXPECT_NE(text.find(from), std::string::npos) << from;
    replaceAll(text, from, to);
  }
  return text;
}

SourceChanges changesOfFees(const TextEdits& edits) {
  return changesBetween(decisionOf(feesProgram), decisionOf(editedFees(edits)));
}

Texts listedChanges(const SourceChanges& found) {
  return mapped(found.changes, [](const SourceChange& change) {
    return change.subject + ": " + change.older.text + (change.isMoved ? " moves" : " > ") +
           (change.isMoved ? "" : change.newer.text);
  });
}

const TextEdits renamedFees{{"SUM-A", "TOTAL-2"},
                            {"SUM-B", "TOTAL-1"},
                            {"FIRST-P", "ONE"},
                            {"SECOND-P", "TWO"},
                            {"WORK.", "SCRATCH."}};

TEST(Changes, LayoutAndCommentsAreNone) {
  EXPECT_THAT(
      changesOfFees({{"ADD 5 TO FEE", "*> Postage\n add 5\n to fee"}, {"\nEND-IF.", "."}}).changes,
      IsEmpty());
}

TEST(Changes, RenamingAndReorderingAreNone) {
  std::string text = editedFees(renamedFees);
  const size_t first = text.find("ONE. MOVE");
  const std::string paragraph = text.substr(first, text.find("TWO. MOVE") - first);
  text.erase(first, paragraph.size());
  text.insert(text.find("END PROGRAM"), paragraph);
  const SourceChanges found = changesBetween(decisionOf(feesProgram), decisionOf(text));
  EXPECT_THAT(listedChanges(found), IsEmpty());
  EXPECT_THAT(mapped(found.renamings, [](const Renaming& one) { return one.from + ">" + one.to; }),
              UnorderedElementsAre("SUM-A>TOTAL-2", "SUM-B>TOTAL-1", "FIRST-P>ONE", "SECOND-P>TWO",
                                   "WORK>SCRATCH"));
}

TEST(Changes, ARenamingHidesNoSlip) {
  TextEdits edits = renamedFees;
  edits.emplace_back("IF TOTAL-2 >", "IF TOTAL-1 >");
  EXPECT_THAT(listedChanges(changesOfFees(edits)),
              ElementsAre("ONE: IF SUM-A > LIMIT-AMT > IF TOTAL-1 > LIMIT-AMT"));
}

TEST(Changes, AConditionHasItsRuleAndLines) {
  const Decision newer = decisionOf(editedFees({{"SUM-A > LIMIT", "SUM-A >= LIMIT"}}));
  const SourceChanges found = changesBetween(decisionOf(feesProgram), newer);
  ASSERT_EQ(found.changes.size(), 1U);
  const SourceChange& change = found.changes[0];
  EXPECT_EQ(change.kind, SourceChange::Kind::Condition);
  EXPECT_THAT(whenOf(newer, change.newer.rule), ElementsAre("SUM-A >= LIMIT-AMT"));
  EXPECT_THAT(mapped(change.newer.lines, &formats::SourceLine::line), ElementsAre(26, 30));
}

TEST(Changes, ANewCaseLeavesItsTwinsAlone) {
  const SourceChanges found =
      changesOfFees({{"IF IS-BIG", "IF AMT = 7\nMOVE 1 TO FEE\nEND-IF\nIF IS-BIG"}});
  ASSERT_THAT(listedChanges(found),
              ElementsAre("SECOND-P:  > IF AMT = 7", "SECOND-P:  > MOVE 1 TO FEE"));
  EXPECT_EQ(found.changes[0].newer.rule, found.changes[1].newer.rule);
}

TEST(Changes, AStatementUnderAnotherConditionHasMoved) {
  EXPECT_THAT(listedChanges(changesOfFees({{"END-IF\nADD 5 TO FEE", "ADD 5 TO FEE\nEND-IF"}})),
              ElementsAre("FIRST-P: ADD 5 TO FEE moves"));
  EXPECT_THAT(listedChanges(changesOfFees({{"ADD 5 TO FEE", "IF AMT > 0 ADD 5 TO FEE"}})),
              ElementsAre("FIRST-P:  > IF AMT > 0"));
}

TEST(Changes, PositionCountsWhereControlFallsThrough) {
  const auto of = [](const std::string& procedure) {
    return decisionOf(programText("", "01 REC PIC 9.", procedure));
  };
  const SourceChanges found =
      changesBetween(of("A. MOVE 0 TO REC. B. ADD 1 TO REC. C. MOVE 2 TO REC. D. GOBACK."),
                     of("A. MOVE 0 TO REC. C. MOVE 2 TO REC. B. ADD 1 TO REC. D. GOBACK."));
  EXPECT_THAT(listedChanges(found), testing::Contains("A: (goes on into B) > (goes on into C)"));
}

TEST(Changes, DeclarationsAndConstants) {
  const SourceChanges found =
      changesOfFees({{"VALUE 100", "VALUE 120"}, {"SUM-B PIC 999", "SUM-B PIC 9"}, {"500", "400"}});
  ASSERT_THAT(listedChanges(found),
              ElementsAre("LIMIT-AMT: 100 > 120", "SUM-B: 05 SUM-B PIC 999 > 05 SUM-B PIC 9",
                          "IS-BIG: 88 IS-BIG VALUE 500 THRU 999 > 88 IS-BIG VALUE 400 THRU 999"));
  EXPECT_EQ(found.changes[0].kind, SourceChange::Kind::Constant);
  EXPECT_EQ(found.changes[0].newer.instructions.size(), 1U);
  EXPECT_EQ(found.changes[1].kind, SourceChange::Kind::Declaration);
}

TEST(Changes, AFieldThatChangesItsPlaceHasMoved) {
  EXPECT_THAT(listedChanges(changesOfFees(
                  {{"\n05 FEE PIC 999.", ""}, {"01 REC.", "01 REC.\n05 FEE PIC 999."}})),
              ElementsAre("FEE: 05 FEE PIC 999 moves"));
}

TEST(Changes, RowsAreMatchedByTheirKeys) {
  const SourceChanges found = changesOfFees(
      {{"'C30'.", "'B35'.\n05 FILLER PIC X(3) VALUE 'C35'."}, {"OCCURS 3", "OCCURS 4"}});
  ASSERT_THAT(
      listedChanges(found),
      ElementsAre("RATE-ROW: 05 RATE-ROW OCCURS 3 > 05 RATE-ROW OCCURS 4",
                  "RATE-ROW(2), RATE-CODE 'B':  > RATE-CODE 'B', RATE 35",
                  "RATE-ROW(3), RATE-CODE 'C': RATE-CODE 'C', RATE 30 > RATE-CODE 'C', RATE 35"));
  EXPECT_EQ(found.changes[2].older.bytes.offset, 3U);
  EXPECT_EQ(found.changes[2].newer.bytes.offset, 6U);
  EXPECT_THAT(mapped(found.changes[2].newer.lines, &formats::SourceLine::line), ElementsAre(12));
}

TEST(Changes, AnOutlineStandsInForTheOldSource) {
  EXPECT_THAT(listedChanges(changesSince(outlineOf(decisionOf(feesProgram)),
                                         decisionOf(editedFees({{"ADD 5", "ADD 6"}})))),
              ElementsAre("FIRST-P: ADD 5 TO FEE > ADD 6 TO FEE"));
}

}  // namespace
}  // namespace cobeq::analysis
