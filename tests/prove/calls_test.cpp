// Proofs across calls, and around code that is not at hand. Each case marks one arm with
// `DISPLAY 'HERE'`.
#include <fmt/core.h>

#include "marked.hpp"

namespace cobeq::prove {
namespace {

using analysis::programText;

const std::string state = "01 FLAG PIC X VALUE 'N'. 01 N PIC 99 VALUE 0. 01 OTHER-ONE PIC X.";
const std::string record = "01 REC. 05 A PIC 99. 05 T PIC X(4). 05 RESULT PIC X.";
const std::string ifFlag = " IF FLAG = 'Y' DISPLAY 'HERE' END-IF ";
const std::string secondCall = ifFlag + "MOVE 'Y' TO FLAG. GOBACK.";

std::string reasonOf(const std::string& text, const formats::DecisionConfiguration& wanted = {}) {
  const analysis::Decision decision = analysis::decisionOf(text, wanted);
  return Prover(decision)
      .never(markedArm(*decision.program), prove::Depth::Thorough, 1)
      .value_or(Proof())
      .reason;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string subprogram(const std::string& procedure, const std::string& more = "") {
  return programText(state + more, record, procedure + "\n. GOBACK.");
}

TEST(ProveCalls, KeepsWhatHoldsAtEveryCall) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {ifFlag + "IF A > 1 MOVE 'A' TO FLAG ELSE MOVE 'B' TO FLAG END-IF",
       "FLAG is 'A', 'B' or 'N' here"},
      {"IF N > 3 DISPLAY 'HERE' END-IF ADD 1 TO N IF N = 4 MOVE 0 TO N END-IF",
       "N is 0, 1, 2 or 3 here"},
      {"IF N > 60 DISPLAY 'HERE' END-IF IF N < 60 ADD 1 TO N END-IF", "N is at most 60 here"},
      {ifFlag + "MOVE 'Y' TO FLAG DISPLAY FLAG MOVE 'N' TO FLAG", "FLAG is always 'N'"},
      {ifFlag + "MOVE 'Y' TO FLAG STOP RUN", "FLAG is always 'N'"},
      {ifFlag + "GOBACK. UNUSED. MOVE 'Y' TO FLAG", "FLAG is always 'N'"},
      {ifFlag + "GOBACK. ENTRY 'OTHER'. MOVE 'Z' TO FLAG", "FLAG is 'N' or 'Z'"},
      {"CALL 'ABSENT' USING OTHER-ONE MOVE 'N' TO FLAG CALL 'ABSENT' USING N" + ifFlag,
       "FLAG is always 'N'"},
  };
  for (const auto& [procedure, reason] : cases)
    EXPECT_THAT(reasonOf(subprogram(procedure)), ::testing::HasSubstr(reason)) << procedure;
}

// IBM's manuals forbid overlapping PERFORMs, so nothing says where the end of R goes.
TEST(ProveCalls, ProvesNothingBehindAPerformWhoseExitStaysArmed) {
  const std::string inner =
      "P. PERFORM Q THRU R IF A > 1 DISPLAY 'HERE' END-IF GOBACK. Q. ADD 1 TO N. R. ADD 2 TO N. S. "
      "EXIT";
  EXPECT_EQ(reasonOf(subprogram("PERFORM P THRU Q GO TO R. " + inner)), "");
  EXPECT_NE(reasonOf(subprogram("PERFORM P THRU Q GOBACK. " + inner)), "");
}

TEST(ProveCalls, ProvesNothingThatALaterCallCanDo) {
  for (const std::string& procedure : analysis::Texts{
           ifFlag + "MOVE 'Y' TO FLAG",
           "ADD 1 TO N IF N = 77 DISPLAY 'HERE' END-IF",
           "IF N = 1" + ifFlag + "MOVE 'Y' TO FLAG END-IF MOVE 1 TO N",
           ifFlag + "GOBACK. ENTRY 'OTHER'. MOVE 'Y' TO FLAG",
           "P. GO TO Q. Q. ALTER P TO PROCEED TO R. GOBACK. R. IF A > 1 DISPLAY 'HERE' END-IF",
           ifFlag + "CALL 'ABSENT' USING FLAG MOVE 'N' TO FLAG",
           ifFlag + "XML GENERATE T FROM A MOVE 'N' TO FLAG",
       }) {
    EXPECT_EQ(reasonOf(subprogram(procedure)), "") << procedure;
  }
}

TEST(ProveCalls, AProgramThatStartsAfreshHasNoLaterCall) {
  const std::string initial =
      replaced(programText(state, record, secondCall), "ID. MAIN.", "ID. MAIN INITIAL.");
  for (const std::string& text :
       {initial, programText(state, "", "ACCEPT N" + replaced(secondCall, "GOBACK", "STOP RUN")),
        programText(state, "", "EXEC CICS SYNCPOINT END-EXEC" + secondCall),
        replaced(programText("", record, secondCall), "WORKING-STORAGE SECTION.",
                 "LOCAL-STORAGE SECTION. " + state)}) {
    EXPECT_EQ(reasonOf(text), "FLAG is always 'N' here, so FLAG = 'Y' never holds") << text;
  }
}

TEST(ProveCalls, WhatOnlyLooksLikeAJobStepOrATransactionKeepsItsState) {
  for (const std::string& text :
       {programText(state, "", secondCall), programText(state, "", "ACCEPT N" + secondCall),
        programText(state, "", "ACCEPT N" + ifFlag + "MOVE 'Y' TO FLAG. EXIT PROGRAM."),
        programText(state + " 01 AREA-ONE PIC X EXTERNAL.", "", "ACCEPT N" + secondCall),
        programText(state, "", secondCall + " ENTRY 'OTHER'. GOBACK."),
        programText(state, record, "EXEC CICS SYNCPOINT END-EXEC" + secondCall)}) {
    EXPECT_EQ(reasonOf(text), "") << text;
  }
}

TEST(ProveCalls, ACalleeKeepsItsStateAndMayHaveOtherCallers) {
  const std::string callee =
      programText("01 KEPT PIC X VALUE 'N'.", "01 REC PIC X.",
                  "IF REC = 'S' MOVE 'Y' TO KEPT END-IF MOVE KEPT TO REC. GOBACK.", "SUB");
  const std::string ask = "MOVE 'G' TO FLAG CALL 'SUB' USING FLAG";
  const std::string caller = subprogram(ask + ifFlag);
  EXPECT_EQ(reasonOf(caller + callee), "");
  EXPECT_EQ(reasonOf(replaced(caller, "ID. MAIN.", "ID. MAIN INITIAL.") + callee), "");
  EXPECT_NE(reasonOf(replaced(caller, "END PROGRAM", callee + "END PROGRAM")), "");
  EXPECT_NE(reasonOf(programText(state, "", ask + ifFlag + "STOP RUN.") + callee), "");
  EXPECT_EQ(
      reasonOf(programText(state, "", "CALL 'ABSENT' " + ask + ifFlag + "STOP RUN.") + callee), "");
}

TEST(ProveCalls, AnAbsentProgramMayChangeAllThatItWasEverHanded) {
  const std::string hands = programText("", "01 REC PIC X.", "CALL 'S' USING REC. GOBACK.", "SUB");
  const std::string more = " 01 BOX. 05 PTR USAGE POINTER.";
  for (const std::string handing :
       {"CALL 'S' USING FLAG", "CALL 'SUB' USING FLAG", "CALL 'S' USING BY VALUE ADDRESS OF FLAG",
        "SET PTR TO ADDRESS OF FLAG CALL 'S' USING BOX",
        "EXEC CICS LINK PROGRAM('S') COMMAREA(FLAG) END-EXEC"}) {
    for (const std::string running : {"CALL 'T'", "EXEC CICS LINK PROGRAM('T') END-EXEC"}) {
      const std::string procedure =
          fmt::format("{} MOVE 'N' TO FLAG {}{}STOP RUN.", handing, running, ifFlag);
      EXPECT_EQ(reasonOf(programText(state + more, "", procedure).append(hands)), "") << procedure;
    }
  }
  const std::string later = "MOVE 'N' TO FLAG CALL 'S'" + ifFlag + ". REST. CALL 'S' USING FLAG";
  EXPECT_EQ(reasonOf(subprogram("RANGE. " + later), analysis::paragraph("RANGE")), "");
}

TEST(ProveCalls, ARequestMayChangeMoreThanItNames) {
  for (const std::string procedure :
       {"MOVE 0 TO RETURN-CODE EXEC CICS SYNCPOINT END-EXEC IF RETURN-CODE = 4",
        "EXEC CICS SYNCPOINT END-EXEC IF EIBAID = '3' GOBACK END-IF CALL 'S' IF EIBAID = '3'"}) {
    EXPECT_EQ(reasonOf(programText(state, "", procedure + " DISPLAY 'HERE' END-IF.")), "")
        << procedure;
  }
}

TEST(ProveCalls, AProgramCheckCanLeadToTheAbendLabelFromAnywhere) {
  const std::string start = "EXEC CICS HANDLE ABEND LABEL(FAILED) END-EXEC ";
  const std::string risk = "MOVE 'Y' TO FLAG DIVIDE N INTO N MOVE 'N' TO FLAG";
  EXPECT_EQ(reasonOf(programText(state, "", start + risk + ". GOBACK. FAILED." + ifFlag + ".")),
            "");
  EXPECT_EQ(reasonOf(programText(state, "",
                                 start + "PERFORM P THRU Q" + ifFlag + "GOBACK. P. " + risk +
                                     " GO TO Q. FAILED. CONTINUE. Q. EXIT.")),
            "");
}

// GnuCOBOL prints HERE in the first run of each of the programs in the next three tests.
const std::string marks = "IF A = 1 DISPLAY 'HERE' END-IF GOBACK.";

std::string callee(const std::string& name, const std::string& procedure) {
  return programText("", record, procedure, name);
}

TEST(ProveCalls, ACallThroughAPointerCanRunAnyProgram) {
  const auto caller = [](const std::string& name, const std::string& rest) {
    return programText("01 P PROCEDURE-POINTER." + record, "",
                       "MOVE 1 TO A SET P TO ENTRY '" + name + "' CALL P USING REC " + rest);
  };
  EXPECT_EQ(reasonOf(caller("SUBB", "GOBACK.") + callee("SUBA", "GOBACK.") + callee("SUBB", marks)),
            "");
  EXPECT_EQ(reasonOf(caller("ABSENT", marks) + callee("SUBA", "STOP RUN.")), "");
}

TEST(ProveCalls, ALongerRecordCanChangeTheNameOfAProgram) {
  const auto reasonWith = [](const std::string& picture) {
    return reasonOf(
        programText("01 G. 05 ARG PIC X(4). 05 PGM PIC X(4) VALUE 'SUBA'." + record, "",
                    "MOVE 1 TO A CALL 'SETTER' USING ARG CALL PGM USING REC GOBACK.") +
        programText("", "01 REC PIC " + picture + ".", "MOVE 'XXXXSUBB' TO REC GOBACK.", "SETTER") +
        callee("SUBA", "GOBACK.") + callee("SUBB", marks));
  };
  EXPECT_EQ(reasonWith("X(8)"), "");
  // But not in this one.
  EXPECT_NE(reasonWith("X(4)"), "");
}

TEST(ProveCalls, AStatementThatIsNotModelledNeedNotPerformWhatItNames) {
  EXPECT_EQ(reasonOf(programText(record, "",
                                 "MOVE 1 TO A XML PARSE T PROCESSING PROCEDURE H END-XML " + marks +
                                     " H. STOP RUN.")),
            "");
}

TEST(ProveCalls, TextIsValidDataWhateverItHolds) {
  const std::string more = " 01 G. 05 BIG PIC 9(4).";
  const std::string test = " IF BIG > 9999 DISPLAY 'HERE' END-IF";
  EXPECT_EQ(
      reasonOf(subprogram("DISPLAY T(1:1) IF T = 'A' GOBACK END-IF MOVE T TO G" + test, more)), "");
  EXPECT_EQ(reasonOf(subprogram("MOVE T TO BIG" + test, more)), "");
  EXPECT_NE(reasonOf(subprogram("IF T NOT NUMERIC GOBACK END-IF MOVE T TO G" + test, more)), "");
}

}  // namespace
}  // namespace cobeq::prove
