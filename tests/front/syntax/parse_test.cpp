#include "cobeq/front/syntax/parse.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <thread>

#include "cobeq/base/text.hpp"

namespace cobeq::syntax {
namespace {

using testing::HasSubstr;
using Case = std::pair<std::string, std::string>;

constexpr const char* start = "ID DIVISION. PROGRAM-ID. P.\n";

struct Parsed {
  explicit Parsed(const std::string& text) {
    try {
      file = parseText(sources, "p.cbl", text);
      for (const Diagnostic& warning : file.warnings) messages += render(warning);
    } catch (const InputError& error) {
      messages = error.what();
    }
  }

  const Program& program() const { return file.programs.at(0); }
  const Statement& statement() const {
    return program().paragraphs.at(0).sentences.at(0).statements.at(0);
  }
  template <class Kind>
  const Kind& action() const {
    return std::get<Kind>(statement().action);
  }

  source::Sources sources;
  SourceFile file;
  std::string messages;
};

std::string procedure(const std::string& text) { return start + ("PROCEDURE DIVISION.\n" + text); }
std::string data(const std::string& text) {
  return start + ("DATA DIVISION. WORKING-STORAGE SECTION.\n" + text) + "\nPROCEDURE DIVISION.";
}

std::string repeated(std::string_view text, size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string show(const Expr& expr) {
  std::vector<std::string> parts;
  parts.reserve(expr.operands.size());
  for (const Expr& operand : expr.operands) parts.push_back(show(operand));
  if (expr.kind >= ExprKind::Negate && expr.kind <= ExprKind::Power) {
    const int index = static_cast<int>(expr.kind) - static_cast<int>(ExprKind::Negate);
    return fmt::format("({} {})", "~+-*/^"[index], join(parts, " "));
  }
  std::string text = expr.kind == ExprKind::EveryRow ? "ALL" : expr.text;
  for (const std::string& qualifier : expr.qualifiers) text += "@" + qualifier;
  if (!parts.empty()) text += "[" + join(parts, ",") + "]";
  for (const Expr& bound : expr.slice) text += ":" + show(bound);
  return text;
}

std::string show(const std::optional<Expr>& expr) { return expr ? show(*expr) : "_"; }

std::string show(const Condition& condition) {
  constexpr const char* relations[] = {"=", "<>", "<", "<=", ">", ">="};
  std::vector<std::string> parts;
  parts.reserve(condition.parts.size());
  for (const Condition& part : condition.parts) parts.push_back(show(part));
  switch (condition.kind) {
    case ConditionKind::Operand:
      return show(condition.object);
    case ConditionKind::Compare:
      return show(condition.subject) + relations[static_cast<int>(condition.relation)] +
             show(condition.object);
    case ConditionKind::Not:
      return "not(" + parts[0] + ")";
    case ConditionKind::And:
      return "and(" + join(parts, " ") + ")";
    case ConditionKind::Or:
      return "or(" + join(parts, " ") + ")";
    default:
      return show(condition.subject) + (condition.negated ? "!" : "?") + condition.word;
  }
}

/// Each statement's verb, with its blocks in braces.
std::string outline(const std::vector<Statement>& statements) {
  std::vector<std::string> parts;
  for (const Statement& statement : statements) {
    parts.push_back(statement.verb);
    for (const Block* block : blocksOf(statement)) {
      parts.back() += "{" + outline(block->statements) + "}";
    }
  }
  return join(parts, " ");
}

TEST(Parse, GroupsExpressionsAsTheStandardDoes) {
  const Case cases[] = {
      {"A + B * C - D", "(- (+ A (* B C)) D)"},
      {"2 ** 3 ** 2", "(^ (^ 2 3) 2)"},
      {"- A ** 2 / (B - -1)", "(/ (^ (~ A) 2) (- B -1))"},
      {"T OF R IN S (I + 1 J) (K:2)", "T@R@S[(+ I 1),J]:K:2"},
      {"FUNCTION MAX(A, - B, (C + 1), T(ALL))", "MAX[A,(~ B),(+ C 1),T[ALL]]"},
      {"FUNCTION TRIM(A LEADING)(2:)", "TRIM-LEADING[A]:2"},
      {"(FUNCTION LENGTH(A))", "LENGTH[A]"},
  };
  source::Sources sources;
  SourceFile file;
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(show(parseExpression(sources, file, "given", text)), expected);
  }
  EXPECT_EQ(cicsNumber(parseExpression(sources, file, "given", "DFHRESP(NOTFND)")), 13);
  EXPECT_EQ(cicsNumber(parseExpression(sources, file, "given", "DFHVALUE(OPEN)")), 18);
  EXPECT_EQ(cicsNumber(parseExpression(sources, file, "given", "DFHVALUE(ODD)")), std::nullopt);
  EXPECT_THROW(parseExpression(sources, file, "given", " "), InputError);
  EXPECT_THROW(parseExpression(sources, file, "given", "A +"), InputError);
}

TEST(Parse, LeavesConditionsUnresolved) {
  const Case cases[] = {
      {"A = 1 OR 2 AND FLAG", "or(A=1 and(2 FLAG))"},
      {"NOT A = 1 OR 2", "or(not(A=1) 2)"},
      {"A > B AND NOT < C OR NOT D", "or(and(A>B _>=C) not(D))"},
      {"A IS NOT GREATER THAN OR EQUAL TO B", "A<B"},
      {"A NOT = (1 OR 2)", "or(A<>1 2)"},
      {"A (> 1 AND < 5)", "and(A>1 _<5)"},
      {"((A + 1) * 2 > B) AND (FLAG (I))", "and((* (+ A 1) 2)>B FLAG[I])"},
      {"A NOT NUMERIC OR (B HEXADECIMAL) OR C IS ZEROS", "or(A!NUMERIC B?HEXADECIMAL C?ZERO)"},
  };
  source::Sources sources;
  SourceFile file;
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(show(parseCondition(sources, file, "given", text)), expected);
  }
}

TEST(Parse, GivesEachArmToTheNearestOpenStatement) {
  const Case cases[] = {
      {"IF A IF B EXIT ELSE GOBACK ELSE CONTINUE. EXIT", "IF{IF{EXIT}{GOBACK}}{CONTINUE} EXIT"},
      {"IF A IF B EXIT END-IF ELSE NEXT SENTENCE", "IF{IF{EXIT}}{NEXT SENTENCE}"},
      {"EVALUATE A WHEN 1 WHEN 2 IF B GOBACK WHEN OTHER GO X END-EVALUATE STOP RUN",
       "EVALUATE{IF{GOBACK}}{GO TO} STOP RUN"},
      {"EVALUATE A WHEN 1 SEARCH ALL T END GOBACK WHEN K = 1 EXIT WHEN 2 CONTINUE",
       "EVALUATE{SEARCH{GOBACK}{EXIT}}{CONTINUE}"},
      {"READ F AT END ADD 1 TO N NOT AT END ADD 1 TO M SIZE ERROR GOBACK END-READ EXIT",
       "READ{ADD}{ADD{GOBACK}} EXIT"},
      {"PERFORM N (1) TIMES PERFORM P 2 TIMES EXIT PERFORM CYCLE END-PERFORM PERFORM P THRU Q",
       "PERFORM{PERFORM EXIT PERFORM} PERFORM"},
      {"CALL 'X' ON EXCEPTION DISPLAY 1 NOT ON EXCEPTION DISPLAY 2", "CALL{DISPLAY}{DISPLAY}"},
      {"JSON GENERATE A FROM B SUPPRESS C WHEN ZERO EXCEPTION GOBACK END-JSON EXIT",
       "JSON GENERATE{GOBACK} EXIT"},
      {"IF A EXEC CICS READ FILE('F') END-EXEC ELSE DISPLAY 1 AT 0101", "IF{EXEC CICS}{DISPLAY}"},
  };
  source::Sources sources;
  SourceFile file;
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(outline(parseStatements(sources, file, "given", text)), expected);
  }
}

