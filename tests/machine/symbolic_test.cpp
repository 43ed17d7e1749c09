// One semantics: a symbolic run is a concrete run, and its terms foretell the runs on other inputs
// that go the same way.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <string>

#include "analysis/support.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/answer.hpp"
#include "solver/support.hpp"

namespace cobeq::machine {
namespace {

using solver::Values;

/// The statements read what they need of the record's first items, and write its last.
constexpr const char* record = R"(01 REC.
05 ZONED PIC S9(3)V99. 05 PACKED PIC S9(3)V9 COMP-3. 05 WORD PIC S9(4) COMP. 05 WHOLE PIC 9(4).
05 SMALL PIC 9. 05 LEAD PIC S99 SIGN LEADING SEPARATE. 05 DAY-1 PIC 9(8).
05 TEXT-1 PIC X(5). 05 TEXT-2 PIC X(3). 05 LETTER PIC X. 05 DIGITS PIC X(3).
05 WIDE PIC S9(9)V9(4) COMP-3. 05 NARROW PIC S99V9. 05 PLAIN PIC 9(3). 05 HALF PIC S9(4) COMP-5.
05 OUT-1 PIC X(10). 05 OUT-2 PIC X(2). 05 OUT-3 PIC X(6) JUSTIFIED RIGHT.)";

constexpr const char* working = R"(
01 EDITED PIC -ZZ9.99. 01 SLASHED PIC XX/XXBX. 01 N PIC 99. 01 M PIC 99.
01 NUMBER-1 PIC 9(6). 01 PARTS REDEFINES NUMBER-1. 05 FRONT PIC 99. 05 MIDDLE PIC XX.
05 BACK PIC 9V9.
01 SIGNED-1 PIC S9(3). 01 SIGNED-BYTES REDEFINES SIGNED-1 PIC X(3).
01 PACKED-1 PIC S9(3) COMP-3. 01 PACKED-BYTES REDEFINES PACKED-1 PIC XX.
01 WORD-1 PIC S9(4) COMP. 01 WORD-BYTES REDEFINES WORD-1 PIC XX.
01 RATES VALUE '105230999'. 05 RATE PIC 9V99 OCCURS 3 INDEXED BY RX.
01 KIND PIC X. 88 EARLY VALUE 'A' THRU 'B' '1'.)";

struct Operation {
  const char* name;
  const char* statements;
  bool hasSpaces = false;  ///< Unsigned zoned inputs may hold spaces.
};

