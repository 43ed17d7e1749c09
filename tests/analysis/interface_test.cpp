#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/base/text.hpp"
#include "support.hpp"

namespace cobeq::analysis {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Case {
  std::string working;
  std::string linkage;
  std::string procedure;
  std::string inputs;
  std::string outputs;
  std::string callee;
};

void check(const std::vector<Case>& cases, const formats::DecisionConfiguration& wanted = {}) {
  for (const Case& one : cases) {
    SCOPED_TRACE(one.linkage + "\n" + one.procedure);
    const Decision decision =
        decisionOf(programText(one.working, one.linkage, one.procedure) + one.callee, wanted);
    EXPECT_EQ(join(inputsOf(decision), "; "), one.inputs);
    EXPECT_EQ(join(keysOf(decision.interface.outputs), "; "), one.outputs);
  }
}

const std::string plain = "01 REC. 05 A PIC 9. 05 B PIC 9. 05 T PIC 9 OCCURS 2. 05 S PIC XX.";

TEST(Interface, InputsAreReadBeforeASureWrite) {
  check({
      {"01 W PIC 9 VALUE 1.", plain, "ADD W A GIVING B.", "A", "B"},
      {"", plain, "MOVE 1 TO A MOVE A TO B.", "", "A; B"},
      {"", plain, "IF S = 'Y' MOVE 1 TO A END-IF MOVE A TO B.", "A; S", "A; B"},
      {"", plain, "IF S = 'Y' PERFORM P ELSE MOVE 2 TO A. MOVE A TO B GOBACK. P. MOVE 1 TO A.", "S",
       "A; B"},
      {"", plain, "MOVE 1 TO T(A) MOVE T(2) TO B.", "A; T(2)", "B; T(1); T(2)"},
      {"", plain, "MOVE 1 TO T(1) MOVE T(A) TO B.", "A; T(2)", "B; T(1)"},
      {"", plain, "MOVE 'Y' TO S(1:1) IF S = 'YY' MOVE 1 TO B.", "S", "B; S"},
      {"", plain, "STRING 'Y' DELIMITED SIZE INTO S IF S = 'YY' MOVE 1 TO B.", "S", "B; S"},
      {"", plain, "COMPUTE A = B * 2 ON SIZE ERROR CONTINUE END-COMPUTE MOVE A TO S.", "A; B",
       "A; S"},
      {"", plain, "INITIALIZE REC ADD 1 TO A.", "", "A; B; T(1); T(2); S"},
      {"", plain, "GOBACK. DEAD. MOVE A TO B.", "", ""},
      {"", plain, "CALL 'ABSENT' USING A BY CONTENT B.", "A; B", "A"},
  });
}

TEST(Interface, FollowsCallsAndPointers) {
  const std::string callee =
      programText("", "01 REC. 05 P PIC 9. 05 Q PIC 9.", "MOVE P TO Q GOBACK.", "SUB");
  check({
      {"", plain, "CALL 'SUB' USING REC MOVE B TO S.", "A", "B; S", callee},
      {"", plain, "MOVE 1 TO A CALL 'SUB' USING REC.", "", "A; B", callee},
      {"", plain, "CALL 'SUB' USING BY CONTENT REC MOVE B TO S.", "A; B", "S", callee},
      {"01 N PIC X(8) VALUE 'SUB'.", plain, "CALL N USING REC.", "A", "B", callee},
      {"01 N PIC X(8) VALUE 'SUB'.", plain, "CALL N USING A MOVE S TO N.", "A; S", "A; B", callee},
      {"", plain, "CALL 'SUB' USING T(1).", "T(1)", "T(2)", callee},
      {"", plain + " 01 V PIC X.", "SET ADDRESS OF V TO ADDRESS OF B MOVE '1' TO V.", "", "B"},
      {"", "01 REC. 05 P POINTER. 05 B PIC 9.", "IF P = NULL MOVE 1 TO B.", "", "B"},
  });
}

TEST(Interface, KeysRedefinedStorageByTheViewThatIsUsed) {
  const std::string date =
      "01 REC. 05 D PIC 9(8). 05 R REDEFINES D. 10 Y PIC 9(4). 10 M PIC 99. 10 DD PIC 99. "
      "05 ONLY-M REDEFINES D. 10 FILLER PIC X(4). 10 M2 PIC 99. 05 O PIC 9(8).";
  check({
      {"", date, "MOVE D TO O.", "D", "O"},
      {"", date, "ADD D M GIVING O.", "Y; M; DD", "O"},
      {"", date, "ADD D M2 GIVING O.", "D", "O"},
      {"", date, "MOVE M2 TO O.", "M2", "O"},
      {"", date, "MOVE Y TO O MOVE 0 TO D.", "Y", "Y; M; DD; O"},
      {"", "01 REC. 05 X PIC XX. 05 N REDEFINES X PIC 99.", "IF X NUMERIC ADD 1 TO N.", "N", "N"},
      {"", "01 REC. 05 X PIC X(6). 05 N REDEFINES X PIC 9(3) COMP-3.",
       "ADD 1 TO N MOVE SPACES TO REC.", "N", "N; X(3:4)"},
      {"", "01 REC. 05 I. 10 AMT PIC 9. 05 O. 10 AMT PIC 9.", "MOVE CORRESPONDING I TO O.",
       "AMT OF I", "AMT OF O"},
      {"01 W PIC XX.",
       "01 REC. 05 MAP-I. 10 FILLER PIC X. 10 ACCT-I PIC XX. "
       "05 MAP-O REDEFINES MAP-I. 10 ACCT-C PIC X. 10 ACCT-O PIC XX. 05 B PIC X.",
       "MOVE ACCT-I TO W IF W = SPACES MOVE 'Y' TO B.", "ACCT-I", "B"},
  });
}

TEST(Interface, AnOutputThatAPathLeavesAloneIsAnInputToo) {
  const auto keptBy = [](const std::string& procedure) {
    return join(inputsOf(decisionOf(programText("", plain, procedure)), true), "; ");
  };
  EXPECT_EQ(keptBy("IF A = 1 MOVE 1 TO B END-IF MOVE 'X' TO S."), "B");
  EXPECT_EQ(keptBy("IF A = 1 MOVE 1 TO B ELSE MOVE 2 TO B."), "");
  EXPECT_EQ(keptBy("IF A = 1 STOP RUN END-IF MOVE 1 TO B."), "B");
  EXPECT_EQ(keptBy("IF A = 1 CALL 'ILBOABN0' USING A END-IF MOVE 1 TO B."), "");
  EXPECT_EQ(keptBy("MOVE 1 TO T(A)."), "T(1); T(2)");
}

TEST(Interface, KeysFillerOnlyIfItMatters) {
  const std::string record = "01 REC. 05 A PIC X. 05 FILLER PIC XXX. 05 B PIC X.";
  check({
      {"01 W PIC X(5).", record, "MOVE REC TO W MOVE SPACES TO REC.", "A; B", "A; B"},
      {"", record, "IF REC(3:2) = 'NO' MOVE 'Y' TO B.", "REC(3:2)", "B"},
      {"", record, "MOVE 'NO' TO REC(2:2).", "", "REC(2:2)"},
      {"01 W PIC X(5).", record, "MOVE REC TO W IF W = SPACES MOVE 'Y' TO B.", "A; REC(2:3); B",
       "B"},
      {"", "01 REC. 05 FILLER PIC X. 88 OK VALUE 'Y'. 05 B PIC X.", "IF OK MOVE 'Y' TO B.",
       "REC(1:1)", "B"},
  });
}

TEST(Interface, KeysABufferByTheRecordThatItIsReadThrough) {
  const std::string layout = "05 AMT PIC 9(5) COMP-3. 05 FEE PIC 9(5) COMP-3.";
  check({
      {"01 W. " + layout, "01 REC PIC X(6).", "MOVE REC TO W ADD AMT TO FEE MOVE W TO REC.",
       "AMT; FEE", "AMT; FEE"},
      {"", "01 REC PIC X(100).", "CALL 'SUB' USING REC.", "AMT", "FEE",
       programText("", "01 REC. " + layout, "MOVE AMT TO FEE GOBACK.", "SUB")},
      {"01 W. 05 Y PIC 99. 05 M PIC 99.", "01 REC. 05 D PIC X(4). 05 O PIC 99.",
       "MOVE D TO W MOVE M TO O.", "D", "O"},
  });
}

TEST(Interface, OfAParagraph) {
  const std::string working =
      "01 W. 05 K PIC 9 VALUE 7. 05 I PIC 9. 05 TMP PIC 9. 05 O PIC 9 VALUE 3. 05 SEEN PIC 9.";
  const std::string main = "MOVE 1 TO I PERFORM P DISPLAY SEEN GOBACK. P. ";
  check(
      {
          {working, "", main + "ADD I K GIVING TMP MOVE TMP TO O.", "I", "O"},
          {working, "", main + "MOVE I TO SEEN MOVE SEEN TO O.", "I", "O; SEEN"},
          {working, "", main + "ADD I TO O.", "I; O", "O"},
          {working, "", main + "MOVE I TO TMP IF TMP > 5 MOVE 5 TO TMP.", "I", "TMP"},
          {working, plain, main + "MOVE A TO B MOVE B TO O.", "A", "O; B"},
      },
      paragraph("P"));

  const Decision decision = decisionOf(
      programText(working, "", main + "MOVE K TO TMP IF I > TMP MOVE 1 TO O."), paragraph("P"));
  EXPECT_THAT(describeConstants(decision), ElementsAre(formats::Constant{"K", "7"}));
  ASSERT_EQ(decision.blank.size(), 1);
  EXPECT_EQ(toHex(decision.blank[0].bytes.substr(0, 4)), "f7f0f0f0");
  EXPECT_THAT(decision.blank[0].isSet, ElementsAre(true, true, false, true, false));
  EXPECT_THAT(decision.interface.scratch, ElementsAre(ByteRange{decision.blank[0].region, 2, 1}));
}

TEST(Interface, AnEnormousTableIsOneKey) {
  Diagnostics warnings;
  const Decision decision = decisionOf(
      programText("", "01 REC. 05 I PIC 9(7). 05 T PIC 99 OCCURS 2000000.", "MOVE T(I) TO I."), {},
      &warnings);
  EXPECT_THAT(inputsOf(decision), ElementsAre("I", "REC(8:4000000)"));
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_THAT(warnings[0].message, HasSubstr("T would have more than 10000 keys"));
}

TEST(Interface, NotesEffects) {
  const std::string text = programText(
      "01 W PIC 9(8).", "",
      "P. DISPLAY 'A'. Q. MOVE FUNCTION CURRENT-DATE(1:8) TO W. R. MOVE 4 TO RETURN-CODE.");
  for (const std::string name : {"P", "Q", "R"}) {
    const Interface interface = decisionOf(text, paragraph(name)).interface;
    EXPECT_EQ(interface.displays, name == "P");
    EXPECT_EQ(interface.readsClock, name == "Q");
    EXPECT_EQ(interface.setsReturnCode, name == "R");
  }
}

TEST(Interface, TakesAliasesAndCorrections) {
  const std::string text = programText("01 K PIC 9 VALUE 1.", plain, "ADD K T(A) GIVING B.");
  const Decision decision =
      decisionOf(text, {.aliases = {{{"t"}, {"rate"}}, {{"B IN REC"}, {"total"}}},
                        .inputs = {.add = {{"K"}}, .remove = {{"A"}}},
                        .outputs = {.add = {{"S"}}}});
  EXPECT_THAT(inputsOf(decision), ElementsAre("K", "rate(1)", "rate(2)"));
  EXPECT_THAT(keysOf(decision.interface.outputs), ElementsAre("total", "S"));
  EXPECT_TRUE(decision.interface.constants.empty());
  EXPECT_THAT(errorOf(text, {.aliases = {{{"RECC"}, {"x"}}}}), HasSubstr("REC"));
  EXPECT_THAT(errorOf(text, {.aliases = {{{"REC"}, {"x"}}}}), HasSubstr("is a group"));
  EXPECT_THAT(errorOf(text, {.aliases = {{{"A"}, {"B"}}}}), HasSubstr("also the key of B"));
}

TEST(Interface, TheTwinHasTheSameKeysAtItsOwnOffsets) {
  const std::string text =
      programText("", "01 REC. 05 P POINTER. 05 N PIC 99 COMP-5. 05 FILLER PIC XX. 05 B PIC 9.",
                  "MOVE N TO B.");
  const Decision decision = decisionOf(text);
  const Decision otherDialect = otherDialectOf(decision, build(text, storage::gnuCobolDialect()));
  EXPECT_EQ(keysOf(otherDialect.interface.inputs), inputsOf(decision));
  EXPECT_EQ(decision.interface.outputs.at(0).offset, 4 + 2 + 2);
  EXPECT_EQ(otherDialect.interface.outputs.at(0).offset, 8 + 1 + 2);
}

class Values : public testing::Test {
 protected:
  /// The bytes that `given` assigns, or the error.
  std::string assigned(const std::string& given) const {
    const auto result =
        assignmentsOf(decision, std::get<formats::Object>(formats::parseJson(given, "given").data));
    if (const auto* error = std::get_if<FieldError>(&result)) return error->message;
    std::string hex;
    for (const Assignment& assignment : std::get<0>(result)) hex += toHex(assignment.bytes);
    return hex;
  }

