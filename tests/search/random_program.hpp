// Small random programs that mix what makes proofs hard: flags, overflow, signs, REDEFINES, tables,
// loops, GO TO, PERFORM THRU, a CALL, state between calls, requests and absent programs.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace cobeq::search {

/// With `Wide`, a program also has files, edited items, more verbs and more outputs.
enum class Repertoire : uint8_t { Plain, Wide };

class RandomProgram {
 public:
  explicit RandomProgram(uint32_t seed, Repertoire repertoire = Repertoire::Plain)
      : random_(seed),
        isWide_(repertoire == Repertoire::Wide),
        hasAbsent_(oneIn(isWide_ ? 4 : 2)),
        hasSql_(oneIn(isWide_ ? 8 : 3)),
        hasCics_(oneIn(isWide_ ? 8 : 4)),
        hasFiles_(isWide_ && !hasCics_ && oneIn(3)),
        isSmall_(isWide_ && !oneIn(3)) {}

  std::string text() {
    const bool isTransaction = hasCics_ && oneIn(2);
    std::string text = std::string("IDENTIFICATION DIVISION.\nPROGRAM-ID. MAIN") +
                       (oneIn(8) ? " INITIAL.\n" : ".\n") +
                       (hasFiles_ ? files : "DATA DIVISION.\n") + working;
    if (isWide_) text += wideWorking;
    if (hasSql_) text += "EXEC SQL INCLUDE SQLCA END-EXEC.\n";
    text += oneIn(4) ? "01 OUTSIDE PIC X EXTERNAL.\n" : "01 OUTSIDE PIC X VALUE 'N'.\n";
    text += oneIn(4) ? "LOCAL-STORAGE SECTION.\n" : "";
    text += std::string("01 TURNS PIC 9 VALUE 0.\nLINKAGE SECTION.\n01 ") +
            (isTransaction ? "DFHCOMMAREA" : "REC") + linkage + (isWide_ ? wideLinkage : "") +
            "PROCEDURE DIVISION" + (isTransaction ? ".\n" : " USING REC.\n");
    if (hasCics_) text += "EXEC CICS SYNCPOINT NOHANDLE END-EXEC.\n";
    if (oneIn(2)) text += "INITIALIZE OUTS.\n";
    if (isWide_ && oneIn(2)) text += "MOVE 0 TO W6 INITIALIZE WORK LIST MOVE 1 TO I J.\n";
    if (hasFiles_) text += "OPEN INPUT IN-FILE OUTPUT OUT-FILE I-O KEYED.\n";
    for (paragraph_ = 0; paragraph_ < paragraphs; ++paragraph_) {
      text += "P" + std::to_string(paragraph_) + ".\n";
      text += statements(isSmall_ ? 1 : 2, (paragraph_ == 0 ? 7 : 3) - (isSmall_ ? 2 : 0)) + ".\n";
      if (paragraph_ == 0) text += (isWide_ ? ending() : "") + "GOBACK.\n";
    }
    text += "LAST-ONE.\nGOBACK.\nSWITCH.\nGO TO ONE-WAY.\nONE-WAY.\nMOVE 'A' TO PHASE.\n";
    text += "OTHER-WAY.\nEXIT.\nNEVER.\nGOBACK.\n";
    if (!hasCics_ && oneIn(5)) text += "ENTRY 'SECOND' USING REC.\n" + simple() + "\nGOBACK.\n";
    const std::string end = "END PROGRAM MAIN.\n";
    return text + (oneIn(2) ? end + callee : callee + end);
  }