constexpr std::array cases{
    Operation{"MoveNumbers", "MOVE ZONED TO WIDE NARROW MOVE PACKED TO PLAIN MOVE WORD TO HALF"},
    Operation{"MoveSigns", "MOVE LEAD TO PLAIN WIDE MOVE WORD TO NARROW"},
    Operation{"MoveText", "MOVE TEXT-1 TO OUT-1 OUT-2 OUT-3"},
    Operation{"MoveNumberToText", "MOVE WHOLE TO OUT-1 OUT-2 MOVE WORD TO OUT-3"},
    Operation{"MoveTextToNumber", "MOVE DIGITS TO PLAIN WIDE NARROW"},
    Operation{"MoveEdited", "MOVE ZONED TO EDITED MOVE EDITED TO OUT-1 WIDE"},
    Operation{"MoveEditedText", "MOVE TEXT-1 TO SLASHED MOVE SLASHED TO OUT-1"},
    Operation{"ViewOfDigits",
              "MOVE WHOLE TO NUMBER-1 MOVE MIDDLE TO OUT-2 COMPUTE WIDE = BACK + 1"},
    Operation{
        "ViewOfParts",
        "MOVE SMALL TO FRONT MOVE DIGITS TO MIDDLE MOVE 1.5 TO BACK COMPUTE WIDE = NUMBER-1 * 2"},
    Operation{"ViewOfSign", "MOVE LEAD TO SIGNED-1 MOVE SIGNED-BYTES TO OUT-1"},
    Operation{"ViewOfPacked", "MOVE LEAD TO PACKED-1 MOVE PACKED-BYTES TO OUT-2"},
    Operation{"ViewOfBinary", "MOVE TEXT-2 TO WORD-BYTES MOVE WORD-1 TO WIDE"},
    Operation{"ViewOfBinaryBytes", "MOVE WORD TO WORD-1 MOVE WORD-BYTES TO OUT-2"},
    Operation{"Slice",
              "COMPUTE N = SMALL / 3 + 1 MOVE TEXT-1(N:2) TO OUT-2 MOVE WHOLE(2:2) TO PLAIN"},
    Operation{"Subscript", "COMPUTE N = SMALL / 4 + 1 COMPUTE WIDE = RATE(N) * ZONED"},
    Operation{"Add",
              "ADD ZONED PACKED GIVING WIDE NARROW ROUNDED SUBTRACT WORD FROM 7 GIVING PLAIN"},
    Operation{"Multiply", "MULTIPLY ZONED BY PACKED GIVING WIDE NARROW ROUNDED PLAIN ROUNDED"},
    Operation{"Divide", "DIVIDE ZONED BY LEAD GIVING NARROW ROUNDED REMAINDER WIDE"},
    Operation{"InnerQuotient", "COMPUTE WIDE ROUNDED = ZONED / 7 * PACKED - WORD / (SMALL + 1)"},
    Operation{"ZeroDivisor", "MOVE 5 TO WIDE COMPUTE WIDE = ZONED / SMALL"},
    Operation{"SizeError",
              "MOVE 1 TO NARROW COMPUTE NARROW ROUNDED = ZONED / SMALL "
              "ON SIZE ERROR MOVE WORD TO WIDE NOT ON SIZE ERROR MOVE PACKED TO WIDE END-COMPUTE"},
    Operation{"BinaryOverflow", "COMPUTE HALF = WORD * LEAD"},
    Operation{"Power", "COMPUTE WIDE = LEAD ** 2 + (SMALL + 1) ** 0.5"},
    Operation{
        "CompareNumbers",
        "IF ZONED > PACKED OR WORD + 1 <= LEAD MOVE ZONED TO WIDE ELSE MOVE WORD TO WIDE END-IF"},
    Operation{"CompareText",
              "IF TEXT-1 < TEXT-2 OR LETTER = 'A' MOVE TEXT-1 TO OUT-1 ELSE MOVE TEXT-2 TO OUT-1"},
    Operation{"CompareMixed", "IF WHOLE > TEXT-2 MOVE WHOLE TO WIDE ELSE MOVE TEXT-2 TO OUT-1"},
    Operation{"Classes",
              "MOVE LETTER TO KIND EVALUATE TRUE WHEN EARLY MOVE WORD TO WIDE "
              "WHEN TEXT-2 NUMERIC MOVE TEXT-2 TO WIDE WHEN TEXT-2 ALPHABETIC MOVE TEXT-2 TO OUT-1 "
              "WHEN LEAD NEGATIVE MOVE LEAD TO WIDE END-EVALUATE"},
    Operation{"Spaces", "MOVE WHOLE(1:4) TO OUT-1 IF WHOLE NUMERIC ADD 1 WHOLE GIVING WIDE", true},
    Operation{"Loop", "MOVE 0 TO WIDE PERFORM SMALL TIMES ADD ZONED TO WIDE END-PERFORM"},
    Operation{"Search",
              "SET RX TO 1 SEARCH RATE AT END MOVE WORD TO WIDE "
              "WHEN RATE(RX) > PACKED ADD RATE(RX) PACKED GIVING WIDE END-SEARCH"},
    Operation{
        "String",
        "MOVE 2 TO N MOVE ALL '*' TO OUT-1 STRING TEXT-1 DELIMITED LETTER TEXT-2 DELIMITED ' ' "
        "WHOLE DELIMITED SIZE INTO OUT-1 POINTER N ON OVERFLOW MOVE 1 TO WIDE END-STRING "
        "MOVE N TO PLAIN"},
    Operation{"Unstring",
              "MOVE 0 TO PLAIN UNSTRING TEXT-1 DELIMITED ALL ' ' OR LETTER "
              "INTO OUT-2 COUNT HALF OUT-1 DELIMITER OUT-3 TALLYING PLAIN"},
    Operation{"InspectTallying",
              "MOVE 0 TO PLAIN HALF INSPECT TEXT-1 TALLYING PLAIN FOR LEADING ' ' "
              "HALF FOR ALL LETTER BEFORE '1' ADD SMALL TO PLAIN"},
    Operation{"InspectCharacters",
              "MOVE SMALL TO PLAIN INSPECT TEXT-1 TALLYING PLAIN FOR CHARACTERS AFTER LETTER"},
    Operation{"InspectReplacing",
              "MOVE TEXT-1 TO OUT-1 INSPECT OUT-1 REPLACING FIRST 'A' BY LETTER ALL 'B1' BY '--'"},
    Operation{"InspectConverting", "MOVE TEXT-1 TO OUT-1 INSPECT OUT-1 CONVERTING 'AB1' TO TEXT-2"},
    Operation{"Extremes",
              "COMPUTE WIDE = FUNCTION MAX(ZONED PACKED) - FUNCTION MIN(WORD LEAD 3) "
              "+ FUNCTION ABS(PACKED) + FUNCTION SUM(SMALL ZONED)"},
    Operation{"Modulus", "COMPUTE WIDE = FUNCTION MOD(WORD, 7)"},
    Operation{"Remainder", "COMPUTE WIDE = FUNCTION REM(WORD, LEAD)"},
    Operation{"Integer", "COMPUTE WIDE = FUNCTION INTEGER(ZONED)"},
    Operation{"IntegerPart", "COMPUTE WIDE = FUNCTION INTEGER-PART(ZONED)"},
    Operation{"Root", "COMPUTE WIDE = FUNCTION SQRT(WHOLE)"},
    Operation{"Dates",
              "COMPUTE WIDE = FUNCTION DATE-OF-INTEGER(FUNCTION INTEGER-OF-DATE(DAY-1) + WORD)"},
    Operation{"Case",
              "MOVE FUNCTION UPPER-CASE(TEXT-1) TO OUT-1 MOVE FUNCTION REVERSE(TEXT-2) TO OUT-2 "
              "MOVE FUNCTION LOWER-CASE(TEXT-1) TO OUT-3"},
    Operation{"Trim", "MOVE FUNCTION TRIM(TEXT-1) TO OUT-1 COMPUTE PLAIN = FUNCTION ORD(LETTER)"},
    Operation{"Numval",
              "STRING '-' DIGITS '.' SMALL '    ' DELIMITED SIZE INTO OUT-1 "
              "COMPUTE WIDE = FUNCTION NUMVAL(OUT-1)"},
};

