// Layouts, first values, references and diagnostics. IBM's figures are worked out from its manuals.
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/dump.hpp"
#include "support.hpp"

namespace cobeq::program {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Extent {
  const char* data;
  const char* item;
  uint32_t ibmOffset, ibmSize, gnuOffset, gnuSize;
};

TEST(Layout, FollowsEachDialect) {
  const char* row = "01 R. 05 T OCCURS 2. 10 A PIC X. 10 B PIC S9(9) COMP SYNC. 10 C PIC X.";
  const char* group = "01 R. 05 G. 10 A PIC X. 05 H. 10 B PIC S9(9) COMP SYNC.";
  const std::vector<Extent> extents = {
      {"01 R. 05 A PIC X. 05 B PIC S9(18) COMP SYNC.", "R", 0, 12, 0, 16},
      {row, "C", 8, 1, 11, 1},
      {row, "T", 0, 12, 0, 12},
      {group, "G", 0, 4, 0, 1},
      {group, "H", 4, 4, 1, 7},
      {"01 R SYNC. 05 A PIC X. 05 B PIC S9(9) COMP.", "B", 4, 4, 1, 4},
      {"01 R. 05 A POINTER. 05 B PIC 99 COMP-5.", "B", 4, 2, 8, 1},
      {"01 R COMP-3. 05 A PIC S9(4). 05 B PIC 9(7).", "B", 3, 4, 3, 4},
      {"01 R SIGN LEADING SEPARATE. 05 A PIC 99. 05 B PIC S99.", "B", 2, 3, 2, 3},
      {"01 R. 05 A PIC X. 05 B PIC XX. 05 C PIC X(3). 66 D RENAMES B THRU C.", "D", 1, 5, 1, 5},
      {"01 R. 05 A. 10 B PIC X. 07 C PIC X. 05 D PIC X.", "A", 0, 2, 0, 2},
      {"78 N VALUE 2 * 3. 01 R. 05 A PIC X(N) OCCURS N. 05 B PIC X.", "B", 36, 1, 36, 1},
      {"01 R. 05 A PIC X. 05 B REDEFINES A PIC X(3). 05 C PIC X.", "C", 3, 1, 3, 1},
  };
  for (const Extent& extent : extents) {
    SCOPED_TRACE(std::string(extent.item) + " of " + extent.data);
    const Program ibm = build(programText(extent.data));
    const Program gnu = build(programText(extent.data), storage::gnuCobolDialect());
    EXPECT_EQ(itemOf(ibm, extent.item).offset, extent.ibmOffset);
    EXPECT_EQ(itemOf(ibm, extent.item).size, extent.ibmSize);
    EXPECT_EQ(itemOf(gnu, extent.item).offset, extent.gnuOffset);
    EXPECT_EQ(itemOf(gnu, extent.item).size, extent.gnuSize);
  }
}

TEST(Layout, AVariableGroupReceivesInFullOnlyAtTheEndOfItsRecord) {
  const std::string group = "01 R. 05 G. 10 N PIC 9. 10 T PIC X OCCURS 1 TO 4 DEPENDING N.";
  const auto isFull = [](const std::string& data) {
    const Program program = build(programText(data, "MOVE SPACE TO G."));
    return program.places[all<Move>(program).front().to.front()].shortenedBy.empty();
  };
  EXPECT_TRUE(isFull(group));
  EXPECT_TRUE(isFull(group + " 10 INSIDE PIC X."));
  EXPECT_FALSE(isFull(group + " 05 BEHIND PIC X."));
}

TEST(Layout, IsDumpedWithOffsets) {
  EXPECT_THAT(
      layoutText(build(programText("01 R. 05 A PIC X(4). 05 B PIC S9(5) COMP-3 OCCURS 2."))),
      HasSubstr("       4        3    05 B PIC S9(5) COMP-3 OCCURS 2\n"));
}

TEST(Values, AreInEbcdicUnderIbm) {
  const std::vector<std::pair<const char*, const char*>> values = {
      {"01 R PIC S999 VALUE -12.", "f0f1d2"},
      {"01 R PIC S999 VALUE ZERO.", "f0f0c0"},
      {"01 R PIC S9(4) COMP-3 VALUE +123.", "00123c"},
      {"01 R PIC X(3) JUSTIFIED VALUE 'A'.", "c14040"},
      {"01 R PIC 99 BLANK WHEN ZERO VALUE 0.", "f0f0"},
      {"01 R PIC N(2) VALUE 'A'.", "00410020"},
      {"01 R VALUE ALL 'AB'. 05 A PIC X. 05 B PIC XX.", "c1c2c1"},
      {"01 R. 05 T OCCURS 2. 10 A PIC X VALUE X'01'. 10 B PIC X VALUE HIGH-VALUE.", "01ff01ff"},
  };
  for (const auto& [data, hex] : values) {
    const Program program = build(programText(data));
    EXPECT_EQ(toHex(program.regions[itemOf(program, "R").region].initial), hex) << data;
  }
}

TEST(Values, SetOnlyTheirOwnBytes) {
  const Program program =
      build(programText("01 R. 05 T OCCURS 2. 10 A PIC X VALUE 'A'. 10 B PIC 9."));
  EXPECT_THAT(program.regions[itemOf(program, "R").region].isSet,
              ElementsAre(true, false, true, false));
}

TEST(Options, OverrideTheDialect) {
  const Program program =
      build("CBL TRUNC(BIN),AR(E),NUMPROC(PFD)\n" + programText("01 R PIC 99 COMP."));
  EXPECT_EQ(program.dialect().trunc, storage::Trunc::Bin);
  EXPECT_EQ(program.dialect().arith, storage::Arith::Extend);
  EXPECT_EQ(program.dialect().numproc, storage::Numproc::Pfd);
  EXPECT_TRUE(program.formats[itemOf(program, "R").format].fillsBytes);
}

TEST(Reference, IsFoundAndWritten) {
  const Program program =
      build(programText("01 CLAIM-IN. 05 AMOUNT PIC 99. 05 ROW OCCURS 3. 10 RATE PIC 99 OCCURS 5.\n"
                        "01 CLAIM-OUT. 05 AMOUNT PIC 99."));
  const auto rate = std::get<Reference>(findReference(program, " rate in row (2 5)"));
  EXPECT_EQ(rate.offset, 2 + 10 + 8);
  EXPECT_EQ(referenceText(program, rate.item, rate.subscripts), "RATE(2, 5)");
  const auto amount = std::get<Reference>(findReference(program, "Amount of Claim-Out"));
  EXPECT_EQ(referenceText(program, amount.item), "AMOUNT OF CLAIM-OUT");

  const std::vector<std::pair<const char*, const char*>> errors = {
      {"AMOUNT", "AMOUNT OF CLAIM-IN, AMOUNT OF CLAIM-OUT"},
      {"AMUONT", "Did you mean AMOUNT?"},
      {"RATE OF CLAIM-OUT", "Did you mean RATE?"},
      {"RATE(2)", "takes 2 subscripts"},
      {"RATE(4, 1)", "has no row 4"},
      {"RATE(1, -1)", "is not a data reference"},
      {"AMOUNT OF", "is not a data reference"},
      {"", "is not a data reference"},
  };
  for (const auto& [text, part] : errors) {
    const auto error = std::get<ReferenceError>(findReference(program, text));
    EXPECT_THAT(error.message + error.advice, HasSubstr(part)) << text;
  }
}

struct Fault {
  const char* data;
  const char* procedure;
  const char* message;
  const char* advice = "";
};

TEST(Diagnostics, ErrorsNameThePlaceAndTheWayOut) {
  const std::vector<Fault> faults = {
      {"01 TOTAL PIC 9.", "MOVE 1 TO TOTL.", "7:11: error: TOTL is not defined", "mean TOTAL?"},
      {"01 G. 05 A PIC 9. 01 H. 05 A PIC 9.", "MOVE 1 TO A.", "A is ambiguous", "A OF H"},
      {"01 G. 05 A PIC 9. 01 H PIC 9.", "MOVE 1 TO A OF H.", "A OF H is not defined"},
      {"", "PERFORM PRICE. PRIZE. EXIT.", "paragraph PRICE is not defined", "mean PRIZE?"},
      {"", "A SECTION. P. B SECTION. P. C SECTION. GO TO P.", "paragraph P is ambiguous"},
      {"", "OPEN INPUT F.", "the file F is not defined"},
      {"01 A PIC 9. 01 B REDEFINES C PIC 9.", "EXIT.", "C is not an earlier item"},
      {"01 A PIC 9. 05 B PIC 9.", "EXIT.", "A has a PICTURE, but also items"},
      {"01 A. 05 B.", "EXIT.", "B has neither a PICTURE nor items"},
      {"01 A PIC 9V9V9.", "EXIT.", "5:1: error: A: PICTURE 9V9V9"},
      {"88 A VALUE 1.", "EXIT.", "follows no item"},
      {"66 A RENAMES B.", "EXIT.", "A renames nothing"},
      {"01 A. 05 B PIC X OCCURS 999999999.", "EXIT.", "B takes more than the limit of 128 MiB"},
      {"01 A. 05 B OCCURS 99999. 10 C PIC X OCCURS 99999.", "EXIT.", "B takes more than"},
      {"01 A PIC X(99999999). 01 B PIC X(99999999). 01 C PIC X(99999999).", "EXIT.",
       "the program's storage takes more than the limit of 256 MiB"},
      {"01 A PIC 9.", "ENTRY 'E' USING A.", "A is not a record of the LINKAGE SECTION"},
  };
  for (const Fault& fault : faults) {
    std::string text = "no error";
    try {
      build(programText(fault.data, fault.procedure));
    } catch (const InputError& error) {
      text = error.what();
    }
    EXPECT_THAT(text, testing::AllOf(HasSubstr(fault.message), HasSubstr(fault.advice)));
  }
}

TEST(Diagnostics, WhatCompilersAcceptIsAWarning) {
  const std::vector<Fault> faults = {
      {"01 A. 05 B. 10 C PIC X. 07 D PIC X.", "EXIT.", "level 7 matches no earlier level"},
      {"05 A PIC X.", "EXIT.", "no level-01 entry"},
      {"01 A VALUE 'AB'.", "EXIT.", "has no PICTURE"},
      {"01 A PIC X. 01 B REDEFINES A PIC X VALUE 'B'.", "EXIT.", "VALUE under REDEFINES"},
      {"", "EXIT PERFORM.", "in no inline PERFORM"},
      {"01 A PIC X.", "ADD 1 TO A.", "A is not a number"},
  };
  for (const Fault& fault : faults) {
    const Program program = build(programText(fault.data, fault.procedure));
    ASSERT_EQ(program.warnings.size(), 1) << fault.message;
    EXPECT_THAT(program.warnings.front().message, HasSubstr(fault.message));
  }
}

TEST(Unsupported, SaysWhy) {
  const char* table = "01 G. 05 T PIC 9 OCCURS 3 ASCENDING KEY T INDEXED I. 01 N PIC 9.";
  const std::vector<Fault> faults = {
      {table, "MOVE 1 TO T.", "T needs 1 subscript but has 0"},
      {table, "SORT T ASCENDING.", "the order of rows with equal keys"},
      {table, "SEARCH ALL T WHEN N = 1 EXIT.", "must test keys of T"},
      {table, "SEARCH G WHEN N = 1 EXIT.", "G has no OCCURS clause"},
      {table, "IF N EXIT.", "N is not a condition"},
      {table, "IF N + 1 = 'A' EXIT.", "cannot be compared"},
      {table, "EVALUATE TRUE WHEN 1 THRU 2 EXIT.", "does not suit its subject"},
      {table, "COMPUTE N ROUNDED MODE NEAREST-EVEN = 1.", "ROUNDED MODE NEAREST-EVEN"},
      {table, "SET N TO TRUE.", "N is not a condition name"},
      {table, "MOVE WHEN-COMPILED TO G.", "special register WHEN-COMPILED"},
      {table, "XML GENERATE G FROM N.", "XML GENERATE is not modelled"},
      {"01 P POINTER. 01 A PIC X(4).", "MOVE P TO A.", "P cannot be moved to A"},
      {"01 P POINTER.", "SET P UP BY 1.", "arithmetic on a pointer"},
      {"01 G. 05 A PIC 99 COMP-X. 05 B PIC X.", "MOVE SPACE TO B G.", "USAGE COMP-X"},
      {"01 A PIC 9 COMP-3 VALUE 'A'.", "DISPLAY A.", "not of its item's category"},
      {"01 A PIC X.", "MOVE '€' TO A.", "not in code page 037"},
      {"01 G. 05 A PIC X VALUE '€'.", "DISPLAY G.", "not in code page 037"},
      {"01 N PIC 9. 01 G. 05 T OCCURS 2. 10 U PIC X OCCURS 1 TO 2 DEPENDING N.", "DISPLAY G.",
       "inside another table"},
      {"", "P. GO TO.", "before any ALTER"},
  };
  for (const Fault& fault : faults) {
    const auto stops = all<Unsupported>(build(programText(fault.data, fault.procedure)));
    ASSERT_EQ(stops.size(), 1) << fault.procedure;
    EXPECT_THAT(stops.front().reason, HasSubstr(fault.message));
    EXPECT_THAT(stops.front().missingCopybooks, IsEmpty());
  }
}

TEST(MissingCopybook, CostsOnlyWhatNeedsIt) {
  const std::string data =
      "01 WHOLE. 05 W1 PIC X.\n"
      "01 OPEN-GROUP. 05 FIRST-PART PIC X. COPY GONE. 05 LAST-PART PIC X.\n"
      "01 SEEN. 05 S1 PIC X. COPY GONE. 05 S2 PIC X.\n"
      "01 VIEW REDEFINES SEEN. 05 V1 PIC X. 05 V2 PIC X.\n"
      "01 EMPTY. COPY GONE.";
  for (const char* name : {"WHOLE", "FIRST-PART", "LAST-PART", "S1", "V1"}) {
    EXPECT_THAT(all<Unsupported>(build(programText(data, std::string("MOVE 'A' TO ") + name))),
                IsEmpty())
        << name;
  }
  for (const char* name : {"OPEN-GROUP", "S2", "V2", "VIEW", "EMPTY", "UNDECLARED"}) {
    const auto stops =
        all<Unsupported>(build(programText(data, std::string("MOVE 'A' TO ") + name)));
    ASSERT_EQ(stops.size(), 1) << name;
    EXPECT_THAT(stops.front().missingCopybooks, testing::ElementsAre("GONE"));
    EXPECT_THAT(stops.front().reason, HasSubstr("copybook GONE was not found"));
  }
}

TEST(MissingCopybook, LeavesBothArmsOfItsCondition) {
  const Program program =
      build(programText("COPY GONE. 01 A PIC X.", "IF A = 'X' OR GONE-FLAG EXIT."));
  ASSERT_EQ(all<Unsupported>(program).size(), 1);
  EXPECT_THAT(all<Unsupported>(program).front().alternatives,
              ElementsAre(program.arms[ArmId(0)].enter, program.arms[ArmId(1)].enter));
}

}  // namespace
}  // namespace cobeq::program
