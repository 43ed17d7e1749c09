#include "seam_support.hpp"

namespace cobeq::analysis {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

const program::FileId firstFile(0);

Texts usualOf(const Port& port) {
  Texts names;
  for (const program::Status& status : port.statuses) {
    if (status.isUsual) names.push_back(status.name);
  }
  return names;
}

Texts technicalOf(const Decision& decision) {
  Texts actions;
  for (const Rule& rule : decision.rules) {
    if (rule.isTechnical) actions.push_back(rule.then.empty() ? "" : rule.then.front());
  }
  return actions;
}

TEST(Ports, AReplyIsLiveBehindItsPerformInAProgramTooTangledToFollow) {
  std::string procedure = "PERFORM ASK DISPLAY USED ";
  std::string tangle;
  for (int at = 0; at < 500; ++at) {
    procedure += "PERFORM P" + std::to_string(at) + " ";
    tangle += "P" + std::to_string(at) + ". IF N = 1 GO TO P0.\n";
  }
  Diagnostics warnings;
  const Decision decision = decisionOf(
      programText("01 N PIC 9. 01 G. 05 USED PIC X. 05 UNUSED PIC X.", "",
                  procedure + "GOBACK.\n" + tangle + "HALT. GOBACK. ASK. CALL 'S' USING G."),
      {}, &warnings);
  ASSERT_THAT(warnings,
              Contains(testing::Field(&Diagnostic::message, testing::HasSubstr("tangled"))));
  const Port& port = portNamed(decision, "CALL S");
  ASSERT_THAT(port.receives, Not(IsEmpty()));
  EXPECT_THAT(layoutsOf(decision, port.receives.front().shape), ElementsAre("USED"));
}

TEST(Ports, AnAbendUnderAConditionThatIsNotModelledIsNotSure) {
  const auto technicalWith = [](const std::string& abend) {
    return technicalOf(
        decisionOf(onlineText("01 R PIC S9(8) COMP. 01 N PIC 9. 01 T PIC X(8). COPY GONE.",
                              "EXEC CICS READ FILE('F') INTO(T) RIDFLD(N) RESP(R) END-EXEC "
                              "IF R = DFHRESP(NOTFND) MOVE 1 TO N DISPLAY 'NONE' " +
                                  abend + " END-IF IF N = 1 DISPLAY 'Y' END-IF GOBACK.")));
  };
  EXPECT_THAT(technicalWith("EXEC CICS ABEND END-EXEC"), Contains("MOVE 1 TO N"));
  EXPECT_THAT(technicalWith("IF GONE-FLAG EXEC CICS ABEND END-EXEC END-IF"), IsEmpty());
}

TEST(Ports, KeysARecordByWhatItIsReadInto) {
  const Decision decision = decisionOf(batchText(
      "SELECT F ASSIGN TO A ORGANIZATION INDEXED ACCESS RANDOM RECORD KEY FD-ID.",
      "FD F. 01 FD-REC. 05 FD-ID PIC 9(4). 05 FD-DATA PIC X(8).",
      "01 ACCOUNT. 05 ACCT-ID PIC 9(4). 05 BALANCE PIC 9(5). 05 NOTE-1 PIC XXX.",
      "OPEN INPUT F. MOVE 1 TO FD-ID. READ F INTO ACCOUNT. IF BALANCE > 5 DISPLAY 'Y'. GOBACK."));
  const FilePort& file = decision.ports->files[firstFile];
  EXPECT_THAT(layoutsOf(decision, file.input), ElementsAre("ACCT-ID BALANCE NOTE-1"));
  const std::vector<Part>& parts = decision.ports->shapes[file.input].layouts[0].parts;
  EXPECT_TRUE(parts[0].isExamined && parts[1].isExamined && !parts[2].isExamined);
  EXPECT_TRUE(file.isLookedUp && !file.isScanned && !file.output);
}

TEST(Ports, GivesAlternativesLayoutsButNotRefinements) {
  const Decision decision = decisionOf(batchText(
      "SELECT F ASSIGN TO A.",
      "FD F. 01 R. 05 KIND PIC X. 05 ITEM-PART. 10 DUE PIC 9(8). 10 FILLER REDEFINES DUE."
      " 15 YY PIC 9(4). 15 FILLER PIC X(4). 10 AMOUNT PIC S9(7) COMP-3."
      " 05 TOTAL-PART REDEFINES ITEM-PART. 10 ITEMS PIC S9(5) COMP-3. 10 FILLER PIC X(9).",
      "", "OPEN INPUT F. READ F. DISPLAY DUE YY AMOUNT ITEMS. GOBACK."));
  EXPECT_THAT(layoutsOf(decision, decision.ports->files[firstFile].input),
              ElementsAre("KIND DUE AMOUNT", "KIND ITEMS"));
}

TEST(Ports, GivesEachRecordThatIsWrittenFromItsOwnLayout) {
  const Decision decision = decisionOf(batchText(
      "SELECT F ASSIGN TO A.", "FD F. 01 R PIC X(9).",
      "01 ONE. 05 A PIC 9(4). 05 B PIC X. 01 TWO. 05 C PIC 9(4). 05 D PIC 9(3). 05 E PIC 99.",
      "OPEN OUTPUT F. MOVE 1 TO A B C D E. WRITE R FROM ONE. WRITE R FROM TWO. GOBACK."));
  const Texts layouts = layoutsOf(decision, decision.ports->files[firstFile].output);
  Texts written;
  for (const program::RequestId id : portNamed(decision, "WRITE F").requests) {
    for (const uint32_t at : decision.ports->wiring[id].recordLayouts)
      written.push_back(layouts[at]);
  }
  EXPECT_THAT(written, ElementsAre("A B", "C D E"));
}

TEST(Ports, TakesAReportForLines) {
  const Decision decision =
      decisionOf(batchText("SELECT F ASSIGN TO A.", "FD F. 01 R PIC X(12).",
                           "01 L. 05 FILLER PIC X(6) VALUE 'TOTAL'. 05 N PIC X(3). 05 M PIC X(3).",
                           "OPEN OUTPUT F. MOVE 'A' TO N M. WRITE R FROM L. GOBACK."));
  EXPECT_EQ(decision.ports->shapes[decision.ports->files[firstFile].output].form, Form::Line);
}

TEST(Ports, KeysASortedFileByTheSortRecord) {
  const Decision decision = decisionOf(batchText(
      "SELECT F ASSIGN TO A. SELECT G ASSIGN TO B. SELECT S ASSIGN TO C.",
      "FD F. 01 FR PIC X(6). FD G. 01 GR PIC X(6). SD S. 01 SR. 05 K PIC 99. 05 V PIC X(4).", "",
      "SORT S ASCENDING K USING F GIVING G. GOBACK."));
  EXPECT_THAT(layoutsOf(decision, decision.ports->files[firstFile].input), ElementsAre("K V"));
  EXPECT_THAT(layoutsOf(decision, decision.ports->files[program::FileId(1)].output),
              ElementsAre("K V"));
  EXPECT_TRUE(decision.ports->all.empty());
}

TEST(Ports, KnowsLoopsThroughPerformsAndStartsAParagraphWithItsFilesOpen) {
  const std::string text =
      batchText("SELECT F ASSIGN TO A.", "FD F. 01 R PIC X.", "",
                "A. OPEN EXTEND F. PERFORM B 3 TIMES. PERFORM D. PERFORM D. GOBACK.\n"
                "B. PERFORM C.\nC. WRITE R.\nD. CLOSE F.");
  const Decision decision = decisionOf(text);
  EXPECT_TRUE(portNamed(decision, "WRITE F").isInLoop);
  EXPECT_FALSE(portNamed(decision, "OPEN F").isInLoop || portNamed(decision, "CLOSE F").isInLoop);
  EXPECT_EQ(decisionOf(text, paragraph("B")).ports->files[firstFile].openMode, "EXTEND");
}

TEST(Ports, NamesAResourceByAValueThatNothingChanges) {
  const Decision decision =
      decisionOf(onlineText("01 KEPT PIC X(8) VALUE 'ONE'. 01 CHANGED PIC X(8) VALUE 'TWO'.",
                            "EXEC CICS LINK PROGRAM(KEPT) END-EXEC. MOVE 'THREE' TO CHANGED.\n"
                            "EXEC CICS LINK PROGRAM(CHANGED) END-EXEC. GOBACK."));
  EXPECT_THAT(portNamed(decision, "CICS LINK ONE").sends, IsEmpty());
  EXPECT_EQ(portNamed(decision, "CICS LINK").sends.at(0).key, "PROGRAM");
}

TEST(Ports, NumbersSqlStatementsAndAddsTheCodesThatAreNamed) {
  const Decision decision = decisionOf(
      onlineText("EXEC SQL INCLUDE SQLCA END-EXEC. 01 N PIC S9(4) COMP. 01 SAVED PIC S9(9).\n"
                 "88 TOO-BIG VALUE -413. 88 TWICE VALUE -803.",
                 "EXEC SQL SELECT A INTO :N FROM T END-EXEC.\n"
                 "EXEC SQL SELECT B INTO :N FROM T END-EXEC.\n"
                 "MOVE SQLCODE TO SAVED. IF TOO-BIG OR TWICE DISPLAY 'X'. GOBACK."));
  EXPECT_THAT(usualOf(portNamed(decision, "SQL SELECT T #2")), Contains("-413"));
  EXPECT_THAT(usualOf(portNamed(decision, "SQL SELECT T")), Not(Contains("-803")));
}

TEST(Ports, PatchesOnlyWhatCanBeReadAfterwards) {
  const Decision decision = decisionOf(programText(
      "01 AREA-1. 05 ASKED PIC 9. 05 RATE PIC 9. 05 LOST PIC 9. 05 IDLE PIC 9.", "01 REC PIC 9.",
      "MOVE REC TO ASKED. MOVE 0 TO RATE. CALL 'ABSENT' USING AREA-1. MOVE 1 TO LOST.\n"
      "COMPUTE REC = ASKED * RATE + LOST. GOBACK."));
  const Port& port = portNamed(decision, "CALL ABSENT");
  ASSERT_EQ(port.receives.size(), 1);
  EXPECT_THAT(layoutsOf(decision, port.receives[0].shape), ElementsAre("ASKED RATE"));
  const std::vector<Part>& parts = decision.ports->shapes[port.receives[0].shape].layouts[0].parts;
  EXPECT_TRUE(parts[0].isOptional && !parts[1].isOptional);
  EXPECT_THAT(layoutsOf(decision, port.sends[0].shape), ElementsAre("ASKED RATE LOST IDLE"));
}

TEST(Ports, KeysACommareaOfBytesByItsCopies) {
  const Decision decision = decisionOf(
      onlineText("01 A. 05 A1 PIC X(4). 05 A2 PIC 99. 01 B. 05 B1 PIC 9. 05 B2 PIC X.",
                 "MOVE DFHCOMMAREA(1:LENGTH OF A) TO A.\n"
                 "MOVE DFHCOMMAREA(LENGTH OF A + 1:LENGTH OF B) TO B.\n"
                 "IF A2 = B1 DISPLAY A1. EXEC CICS RETURN END-EXEC.",
                 "01 DFHCOMMAREA. 05 FILLER PIC X OCCURS 1 TO 32767 DEPENDING ON EIBCALEN."));
  const Interface& interface = decision.interface;
  EXPECT_THAT(keysOf(interface.inputs), UnorderedElementsAre("EIBCALEN", "A1", "A2", "B1", "B2"));
  EXPECT_EQ(interface.inputs.at(interface.commareaLength.value_or(9)).key, "EIBCALEN");
}

TEST(Ports, LeavesOutPaddingThatIsOnlyHandedOn) {
  const Decision decision = decisionOf(
      onlineText("", "EXEC CICS LINK PROGRAM('NEXT') COMMAREA(DFHCOMMAREA) END-EXEC. GOBACK.",
                 "01 DFHCOMMAREA. 05 ASKED PIC X(6). 05 REST PIC X(32000)."));
  EXPECT_THAT(inputsOf(decision), UnorderedElementsAre("EIBCALEN", "ASKED"));
  EXPECT_THAT(keysOf(decision.interface.outputs), ElementsAre("ASKED"));
}

TEST(Ports, FindsStateThatOutlivesACall) {
  const std::string text =
      programText("01 CALLS PIC 9 VALUE 0. 01 WORK-1 PIC 9.", "01 REC PIC 9.",
                  "ADD 1 TO CALLS. MOVE CALLS TO WORK-1. MOVE WORK-1 TO REC. GOBACK.");
  const Decision decision = decisionOf(text);
  ASSERT_EQ(decision.interface.state.size(), 1);
  EXPECT_EQ(decision.program->regions[decision.interface.state[0].region].name, "CALLS");
  std::string initial = text;
  initial.insert(initial.find("MAIN.") + 4, " IS INITIAL");
  EXPECT_THAT(decisionOf(initial).interface.state, IsEmpty());
}

TEST(TechnicalRules, FollowAStatusThroughAFlagAndIntoTheErrorParagraph) {
  const Decision decision = decisionOf(batchText(
      "SELECT F ASSIGN TO A FILE STATUS FS.", "FD F. 01 R PIC 9.",
      "01 FS PIC XX. 01 RESULT-1 PIC 99. 01 DONE PIC X VALUE 'N'. 01 T PIC 99 VALUE 0.\n"
      "01 LOUD PIC X VALUE 'Y'.",
      "A. OPEN INPUT F.\n"
      "IF FS = '00' MOVE 0 TO RESULT-1 ELSE MOVE 12 TO RESULT-1.\n"
      "IF RESULT-1 = 0 CONTINUE ELSE PERFORM GIVE-UP.\n"
      "PERFORM UNTIL DONE = 'Y' READ F EVALUATE FS\n"
      "WHEN '00' ADD R TO T WHEN '10' MOVE 'Y' TO DONE WHEN OTHER GO TO GIVE-UP END-EVALUATE\n"
      "END-PERFORM. GOBACK.\n"
      "GIVE-UP. IF LOUD = 'Y' DISPLAY FS. CALL 'CEE3ABD'."));
  EXPECT_THAT(technicalOf(decision),
              ElementsAre("MOVE 0 TO RESULT-1", "MOVE 12 TO RESULT-1", "CONTINUE",
                          "PERFORM GIVE-UP", "GO TO GIVE-UP", "DISPLAY FS", ""));
}

TEST(TechnicalRules, LeaveNotFoundToTheBusiness) {
  const Decision decision =
      decisionOf(onlineText("EXEC SQL INCLUDE SQLCA END-EXEC. 01 RATE PIC S9(4) COMP.",
                            "EXEC SQL SELECT A INTO :RATE FROM T END-EXEC.\n"
                            "EVALUATE SQLCODE WHEN 0 CONTINUE WHEN 100 MOVE 'N' TO DFHCOMMAREA\n"
                            "WHEN OTHER MOVE 'E' TO DFHCOMMAREA END-EVALUATE.\n"
                            "IF SQLCODE NOT = 0 MOVE 5 TO RATE. GOBACK."));
  EXPECT_THAT(technicalOf(decision), ElementsAre("MOVE 'E' TO DFHCOMMAREA"));
}

}  // namespace
}  // namespace cobeq::analysis
