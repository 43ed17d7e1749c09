#include "seam_support.hpp"

namespace cobeq::analysis {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string stagedProgram = batchText(
    "SELECT M ASSIGN TO A ORGANIZATION INDEXED ACCESS DYNAMIC RECORD KEY K.\n"
    "SELECT V ASSIGN TO B. SELECT R ASSIGN TO C ORGANIZATION RELATIVE.",
    "FD M. 01 MR. 05 K PIC XX. 05 AMOUNT PIC S9(3)V99 COMP-3. 05 FILLER PIC XX.\n"
    "FD V RECORD VARYING FROM 1 TO 8 DEPENDING ON N. 01 VR PIC X(8). FD R. 01 RR PIC XX.",
    "EXEC SQL INCLUDE SQLCA END-EXEC. 01 N PIC S9(4) COMP. 01 IND PIC S9(4) COMP.\n"
    "01 NOTE-1. 49 NOTE-LEN PIC S9(4) COMP. 49 NOTE-TEXT PIC X(6).\n"
    "01 AREA-1. 05 RATE PIC 9V9. 05 IDLE PIC X. 05 BAND PIC X.",
    "OPEN I-O M INPUT V R. READ M. READ V. READ R. REWRITE MR.\n"
    "EXEC SQL SELECT A, B INTO :N :IND, :NOTE-1 FROM T END-EXEC.\n"
    "CALL 'ABSENT' USING AREA-1. DISPLAY RATE BAND. GOBACK.");

formats::Object objectOf(const std::string& json) {
  return *formats::parseJson(json, "test").as<formats::Object>();
}

/// The JSON that the staged bytes give back, or the error.
std::string restaged(const std::string& json) {
  static const Decision decision = decisionOf(stagedProgram, {.keepsState = false});
  const auto staged = stagedOf(decision, objectOf(json));
  if (const auto* error = std::get_if<FieldError>(&staged)) return error->message;
  formats::Object given;
  addStaged(decision, std::get<Staged>(staged), given);
  return formats::toJsonLine({given});
}

std::string lineOf(const std::string& json) { return formats::toJsonLine({objectOf(json)}); }

TEST(Staging, GivesBackWhatItTook) {
  const std::string json = R"x({
    "$files": {"M": [{"K": "A", "AMOUNT": "-1.50", "FILLER(6:2)": "X"},
                     {"K": "B", "AMOUNT": {"hex": "404040"}}],
               "V": ["AB ", "C"], "R": [{"$key": 4, "$text": "Z"}]},
    "$replies": {"READ M": [{"status": "00"}, {"status": "30"}],
                 "SQL SELECT T": [{"status": 0, "A": null, "B": "HI "}, {"status": -911}],
                 "CALL ABSENT": [{"arg1": {"BAND": "Q"}}]}})x";
  EXPECT_EQ(restaged(json), lineOf(json));
}

TEST(Staging, EncodesInTheDialectAndPutsKeysInOrder) {
  const Decision decision = decisionOf(stagedProgram);
  const Staged staged = std::get<Staged>(
      stagedOf(decision, objectOf(R"({"$files": {"m": [{"k": "1"}, {"K": "A", "AMOUNT": 2}]}})")));
  const std::vector<Buffer>& records = staged.files[program::FileId(0)];
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(records[0].bytes, std::string("\xC1\x40\x00\x20\x0C\x40\x40", 7));
  EXPECT_EQ(records[1].bytes, std::string("\xF1\x40\x00\x00\x0C\x40\x40", 7));
}

TEST(Staging, DropsRepliesThatSayNothingAndFieldsThatNothingReads) {
  EXPECT_EQ(restaged(R"({"$replies": {"SQL SELECT T": [{"status": 100}], "READ M": [{}],
                                      "CALL ABSENT": [{"arg1": {"IDLE": "X", "RATE": 1}}]}})"),
            lineOf(R"({"$files": {"M": [], "V": [], "R": []},
                       "$replies": {"CALL ABSENT": [{"arg1": {"RATE": "1.0"}}]}})"));
}

TEST(Staging, SaysWhatIsWrongAndWhere) {
  for (const auto& [json, message] : std::vector<std::pair<std::string, std::string>>{
           {R"({"$files": []})", "$files must be an object"},
           {R"({"$files": {"LEDGER": []}})", "unknown file LEDGER; use one of M, V, R"},
           {R"({"$files": {"M": [{"AMONT": 1}]}})",
            "M[0]: unknown field AMONT; did you mean AMOUNT?"},
           {R"({"$files": {"M": [{"AMOUNT": 1000}]}})", "$files.M[0].AMOUNT: 1000 is outside"},
           {R"({"$files": {"M": [{}, {"K": "B"}, {}]}})", "M[0] and $files.M[2] have the same K"},
           {R"({"$files": {"V": ["123456789"]}})", "9 bytes are more than the 8"},
           {R"({"$files": {"R": [{"$key": 0, "$text": ""}]}})", "$key is 0"},
           {R"({"$replies": {"SQL SELCT T": []}})", "did you mean SQL SELECT T?"},
           {R"({"$replies": {"READ M": [{"status": "XY"}]}})", "unknown status XY"},
           {R"({"$replies": {"SQL SELECT T": [{"COLUMN": 1}]}})", "unknown key COLUMN"},
           {R"({"$replies": {"SQL SELECT T": [{"B": null}]}})", "has no indicator"}}) {
    EXPECT_THAT(restaged(json), HasSubstr(message));
  }
}

TEST(Staging, LeavesOutAndListsWhatIsNotSet) {
  const Decision decision = decisionOf(stagedProgram);
  const Buffer record{std::string("\xC1\x40\x00\x20\x0C\x40\x40", 7),
                      {true, true, true, false, true, true, true}};
  const Observed observed{
      .changes = {{{}, program::FileId(0), program::EffectKind::Rewrite, record}}};
  formats::Object expect;
  std::vector<std::string> unset;
  addObserved(decision, observed, expect, unset);
  EXPECT_EQ(formats::toJsonLine({expect}),
            lineOf(R"({"$written": {"M": [{"$verb": "REWRITE", "K": "A"}]}, "$calls": [],
                       "$display": []})"));
  EXPECT_THAT(unset, ElementsAre("$written.M[0].AMOUNT"));
}

TEST(Staging, ConvertsOnlyCharactersToLatin1) {
  const Decision decision = decisionOf(stagedProgram);
  const formats::Object given =
      objectOf(R"({"$files": {"M": [{"K": {"hex": "C100"}, "AMOUNT": {"hex": "404040"}}]}})");
  EXPECT_EQ(
      formats::toJsonLine({withEffectsInLatin1(decision, given, storage::ibmDialect().codePage)}),
      lineOf(R"({"$files": {"M": [{"K": {"hex": "4100"}, "AMOUNT": {"hex": "404040"}}]}})"));
}

}  // namespace
}  // namespace cobeq::analysis