/// What the terms of a run rest on.
struct Recorder : Observer {
  bool tested(const Tested& test) override {
    const Tracked truth = test.truth.isTrue() ? test.truth : negation(test.truth);
    if (truth.isSymbolic()) truths.push_back(truth.term);
    return test.truth.isTrue();
  }
  void assumed(program::InstructionId /*at*/, Assumption /*kind*/, const Tracked& truth) override {
    truths.push_back(truth.term);
  }

  std::vector<solver::TermId> truths;
};

class Comparison {
 public:
  Comparison(const Operation& tried, const storage::Dialect& dialect)
      : decision_(decisionOf(tried, dialect)),
        program_(*decision_.program),
        symbolic_(decision_),
        concrete_(decision_) {
    for (const analysis::Field& field : decision_.interface.inputs) {
      if (!field.isKept) declare(field, tried.hasSpaces);
    }
  }

  /// Returns how many other inputs went the same way, and gave other outputs.
  int fromAnyInput() {
    Values start;
    for (const Choice& choice : choices_) start.push_back(draw(choice));
    solver::Terms terms;
    Recorder recorder;
    load(symbolic_, &terms, start);
    const Ending ending = symbolic_.run({.observer = &recorder}).ending;
    EXPECT_NE(ending, Ending::Unsupported) << symbolic_.outcome().reason;
    load(concrete_, nullptr, start);
    EXPECT_EQ(concrete_.run().ending, ending);
    EXPECT_TRUE(concrete_.outcome().notes == symbolic_.outcome().notes);
    for (const analysis::Field& field : decision_.interface.outputs)
      EXPECT_EQ(symbolic_.bytesOf(field), concrete_.bytesOf(field)) << field.key;
    if (ending != Ending::Finished) return 0;

    int others = 0;
    for (int round = 0; round < 25 && !testing::Test::HasFailure(); ++round) {
      Values other = start;
      for (int changes = 0; changes <= round % 3; ++changes) {
        const size_t at = dice_.below(other.size());
        other[at] = draw(choices_[at]);
      }
      solver::Evaluation evaluation(terms, other);
      const auto breaks = [&](solver::TermId truth) { return evaluation[truth].isZero(); };
      if (std::ranges::any_of(recorder.truths, breaks)) continue;
      load(concrete_, nullptr, other);
      concrete_.run();
      EXPECT_EQ(firstDifference(evaluation), "")
          << "terms from " << describe(start) << "under " << describe(other);
      others += concrete_.digest() != symbolic_.digest() ? 1 : 0;
    }
    return others;
  }

 private:
  /// The values that a variable is drawn from: a list, or else all of its range.
  struct Choice {
    solver::Variable variable;
    Values list;
  };

