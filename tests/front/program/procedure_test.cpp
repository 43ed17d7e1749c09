// Arms and their words, effects, the flow to handlers, linking and assumptions.
#include <set>

#include "cobeq/base/files.hpp"
#include "cobeq/base/overloaded.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/dump.hpp"
#include "cobeq/front/program/request.hpp"
#include "support.hpp"

namespace cobeq::program {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string data =
    "01 A PIC 99. 01 B PIC 99. 01 C PIC X. 88 BASIC VALUE 'B'. 88 PLUS-TIER VALUE 'P' 'X' THRU "
    "'Z'.\n"
    "01 G. 05 T PIC 9 OCCURS 5 INDEXED I.";

/// Unwritten arms are in brackets.
Texts outcomesOf(const std::string& procedure) {
  Texts outcomes;
  for (const Arm& arm : build(programText(data, procedure)).arms) {
    const std::string text =
        arm.kind == ArmKind::Calculation ? "calculation" : join(arm.outcome, "; ");
    outcomes.push_back(arm.written ? text : "[" + text + "]");
  }
  return outcomes;
}

TEST(Arms, ReadAsAnAnalystWouldSayThem) {
  const std::vector<std::pair<std::string, Texts>> cases = {
      {"IF A < 18 OR > 64 EXIT.", {"A < 18 OR A > 64", "[A >= 18; A <= 64]"}},
      {"IF A NOT < 5 AND B = ZERO EXIT ELSE EXIT.",
       {"A >= 5; B = ZERO", "NOT (A >= 5 AND B = ZERO)"}},
      {"IF NOT A = 1 OR 2 EXIT.", {"A NOT = 1 OR A = 2", "[A = 1; A NOT = 2]"}},
      {"IF A > B AND NOT 3 OR BASIC EXIT.",
       {"(A > B AND A <= 3) OR BASIC", "[NOT (A > B AND A <= 3); NOT BASIC]"}},
      {"IF C NOT NUMERIC EXIT.", {"C IS NOT NUMERIC", "[C IS NUMERIC]"}},
      {"IF A - B IS NOT POSITIVE EXIT.", {"A - B <= ZERO", "[A - B > ZERO]"}},
      {"IF A = 1 IF B = 2 EXIT END-IF END-IF.", {"A = 1", "B = 2", "[B NOT = 2]", "[A NOT = 1]"}},
      {"EVALUATE TRUE WHEN BASIC EXIT WHEN PLUS-TIER EXIT WHEN OTHER EXIT.",
       {"BASIC", "NOT BASIC; PLUS-TIER", "NOT BASIC; NOT PLUS-TIER"}},
      {"EVALUATE A WHEN 1 WHEN 2 EXIT WHEN 5 THRU 9 EXIT.",
       {"A = 1 OR A = 2", "A NOT = 1; A NOT = 2; A >= 5; A <= 9",
        "[A NOT = 1; A NOT = 2; NOT (A >= 5 AND A <= 9)]"}},
      {"EVALUATE BASIC ALSO A WHEN FALSE ALSO ANY EXIT.", {"NOT BASIC", "[BASIC]"}},
      {"SEARCH T WHEN T(I) = 1 EXIT.", {"T(I) = 1", "[SEARCH T AT END]"}},
      {"GO TO P Q DEPENDING A. P. Q.", {"A = 1", "A = 2", "[A < 1 OR A > 2]"}},
      {"ADD 1 TO A NOT ON SIZE ERROR EXIT.",
       {"calculation", "NOT ON SIZE ERROR", "[ON SIZE ERROR]"}},
      {"MOVE 1 TO A PERFORM UNTIL A > 1 MOVE 2 TO A END-PERFORM.", {}},
  };
  for (const auto& [procedure, outcomes] : cases) EXPECT_EQ(outcomesOf(procedure), outcomes);
}

TEST(Arms, OfALongEvaluateStayShort) {
  std::string procedure = "EVALUATE A";
  for (int value = 0; value < 99; ++value)
    procedure += " WHEN " + std::to_string(value) + " EXIT\n";
  EXPECT_EQ(outcomesOf(procedure + ".")[98], "NO EARLIER WHEN; A = 98");
}

TEST(Arms, OwnTheirStatements) {
  const Program program =
      build(programText(data, "MOVE 1 TO A IF A = 1 ADD 1 TO B END-IF ADD 2 TO A."));
  std::vector<uint32_t> owners;
  for (const Statement& statement : program.statements) owners.push_back(statement.arm.index);
  EXPECT_THAT(owners, ElementsAre(2, 2, 0, 2));
  EXPECT_EQ(program.arms[ArmId(2)].enter.index + 1, program.statements[StatementId(3)].start.index);
}

TEST(Predicates, AreAtomic) {
  Texts texts;
  for (const Predicate& predicate :
       build(programText(data, "IF PLUS-TIER AND A = 1 OR B EXIT.")).predicates) {
    texts.push_back(predicate.conditionName + ": " + predicate.text);
  }
  EXPECT_THAT(texts, ElementsAre("PLUS-TIER: C = 'P'", "PLUS-TIER: C >= 'X'", "PLUS-TIER: C <= 'Z'",
                                 ": A = 1", ": A = B"));
}

TEST(Text, KeepsOnlyNeededParentheses) {
  const Program program =
      build(programText(data, "COMPUTE A = ((A * B)) - (B - T(A + 1)) / (2 * - B) ** 2."));
  EXPECT_EQ(toText(program, all<Compute>(program).front().value),
            "A * B - (B - T(A + 1)) / (2 * - B) ** 2");
  EXPECT_THAT(instructionsText(program), HasSubstr("compute A = A * B - "));
}

TEST(Accesses, TellSureWritesFromPossibleOnes) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"MOVE A TO B T(2) T(A).", "A A | B T(2) | T(A)"},
      {"ADD A TO B.", "A B | B | "},
      {"ADD A GIVING B ON SIZE ERROR EXIT.", "A |  | B"},
      {"STRING C DELIMITED SIZE INTO G POINTER A.", "C A |  | G A"},
      {"CALL 'ABSENT' USING A CONTENT B.", "A B |  | A"},
      {"INITIALIZE G.", " | G | "},
      {"XML GENERATE G FROM A.", "A G |  | A G"},
  };
  for (const auto& [procedure, expected] : cases) {
    const Program program = build(programText(data, procedure));
    const Accesses accesses = accessesOf(program, program.statements[StatementId(0)].start);
    EXPECT_EQ(join(textsOf(program, accesses.reads), " ") + " | " +
                  join(textsOf(program, accesses.writes), " ") + " | " +
                  join(textsOf(program, accesses.mayWrite), " "),
              expected);
  }
}