 private:
  using Texts = std::vector<std::string>;
  static constexpr int paragraphs = 5;
  static constexpr const char* working = R"(WORKING-STORAGE SECTION.
01 WORK.
  05 W1 PIC 9 VALUE 3.
  05 W2 PIC 99 VALUE 12.
  05 W2-TEXT REDEFINES W2 PIC XX.
  05 W3 PIC S9V9 VALUE -1.5.
  05 FLAG PIC X VALUE 'N'.
    88 FLAG-ON VALUE 'Y' '1' THRU '3'.
01 W4 PIC S99 COMP-3 VALUE 0.
01 W5 PIC 9(4) COMP VALUE 7.
01 W6 PIC S9(4) COMP-5.
01 WIDE PIC S9(9)V9(9) VALUE 1.5.
01 WORD PIC X(3) VALUE 'AB'.
01 I PIC 9 VALUE 1.
01 J PIC S9(4) COMP VALUE 2.
01 RATES VALUE '05101599'.
  05 RATE PIC 99 OCCURS 4.
01 LIST.
  05 CELL PIC 9 OCCURS 3 VALUE 0 INDEXED BY IX.
  05 NEIGHBOUR PIC 9 VALUE 4.
01 PHASE PIC X VALUE 'N'.
)";
  static constexpr const char* linkage = R"(.
  05 A PIC 9.
  05 PAIR.
    10 B PIC 9.
    10 C PIC 9.
  05 PAIR-NUMBER REDEFINES PAIR PIC 99.
  05 D PIC S9V9.
  05 E PIC S999 COMP-3.
  05 F PIC X.
  05 G PIC XX.
  05 OUTS.
    10 O1 PIC 99.
    10 O2 PIC S9V9.
    10 O3 PIC XX.
)";
  static constexpr const char* files = R"(ENVIRONMENT DIVISION.
INPUT-OUTPUT SECTION.
FILE-CONTROL.
SELECT IN-FILE ASSIGN TO INFILE FILE STATUS FS.
SELECT OUT-FILE ASSIGN TO OUTFILE FILE STATUS FS.
SELECT KEYED ASSIGN TO KEYFILE ORGANIZATION INDEXED ACCESS RANDOM RECORD KEY K-KEY FILE STATUS FS.
DATA DIVISION.
FILE SECTION.
FD IN-FILE.
01 IN-REC.
  05 IN-KEY PIC 9.
  05 IN-AMT PIC S99.
  05 IN-CODE PIC X.
FD OUT-FILE.
01 OUT-REC.
  05 OUT-AMT PIC S99.
  05 OUT-CODE PIC XX.
FD KEYED.
01 K-REC.
  05 K-KEY PIC 9.
  05 K-AMT PIC 99.
)";
  static constexpr const char* wideWorking = R"(01 FS PIC XX VALUE '00'.
01 SHOWN PIC Z9.9- VALUE ZERO.
01 TEXT-6 PIC X(6) VALUE 'A1 B2'.
01 SPARE PIC S9(4)V99 COMP-3 VALUE 0.
01 SPARE-TEXT PIC X(3) VALUE SPACES.
)";
  static constexpr const char* wideLinkage = R"(    10 O4 PIC S9(4)V99 COMP-3.
    10 O5 PIC X(6).
  05 H PIC 9(3)V99.
  05 T PIC X(5).
)";
  static constexpr const char* callee = R"(IDENTIFICATION DIVISION.