  static analysis::Decision decisionOf(const Operation& tried, const storage::Dialect& dialect) {
    const std::string text =
        analysis::programText(working, record, std::string(tried.statements) + ".\nGOBACK.");
    Diagnostics warnings;
    return analysis::analyse(analysis::build(text, dialect), {}, warnings);
  }

  void declare(const analysis::Field& field, bool hasSpaces) {
    const storage::Format& format = program_.formats[field.format];
    if (format.isNumeric()) {
      const storage::UnitRange range = storage::pictureRange(format);
      const Values dates{20231231, 20240228, 20240229, 20240301, 20230229, 19991130};
      choices_.push_back(
          {{.low = range.low, .high = range.high}, field.key == "DAY-1" ? dates : Values()});
      choices_.push_back({{.low = hasSpaces ? 0 : 1, .high = 1}});
      return;
    }
    Values bytes;
    for (const char character : std::string(field.key == "DIGITS" ? "00159" : "  AABz119"))
      bytes.push_back(program_.dialect().codePage.of(character));
    choices_.insert(choices_.end(), field.size, {{.high = 255}, bytes});
  }

  /// Numbers of every length are as likely, so that some fit where they are stored.
  int64_t draw(const Choice& choice) {
    if (!choice.list.empty()) return dice_.among(choice.list);
    const solver::Variable& variable = choice.variable;
    const Integer& reach =
        Integer::powerOfTen(static_cast<int>(dice_.between(0, variable.high.digitCount())));
    return dice_.between(std::max(variable.low, -reach).toInt64(),
                         std::min(variable.high, reach).toInt64());
  }

  void load(Machine& machine, solver::Terms* terms, const Values& values) const {
    machine.reset(terms);
    std::vector<Tracked> all(values.begin(), values.end());
    for (size_t at = 0; terms != nullptr && at < all.size(); ++at) {
      const solver::Variable& variable = choices_[at].variable;
      const solver::TermId term = terms->variable(variable, values[at]);
      if (variable.low != variable.high) all[at] = {*terms, term};
    }
    size_t next = 0;
    for (const analysis::Field& field : decision_.interface.inputs) {
      if (field.isKept) continue;
      const storage::Format& format = program_.formats[field.format];
      if (format.isNumeric()) {
        machine.putNumber(field.region, field.offset, format, all[next], all[next + 1]);
        next += 2;
        continue;
      }
      for (uint32_t at = 0; at < field.size; ++at)
        machine.putByte(field.region, field.offset + at, all[next++]);
    }
  }

  /// Between the symbolic run's terms and the last concrete run.
  std::string firstDifference(solver::Evaluation& evaluation) {
    if (concrete_.outcome().ending != Ending::Finished) return "the run does not finish";
    for (const analysis::Field& field : decision_.interface.outputs) {
      const std::vector<Tracked> terms = symbolic_.valuesOf(field);
      const std::vector<Tracked> values = concrete_.valuesOf(field);
      for (size_t at = 0; at < terms.size(); ++at) {
        const Integer value = terms[at].isSymbolic() ? evaluation[terms[at].term] : terms[at].value;
        if (value != values[at].value)
          return field.key + " is " + values[at].value.toString() + ", not " + value.toString();
      }
    }
    return "";
  }

  std::string describe(const Values& values) const {
    Machine machine(decision_);
    load(machine, nullptr, values);
    formats::Object given;
    for (const analysis::Field& field : decision_.interface.inputs)
      given.emplace_back(field.key, analysis::decode(program_, field, machine.bytesOf(field)));
    return formats::toJsonLine({std::move(given)}) + " ";
  }

  analysis::Decision decision_;
  const program::Program& program_;
  Machine symbolic_;
  Machine concrete_;
  std::vector<Choice> choices_;
  solver::Dice dice_{1};
};

class OneSemantics : public testing::TestWithParam<size_t> {};

TEST_P(OneSemantics, TermsForetellOtherRuns) {
  for (const bool isIbm : {true, false}) {
    SCOPED_TRACE(isIbm ? "ibm" : "gnucobol");
    Comparison comparison(cases[GetParam()],
                          isIbm ? storage::ibmDialect() : storage::gnuCobolDialect());
    int others = 0;
    for (int round = 0; round < 60; ++round) {
      others += comparison.fromAnyInput();
      if (HasFailure()) return;
    }
    // Terms that hold for their own input alone would pass, and be of no use.
    EXPECT_GE(others, 20);
  }
}

INSTANTIATE_TEST_SUITE_P(Operations, OneSemantics, testing::Range<size_t>(0, cases.size()),
                         [](const auto& tried) { return cases[tried.param].name; });

}  // namespace
}  // namespace cobeq::machine