/// The paragraphs that the entry leads to, if every PERFORM returns and none falls through.
std::set<std::string> connectedParagraphs(const Program& program) {
  std::set<std::string> names;
  std::set<InstructionId> seen;
  for (std::vector<InstructionId> open = {program.mainUnit().entries.front().start};
       !open.empty();) {
    const InstructionId id = open.back();
    open.pop_back();
    if (!seen.insert(id).second) continue;
    const InstructionId next(id.index + 1);
    const Paragraph& paragraph = program.paragraphs[program.instructions[id].paragraph];
    if (paragraph.start == id) names.insert(paragraph.name);
    std::visit(Overloaded{[&](const Branch& it) {
                            open.insert(open.end(), {it.whenTrue, it.whenFalse});
                          },
                          [&](const Jump& it) { open.push_back(it.target); },
                          [&](const Perform& it) {
                            open.insert(open.end(), {program.paragraphs[it.first].start, next});
                          },
                          [&](const Unsupported& it) {
                            open.insert(open.end(), it.alternatives.begin(), it.alternatives.end());
                            open.push_back(next);
                          },
                          [](const EndParagraph&) {}, [](const Return&) {}, [](const Stop&) {},
                          [&](const auto&) { open.push_back(next); }},
               program.instructions[id].operation);
  }
  return names;
}

TEST(Flow, LeadsToWhatRunsWithoutBeingPerformed) {
  const std::string sql = data + " EXEC SQL INCLUDE SQLCA END-EXEC.";
  const std::vector<std::pair<std::string, bool>> cases = {
      {"EXEC CICS HANDLE CONDITION NOTFND(HANDLER) END-EXEC", true},
      {"EXEC SQL WHENEVER SQLERROR GO TO HANDLER END-EXEC EXEC SQL COMMIT END-EXEC", true},
      {"EXEC SQL COMMIT END-EXEC EXEC SQL WHENEVER SQLERROR GO TO HANDLER END-EXEC", false},
      {"XML PARSE G PROCESSING PROCEDURE HANDLER", true},
      {"COPY GONE.", true},
      {"EXEC CICS XCTL PROGRAM('X') RESP(A) END-EXEC PERFORM HANDLER", true},
      {"EXEC CICS RETURN END-EXEC PERFORM HANDLER", false},
  };
  for (const auto& [statements, connected] : cases) {
    const Program program =
        build(programText(sql, "MAIN-LINE. " + statements + " GOBACK. HANDLER. EXIT."));
    EXPECT_EQ(connectedParagraphs(program).contains("HANDLER"), connected) << statements;
  }
}