TEST(Parse, KeepsTokenRanges) {
  const Parsed parsed(procedure("IF A THEN IF B = 1 OR 2 EXIT ELSE EXIT ELSE GOBACK END-IF."));
  const auto blocks = blocksOf(parsed.statement());
  EXPECT_EQ(parsed.file.textOf(blocks.at(0)->header), "IF A THEN");
  EXPECT_EQ(parsed.file.textOf(blocks.at(0)->body), "IF B = 1 OR 2 EXIT ELSE EXIT");
  EXPECT_EQ(parsed.file.textOf(blocks.at(1)->body), "GOBACK");
  const auto& inner = std::get<If>(blocks.at(0)->statements.at(0).action);
  EXPECT_EQ(parsed.file.textOf(inner.condition.tokens), "B = 1 OR 2");
  EXPECT_EQ(parsed.file.textOf(inner.condition.parts.at(0).tokens), "B = 1");
  EXPECT_TRUE(parsed.statement().terminated);
  EXPECT_FALSE(blocks.at(0)->statements.at(0).terminated);
  EXPECT_THAT(expandedText(parsed.sources, parsed.file), HasSubstr("*> p.cbl:1\nID DIVISION."));
}

TEST(Parse, TakesStatementsApart) {
  const Parsed divide(procedure("DIVIDE A BY 3 GIVING B ROUNDED REMAINDER C."));
  const auto& arithmetic = divide.action<Arithmetic>();
  EXPECT_EQ(arithmetic.verb, ArithmeticVerb::DivideBy);
  EXPECT_EQ(show(arithmetic.other) + show(arithmetic.remainder), "3C");
  EXPECT_TRUE(arithmetic.giving && arithmetic.receivers.at(0).rounded);

  const Parsed inspect(procedure(
      "INSPECT S TALLYING M FOR ALL 'A' 'B' AFTER 'C' N FOR CHARACTERS REPLACING FIRST X BY Y."));
  std::string phrases;
  for (const InspectPhrase& phrase : inspect.action<Inspect>().tallying) {
    phrases += show(phrase.counter) + show(phrase.pattern) + show(phrase.after) + " ";
  }
  EXPECT_EQ(phrases, "MA_ MBC N__ ");
  EXPECT_EQ(inspect.action<Inspect>().replacing.at(0).mode, InspectMode::First);

  const Parsed call(procedure("CALL P USING A BY CONTENT B C OMITTED."));
  std::vector<Passing> passing;
  for (const Argument& argument : call.action<Call>().arguments)
    passing.push_back(argument.passing);
  EXPECT_EQ(passing, (std::vector{Passing::Reference, Passing::Content, Passing::Content,
                                  Passing::Omitted}));

  const Parsed string(procedure("STRING A B DELIMITED BY ',' C DELIMITED SIZE INTO D."));
  EXPECT_EQ(string.action<String>().sources.at(0).texts.size(), 2);
  EXPECT_EQ(show(string.action<String>().sources.at(1).delimiter), "_");

  const Parsed evaluate(procedure("EVALUATE A ALSO TRUE WHEN NOT 1 THRU 5 ALSO B > 2 EXIT."));
  const auto& objects = evaluate.action<Evaluate>().whens.at(0).choices.at(0).objects;
  EXPECT_TRUE(objects.at(0).negated);
  EXPECT_EQ(show(objects.at(0).value) + show(objects.at(0).through), "15");
  EXPECT_EQ(objects.at(1).kind, SelectionKind::Condition);
}

