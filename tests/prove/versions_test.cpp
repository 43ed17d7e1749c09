// Pairs of versions that are the same, or differ, by arithmetic or by the language's manual.
#include "cobeq/prove/versions.hpp"

#include <gmock/gmock.h>

#include "analysis/support.hpp"

namespace cobeq::prove {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

using Keys = std::vector<std::string>;

Keys unproved(const std::string& older, const std::string& newer,
              const storage::Dialect& dialect = storage::ibmDialect()) {
  Diagnostics ignored;
  const VersionsProof proof =
      proveVersions(analysis::analyse(analysis::build(older, dialect), {}, ignored),
                    analysis::analyse(analysis::build(newer, dialect), {}, ignored));
  Keys keys;
  for (const ComparedOutput& output : proof.outputs) {
    if (output.obstacle) keys.push_back(output.key);
  }
  return keys;
}

std::string routine(const std::string& procedure, const std::string& working = "") {
  return analysis::programText(
      "01 W PIC S9(7)V99 COMP-3. 01 I PIC S9(4) COMP. " + working,
      "01 REC. 05 A PIC 9(5)V99. 05 B PIC S9(3) COMP-3. 05 N PIC 9(4). 05 T PIC X(6).\n"
      "05 R PIC S9(9)V99. 05 S PIC 99. 05 U PIC X(8).",
      "MOVE 0 TO R S. MOVE SPACES TO U.\n" + procedure + "\nGOBACK.");
}

std::string job(const std::string& loop, const std::string& test = "KIND = 'C' AND AMOUNT > 0") {
  return "IDENTIFICATION DIVISION. PROGRAM-ID. MAIN. ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION.\n"
         "FILE-CONTROL. SELECT IN-FILE ASSIGN TO INF. SELECT OUT-FILE ASSIGN TO OUTF.\n"
         "DATA DIVISION. FILE SECTION. FD IN-FILE. 01 IN-REC. 05 KIND PIC X.\n"
         "05 AMOUNT PIC S9(5)V99 COMP-3. FD OUT-FILE. 01 OUT-REC. 05 SHOWN PIC S9(7)V99 COMP-3.\n"
         "WORKING-STORAGE SECTION. 01 EOF PIC X VALUE 'N'. 01 TOTAL PIC S9(7)V99 COMP-3 VALUE 0.\n"
         "01 COUNTED PIC 9(4) VALUE 0. PROCEDURE DIVISION.\n"
         "FIRST-STEP. OPEN INPUT IN-FILE OUTPUT OUT-FILE.\n" +
         loop +
         "\nLAST-STEP. CLOSE IN-FILE OUT-FILE. DISPLAY COUNTED. STOP RUN.\nONE. ADD 1 TO COUNTED. "
         "IF " +
         test + " ADD AMOUNT TO TOTAL MOVE TOTAL TO SHOWN WRITE OUT-REC END-IF.\n";
}

const char* const jumpingLoop =
    "AGAIN. READ IN-FILE AT END GO TO LAST-STEP. PERFORM ONE. GO TO AGAIN.";
const char* const flaggedLoop =
    "PERFORM UNTIL EOF = 'Y' READ IN-FILE AT END MOVE 'Y' TO EOF NOT AT END PERFORM ONE END-READ "
    "END-PERFORM.";
const char* const primedLoop =
    "READ IN-FILE AT END MOVE 'Y' TO EOF END-READ PERFORM UNTIL EOF = 'Y' PERFORM ONE\n"
    "READ IN-FILE AT END MOVE 'Y' TO EOF END-READ END-PERFORM.";

TEST(Versions, GoInStepUnderOtherNamesAndInAnotherOrder) {
  const auto older = analysis::decisionOf(
      routine("PERFORM ONE PERFORM TWO GOBACK. ONE. COMPUTE X = A ** 0.5. TWO. MOVE X TO R. THREE.",
              "01 X COMP-2."));
  const auto newer = analysis::decisionOf(routine(
      "PERFORM ROOT PERFORM SHOW GOBACK. SHOW. MOVE Y TO R. ROOT. COMPUTE Y = A ** 0.5. REST.",
      "01 Y COMP-2."));
  EXPECT_TRUE(proveVersions(older, newer).isInStep);
}

TEST(Versions, DoNotGoInStepIfAMovedParagraphWasFallenInto) {
  EXPECT_THAT(unproved(routine("ONE. MOVE 1 TO S. TWO. MOVE 2 TO S."),
                       routine("TWO. MOVE 2 TO S. ONE. MOVE 1 TO S.")),
              ElementsAre("S"));
}

TEST(Versions, ProveRestructuredCodeInBothDialects) {
  const std::vector<std::pair<std::string, std::string>> pairs{
      {"COMPUTE R ROUNDED = A * B / 100.", "COMPUTE R ROUNDED = B * .01 * A."},
      {"COMPUTE W ROUNDED = A * 0.075. ADD W N GIVING R.",
       "COMPUTE R ROUNDED = N + A * 75 / 1000."},
      {"IF B > 5 ADD 3 TO S. IF B < 0 ADD 4 TO S. IF T = 'X' ADD 1 TO S.",
       "IF T = 'X' MOVE 1 TO S. EVALUATE B WHEN -999 THRU -1 ADD 4 TO S WHEN 6 THRU 999 ADD 3 TO S "
       "END-EVALUATE."},
      {"INSPECT T TALLYING S FOR ALL 'A'.",
       "PERFORM VARYING I FROM 1 BY 1 UNTIL I > 6 IF T(I:1) = 'A' ADD 1 TO S END-IF END-PERFORM."},
      {"STRING 'A-' T DELIMITED BY SIZE INTO U.", "MOVE T TO U(3:6). MOVE 'A-' TO U(1:2)."},
      {"DIVIDE N BY 7 GIVING W REMAINDER R. DIVIDE N BY 7 GIVING I REMAINDER S.",
       "COMPUTE S = FUNCTION MOD(N, 7). COMPUTE W = N / 7. COMPUTE R = N - W * 7."},
      {"MOVE 0 TO W PERFORM N TIMES ADD A TO W END-PERFORM MOVE W TO R.",
       "MOVE 0 TO W PERFORM N TIMES COMPUTE W = A + W END-PERFORM MOVE W TO R."},
      {"DISPLAY 'A' 'B' N.", "MOVE 'AB' TO U. DISPLAY U(1:2) N. MOVE SPACES TO U."},
      {"IF A > 1 AND A < 1 MOVE 9 TO S.", "CONTINUE."}};
  for (const auto& [older, newer] : pairs) {
    for (const storage::Dialect& dialect : {storage::ibmDialect(), storage::gnuCobolDialect()})
      EXPECT_THAT(unproved(routine(older), routine(newer), dialect), IsEmpty()) << older;
  }
}

TEST(Versions, LeaveJustTheOutputThatDiffers) {
  const std::vector<std::array<std::string, 3>> cases{
      {"COMPUTE R = A * B.", "COMPUTE W = A * B. MOVE W TO R.", "R"},
      {"COMPUTE R ROUNDED = A / 3.", "COMPUTE R = A / 3.", "R"},
      {"IF N = 4711 AND T = 'RARE' MOVE 1 TO S.", "CONTINUE.", "S"},
      {"UNSTRING T DELIMITED BY ',' INTO U.", "MOVE T TO U.", "U"},
      {"DISPLAY 'V1'. MOVE A TO R.", "DISPLAY 'V2'. MOVE A TO R.", "$display"},
      {"MOVE 4 TO RETURN-CODE.", "CONTINUE.", "$returnCode"},
      {"MOVE 0 TO W PERFORM N TIMES ADD 1 TO W END-PERFORM MOVE W TO R.",
       "MOVE 0 TO W PERFORM N TIMES ADD 1 TO W IF W = 5000 MOVE 0 TO W END-IF END-PERFORM MOVE W "
       "TO R.",
       "R"}};
  for (const auto& [older, newer, key] : cases)
    EXPECT_THAT(unproved(routine(older), routine(newer)), ElementsAre(key)) << newer;
}

TEST(Versions, DifferWhereOnlyTheNewOneAbendsOrLeavesItsTable) {
  EXPECT_THAT(unproved(routine("MOVE 1 TO S."), routine("COMPUTE W = 1 / B. MOVE 1 TO S.")),
              testing::Contains("$abend"));
  const std::string table = "01 ROWS. 05 ROW PIC 9 OCCURS 3 VALUE 1.";
  const std::string lookup = routine("MOVE ROW(N) TO S.", table);
  EXPECT_THAT(unproved(lookup, routine("MOVE 1 TO S.", table)), IsEmpty());
  EXPECT_THAT(unproved(routine("MOVE 1 TO S.", table), lookup), testing::Contains("S"));
}

TEST(Versions, FollowStateFromCallToCall) {
  const std::string counter =
      routine("ADD 1 TO CALLS. MOVE CALLS TO S.", "01 CALLS PIC 99 VALUE 0.");
  EXPECT_THAT(unproved(counter, routine("COMPUTE SEEN = SEEN + 1. MOVE SEEN TO S.",
                                        "01 SEEN PIC 99 COMP-3 VALUE 0.")),
              IsEmpty());
  EXPECT_THAT(unproved(counter, routine("IF SEEN < 70 ADD 1 TO SEEN. MOVE SEEN TO S.",
                                        "01 SEEN PIC 99 VALUE 0.")),
              ElementsAre("S"));
}

TEST(Versions, ProveTheThreeWaysToReadAFileTheSame) {
  EXPECT_THAT(unproved(job(jumpingLoop), job(flaggedLoop)), IsEmpty());
  EXPECT_THAT(unproved(job(flaggedLoop), job(primedLoop, "AMOUNT > 0 AND KIND = 'C'")), IsEmpty());
  EXPECT_THAT(unproved(job(primedLoop), job(jumpingLoop)), IsEmpty());
  EXPECT_THAT(unproved(job(flaggedLoop), job(primedLoop, "KIND = 'C' AND AMOUNT >= 0")),
              Not(IsEmpty()));
}

TEST(Versions, DifferIfNothingTakesTheEndOfAFileAnyMore) {
  EXPECT_THAT(unproved(job("READ IN-FILE AT END CONTINUE NOT AT END PERFORM ONE END-READ."),
                       job("READ IN-FILE NOT AT END PERFORM ONE END-READ.")),
              testing::Contains("$abend"));
}

TEST(Versions, DifferInWhatAShortRecordLeavesInItsArea) {
  const auto writing = [](const std::string& filler) {
    return "IDENTIFICATION DIVISION. PROGRAM-ID. MAIN. ENVIRONMENT DIVISION. INPUT-OUTPUT "
           "SECTION.\n"
           "FILE-CONTROL. SELECT OUT-FILE ASSIGN TO OUTF. DATA DIVISION. FILE SECTION.\n"
           "FD OUT-FILE RECORDING MODE F. 01 LONG-REC PIC X(9). 01 SHORT-REC PIC X(3).\n"
           "PROCEDURE DIVISION. OPEN OUTPUT OUT-FILE. MOVE ALL '" +
           filler + "' TO LONG-REC. WRITE SHORT-REC FROM 'HDR'. CLOSE OUT-FILE. STOP RUN.\n";
  };
  EXPECT_THAT(unproved(writing("-"), writing("*")), ElementsAre("$files.OUT-FILE"));
}

TEST(Versions, TakeNoDigitsForGrantedThatValidDataNeedNotHave) {
  const auto redefined = [](const std::string& code) {
    return analysis::programText(
        "", "01 REC. 05 KIND PIC X. 05 N PIC 99. 05 T REDEFINES N PIC XX. 05 S PIC 99.",
        "MOVE 0 TO S. IF KIND = 'N' MOVE N TO S ELSE IF T = 'AB' MOVE " + code + " TO S. GOBACK.");
  };
  EXPECT_THAT(unproved(redefined("1"), redefined("2")), ElementsAre("S"));
  const auto blanked = [](const std::string& code) {
    return routine(
        "MOVE SPACES TO H. CALL 'ABSENT' USING H. IF K > 5 MOVE 9 TO R. IF H = SPACES MOVE " +
            code + " TO S.",
        "01 H. 05 K PIC 99.");
  };
  EXPECT_THAT(unproved(blanked("1"), blanked("2")), ElementsAre("S"));
}

TEST(Versions, DifferIfTheCommareaIsReadBeforeItsLengthIsTested) {
  const auto transaction = [](const std::string& procedure) {
    return "IDENTIFICATION DIVISION. PROGRAM-ID. MAIN. DATA DIVISION. WORKING-STORAGE SECTION.\n"
           "01 W PIC X. LINKAGE SECTION. 01 DFHCOMMAREA. 05 X PIC X. 05 Y PIC X. PROCEDURE "
           "DIVISION.\n" +
           procedure + " MOVE W TO Y. EXEC CICS RETURN END-EXEC.\n";
  };
  const std::string test = "IF EIBCALEN = 0 EXEC CICS RETURN END-EXEC END-IF. ";
  EXPECT_THAT(unproved(transaction(test + "MOVE X TO W."), transaction("MOVE X TO W. " + test)),
              testing::Contains("$abend"));
}

TEST(Versions, LeaveOutTheArmsThatAreExceptedAndGiveASuspectOtherwise) {
  const auto older = analysis::decisionOf(routine("IF N = 4711 MOVE 1 TO S."));
  const auto newer = analysis::decisionOf(routine("IF N = 4711 MOVE 2 TO S."));
  EXPECT_TRUE(proveVersions(older, newer,
                            {.exceptOld = {program::ArmId(0)}, .exceptNew = {program::ArmId(0)}})
                  .isSame());
  const VersionsProof proof = proveVersions(older, newer);
  ASSERT_THAT(proof.suspects, Not(IsEmpty()));
  EXPECT_EQ(*formats::find(proof.suspects.front(), "N"), formats::number(4711));
}

}  // namespace
}  // namespace cobeq::prove