TEST(Flow, LeadsToDeclarativesAndSortProcedures) {
  const Program program = build(R"(IDENTIFICATION DIVISION. PROGRAM-ID. MAIN.
ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION. FILE-CONTROL.
SELECT F ASSIGN TO FIN STATUS FS. SELECT S ASSIGN TO WORK. SELECT U ASSIGN TO UNUSED.
I-O-CONTROL. SAME RECORD AREA FOR F U.
DATA DIVISION. FILE SECTION. FD F. 01 FR PIC X(9). FD U. 01 UR PIC X(20). SD S. 01 SR PIC X.
WORKING-STORAGE SECTION. 01 FS PIC XX. 01 W PIC X(9).
PROCEDURE DIVISION.
DECLARATIVES.
F-FAILED SECTION. USE AFTER ERROR PROCEDURE ON F.
U-FAILED SECTION. USE AFTER ERROR PROCEDURE ON U.
END DECLARATIVES.
MAIN-LINE SECTION.
  READ F INTO W SORT S ASCENDING SR INPUT PROCEDURE FEED OUTPUT PROCEDURE DRAIN GOBACK.
FEED SECTION. EXIT.
DRAIN SECTION. EXIT.
)");
  EXPECT_THAT(connectedParagraphs(program), ElementsAre("DRAIN", "F-FAILED", "FEED", "MAIN-LINE"));
  EXPECT_THAT(textsOf(program, all<Effect>(program).front().receives), ElementsAre("FR", "FS"));
  EXPECT_EQ(itemOf(program, "FR").region, itemOf(program, "UR").region);
}

TEST(Effects, CarryTheirHostVariables) {
  const std::string declarations = data +
                                   " EXEC SQL INCLUDE SQLCA END-EXEC. EXEC SQL DECLARE K CURSOR "
                                   "FOR SELECT X FROM Y WHERE Z = :C END-EXEC.";
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"EXEC SQL SELECT X INTO :A :B FROM Y WHERE Z = :C END-EXEC.",
       "C | A B SQLCODE SQLSTATE SQLERRD(3)"},
      {"EXEC SQL OPEN K END-EXEC.", "C | SQLCODE SQLSTATE SQLERRD(3)"},
      {"EXEC CICS READ FILE('F') INTO(G) RIDFLD(C) RESP(A) END-EXEC.", "C | G EIBRESP EIBRESP2 A"},
      {"EXEC CICS SEND TEXT FROM(G) LENGTH(A) END-EXEC.", "G A | EIBRESP EIBRESP2"},
      {"EXEC DLI GU USING PCB(1) SEGMENT(ROOT) INTO(G) WHERE(K = C) END-EXEC.", "1 C | G DIBSTAT"},
  };
  for (const auto& [procedure, expected] : cases) {
    const Program program = build(programText(declarations, procedure));
    ASSERT_EQ(all<Effect>(program).size(), 1) << procedure;
    const Effect effect = all<Effect>(program).front();
    std::string text;
    for (const ExprId sent : effect.sends) text += toText(program, sent) + " ";
    const Request& request = requestOf(program, effect.request);
    std::vector<PlaceId> named = effect.receives;
    for (const PlaceId block : request.blocks) EXPECT_EQ(std::erase(named, block), 1);
    EXPECT_EQ(text + "| " + join(textsOf(program, named), " "), expected);
    EXPECT_THAT(textsOf(program, request.blocks), testing::Contains("RETURN-CODE"));
  }
}

TEST(Effects, GiveACicsProgramItsParameters) {
  const Program program = build(programText("", "EXEC CICS RETURN END-EXEC."));
  Texts names;
  for (const RegionId id : program.mainUnit().entries.front().parameters)
    names.push_back(program.regions[id].name);
  EXPECT_THAT(names, ElementsAre("DFHEIBLK", "DFHCOMMAREA"));
}