TEST(Parse, FindsTheDataThatExecBlocksName) {
  const Parsed sql(procedure("EXEC SQL SELECT A, B INTO :R.A:I, :B FROM T WHERE K = :K END-EXEC."));
  std::string variables;
  for (const HostVariable& variable : sql.action<Exec>().hostVariables) {
    variables += show(variable.item) + show(variable.indicator) + (variable.output ? "< " : "> ");
  }
  EXPECT_EQ(variables, "A@RI< B_< K_> ");

  const Parsed cics(procedure("EXEC CICS LINK PROGRAM('X') COMMAREA(T(I,J)) NOHANDLE END-EXEC."));
  std::string options;
  for (const ExecOption& option : cics.action<Exec>().options) {
    options += option.name + "=" + show(option.argument) + " ";
  }
  EXPECT_EQ(options, "LINK=_ PROGRAM=X COMMAREA=T[I,J] NOHANDLE=_ ");
  EXPECT_EQ(cics.program().implicitEntries.at(0).name, "DFHEIBLK");
  EXPECT_EQ(cics.program().implicitEntries.back().name, "DFHCOMMAREA");
}

TEST(Parse, ReadsDataEntries) {
  const Parsed parsed(data(
      "1 COL IS EXTERNAL. 5 T OCCURS 0 TO 9 PIC S9 DEPENDING N DESCENDING KEY IS T INDEXED I J\n"
      "SIGN IS LEADING SEPARATE. 88 C VALUES ARE 1 THRU 3, 5 WHEN SET TO FALSE 0.\n"
      "5 USAGE IS COMPUTATIONAL-3 PIC 9. COPY LOST. 78 K VALUE 2 * 3."));
  const auto& entries = parsed.program().workingStorage.entries;
  ASSERT_EQ(entries.size(), 6);
  EXPECT_TRUE(entries[0].name == "COL" && entries[0].external);
  const Occurs table = entries[1].occurs.value_or(Occurs());
  EXPECT_EQ(show(table.minimum) + show(table.maximum), "09");
  EXPECT_TRUE(table.dependingOn && !table.keys.at(0).ascending && table.indexes.size() == 2);
  EXPECT_TRUE(entries[1].sign.value_or(SignClause()).separate);
  EXPECT_EQ(show(entries[2].values.at(0).high) + show(entries[2].whenFalse), "30");
  EXPECT_EQ(entries[3].usage, Usage::Packed);
  EXPECT_EQ(entries[4].missingCopybook, "LOST");
  EXPECT_EQ(show(entries[5].values.at(0).low), "(* 2 3)");
}