  std::string decoded(const std::string& key, const std::string& hex) const {
    const auto field = std::ranges::find(decision.interface.outputs, key, &Field::key);
    return formats::toJsonLine(decode(*decision.program, *field, fromHex(hex).value_or("")));
  }

  const Decision decision = decisionOf(programText(
      "01 OUTSIDE PIC 9.",
      "01 REC. 05 AMOUNT PIC S999V99 COMP-3. 05 CNT PIC 99. 05 CNT-X REDEFINES CNT PIC XX. "
      "05 BIG PIC 9(16) COMP. 05 NAME-1 PIC XXX. 05 WIDE PIC NN. 05 RATE COMP-1. 05 HUNDREDS PIC "
      "9PP. "
      "05 T PIC 9 OCCURS 2.",
      "INITIALIZE REC."));
};

TEST_F(Values, GoBothWays) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"AMOUNT", R"("-12.50")", "01250d"},
      {"AMOUNT", R"({"hex":"404040"})", "404040"},
      {"CNT", "7", "f0f7"},
      {"BIG", R"("1")", "0000000000000001"},
      {"NAME-1", R"(" é")", "405140"},
      {"NAME-1", R"({"hex":"c10040"})", "c10040"},
      {"WIDE", R"("€")", "20ac0020"},
      {"RATE", R"("0.5")", "40800000"},
      {"HUNDREDS", "300", "f3"},
  };
  for (const auto& [key, value, hex] : cases) {
    EXPECT_EQ(assigned(fmt::format(R"({{"{}":{}}})", key, value)), hex);
    EXPECT_EQ(formats::parseJson(decoded(key, hex), ""), formats::parseJson(value, ""));
  }
  EXPECT_EQ(decoded("AMOUNT", "00000d"), R"("0.00")");
}

