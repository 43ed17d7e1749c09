// Each case marks one arm with `DISPLAY 'HERE'`, or one statement to leave out with the name
// EDITED.
#include "cobeq/prove/prove.hpp"

#include "marked.hpp"

namespace cobeq::prove {
namespace {

using program::InstructionId;
using ::testing::HasSubstr;

const std::string working = R"(
01 FLAG PIC X VALUE 'N'.
01 TOTAL PIC 999 VALUE 0.
01 SMALL PIC 9.
01 SMALL-TEXT REDEFINES SMALL PIC X.
01 EDITED PIC 99.
01 I PIC 9(4).
01 CAP PIC 99 VALUE 50.
01 RATES VALUE '051015'. 05 RATE PIC 99 OCCURS 3 INDEXED BY IX.
01 LIST. 05 CELL PIC X OCCURS 3. 05 NEIGHBOUR PIC X.)";
const std::string linkage =
    "01 REC. 05 A PIC 99. 05 B PIC 99. 05 S PIC S9. 05 T PIC XX. 05 RESULT PIC 999.";

analysis::Decision decisionOf(const std::string& procedure, const std::string& rest = "") {
  return analysis::decisionOf(analysis::programText(working, linkage, procedure + "\n. GOBACK.") +
                              rest);
}

struct Case {
  std::string procedure;
  std::string reason;  ///< A part of it; empty if there must be no proof.
};

TEST(Prove, GivesTheReasonWithoutTheSolver) {
  const std::vector<Case> cases{
      {"GOBACK. UNUSED. IF A > 1 DISPLAY 'HERE' END-IF", "nothing performs paragraph UNUSED"},
      {"MOVE 200 TO TOTAL IF A > 1 ADD 10 TO TOTAL END-IF IF B > 1 ADD A TO TOTAL END-IF "
       "IF TOTAL > 309 DISPLAY 'HERE' END-IF",
       "TOTAL is at most 309 here, so TOTAL > 309 never holds"},
      {"IF T = 'X' GOBACK END-IF IF T = 'X' DISPLAY 'HERE' END-IF",
       "after the test T = 'X' at line"},
      {"IF A > B GOBACK END-IF IF B < A DISPLAY 'HERE' END-IF", "after the test A > B"},
      {"PERFORM P IF FLAG = 'Q' DISPLAY 'HERE' END-IF GOBACK. "
       "P. IF A > 1 MOVE 'Y' TO FLAG ELSE MOVE 'Z' TO FLAG END-IF. Q. EXIT",
       "FLAG is 'Y' or 'Z' here"},
      {"PERFORM VARYING I FROM 1 BY 1 UNTIL I > 5000 IF I > 5000 DISPLAY 'HERE' END-IF END-PERFORM",
       "I is at most 5000"},
      {"MOVE 0 TO TOTAL PERFORM 10 TIMES ADD A TO TOTAL END-PERFORM "
       "IF TOTAL > 990 DISPLAY 'HERE' END-IF",
       "TOTAL is at most 990"},
      {"IF A > 0 AND < 4 IF RATE(A) = 12 DISPLAY 'HERE' END-IF END-IF", "RATE(A) is 5, 10 or 15"},
      {"SET IX TO 1 SEARCH RATE AT END DISPLAY 'HERE' WHEN RATE(IX) > S CONTINUE END-SEARCH",
       "the SEARCH always finds a row"},
      {"COMPUTE RESULT = A * 10 ON SIZE ERROR DISPLAY 'HERE' END-COMPUTE", "always fits"},
      {"IF T NUMERIC MOVE T(2:1) TO TOTAL IF TOTAL > 9 DISPLAY 'HERE' END-IF END-IF",
       "TOTAL is at most 9"},
      {"MOVE '7' TO SMALL-TEXT IF SMALL = 8 DISPLAY 'HERE' END-IF", "SMALL is always 7"},
  };
  for (const Case& it : cases) {
    const analysis::Decision decision = decisionOf(it.procedure);
    const auto proof = Prover(decision).never(markedArm(*decision.program), prove::Depth::Quick);
    EXPECT_THAT(proof.value_or(Proof()).reason, HasSubstr(it.reason)) << it.procedure;
  }
}

TEST(Prove, RelatesValuesThroughTheSolver) {
  for (const std::string procedure :
       {"COMPUTE TOTAL = A + B IF TOTAL < A DISPLAY 'HERE' END-IF",
        "COMPUTE TOTAL ROUNDED = A * 100 / B ON SIZE ERROR MOVE 999 TO TOTAL END-COMPUTE "
        "IF TOTAL < 10 AND A > B DISPLAY 'HERE' END-IF",
        "MOVE A TO TOTAL IF B > 5 ADD B TO TOTAL END-IF "
        "IF TOTAL = A + 3 DISPLAY 'HERE' END-IF",
        "IF T = 'AB' AND T(2:1) = 'C' DISPLAY 'HERE' END-IF"}) {
    const analysis::Decision decision = decisionOf(procedure);
    const auto proof =
        Prover(decision).never(markedArm(*decision.program), prove::Depth::Thorough, 1);
    EXPECT_THAT(proof.value_or(Proof()).reason, HasSubstr("there is no input for which"))
        << procedure;
  }
}

TEST(Prove, ProvesNothingOfWhatCanFire) {
  for (const std::string procedure : {
           "IF A NOT NUMERIC DISPLAY 'HERE' END-IF",
           "MOVE A TO TOTAL IF TOTAL NOT NUMERIC DISPLAY 'HERE' END-IF",
           "IF SMALL = 3 DISPLAY 'HERE' END-IF",
           "IF A > 50 COMPUTE SMALL = A IF SMALL = 0 DISPLAY 'HERE' END-IF END-IF",
           "IF S < 0 MOVE S TO SMALL IF SMALL > 0 DISPLAY 'HERE' END-IF END-IF",
           "MOVE 'N' TO NEIGHBOUR MOVE 'Y' TO CELL(A) IF NEIGHBOUR = 'Y' DISPLAY 'HERE' END-IF",
           "MOVE 'N' TO NEIGHBOUR CALL 'ABSENT' USING CELL(1) IF NEIGHBOUR = 'Y' DISPLAY 'HERE' "
           "END-IF",
           "MOVE 'N' TO FLAG ACCEPT FLAG IF FLAG = 'Y' DISPLAY 'HERE' END-IF",
           "XML GENERATE T FROM A IF CAP = 1 DISPLAY 'HERE' END-IF",
           "PERFORM VARYING I FROM 1 BY 1 UNTIL I > 5000 IF I = 4999 DISPLAY 'HERE' END-IF "
           "END-PERFORM",
           "COMPUTE TOTAL = A / 4 * 4 IF TOTAL NOT = A DISPLAY 'HERE' END-IF",
           "MOVE 0 TO TOTAL PERFORM P GOBACK. P. ADD 1 TO TOTAL IF TOTAL < 3 PERFORM P END-IF "
           "IF TOTAL = 3 DISPLAY 'HERE' END-IF",
           "GOBACK. ENTRY 'OTHER' USING REC. IF A > 1 DISPLAY 'HERE' END-IF",
       }) {
    const analysis::Decision decision = decisionOf(procedure);
    const auto proof =
        Prover(decision).never(markedArm(*decision.program), prove::Depth::Thorough, 1);
    EXPECT_EQ(proof.value_or(Proof()).reason, "") << procedure;
  }
}

TEST(Prove, TakesAMissingCopybookToNameAnyItem) {
  const analysis::Decision decision = analysis::decisionOf(analysis::programText(
      "01 FLAG PIC X VALUE 'N'.\nCOPY ABSENT.", linkage,
      "IF A > 90 SET IS-BIG TO TRUE END-IF IF FLAG = 'Y' DISPLAY 'HERE' END-IF."));
  EXPECT_FALSE(Prover(decision).never(markedArm(*decision.program), prove::Depth::Thorough, 1));
}

TEST(Prove, FollowsACallAndItsArguments) {
  const analysis::Decision decision =
      decisionOf("CALL 'SUB' USING TOTAL IF TOTAL = 8 DISPLAY 'HERE' END-IF",
                 analysis::programText("", "01 REC PIC 999.", "MOVE 7 TO REC. GOBACK.", "SUB"));
  const auto proof = Prover(decision).never(markedArm(*decision.program), prove::Depth::Quick);
  EXPECT_EQ(proof.value_or(Proof()).reason, "TOTAL is always 7 here, so TOTAL = 8 never holds");
}

TEST(Prove, StatesOnlyTheProvisosThatItNeeds) {
  const std::vector<Case> cases{
      {"IF CAP > 50 DISPLAY 'HERE' END-IF", "never holds"},
      {"IF A > 99 DISPLAY 'HERE' END-IF", "(for valid data)"},
      {"COMPUTE TOTAL = A / 100 IF TOTAL > 0 DISPLAY 'HERE' END-IF", "(for valid data)"},
      {"IF A / 100 > 0 DISPLAY 'HERE' END-IF", "(for valid data)"},
      {"IF A NUMERIC IF A > 99 DISPLAY 'HERE' END-IF END-IF", "never holds"},
  };
  for (const Case& it : cases) {
    const analysis::Decision decision = decisionOf(it.procedure);
    const Proof proof =
        Prover(decision).never(markedArm(*decision.program), prove::Depth::Quick).value_or(Proof());
    EXPECT_THAT(proof.reason, ::testing::EndsWith(it.reason)) << it.procedure;
    EXPECT_EQ(proof.needsValidData, it.reason.ends_with("data)")) << it.procedure;
  }
}

TEST(Prove, KnowsTheSidesAndBoundsOfATest) {
  const analysis::Decision decision =
      decisionOf("COMPUTE RESULT = A * 2 - 8 IF A * 2 > 7 CONTINUE END-IF");
  const Prover prover(decision);
  const program::PredicateId test(0);
  EXPECT_TRUE(prover.never(test, Side::At, prove::Depth::Thorough, 1));
  for (const Side side : {Side::Below, Side::Above, Side::True, Side::False}) {
    EXPECT_FALSE(prover.never(test, side, prove::Depth::Thorough, 1));
  }
  const auto textOf = [](const std::optional<Bounds>& bounds) {
    return bounds ? bounds->low.toString() + " to " + bounds->high.toString() : "none";
  };
  EXPECT_EQ(textOf(prover.differenceAt(test)), "-7 to 191");
  InstructionId compute = statementWith(*decision.program, "COMPUTE");
  while (
      !std::holds_alternative<program::Compute>(decision.program->instructions[compute].operation))
    ++compute.index;
  EXPECT_EQ(textOf(prover.offeredAt(compute, 0)), "-8 to 190");
}

TEST(Prove, TellsWhetherAStatementCanBeLeftOut) {
  const std::vector<Case> cases{
      {"MOVE A TO RESULT MOVE 0 TO EDITED", "neither an output nor read"},
      {"MOVE 1 TO EDITED MOVE A TO EDITED MOVE EDITED TO RESULT", "the same values"},
      {"MOVE 5 TO RESULT IF A > 1 GO TO EDITED-EXIT END-IF IF A < 2 MOVE 6 TO RESULT END-IF. "
       "EDITED-EXIT. EXIT",
       "the same values"},
      {"MOVE 1 TO EDITED MOVE EDITED TO RESULT", ""},
      {"MOVE 1 TO EDITED DISPLAY EDITED", ""},
      {"MOVE TOTAL TO RESULT MOVE A TO EDITED TOTAL", ""},
      {"MOVE 1 TO RESULT DIVIDE A BY B GIVING EDITED", ""},
      {"MOVE 0 TO RESULT PERFORM A TIMES ADD 1 TO EDITED END-PERFORM MOVE EDITED TO RESULT", ""},
  };
  for (const Case& it : cases) {
    const analysis::Decision decision = decisionOf(it.procedure);
    InstructionId site = statementWith(*decision.program, "EDITED");
    if (std::holds_alternative<program::Enter>(decision.program->instructions[site].operation))
      ++site.index;
    const auto proof = Prover(decision).equivalent(site, analysis::dropping(site), 1);
    EXPECT_EQ(proof.has_value(), !it.reason.empty()) << it.procedure;
    EXPECT_THAT(proof.value_or(Proof()).reason, HasSubstr(it.reason)) << it.procedure;
  }
}

// The values follow from the table of intermediate results in IBM's Programming Guide.
TEST(Prove, KnowsTheDigitsOfAnInnerQuotientUnderEachReading) {
  const std::vector<Case> cases{
      {"MOVE 7 TO I COMPUTE TOTAL = I / 2 * 2 IF TOTAL NOT = 6", "TOTAL is always 6"},
      {"COMPUTE TOTAL = A / 4 * 4 IF TOTAL > A", "there is no input"},
      {"IF A < 32 COMPUTE TOTAL = A ** 2 IF TOTAL > 961", "TOTAL is at most 961"},
      // 1 / 0.3 is 3.3 if the divisor's operands count toward dmax, and else 3.
      {"MOVE 1 TO I COMPUTE TOTAL = I / (0.1 + 0.2) * 100 IF TOTAL = 310", "300 or 330"},
      {"MOVE 1 TO I IF I / (0.1 + 0.2) = 3", ""},
      {"MOVE 1 TO I IF I / (0.1 + 0.2) = 3.3", ""},
      // 2.0 / 3 is 0.6, or 0.66 if ROUNDED adds its place to those of 2.0.
      {"COMPUTE TOTAL ROUNDED = 2.0 / 3 * 100 IF TOTAL = 67", "60 or 66"},
  };
  for (const Case& it : cases) {
    const analysis::Decision decision = decisionOf(it.procedure + " DISPLAY 'HERE'");
    const auto proof = Prover(decision).never(markedArm(*decision.program), Depth::Thorough);
    EXPECT_EQ(proof.has_value(), !it.reason.empty()) << it.procedure;
    EXPECT_THAT(proof.value_or(Proof()).reason, HasSubstr(it.reason)) << it.procedure;
  }
}

TEST(Prove, ComparesALineOfText) {
  const analysis::Decision decision = analysis::decisionOf(
      analysis::programText("01 NOTE-TEXT PIC X(80).", linkage,
                            "MOVE SPACES TO NOTE-TEXT IF A > 1 MOVE 'LATE' TO NOTE-TEXT END-IF "
                            "IF NOTE-TEXT = 'EARLY' DISPLAY 'HERE' END-IF. GOBACK."));
  const auto proof = Prover(decision).never(markedArm(*decision.program), Depth::Quick);
  EXPECT_THAT(proof.value_or(Proof()).reason, HasSubstr("NOTE-TEXT is spaces or 'LATE'"));
}

// Under GnuCOBOL 3.1.2 the COMPUTE turns `00` into `0{`.
TEST(Prove, AllowsForTheSignThatGnuCobolPunches) {
  const std::string text = analysis::programText(
      "01 WHOLE. 05 PART PIC S99.", linkage,
      "MOVE ZEROS TO WHOLE COMPUTE RESULT = PART * 2 IF WHOLE NOT = ZEROS DISPLAY 'HERE' END-IF. "
      "GOBACK.");
  for (const storage::Dialect& dialect : {storage::gnuCobolDialect(), storage::ibmDialect()}) {
    Diagnostics warnings;
    const analysis::Decision decision =
        analysis::analyse(analysis::build(text, dialect), {}, warnings);
    EXPECT_EQ(Prover(decision).never(markedArm(*decision.program), Depth::Thorough).has_value(),
              dialect.isIbm());
  }
}

TEST(Prove, KnowsWhatARequestCanRead) {
  const std::vector<std::pair<std::string, bool>> cases{
      {"CALL 'ABSENT' USING TOTAL", true},
      {"EXEC SQL DELETE FROM T WHERE K = :TOTAL END-EXEC", true},
      {"CALL 'ABSENT' USING EDITED", false},
      {"CALL 'ABSENT' USING BY CONTENT EDITED", false},
      {"EXEC SQL DELETE FROM T WHERE K = :EDITED END-EXEC", false},
      {"CALL 'ABSENT' MOVE 0 TO EDITED CALL 'ABSENT' USING EDITED", false},
      {"EXEC CICS WRITEQ TS QUEUE('Q') FROM(EDITED) END-EXEC", false},
  };
  for (const auto& [request, isDead] : cases) {
    const analysis::Decision decision = decisionOf("MOVE A TO EDITED " + request);
    const InstructionId site = statementWith(*decision.program, "MOVE A");
    EXPECT_EQ(Prover(decision).equivalent(site, analysis::dropping(site), 1).has_value(), isDead)
        << request;
  }
}

TEST(Prove, SeesThatTheWidthOfAnUnreadItemDoesNotMatter) {
  for (const auto& [rest, isDead] : {std::pair("", true), std::pair("DISPLAY EDITED", false),
                                     std::pair("COMPUTE EDITED = A ON SIZE ERROR GOBACK", false)}) {
    const analysis::Decision decision = decisionOf(std::string("MOVE A TO EDITED ") + rest);
    const program::Program& program = *decision.program;
    analysis::Edit edit{
        .spareFormat = std::get<storage::Format>(storage::makeFormat({"9"}, program.dialect()))};
    for (const program::PlaceId id : program.places.ids()) {
      if (program.places[id].text != "EDITED") continue;
      edit.places.emplace_back(id, program::Place{.region = analysis::spareRegion(program),
                                                  .size = 1,
                                                  .format = analysis::spareFormat(program)});
    }
    EXPECT_EQ(Prover(decision).equivalent(statementWith(program, "MOVE A"), edit, 1).has_value(),
              isDead)
        << rest;
  }
}

TEST(Prove, SeesThatAClampHasNoBoundary) {
  for (const auto& [floor, isEquivalent] : {std::pair("B", true), std::pair("0", false)}) {
    const analysis::Decision decision = decisionOf(
        std::string("MOVE A TO RESULT IF RESULT < B MOVE ") + floor + " TO RESULT END-IF");
    const program::PredicateId test(0);
    program::Predicate changed = decision.program->predicates[test];
    changed.test = program::Test::LessOrEqual;
    EXPECT_EQ(Prover(decision)
                  .equivalent(changed.branch, {.predicates = {{test, changed}}}, 1)
                  .has_value(),
              isEquivalent);
  }
}

}  // namespace
}  // namespace cobeq::prove