TEST(Parse, ReadsEnvironmentsAndNestedPrograms) {
  const Parsed parsed(R"(CBL TRUNC(BIN)
ID DIVISION. PROGRAM-ID. OUTER. ENVIRONMENT DIVISION. CONFIGURATION SECTION.
OBJECT-COMPUTER. Z PROGRAM COLLATING SEQUENCE IS E.
SPECIAL-NAMES. ALPHABET E IS EBCDIC SYMBOLIC S1 S2 ARE 1 2 C01 IS NEW-PAGE
  CURRENCY SIGN 'EUR' WITH PICTURE SYMBOL 'U' DECIMAL-POINT IS COMMA.
REPOSITORY. FUNCTION ALL INTRINSIC.
INPUT-OUTPUT SECTION. FILE-CONTROL.
SELECT F ASSIGN TO FILEDD ORGANIZATION INDEXED RECORD KEY K ALTERNATE KEY L WITH DUPLICATES.
DATA DIVISION. FILE SECTION. FD F BLOCK 0 RECORDS RECORD VARYING FROM 1 TO 9. 01 R PIC X.
PROCEDURE DIVISION. MOVE TRIM(R) TO R.
ID DIVISION. PROGRAM-ID. 'inner' IS INITIAL. PROCEDURE DIVISION USING A. END PROGRAM 'inner'.
END PROGRAM OUTER.
CBL ARITH(EXTEND)
PROGRAM-ID. LATER. PROCEDURE DIVISION. DECLARATIVES. D SECTION. USE AFTER ERROR PROCEDURE F.
END DECLARATIVES. S SECTION 10. 0100. EXIT.)");
  ASSERT_EQ(parsed.messages, "");
  const Program& inner = parsed.file.programs.at(1);
  EXPECT_TRUE(inner.name == "INNER" && inner.initial && inner.container == 0U);
  EXPECT_TRUE(inner.configuration.decimalComma && inner.configuration.collatingSequence == "E");
  EXPECT_EQ(inner.configuration.symbolicCharacters.at(1).ordinal, 2);
  EXPECT_EQ(inner.configuration.mnemonics.at(0).name, "NEW-PAGE");
  EXPECT_EQ(inner.configuration.currencies.at(0).pictureSymbol, "U");
  EXPECT_EQ(inner.options.at(0).value, "BIN");
  EXPECT_TRUE(parsed.program().fileControls.at(0).alternateKeys.at(0).duplicates);
  EXPECT_EQ(parsed.program().files.at(0).maximumSize, 9U);
  EXPECT_EQ(parsed.action<Move>().from.kind, ExprKind::Function);
  const Program& later = parsed.file.programs.at(2);
  EXPECT_EQ(later.options.at(0).name, "ARITH");
  EXPECT_TRUE(later.paragraphs.at(0).declarative && later.paragraphs.at(0).use);
  EXPECT_EQ(later.paragraphs.at(2).name, "0100");
}