TEST(Dialects, ShareTheirIds) {
  storage::Dialect euro = storage::ibmDialect();
  euro.codePage = storage::findCodePage("1140").value_or(euro.codePage);
  const std::string text = programText(data + " 01 V. 05 P POINTER. 05 E PIC X VALUE '€'.",
                                       "MOVE '€' TO C MOVE V(9:1) TO C INITIALIZE V\n"
                                       "SEARCH T VARYING A WHEN T(I) = LENGTH OF V EXIT.");
  const Program ibm = build(text, euro);
  const Program gnu = build(text, storage::gnuCobolDialect());
  EXPECT_THAT(all<Unsupported>(ibm), IsEmpty());
  EXPECT_EQ(all<Unsupported>(gnu).size(), 4);
  EXPECT_EQ(ibm.instructions.size(), gnu.instructions.size());
  EXPECT_EQ(ibm.exprs.size(), gnu.exprs.size());
  EXPECT_EQ(ibm.places.size(), gnu.places.size());
}

TEST(Linking, FollowsCallsThroughFoldersAndItems) {
  const ScratchFolder folder;
  const auto put = [&](const char* file, const char* name, const char* procedure) {
    writeFile(folder.path() / file,
              programText("01 N PIC X(8) VALUE 'VALUED'. 01 M PIC X(8).", procedure, name));
  };
  put("main.cbl", "MAIN",
      "CALL 'LOWER' MOVE 'MOVED' TO M MOVE M TO N CALL N CALL 'BROKEN' CALL 'UNSOUND' CALL "
      "'NONE'.");
  put("lower.cob", "LOWER", "CALL 'DEEP'.");
  put("lib/DEEP", "DEEP", "CALL 'LOWER'.");
  put("VALUED.cbl", "VALUED", "EXIT.");
  put("MOVED.cbl", "OTHERNAME", "EXIT.");
  put("BROKEN.cbl", "BROKEN", "MOVE TO.");
  put("UNSOUND.cbl", "UNSOUND", "MOVE 1 TO NOWHERE.");
  source::ReadOptions options = freeFormat;
  options.folders = {folder.path() / "lib"};
  const Bundle bundle = readBundle(folder.path() / "main.cbl", options);
  const Program program = buildProgram(bundle, 0, storage::ibmDialect());
  Texts names;
  for (const Unit& unit : program.units) names.push_back(unit.name);
  EXPECT_THAT(names, ElementsAre("MAIN", "LOWER", "OTHERNAME", "VALUED", "DEEP"));
  ASSERT_EQ(bundle.warnings.size(), 1);
  EXPECT_THAT(bundle.warnings.front().message, HasSubstr("BROKEN counts as absent"));
  ASSERT_EQ(program.warnings.size(), 1);
  EXPECT_THAT(program.warnings.front().message, HasSubstr("UNSOUND counts as absent: NOWHERE"));
}

Program assuming(const std::string& condition) {
  const Bundle bundle = readBundleText("MAIN.cbl", programText(data), freeFormat,
                                       {{condition, {"cobeq.toml", 7, 3}}});
  return buildProgram(bundle, 0, storage::ibmDialect());
}

TEST(Assumptions, FollowAllOtherCode) {
  const Program program = assuming("a > 17 and < 65");
  ASSERT_EQ(program.assumptions.size(), 1);
  const Assumption& assumption = program.assumptions.front();
  EXPECT_EQ(assumption.start.index, program.mainUnit().instructions.last);
  const std::vector<Branch> branches = all<Branch>(program);
  ASSERT_EQ(branches.size(), 2);
  EXPECT_EQ(branches[1].whenTrue, assumption.holds);
  EXPECT_EQ(branches[0].whenFalse, branches[1].whenFalse);
  EXPECT_EQ(program.predicates[branches[1].predicate].text, "A < 65");
  EXPECT_EQ(program.predicates[branches[1].predicate].origin, Origin::Internal);
}

TEST(Assumptions, FailAtTheirPlaceInTheConfiguration) {
  for (const char* condition : {"A >", "BASIK", "T = 1", ""}) {
    EXPECT_THAT(
        [&] { assuming(condition); },
        testing::ThrowsMessage<InputError>(HasSubstr("cobeq.toml:7:3: error: the assumption")));
  }
}

}  // namespace
}  // namespace cobeq::program
