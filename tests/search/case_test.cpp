#include <gmock/gmock.h>

#include "modelled.hpp"

namespace cobeq::search {
namespace {

constexpr const char* policyProgram = R"(IDENTIFICATION DIVISION.
PROGRAM-ID. MAIN.
DATA DIVISION.
LINKAGE SECTION.
01 REQUEST.
   05 AMOUNT PIC S9(3)V99 COMP-3.
   05 STATE-CD PIC XX.
   05 EFF-DATE.
      10 EFF-CCYY PIC 9(4).
      10 EFF-MM PIC 99.
      10 EFF-DD PIC 99.
   05 BIRTH-DATE PIC 9(8).
01 FEE PIC S9(5)V99.
PROCEDURE DIVISION USING REQUEST FEE.
    COMPUTE FEE = AMOUNT * 2
    IF STATE-CD = 'OH' ADD 1 TO FEE END-IF
    IF EFF-CCYY > 2030 AND EFF-MM > 6 AND EFF-DD > 15 ADD 2 TO FEE END-IF
    IF BIRTH-DATE < 19500101 ADD 4 TO FEE END-IF
    GOBACK.
)";

constexpr const char* lookUpProgram = R"(IDENTIFICATION DIVISION.
PROGRAM-ID. MAIN.
ENVIRONMENT DIVISION.
INPUT-OUTPUT SECTION.
FILE-CONTROL.
    SELECT ACCOUNTS ASSIGN TO ACCOUNTS ORGANIZATION INDEXED ACCESS RANDOM RECORD KEY AC-NO.
DATA DIVISION.
FILE SECTION.
FD ACCOUNTS.
01 ACCOUNT.
   05 AC-NO PIC X(6).
   05 AC-BAL PIC 9(5).
LINKAGE SECTION.
01 WANTED-NO PIC X(6).
01 BALANCE PIC 9(5).
PROCEDURE DIVISION USING WANTED-NO BALANCE.
    OPEN INPUT ACCOUNTS
    MOVE WANTED-NO TO AC-NO
    READ ACCOUNTS INVALID KEY MOVE 0 TO BALANCE NOT INVALID KEY MOVE AC-BAL TO BALANCE END-READ
    CLOSE ACCOUNTS
    GOBACK.
)";

class Cells : public testing::Test {
 protected:
  const Cell& cell(const std::string& key) const { return policy.cellOf(input, key); }
  std::string given(const std::string& key) {
    return formats::toJsonLine(*formats::find(policy.runner.givenOf(input), key));
  }

  Modelled policy{policyProgram};
  Case input = policy.caseOf(R"({"AMOUNT": "-12.34", "STATE-CD": "K", "EFF-CCYY": 2020,
                                 "EFF-MM": 2, "EFF-DD": 28, "BIRTH-DATE": 19991231})");
};

TEST_F(Cells, ANumberIsItsUnitsWithinItsPicture) {
  EXPECT_EQ(input.number(cell("AMOUNT")), -1234);
  EXPECT_FALSE(input.setNumber(cell("AMOUNT"), -1234));
  EXPECT_FALSE(input.setNumber(cell("AMOUNT"), 100000));
  EXPECT_TRUE(input.setNumber(cell("AMOUNT"), 99999));
  EXPECT_EQ(given("AMOUNT"), R"("999.99")");
  EXPECT_EQ(*formats::find(policy.runner.fixtureOf(input, Detail::Answer).expect, "FEE"),
            formats::text("1999.98"));
}

TEST_F(Cells, ATextMustFit) {
  EXPECT_EQ(input.text(cell("STATE-CD")), "K");
  EXPECT_EQ(input.number(cell("STATE-CD")), std::nullopt);
  EXPECT_FALSE(input.setText(cell("STATE-CD"), "OHIO"));
  EXPECT_TRUE(input.setText(cell("STATE-CD"), "OH"));
  EXPECT_EQ(given("STATE-CD"), R"("OH")");
}

TEST_F(Cells, ADateStepsThroughTheCalendar) {
  const Cell& born = cell("BIRTH-DATE");
  EXPECT_TRUE(input.setNumber(born, input.number(born).value_or(0) + 1));
  EXPECT_EQ(given("BIRTH-DATE"), "20000101");
}

TEST_F(Cells, ADateInPartsIsOneCell) {
  EXPECT_EQ(input.cells().size(), 4U);
  const Cell& date = cell("EFF-CCYY/MM/DD");
  EXPECT_EQ(date.kind, CellKind::Date);
  EXPECT_TRUE(input.setNumber(date, input.number(date).value_or(0) + 2));
  EXPECT_THAT((std::vector{given("EFF-CCYY"), given("EFF-MM"), given("EFF-DD")}),
              testing::ElementsAre("2020", "3", "1"));
}

TEST_F(Cells, ADayThatNoCalendarHasIsNoNumber) {
  EXPECT_TRUE(input.setText(cell("EFF-CCYY/MM/DD"), "20210229"));
  EXPECT_EQ(input.number(cell("EFF-CCYY/MM/DD")), std::nullopt);
}

TEST_F(Cells, ACopyChangesByItself) {
  Case copy = input;
  EXPECT_TRUE(copy.setNumber(cell("AMOUNT"), 1));
  EXPECT_EQ(given("AMOUNT"), R"("-12.34")");
}

TEST(LinkedKeys, ARecordKeepsTheKeyThatItIsAskedForBy) {
  Modelled lookUp(lookUpProgram);
  Case input = lookUp.caseOf(
      R"({"WANTED-NO": "123456", "$files": {"ACCOUNTS": [{"AC-NO": "123456", "AC-BAL": 77}]}})");
  EXPECT_TRUE(input.setNumber(lookUp.cellOf(input, "$files.ACCOUNTS[0].AC-BAL"), 78));
  EXPECT_FALSE(input.isUnsettled());
  EXPECT_TRUE(input.setText(lookUp.cellOf(input, "WANTED-NO"), "654321"));
  EXPECT_TRUE(input.isUnsettled());
  EXPECT_EQ(input.text(lookUp.cellOf(input, "$files.ACCOUNTS[0].AC-NO")), "654321");
  ASSERT_TRUE(lookUp.runner.run(input));
  EXPECT_EQ(*formats::find(lookUp.runner.fixtureOf(input, Detail::Answer).expect, "BALANCE"),
            formats::number(78));
}

}  // namespace
}  // namespace cobeq::search