TEST_F(Values, KeysMayBeSpelledFreely) {
  EXPECT_EQ(assigned(R"({"amount in rec": 1.25e1})"), "01250c");
  EXPECT_EQ(assigned(R"j({"t (2)": "3", "$clock": 1, "OUTSIDE": "anything"})j"), "f3");
  EXPECT_EQ(assigned(R"({"CNT-X": "12", "CNT": 12})"), "f1f2f1f2");
}

TEST_F(Values, MistakesAreNamed) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"AMONT": 1})", "did you mean AMOUNT?"},
      {R"({"AMOUNT": 0.001})", "not a multiple of 0.01"},
      {R"({"AMOUNT": 1000})", "-999.99 to 999.99"},
      {R"({"AMOUNT": null})", "not a number"},
      {R"({"AMOUNT": {"hex": "00"}})", "with 6 digits"},
      {R"({"CNT": -1})", "0 to 99"},
      {R"({"NAME-1": "ABCD"})", "holds 3"},
      {R"({"NAME-1": "€"})", "code page 037"},
      {R"({"NAME-1": 1})", "not a string"},
      {R"({"REC": ""})", "is a group"},
      {R"({"T": 1})", "such as T(1)"},
      {R"({"CNT-X": "12", "CNT": 13})", "different values"},
  };
  for (const auto& [given, message] : cases) EXPECT_THAT(assigned(given), HasSubstr(message));
}

}  // namespace
}  // namespace cobeq::analysis