PROGRAM-ID. SUB.
DATA DIVISION.
WORKING-STORAGE SECTION.
01 CALLS PIC 9 VALUE 0.
LINKAGE SECTION.
01 X PIC 9.
01 Y PIC 9.
PROCEDURE DIVISION USING X Y.
ADD 1 TO CALLS.
IF X > 4 MOVE CALLS TO Y ELSE MOVE 5 TO X END-IF.
IF X = Y OR CALLS > 1 MOVE 0 TO X END-IF.
GOBACK.
END PROGRAM SUB.
)";

  uint32_t below(size_t count) { return random_() % count; }
  bool oneIn(uint32_t count) { return below(count) == 0; }
  std::string any(const Texts& texts) { return texts[below(texts.size())]; }

  /// Half of the picks come from a few items, so that statements bear on each other.
  std::string number() {
    if (oneIn(2)) return any({"W1", "W2", "A", "O1"});
    if (isWide_ && oneIn(3)) return any({"H", "O4", "O4", "E", "W4"});
    return any({"W3", "W4", "W5", "W6", "WIDE", "B", "C", "D", "E", "O2", "PAIR-NUMBER", "I",
                "CELL(I)", "CELL(2)", "CELL(J)", "CELL(A)", "NEIGHBOUR"});
  }
  std::string literal() {
    return any({"0", "0", "1", "1", "2", "3", "5", "9", "12", "99", "-1", "0.5"});
  }
  std::string operand() {
    return oneIn(3) ? literal() : oneIn(8) ? any({"RATE(I)", "RATE(A)"}) : number();
  }
  std::string textItem() {
    if (oneIn(2)) return "FLAG";
    return any(
        {"F", "G", "WORD", "W2-TEXT", "PAIR", "O3", "WORD(I:1)", "WORD(1:I)", "LIST", "OUTS"});
  }
  std::string textOperand() {
    return oneIn(3) ? textItem() : any({"'Y'", "'N'", "'1'", "'12'", "'AB'", "SPACES", "ZEROS"});
  }

  /// Each part is made in a statement of its own, as C++ leaves the order of operands open.
  template <class... Parts>
  std::string join(const Parts&... parts) {
    std::string text;
    ((text += part(parts) + " "), ...);
    return text;
  }
  static std::string part(const std::string& text) { return text; }
  std::string part(const Texts& texts) { return any(texts); }
  std::string part(std::string (RandomProgram::*make)()) { return (this->*make)(); }

  std::string expression() {
    using Self = RandomProgram;
    if (oneIn(3)) return operand();
    if (oneIn(10))
      return join("FUNCTION", Texts{"MAX", "MIN"}, "(", &Self::number, ",", &Self::number, ")");
    if (oneIn(14))
      return join("FUNCTION", Texts{"ABS", "INTEGER", "INTEGER-PART"}, "(", &Self::expression, ")");
    if (oneIn(14)) return join("FUNCTION MOD (", Texts{"A", "E", "W2"}, ", 3 )");
    return join("(", &Self::expression, Texts{"+", "+", "-", "*", "/"},
                Texts{"2", "4", "A", "W1", "D", "WIDE", "W2"}, ")");
  }

  /// On what only an earlier call, a service or an absent program is likely to have changed.
  std::string conditionOnState() {
    if (hasSql_ && oneIn(2))
      return any({"SQLCODE = 0", "SQLCODE = 100", "SQLERRML > 0", "SQLWARN0 = 'W'"});
    if (hasCics_ && oneIn(2)) return any({"EIBRESP = 0", "EIBAID = '1'", "EIBCPOSN > 0"});
    if (oneIn(2)) return join("TURNS", Texts{"=", ">", ">="}, Texts{"1", "2", "3", "5"});
    return join(Texts{"PHASE", "PHASE", "OUTSIDE"}, "=", Texts{"'N'", "'A'", "'Y'", "'1'"});
  }

  std::string changeOfState() {
    if (oneIn(3))
      return join("MOVE", Texts{"'N'", "'N'", "'A'", "'Y'", "F"}, "TO", Texts{"PHASE", "OUTSIDE"});
    return any({"ADD 1 TO TURNS", "ADD 1 TO TURNS", "IF TURNS < 4 ADD 1 TO TURNS END-IF",
                "ADD 1 TO TURNS IF TURNS > 2 MOVE 0 TO TURNS END-IF", "MOVE TURNS TO O1",
                "MOVE PHASE TO O3", "CANCEL 'SUB'", "ALTER SWITCH TO PROCEED TO OTHER-WAY",
                "PERFORM SWITCH THRU OTHER-WAY"});
  }

  /// Often between a store and a test of something that it does not name.
  std::string request() {
    Texts requests;
    Texts stores{"", "MOVE 'N' TO PHASE", "MOVE 'N' TO OUTSIDE", "MOVE 0 TO TURNS"};
    if (hasAbsent_) {
      requests = {
          "CALL 'ABSENT' END-CALL",
          join("CALL 'ABSENT' USING", Texts{"PHASE", "TURNS", "W1", "CELL(2)", "G"}, "END-CALL")};
    }
    if (hasSql_) {
      requests.emplace_back("EXEC SQL SELECT N INTO :W4 FROM T WHERE K = :G END-EXEC");
      stores.insert(stores.end(), {"MOVE 0 TO SQLERRML", "MOVE SPACE TO SQLWARN0"});
    }
    if (hasCics_) {
      requests.emplace_back("EXEC CICS READQ TS QUEUE('Q') INTO(WORD) NOHANDLE END-EXEC");
      requests.emplace_back("EXEC CICS LINK PROGRAM('L') COMMAREA(PHASE) NOHANDLE END-EXEC");
    }
    if (requests.empty()) return changeOfState();
    return join(stores, requests, "IF", &RandomProgram::conditionOnState, "ADD 1 TO O1 END-IF");
  }

  std::string condition() {
    using Self = RandomProgram;
    const Texts relations{"=", "NOT =", "<", "<=", ">", ">="};
    if (!conditions_.empty() && oneIn(4)) return join(Texts{"(", "NOT ("}, conditions_, ")");
    if (oneIn(6)) return join("(", &Self::condition, Texts{"AND", "OR"}, &Self::condition, ")");
    if (oneIn(4)) return conditions_.emplace_back(conditionOnState());
    const uint32_t kind = below(14);
    conditions_.push_back(
        kind < 6    ? join(&Self::number, relations, &Self::operand)
        : kind < 8  ? join(&Self::number, "+", &Self::expression, relations, &Self::operand)
        : kind < 11 ? join(&Self::textItem, relations, &Self::textOperand)
        : kind < 12 ? join(Texts{"W2", "A", "W3", "G", "PAIR", "E", "O1"}, "NUMERIC")
        : kind < 13 ? join(Texts{"W2", "A", "O1"}, relations, &Self::textOperand)
                    : any({"FLAG-ON", "FLAG-ON", "G ALPHABETIC"}));
    return conditions_.back();
  }

  std::string laterParagraph() {
    return "P" + std::to_string(paragraph_ + 1 + below(paragraphs - paragraph_ - 1));
  }

  /// Lets some of the work items be seen.
  std::string ending() {
    std::string text;
    for (const char* statement :
         {"COMPUTE O4 = O4 + W1 + W2 * 10 + W3", "ADD W4 W5 TO O4", "MOVE TEXT-6 TO O5",
          "DISPLAY FLAG WORD LIST", "DISPLAY SHOWN PHASE TURNS"})
      text += oneIn(3) ? "" : statement + std::string(".\n");
    return text + (hasFiles_ && !oneIn(4) ? "CLOSE IN-FILE OUT-FILE KEYED.\n" : "");
  }

  std::string onFile() {
    using Self = RandomProgram;
    const Texts uses{"ADD IN-AMT TO O4", "MOVE IN-CODE TO FLAG", "MOVE IN-KEY TO W1",
                     "IF IN-AMT > W2 MOVE IN-AMT TO W2 END-IF"};
    switch (below(6)) {
      case 0:
        return join("READ IN-FILE AT END", &Self::simple, "NOT AT END", uses, "END-READ");
      case 1:
      case 2:
        return join("MOVE '00' TO FS PERFORM UNTIL FS NOT = '00' READ IN-FILE NOT AT END", uses,
                    &Self::simple, "END-READ END-PERFORM");
      case 3:
        return join("MOVE", &Self::number, "TO OUT-AMT MOVE", &Self::textOperand,
                    "TO OUT-CODE WRITE OUT-REC END-WRITE");
      case 4:
        return join("MOVE", Texts{"A", "W1"}, "TO K-KEY READ KEYED INVALID KEY", &Self::simple,
                    "NOT INVALID KEY ADD K-AMT TO O4 ADD", &Self::operand,
                    "TO K-AMT REWRITE K-REC END-REWRITE END-READ");
      default:
        return join("MOVE", Texts{"A", "B"}, "TO K-KEY MOVE W2 TO K-AMT",
                    Texts{"WRITE K-REC END-WRITE", "DELETE KEYED END-DELETE"},
                    Texts{"", "MOVE FS TO O3"});
    }
  }

  std::string onText() {
    using Self = RandomProgram;
    const Texts subjects{"T", "TEXT-6", "O5", "WORD"};
    const Texts letters{"'1'", "'A'", "SPACE", "F"};
    const Texts limits{"", "", "BEFORE INITIAL '2'", "AFTER INITIAL 'B'"};
    switch (below(7)) {
      case 0:
        return join("INSPECT", subjects, "TALLYING", Texts{"W1", "W2", "O1"}, "FOR",
                    Texts{"ALL", "LEADING"}, letters, limits);
      case 1:
        return join("INSPECT", subjects, "REPLACING", Texts{"ALL", "LEADING", "FIRST"}, letters,
                    "BY", letters, limits);
      case 2:
        return join("INSPECT", subjects, "CONVERTING 'AB1' TO 'B1A'", limits);
      case 3:
        return join("STRING", Texts{"T", "G", "W2", "'AB'"}, "DELIMITED BY",
                    Texts{"SIZE", "SPACE", "'1'"}, Texts{"F", "WORD"}, "DELIMITED BY SIZE INTO",
                    Texts{"O5", "TEXT-6"}, Texts{"", "WITH POINTER W1"},
                    Texts{"", "ON OVERFLOW ADD 1 TO O1"}, "END-STRING");
      case 4:
        return join("UNSTRING", Texts{"T", "TEXT-6"},
                    Texts{"", "DELIMITED BY '1'", "DELIMITED BY ALL SPACE OR 'A'"}, "INTO WORD O3",
                    Texts{"", "WITH POINTER W1"}, Texts{"", "TALLYING IN O1"},
                    Texts{"", "ON OVERFLOW MOVE 'Y' TO FLAG"}, "END-UNSTRING");
      case 5:
        return join("MOVE", Texts{"T", "T(I:2)", "SHOWN", "FUNCTION REVERSE(T)", "W5", "TEXT-6"},
                    "TO", Texts{"O5", "O5(2:3)", "TEXT-6"});
      default:
        return join("DISPLAY", &Self::textOperand, &Self::number);
    }
  }

  std::string wideStatement() {
    using Self = RandomProgram;
    const Texts rounded{"", "ROUNDED"};
    if (hasFiles_ && oneIn(2)) return onFile();
    if (oneIn(2)) return onText();
    switch (below(7)) {
      case 0:
        return join("MULTIPLY", &Self::operand, "BY", &Self::number, rounded);
      case 1:
        return join("DIVIDE", Texts{"3", "7", "0.3", "B"}, "INTO", &Self::number, rounded);
      case 2:
        return join("COMPUTE O4", rounded, "= H *", Texts{"0.15", "1.075", "D", "RATE(I)"}, "/",
                    Texts{"1", "3", "12", "100"}, "+", &Self::operand);
      case 3:
        return join("MOVE", &Self::number, "TO SHOWN", Texts{"", "MOVE SHOWN TO O5"});
      case 4:
        return join("EVALUATE", &Self::number, "WHEN 0 WHEN 3", &Self::simple, "WHEN 1 THRU 5",
                    &Self::simple, "WHEN OTHER", &Self::simple, "END-EVALUATE");
      case 5:
        return join("PERFORM", Texts{"", "WITH TEST AFTER"}, "UNTIL W5 >", Texts{"9", "E", "H"},
                    "ADD", Texts{"1", "3", "7"}, "TO W5", &Self::simple, "END-PERFORM");
      default:
        return join("MOVE", &Self::number, "TO RETURN-CODE");
    }
  }

  std::string simple() {
    using Self = RandomProgram;
    if (isWide_ && oneIn(3)) return wideStatement();
    if (oneIn(5)) return oneIn(2) ? changeOfState() : request();
    switch (below(15)) {
      case 0:
      case 1:
      case 2:
        return join("MOVE", &Self::operand, "TO", &Self::number);
      case 3:
      case 4:
        return join("MOVE", &Self::textOperand, "TO", &Self::textItem);
      case 5:
      case 6:
        return join("COMPUTE", &Self::number, Texts{"", "ROUNDED"}, "=", &Self::expression);
      case 7:
      case 8:
        return join("ADD", &Self::operand, "TO", &Self::number);
      case 9:
        return join("SUBTRACT", &Self::operand, "FROM", &Self::number);
      case 10:
        return join("DIVIDE", &Self::number, "BY", Texts{"3", "A", "D"}, "GIVING", &Self::number,
                    "REMAINDER", &Self::number);
      case 11:
        return any({"INITIALIZE WORK", "INITIALIZE OUTS", "MOVE ALL '1' TO WORK", "MOVE G TO W2",
                    "MOVE W4 TO WORD", "MOVE PAIR TO W2", "MOVE W2 TO O3", "MOVE ALL '2' TO W3"});
      case 12:
        return any({"INSPECT G TALLYING W1 FOR ALL '1'", "INSPECT WORD REPLACING ALL 'A' BY '1'",
                    "STRING F G DELIMITED BY SPACE INTO WORD WITH POINTER I END-STRING",
                    "UNSTRING G DELIMITED BY '1' INTO FLAG O3 END-UNSTRING", "DISPLAY W1"});
      case 13:
        return join("CALL 'SUB' USING", Texts{"", "BY CONTENT"}, Texts{"W1", "A", "CELL(I)"},
                    Texts{"W1", "B"}, "END-CALL");
      default:
        return join("MOVE", Texts{"W1", "W2", "FLAG"}, "TO", Texts{"O1", "O3"});
    }
  }

  std::string transfer() {
    if (oneIn(12)) return oneIn(2) ? "GOBACK" : "GO TO P" + std::to_string(below(paragraphs));
    if (paragraph_ + 1 == paragraphs) return "CONTINUE";
    const std::string target = laterParagraph();
    if (oneIn(4)) return "GO TO " + target;
    return join("PERFORM", target, Texts{"", "", "THRU P4"},
                Texts{"", "", "", "2 TIMES", "A TIMES"});
  }

  std::string statement(int depth) {
    using Self = RandomProgram;
    const uint32_t kind = depth == 0 ? 12 + below(9) : below(21);
    if (kind > 12) return simple();
    if (kind > 10) return transfer();
    std::string text =
        kind < 7   ? join("IF", &Self::condition)
        : kind < 8 ? join("COMPUTE", &Self::number, Texts{"", "ROUNDED"}, "=", &Self::expression,
                          "ON SIZE ERROR")
        : kind < 9 ? join("SET IX TO 1 SEARCH CELL AT END", &Self::simple,
                          "WHEN CELL(IX) =", &Self::operand)
                   : join("PERFORM VARYING",
                          Texts{"I FROM 1 BY 1 UNTIL I > 3", "I FROM 1 BY 1 UNTIL I >= A",
                                "J FROM 1 BY 1 UNTIL J > 3 OR FLAG-ON",
                                "J FROM 3 BY -1 UNTIL J < 1", "J FROM 1 BY 1 UNTIL J > 150"});
    text += statements(depth - 1, 2);
    if (kind < 7 && oneIn(2)) text += "ELSE " + statements(depth - 1, 2);
    return text + (kind < 7   ? "END-IF"
                   : kind < 8 ? "END-COMPUTE"
                   : kind < 9 ? "END-SEARCH"
                              : "END-PERFORM");
  }

  std::string statements(int depth, uint32_t most) {
    std::string text;
    for (uint32_t count = (most + 1) / 2 + below(most / 2 + 1); count > 0; --count)
      text += statement(depth) + "\n";
    return text;
  }

  std::mt19937 random_;
  bool isWide_;
  bool hasAbsent_;
  bool hasSql_;
  bool hasCics_;
  bool hasFiles_;
  bool isSmall_;
  int paragraph_ = 0;
  Texts conditions_;
};

}  // namespace cobeq::search