TEST(Parse, AssumesPeriodsWhereAreaAShowsThem) {
  const Parsed parsed(R"(
       IDENTIFICATION DIVISION.
       PROGRAM-ID. P
       DATA DIVISION.
       WORKING-STORAGE SECTION.
       01  A PIC 9 VALUE 1
       01  B PIC 9.
       PROCEDURE DIVISION.
       ONE. IF A = 1 MOVE 1 TO A
       TWO. MOVE 2 TO A
       B.)");
  EXPECT_EQ(parsed.file.warnings.size(), 3) << parsed.messages;
  EXPECT_EQ(parsed.program().workingStorage.entries.size(), 2);
  ASSERT_EQ(parsed.program().paragraphs.size(), 2);
  EXPECT_EQ(parsed.file.textOf(parsed.program().paragraphs[1].tokens), "TWO. MOVE 2 TO A B.");
}

TEST(Parse, NeedsACopybookThatCouldHoldSpecialNames) {
  const std::pair<std::string, bool> cases[] = {
      {"COPY LOST.", true},
      {"ENVIRONMENT DIVISION. COPY LOST. INPUT-OUTPUT SECTION.", true},
      {"ENVIRONMENT DIVISION. CONFIGURATION SECTION. SPECIAL-NAMES. COPY LOST.", true},
      {"COPY LOST. ENVIRONMENT DIVISION.", false},
      {"ENVIRONMENT DIVISION. INPUT-OUTPUT SECTION. FILE-CONTROL. COPY LOST.", false},
  };
  for (const auto& [text, isNeeded] : cases) {
    const Parsed parsed(start + text + "\nDATA DIVISION.\nPROCEDURE DIVISION.");
    EXPECT_EQ(parsed.messages.find("error: copybook LOST") != std::string::npos, isNeeded)
        << text << parsed.messages;
  }
}

TEST(Parse, KeepsTheNamesThatACommunicationEntryDeclares) {
  const Parsed parsed(start + std::string("DATA DIVISION. COMMUNICATION SECTION.\n"
                                          "CD SENT FOR OUTPUT TEXT LENGTH SENT-SIZE.\n"
                                          "PROCEDURE DIVISION."));
  EXPECT_THAT(parsed.program().opaqueNames, testing::IsSupersetOf({"SENT", "SENT-SIZE"}));
}

TEST(Parse, ReportsEachFault) {
  const std::string head = start;
  const Case cases[] = {
      {" \n", "error: the file is empty"},
      {"//J JOB", "error: the file holds JCL"},
      {"       01 A PIC X.", "it looks like a copybook"},
      {"\xC9\xC4\x40\xC4\xC9\xE5\xC9\xE2\xC9", "--encoding IBM037"},
      {"Dear reader,", "does not start with a COBOL program"},
      {"ID DIVISION. DATA DIVISION.", "expected PROGRAM-ID, but found DATA"},
      {"PROGRAM-ID. .", "the program has no name"},
      {head + "BY ME.", "expected a division, but found BY"},
      {head, "warning: the program has no PROCEDURE DIVISION"},
      {head + head, "which has no END PROGRAM"},
      {head + "END PROGRAM Q.", "warning: this ends P, but does not name it"},
      {head + "END PROGRAM P. END PROGRAM P.", "this END belongs to no program"},
      {head + "DATA DIVISION. ENVIRONMENT DIVISION.", "ENVIRONMENT is out of place"},
      {head + "FILE-CONTROL. ASSIGN F.", "expected SELECT, but found ASSIGN"},
      {head + "SPECIAL-NAMES. SYMBOLIC A B ARE 1.", "one integer for each name"},
      {head + "DATA DIVISION. 01 A PIC X.", "expected a section, but found 01"},
      {head + "DATA DIVISION. FD F.", "warning: the FILE SECTION has no header"},
      {head + "DATA DIVISION. FILE SECTION. 01 A PIC X.", "this record belongs to no file"},
      {data("WORKING-STORAGE SECTION."), "already has a WORKING-STORAGE SECTION"},
      {data("A PIC X."), "expected a level number, but found A"},
      {data("50 A PIC X."), "expected a level number: 01 to 49"},
      {data("01 A PIC."), "expected a picture string after PIC"},
      {data("01 A PIC X PIC 9."), "3:12: error: did not expect PIC here"},
      {data("01 A PIC X VALUE 'A' 'B'."), "expected a period, but found 'B'"},
      {data("01 A PIC X INDEXED BY I."), "expected OCCURS, but found INDEXED"},
      {data("88 A."), "expected VALUE after A"},
      {data("01 COUNT PIC 9."), "COUNT is a reserved word"},
      {procedure("MOVE A B."), "p.cbl:3:8: error: expected TO, but found B\n  | MOVE A B."},
      {procedure("MOVE A TO."), "help: the form is MOVE value TO item"},
      {procedure("MOOVE A TO B."), "expected a statement, but found MOOVE"},
      {procedure("MOVE A TO B\n* NOTE."), "a comment starts with * in column 7"},
      {procedure("IF MOVE A TO B."), "expected a condition after IF"},
      {procedure("COMPUTE A = (B + 1."), "expected a closing parenthesis after 1"},
      {procedure("ADD 1 A."), "expected TO or GIVING after A"},
      {procedure("ADD A TO 1."), "expected a data item, but found 1"},
      {procedure("DIVIDE A BY B."), "expected GIVING after B"},
      {procedure("PERFORM P 3."), "expected TIMES after 3"},
      {procedure("INSPECT A REPLACING ALL B."), "expected BY after B"},
      {procedure("IF A EXIT. ELSE EXIT."), "this ELSE belongs to no IF"},
      {procedure("IF A EXIT. END-IF."), "this END-IF belongs to no IF"},
      {procedure("WHEN 1 EXIT."), "this WHEN belongs to no EVALUATE"},
      {procedure("EVALUATE A."), "this EVALUATE has no WHEN"},
      {procedure("EVALUATE A WHEN 1 ALSO 2 EXIT."), "2 objects, but its EVALUATE has 1"},
      {procedure("EVALUATE A WHEN 1 WHEN OTHER EXIT."), "WHEN OTHER has no statement"},
      {procedure("SEARCH T WHEN ANY EXIT."), "a SEARCH's WHEN takes one condition"},
      {procedure("MOVE 1 TO A ON SIZE ERROR EXIT."), "no open statement takes ON SIZE ERROR"},
      {procedure("PERFORM 2 TIMES GOBACK."), "warning: this inline PERFORM has no END-PERFORM"},
      {procedure("CALL A EXCEPTION DISPLAY 1 NOT EXCEPTION EXIT."), "warning: this phrase is read"},
      {procedure("GOBACK"), "warning: no period follows GOBACK"},
      {procedure("DECLARATIVES."), "the DECLARATIVES have no end"},
      {procedure("END DECLARATIVES."), "DECLARATIVES are out of place"},
      {procedure("EXEC SQL END-EXEC."), "the EXEC block has no command"},
      {procedure("EXEC CICS LINK PROGRAM(A END-EXEC."), "this parenthesis is not closed"},
      {procedure("IF " + repeated("(\n", 100'000)), "parentheses are nested over 100 deep"},
      {procedure("COMPUTE A = 1" + repeated("\n+ 1", 500)), "over 500 operations deep"},
      {procedure(repeated("IF A\n", 502)), "statements are nested over 500 deep"},
      {procedure("DISPLAY" + repeated(" A\n", 100'000)), "has over 100000 words"},
      {procedure(repeated("GO GO GO GO GO\n", 200'001)), "over 1000000 statements"},
      {repeated(head + "END PROGRAM P.\n", 1001), "over 1000 programs"},
  };
  for (const auto& [text, expected] : cases) {
    EXPECT_THAT(Parsed(text).messages, HasSubstr(expected));
  }
}

TEST(Parse, ReportsEachFaultyStatementOnce) {
  const Parsed parsed(procedure("IF A = \nMOVE 1 B ELSE\nADD TO C END-IF."));
  EXPECT_THAT(parsed.messages, testing::MatchesRegex("(p.cbl:[345]:[^\n]*\n(  [^\n]*\n)*){3}"));
}

TEST(Parse, RunsOnSeveralThreads) {
  const std::string text = procedure(repeated("IF A = 1 OR 2 ADD 1 TO B (I) ELSE GO X.\n", 200));
  std::vector<size_t> counts(4);
  std::vector<std::thread> threads;
  threads.reserve(counts.size());
  for (size_t& count : counts) {
    threads.emplace_back([&] { count = Parsed(text).program().paragraphs.at(0).sentences.size(); });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_THAT(counts, testing::Each(200));
}

}  // namespace
}  // namespace cobeq::syntax
